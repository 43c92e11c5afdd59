"""The flags that the command line and the SSH server share."""
