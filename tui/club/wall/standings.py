"""A tournament's standings, in as many columns and pages as they need."""

from functools import lru_cache
from typing import NamedTuple

from core.club.tournaments.placings import Placing
from core.club.tournaments.tournament import PairingSystem, TournamentState
from core.model.text import counted
from tui.club.tournament_words import points
from tui.club.wall.boards import bot_mark, short_name
from tui.club.wall.feed import Crosstable, score_of
from tui.drawing.canvas import BOLD, REVERSE, Canvas, Line, Span, width_of
from tui.drawing.theme import Look

_POINTS, _TIE_BREAK, _ROUND = 5, 7, 2
"""Columns for each, with the space that goes with it."""
_SHORTEST_NAMES, _LONGEST_NAMES = 12, 24
_HEAD = 1
_MOST_LEADERS = 3
"""More than so many in first place are no news."""


class ChartLayout(NamedTuple):
    """How the standings are laid out."""

    columns: int
    lines: int
    """For players, in each column."""
    ranks: int
    names: int
    rounds: int = 0
    """How many of the latest rounds have their results shown."""
    has_tie_break: bool = False

    @property
    def column_width(self) -> int:
        details = _ROUND * self.rounds + _TIE_BREAK * self.has_tie_break
        return self.ranks + self.names + _POINTS + details

    @property
    def width(self) -> int:
        return self.columns * self.column_width

    @property
    def page_length(self) -> int:
        return self.columns * self.lines


@lru_cache(256)
def sheet_for(table: Crosstable, width: int, height: int) -> ChartLayout:
    """Room goes to whole names first, then to more columns, then to the details."""
    tournament, lines = table.tournament, max(1, height - _HEAD)
    widths = (
        width_of([Span(table.names[each.owner])]) + 4 * (each.is_bot or each.withdrawn)
        for each in tournament.competitors
    )
    ranks = len(f" {len(tournament.competitors)} ")
    names = min(max(_SHORTEST_NAMES, *widths, 0), _LONGEST_NAMES, width - ranks - _POINTS)
    needed = max(1, -(-len(tournament.competitors) // lines))
    sheet = ChartLayout(
        max(1, min(needed, width // (ranks + names + _POINTS))), lines, ranks, names
    )
    if sheet.columns > 1 and sheet.columns >= needed:
        sheet = sheet._replace(lines=-(-len(tournament.competitors) // sheet.columns))
    spare = width // sheet.columns - sheet.column_width
    if tournament.state is TournamentState.FINISHED and spare >= _TIE_BREAK:
        sheet, spare = sheet._replace(has_tie_break=True), spare - _TIE_BREAK
    if tournament.state is not TournamentState.OPEN and spare >= _ROUND * min(
        3, tournament.round_count
    ):
        sheet = sheet._replace(rounds=min(tournament.round_count, spare // _ROUND))
    return sheet


@lru_cache(64)
def paint(
    table: Crosstable, sheet: ChartLayout, page: int, me: str, height: int, look: Look
) -> Canvas:
    theme, tournament = look.theme, table.tournament
    canvas, first = Canvas(sheet.width, height, theme.card), page * sheet.page_length
    shown, total = table.placings[first : first + sheet.page_length], len(table.placings)
    title = counted(total, "player")
    if len(shown) < total:
        title = f"{first + 1}-{first + len(shown)} of {total}"
    rounds = range(max(len(tournament.rounds), sheet.rounds))[-sheet.rounds :][: sheet.rounds]
    heads = "".join(f"{(each + 1) % 10:{_ROUND}}" for each in rounds)
    heads += "" if tournament.state is TournamentState.OPEN else "Pts".rjust(_POINTS - 1)
    heads += "Tie".rjust(_TIE_BREAK) if sheet.has_tie_break else ""
    canvas.fill(0, 0, sheet.width, _HEAD, theme.raised)
    for column in range(sheet.columns):
        canvas.text(column * sheet.column_width + sheet.ranks + sheet.names, 0, heads, theme.muted)
    canvas.text(1, 0, title, theme.text, style=BOLD)
    for index, placing in enumerate(shown):
        line = _row(table, placing, first + index + 1, sheet, rounds, look)
        if placing.competitor.owner == me:
            line = [Span(each.text, theme.accent, style=BOLD | REVERSE) for each in line]
        column, y = divmod(index, sheet.lines)
        canvas.line(column * sheet.column_width, _HEAD + y, line)
    return canvas


def _row(
    table: Crosstable, placing: Placing, place: int, sheet: ChartLayout, rounds: range, look: Look
) -> Line:
    theme, competitor, tournament = look.theme, placing.competitor, table.tournament
    is_open = tournament.state is TournamentState.OPEN
    is_crowded = any(each.rank == 1 for each in table.placings[_MOST_LEADERS : _MOST_LEADERS + 1])
    leads = placing.rank == 1 and placing.points > 0 and not is_crowded
    ink = theme.muted if competitor.withdrawn else theme.accent if leads else theme.text
    marks = [bot_mark(look)] * competitor.is_bot + [Span(" out", theme.bad)] * competitor.withdrawn
    name = short_name(table.names[competitor.owner], sheet.names - width_of(marks))
    who = [Span(name, ink, style=BOLD * leads), *marks]
    line = [Span(f"{place if is_open else placing.rank:{sheet.ranks - 1}} ", theme.muted), *who]
    line.append(Span(" " * (sheet.names - width_of(who))))
    line += [_result(table, competitor.owner, each, look) for each in rounds]
    total = "" if is_open else points(placing.points, unicode=look.terminal.unicode)
    line.append(Span(total.rjust(_POINTS - 1), ink, style=BOLD))
    if sheet.has_tie_break:
        is_swiss = tournament.system is PairingSystem.SWISS
        tie_break = placing.buchholz if is_swiss else placing.sonneborn_berger
        line.append(Span(f"{tie_break:{_TIE_BREAK}g}", theme.muted))
    return [*line, Span(" ")]


def _result(table: Crosstable, owner: str, index: int, look: Look) -> Span:
    theme = look.theme
    if index >= len(table.encounters):
        return Span(" " * _ROUND)
    encounter = table.encounters[index].get(owner)
    if encounter and encounter.decided is None:
        return Span(" •", theme.info)
    if encounter is None or (score := score_of(owner, encounter)) is None:
        return Span(" -", theme.muted)
    if score == 0.5:
        return Span(" ½" if look.terminal.unicode else " =", theme.text)
    return Span(f" {score:g}", theme.good if score else theme.muted)
