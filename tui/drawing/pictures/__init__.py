"""Boards as real pictures, for terminals that speak the kitty graphics protocol or sixel."""
