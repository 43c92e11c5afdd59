"""A game's eight opponents, and the other ways to play it."""
