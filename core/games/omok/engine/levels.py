"""The eight levels, and how each picks its move.

Levels 1 and 2 play by eye and overlook lines. Levels 3 to 5 see every threat on the board, but
weigh only a few natural moves, read little and misjudge. Levels 6 to 8 search.

In the Swap2 opening, it offers a position that favors neither color, or takes the better side.
"""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from core.games.omok import stand_in
from core.games.omok.engine.analysis import Effort, examine
from core.games.omok.engine.findings import LIKELY_WIN, Analysis
from core.games.omok.engine.searcher import MAX_DEPTH, NO_LIMIT, Searcher
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.engine.team import BYTES_PER_ENTRY, entries_for, team_at
from core.games.omok.geometry import equivalents
from core.games.omok.rules import Board, Choice
from core.games.omok.shapes import Stone
from core.games.omok.stand_in import scattered_points
from core.model.grid import Point
from core.workers.thinking import FULL_STRENGTH, Control, Decision, Limit, Value

_MOST_SWAP2_NODES = 2_000_000
_TOO_CLOSE_TO_CALL = 15
_FIRST_LOOK = 150


class Shortlist(NamedTuple):
    """A way to choose: look into the likeliest moves, and take the one that seems best."""

    moves: int
    nodes: int
    """How far each of those moves is searched."""
    noise: int
    """The most by which a move's score is misjudged."""


_BY_EYE = 2
_SHORTLISTS = {3: Shortlist(6, 0, 900), 4: Shortlist(5, 0, 280), 5: Shortlist(5, 60, 100)}
_NODES = {3: 50, 4: 100, 5: 300, 6: 1000, 7: 5000, FULL_STRENGTH: 1_500_000}
_LOWER_LEVELS_NETWORK = "levels-3-to-7"
"""These levels keep one network under every rule, so that retraining doesn't shift ratings."""
_USUAL_SECONDS = 2.5
_FORCED_NODES = 2000
SOLVER_SHARE = 0.1
"""The threat solver's nodes for each of the search's. In play, the search finds most wins."""

# So that no one line wins every time, the first replies are picked from among near equals.
# Full strength varies only its first reply, so that a given opening gets a whole search.
_VARIED_STONES, _VARIED_STONES_AT_FULL_STRENGTH = 3, 1
_OPENING = Shortlist(8, 3000, 50)

_MEMORY_BESIDE_THE_TABLE = 200 << 20
_LEAST_ENTRIES = 1 << 12


def think(
    position: Board,
    limit: Limit,
    seed: int,
    control: Control,
    max_depth: int | None = None,
    max_memory: int | None = None,
) -> Decision:
    """A Thinker. `max_memory` is in bytes, for the whole process."""
    if limit.level <= _BY_EYE:
        return stand_in.think(position, limit, seed, control)
    nodes, seconds = _allowance(limit)
    entries = min(entries_for(nodes), _entries_within(max_memory))
    rng = Random(f"{seed} {len(position.stones)}")
    afresh = nodes < NO_LIMIT
    network = position.rules.rule if limit.level == FULL_STRENGTH else _LOWER_LEVELS_NETWORK
    with control.deadline(seconds), team_at(position, control, entries, afresh, network) as team:
        searcher = team.searcher
        if position.black_seat is None:
            return _swap2_decision(searcher, position, nodes, rng)
        found = None
        searcher.vary_move_order(rng)
        if searcher.is_forced() or not position.stones:
            nodes = min(nodes, _FORCED_NODES)
        elif shortlist := _shortlist(position, limit.level, nodes):
            found = _pick_from(searcher, position, shortlist, rng)
        threads = limit.threads if nodes == NO_LIMIT else 1
        effort = Effort(nodes, SOLVER_SHARE, threads, min(max_depth or MAX_DEPTH, MAX_DEPTH))
        return decision_of(found or examine(team, position, control, effort))


