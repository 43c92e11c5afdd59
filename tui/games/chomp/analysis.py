"""Chomp's parts of the analysis board: the score, and setting a cookie up."""

from dataclasses import replace
from typing import Any

from core.games.chomp.rules import Cookie
from core.games.chomp.set_up import bites_to, read_lengths, whole_shape
from core.model.grid import Point
from core.model.match import Match
from tui.drawing.boards.grid import GridView
from tui.games.chomp.board import ChompBoard
from tui.games.chomp.view import ChompView
from tui.screens.analysis.parts import AnalysisParts, StartFrom
from tui.screens.analysis.set_up import Draft, SetUpScreen
from tui.screens.board import BoardScreen


class ChompAnalysis(AnalysisParts[Cookie]):
    EXTRAS = ("set_up",)

    def whose_turn(self, position: Cookie) -> str:
        mine, theirs = position.scores[position.turn], position.scores[1 - position.turn]
        return super().whose_turn(position) + (
            f", {mine}:{theirs}" if position.rules.treats else ""
        )

    def set_up(self, position: Cookie, match: Match, done: StartFrom) -> BoardScreen[Any]:
        return SetUpScreen(ChompDraft(position, match.rewound(0)), done)


class _WholeTray(ChompView):
    """The cursor can also go where the cookie has been eaten."""

    def go_to(self, point: Point) -> None:
        GridView.go_to(self, point)

    def step(self, down: int, across: int) -> None:
        GridView.step(self, down, across)


class ChompDraft(Draft[ChompBoard]):
    HOW = "Enter bites a cell, or puts it back. Or type the rows' lengths, as in 5 3 3 1."

    def __init__(self, now: Cookie, start: Match) -> None:
        super().__init__(start, ChompBoard(_WholeTray(now)), now.turn)
        self._whole, self._lengths = now.rules.start(start.seed), now.lengths

    def position(self) -> Cookie:
        return replace(self._whole, lengths=self._lengths)

    def given(self) -> list[str]:
        return bites_to(self._whole.rules, self._lengths, self.turn)

    def toggle(self, *points: str) -> None:
        cookie = self.position()
        cell = cookie.parse(points[0])
        if cookie.has(cell):
            self._lengths = cookie.lengths_after(cell)
        else:
            above, below = self._lengths[: cell.row], self._lengths[cell.row :]
            self._lengths = (*(max(length, cell.col) for length in above), *below)

    def enter(self, text: str) -> None:
        self._lengths = whole_shape(self._whole.rules, read_lengths(text))

    def clear(self) -> None:
        self._lengths, self.turn = self._whole.lengths, 0
