"""Play line by line, with no escape codes: for screen readers, pipes and scripts."""
