"""How each level plays, in a line, and the cookies that grow along with them."""

from core.games.chomp.rules import Chomp, Cookie
from core.progress.ladder import Ladder

_COOKIES = {1: (3, 5), 2: (4, 6), 3: (5, 7), 4: (6, 9), 5: (7, 12), 6: (8, 15)}
_FEWEST_IN_A_BIG_BITE = 4


def _is_smaller(rules: Chomp, own: Chomp, seat: int) -> bool:
    """A cookie may lie either way round."""
    short, long = sorted((rules.rows, rules.cols))
    return short < own.rows or long < own.cols


def _big_bite(before: Cookie, after: Cookie) -> int | None:
    """It takes a third of the cookie or more, whether or not that is wise."""
    cells = sum(before.lengths)
    eaten = cells - sum(after.lengths)
    return before.turn if eaten >= max(_FEWEST_IN_A_BIG_BITE, cells / 3) else None


LADDER = Ladder(
    manners={
        1: "Takes big bites, and thinks later.",
        2: "Starts to think at the last few cells.",
        3: "Knows the L with two equal arms.",
        4: "Knows the L, and the trick with two rows.",
        5: "Works out the last dozen cells.",
        6: "Works out a small cookie completely.",
        7: "Sees the end from 50 cells away.",
        8: "Never errs on the usual cookie.",
    },
    options={level: {"rows": rows, "cols": cols} for level, (rows, cols) in _COOKIES.items()},
    is_easier=_is_smaller,
    lessons={
        1: "poison",
        2: "the-l",
        3: "the-square",
        4: "two-rows",
        5: "two-columns",
        6: "three-checks",
        7: "looking-ahead",
        8: "first-player",
    },
    highlight=_big_bite,
    twist={"treats": True},
)
