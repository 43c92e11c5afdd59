"""Chomp's colors."""

from tui.drawing.theme import Swatch

TRAY = Swatch(0x27405C, 24, 0, felt=(0x4A1F24, 52), daylight=(0x3A628C, 24))
STAIN = Swatch(0x32506F, 60, 0, felt=(0x5E2C31, 88), daylight=(0x48729E, 60))
RIM = Swatch(0xA9BED4, 153, 7, felt=(0xD8B9B4, 181), daylight=(0xDCE8F4, 153))
DOUGH = Swatch(0xE2AF62, 179, 3)
CRUST = Swatch(0xA96A28, 94, 0)
CRUMB = Swatch(0xF5DDB0, 223, 3)
BITTEN = Swatch(0x9E5A2E, 130, 8, in_ascii=1)
CURSOR = Swatch(0x4A94F5, 69, 6)
PURPLE = Swatch(0x5B1E8C, 54, 5)
VENOM = Swatch(0x9CFF57, 155, 15)
CURRANT = Swatch(0x7A1140, 89, 0)
CHOCOLATE = Swatch(0x35190A, 52, 0)
FLUFF = Swatch(0x38587E, 24, 15, in_ascii=4)
BLACK = Swatch(0x15151A, 233, 0)
WHITE = Swatch(0xFBF9F3, 231, 15)
