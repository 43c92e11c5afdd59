"""The rules, engines and storage. Nothing here draws."""
