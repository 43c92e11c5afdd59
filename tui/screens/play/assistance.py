"""The engine's help in a game: a hint, told one step at a time, and the aids."""

from typing import TYPE_CHECKING

from textual import work
from textual.content import Content

from core.model.game import Refusal
from core.model.remark import Notated, say
from core.table.place import Place
from core.table.snapshot import Snapshot
from core.workers.pool import EngineFailure
from core.workers.thinking import Limit
from tui.screens.board import BoardScreen
from tui.widgets.text import Paragraph, lines, styled

if TYPE_CHECKING:
    from core.coaching.advice import Hint

_STEPS = 3
_EXCUSE = say("The coach is still compiling, so this is only a quick look.")


class Assistance(Paragraph):
    """Both are worked out in the background, for one position, and make the game assisted."""

    def __init__(self, page: BoardScreen, place: Place) -> None:
        super().__init__()
        self._page, self._place = page, place
        self._hint: Hint | None = None
        self._step = 0
        self._aids = False

    def follow(self, snapshot: Snapshot) -> None:
        """There is a new position on the board."""
        self._forget_hint()
        self._update_aids(snapshot)

    # Hints.

    async def hint(self, snapshot: Snapshot) -> None:
        if snapshot.by_agreement:
            raise Refusal("Hints are off between people.")
        if not snapshot.my_turn:
            raise Refusal("Hints are for when it is your move.")
        if not self._page.view.takes_advice:
            raise Refusal("Only you know this one.")
        if not self._step:
            self._fetch_hint()
        self._step = min(self._step + 1, _STEPS)
        self._tell()
        await self._place.mark_assisted()

    def _forget_hint(self) -> None:
        self.workers.cancel_group(self, "hint")
        self._hint, self._step = None, 0
        self.show("")

    @work(group="hint")
    async def _fetch_hint(self) -> None:
        from core.coaching.advice import Hint  # A launch needn't wait for the coach's types.

        engines, game = self._page.session.engines, self._page.game
        position = self._page.view.position
        try:
            # A game with no coach says so, whether or not its engine has been compiled.
            if engines.games[game].coach is None or await engines.is_ready(game):
                self._hint = await engines.hint(game, position)
            else:
                guess = await engines.stand_in(game, position, Limit(), seed=0)
                self._hint, self._step = Hint(_EXCUSE, _EXCUSE, guess.move), _STEPS
        except (EngineFailure, Refusal) as failure:
            self._forget_hint()
            self._page.explain(failure)
        else:
            self._tell()

    def _tell(self) -> None:
        hint, view, worded = self._hint, self._page.view, self._page.board.worded
        if hint is None:
            self.show(styled("Looking for a hint…", "$text-muted"))
            return
        if self._step > 1:
            view.give_reason(hint.reason.marks)
        if self._step < _STEPS:
            title = self._title(f"{self._page.session.keymap.shown('hint')}: more")
            self.show(lines(title, worded(hint.nudge if self._step == 1 else hint.reason)))
        else:
            move = worded(say("Play {}", Notated(hint.move)), "bold")
            self.show(lines(self._title(), move, worded(hint.reason)))
            view.offer(hint.move)
        self._page.board.redraw()

    def _title(self, note: str = "") -> Content:
        title = f"Hint {self._step} of {_STEPS} "
        return Content.assemble((title, "bold $success"), (note, "$text-muted"))

    # Aids.

    def switch_aids(self, snapshot: Snapshot) -> None:
        if snapshot.by_agreement:
            raise Refusal("There is no peeking between people.")
        self._aids = not self._aids
        self._update_aids(snapshot)

    def _update_aids(self, snapshot: Snapshot) -> None:
        view = self._page.view
        view.aids = self._aids
        self.workers.cancel_group(self, "aids")
        waiting = snapshot.seats and not snapshot.my_turn
        if view.aids and view.takes_advice and not (snapshot.outcome or waiting):
            self._fetch_insight()

    @work(group="aids")
    async def _fetch_insight(self) -> None:
        page = self._page
        await self._place.mark_assisted()
        try:
            page.view.insight = await page.session.engines.insight(page.game, page.view.position)
        except (EngineFailure, Refusal) as failure:
            page.explain(failure)
        page.board.redraw()
