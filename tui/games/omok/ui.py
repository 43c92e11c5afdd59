"""Omok's words: its rules, its options and its plain play."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from core.games.omok.opening_rules import OPENING_RULES
from core.games.omok.rules import SIZES, Board, Omok
from core.games.omok.shapes import RULE_SETS
from core.model.grid import Point
from core.model.record import Record
from core.model.remark import PointFormat, Reader, Words, say, series_of, spaced
from core.storage.store import Slot
from tui.game_ui import GameUI, Narrator, Option, Options
from tui.games.omok import opening_words, thumbnail

if TYPE_CHECKING:
    from tui.games.omok.board import OmokBoard
    from tui.games.omok.view import OmokView
    from tui.screens.analysis.screen import AnalysisScreen

_NO_OPENING = "none"


class OmokNarrator(Narrator[Board]):
    def opening(self, position: Board) -> list[Words]:
        how = say("Type a move as {}.", PointFormat())
        return [spaced("Make five in a row. Black is X and White is O.", how)]

    def picture(self, position: Board, reader: Reader) -> list[str]:
        side, names = range(1, position.rules.size + 1), reader.coordinates
        marks = {point: "XO"[stone] for point, stone in position.stones.items()}
        marks |= dict.fromkeys(position.offers, "?")
        lines = ["  " + "".join(f"{names.column(col):>3}" for col in side)]
        for row in side:
            points = "".join(f"{marks.get(Point(row, col), '.'):>3}" for col in side)
            lines.append(f"{names.row(row):>2}{points}")
        if position.offers:
            lines.append(reader.text(say("On offer (?): {}", series_of(position.offers))))
        if position.forbidden:
            bans = series_of(say("{} ({})", at, ban) for at, ban in position.forbidden.items())
            lines.append(reader.text(say("Forbidden to {}: {}", position.color.label, bans)))
        return lines

    def told(self, before: Board, move: str, after: Board) -> list[Words]:
        if before.stage and (words := opening_words.told(before, before.parse(move), after)):
            return [words]
        return super().told(before, move, after)

    def prompt(self, position: Board) -> Words:
        if position.stage:
            return opening_words.prompt(position)
        return say("your move as {} ({})", position.color.label, PointFormat())


def _options(now: Omok) -> Options:
    size = Option("Board size", now.size, SIZES)
    rule = Option("Rules", now.rule, tuple(RULE_SETS), "The help screen explains each rule set.")
    help = "Evens out the start. From rif on, they mean renju on 15x15."
    opening = Option(
        "Opening", now.opening_name or _NO_OPENING, (_NO_OPENING, *OPENING_RULES), help
    )

    def rules() -> Omok:
        name = "" if opening.value == _NO_OPENING else opening.value
        return Omok(size.value, rule.value, opening=name)

    return Options((size, rule, opening), rules)


def _view(position: Board) -> "OmokView":
    from tui.games.omok.view import OmokView

    return OmokView(position)


def _board(position: Board) -> "OmokBoard":
    from tui.games.omok.board import OmokBoard

    return OmokBoard(_view(position))


def _analysis(record: Record, slot: Slot | None, at: int | None) -> "AnalysisScreen":
    from tui.games.omok.analysis import OmokAnalysis
    from tui.screens.analysis.screen import AnalysisScreen

    return AnalysisScreen(record, slot, at, OmokAnalysis)


def _solve() -> Callable[..., None]:
    from tui.games.omok.solve import solve

    return solve


UI = GameUI(
    tagline="Make five in a row",
    rules=(
        "Black moves first. Take turns placing a stone on a free point. The first to make five in "
        "a row, across, down or on a diagonal, wins. A full board is a draw.",
        "freestyle: five or more wins.",
        "exact: only exactly five wins; six is just a long row.",
        "korean: exactly five wins, and neither player may make two open threes with one stone.",
        "renju: White wins with five or more. Black needs exactly five, and may not make two "
        "open threes, two fours, or six in a row. Forbidden points are marked; put the cursor on "
        "one to see why.",
        *opening_words.RULES,
    ),
    options=_options,
    view=_view,
    board=_board,
    analysis=_analysis,
    solve=_solve,
    picture=thumbnail.paint,
    narrator=OmokNarrator(),
)
