"""The 26 openings of Renju, which the first three stones decide."""

from core.games.omok.rules import Board, Omok
from core.model.grid import Point

_DIRECT = (
    "h10 Kansei, i10 Keigetsu, j10 Sosei, i9 Kagetsu, j9 Zangetsu, i8 Ugetsu, j8 Kinsei, "
    "h7 Shogetsu, i7 Kyugetsu, j7 Shingetsu, h6 Zuisei, i6 Sangetsu, j6 Yusei"
)
_INDIRECT = (
    "j10 Chosei, j9 Kyogetsu, j8 Kosei, j7 Suigetsu, j6 Ryusei, i8 Ungetsu, i7 Hogetsu, "
    "i6 Rangetsu, h7 Gingetsu, h6 Myojo, g7 Shagetsu, g6 Meigetsu, f6 Suisei"
)

Offsets = tuple[tuple[int, int], ...]


def opening_name(board: Board) -> str:
    """As in "Kagetsu (D4)". Empty unless it is Renju, and began with one of the 26."""
    first = board.turns[:3]
    if board.rules.rule != "renju" or first != board.placed[:3] or len(first) < 3:
        return ""
    return _NAMES.get(_shape(board.placed[:3], board.rules.center), "")


def _shape(stones: tuple[Point, ...], center: Point) -> Offsets:
    """The same, however the board is turned or mirrored."""
    offsets = [(row - center.row, col - center.col) for row, col in stones]
    return min(
        tuple((down * row, across * col) for row, col in turned)
        for turned in (offsets, [(col, row) for row, col in offsets])
        for down in (1, -1)
        for across in (1, -1)
    )


def _named() -> dict[Offsets, str]:
    rules, names = Omok(), {}
    for family, second, thirds in (("D", "h9", _DIRECT), ("I", "i9", _INDIRECT)):
        for number, (third, name) in enumerate(map(str.split, thirds.split(", ")), 1):
            stones = tuple(map(rules.read_point, ("h8", second, third)))
            names[_shape(stones, rules.center)] = f"{name} ({family}{number})"
    return names


_NAMES = _named()
