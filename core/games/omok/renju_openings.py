"""The 26 openings of Renju, which the first three stones decide."""

from core.games.omok.geometry import symmetries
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


def opening_name(board: Board) -> str:
    """As in "Kagetsu (D4)". Empty unless it is Renju, and began with one of the 26."""
    first = board.turns[:3]
    if board.rules.rule != "renju" or first != board.placed[:3] or len(first) < 3:
        return ""
    shift = Omok().center.row - board.rules.center.row
    return _NAMES.get(tuple(Point(row + shift, col + shift) for row, col in board.placed[:3]), "")


def _named() -> dict[tuple[Point, ...], str]:
    """Each opening on 15x15, in all eight of its symmetries."""
    rules, names = Omok(), {}
    for family, second, thirds in (("D", "h9", _DIRECT), ("I", "i9", _INDIRECT)):
        for number, (third, name) in enumerate(map(str.split, thirds.split(", ")), 1):
            images = (symmetries(rules.read_point(at), rules.size) for at in ("h8", second, third))
            for stones in zip(*images, strict=True):
                names[stones] = f"{name} ({family}{number})"
    return names


_NAMES = _named()
