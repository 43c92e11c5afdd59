"""Hints and aids for a live game. They are worked out in the background, for one position."""

from typing import TYPE_CHECKING

from core.learning.coaching import Hint
from core.model.game import Refusal
from core.workers.pool import EngineFailure
from core.workers.thinking import Limit
from tui.drawing.canvas import BOLD, Line, Span
from tui.drawing.prose import paragraph

if TYPE_CHECKING:
    from tui.screens.game import GamePage

_STEPS = 3


class Coach:
    def __init__(self, page: "GamePage") -> None:
        self._page = page
        self._hint: Hint | None = None
        self._step = 0
        self._asking = False

    @property
    def allowed(self) -> bool:
        return not self._page.snapshot.by_agreement

    def start_over(self) -> None:
        """The position has changed."""
        self._hint, self._step, self._asking = None, 0, False
        self._page.workers.cancel_group(self._page, self._fetch_hint.__name__)
        self.update_aids()
        if self._page.snapshot.outcome and self._page.snapshot.seats:
            # A review is one key away, and two people have had no need of the engine so far.
            self._page.session.engines.prepare(self._page.game)

    def update_aids(self) -> None:
        self._page.view.aids = self.allowed and self._page.session.preferences.aids
        self._page.workers.cancel_group(self._page, self._fetch_insight.__name__)
        if self._page.view.aids:
            self._page.in_background(self._fetch_insight)

    async def next_step(self) -> None:
        page, snapshot = self._page, self._page.snapshot
        if not self.allowed:
            raise Refusal("Hints are off between people.")
        if not snapshot.my_turn:
            raise Refusal("Hints are for when it is your move.")
        if not page.view.takes_advice:
            raise Refusal("Only you know this one.")
        self._step = min(self._step + 1, _STEPS)
        if self._hint is None and not self._asking:
            self._asking = True
            page.in_background(self._fetch_hint)
        self._point_to_move()
        await page.place.mark_assisted()

    def lines(self, width: int) -> list[Line]:
        page, theme = self._page, self._page.look.theme
        if not self._step:
            return []
        if self._hint is None:
            return paragraph("Looking for a hint…", width, theme.muted)
        note, move = f" {page.session.keymap.shown('hint')}: more", ""
        if self._step == _STEPS:
            note, move = " proved" * self._hint.proved, f"Play {page.view.label(self._hint.move)}"
        title = Span(f"Hint {self._step} of {_STEPS}", theme.good, style=BOLD)
        return [
            [title, Span(note, theme.muted)],
            *paragraph(move, width, theme.text, BOLD),
            *paragraph(
                self._hint.nudge if self._step == 1 else self._hint.reason, width, theme.text
            ),
        ]

    def _point_to_move(self) -> None:
        if self._hint and self._step == _STEPS:
            self._page.view.offer(self._hint.move)

    async def _fetch_hint(self) -> None:
        page = self._page
        engines, position = page.session.engines, page.view.position
        try:
            if await engines.is_ready(page.game):
                self._hint = await engines.hint(page.game, position)
            else:
                guess = await engines.stand_in(page.game, position, Limit(), seed=0)
                excuse = "The coach is still compiling, so this is only a quick look."
                self._hint, self._step = Hint(excuse, excuse, guess.move), _STEPS
        except (EngineFailure, Refusal) as failure:
            self._step, page.complaint = 0, page.explain(failure)
        self._asking = False
        self._point_to_move()
        page.repaint()

    async def _fetch_insight(self) -> None:
        page, snapshot = self._page, self._page.snapshot
        if (
            snapshot.outcome
            or not page.view.takes_advice
            or (snapshot.seats and not snapshot.my_turn)
        ):
            return
        await page.place.mark_assisted()
        try:
            page.view.insight = await page.session.engines.insight(page.game, snapshot.position)
        except (EngineFailure, Refusal) as failure:
            page.complaint = page.explain(failure)
        page.repaint()
