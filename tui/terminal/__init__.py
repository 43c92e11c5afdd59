"""Between Textual and a terminal: `reader` takes the input, and `display` sends the output."""
