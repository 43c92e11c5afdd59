"""All that works on one position: the search, the threat solver, and any further threads.

They share one transposition table, where each finds what the others have worked out. The threads
all run the same search, and keep out of each other's way as `transpositions` describes.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np

from core.games.omok.engine.layout import DECIDED, NOWHERE, WIN
from core.games.omok.engine.searcher import Result, Searcher
from core.games.omok.engine.setup import turns_of
from core.games.omok.engine.threats import vcf
from core.games.omok.engine.transpositions import SLOT_BYTES
from core.games.omok.engine.vct import (
    BYTES_PER_NODE,
    ENDLESS,
    OPEN,
    QUIET,
    empty_graph,
    enlarged,
    explore,
    glance,
    is_full,
)
from core.games.omok.engine.weights import Weights, shipped
from core.games.omok.rules import Board
from core.workers.jit import stop_flag
from core.workers.thinking import Control

_FIRST_SLOTS = 1 << 12
_RECALL_NODES = 20_000
BYTES_PER_ENTRY = SLOT_BYTES + BYTES_PER_NODE
MEMORY_BESIDE_THE_TABLE = 200 << 20
_LEAST_ENTRIES, _MOST_ENTRIES = 1 << 12, 1 << 20
_FIRST_PROOF_NODES, _SOLVER_TURNS = 20_000, 6
_LEAST_PATIENCE = 50_000
_SOLVER_FROM_NODES = 40_000
"""The solver waits for this many nodes, as the search finds short wins sooner."""


class ThreatSolver:
    """Runs the search for a VCT, which can be stopped and later carry on where it was.

    It works on a board of its own, and its graph grows to at most `most_slots`.
    """

    def __init__(self, searcher: Searcher, most_slots: int) -> None:
        self.searcher, self._most_slots = searcher, most_slots
        self._graph = empty_graph(min(_FIRST_SLOTS, most_slots))

    @property
    def is_exhausted(self) -> bool:
        return is_full(self._graph) and len(self._graph.nodes) >= self._most_slots

    def prove(
        self,
        cells: Sequence[int],
        attacker: int,
        nodes: int,
        patience: float = ENDLESS,
        threats_only: bool = True,
    ) -> Result | None:
        """A win for the color `attacker` after `cells`, scored for the player to move.

        It gives up once the proof number has passed `patience`, as quiet moves never run out.
        `searcher.nodes` says afterward how many of the `nodes` it took.
        """
        searcher, s = self.searcher, self.searcher.state
        searcher.go_to(cells)
        searcher.begin(nodes, strict=False)
        s["attacker"], s["threats_only"] = attacker, threats_only
        is_attacking = len(cells) % 2 == attacker
        limits = (patience, ENDLESS) if is_attacking else (ENDLESS, patience)
        end = glance(s)
        while end in (OPEN, QUIET):
            end = explore(s, searcher.stop, self._graph, *limits)[2]
            if self.is_exhausted or not is_full(self._graph):
                break
            self._graph = enlarged(self._graph)
        if end <= OPEN:
            return None
        if is_attacking:
            return Result(searcher.best_cell(), WIN - end, end - len(cells))
        return Result(NOWHERE, end - WIN, end - len(cells))

    def known_win(self, cells: Sequence[int], score: int) -> int:
        """A move that is known to win with at least `score`, or NOWHERE."""
        for threats_only in (True, False):
            proof = self.prove(cells, len(cells) % 2, 0, threats_only=threats_only)
            if proof and proof.score >= score:
                return proof.cell
        # The graph doesn't hold the VCFs at a proof's ends, and the first one found may be longer.
        s = self.searcher.state
        s["vcf_bar"] = score - 1
        found = vcf(s, NOWHERE, _RECALL_NODES)
        s["vcf_bar"] = DECIDED
        return self.searcher.best_cell() if found else NOWHERE


class Team:
    def __init__(self, size: int, rule: str, weights: Weights) -> None:
        self._new_searcher = partial(Searcher, size, rule, weights)
        self.searcher = self._new_searcher()
        self.solver = ThreatSolver(self._new_searcher(), 1)
        self._helpers: list[Searcher] = []
        self._solver_nodes = 0

    def set_up(self, board: Board, control: Control, entries: int, afresh: bool) -> None:
        searcher, solver_board = self.searcher, self.solver.searcher
        if afresh := afresh or entries != len(searcher.slots):
            searcher.forget(entries)
        if afresh or self.solver.is_exhausted:
            self.solver = ThreatSolver(solver_board, entries)
        solver_board.share_slots_of(searcher)
        searcher.stop = solver_board.stop = stop_flag(control)
        searcher.go_to(turns_of(board))
        self._solver_nodes = 0

    def solver_allowance(self, share: float) -> int:
        """The nodes that bring the solver up to `share` of those that the search has had."""
        searched = self.searcher.nodes - self._solver_nodes - _SOLVER_FROM_NODES
        return min(int(share * searched) - self._solver_nodes, self.searcher.nodes_left)

    def vct(self, attacker: int, nodes: int) -> Result | None:
        """Ask the solver about the searcher's position. Its nodes count as the search's.

        Quiet moves would distract it from a narrow VCT, so it first has a turn without them.
        """
        searcher = self.searcher
        limit, patience = searcher.nodes + nodes, max(searcher.nodes, _LEAST_PATIENCE)
        if proof := self._solve(attacker, nodes // 4, patience // 8, threats_only=True):
            return proof
        return self._solve(attacker, limit - searcher.nodes, patience, threats_only=False)

    def _solve(self, attacker: int, nodes: int, patience: int, threats_only: bool) -> Result | None:
        proof = self.solver.prove(self.searcher.cells, attacker, nodes, patience, threats_only)
        self._solver_nodes += self.solver.searcher.nodes
        self.searcher.state["nodes"] += self.solver.searcher.nodes
        return proof

    def prove(self, claim: Result, nodes: int) -> Result:
        """As `Searcher.prove`, with the strict search and the solver taking ever longer turns."""
        searcher, limit, turn = self.searcher, self.searcher.nodes + nodes, _FIRST_PROOF_NODES
        winner = len(searcher.cells) % 2 if claim.score > 0 else 1 - len(searcher.cells) % 2
        while True:
            before = searcher.nodes
            checked = searcher.prove(claim, min(turn, limit - searcher.nodes))
            if checked.score or searcher.nodes >= limit or searcher.stop[0]:
                return checked
            gave_up = searcher.nodes - before < turn
            if proof := self.vct(winner, min(_SOLVER_TURNS * turn, limit - searcher.nodes)):
                return Result(proof.cell or claim.cell, proof.score, claim.depth)
            if gave_up:
                return checked
            claim, turn = claim._replace(cell=checked.cell), 2 * turn

    @contextmanager
    def helped(self, threads: int, work: Callable[[Searcher], object]) -> Iterator[None]:
        """While the block runs, `threads` - 1 more threads do `work`, each with a searcher."""
        searcher, stop = self.searcher, np.zeros(1, np.uint8)
        while len(self._helpers) < threads - 1:
            self._helpers.append(self._new_searcher())
        helpers = self._helpers[: threads - 1]
        for helper in helpers:
            helper.share_slots_of(searcher)
            helper.go_to(searcher.cells)
            helper.stop = stop
        with ThreadPoolExecutor(threads) as executor:
            jobs = [executor.submit(work, helper) for helper in helpers]
            try:
                yield
            finally:
                stop[0] = 1
        for job, helper in zip(jobs, helpers, strict=True):
            job.result()
            searcher.state["nodes"] += helper.nodes


_idle: dict[tuple[int, str, str], Team] = {}


def entries_for(nodes: int, max_memory: int | None = None) -> int:
    """`max_memory` is in bytes, for the whole process."""
    entries = min(1 << max(nodes, 1000).bit_length(), _MOST_ENTRIES)
    if not max_memory:
        return entries
    room = max((max_memory - MEMORY_BESIDE_THE_TABLE) // BYTES_PER_ENTRY, _LEAST_ENTRIES)
    return min(entries, 1 << room.bit_length() - 1)


@contextmanager
def team_at(
    board: Board, control: Control, entries: int, afresh: bool = True, network: str = ""
) -> Iterator[Team]:
    """A team set to `board`: the last one used, if it is free and has the same rules.

    `network` names the network to use, if not that of the board's rule set.
    """
    size, rule = board.rules.size, board.rules.rule
    kind = size, rule, network or rule
    team = _idle.pop(kind, None) or Team(size, rule, shipped(network or rule))
    team.set_up(board, control, entries, afresh)
    yield team
    _idle.clear()
    _idle[kind] = team
