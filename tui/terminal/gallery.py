"""Keeps the pictures on one terminal in step with the widgets that show them.

Widgets only say what they want shown. It is drawn on a thread, always from the latest wish.
"""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol
from weakref import WeakSet

from textual.geometry import Region

from tui.drawing.canvas import Canvas
from tui.drawing.output import changes
from tui.drawing.picture import Picture, PictureAt, Pixels, Tile
from tui.drawing.terminal import Graphics, Terminal
from tui.drawing.theme import Look
from tui.terminal.kitty import KittyImages
from tui.terminal.link import Link

# Apart, so that one visitor's new board doesn't hold up the others' cursors.
_whole_pictures = ThreadPoolExecutor(1, "pictures")
_patches = ThreadPoolExecutor(1, "patches")


class Frame(Protocol):
    def hung(self) -> PictureAt | None:
        """Its picture, placed on the screen. None if it has none, or if any of it is hidden."""

    def picture_in(self, look: Look) -> Picture | None:
        """What it would show in another look."""


@dataclass
class _Place:
    """Where one picture hangs."""

    wanted: Picture
    shown: Picture | None = None


class Gallery:
    def __init__(self) -> None:
        self.frames: WeakSet[Frame] = WeakSet()
        self.link: Link | None = None
        self._terminal = Terminal()
        self._places: dict[Region, _Place] = {}
        self._kitty = KittyImages()
        self._changed = asyncio.Event()

    @property
    def is_up_to_date(self) -> bool:
        return not self._out_of_date()

    def update(self, look: Look) -> None:
        """Call after anything is drawn."""
        if self.link is None:
            return
        frames = list(self.frames) if look.pictures else []
        hung = filter(None, (frame.hung() for frame in frames))
        wanted = {_region(each, look.terminal.cell): each.picture for each in hung}
        if look.terminal != self._terminal or self._places.keys() - wanted.keys():
            self.start_afresh()
            self._terminal = look.terminal
        for region, picture in wanted.items():
            if region not in self._places:
                self._places[region] = _Place(picture)
                self.link.write_picture(_blank(region, picture, look), 0)
            self._places[region].wanted = picture
        if self._out_of_date():
            self._changed.set()

    def start_afresh(self) -> None:
        """Take every picture down. A sixel one goes when text is written over it."""
        if self.link and self._terminal.graphics is Graphics.KITTY:
            self.link.write_picture(self._kitty.clear(), 0)
        self._places = {}

    async def keep_up(self, link: Link) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            while self._out_of_date():
                await link.until_ready_for_picture()
                for region in self._out_of_date()[:1]:
                    await self._send(region, link)

    async def _send(self, region: Region, link: Link) -> None:
        place = self._places[region]
        picture, before = place.wanted, place.shown
        thread = _patches if before and before.backdrop == picture.backdrop else _whole_pictures
        tiles, effort = await asyncio.get_running_loop().run_in_executor(
            thread, _render, before, picture, self._terminal
        )
        place.shown = picture
        if self._places.get(region) is not place:  # It was taken down meanwhile.
            tiles = []
        link.write_picture(codes_for(tiles, region.offset, self._terminal, self._kitty), effort)

    def _out_of_date(self) -> list[Region]:
        return [region for region, place in self._places.items() if place.wanted != place.shown]


def _region(hung: PictureAt, cell: Pixels) -> Region:
    width, height = hung.picture.size
    return Region(hung.x, hung.y, width // cell.width, height // cell.height)


def codes_for(
    tiles: list[Tile], at: tuple[int, int], terminal: Terminal, kitty: KittyImages
) -> str:
    """The escape codes that show a picture's tiles, if its first cell is `at`."""
    codes = []
    for tile in tiles:
        x, y = at[0] + tile.x, at[1] + tile.y
        codes.append(f"\x1b[{y + 1};{x + 1}H")
        if terminal.graphics is Graphics.KITTY:
            # Scaling to fractional cells, xterm.js may round up and so erase the next column.
            codes.append(kitty.place(tile._replace(x=x, y=y), scaled=not terminal.fractional_cell))
        else:
            codes.append(tile.data)
    return "".join(codes)


def _blank(region: Region, picture: Picture, look: Look) -> str:
    """Erase the text that was there. The board's color hides any hairline between tiles."""
    unknown, blank = Canvas(*region.size), Canvas(*region.size, look.theme.back)
    blank.fill(1, 1, region.width - 2, region.height - 2, picture.palette[0].color)
    return changes(unknown, blank, region.x, region.y, look.terminal)


async def load_drawing() -> None:
    """Pillow and NumPy take a tenth of a second to import, which no key should wait for."""

    def load() -> None:
        import tui.drawing.pictures.tiles  # noqa: F401

    await asyncio.get_running_loop().run_in_executor(_whole_pictures, load)


async def draw_ahead(picture: Picture, terminal: Terminal) -> None:
    """Fill the caches, so that the picture can then be sent at once."""
    loop = asyncio.get_running_loop()
    await loop.run_in_executor(_whole_pictures, _render, None, picture, terminal)


def _render(before: Picture | None, after: Picture, terminal: Terminal) -> tuple[list[Tile], float]:
    """The tiles that differ, and the processor time that they took."""
    from tui.drawing.pictures.tiles import changed_tiles

    began = time.thread_time()
    return changed_tiles(before, after, terminal), time.thread_time() - began
