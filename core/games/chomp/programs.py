"""Chomp as a bot sees it, `get_next_bite(rows)`, and as the arena and `mark` do."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from core.bots import svg
from core.bots.interface import BotInterface
from core.bots.java import Java
from core.bots.language import Python
from core.bots.relay import Relay
from core.bots.seating import Programs
from core.games.chomp.rules import POISON, Cookie
from core.model.grid import read_pair
from core.model.match import Opening

_OPENING_BITES = 2
_PLATE, _DOUGH, _VENOM = "#f6efe2", "#d9a860", "#6941c6"


def _rows(cookie: Cookie) -> list[int]:
    return [length for length in cookie.lengths if length]


def _diagram(cookie: Cookie) -> str:
    rows = _rows(cookie)
    lines = (
        f"{row:>2}" + "".join("  X" if (row, col) == POISON else "  #" for col in range(1, end + 1))
        for row, end in enumerate(rows, 1)
    )
    header = "  " + "".join(f"{col:>3}" for col in range(1, cookie.lengths[0] + 1))
    return "\n".join(["The cookie, with the poison at X:", header, *lines, f"rows = {rows}"])


def _random_opening(cookie: Cookie, rng: Random) -> Opening:
    """Bites from the far quarter, which leave most of the game to be played."""
    rules, bites = cookie.rules, []
    for _ in range(_OPENING_BITES):
        far = [at for at in cookie.cells() if 2 * at.row > rules.rows and 2 * at.col > rules.cols]
        if safe := [at for at in far if at != POISON]:
            bites.append(rng.choice(safe))
            cookie = cookie.play(bites[-1])
    return tuple(map(str, bites))


def _svg(cookie: Cookie, played: str, better: str) -> str:
    if not _rows(cookie):
        return ""
    shapes = _shapes(cookie, played, better)
    return svg.picture(
        cookie.rules.cols + 1.4, cookie.rules.rows + 1.4, _PLATE, shapes, "The cookie"
    )


def _shapes(cookie: Cookie, played: str, better: str) -> Iterator[str]:
    yield from (svg.label(col + 0.5, 0.55, col) for col in range(1, cookie.rules.cols + 1))
    yield from (svg.label(0.55, row + 0.5, row) for row in range(1, cookie.rules.rows + 1))
    for cell in cookie.cells():
        fill = _VENOM if cell == POISON else _DOUGH
        yield svg.box(cell.col + 0.04, cell.row + 0.04, 0.92, 0.92, fill)
    for move, ink in ((played, svg.PLAYED), (better, svg.BETTER)):
        if pair := read_pair(move):
            yield svg.ring(pair[1] + 0.5, pair[0] + 0.5, ink)


def _position(cookie: Cookie) -> dict[str, object]:
    treats = {str(cell): treat.value for cell, treat in cookie.treats.items()}
    return {"rows": _rows(cookie), "treats": treats, "scores": cookie.scores}


BOTS = BotInterface(
    languages=(Python("get_next_bite", "rows"), Java("ChompAI", "getNextBite", "int[] rows")),
    arguments=lambda cookie: [_rows(cookie)],
    diagram=_diagram,
    example="2,1",
    advice='The answer counts from 1 and the list from 0: "2,3" needs rows[1] to be 3 or more.',
    handout=Path(__file__).with_name("handout"),
)
PROGRAMS = Programs(BOTS, _random_opening, _svg, relay=Relay(position=_position))
