"""The eight levels, and how each picks its move.

Levels 1 and 2 play by eye and overlook lines. Levels 3 to 5 see every threat on the board, but
weigh only a few natural moves, read little and misjudge. Levels 6 to 8 search.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from typing import NamedTuple

from core.games.omok import opening_play, stand_in
from core.games.omok.engine.analysis import Effort, examine
from core.games.omok.engine.findings import LIKELY_WIN, Analysis
from core.games.omok.engine.layout import MAX_AREA
from core.games.omok.engine.searcher import MAX_DEPTH, NO_LIMIT, Searcher
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.engine.team import entries_for, team_at
from core.games.omok.engine.weights import LOWER_LEVELS
from core.games.omok.geometry import equivalents
from core.games.omok.rules import Board
from core.model.grid import Point
from core.workers.thinking import FULL_STRENGTH, Control, Decision, Limit, Value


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
_USUAL_SECONDS = 2.5
_FORCED_NODES = 2000
_OPENING_RULE_EFFORT = 20
"""A step of an opening rule weighs hundreds of positions, so it gets this many moves' nodes."""
SOLVER_SHARE = 0.1
"""The threat solver's nodes for each of the search's. In play, the search finds most wins."""

# So that no one line wins every time, the first replies are picked from among near equals.
# Full strength varies only its first reply, so that a given opening gets a whole search.
_VARIED_STONES, _VARIED_STONES_AT_FULL_STRENGTH = 3, 1
_OPENING = Shortlist(8, 3000, 50)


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
    entries = entries_for(nodes, max_memory)
    rng = Random(f"{seed} {len(position.stones)}")
    afresh = nodes < NO_LIMIT
    network = position.rules.rule if limit.level == FULL_STRENGTH else LOWER_LEVELS
    with control.deadline(seconds), team_at(position, control, entries, afresh, network) as team:
        searcher = team.searcher
        if position.stage:
            nodes = min(nodes * _OPENING_RULE_EFFORT, limit.nodes or NO_LIMIT)
            return opening_play.decide(position, _SearchingAppraiser(searcher), nodes, rng)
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


@contextmanager
def opening_search(board: Board, control: Control) -> Iterator[opening_play.OpeningSearch]:
    """At full strength, for the coach and for analysis."""
    with team_at(board, control, entries_for(_NODES[FULL_STRENGTH])) as team:
        yield opening_play.OpeningSearch(_SearchingAppraiser(team.searcher))


class _SearchingAppraiser:
    """The engine as an `opening_play.Appraiser`."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher

    def score(self, stones: tuple[Point, ...], nodes: int) -> int:
        return max(-LIKELY_WIN, min(self._at(stones).deepen(nodes).score, LIKELY_WIN))

    def liked(self, stones: tuple[Point, ...]) -> list[Point]:
        searcher = self._at(stones)
        return [point_of(cell, searcher.size) for cell in searcher.liked_moves(MAX_AREA)]

    @property
    def stopped(self) -> bool:
        return bool(self._searcher.stop[0])

    def _at(self, stones: tuple[Point, ...]) -> Searcher:
        self._searcher.go_to([cell_of(point, self._searcher.size) for point in stones])
        return self._searcher
