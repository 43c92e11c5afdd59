"""Omok's proofs on the analysis board: a value on every point, a whole proof, a book's holes."""

import asyncio
import time
from bisect import insort
from collections.abc import Awaitable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, cast

from textual import work
from textual.content import Content

from core.games.omok.proofs import jobs
from core.games.omok.proofs.claims import Claim, Gap, Hole
from core.games.omok.rules import Board
from core.model.game import Refusal
from core.model.text import counted
from core.study.branches import grafted, route_to
from core.study.study import Study
from core.workers.pool import EngineFailure
from core.workers.thinking import Progress, Value
from tui.drawing.boards.marks import Tone
from tui.drawing.shapes import CROSS
from tui.screens.analysis.editor import Editor
from tui.screens.analysis.parts import Tools
from tui.screens.board import BoardScreen
from tui.widgets.text import lines, styled

if TYPE_CHECKING:
    from core.games.omok.proofs.branch import Branch

_SETTLE_SECONDS = 0.12
_MOVES_A_BATCH = 100
_NAMED_MOVES, _LISTED_HOLES = 3, 3
_SIGNS = {
    Value.WIN: ("W", Tone.GOOD),
    Value.DRAW: ("=", Tone.NOTE),
    Value.LOSS: (CROSS, Tone.BAD),
}
_GAPS = {
    Gap.NOT_WON: ("isn't won", "$error"),
    Gap.NOT_SHOWN: ("not shown", "$warning"),
    Gap.STILL_WON: ("still won", "$text-muted"),
}


class _BookCheck:
    """How far the check of one branch has got."""

    def __init__(self, start: Study) -> None:
        self.start = start
        self.branch: Branch | None = None
        self.claims: Iterator[Claim | None] = iter(())
        self.batch: list[Claim | None] = []
        """Taken from `claims`, and not checked yet."""
        self.visited = 0
        self.holes: list[Hole] = []
        self.is_running = self.is_stopping = self.is_done = False


