"""How a player is getting on: the ladder, results over time and the daily game's streak."""
