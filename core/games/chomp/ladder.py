"""How each level plays, in a line, and the cookies that grow along with them."""

from core.progress.ladder import Ladder

_COOKIES = {1: (3, 5), 2: (4, 6), 3: (5, 7), 4: (6, 9), 5: (7, 12), 6: (8, 15)}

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
)
