"""One folder a game: its screen, its board, its drawings and its words."""
