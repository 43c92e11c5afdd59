"""A page with a board and its panel: a game, a review or a puzzle."""

import asyncio
from collections.abc import Iterator
from typing import Any

from core.model.game import Position
from tui.drawing.canvas import BOLD, Canvas, Line
from tui.drawing.prose import paragraph
from tui.games import face_of
from tui.games.face import Size
from tui.keys import Key
from tui.screens.page import Page
from tui.session import Session
from tui.widgets.bars import KeyHint
from tui.widgets.painted import Painted
from tui.widgets.panel import Section, paint_panel

_BARS = 2
_PANEL_WIDTHS = range(22, 39)
_PANEL_HEIGHTS = range(7, 12)
_FRAMES, _FRAME_SECONDS = 5, 0.04


class BoardPage(Page):
    def __init__(self, session: Session, game: str, position: Position[Any]) -> None:
        super().__init__(session)
        self.game = game
        self.view = face_of(game).view(position)
        self._panel = Painted(self._paint_panel, session, "panel")

    def sections(self, width: int) -> list[Section]:
        raise NotImplementedError

    def aside(self, width: int, height: int) -> list[Line]:
        return []

    async def submit(self, move: str) -> None:
        """The player has put a move together."""

    async def press(self, key: Key) -> None:
        if not (self.view.steerable and self.view.wants(key)):
            await super().press(key)
        elif move := self.view.press(key):
            await self.submit(move)

    async def click(self, target: object, x: int, y: int) -> None:
        if self.view.steerable and (move := self.view.click(target, x, y)):
            await self.submit(move)

    async def do_numbers(self) -> None:
        await self.session.choose(numbers=not self.session.preferences.numbers)

    def board_hints(self) -> list[KeyHint]:
        own = [
            self.arrows_hint(key, label) if not key.isascii() else KeyHint(key, label)
            for key, label in self.view.key_hints()
        ]
        return own or [self.arrows_hint("←↑↓→", "move"), self.key_hint("play")]

    def prompt_lines(self, width: int) -> list[Line]:
        """The open question, or why the last key was refused."""
        if self.question:
            return paragraph(self.question.text, width, self.look.theme.accent, BOLD)
        return paragraph(self.complaint, width, self.look.theme.bad)

    def animate_arrival(self) -> None:
        if self.session.preferences.animations and self.look.sculpted:
            self.view.arrival = 0
            self.in_background(self._step_arrival)

    async def _step_arrival(self) -> None:
        for frame in range(1, _FRAMES + 1):
            await asyncio.sleep(_FRAME_SECONDS)
            self.view.arrival = frame / _FRAMES
            self.repaint()

    def parts(self) -> Iterator[Painted]:
        yield Painted(self.paint, self.session, "board")
        yield self._panel

    def paint(self, width: int, height: int) -> Canvas:
        self.view.numbers = self.session.preferences.numbers
        return self.view.paint(width, height, self.look)

    def lay_out(self, size: Size) -> None:
        """Put the panel wherever it leaves room for the best drawing of the board."""
        super().lay_out(size)
        width, height = size.width, size.height - _BARS
        for board in self.view.sizes(self.look):
            beside = board.fits(width - _PANEL_WIDTHS[0], height)
            if beside or board.fits(width, height - _PANEL_HEIGHTS[0]):
                break
        else:
            beside = width >= 80 or board.width <= width - _PANEL_WIDTHS[0]
        self.set_class(not beside, "stacked")
        self._panel.styles.width = (
            _clamp(width - board.width - 2, _PANEL_WIDTHS) if beside else None
        )
        self._panel.styles.height = (
            None if beside else _clamp(height - board.height - 2, _PANEL_HEIGHTS)
        )

    def _paint_panel(self, width: int, height: int) -> Canvas:
        return paint_panel(width, height, self.look, self.sections, self.aside)


def _clamp(value: int, allowed: range) -> int:
    return min(max(value, allowed[0]), allowed[-1])
