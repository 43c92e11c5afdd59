"""Under the result of a game: the rating, the accuracy, the move that decided it, and what next."""

from contextlib import suppress
from typing import NamedTuple

from textual import work
from textual.content import Content

from core.catalog import GAMES
from core.coaching.review import Review
from core.model.game import Refusal
from core.model.remark import Notated, Seat, say
from core.progress.ladder import OPPONENTS
from core.table import contest
from core.table.snapshot import Snapshot
from core.table.table import Table
from core.workers.pool import EngineFailure
from tui.screens.review.judging import judge
from tui.session import Session
from tui.settings.preferences import Setup
from tui.widgets.board import BoardWidget
from tui.widgets.text import Paragraph, lines, styled
from tui.words import announce
from tui.words.review import name_of, why_it_mattered


class Achievement(NamedTuple):
    """What one game did for a player."""

    rating: tuple[int, int] | None = None
    """Before and after, if it was rated."""
    newly_beaten: int = 0
    """The level, if it is higher than any that they had beaten."""
    short_of_the_dare: bool = False
    """Whether they won, but not as well as the opponent asked."""


class EndCard(Paragraph):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.review: Review | None = None
        self._progress: Achievement | None = None
        self._has_coach = True

    def forget(self) -> None:
        self.workers.cancel_node(self)
        self.review = self._progress = None
        self.show("")

    def sum_up(self, table: Table, snapshot: Snapshot, board: BoardWidget) -> None:
        """Start on a finished game, or go on from where `pause` left it."""
        self._table, self._snapshot, self._board = table, snapshot, board
        self.review = self.review or Review(table.match)
        self.redraw()
        self._work_out(self.review)

    def pause(self) -> None:
        self.workers.cancel_node(self)

    @work(exclusive=True)
    async def _work_out(self, review: Review) -> None:
        try:
            with suppress(Refusal):  # The screen already says when the store is in trouble.
                self._progress = self._progress or await self._session.store.soon(self._reckon)
            async for _ in judge(self._session, self._table.record, review):
                self.redraw()
        except (EngineFailure, Refusal):  # The review will say why, if it is asked for.
            self._has_coach = False
            self.redraw()

    def _reckon(self) -> Achievement:
        game, session = self._snapshot.rules.name, self._session
        this = session.store.find(session.owner, self._table.slot.id)
        if this is None or this.result == "unfinished":
            return Achievement()
        if self._snapshot.by_agreement:  # A club has ratings of its own.
            return Achievement()
        stats = session.store.totals(session.owner, game, GAMES[game].stats, before=this)
        rating, rated, beaten = stats.rating, stats.rated_games, stats.beaten
        stats.add(this)
        return Achievement(
            (rating, stats.rating) if stats.rated_games > rated else None,
            stats.beaten if stats.beaten > beaten else 0,
            this.result == "win" and not this.summary.assisted and stats.beaten < self._level,
        )

    @property
    def _level(self) -> int:
        return Setup(self._snapshot.rules, self._snapshot.players).level

    def redraw(self) -> None:
        if review := self.review:
            coached = [self._accuracy(review), self._decider(review)] if self._has_coach else []
            self.show(lines(self._climb(), self._rating(), *coached))

    def _climb(self) -> Content | str:
        progress, rules = self._progress or Achievement(), self._snapshot.rules
        if level := progress.newly_beaten:
            return styled(f"★ You beat {OPPONENTS[level].name}!", "bold $primary")
        if progress.short_of_the_dare and (dare := GAMES[rules.name].ladder.dare):
            return f"To beat {OPPONENTS[self._level].name}, {dare(rules, self._level)}."
        return ""

    def _rating(self) -> Content | str:
        if self._progress and self._progress.rating:
            before, after = self._progress.rating
            change = styled(str(after), "bold $success" if after >= before else "bold $error")
            arrow = "→" if self._session.look.terminal.unicode else "->"
            return Content.assemble(("Rating ", "$text-muted"), f"{before} {arrow} ", change)
        if self._snapshot.assisted and contest.is_rated(self._table.record):
            return styled("Rated, with a takeback", "$text-muted")
        return styled("Assisted: not rated", "$text-muted") if self._snapshot.assisted else ""

    def _accuracy(self, review: Review) -> Content | str:
        if review.unjudged:
            return styled("Reviewing the game…", "$text-muted")
        seats, names = self._snapshot.seats, announce.names_at_table(self._snapshot.players)
        known = {seat: share for seat in (0, 1) if (share := review.accuracy(seat)) is not None}
        if len(seats) == 1 and seats <= known.keys():
            shares = f"{known[min(seats)]}%"
        else:
            shares = ", ".join(f"{names[seat]} {share}%" for seat, share in known.items())
        return Content.assemble(("Accuracy ", "$text-muted"), (shares, "bold")) if shares else ""

    def _decider(self, review: Review) -> Content | str:
        if review.unjudged or (index := review.deciding_move()) is None:
            return ""
        seats, names = self._snapshot.seats, announce.names_at_table(self._snapshot.players)
        names = announce.addressing(min(seats) if len(seats) == 1 else None, names)
        mover, move = Seat(review.mover(index), possessive=True), Notated(review.match.moves[index])
        return Content.assemble(
            (f"Decided by {name_of(review, index)}, ", "$text-muted"),
            self._board.worded(say("{} {}. ", mover, move), "bold", names),
            self._board.worded(why_it_mattered(review, index), names=names),
        )
