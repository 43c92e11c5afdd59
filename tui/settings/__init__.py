"""What a player has chosen: keys, looks and options."""
