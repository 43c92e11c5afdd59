"""Files of games, as people save them: reading any format, and writing one."""
