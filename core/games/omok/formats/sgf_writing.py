"""Writes a game as SGF."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase

from core.files.format import Warn
from core.games.omok.formats.sgf import UNDERSTOOD, result_text
from core.games.omok.formats.sgf_syntax import MOVES, escaped
from core.games.omok.formats.transcript import Transcript, point_of, result_named, rule_named
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.game import PASS, BadRecord
from core.model.tree import Node, assembled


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
        own = _facts(game, root) if node is root else {MOVES[turn % 2]: [_letters(node.move)]}
        notes = _notes(node, game.size)
        yield ";" + _properties(own | {name: notes[name] for name in notes if name not in own})
        for child in reversed(node.children):
            following = (turn + 1, child)
            waiting += [")", following, "("] if node.children[1:] else [following]


def _facts(game: Transcript, root: Node) -> dict[str, Sequence[str]]:
    rule, result, date = ("".join(root.properties.get(name, ())) for name in ("RU", "RE", "DT"))
    facts = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "SZ": str(game.size),
        "RU": _rule(game.rule or Omok.rule, rule),
        "PB": game.players[Stone.BLACK],
        "PW": game.players[Stone.WHITE],
        "DT": date or game.date,
        "RE": _result(game, result),
        "PL": MOVES[len(game.given) % 2] if game.given else "",
    }
    stones = {
        f"A{MOVES[color]}": [_letters(move) for move in game.given[color::2] if move != PASS]
        for color in Stone
    }
    return {**{name: [value] if value else [] for name, value in facts.items()}, **stones}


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


def _rule(rule: str, stated: str) -> str:
    """The file's own words, if they will be read back as this rule."""
    try:
        meant = rule_named(stated)
    except BadRecord:
        return rule
    if not stated or meant not in (None, rule):
        return rule
    return stated if meant or rule == Omok.rule else f"{rule} ({stated})"


def _result(game: Transcript, stated: str) -> str:
    """The file's own words, unless the game was edited or its board shows another result."""
    meant = result_named(stated)
    if stated and (not meant or (game.result and meant.winner == game.result.winner)):
        return stated
    return result_text(game.result)
