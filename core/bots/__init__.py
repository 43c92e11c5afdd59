"""Players that are other people's programs, each in a process of its own."""
