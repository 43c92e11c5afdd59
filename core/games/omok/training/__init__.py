"""Teaches the Omok engine by self-play: its network by gradient descent, its margins by trial."""
