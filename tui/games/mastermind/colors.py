"""Mastermind's colors."""

from tui.drawing.boards.marks import Tone
from tui.drawing.theme import Swatch

# The 256 colors have no dark brown, so there the board is teal.
WALNUT = Swatch(0x6A4024, 23, 0, color_blind=(0x3E3A38, 237))
LIT_WALNUT = Swatch(0x94602F, 30, 0, color_blind=(0x57524E, 240))
TRAY = Swatch(0x24150C, 233, 0, color_blind=(0x171615, 233))
LIT_TRAY = Swatch(0x45291A, 236, 0, color_blind=(0x302E2C, 236))
HOLE = Swatch(0x6B4A33, 240, 8, in_ascii=7, color_blind=(0x57524E, 240))
# Halfway between black and white, so that both kinds of key peg show in it.
WELL = Swatch(0xB48A58, 137, 8, in_ascii=6)
WELL_HOLE = Swatch(0x86613A, 94, 0)
EXACT = Swatch(0x0B0B0D, 16, 0)
MISPLACED = Swatch(0xFFFFFF, 231, 15)
CREAM = Swatch(0xF6E6C6, 230, 15)
DIM_CREAM = Swatch(0xD9BF9C, 223, 7)
BRASS = Swatch(0xC9983C, 179, 7, in_ascii=3)
PEWTER = Swatch(0x6E6A68, 243, 8)
CURSOR = Swatch(0xDDBE92, 180, 7)
TINTS = {
    Tone.NOTE: Swatch(0xA9CCFF, 153, 6),
    Tone.GOOD: Swatch(0xA8EBB4, 157, 10, in_ascii=2, color_blind=(0xD9C2FF, 183)),
    Tone.BAD: Swatch(0xFFB3AB, 217, 9, in_ascii=5, color_blind=(0xFFD2A0, 223)),
}
"""Behind a marked peg. They are pale, because the usual marks have the colors of pegs."""
PEGS = (
    Swatch(0xE5342E, 160, 1, color_blind=(0xA81408, 124)),
    Swatch(0xFF8F1F, 208, 3, color_blind=(0xDF7612, 172)),
    Swatch(0xFFE141, 220, 11, color_blind=(0xFFDA3D, 221)),
    Swatch(0x35B653, 35, 2, color_blind=(0x009456, 29)),
    Swatch(0x2B7BF3, 33, 12, color_blind=(0x4665FF, 63)),
    Swatch(0x4630B8, 56, 4, color_blind=(0x1E0F8C, 18)),
    Swatch(0xB765F0, 171, 5, color_blind=(0x8C51A3, 97)),
    Swatch(0xF7F7F2, 231, 15, color_blind=(0xFFFFFF, 231)),
    Swatch(0xFF9EC7, 218, 13, color_blind=(0xFC9FA7, 217)),
    Swatch(0x3FE0E0, 51, 14, color_blind=(0x4ECAFF, 81)),
)
