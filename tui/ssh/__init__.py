"""The SSH front door: every visitor gets the whole app, in the host's one process."""
