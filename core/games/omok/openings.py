"""The positions that an arena's games start from."""

import re
from pathlib import Path
from random import Random

from core.files.text import TooLarge, decoded, read_at_most
from core.games.omok.formats import pos
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.grid import Point
from core.model.match import Match, Opening
from core.model.text import folded, quoted

FILE_LIMIT = 1 << 20

_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # Not a spreadsheet's #N/A or #DIV/0!
_BRACKETED_PAIR = re.compile(r"\(([^(),]*,[^(),]*)\)")  # A lone (1) may be a spreadsheet's -1.
_SEPARATORS = re.compile(r"""[\s,;|\[\]"]+""")
_RANDOM_STONES, _RANDOM_REACH = 4, 3


def read_openings(path: Path, rules: Omok, encoding: str | None = None) -> list[Opening]:
    """One opening a line, as `x,y` offsets from the center or in pos. `#` starts a comment."""
    openings = []
    for number, line in enumerate(_text(path, encoding).splitlines(), 1):
        bare = _BRACKETED_PAIR.sub(r" \1 ", folded(_COMMENT.sub("", line)).replace("\u2212", "-"))
        words = [word.removesuffix(".0") for word in _SEPARATORS.split(bare) if word]
        try:
            if re.match(pos.SIGN, bare):
                openings.append(_from_pos(bare, rules))
            elif words:
                openings.append(_from_offsets(words, rules))
        except Refusal as refusal:
            raise Refusal(f"{path}, line {number}: {refusal}") from refusal
    if not openings:
        raise Refusal(f"{path} holds no openings. Write one a line, as in: 0,0, 1,-1, 2,0")
    return openings


def random_opening(rules: Omok, rng: Random) -> Opening:
    """Two stones each near the center. Nothing says that they are balanced."""
    row, col = rules.center
    reach = range(-_RANDOM_REACH, _RANDOM_REACH + 1)
    near = [str(Point(row + down, col + across)) for down in reach for across in reach]
    return tuple(rng.sample(near, _RANDOM_STONES))


def _text(path: Path, encoding: str | None) -> str:
    try:
        return decoded(read_at_most(path, FILE_LIMIT), encoding)
    except OSError as error:
        raise Refusal(f"{path} can't be read: {error.strerror}.") from error
    except TooLarge as error:
        limit = f"an openings file can have {FILE_LIMIT >> 20} MiB"
        raise Refusal(f"{path} is too large: {limit}.") from error


def _from_pos(line: str, rules: Omok) -> Opening:
    moves = (str(move) for move, _ in pos.read_line(line, rules.size))
    return _unfinished(Match.start(rules, 0, moves))


def _from_offsets(words: list[str], rules: Omok) -> Opening:
    for word in words:
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", word):
            raise Refusal(f"{quoted(word)} is not a whole number. Write x,y offsets, as in 1,-2.")
    if len(words) % 2:
        raise Refusal("The last x has no y.")
    match, center = Match.start(rules), rules.center
    for x, y in zip(map(int, words[::2]), map(int, words[1::2]), strict=True):
        try:
            match = match.play(str(Point(center.row + y, center.col + x)))
        except Refusal as refusal:
            raise Refusal(f"The offset {x},{y} can't be played. {refusal}") from refusal
    return _unfinished(match)


def _unfinished(match: Match) -> Opening:
    if match.outcome:
        raise Refusal("The game is over before it begins.")
    return match.moves
