"""Shows tiles by the kitty graphics protocol, using only what every implementation of it has.

xterm.js keeps one image in a cell. The others stack images by z-index and keep them all, so a
tile is deleted once newer ones hide all of it.
"""

import zlib
from collections import Counter
from itertools import count, product

from tui.drawing.picture import Tile

DELETE_ALL = "\x1b_Ga=d,d=A,q=2\x1b\\"
_CHUNK = 4096


class KittyImages:
    """The images that one terminal holds."""

    def __init__(self) -> None:
        self._on_top: dict[tuple[int, int], int] = {}
        """The id of the image that shows in each cell."""
        self._cells_showing: Counter[int] = Counter()
        self._z_indexes = count(1)

    def place(self, tile: Tile, *, scaled: bool) -> str:
        """The cursor must be in the tile's first cell. If `scaled`, it is fitted to its cells."""
        # Warp caches resized images by id, so an id must always stand for the same pixels. iTerm2
        # needs placement ids to differ across images, and Konsole reads both as signed numbers.
        image = zlib.crc32(f"{tile.x},{tile.y},{tile.data}".encode()) >> 1 or 1
        size = f",c={tile.columns},r={tile.lines}" if scaled else ""
        keys = f"a=p,i={image},p={image},z={next(self._z_indexes)},C=1{size}"
        codes = _transmit(image, tile.data) + _command(keys)
        across, down = range(tile.x, tile.x + tile.columns), range(tile.y, tile.y + tile.lines)
        cells = dict.fromkeys(product(across, down), image)
        covered = Counter(filter(None, map(self._on_top.get, cells)))
        self._on_top.update(cells)
        self._cells_showing[image] += len(cells)
        self._cells_showing.subtract(covered)
        for hidden in [each for each in covered if not self._cells_showing[each]]:
            del self._cells_showing[hidden]
            codes += _free(hidden)
        return codes

    def clear(self) -> str:
        codes = DELETE_ALL + "".join(map(_free, self._cells_showing))
        self._on_top.clear()
        self._cells_showing.clear()
        return codes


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


def _free(image: int) -> str:
    """Konsole keeps a deleted image's pixels until its id is reused, so one pixel replaces them."""
    delete = _command(f"a=d,d=I,i={image}")
    return delete + _command(f"a=t,f=24,s=1,v=1,i={image}", "AAAA") + delete
