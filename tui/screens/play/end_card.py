"""Under the result of a game: the rating, the accuracy, and the move that decided it."""

from contextlib import suppress
from typing import NamedTuple

from textual import work
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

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
from tui.settings.preferences import Setup, missed_a_dare
from tui.widgets.board import BoardWidget
from tui.widgets.text import Paragraph, lines, styled
from tui.words import announce
from tui.words.review import name_of, why_it_mattered


class Achievement(NamedTuple):
    """What one game did for a player."""

    rating: tuple[int, int] | None = None
    """Before and after, if it was rated."""
    beaten: int = 0
    """The highest level that they have now beaten."""
    is_first_win: bool = False
    """Whether they had never beaten this opponent before."""
    score: tuple[int, int] | None = None
    """Between friends: the games that the player in each seat has now won from the other."""


class EndCard(Paragraph):
    class Advanced(Message):
        """The achievement or the review has been worked out."""

    def __init__(
        self, session: Session, table: Table, snapshot: Snapshot, board: BoardWidget
    ) -> None:
        super().__init__()
        self._session, self._table, self._snapshot, self._board = session, table, snapshot, board
        self._setup = Setup(snapshot.rules, snapshot.players)
        self.review = Review(table.match, fell_short=missed_a_dare(table.record))
        self.achievement = Achievement()
        self._has_coach = True
        self._parts_cut = 0
        """From the end of the words on the deciding move, which the review has in full."""

    def sum_up(self) -> None:
        """Start on the game, or go on from where `pause` left it."""
        self.redraw()
        self._work_out()

    def pause(self) -> None:
        self.workers.cancel_node(self)

    @work(exclusive=True)
    async def _work_out(self) -> None:
        try:
            with suppress(Refusal):  # The screen already says when the store is in trouble.
                self.achievement = await self._session.store.soon(self._reckon)
            self.redraw()
            self.post_message(self.Advanced())
            async for _ in judge(self._session, self._table.record, self.review):
                self.redraw()
            self.post_message(self.Advanced())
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
        rating, rated, defeated = stats.rating, stats.rated_games, len(stats.defeated)
        stats.add(this)
        return Achievement(
            (rating, stats.rating) if stats.rated_games > rated else None,
            stats.beaten,
            len(stats.defeated) > defeated,
            stats.score_between(*this.summary.players) if self._setup.is_between_people else None,
        )

    def redraw(self) -> None:
        review = self.review
        coached = [self._accuracy(review), self._decider(review)] if self._has_coach else []
        self.show(lines(self._score(), self._off_ladder(), self._rating(), *coached))
        self.call_after_refresh(self._cut_to_fit)

    def on_resize(self) -> None:
        self.call_after_refresh(self._cut_to_fit)

    def _cut_to_fit(self) -> None:
        """A sentence is left out whole, rather than run off the foot of the panel."""
        panel = self.parent
        if not isinstance(panel, Widget) or self.review.unjudged or self._parts_cut == 2:
            return
        if self.virtual_region.bottom > panel.size.height > 0:
            self._parts_cut += 1
            self.redraw()

    def _score(self) -> Content | str:
        if self.achievement.score is None:
            return ""
        score = announce.score(announce.names_of(self._snapshot.players), self.achievement.score)
        return Content.assemble(("Games won ", "$text-muted"), (score, "bold $primary"))

    def _off_ladder(self) -> Content | str:
        snapshot = self._snapshot
        has_won = snapshot.outcome and snapshot.seats == {snapshot.outcome.winner}
        if not (has_won and self._table.record.table.off_ladder) or snapshot.assisted:
            return ""
        level = self._setup.level
        own = ", ".join(Setup.on_rung(snapshot.rules.name, level, "").rules.describe())
        name = OPPONENTS[level].name
        return styled(f"No step up the ladder: {name}'s own game is {own}.", "$secondary")

    def _rating(self) -> Content | str:
        if self.achievement.rating:
            before, after = self.achievement.rating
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
        which = Content.assemble(
            (f"Decided by {name_of(review, index)}, ", "$text-muted"),
            self._board.worded(say("{} {}. ", mover, move), "bold", names),
        )
        why = self._board.worded(why_it_mattered(review, index), names=names)
        return Content.assemble(*[which, why][: 2 - self._parts_cut])
