"""Live boards with their players, and how many of them a wall has room for."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from core.club.visitor import GUEST_MARK
from core.model.game import Rules
from core.model.remark import Words
from core.table import contest
from tui.catalog import ui_of
from tui.club.tournament_words import points
from tui.club.wall.feed import Exhibit, Still
from tui.drawing.boards.view import BoardView, Size
from tui.drawing.canvas import BOLD, REVERSE, Canvas, Line, Span, width_of
from tui.drawing.prose import clipped
from tui.drawing.shapes import STAR
from tui.drawing.theme import Look
from tui.words import announce

_NAME_LINES = 2
_NARROWEST, _ROOMY, _WIDEST_HEADING = 17, 26, 48
"""Columns for the players' lines."""
_LEAST_NAME = 8
_CELLS_A_BOARD, _FEWEST_BOARDS, _MOST_BOARDS = 810, 3, 8
"""A larger wall shows more boards before it shows larger ones."""
_NARROW_WALL = 70
"""On one, two of three games in full are better than all three in pixels."""


class BoardGrid(NamedTuple):
    columns: int
    rows: int
    tile: Size
    """The room for each game."""

    @property
    def places(self) -> int:
        return self.columns * self.rows


@lru_cache(256)
def grid_for(games: frozenset[Rules], count: int, room: Size, look: Look) -> BoardGrid:
    """The largest boards of which enough fit. One alone gets all the room."""
    usual = min(max(room.width * room.height // _CELLS_A_BOARD, _FEWEST_BOARDS), _MOST_BOARDS)
    enough, best = min(count, usual), (BoardGrid(1, 1, room), (1, 0, 0, 0))
    if count <= _FEWEST_BOARDS and room.width < _NARROW_WALL:
        enough = min(count, 2)
    for columns in range(1, min(count, (room.width + 1) // (_NARROWEST + 1)) + 1):
        for rows in range(1 + (columns == 1), -(-count // columns) + 1):
            cell = Size((room.width + 1) // columns - 1, room.height // rows)
            sizes = [size for rules in games if (size := _fitting(rules, cell, look))]
            if len(sizes) < len(games):
                break
            # One game's tall board would leave another's short one lost in its tile.
            even = Size(cell.width, min(cell.height, 2 * min(each.height for each in sizes) + 2))
            if all(lower := [_fitting(rules, even, look) for rules in games]):
                sizes = list(filter(None, lower))
            area, shown = min(each.width * each.height for each in sizes), columns * rows
            merit = min(shown, enough), area, min(shown, count), -shown
            if merit > best[1]:
                width = max(min(cell.width, _ROOMY), *(each.width for each in sizes))
                height = min(cell.height, max(each.height for each in sizes) + _NAME_LINES + 1)
                best = BoardGrid(columns, rows, Size(width, height)), merit
    return best[0]


def _fitting(rules: Rules, tile: Size, look: Look) -> Size | None:
    sizes = _miniature_sizes(cast(Hashable, rules), look)
    return next((each for each in sizes if each.fits(tile.width, tile.height - _NAME_LINES)), None)


@lru_cache(64)
def _miniature_sizes(rules: Rules, look: Look) -> Sequence[Size]:
    return ui_of(rules.name).view(rules.start(0)).miniature_sizes(look.as_text)


@lru_cache(128)
def _view(still: Still) -> BoardView:
    view = ui_of(still.record.match.rules.name).view(still.position)
    view.steerable = view.my_turn = False
    return view


@lru_cache(256)
def _board(still: Still, size: Size, look: Look, *, is_alone: bool) -> Canvas:
    view = _view(still)
    return view.paint(*size, look) if is_alone else view.miniature(size, look.as_text)


@lru_cache(512)
def tile(game: Exhibit, size: Size, look: Look, *, is_alone: bool, is_chosen: bool) -> Canvas:
    """The players, the board, and under it a caption if there is a line for one."""
    theme, still = look.theme, game.still
    small = None if is_alone else _fitting(still.record.match.rules, size, look)
    room = small or Size(size.width, max(1, size.height - _NAME_LINES - 1))
    canvas = Canvas(*size, theme.card if small else theme.back)
    board = _board(still, room, look, is_alone=not small)
    spare = size.height - _NAME_LINES - room.height
    has_caption = spare > 0
    canvas.paste((size.width - room.width) // 2, _NAME_LINES + (spare - has_caption) // 2, board)
    width = size.width if small else min(size.width, _WIDEST_HEADING)
    left = (size.width - width) // 2
    canvas.fill(left, 0, width, _NAME_LINES, theme.raised if is_chosen else theme.card)
    for seat in (0, 1):
        line = _player(game, seat, width, look, with_move=not has_caption)
        if is_chosen:
            line = [each._replace(style=each.style | REVERSE) for each in line]
        canvas.line(left, seat, line)
    if has_caption:
        canvas.fill(0, size.height - 1, size.width, 1, theme.back)
        ink = theme.accent if game.is_over else theme.muted
        canvas.centered(size.height - 1, [Span(_caption(game, size.width), ink)])
    return canvas


def short_name(name: str, width: int) -> str:
    """A tag or a guest's mark outlasts the rest, as it is all that tells namesakes apart."""
    start, _, mark = name.rpartition(" ")
    if (mark == GUEST_MARK or mark.startswith("#")) and clipped(name, width) != name:
        name = clipped(start, width - len(mark)) + mark
    return clipped(name, width)


def bot_mark(look: Look) -> Span:
    return Span(" bot", look.theme.info)


def _player(game: Exhibit, seat: int, width: int, look: Look, *, with_move: bool) -> Line:
    theme, player, view = look.theme, game.players[seat], _view(game.still)
    outcome = game.still.record.match.outcome
    is_marked = seat == (outcome.winner if outcome else game.still.position.turn)
    if player.score is not None:
        is_marked = player.score == 1
    style = BOLD if is_marked else 0
    mark = Span(" " if not is_marked else STAR if outcome else "▸", theme.accent, style=BOLD)
    badge = view.badge(seat, look)
    if width < _ROOMY:
        badge = badge._replace(text=badge.text.strip())
    if player.score is not None:
        end = Span(points(player.score, unicode=look.terminal.unicode), theme.accent, style=BOLD)
    elif player.is_away:
        end = Span(f"away {player.clock}".strip() if width >= _ROOMY else "away", theme.bad)
    else:
        end = Span(player.clock, theme.text if is_marked else theme.muted, style=style)
    before = [mark, badge, Span(" " if badge.text else "")]
    after = [bot_mark(look)] if player.is_bot else []
    ends = [Span(" "), end, Span(" " if width >= _ROOMY else "")]
    mover, move = _last_move(game.still)
    for note in (move if with_move and mover == seat else "", view.tally(seat)):
        spare = width - width_of([*before, *after, *ends]) - len(note) - 2
        if note and spare >= min(_LEAST_NAME, len(player.name)):
            ends.insert(0, Span(f" {note} ", theme.muted))
    room = width - width_of([*before, *after, *ends])
    name = Span(short_name(player.name, room), theme.text, style=style)
    return [*before, name, *after, Span(" " * (room - width_of([name]))), *ends]


def _last_move(still: Still) -> tuple[int | None, str]:
    """Who made it, and what it was. A secret one is never told."""
    match = still.record.match
    if not match.moves or match.positions[-2].in_setup:
        return None, ""
    return match.positions[-2].turn, _view(still).label(match.moves[-1])


def _caption(game: Exhibit, width: int) -> str:
    """The fullest that fits."""
    record, match = game.still.record, game.still.record.match
    part = "game 2" if record.table.earlier else "game 1" if contest.has_rounds(match) else ""
    title = " · ".join(filter(None, (game.title, part)))
    states: list[Words]
    if game.verdict:
        title, states = game.title, [game.verdict]
    elif outcome := match.outcome:
        states = [announce.result(outcome), announce.reason(outcome), announce.headline(outcome)]
        if part and outcome.winner is not None:
            states = [announce.reason(outcome)]
    elif move := _last_move(game.still)[1]:
        states = [f"last move {move}", f"last {move}", move]
    else:
        states = ["no move yet"]
    reader = _view(game.still).reader((game.players[0].name, game.players[1].name))
    told = [reader.text(each) for each in states]
    every = [*(f"{title} · {each}" for each in told), *told]
    return next(
        (each for each in every if width_of([Span(each)]) <= width), clipped(told[-1], width)
    )
