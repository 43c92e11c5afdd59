"""Round robins between programs, with ratings."""
