"""A proved win, written out as a tree. Importing it loads the engine.

The winner has one move at each turn. The loser has every move that parries the threat, so that any
other loses at once to fours. Every line is played to its five, or to Black's foul.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from core.games.omok.engine.searcher import Result
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.engine.team import Team, ThreatSolver, entries_for, team_at
from core.games.omok.proofs.fours import fours_only, parries, quickest_vcf, threatened_vcf
from core.games.omok.proofs.values import value_of
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.text import counted
from core.model.tree import Node
from core.workers.thinking import Control, Decision, Progress, Value

MOST_MOVES = 200_000
_MOST_IN_FULL = 20_000
"""Beyond this, a tree also leaves out the parries that lose to other fours."""
_FIRST_NODES = 20_000
_RIVALS, _RIVAL_NODES = 6, 3000
_REPORT_EVERY = 500


class _Proof(NamedTuple):
    """What follows a position. Positions that are reached in several ways share one."""

    children: tuple[Node, ...] = ()
    moves: int = 0


class _TooLarge(Exception):
    pass


def proof_tree(board: Board, found: Decision, nodes: int, control: Control) -> Node:
    """The win of either player that `found` proves, within `nodes`; or a Refusal that says why not.

    It starts with the move that was found, unless that threatens nothing or another wins sooner.
    """
    if found.value is Value.DRAW:
        raise Refusal("This position is a proved draw, so there is no win to write out.")
    if found.value is Value.UNKNOWN:
        raise Refusal("No win was proved in the time allowed.")
    winner = board.color if found.value is Value.WIN else board.color.other
    with team_at(board, control, entries_for(nodes)) as team:
        writer = _Writer(team, board, winner, nodes, control)
        if found.value is Value.WIN and not writer.can_beat(found.score):
            writer.prefer(cell_of(board.rules.read_point(found.move), board.rules.size))
        return writer.tree()


class _Writer:
    def __init__(
        self, team: Team, board: Board, winner: Stone, nodes: int, control: Control
    ) -> None:
        self._team, self._searcher, self._control = team, team.searcher, control
        self._start, self._cells, self._nodes = board, list(team.searcher.cells), nodes
        self._entries, self._points = entries_for(nodes), board.rules.points()
        # The team's own solver also counts a coming double three as a threat. That is no win by
        # fours, so each of some 200 replies would need a line.
        self._solver = ThreatSolver(team.solver.searcher, self._entries)
        self._winner = winner
        self._in_full = True
        self._known: dict[int, _Proof] = {}
        self._attacks: dict[int, int] = {}

    def can_beat(self, score: int) -> bool:
        """Whether threats win sooner. Their tree may be one line where a slower win's has many."""
        searcher = self._searcher
        found = quickest_vcf(searcher) or self._vct(searcher.cells, _FIRST_NODES)
        return bool(found and found.score + len(searcher.cells) > score)

    def prefer(self, cell: int) -> None:
        searcher = self._searcher
        if not (is_forcing := searcher.makes_five(cell)):
            searcher.play(cell)
            is_forcing = threatened_vcf(searcher) is not None
            searcher.undo()
        if is_forcing:
            self._attacks[int(searcher.state["key"])] = cell

    def tree(self) -> Node:
        for in_full in (True, False):
            self._in_full, self._known = in_full, {}
            with suppress(_TooLarge):
                verdict = f"{self._winner.label} wins: proved."
                return Node(comment=verdict, children=self._proof().children)
            while self._searcher.cells != self._cells:
                self._searcher.undo()
        raise Refusal(f"{self._winner.label} wins, but the proof has over {MOST_MOVES:,} moves.")

    def _allowed(self, nodes: int) -> int:
        left = self._nodes - self._searcher.nodes
        if left > 0 and not self._control.stopped:
            return min(nodes, left)
        raise Refusal(f"{self._winner.label} wins, but time ran out before the proof was whole.")

    def _proof(self) -> _Proof:
        key = int(self._searcher.state["key"])
        if key not in self._known:
            self._allowed(1)
            if len(self._searcher.cells) % 2 == self._winner:
                self._attacks[key] = self._attacks.get(key) or self._winning_cell()
                self._known[key] = self._after(self._attacks[key])
            else:
                self._known[key] = self._defenses()
            if len(self._known) % _REPORT_EVERY == 0:
                self._control.report(Progress(counted(len(self._known), "position")))
        return self._known[key]

    def _after(self, cell: int) -> _Proof:
        """The move, with all that follows it."""
        searcher, rest = self._searcher, _Proof()
        if not searcher.makes_five(cell):
            searcher.play(cell)
            rest = self._proof()
            searcher.undo()
        move = Node(str(point_of(cell, searcher.size)), children=rest.children)
        return _Proof((move,), rest.moves + 1)

    def _winning_cell(self) -> int:
        searcher, nodes = self._searcher, _FIRST_NODES
        if by_fours := quickest_vcf(searcher):
            return by_fours.cell
        while not (by_threats := self._vct(searcher.cells, 8 * nodes)):
            found = value_of(self._team, self._board(), self._allowed(nodes))
            if found.value is Value.WIN:
                return cell_of(found.move, searcher.size)
            nodes *= 2
        return self._quickest(by_threats)

    def _quickest(self, best: Result) -> int:
        """The solver stops at its first win, and a quicker one makes for a much smaller tree."""
        searcher = self._searcher
        for cell in () if searcher.is_forced() else searcher.liked_moves(_RIVALS):
            rival = self._vct([*searcher.cells, cell], _RIVAL_NODES)
            if rival and -rival.score > best.score:
                best = Result(cell, -rival.score, 0)
        return best.cell

    def _vct(self, cells: list[int], nodes: int) -> Result | None:
        if self._solver.is_exhausted:
            self._solver = ThreatSolver(self._solver.searcher, self._entries)
        with fours_only(self._solver.searcher):
            found = self._solver.prove(cells, int(self._winner), self._allowed(nodes))
        self._searcher.state["nodes"] += self._solver.searcher.nodes
        return found

    def _defenses(self) -> _Proof:
        """The one with the most to it comes first, as the main line."""
        searcher = self._searcher
        threat = threatened_vcf(searcher)
        cells = parries(searcher, threat)
        if not self._in_full:
            cells = parries(searcher) or cells[:1]
        if not cells:
            return self._last_try(threat)
        lines, moves = [], 0
        for cell in cells:
            lines.append(self._after(cell))
            moves += lines[-1].moves
            if moves > (_MOST_IN_FULL if self._in_full else MOST_MOVES):
                raise _TooLarge
        lines.sort(key=lambda line: -line.moves)
        return _Proof(tuple(line.children[0] for line in lines), moves)

    def _last_try(self, threat: Result | None) -> _Proof:
        """Nothing parries, so one move stands for all: the block, if it can be played."""
        board, size = self._board(), self._searcher.size
        blocks = [point_of(threat.cell, size)] if threat else []
        if blocks and board.rules.rule == "renju" and not board.allows(blocks[0]):
            return _Proof((Node(str(blocks[0])),), 1)
        return self._after(cell_of(next(filter(board.allows, chain(blocks, self._points))), size))

    def _board(self) -> Board:
        cells, size = self._searcher.cells[len(self._cells) :], self._searcher.size
        played = (point_of(cell, size) for cell in cells)
        return replace(self._start, placed=(*self._start.placed, *played))
