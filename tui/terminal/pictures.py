"""Keeps the pictures on one terminal in step with the widgets that show them.

A widget only says which picture it has. The latest is rendered on a thread, and others are skipped.
"""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Protocol
from weakref import WeakSet

from textual.geometry import Region

from tui.drawing.canvas import Canvas
from tui.drawing.output import changes
from tui.drawing.picture import Picture, Tile
from tui.drawing.terminal import Graphics, Terminal
from tui.drawing.theme import Look
from tui.terminal.driver import ParlourDriver
from tui.terminal.kitty import KittyImages

# Two threads, so that one visitor's new board doesn't hold up the others' cursors.
_whole_pictures = ThreadPoolExecutor(1, "pictures")
_patches = ThreadPoolExecutor(1, "patches")


class PictureWidget(Protocol):
    def picture_on_screen(self) -> tuple[Region, Picture] | None:
        """None if it has no picture, or if any of it is hidden."""

    def picture_in(self, look: Look) -> Picture | None:
        """What it would show in another look."""


@dataclass
class _Progress:
    wanted: Picture
    shown: Picture | None = None


class PictureSender:
    def __init__(self) -> None:
        self.widgets: WeakSet[PictureWidget] = WeakSet()
        self.driver: ParlourDriver | None = None
        self._terminal = Terminal()
        self._regions: dict[Region, _Progress] = {}
        self._kitty = KittyImages()
        self._changed = asyncio.Event()

    def update(self, look: Look) -> None:
        """Call after anything is drawn."""
        if self.driver is None:
            return
        widgets = list(self.widgets) if look.pictures else []
        wanted = dict(filter(None, (widget.picture_on_screen() for widget in widgets)))
        if look.terminal != self._terminal or self._regions.keys() - wanted.keys():
            self.take_down()
            self._terminal = look.terminal
        for region, picture in wanted.items():
            if region not in self._regions:
                self._regions[region] = _Progress(picture)
                self.driver.write_picture(_blank(region, picture, look), 0)
            self._regions[region].wanted = picture
        if self.out_of_date():
            self._changed.set()

    def take_down(self) -> None:
        """Remove every picture. A sixel one goes only when text is written over it."""
        if self.driver and self._terminal.graphics is Graphics.KITTY:
            self.driver.write_picture(self._kitty.clear(), 0)
        self._regions = {}

    async def draw_ahead(self, look: Look) -> None:
        """Fill the caches, so that the pictures of `look` can then be sent at once."""
        on_thread = partial(asyncio.get_running_loop().run_in_executor, _whole_pictures)
        # Pillow and NumPy take a tenth of a second to import, which no key should wait for.
        await on_thread(import_module, "tui.drawing.pictures.tiles")
        for widget in list(self.widgets):
            if picture := widget.picture_in(look):
                await on_thread(_render, None, picture, look.terminal)

    async def keep_up(self) -> None:
        while driver := self.driver:
            await self._changed.wait()
            self._changed.clear()
            while self.out_of_date():
                await driver.until_ready_for_picture()
                for region in self.out_of_date()[:1]:
                    await self._send(region, driver)

    async def _send(self, region: Region, driver: ParlourDriver) -> None:
        progress = self._regions[region]
        picture, before = progress.wanted, progress.shown
        thread = _patches if before and before.backdrop == picture.backdrop else _whole_pictures
        tiles, effort = await asyncio.get_running_loop().run_in_executor(
            thread, _render, before, picture, self._terminal
        )
        progress.shown = picture
        if self._regions.get(region) is not progress:  # It was taken down meanwhile.
            tiles = []
        driver.write_picture(codes_for(tiles, region.offset, self._terminal, self._kitty), effort)

    def out_of_date(self) -> list[Region]:
        return [
            region
            for region, progress in self._regions.items()
            if progress.wanted != progress.shown
        ]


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


def _render(before: Picture | None, after: Picture, terminal: Terminal) -> tuple[list[Tile], float]:
    """The tiles that differ, and the processor time that they took."""
    from tui.drawing.pictures.tiles import changed_tiles

    began = time.thread_time()
    return changed_tiles(before, after, terminal), time.thread_time() - began
