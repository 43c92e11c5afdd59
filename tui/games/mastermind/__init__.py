"""How Mastermind looks and is steered."""
