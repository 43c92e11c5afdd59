"""What the library's games played from a position, however they had the board turned.

A position has eight Zobrist keys, one for each symmetry, and is filed under the least. Its move
is filed as seen through that same symmetry.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum
from operator import xor
from typing import NamedTuple

from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import Stone
from core.games.omok.zobrist import Images, Keys, images_of, keys_of
from core.model.game import CALLED_OFF, Refusal
from core.model.record import Record
from core.model.text import folded, single_line
from core.storage.library import EVERY_GAME, GameFilter, IndexedMove, Library

MOST_GAMES = 100
COLORS = {color.name.lower(): color for color in Stone}
_YEAR = re.compile(r"[0-9]{4}")


class ColorResult(IntEnum):
    BLACK_WON = 0
    WHITE_WON = 1
    DRAWN = 2
    OPEN = 3
    """The game has no result, or the move is only in a variation."""


class Continuation(NamedTuple):
    move: str
    black_won: int
    white_won: int
    drawn: int
    open: int

    @property
    def games(self) -> int:
        return self.black_won + self.white_won + self.drawn + self.open


def read_filter(text: str) -> GameFilter:
    """A name, a color and a year in any order, as in "Ada white 2020". `filter_text` reads back."""
    typed = re.sub(r"(?i)\bas (?=black|white)|\bsince (?=[0-9])", "", single_line(text)).split()
    words = list(map(folded, typed))
    years = [int(word) for word in words if _YEAR.fullmatch(word)]
    colors = [COLORS[word] for word in words if word in COLORS]
    name = " ".join(w for w in typed if not (folded(w) in COLORS or _YEAR.fullmatch(folded(w))))
    if years[1:] or colors[1:]:
        raise Refusal("Give one color and one year at most.")
    if colors and not name:
        raise Refusal("A color goes with a player's name.")
    return GameFilter(name, next(iter(colors), None), next(iter(years), None))


def filter_text(only: GameFilter) -> str:
    color = "" if only.side is None else f" as {Stone(only.side).label}"
    return f"{only.player}{color}{f' since {only.since}' if only.since else ''}".strip()


def usual_rules(library: Library, size: int) -> Omok:
    """The first rule set that the library has games of."""
    known = [Omok(size, rule) for rule in ("freestyle", "renju", "exact", "korean")]
    played = (rules for rules in known if library.has_games_from(min(keys_of(rules.start(0)))))
    return next(played, known[0])


def explore(library: Library, board: Board, only: GameFilter = EVERY_GAME) -> list[Continuation]:
    """The most played first. Of moves that a symmetric position makes alike, one stands for all."""
    images, keys = images_of(board.rules.size), keys_of(board)
    move_of = {_filed(keys, images[move]): move for move in reversed(images)}
    endings: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for number, ending, games in library.seen_from(min(keys), only):
        endings[number][ending] = games
    found = (
        Continuation(move_of[number], *(counts[ending] for ending in ColorResult))
        for number, counts in endings.items()
    )
    return sorted(found, key=lambda continuation: -continuation.games)


def games_through(library: Library, board: Board, only: GameFilter = EVERY_GAME) -> list[Record]:
    """Finished games that had this position, each as it had the board turned."""
    endings = ColorResult.BLACK_WON, ColorResult.WHITE_WON, ColorResult.DRAWN
    return library.games_from(min(keys_of(board)), endings, MOST_GAMES, only)


def indexed_moves(record: Record) -> Iterator[IndexedMove]:
    """Every move that was played, and every one in the variations, once."""
    match = record.match
    start, end = match.positions[match.played_from], match.position
    assert isinstance(start, Board) and isinstance(end, Board)
    swapped = bool(end.seat_of(Stone.BLACK))
    images, result = images_of(start.rules.size), _ending(record)
    above, seen = [(keys_of(start), int(start.color))], set()
    for index, (depth, move) in enumerate(_moves(record), 1):
        del above[depth:]
        keys, color = above[-1]
        if move not in images:  # An opening's choice, or a library's move off the board.
            above.append((keys, color))
            continue
        filed = min(keys), _filed(keys, images[move])
        if filed not in seen:
            seen.add(filed)
            yield IndexedMove(*filed, result if depth == index else ColorResult.OPEN, swapped)
        above.append((tuple(map(xor, keys, images[move].keys[color])), 1 - color))


def _moves(record: Record) -> Iterator[tuple[int, str]]:
    """In preorder, with their depths."""
    if record.annotated is None:
        return enumerate(record.match.moves[record.match.played_from :], 1)
    return ((depth, node.move) for depth, node in record.annotated.preorder() if depth)


def _ending(record: Record) -> ColorResult:
    outcome, board = record.match.outcome, record.match.position
    assert isinstance(board, Board)
    if outcome is None or outcome.reason == CALLED_OFF:
        return ColorResult.OPEN
    if outcome.winner is None:
        return ColorResult.DRAWN
    return (
        ColorResult.BLACK_WON
        if outcome.winner == board.seat_of(Stone.BLACK)
        else ColorResult.WHITE_WON
    )


def _filed(keys: Keys, move: Images) -> int:
    if keys.count(least := min(keys)) == 1:  # As in any position with no symmetry of its own.
        return move.numbers[keys.index(least)]
    return min(number for key, number in zip(keys, move.numbers, strict=True) if key == least)
