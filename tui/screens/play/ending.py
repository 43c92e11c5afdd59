"""All that a game's panel gains when the game is over. It is imported and mounted only then."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup

from core.model.players import LEVELS
from core.progress.ladder import OPPONENTS
from core.table.place import Place
from core.table.snapshot import Snapshot
from tui.screens.board import BoardScreen
from tui.screens.play.daily import DailyCard
from tui.screens.play.end_card import EndCard
from tui.screens.play.opponent import falls_short
from tui.settings.preferences import Setup
from tui.widgets.next_steps import NextSteps
from tui.widgets.occasion import Occasion
from tui.words import announce

_INVITED = "climb", "retry", "lesson", "easier"


class Ending(VerticalGroup):
    def __init__(self, page: BoardScreen, place: Place, snapshot: Snapshot) -> None:
        super().__init__()
        self._page, self._place, self._snapshot = page, place, snapshot
        self._level = Setup(snapshot.rules, snapshot.players).level if snapshot.seats else 0
        self.card = EndCard(page.session, place.table, snapshot, page.board)
        self.daily, self._steps = DailyCard(page.session), NextSteps()
        self.redraw()

    def compose(self) -> ComposeResult:
        yield from (self.daily, self._steps, self.card)

    def on_mount(self) -> None:
        if self._place.table.record.table.daily:
            self.daily.conclude(self._place.table.record)
        self.sum_up()

    def sum_up(self) -> None:
        """Start on the game, or go on from where the card was paused."""
        # The table itself is asked too: a rematch may have begun there, with a new secret.
        if self.card.is_attached and self._snapshot.seats and self._place.snapshot.outcome:
            self.card.sum_up()

    async def on_end_card_advanced(self) -> None:
        if self.card.achievement.is_first_win and not self.query(Occasion):
            await self.mount(self._occasion(), before=0)
        self._page.redraw()

    def _occasion(self) -> Occasion:
        name, steps = OPPONENTS[self._level].name, announce.steps_climbed(self._beaten)
        animated = self._page.session.preferences.animations
        if self._level == LEVELS[-1]:
            words = f"You beat {name}! The ladder is yours: {steps}"
            return Occasion(f"{self._page.game.title()} champion", words, animated=animated)
        return Occasion(f"You beat {name}!", f"First win  {steps}", animated=animated)

    @property
    def _beaten(self) -> int:
        kept = self._page.session.preferences.beaten.get(self._page.game, 0)
        return max(kept, self.card.achievement.beaten)

    def labels(self) -> dict[str, str]:
        """By action: what this result invites the player to do."""
        snapshot, level, labels = self._snapshot, self._level, {}
        assert snapshot.outcome
        has_won = snapshot.seats == {snapshot.outcome.winner}
        if has_won and (snapshot.assisted or not falls_short(snapshot)):
            if level and level + 1 in LEVELS:
                which = "next" if level == self._beaten else "harder"
                labels["climb"] = f"{which}: {OPPONENTS[level + 1].name}"
        elif snapshot.outcome.winner is not None and level - 1 in LEVELS:
            labels["easier"] = f"easier: {OPPONENTS[level - 1].name}"
        return labels

    def redraw(self) -> None:
        labels = self._page.key_labels()
        # The key bar has them all. With little room, the usual two give way to the card.
        is_crowded = self._level and self._page.has_class("-low")
        actions = _INVITED if is_crowded else (*_INVITED, "new", "review")
        steps = {action: labels.get(action, "") for action in actions}
        self._steps.show_keys(self._page.session.keymap, steps)
