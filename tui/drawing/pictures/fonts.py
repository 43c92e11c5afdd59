"""A font for any text. Pillow's own has only ASCII, so other scripts need one of the system's."""

from contextlib import suppress
from functools import cache, lru_cache

from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

_USUAL_FILES = (
    # Linux.
    "DejaVuSans.ttf",
    "NotoSansCJK-Regular.ttc",
    "NotoSansCJK-VF.ttc",
    "SourceHanSans-Regular.ttc",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "DroidSansFallbackFull.ttf",
    "NanumGothic.ttf",
    "FreeSerif.ttf",
    "unifont.otf",
    # macOS.
    "Arial Unicode.ttf",
    "Hiragino Sans GB.ttc",
    "AppleSDGothicNeo.ttc",
    # Windows.
    "segoeui.ttf",
    "msyh.ttc",
    "YuGothM.ttc",
    "malgun.ttf",
    "Nirmala.ttf",
    "LeelawUI.ttf",
    "seguisym.ttf",
)
_NO_CHARACTER = "\uffff"
"""No font has it, so each draws it as its sign for a missing letter."""


def font_for(text: str, size: float) -> FreeTypeFont | None:
    """None if no font that is installed has every letter."""
    if text.isascii():
        own = ImageFont.load_default(size)
        return own if isinstance(own, FreeTypeFont) else None
    font = _font_with(text)
    return font and font.font_variant(size=size)


@lru_cache(512)
def _font_with(text: str) -> FreeTypeFont | None:
    for font in filter(None, map(_installed, _USUAL_FILES)):
        missing = bytes(font.getmask(_NO_CHARACTER))
        if all(letter.isascii() or bytes(font.getmask(letter)) != missing for letter in text):
            return font
    return None


@cache
def _installed(file: str) -> FreeTypeFont | None:
    """Pillow looks for the name in the system's folders of fonts."""
    with suppress(OSError):
        return ImageFont.truetype(file, 24)
    return None
