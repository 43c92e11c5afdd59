"""Swiss and round-robin tournaments at a hosted parlour."""
