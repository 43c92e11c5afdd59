"""The SSH transport: keys, channels, and a terminal at the far end of each."""
