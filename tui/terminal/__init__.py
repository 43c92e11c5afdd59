"""Between Textual and a terminal: input comes in, and colors and characters go out."""
