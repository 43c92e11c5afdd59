"""Chomp: bite the cookie, and leave the poison to the other player."""
