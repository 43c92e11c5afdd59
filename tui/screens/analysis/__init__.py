"""The analysis board. Each game adds its own parts in `tui/games/GAME/analysis.py`."""
