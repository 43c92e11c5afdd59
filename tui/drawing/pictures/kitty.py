"""The kitty graphics protocol. Each sprite is sent once, and the terminal puts them together."""

import base64
import io
from functools import lru_cache
from itertools import count

from PIL import Image

from tui.drawing.picture import Picture, Pixels, Placed, Ramp, Sprite
from tui.drawing.pictures.raster import Box, backdrop, bounds, cutout

_CHUNK = 4096
_SPRITES_KEPT = 400
_IDS_FOR_A_PICTURE = 100_000


class Kitty:
    """Keeps one picture up to date, with its top left corner in the cell at `x`, `y`."""

    def __init__(self, x: int, y: int, cell: Pixels, number: int) -> None:
        """Each picture on a terminal needs a `number` of its own."""
        self._first_id, self._placement_ids = (number + 1) * _IDS_FOR_A_PICTURE, count(1)
        self._x, self._y, self._cell = x, y, cell
        self._shown: Picture | None = None
        self._images: dict[Sprite, int] = {}
        self._placements: dict[Placed, int] = {}

    def show(self, picture: Picture) -> str:
        codes: list[str] = []
        old = self._shown
        if old is None or old.backdrop != picture.backdrop or len(self._images) > _SPRITES_KEPT:
            codes += (_command(f"a=d,d=I,i={image}") for image in self._images.values())
            image = self._first_id
            self._images, self._placements = {picture.backdrop: image}, {}
            codes.append(_transmit(image, _backdrop_png(picture.backdrop, picture.palette)))
            codes.append(self._move_to(0, 0) + _command(f"a=p,i={image},C=1"))
        wanted = dict.fromkeys(picture.sprites)
        fresh = [placed for placed in wanted if placed not in self._placements]
        codes += map(self._load, (*picture.spares, *(placed.sprite for placed in fresh)))
        codes += (self._place(placed, picture.size) for placed in fresh)
        # Last, or on a slow line a sprite would blink out before the next one had arrived.
        for gone in [placed for placed in self._placements if placed not in wanted]:
            image, placement = self._images[gone.sprite], self._placements.pop(gone)
            codes.append(_command(f"a=d,d=i,i={image},p={placement}"))
        self._shown = picture
        return "".join(codes)

    def _load(self, sprite: Sprite) -> str:
        if sprite in self._images:
            return ""
        self._images[sprite] = self._first_id + len(self._images)
        return _transmit(self._images[sprite], _sprite_png(sprite))

    def _place(self, placed: Placed, size: Pixels) -> str:
        whole = bounds(placed)
        seen = whole.within(Box(0, 0, *size))
        if not seen.area:
            return ""
        (column, x), (line, y) = map(divmod, seen[:2], self._cell)
        placement = self._placements[placed] = next(self._placement_ids)
        keys = f"a=p,i={self._images[placed.sprite]},p={placement},X={x},Y={y},z={placed.layer},C=1"
        if seen != whole:
            keys += f",x={seen.left - whole.left},y={seen.top - whole.top}"
            keys += f",w={seen.right - seen.left},h={seen.bottom - seen.top}"
        return self._move_to(column, line) + _command(keys)

    def _move_to(self, column: int, line: int) -> str:
        return f"\x1b[{self._y + line + 1};{self._x + column + 1}H"


def _command(keys: str, payload: str = "") -> str:
    """`q=2` asks for no reply."""
    return f"\x1b_G{keys},q=2;{payload}\x1b\\"


def _transmit(image: int, png: str) -> str:
    codes = []
    for start in range(0, len(png), _CHUNK):
        more = f"m={int(start + _CHUNK < len(png))}"
        keys = more if start else f"a=t,f=100,i={image},{more}"
        codes.append(_command(keys, png[start : start + _CHUNK]))
    return "".join(codes)


@lru_cache(16)
def _backdrop_png(sprite: Sprite, palette: tuple[Ramp, ...]) -> str:
    return _png(backdrop(sprite, palette).image)


@lru_cache(1024)
def _sprite_png(sprite: Sprite) -> str:
    return _png(cutout(sprite).image)


def _png(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()
