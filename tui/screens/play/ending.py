"""All that a game's panel gains when the game is over. It is imported and mounted only then."""

from textual.widget import Widget

from core.model.game import Refusal
from core.model.players import LEVELS
from core.progress.ladder import OPPONENTS
from core.table.place import Place
from core.table.snapshot import Snapshot
from tui.screens.board import BoardScreen
from tui.screens.page import Page
from tui.screens.play.daily import DailyCard
from tui.screens.play.end_card import EndCard
from tui.screens.play.opponent import falls_short
from tui.screens.review import follow_up
from tui.settings.preferences import Setup
from tui.widgets.next_steps import NextSteps
from tui.widgets.occasion import Occasion
from tui.words import announce
from tui.words.review import name_of


class Ending:
    """Its widgets go straight on the panel: Textual can keep a stale height for a nested group."""

    def __init__(self, page: BoardScreen, place: Place, snapshot: Snapshot) -> None:
        self._page, self._place, self._snapshot = page, place, snapshot
        self._setup = Setup(snapshot.rules, snapshot.players)
        self._level = self._setup.level if snapshot.seats else 0
        self.card = EndCard(page.session, place.table, snapshot, page.board)
        self.daily, self._steps = DailyCard(page.session), NextSteps()
        self._was_asked_early = False
        self.redraw()
        self._widgets: list[Widget] = [self.daily, self._steps, self.card]

    def mount(self, after: Widget) -> None:
        self._page.mount(*self._widgets, after=after)
        self.card.call_later(self._begin)

    def remove(self) -> None:
        self.card.pause()
        for widget in self._widgets:
            widget.remove()

    def _begin(self) -> None:
        if self._place.table.record.table.daily:
            self.daily.conclude(self._place.table.record)
        self.sum_up()

    def sum_up(self) -> None:
        """Start on the game, or go on from where the card was paused."""
        # The table itself is asked too: a rematch may have begun there, with a new secret.
        if self.card.is_attached and self._snapshot.seats and self._place.snapshot.outcome:
            self.card.sum_up()

    def advance(self) -> None:
        """The card has worked something out."""
        is_celebrated = any(isinstance(widget, Occasion) for widget in self._widgets)
        if self.card.achievement.is_first_win and not is_celebrated:
            self._widgets.append(occasion := self._occasion())
            self._page.mount(occasion, before=self.daily)
        if self._was_asked_early and not self.card.review.unjudged:
            self._was_asked_early = False
            self._page.app.clear_notifications()
        self.redraw()

    def _occasion(self) -> Occasion:
        name, steps = OPPONENTS[self._level].name, announce.steps_climbed(self._beaten)
        title, words = f"You beat {name}!", f"First win  {steps}"
        if self._level == LEVELS[-1]:
            title, words = f"{self._page.game.title()} champion", f"You beat {name}!  {steps}"
        animated = self._page.session.preferences.animations
        is_flat = self._page.has_class("-low", "-stacked")
        return Occasion(title, words, animated=animated, is_flat=is_flat)

    @property
    def _beaten(self) -> int:
        kept = self._page.session.preferences.beaten.get(self._page.game, 0)
        return max(kept, self.card.achievement.beaten)

    @property
    def _seat(self) -> int | None:
        """The one that this person played, if they played just one."""
        seats = self._snapshot.seats
        return min(seats) if len(seats) == 1 else None

    def _invitations(self) -> dict[str, str]:
        """By action: what this result leads to."""
        snapshot, review, labels = self._snapshot, self.card.review, {}
        level = 0 if self._place.table.record.table.daily else self._level
        winner = snapshot.outcome and snapshot.outcome.winner
        if winner is None or self._seat is None or self._setup.person_sets_the_secret:
            return {}
        if winner == self._seat and (snapshot.assisted or not level or not falls_short(snapshot)):
            if level and level + 1 in LEVELS:
                which = "next" if level == self._beaten else "harder"
                labels["climb"] = f"{which}: {OPPONENTS[level + 1].name}"
            return labels
        if follow_up.can_retry(review, self._seat):
            labels["retry"] = f"retry {name_of(review, review.retries(self._seat)[0].at)}"
        if lesson := follow_up.lesson_of(review):
            labels["lesson"] = f"lesson: {lesson.title}"
        if level - 1 in LEVELS:
            labels["easier"] = f"easier: {OPPONENTS[level - 1].name}"
        return labels

    def redraw(self) -> None:
        steps, on_the_bar = self._invitations(), self._page.key_labels()
        if not (self._level and self._page.has_class("-low")):  # The face takes their room.
            steps |= {action: on_the_bar[action] for action in ("new", "review")}
        self._steps.show_keys(self._page.session.keymap, steps, retry="hint", lesson="aids")

    # The screens that follow from a game.

    def review_screen(self) -> Page:
        from tui.screens.review.screen import ReviewScreen

        self.card.pause()
        return ReviewScreen(self._place.table.record, self._seat, self.card.review)

    def retry_screen(self) -> Page:
        self._require_review()
        if not follow_up.can_retry(self.card.review, self._seat):
            raise Refusal("No move decided this game, and there is no slip to put right.")
        names = announce.names_at_table(self._snapshot.players)
        return follow_up.retry_screen(self.card.review, self._seat, names)

    def lesson_screen(self) -> Page:
        self._require_review()
        if (lesson := follow_up.lesson_of(self.card.review)) is None:
            raise Refusal("No lesson goes with this game.")
        return follow_up.lesson_screen(self.card.review, lesson)

    def _require_review(self) -> None:
        if self.card.review.unjudged:
            self._was_asked_early = True
            raise Refusal("The coach is still reviewing the game.")