def decision_of(found: Analysis) -> Decision:
    proved, line = found.value is not Value.UNKNOWN, tuple(map(str, found.line))
    return Decision(line[0], found.value, proved, found.score, line, found.depth, found.nodes)


def _allowance(limit: Limit) -> tuple[int, float | None]:
    """The nodes and the seconds that a move may take."""
    seconds = None if limit.repeatable else limit.seconds
    if limit.level < FULL_STRENGTH:
        return min(_NODES[limit.level], limit.nodes or NO_LIMIT), seconds
    if limit.nodes:
        return limit.nodes, seconds
    if limit.repeatable:
        return _NODES[FULL_STRENGTH], None
    return NO_LIMIT, _USUAL_SECONDS if seconds is None else seconds


def _entries_within(max_memory: int | None) -> int:
    if not max_memory:
        return NO_LIMIT
    room = max((max_memory - _MEMORY_BESIDE_THE_TABLE) // BYTES_PER_ENTRY, _LEAST_ENTRIES)
    return 1 << room.bit_length() - 1


def _shortlist(board: Board, level: int, nodes: int) -> Shortlist | None:
    varied = _VARIED_STONES if level < FULL_STRENGTH else _VARIED_STONES_AT_FULL_STRENGTH
    shortlist = _SHORTLISTS.get(level, _OPENING if len(board.stones) <= varied else None)
    return shortlist and shortlist._replace(nodes=min(shortlist.nodes, nodes // shortlist.moves))


def _pick_from(
    searcher: Searcher, board: Board, shortlist: Shortlist, rng: Random
) -> Analysis | None:
    options = []
    for cell in searcher.liked_moves(shortlist.moves):
        plies = searcher.play_with_blocks(cell)
        reply = searcher.deepen(shortlist.nodes)
        for _ in range(plies):
            searcher.undo()
        score = max(-LIKELY_WIN, min(reply.score * (-1) ** plies, LIKELY_WIN))
        move = rng.choice(equivalents(point_of(cell, searcher.size), board.stones, searcher.size))
        found = Analysis((move,), score, depth=reply.depth + plies)
        options.append((score + rng.uniform(-shortlist.noise, shortlist.noise), found))
    if not options:
        return None
    return replace(max(options, key=lambda option: option[0])[1], nodes=searcher.nodes)


def _swap2_decision(searcher: Searcher, board: Board, nodes: int, rng: Random) -> Decision:
    nodes = min(nodes, _MOST_SWAP2_NODES)
    if board.choices:
        return _choose_color(searcher, board, nodes)
    points = scattered_points(board)
    rng.shuffle(points)
    # An offer ends with a black stone, so only that stone has to balance the position.
    if board.color is Stone.BLACK and board.placed:
        points = _fairest(searcher, points, nodes)
    return Decision(str(points[0]), nodes=searcher.nodes)


def _choose_color(searcher: Searcher, board: Board, nodes: int) -> Decision:
    found = searcher.deepen(nodes)
    for_white = max(-LIKELY_WIN, min(found.score, LIKELY_WIN))
    choice = Choice.WHITE if for_white >= 0 else Choice.BLACK
    if abs(for_white) < _TOO_CLOSE_TO_CALL and Choice.TWO_MORE in board.choices:
        choice = Choice.TWO_MORE
    return Decision(choice.value, score=abs(for_white), depth=found.depth, nodes=searcher.nodes)


def _fairest(searcher: Searcher, points: list[Point], nodes: int) -> list[Point]:
    """Look at every point briefly, then at the fairer half for longer, and so on."""

    def bias(point: Point) -> int:
        searcher.play(cell_of(point, searcher.size))
        score = searcher.deepen(each).score
        searcher.undo()
        return abs(score)

    each = min(_FIRST_LOOK, nodes // len(points))
    while len(points) > 1:
        ranked = sorted(points, key=bias)
        if searcher.stop[0]:
            return ranked if each <= _FIRST_LOOK else points
        points, each = ranked[: len(points) // 2], 3 * each
        if searcher.nodes + each * len(points) > nodes:
            break
    return points
