"""A whole wall: a line of news, the standings, and the boards or a poster.

A frame is a value, so it is painted once for all who are shown it at the same size.
"""

from functools import lru_cache
from typing import NamedTuple

from core.club.tournaments.tournament import TournamentState
from core.model.game import Rules
from tui.club.wall import boards, posters, standings
from tui.club.wall.boards import BoardGrid
from tui.club.wall.feed import Crosstable, Exhibit
from tui.club.wall.posters import Poster
from tui.club.wall.standings import ChartLayout
from tui.drawing.boards.view import Size
from tui.drawing.canvas import BOLD, Canvas, Line, Span, width_of
from tui.drawing.prose import paragraph, wrapped
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look

_NARROWEST_STANDINGS, _NARROWEST_POSTER, _NARROWEST_STAGE = 22, 44, 30
_SQUEEZED_STANDINGS, _ROOMY_WIDTH = 17, 86
"""In 80 columns, that leaves room for two whole Omok boards."""


class Tidings(NamedTuple):
    """The lines along the top."""

    own: str = ""
    """What concerns this watcher alone."""
    general: str = ""
    announcement: str = ""


class WallPlan(NamedTuple):
    top: int
    sheet: ChartLayout | None
    stage: Size
    """The room for the boards, or for the poster."""
    grid: BoardGrid


class Frame(NamedTuple):
    plan: WallPlan
    tidings: Tidings
    table: Crosstable | None
    page: int
    me: str
    """The owner whose line in the standings is picked out."""
    games: tuple[Exhibit, ...]
    chosen: str
    poster: Poster | None


@lru_cache(64)
def _top_lines(tidings: Tidings, width: int, look: Look) -> list[Line]:
    theme, (own, general, announcement) = look.theme, tidings
    banner = wrapped(announcement, width - 2) if announcement else ()
    lines = [
        [highlighted(f" {line}{' ' * (width - 1 - width_of([Span(line)]))}", theme.accent)]
        for line in banner
    ]
    news = [
        Span(f" {own}" if own else "", theme.accent, style=BOLD),
        Span(f" {general}", theme.text),
    ]
    if width_of(news) <= width:
        return [*lines, news]
    parts = paragraph(own, width - 1, theme.accent, BOLD) + paragraph(
        general, width - 1, theme.text
    )
    return lines + [[Span(" "), *line] for line in parts]


def plan_for(
    size: Size,
    look: Look,
    tidings: Tidings,
    table: Crosstable | None,
    rules: frozenset[Rules],
    count: int,
) -> WallPlan:
    """For `count` games. The standings get a part of the width, and then what the boards leave."""
    top = len(_top_lines(tidings, size.width, look))
    width, height = size.width, max(1, size.height - top)
    if table is None:
        stage = Size(width, height)
        return WallPlan(top, None, stage, boards.grid_for(rules, count, stage, look))
    share = max(_NARROWEST_STANDINGS, width // 4) if count else width - _NARROWEST_POSTER
    share = max(_NARROWEST_STANDINGS, min(share, width * 3 // 5))
    if count in (2, 3) and width < _ROOMY_WIDTH:
        share = _SQUEEZED_STANDINGS
    if width - share <= _NARROWEST_STAGE:  # A phone has room for only one of the two.
        stage = Size(0, height)
        return WallPlan(
            top, standings.sheet_for(table, width, height), stage, BoardGrid(0, 0, stage)
        )
    sheet = standings.sheet_for(table, share, height)
    least = sheet._replace(rounds=0).width if count > 1 else sheet.width
    grid = boards.grid_for(rules, count, Size(width - least, height), look)
    if grid.places > 1:
        left = max(least, width - grid.columns * (grid.tile.width + 1) - 1)
        sheet = standings.sheet_for(table, left, height)
    stage = Size(width - sheet.width - (grid.places == 1), height)
    return WallPlan(top, sheet, stage, grid if grid.places > 1 else BoardGrid(1, 1, stage))


@lru_cache(64)
def paint(frame: Frame, size: Size, look: Look) -> Canvas:
    """It is shared, so never paint on it."""
    (top, sheet, stage, grid), table = frame.plan, frame.table
    canvas = Canvas.of(_top_lines(frame.tidings, size.width, look), *size, look.theme.back)
    if table and sheet:
        canvas.paste(
            0, top, standings.paint(table, sheet, frame.page, frame.me, stage.height, look)
        )
    left = size.width - stage.width
    if not stage.width:
        return canvas
    if frame.poster:
        canvas.paste(left, top, posters.invitation(frame.poster, stage, look))
    elif table and table.tournament.state is TournamentState.FINISHED:
        canvas.paste(left, top, posters.ceremony(table, stage, look))
    across, x = _spread(stage.width, grid.columns, grid.tile.width, 4)
    down, y = _spread(stage.height, grid.rows, grid.tile.height, 1)
    for place, game in enumerate(frame.games):
        is_alone = grid.places == 1
        is_chosen = game.title == frame.chosen and not is_alone
        row, column = divmod(place, grid.columns)
        at = left + x + column * across, top + y + row * down
        canvas.paste(
            *at, boards.tile(game, grid.tile, look, is_alone=is_alone, is_chosen=is_chosen)
        )
        canvas.target(*at, *grid.tile, game.title)
    return canvas


def _spread(room: int, count: int, each: int, widest_gap: int) -> tuple[int, int]:
    """The step from one tile to the next, and where the first is."""
    gap = min(widest_gap, (room - count * each) // max(1, count - 1))
    return each + gap, (room - count * each - (count - 1) * gap) // 2
