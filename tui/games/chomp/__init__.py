"""How Chomp looks and is steered."""
