"""Drives the compiled search: sets up a position and searches it deeper and deeper."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.board import lift, pass_turn, place, undo_pass
from core.games.omok.engine.endgame import play_out
from core.games.omok.engine.layout import DECIDED, FIVE, FLAG_BITS, NOWHERE, PLY, WIN
from core.games.omok.engine.network import evaluate
from core.games.omok.engine.ordering import list_moves, next_move
from core.games.omok.engine.search import search, stored_move
from core.games.omok.engine.setup import new_state
from core.games.omok.engine.threats import MUST_BLOCK, UNSETTLED, settle
from core.games.omok.engine.transpositions import empty_slots, no_claims
from core.games.omok.engine.weights import Weights, install
from core.workers.jit import StopFlag

MAX_DEPTH = 100
NO_LIMIT = 1 << 62
_WINDOW, _WINDOW_FROM_DEPTH = 40, 4
_EXTRA_DEPTH_ONCE_DECIDED, _SHORTENING_NODES = 3, 20_000


class Result(NamedTuple):
    cell: int
    """NOWHERE if every move loses at once, or there was no time to find one."""
    score: int
    depth: int


class Searcher:
    """One board with its transposition table. Moves are cells, as `setup.cell_of` numbers them."""

    def __init__(self, size: int, rule: str, weights: Weights) -> None:
        self.size, self.rule = size, rule
        self.state = new_state(size, rule)
        self.stop: StopFlag = np.zeros(1, np.uint8)
        self.cells: list[int] = []
        install(self.state, rule, weights)
        self.forget(1)

    @property
    def nodes(self) -> int:
        return int(self.state["nodes"])

    @property
    def nodes_left(self) -> int:
        return int(self.state["node_limit"]) - self.nodes

    def forget(self, entries: int) -> None:
        """Start afresh, with a transposition table of so many entries: a power of two."""
        self._start_with(empty_slots(entries), no_claims())

    def share_slots_of(self, other: "Searcher") -> None:
        """Start afresh, but with the other's transposition table."""
        self._start_with(other.slots, other.claims)

    def _start_with(self, slots: NDArray[np.int64], claims: NDArray[np.int64]) -> None:
        s, self.slots, self.claims = self.state, slots, claims
        s["claims"] = claims.ctypes.data
        s["slots"], s["slot_mask"] = slots.ctypes.data, len(slots) - 1
        s["history"] = s["local_history"] = s["reply_history"] = 0
        s["killers"] = s["counters"] = s["corrections"] = 0

    def vary_move_order(self, rng: Random) -> None:
        """Reorder moves that look alike, which is enough to vary the games that searches play."""
        noise = np.frombuffer(rng.randbytes(self.state["history"].size), np.int8)
        self.state["history"] = noise.reshape(2, -1)

    @contextmanager
    def unstoppable(self) -> Iterator[None]:
        """Ignore the stop flag, for a little work that has to be done even if time is up."""
        stop, self.stop = self.stop, np.zeros(1, np.uint8)
        yield
        self.stop = stop

    def play(self, cell: int) -> None:
        """NOWHERE is a pass."""
        if cell:
            place(self.state, cell)
        else:
            pass_turn(self.state)
        self.cells.append(int(cell))

    def play_with_blocks(self, cell: int) -> int:
        """Play `cell` and the blocks that it forces. Returns how many stones that was."""
        start = len(self.cells)
        self.play(cell)
        while settle(self.state) == MUST_BLOCK:
            self.play(self.best_cell())
        return len(self.cells) - start

    def undo(self) -> None:
        if self.cells.pop():
            lift(self.state)
        else:
            undo_pass(self.state)

    def go_to(self, cells: Sequence[int]) -> None:
        while self.cells != list(cells[: len(self.cells)]):
            self.undo()
        for cell in cells[len(self.cells) :]:
            self.play(cell)
        self.state["nodes"] = 0

    def is_forced(self) -> bool:
        """Whether fours decide the game or force the next move."""
        return settle(self.state) != UNSETTLED

    def makes_five(self, cell: int) -> bool:
        return bool(self.state["flags"][cell] >> FLAG_BITS * (len(self.cells) % 2) & FIVE)

    def liked_moves(self, count: int) -> list[int]:
        """The network's first choices, in order."""
        self.state["strict"] = False
        list_moves(self.state)
        return list(islice(iter(lambda: next_move(self.state, NOWHERE), NOWHERE), count))

    def hash_move(self) -> int:
        s = self.state
        if (verdict := settle(s)) != UNSETTLED:
            return int(s["best"][len(self.cells)]) if verdict >= MUST_BLOCK else NOWHERE
        return stored_move(s)

    def deepen(self, nodes: int, max_depth: int = MAX_DEPTH) -> Result:
        """The best move that `nodes` more nodes can find. A win or loss is likely, not proved."""
        *_, last = self.iterations(nodes, max_depth)
        return last

    def iterations(self, nodes: int, max_depth: int) -> Iterator[Result]:
        """Iterative deepening: the result of each depth, and of the one that was cut short."""
        self.begin(nodes, strict=False)
        score, decided_for = settle(self.state), 0
        if score not in (UNSETTLED, MUST_BLOCK):
            yield Result(self.best_cell(), score, 1)
            return
        score, limit = evaluate(self.state), self.state["node_limit"]
        for depth in range(1, max_depth + 1):
            score, finished = self._aspiration_search(score, depth)
            yield Result(self.best_cell(), score, depth if finished else depth - 1)
            decided_for = decided_for + 1 if abs(score) > DECIDED else 0
            if not finished or decided_for > _EXTRA_DEPTH_ONCE_DECIDED:
                return
            if decided_for == 1 and score > 0:
                # A shorter win is worth a look, but most of what is left is for the proof.
                shortening = min(self.nodes_left // 4, _SHORTENING_NODES)
                self.state["node_limit"] = self.nodes + shortening
            elif not decided_for:  # A deeper look may find the defense to a win that was seen.
                self.state["node_limit"] = limit

    def score_move(self, cell: int, depth: int, alpha: int, beta: int) -> int | None:
        """One root move's score, after `begin`. None if the search was cut short."""
        self.play(cell)
        score = -search(self.state, self.stop, (depth - 1) * PLY, -beta, -alpha, NOWHERE)
        self.undo()
        return None if self.state["aborted"] else score

    def prove(self, claim: Result, nodes: int, bar: int = DECIDED) -> Result:
        """Check a win or loss against every defense: that its score lies beyond `bar`.

        Failing that, the score is 0, and the move is one that may hold a lost position after all.
        """
        self.begin(nodes, strict=True)
        self.state["best"][len(self.cells)] = claim.cell
        winning = claim.score > 0
        alpha = bar if winning else -bar - 1
        for depth in range(max(1, claim.depth), MAX_DEPTH + 1):
            score = search(self.state, self.stop, depth * PLY, alpha, alpha + 1, NOWHERE)
            if self.state["aborted"]:
                break
            if score > bar if winning else score < -bar:
                return Result(self.best_cell() if winning else claim.cell, score, depth)
        return Result(self.best_cell(), 0, claim.depth)

    def play_out(self, nodes: int) -> Result | None:
        """The exact result of a nearly full board, if `nodes` are enough."""
        self.begin(nodes, strict=True)
        score = play_out(self.state, self.stop, -WIN, WIN)
        empty = int(self.state["full_at"]) - len(self.cells)
        return None if self.state["aborted"] else Result(self.best_cell(), score, empty)

    def begin(self, nodes: int, strict: bool) -> None:
        """Make this position the root of a search of `nodes` more nodes."""
        s = self.state
        s["root"], s["strict"], s["aborted"] = len(self.cells), strict, False
        s["node_limit"] = min(self.nodes + nodes, NO_LIMIT)
        s["best"][len(self.cells)] = NOWHERE

    def best_cell(self) -> int:
        return int(self.state["best"][len(self.cells)])

    def _aspiration_search(self, guess: int, depth: int) -> tuple[int, bool]:
        """Search in a narrow window around `guess`, widened as needed. Says if it finished."""
        width = _WINDOW if depth >= _WINDOW_FROM_DEPTH and abs(guess) < DECIDED else 2 * WIN
        ceiling = WIN if guess > DECIDED else DECIDED + 1  # The first win found will do.
        alpha, beta = max(guess - width, -WIN), min(guess + width, ceiling)
        while True:
            score = search(self.state, self.stop, depth * PLY, alpha, beta, NOWHERE)
            if self.state["aborted"]:
                return guess, False
            if alpha < score < beta or score >= ceiling:
                return score, True
            guess, width = score, 2 * WIN if abs(score) > DECIDED else 2 * width
            if score <= alpha:
                alpha = max(score - width, -WIN)
            else:
                beta = min(score + width, ceiling)
