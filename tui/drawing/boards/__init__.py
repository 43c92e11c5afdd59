"""What every game's board needs, whether it is drawn in characters or in pixels."""
