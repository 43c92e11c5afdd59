"""The club as its visitors see it: each gets the whole app, in the host's one process."""
