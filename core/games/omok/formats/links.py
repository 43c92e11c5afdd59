"""Links that carry their moves: Gomocalc's, renju-note's and PlayOK's. Nothing is fetched."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from core.files.format import Warn
from core.games.omok.formats import pos
from core.games.omok.formats.transcript import Transcript, line_of
from core.games.omok.rules import Omok, dealt
from core.games.omok.shapes import Stone
from core.model.game import BadRecord
from core.model.grid import Point
from core.model.text import quoted

GOMOCALC = "https://www.gomocalc.com/#/"

_ADDRESS = r"(?:https?://|(?:www\.)?(?:gomocalc|renju-note|playok)\.com)"
_LINE_START = r"^[ \t<\"']*+"
# An address without moves may only be naming the source of the record below it.
SIGN = (
    rf"{_LINE_START}{_ADDRESS}[^\s#?]*+(?:#/[a-z][0-9]|#(?:gid|[gbw])(?::|%3a)|\?g=gm(?:\+|%2b))"
    rf"|\A\s*+{_ADDRESS}\S*+\s*+\Z"
)
_LINK = re.compile(rf"{_ADDRESS}[^\s<>\"')\]]*+", re.IGNORECASE)


def read(text: str, size: int) -> Iterator[Transcript | BadRecord]:
    for link in _LINK.finditer(text):
        try:
            yield _game(unquote(link[0]).lower().rstrip(".,"), size)
        except BadRecord as fault:
            yield fault


def _game(link: str, size: int) -> Transcript:
    fragment = link.partition("#")[2]
    if found := re.search(r"[?&]g=gm\+([^&#]+)", link):
        return Transcript(size, line_of(pos.read_line(found[1].replace("+", " "), size)))
    if found := re.match(r"/([a-z][0-9][^?&]*)", fragment):
        return Transcript(size, line_of(pos.read_line(found[1], size)))
    fields = dict(re.findall(r"(?:^|,)([a-z]++):([^,]++)", fragment))
    if fields.keys() & {"g", "b", "w"}:
        return _renju_note(fields)
    raise BadRecord(
        f"The link {quoted(link)} has no moves in it, and Parlour fetches nothing. "
        "Copy the game's record from that page instead."
    )


def _renju_note(fields: dict[str, str]) -> Transcript:
    """`g` is the game. `b` and `w` are loose stones, and the option `i` has White play first."""
    moves, black, white = (
        pos.read_line(fields[key].replace("/", " "), Omok.size) if key in fields else []
        for key in "gbw"
    )
    first = Stone("i" in fields.get("o", ""))
    if not (black or white or first):
        return Transcript(Omok.size, line_of(moves), usual_rule="renju")
    # Loose stones have no place in the order of play, so all are set up as the link shows them.
    cursor = re.fullmatch("[0-9]{1,4}", fields.get("c", ""))
    moves = moves[: int(cursor[0]) if cursor else None]
    stones = (black + moves[first::2], white + moves[first.other :: 2])
    blacks, whites = ([at for at, _ in each if isinstance(at, Point)] for each in stones)
    given = dealt(blacks, whites, Stone((first + len(moves)) % 2))
    return Transcript(Omok.size, line_of([]), given=given, usual_rule="renju")


def write(game: Transcript, warn: Warn) -> bytes:
    points = game.plain_moves("A link")
    if game.size != Omok.size:
        warn(f"A link gives no size. Set Gomocalc's board to {game.size}x{game.size}.")
    return f"{GOMOCALC}{pos.written(points, game.size)}\n".encode()
