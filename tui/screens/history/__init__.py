"""Games that were played or imported, and what they add up to."""
