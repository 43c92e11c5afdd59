"""A game being set up, played or watched."""
