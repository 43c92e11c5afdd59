"""Games in progress: the table, who is at it, and what each of them is shown."""
