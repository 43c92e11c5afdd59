"""Drives the threat solver, which can be stopped and later carry on where it was."""

from collections.abc import Sequence

from core.games.omok.engine.layout import DECIDED, NOWHERE, WIN
from core.games.omok.engine.proof_graph import empty_graph, enlarged, is_full
from core.games.omok.engine.searcher import Result, Searcher
from core.games.omok.engine.threats import vcf
from core.games.omok.engine.vct import explore
from core.games.omok.engine.vct_moves import ENDLESS, OPEN, glance

_FIRST_SLOTS = 1 << 12
_RECALL_NODES = 20_000


class ThreatSolver:
    """It works on a board of its own, and its graph grows to at most `most_slots`."""

    def __init__(self, searcher: Searcher, most_slots: int) -> None:
        self.searcher, self._most_slots = searcher, most_slots
        self._graph = empty_graph(min(_FIRST_SLOTS, most_slots))

    @property
    def is_exhausted(self) -> bool:
        return is_full(self._graph) and len(self._graph.nodes) >= self._most_slots

    def prove(self, cells: Sequence[int], attacker: int, nodes: int) -> Result | None:
        """A VCT for the color `attacker` after `cells`, scored for the player to move.

        `searcher.nodes` says afterward how many of the `nodes` it took.
        """
        searcher, s = self.searcher, self.searcher.state
        searcher.go_to(cells)
        searcher.begin(nodes, strict=False)
        s["attacker"] = attacker
        end = glance(s)
        while end == OPEN:
            end = explore(s, searcher.stop, self._graph, ENDLESS, ENDLESS)[2]
            if self.is_exhausted or not is_full(self._graph):
                break
            self._graph = enlarged(self._graph)
        if end <= OPEN:
            return None
        if len(cells) % 2 == attacker:
            return Result(searcher.best_cell(), WIN - end, end - len(cells))
        return Result(NOWHERE, end - WIN, end - len(cells))

    def known_win(self, cells: Sequence[int], score: int) -> int:
        """A move that is known to win with at least `score`, or NOWHERE."""
        if (proof := self.prove(cells, len(cells) % 2, 0)) and proof.score >= score:
            return proof.cell
        # The graph doesn't hold the VCFs at a proof's ends, and the first one found may be longer.
        s = self.searcher.state
        s["vcf_bar"] = score - 1
        found = vcf(s, NOWHERE, _RECALL_NODES)
        s["vcf_bar"] = DECIDED
        return self.searcher.best_cell() if found else NOWHERE
