"""Runs the engines: in worker processes, compiled once, and stoppable."""
