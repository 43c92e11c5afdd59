"""Writes a game as SGF."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase

from core.files.format import Warn
from core.games.omok.formats.sgf import ENDINGS, UNDERSTOOD
from core.games.omok.formats.sgf_syntax import MOVES, escaped
from core.games.omok.formats.transcript import Transcript, point_of
from core.games.omok.shapes import Stone
from core.model.game import FOUL, PASS, Outcome
from core.model.tree import Node, assembled

_FORFEITS = ("crash", "illegal", "disconnect", FOUL)


def write(game: Transcript, warn: Warn) -> bytes:
    root = assembled((step.depth, step.node) for step in game.steps)
    return f"({''.join(_parts(game, root))})\n".encode()


def _parts(game: Transcript, root: Node) -> Iterator[str]:
    waiting: list[tuple[int, Node] | str] = [(len(game.given) - 1, root)]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            yield item
            continue
        turn, node = item
        own = _facts(game) if node is root else {MOVES[turn % 2]: [_letters(node.move)]}
        yield ";" + _properties(own | _notes(node, game.size))
        for child in reversed(node.children):
            following = (turn + 1, child)
            waiting += [")", following, "("] if node.children[1:] else [following]


def _facts(game: Transcript) -> dict[str, Sequence[str]]:
    facts = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "SZ": str(game.size),
        "RU": game.rule,
        "PB": game.players[Stone.BLACK],
        "PW": game.players[Stone.WHITE],
        "DT": game.date,
        "RE": _result(game.result) if game.result else "",
        "PL": MOVES[len(game.given) % 2] if game.given else "",
    }
    stones = {
        f"A{MOVES[color]}": [_letters(move) for move in game.given[color::2] if move != PASS]
        for color in Stone
    }
    return {**{name: [value] for name, value in facts.items() if value}, **stones}


def _notes(node: Node, size: int) -> dict[str, Sequence[str]]:
    on_board = (at for at in node.labels if all(1 <= each <= size for each in point_of(at)))
    return {
        **{name: values for name, values in node.properties.items() if name not in UNDERSTOOD},
        "LB": [f"{_letters(at)}:{node.labels[at]}" for at in on_board],
        "C": [node.comment] if node.comment else [],
    }


def _properties(properties: Mapping[str, Sequence[str]]) -> str:
    return "".join(
        name + "".join(f"[{escaped(value)}]" for value in values)
        for name, values in properties.items()
        if values
    )


def _letters(move: str) -> str:
    if move == PASS:
        return ""
    row, col = point_of(move)
    return ascii_lowercase[col - 1] + ascii_lowercase[row - 1]


def _result(result: Outcome) -> str:
    if result.winner is None:
        return "0"
    reason = "forfeit" if result.reason in _FORFEITS else result.reason
    letter = next((letter for letter, (word, _) in ENDINGS.items() if word == reason), "")
    return f"{MOVES[result.winner]}+{letter}"