class OmokProofs(Tools):
    def __init__(self, page: BoardScreen, editor: Editor) -> None:
        super().__init__()
        self._page, self._editor = page, editor
        self._shows_values = self._is_proving = False
        self._valued: Board | None = None
        self._values: list[jobs.MoveValue] = []
        self._values_remark = ""
        self._check: _BookCheck | None = None
        self._hole: Hole | None = None

    @property
    def has_the_engine(self) -> bool:
        return self._shows_values or self._is_proving

    @property
    def has_holes(self) -> bool:
        return bool(self._check and self._check.holes)

    def use(self, tool: str) -> None:
        if fault := self._editor.study.fault:
            raise Refusal(fault)
        {"values": self._switch_values, "proof": self._prove, "check": self._check_branch}[tool]()

    def follow(self) -> None:
        study = self._editor.study
        if self._check and self._check.start.source is not study.source:
            self.workers.cancel_group(self, "check")
            self._check = None
        wanted = self._shows_values and self._page.is_current and not self._is_proving
        if (board := _board(study) if wanted and not study.unplayed else None) != self._valued:
            self.workers.cancel_group(self, "values")
            self._valued, self._values, self._values_remark = board, [], "Thinking…"
            if board:
                self._find_values(board)
        self.show(lines(*self._value_lines(), *self._proof_lines(), *self._check_lines()))

    def marks(self) -> list[tuple[str, str, Tone]]:
        if self._values:
            return [
                (each.move, *_SIGNS.get(each.value, (str(each.tenths), Tone.NOTE)))
                for each in self._values
            ]
        hole = self._hole_on_board()
        return [(str(at), "!", Tone.BAD) for at in hole.lacking[:_NAMED_MOVES]] if hole else []

    def _changed(self) -> None:
        self.post_message(self.Changed())

    async def _attempt(self, job: Awaitable[None]) -> None:
        try:
            await job
        except (Refusal, EngineFailure) as failure:
            self._page.explain(failure)

    def _named(self, moves: list[str]) -> str:
        more = f" +{len(moves) - _NAMED_MOVES}" if moves[_NAMED_MOVES:] else ""
        return " ".join(map(self._page.view.label, moves[:_NAMED_MOVES])) + more

    def _key(self, action: str) -> str:
        return self._page.session.keymap.shown(action)

    # A value on every point.

    def _switch_values(self) -> None:
        self._shows_values = not self._shows_values

    @work(group="values")
    async def _find_values(self, board: Board) -> None:
        def report(progress: Progress) -> None:
            if isinstance(progress, jobs.ValuesSoFar):
                self._values = progress.moves
                self._changed()

        session = self._page.session
        try:
            jobs.require_values(board)
            await asyncio.sleep(_SETTLE_SECONDS)
            job = partial(jobs.move_values, board, session.analysis_limit)
            self._values = await session.engines.study(self._page.game, job, report)
            self._values_remark = ""
        except Refusal as refusal:
            self._values, self._values_remark = [], str(refusal)
        except EngineFailure as failure:
            self._values_remark = ""
            self._page.explain(failure)
        self._changed()

    def _value_lines(self) -> Iterator[Content]:
        if not self._valued:
            return
        wins, draws, held, losses = (
            [each.move for each in self._values if each.value is value]
            for value in (Value.WIN, Value.DRAW, Value.UNKNOWN, Value.LOSS)
        )
        if self._values:
            yield Content.assemble(("W win: ", "bold $success"), self._named(wins) or "none proved")
            yield Content.assemble(("0-9 hold: ", "bold"), self._named(held) or "none")
            yield Content.assemble((f"{CROSS} lose: ", "bold $error"), f"{len(losses)} proved")
        if draws:
            yield Content.assemble(("= draw: ", "bold"), self._named(draws))
        legend = "9 is a 90% chance" if held else ""
        yield styled(". ".join(filter(None, [legend, self._values_remark])) or " ", "$text-muted")

    # A whole proof.

    def _prove(self) -> None:
        if self._is_proving:
            self.workers.cancel_group(self, "proof")
        else:
            jobs.require_free(_board(self._editor.study))
            self._add_proof(self._editor.study)
        self._is_proving = not self._is_proving

    @work(group="proof")
    async def _add_proof(self, start: Study) -> None:
        async def add() -> None:
            session, editor = self._page.session, self._editor
            job = partial(jobs.whole_proof, _board(start), session.analysis_limit)
            proof = await session.engines.study(self._page.game, job)
            # The player may have gone elsewhere meanwhile, and changed the tree.
            study = editor.study.at(route_to(editor.study.at(()), _path(start)))
            if study.source is not start.source or study.position != start.position:
                raise Refusal("The win is proved, but its position is no longer in the tree.")
            await editor.change(await asyncio.to_thread(grafted, study, proof))
            added = f"Added the proof: {counted(proof.size, 'move')}."
            self._page.notify(
                f"{added} Press {self._key('later')} to step through it.", markup=False
            )

        await self._attempt(add())
        self._is_proving = False
        self._changed()

    def _proof_lines(self) -> Iterator[Content]:
        if self._is_proving:
            yield styled(f"Proving… {self._key('proof')} stops", "$primary")

    # A book's holes.

    def _check_branch(self) -> None:
        check, study = self._check, self._editor.study
        if check and check.is_running and not check.is_stopping:
            check.is_stopping = True
            return
        is_same = check and check.start.tree is study.tree and check.start.route == study.route
        if check and is_same and check.is_done:
            self._check = None
            return
        if not (check and is_same):
            if not study.node.children:
                raise Refusal("No moves follow this position. Step back to where a branch starts.")
            check = self._check = _BookCheck(study)
        if not check.is_running:  # One that was stopped may still be on its last batch.
            self._run_check(check)
        check.is_running, check.is_stopping = True, False

    @work(group="check", exclusive=True)
    async def _run_check(self, check: _BookCheck) -> None:
        await self._attempt(self._check_on(check))
        check.is_running = False
        self._changed()

    async def _check_on(self, check: _BookCheck) -> None:
        """A visitor's check stops after the time that one position would get."""
        session = self._page.session
        limit = session.analysis_limit
        end = None if session.is_at_home else time.monotonic() + (limit.seconds or 0)
        if check.branch is None:
            check.branch = await asyncio.to_thread(_read_branch, check.start)
            check.claims = check.branch.claims()
        while not (check.is_stopping or check.is_done or (end and time.monotonic() > end)):
            check.batch = check.batch or await asyncio.to_thread(_next_batch, check.claims)
            check.is_done = not check.batch
            claims = [claim for claim in check.batch if claim]
            job = partial(jobs.check_claims, claims, limit)
            found = await session.engines.study(self._page.game, job) if claims else []
            for hole in filter(None, found):
                insort(check.holes, hole, key=lambda each: each.gap)
            left = claims[len(found) :]
            check.visited, check.batch = check.visited + len(check.batch) - len(left), [*left]
            self._changed()

    def go_to_hole(self, step: int) -> None:
        if check := self._check:
            at = check.holes.index(self._hole) if self._hole in check.holes else min(0, -step)
            self.action_hole((at + step) % len(check.holes))

    def action_hole(self, index: int) -> None:
        if check := self._check:
            self._hole, start = check.holes[index], self._editor.study.at(())
            self._editor.go_to(start.at(route_to(start, (*_path(check.start), *self._hole.moves))))

    def _hole_on_board(self) -> Hole | None:
        check, hole = self._check, self._hole
        if check and hole and _path(self._editor.study) == (*_path(check.start), *hole.moves):
            return hole
        return None

    def _check_lines(self) -> Iterator[Content]:
        if not (check := self._check):
            return
        yield styled(self._progress(check), "bold $primary" if check.is_running else "bold")
        holes = check.holes
        at = holes.index(self._hole) if self._hole in holes else 0
        first = max(0, min(at - 1, len(holes) - _LISTED_HOLES))
        for index, hole in enumerate(holes[first : first + _LISTED_HOLES], first):
            number, (gap, color) = check.start.match.last_number(hole.moves), _GAPS[hole.gap]
            what = f"lacks {self._page.view.label(str(hole.lacking[0]))}" if hole.lacking else "end"
            row = Content.assemble(f"{number + bool(hole.lacking)}. {what}, ", (gap, color))
            row = Content("> " if hole is self._hole_on_board() else "  ") + row
            yield row.stylize(f"@click=hole({index})")
        if current := self._hole_on_board():
            yield styled(self._explained(current), "$secondary")
        elif holes:
            yield styled(f"{self._key('next_hole')} goes to the next hole", "$text-muted")

    def _progress(self, check: _BookCheck) -> str:
        if check.branch is None:
            return "Reading the branch…"
        winner, holes = check.branch.winner, counted(len(check.holes), "hole")
        what = "Marked wins" if winner is None else f"{winner.label}'s win"
        if check.is_done:
            return f"{what}: {holes if check.holes else 'no holes'}"
        done = f"{check.visited:,} of {check.branch.size:,}"
        if check.is_stopping or not check.is_running:
            return f"{what}: {holes}\nStopped at {done}"
        return f"{what}: {holes}\n{done}, {self._key('check')} stops"

    def _explained(self, hole: Hole) -> str:
        winner, lacking = hole.winner.label, self._named(list(map(str, hole.lacking)))
        if hole.gap is Gap.STILL_WON:
            return f"It lacks {lacking}, but {winner} is proved to win anyway."
        start = f"It lacks {lacking}, after which" if lacking else "The line ends here, and"
        if hole.gap is Gap.NOT_WON:
            return f"{start} it is proved that {winner} doesn't win."
        return f"{start} the engine found no win for {winner}."


def _board(study: Study) -> Board:
    return cast(Board, study.position)


def _path(study: Study) -> tuple[str, ...]:
    return tuple(node.move for node in study.tree.along(study.route)[1:])


def _read_branch(study: Study) -> "Branch":
    from core.games.omok.proofs.branch import Branch  # NumPy is too slow to import on a key.

    return Branch(study)


def _next_batch(claims: Iterator[Claim | None]) -> list[Claim | None]:
    return list(islice(claims, _MOVES_A_BATCH))
