"""What the boards of all games share. They paint on a canvas, and need no Textual."""
