"""How Omok looks and is steered."""
