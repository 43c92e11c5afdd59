"""The engine's best moves for the position on the board, while it looks for better ones."""

import asyncio
import time
from collections.abc import Callable, Iterator
from functools import partial
from string import ascii_uppercase

from textual import work
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from core.model.game import Position, Refusal
from core.model.match import Match
from core.study.assessment import CANDIDATES, Assessment, Candidate, Interim, proved_on_the_way
from core.workers.pool import EngineFailure
from core.workers.thinking import Limit, Progress, Value
from tui.drawing.boards.marks import Tone
from tui.drawing.prose import wrapped
from tui.screens.board import BoardScreen
from tui.widgets.text import lines, spread, styled

_SETTLE_SECONDS = 0.12
"""A held key passes through positions that nobody wants searched."""
_DEEPER_SECONDS = 3600
_REMEMBERED = 200
_THREAT_LENGTH = 9
_HEAD_WIDTH, _ONE_ROW_WIDTH = 24, 40
_COLORS = {Value.WIN: "bold $success", Value.LOSS: "bold $error"}


def _letter(index: int) -> str:
    return ascii_uppercase[index] if index < len(ascii_uppercase) else "+"


class EngineLines(Widget):
    """Its height is steady, so that the panel doesn't shift as the engine changes its mind."""

    class Changed(Message):
        pass

    def __init__(self, page: BoardScreen, worded: Callable[[str], Content]) -> None:
        super().__init__()
        self._page, self._worded, self._has_lines = page, worded, page.view.lists_moves
        self._position: Position | None = None
        self._found: dict[Position, Assessment] = {}
        self._finished: dict[Position, bool] = {}
        """For each position whose search is over, whether it only ran out of time."""
        self._inherited = Assessment()
        self._remark = ""
        self.auto_links = False
        self.is_on = True
        self.passing: tuple[str, ...] = ()
        """A pass, if the engine is asked for the opponent's threat instead of the best move."""

    @property
    def assessment(self) -> Assessment:
        found = (self._position and self._found.get(self._position)) or Assessment()
        return found.with_proof(self._inherited)

    @property
    def can_go_deeper(self) -> bool:
        ran_out = self._position is not None and self._finished.get(self._position, False)
        return ran_out and self._page.session.is_at_home

    @property
    def threatened_win(self) -> tuple[str, ...]:
        best = self.assessment.candidates if self.passing else ()
        return best[0].line if best and best[0].value is Value.WIN else ()

    def marks(self) -> list[tuple[str, str, Tone]]:
        """Moves to mark, with a label and tone for each. A threat to win is numbered throughout."""
        if line := self.threatened_win[:_THREAT_LENGTH]:
            numbered = enumerate(line, 1)
            return [(move, str(n), Tone.BAD if n % 2 else Tone.NOTE) for n, move in numbered]
        tone, best = Tone.BAD if self.passing else Tone.GOOD, self.assessment.candidates
        return [(each.move, _letter(index), tone) for index, each in enumerate(best)]

    def line(self, index: int, length: int) -> tuple[str, ...]:
        """The first moves of one of the lines, as they are played from the board's position."""
        if not (best := self.assessment.candidates[index:]):
            raise Refusal("The engine has no move to offer yet.")
        return self.passing + best[0].line[:length]

    def switch(self) -> None:
        """Off or on; or, if a search has run out of time, deeper."""
        if self._position and self.can_go_deeper:
            del self._finished[self._position]
            self._search(self._position, Limit(seconds=_DEEPER_SECONDS))
        else:
            self.is_on = not self.is_on

    def examine(self, match: Match | None) -> None:
        """Looks at the match's last position. None stops the engine."""
        if match and self.passing:
            match = match.replay(*self.passing)
        position = match.position if match else None
        if position != self._position:
            self.workers.cancel_node(self)
            self._position, self._remark = position, ""
            self._inherited = proved_on_the_way(match, self._found) if match else Assessment()
            if position and position not in self._finished:
                self._remark = "Thinking…"
                self._search(position, self._page.session.analysis_limit)
        self.refresh()

    @work()
    async def _search(self, position: Position, limit: Limit) -> None:
        def report(progress: Progress) -> None:
            if isinstance(progress, Interim):
                self._keep(position, progress.assessment)

        session, game = self._page.session, self._page.game
        await asyncio.sleep(_SETTLE_SECONDS)
        try:
            if session.other_engine and session.other_engine.takes(position):
                assess = session.other_engine.assess
            else:
                assess = partial(session.engines.assess, game)
                if not await session.engines.is_ready(game):
                    self._say("The engine is compiling, just this once.")
            began = time.monotonic()
            found = await assess(position, limit, report)
        except Refusal as refusal:
            self._found.pop(position, None)
            self._inherited = Assessment()
            self._say(str(refusal))
            self.post_message(self.Changed())
        except EngineFailure as failure:
            self._say("")
            self._page.explain(failure)
        else:
            self._finished[position] = time.monotonic() - began >= (limit.seconds or 0)
            self._say("")
            self._keep(position, found)

    def _say(self, remark: str) -> None:
        self._remark = remark
        self.refresh(layout=bool(remark))

    def _keep(self, position: Position, found: Assessment) -> None:
        """If a position is searched again, the deeper of the two results is kept."""
        known = self._found.pop(position, found)
        self._found[position] = found if found.depth >= known.depth else known
        if len(self._found) > _REMEMBERED:
            oldest = next(iter(self._found))
            del self._found[oldest]
            self._finished.pop(oldest, None)
        self.refresh()
        self.post_message(self.Changed())

    def _rows_each(self, width: int) -> int:
        return 2 if self._has_lines and width < _ONE_ROW_WIDTH else 1

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        remark = len(wrapped(self._remark, width)) if width else 0
        return max(CANDIDATES * self._rows_each(width), remark)

    def render(self) -> Content:
        best = self.assessment.candidates[:CANDIDATES]
        if not best:
            return styled(self._remark, "$text-muted")
        rows = (row for index, each in enumerate(best) for row in self._rows(index, each))
        return lines(*rows)

    def _rows(self, index: int, candidate: Candidate) -> Iterator[Content]:
        width = self.size.width
        first, *rest = (
            self._worded(move).stylize(f"@click=screen.follow({index}, {length})")
            for length, move in enumerate(candidate.line, 1)
        )
        head = Content.assemble(
            (f"{_letter(index)} ", "bold $success"),
            first.stylize("bold").pad_right(max(1, 5 - first.cell_length)),
            (candidate.worth, _COLORS.get(candidate.value, "")),
        )
        proof = styled("proved" if candidate.proved else "", "$text-muted")
        line = Content(" ").join(rest).stylize("$text-muted")
        if self._rows_each(width) == 2:
            yield spread(head, proof, width)
            yield (Content("  ") + line).truncate(width, ellipsis=True)
        elif self._has_lines:
            head = spread(head, proof, _HEAD_WIDTH).pad_right(2)
            yield (head + line).truncate(width, ellipsis=True)
        else:
            yield spread(head, proof, width)
