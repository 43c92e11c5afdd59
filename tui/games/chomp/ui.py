"""Chomp's words: its rules, its options and its plain play."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from core.games.chomp.rules import POISON, SIDES, Chomp, Cookie, Treat
from core.model.grid import Point
from core.model.record import Record
from core.model.remark import Reader, Seat, Words, say, spaced
from core.storage.store import Slot
from tui.game_ui import GameUI, Narrator, Option, Options
from tui.games.chomp import thumbnail

if TYPE_CHECKING:
    from tui.games.chomp.board import ChompBoard
    from tui.games.chomp.view import ChompView
    from tui.screens.analysis.screen import AnalysisScreen

_LETTERS = {Treat.CURRANT: "c", Treat.CHIP: "C", Treat.FLUFF: "f", Treat.POISON: "*"}


class ChompNarrator(Narrator[Cookie]):
    def opening(self, position: Cookie) -> list[Words]:
        bites = say("A bite takes all below and to the right. The poison is at {}.", POISON)
        treats = "Treats: c currant +1, C chocolate chip +3, f fluff -2, poison -10."
        return [bites, treats] if position.rules.treats else [bites]

    def picture(self, position: Cookie, reader: Reader) -> list[str]:
        names, width = reader.coordinates, position.lengths[0]
        lines = ["  " + "".join(f"{names.column(col):>3}" for col in range(1, width + 1))]
        for row, length in enumerate(filter(None, position.lengths), 1):
            cells = (_letter(position, Point(row, col)) for col in range(1, length + 1))
            lines.append(f"{names.row(row):>2}" + "".join(f"{cell:>3}" for cell in cells))
        return lines if width else []

    def told(self, before: Cookie, move: str, after: Cookie) -> list[Words]:
        bite = before.parse(move)
        line = spaced(Seat(before.turn, verb="bite", capital=True), bite)
        if before.rules.treats:
            mine, theirs = after.scores[before.turn], after.scores[after.turn]
            line = say(
                "{} for {:+}, making it {} against {}", line, before.worth_of(bite), mine, theirs
            )
        return [line]

    def prompt(self, position: Cookie) -> str:
        return "your bite (row,col)"

    def read(self, position: Cookie, typed: str) -> str:
        return str(position.rules.read(typed))


def _letter(cookie: Cookie, cell: Point) -> str:
    if cell == POISON:
        return "*"
    return _LETTERS[cookie.treats[cell]] if cell in cookie.treats else "."


def _options(now: Chomp) -> Options:
    rows, cols = Option("Rows", now.rows, SIDES), Option("Columns", now.cols, SIDES)
    treats = Option(
        "Treats", now.treats, (False, True), "Bites score what they take. Best score wins."
    )
    origin = Option("Count from", now.origin, (1, 0), "The number of the first row and column.")
    return Options(
        (rows, cols, treats, origin),
        lambda: Chomp(rows.value, cols.value, treats.value, origin.value),
    )


def _view(position: Cookie) -> "ChompView":
    from tui.games.chomp.view import ChompView

    return ChompView(position)


def _board(position: Cookie) -> "ChompBoard":
    from tui.games.chomp.board import ChompBoard

    return ChompBoard(_view(position))


def _analysis(record: Record, slot: Slot | None, at: int | None) -> "AnalysisScreen":
    from tui.games.chomp.analysis import ChompAnalysis
    from tui.screens.analysis.screen import AnalysisScreen

    return AnalysisScreen(record, slot, at, ChompAnalysis)


def _solve() -> Callable[..., None]:
    from tui.games.chomp.solve import solve

    return solve


UI = GameUI(
    tagline="Don't eat the poison",
    rules=(
        "Take turns biting the cookie. A bite takes its cell and everything below it and to its "
        "right. The top left cell is poison: whoever eats it loses.",
        "With treats, a bite scores all that it removes: a currant +1, a chocolate chip +3, "
        "fluff -2 and the poison -10. The poison ends the game and the higher score wins. On a "
        "tie, whoever ate it loses.",
        "The first player can always win a plain cookie of two cells or more. The hard part is "
        "finding out how.",
    ),
    options=_options,
    view=_view,
    board=_board,
    analysis=_analysis,
    solve=_solve,
    picture=thumbnail.paint,
    narrator=ChompNarrator(),
)
