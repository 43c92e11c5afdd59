"""Chomp's analysis board, and setting a cookie up for it."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

from core.games.chomp.rules import Cookie
from core.games.chomp.set_up import bites_to, whole_shape
from core.model.game import UnreadableMove
from core.model.grid import Point
from core.model.match import Match
from core.model.record import Record
from core.model.text import folded
from tui.drawing.boards.grid import GridView
from tui.games.chomp.board import ChompBoard
from tui.games.chomp.view import ChompView
from tui.screens.analysis.screen import AnalysisScreen
from tui.screens.analysis.set_up import SetUpScreen
from tui.widgets.bindings import bind


class ChompAnalysis(AnalysisScreen):
    BINDINGS = [bind("set_up", label="set up")]

    def whose_turn(self) -> str:
        cookie = self.study.position
        assert isinstance(cookie, Cookie)
        mine, theirs = cookie.scores[cookie.turn], cookie.scores[1 - cookie.turn]
        return super().whose_turn() + (f", {mine}:{theirs}" if cookie.rules.treats else "")

    async def action_set_up(self) -> None:
        await self.parlour.open(ChompSetUp(self.study.match, self.start_from))


class _WholeTray(ChompView):
    """The cursor can also go where the cookie has been eaten."""

    def go_to(self, point: Point) -> None:
        GridView.go_to(self, point)

    def step(self, down: int, across: int) -> None:
        GridView.step(self, down, across)


class ChompSetUp(SetUpScreen[ChompBoard]):
    HOW = "Enter bites a cell, or puts it back. Or type the rows' lengths, as in 5 3 3 1."

    def __init__(self, match: Match, done: Callable[[Record], Awaitable[None]]) -> None:
        start, now = match.rewound(0), match.position
        assert isinstance(start.position, Cookie) and isinstance(now, Cookie)
        super().__init__(start, ChompBoard(_WholeTray(now)), done)
        self._whole, self._lengths, self.turn = start.position, now.lengths, now.turn
        self.view.my_turn = False  # No bite is shaded.

    def draft(self) -> Cookie:
        return replace(self._whole, lengths=self._lengths)

    def given(self) -> list[str]:
        return bites_to(self._whole.rules, self._lengths, self.turn)

    async def submit(self, *moves: str) -> None:
        cookie = self.draft()
        cell = cookie.parse(moves[0])
        if cookie.has(cell):
            self._lengths = cookie.lengths_after(cell)
        else:
            above, below = self._lengths[: cell.row], self._lengths[cell.row :]
            self._lengths = (*(max(length, cell.col) for length in above), *below)
        self.redraw()

    def takes_paste(self, text: str) -> bool:
        return True

    async def enter(self, text: str) -> None:
        words = re.split(r"[\s,]+", folded(text).strip("()[] "))
        if not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
            raise UnreadableMove("Type the length of each row, top first, as in 5 3 3 1.")
        self._lengths = whole_shape(self._whole.rules, list(map(int, words)))
        self.redraw()

    def action_clear(self) -> None:
        self._lengths, self.turn = self._whole.lengths, 0
        self.redraw()
