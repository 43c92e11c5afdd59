"""A game in progress: the table, who sits at it, and what each of them is shown."""
