"""Everything that is drawn, for any game and without Textual.

The files here draw with colored characters on a `canvas`, which may also hold a `picture`: a
description of an image. `pictures/` turns that into pixels, and alone needs Pillow and NumPy.
`boards/` has what a board needs in either form: its layout, cursor and marks.
"""
