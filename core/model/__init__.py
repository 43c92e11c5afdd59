"""What every game is made of: rules, positions, matches, records and players."""
