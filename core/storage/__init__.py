"""Games, settings and puzzle results, kept in one SQLite file."""
