"""Live boards and standings on one canvas, which all who watch the same thing share."""
