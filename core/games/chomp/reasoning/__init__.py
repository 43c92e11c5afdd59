"""What can be worked out in plain Python: the engine, its stand-in and the coach all share it."""
