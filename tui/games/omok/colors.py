"""Omok's colors. They are the same in every theme, so that black always looks black."""

from tui.drawing.theme import Swatch

# A terminal's own yellow is often lemon, on which a white stone is lost, so in 16 colors the
# board is gray wherever it can be.
KAYA = Swatch(0xDCAB60, 179, 8, in_ascii=3)
DIM_KAYA = Swatch(0xB98C4C, 137, 8, in_ascii=3)
GRID = Swatch(0xA47A3A, 137, 0)
SIDE = Swatch(0x94682C, 94, 0)
INK = Swatch(0x5A3A12, 236, 7, in_ascii=0)
STONES = (Swatch(0x15151A, 233, 0), Swatch(0xFBF9F3, 231, 15))
"""Black's and White's, like the GHOSTS: stones that aren't there yet."""
GHOSTS = (Swatch(0x6E5838, 240, 4, in_ascii=8), Swatch(0xEFD9B4, 223, 7))

# Tints, which lie behind a stone of either color.
CURSOR = Swatch(0x4A94F5, 69, 6, in_ascii=6)
LAST = Swatch(0xFF7410, 202, 9, in_ascii=1, color_blind=(0xEBD34A, 184))
FIVE = Swatch(0xF2B200, 214, 3, in_ascii=2)
THREAT = Swatch(0xDD6C9B, 168, 1, color_blind=(0xE0762A, 173))
ROOM = Swatch(0xB9C474, 143, 2, color_blind=(0xC9BBC4, 182))
"""Where an opening rule lets the next stone go."""
