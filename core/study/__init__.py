"""The analysis board without its screen: a tree that is being edited, and the engine's view."""
