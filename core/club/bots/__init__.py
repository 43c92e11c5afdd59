"""Bots at a club. A bot runs on its owner's machine, and the host only trades lines with it."""
