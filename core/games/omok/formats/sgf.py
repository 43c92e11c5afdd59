"""The Smart Game Format: what its properties mean for Omok."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product
from string import ascii_lowercase

from core.files.format import Labelled, Warn
from core.files.text import codec_named
from core.games.omok.formats.sgf_syntax import MOVES, RawNode, escaped, games, main_line
from core.games.omok.formats.transcript import (
    ENDINGS,
    FlatNode,
    Transcript,
    date_named,
    point_of,
    result_named,
    rule_named,
)
from core.games.omok.geometry import is_on_board
from core.games.omok.rules import Omok, dealt
from core.games.omok.shapes import Stone
from core.model.game import FOUL, PASS, BadOption, BadRecord, Outcome
from core.model.grid import Point
from core.model.record import MAX_NAME
from core.model.text import folded, prose, quoted, single_line
from core.model.tree import Node

SIGN = r"\(\s*+(?:;|[a-z]{1,2}\[)"

_SETUP = ("AE", "AB", "AW")
_OF_THE_FILE = ("AP", "CA", "FF", "GM", "PL", "SZ")
_OF_THE_GAME = ("DT", "PB", "PW", "RE", "RU")
_UNDERSTOOD = {*MOVES, *_SETUP, *_OF_THE_FILE, "C", "LB"}
"""Any other property is kept on its node, to be written back."""

_LABEL = re.compile(rb"[^({]*+\((?:.*?[;\]])?\s*+CA\s*+\[([ -\\^-~]{1,40})\]", re.I | re.DOTALL)
_ROOT = re.compile(
    rb"""(?:\xef\xbb\xbf)?\(\s*+;\s*+                  # With its file's byte-order mark.
    (?: GM|FF|SZ|AP | (?:[a-z]*+\[[^\[\]]*+\]\s*+)*?CA )\[  # Only a game's first node has these.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FORFEITS = ("crash", "illegal", "disconnect", FOUL)
_OTHER_GAMES = {str(number) for number in (2, 3, *range(6, 41))}
"""SGF's numbers for Othello, chess, Hex and so on. Omok programs write 1 and 5 as well as 4."""
_OLD_PASS = Point(20, 20)


def labelled(data: bytes) -> list[Labelled]:
    """Each game, with the codec that its CA names."""
    if not (first := re.match(rb"[^({]*+\(", data)):
        return []
    cuts = [0, *(root.start() for root in _ROOT.finditer(data, first.end())), len(data)]
    return [Labelled(data[start:end], _label(data[start:end])) for start, end in pairwise(cuts)]


def _label(data: bytes) -> str | None:
    if found := _LABEL.match(data):
        with suppress(BadOption):
            codec = codec_named(found[1].decode())
            # A label that could be read as ASCII is wrong if it says UTF-16.
            return codec if found[1].decode(codec, "replace") == found[1].decode() else None
    return None


def read(text: str) -> Iterator[Transcript | BadRecord]:
    for tree in games(text):
        if isinstance(tree, BadRecord):
            yield tree
            continue
        for nodes in _problems(tree):
            try:
                yield _game(nodes)
            except BadRecord as fault:
                yield fault


def _problems(nodes: list[RawNode]) -> Iterator[list[RawNode]]:
    """A collection has a branch for each problem, which sets its own stones up. Each is a game."""
    starts = [index for index, node in enumerate(nodes) if node.depth == 1]
    sets_up = (name in nodes[at].properties for at in starts for name in _SETUP)
    if len(starts) < 2 or nodes[0].move or not any(sets_up):
        yield nodes
        return
    root = nodes[0].properties
    shared = {
        name: [root[name][0][:MAX_NAME]] for name in (*_OF_THE_FILE, *_OF_THE_GAME) if name in root
    }
    shared |= {name: root[name] for name in _SETUP if name in root}
    for start, end in pairwise([*starts, len(nodes)]):
        # The collection's own notes go with its first problem.
        yield [RawNode(0, None, root if start == 1 else dict(shared)), *nodes[start:end]]


def _game(nodes: list[RawNode]) -> Transcript:
    line = main_line(nodes)
    found = (item for node in reversed(line) for item in node.properties.items())
    facts = {name: single_line(values[0]) for name, values in found}
    size, rule = _size(facts.get("SZ") or str(Omok.size)), rule_named(facts.get("RU", ""))
    result, day = result_named(facts.get("RE", "")), date_named(facts.get("DT", ""))
    modelled = {"RU": rule or "", "RE": _result_text(result), "DT": day}
    for node in line:
        for name in _OF_THE_GAME:
            node.properties.pop(name, None)
    # The file's own wording is kept only where writing the record back would change it.
    wording = {
        name: [facts[name]]
        for name, spelling in modelled.items()
        if facts.get(name) and facts[name].lower() != spelling.lower()
    }
    warnings = tuple(_warnings(facts, size, nodes))
    given, set_up_by = _given(line, facts.get("PL", ""))
    steps = _steps(nodes, size, Stone(len(given) % 2), set_up_by)
    # It goes on the root, even if the file's first node holds a move too.
    steps[0] = FlatNode(0, _annotated(steps[0].node, RawNode(0, properties=wording)))
    players = facts.get("PB", ""), facts.get("PW", "")
    return Transcript(size, steps, rule, players, result, day, warnings, given)


def _warnings(facts: dict[str, str], size: int, nodes: list[RawNode]) -> Iterator[str]:
    game, rule, result = (facts.get(name, "") for name in ("GM", "RU", "RE"))
    has_komi = re.search("[1-9]", facts.get("KM", ""))
    has_score = re.search(r"\+\s*[0-9]", result)
    if (game == "1" and (has_score or size != Omok.size)) or (game in ("", "1") and has_komi):
        yield "It looks like a game of Go, but is read as Omok."
    elif game in _OTHER_GAMES:
        yield f"GM[{game}] says that it is another game, but it is read as Omok."
    # Plain "Gomoku" leaves open whether six in a row wins.
    if rule.lower() not in ("", "gomoku", "omok") and not rule_named(rule):
        yield f"The rule {quoted(rule)} is unknown, and is kept only as text."
    if result.lower() not in ("", "?", "*", "void") and not result_named(result):
        yield f"The result {quoted(result)} is unclear, and is kept only as text."
    if any(node.has_stray_text for node in nodes):
        yield 'Text outside its brackets is left out. In a comment, write "]" as "\\]".'


def _size(text: str) -> int:
    sides = re.fullmatch(r"([0-9]{1,4})(?:\s*:\s*\1)?", text)
    if not sides:
        raise BadRecord(f"SZ must be the side of a square board, not {quoted(text)}.")
    return int(sides[1])


def _given(line: list[RawNode], player: str) -> tuple[list[str], int]:
    """The stones that are set up before the first move, and how many nodes that takes."""
    stones: dict[Point, str] = {}
    set_up_by = 0
    for node in line:
        for name in filter(node.properties.__contains__, _SETUP):
            set_up_by = node.depth + 1
            for point in _points(name, node.properties[name]):
                if {name, stones.get(point)} == {"AB", "AW"}:
                    raise BadRecord(f"{point} is set up as both Black's and White's.")
                stones[point] = name
        if node.move:
            player = node.move[0]
            break
    black, white = ([at for at in stones if stones[at] == name] for name in ("AB", "AW"))
    named = {"B": Stone.BLACK, "1": Stone.BLACK, "W": Stone.WHITE, "2": Stone.WHITE}
    to_move = named.get(player[:1].upper(), Stone(len(black) > len(white)))
    return dealt(black, white, to_move), set_up_by


def _points(name: str, values: list[str]) -> Iterator[Point]:
    """A value is a point, or two corners of a rectangle."""
    for value in dict.fromkeys(filter(str.strip, values)):
        corners = [_point(corner) for corner in value.split(":", 1)]
        first, last = corners[0], corners[-1]
        if not (first and last):
            raise BadRecord(f"{quoted(value)} in {name} is not a point such as hh.")
        rows, cols = (range(min(ends), max(ends) + 1) for ends in zip(first, last, strict=True))
        yield from map(Point._make, product(rows, cols))


@lru_cache(maxsize=1024)
def _point(value: str) -> Point | None:
    letters = "".join(folded(value).split())
    if not re.fullmatch("[a-z]{2}", letters):
        return None
    col, row = (ascii_lowercase.index(letter) + 1 for letter in letters)
    return Point(row, col)


def _steps(nodes: list[RawNode], size: int, first: Stone, set_up_by: int) -> list[FlatNode]:
    """A node without a move adds its notes to the move before it."""
    steps = [FlatNode(0, Node())]
    owners: list[int] = []  # For each depth in the file, the step that stands for its node.
    for index, raw in enumerate(nodes):
        del owners[raw.depth :]
        owner = owners[-1] if owners else 0
        depth = steps[owner].depth + 1
        if fault := raw.fault or (_edit(raw, set_up_by) if index >= set_up_by else ""):
            steps.append(FlatNode(depth, Node(), fault=fault))
        elif raw.move:
            steps.append(_move(depth, *raw.move, size, first if depth % 2 else first.other))
        if fault or raw.move:
            owner = len(steps) - 1
        if raw.properties:
            steps[owner] = steps[owner]._replace(node=_annotated(steps[owner].node, raw))
        owners.append(owner)
    return steps


def _edit(raw: RawNode, set_up_by: int) -> str:
    if raw.depth < set_up_by:
        return "The variation starts before the stones are set up."
    names = (name for name in _SETUP if name in raw.properties)
    return next((f"{name} edits the board, which no move does." for name in names), "")


def _move(depth: int, name: str, value: str, size: int, to_move: Stone) -> FlatNode:
    point = _point(value)
    if point is None and value.strip():
        return FlatNode(depth, Node(), fault=f"{quoted(value)} is not a point such as hh.")
    is_pass = point is None or (point == _OLD_PASS and size < _OLD_PASS.row)
    fault = "" if name == MOVES[to_move] else f"It is {to_move.label}'s turn."
    spelled = f"{name}[{''.join(folded(value).split())}]"
    return FlatNode(depth, Node(PASS if is_pass else str(point)), spelled, fault)


def _annotated(node: Node, raw: RawNode) -> Node:
    comments = (node.comment, *(prose(text).strip() for text in raw.properties.get("C", ())))
    labels, properties = dict(node.labels), dict(node.properties)
    for value in raw.properties.get("LB", ()):
        where, _, text = value.partition(":")
        if point := _point(where):
            labels[str(point)] = single_line(text)
    for name, values in raw.properties.items():
        if name not in _UNDERSTOOD:
            properties[name] = (*properties.get(name, ()), *map(prose, values))
    comment = "\n".join(filter(None, comments))
    return replace(node, comment=comment, labels=labels, properties=properties)


def _result_text(result: Outcome | None) -> str:
    """As SGF spells it."""
    if result is None:
        return ""
    if result.winner is None:
        return "0"
    reason = "forfeit" if result.reason in _FORFEITS else result.reason
    letter = next((letter for letter, (word, _) in ENDINGS.items() if word == reason), "")
    return f"{MOVES[result.winner]}+{letter}"


def write(game: Transcript, warn: Warn) -> bytes:
    return f"({''.join(_parts(game, game.tree))})\n".encode()


def _parts(game: Transcript, root: Node) -> Iterator[str]:
    waiting: list[tuple[int, Node] | str] = [(len(game.given) - 1, root)]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            yield item
            continue
        turn, node = item
        own = (
            _facts(game, root)
            if turn < len(game.given)
            else {MOVES[turn % 2]: [_letters(node.move)]}
        )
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
        "RU": _written_rule(game.rule or Omok.rule, rule),
        "PB": game.players[Stone.BLACK],
        "PW": game.players[Stone.WHITE],
        "DT": date or game.date,
        "RE": _written_result(game, result),
        "PL": MOVES[len(game.given) % 2] if game.given else "",
    }
    stones = {
        f"A{MOVES[color]}": [_letters(move) for move in game.given[color::2] if move != PASS]
        for color in Stone
    }
    return {**{name: [value] if value else [] for name, value in facts.items()}, **stones}


def _notes(node: Node, size: int) -> dict[str, Sequence[str]]:
    on_board = (at for at in node.labels if is_on_board(point_of(at), size))
    return {
        **{name: values for name, values in node.properties.items() if name not in _UNDERSTOOD},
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
    row, col = point = point_of(move)
    if not is_on_board(point, len(ascii_lowercase)):
        raise BadRecord(f"SGF can't hold {move}, which is off the board.")
    return ascii_lowercase[col - 1] + ascii_lowercase[row - 1]


def _written_rule(rule: str, stated: str) -> str:
    """The file's own words, if they will be read back as this rule."""
    try:
        meant = rule_named(stated)
    except BadRecord:
        return rule
    if not stated or meant not in (None, rule):
        return rule
    return stated if meant or rule == Omok.rule else f"{rule} ({stated})"


def _written_result(game: Transcript, stated: str) -> str:
    """The file's own words, unless the game was edited or its board shows another result."""
    meant = result_named(stated)
    if stated and (not meant or (game.result and meant.winner == game.result.winner)):
        return stated
    return _result_text(game.result)
