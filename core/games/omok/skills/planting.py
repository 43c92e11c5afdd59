"""Makes positions to order: a stretch of a game, with figures of stones added at random places."""

from collections.abc import Iterable
from itertools import chain, islice
from random import Random

from core.games.omok.geometry import DIRECTIONS, is_on_board
from core.games.omok.puzzles.sparring import sparring
from core.games.omok.rules import Board, Omok
from core.model.grid import Point

Figure = tuple[str, ...]
"""Lines that cross at the empty point `*`. M is the mover's stone, T is theirs, and . is empty."""

_FEWEST_STONES, _MOST_STONES = 4, 32
_TRIES = 60


def backgrounds(rules: Omok, rng: Random, *, whole_game: bool) -> list[Board]:
    """The positions of one game in a random order, or only one from early in it."""
    area = rules.size**2
    stones = (
        min(area // 3, _MOST_STONES)
        if whole_game
        else rng.randint(_FEWEST_STONES, _FEWEST_STONES + area // 12)
    )
    game = islice(sparring(rng, rules.rule, rules.size), _FEWEST_STONES - 1, stones)
    boards = [board for board, _ in game]
    return rng.sample(boards, len(boards)) if whole_game else boards[-1:]


def planted(board: Board, figures: Iterable[Figure], rng: Random) -> Board | None:
    """Stray stones make up the numbers, so that the same color moves. None if there is no room."""
    marks = {at: "M" if color is board.color else "T" for at, color in board.stones.items()}
    for figure in figures:
        if (more := _place_for(figure, marks, board.rules, rng)) is None:
            return None
        marks |= more
    mine, theirs = (
        [at for at in marks if marks[at] == side and at not in board.stones] for side in "MT"
    )
    fewer, free = min(mine, theirs, key=len), [at for at in board.rules.points() if at not in marks]
    fewer += rng.sample(free, abs(len(mine) - len(theirs)))
    rng.shuffle(mine)
    rng.shuffle(theirs)
    return Board(board.rules, (*board.placed, *chain(*zip(mine, theirs, strict=True))))


def _place_for(
    figure: Figure, marks: dict[Point, str], rules: Omok, rng: Random
) -> dict[Point, str] | None:
    for _ in range(_TRIES):
        row, col, more = rng.randint(1, rules.size), rng.randint(1, rules.size), {}
        for line, (down, across) in zip(figure, rng.sample(DIRECTIONS, len(figure)), strict=True):
            way = rng.choice((1, -1))
            for step, mark in enumerate(line.replace("*", "."), -line.index("*")):
                more[Point(row + way * step * down, col + way * step * across)] = mark
        if all(is_on_board(at, rules.size) and marks.get(at, it) == it for at, it in more.items()):
            return more
    return None
