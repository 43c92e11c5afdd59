"""The screens that only a hosted parlour has."""
