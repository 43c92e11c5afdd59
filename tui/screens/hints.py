"""A hint, told one step at a time."""

from dataclasses import dataclass
from typing import Any

from textual import work
from textual.content import Content
from textual.message import Message

from core.learning.coaching import Hint
from core.model.game import Refusal
from core.model.grid import Point
from core.workers.pool import EngineFailure
from core.workers.thinking import Limit
from tui.boards.view import BoardView
from tui.session import Session
from tui.widgets.text import Paragraph, lines, styled

_STEPS = 3
_EXCUSE = "The coach is still compiling, so this is only a quick look."


class HintBox(Paragraph):
    """The hint is worked out in the background, for one position."""

    @dataclass
    class Revealed(Message):
        move: str

    @dataclass
    class Explained(Message):
        points: tuple[Point, ...]

    @dataclass
    class Failed(Message):
        failure: Exception

    def __init__(self, session: Session, game: str) -> None:
        super().__init__()
        self._session, self._game = session, game
        self._hint: Hint | None = None
        self._step = 0

    def forget(self) -> None:
        self.workers.cancel_node(self)
        self._hint, self._step = None, 0
        self.show("")

    def next_step(self, view: BoardView[Any]) -> None:
        if not self._step:
            self._fetch(view)
        self._step = min(self._step + 1, _STEPS)
        self._tell(view)

    @work()
    async def _fetch(self, view: BoardView[Any]) -> None:
        engines = self._session.engines
        try:
            if await engines.is_ready(self._game):
                self._hint = await engines.hint(self._game, view.position)
            else:
                guess = await engines.stand_in(self._game, view.position, Limit(), seed=0)
                self._hint, self._step = Hint(_EXCUSE, _EXCUSE, guess.move), _STEPS
        except (EngineFailure, Refusal) as failure:
            self.post_message(self.Failed(failure))
        else:
            self._tell(view)

    def _tell(self, view: BoardView[Any]) -> None:
        hint = self._hint
        if hint and self._step > 1:
            self.post_message(self.Explained(hint.points))
        if hint is None:
            self.show(styled("Looking for a hint…", "$text-muted"))
        elif self._step < _STEPS:
            title = self._title(f"{self._session.keymap.shown('hint')}: more")
            self.show(lines(title, view.worded(hint.nudge if self._step == 1 else hint.reason)))
        else:
            move = styled(f"Play {view.label(hint.move)}", "bold")
            self.show(
                lines(self._title("proved" if hint.proved else ""), move, view.worded(hint.reason))
            )
            self.post_message(self.Revealed(hint.move))

    def _title(self, note: str) -> Content:
        title = f"Hint {self._step} of {_STEPS} "
        return Content.assemble((title, "bold $success"), (note, "$text-muted"))
