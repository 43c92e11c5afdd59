"""Mastermind's colors."""

from tui.drawing.theme import Swatch

# The 256 colors have no dark brown, so there the board is charcoal, like the one in the shops.
WALNUT = Swatch(0x6A4024, 237, 0, color_blind=(0x3E3A38, 237))
LIT_WALNUT = Swatch(0x86552F, 240, 0, color_blind=(0x57524E, 240))
DIM_WALNUT = Swatch(0x4E2D18, 235, 0, color_blind=(0x2A2726, 235))
PIT = Swatch(0x24130A, 232, 8, color_blind=(0x121110, 232))
CREAM = Swatch(0xF6E6C6, 230, 15)
DIM_CREAM = Swatch(0xCDB496, 249, 7)
BRASS = Swatch(0xC9983C, 179, 7, in_ascii=3)
PEWTER = Swatch(0x6E6A68, 243, 8)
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
