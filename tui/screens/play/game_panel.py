"""What the panel says about the players and the state of a live game."""

import time

from textual.content import Content

from core.model.game import Outcome
from core.model.players import Computer, Person
from core.model.remark import spaced
from core.table.snapshot import Ask, Presence, Snapshot
from tui.drawing.boards.view import BoardView
from tui.drawing.theme import Look
from tui.screens.play.opponent import falls_short
from tui.settings.keys import Keymap
from tui.settings.preferences import Setup
from tui.widgets.board import BoardWidget
from tui.widgets.text import Paragraph, Spread, from_span, lines, styled
from tui.words import announce

_ACCEPTING = {Ask.TAKEBACK: "undo", Ask.DRAW: "draw", Ask.REMATCH: "new"}
_LOW_ON_TIME_SECONDS = 20
_CLOCK_TICK_SECONDS, _THINKING_TICK_SECONDS = 0.5, 0.25


class Players(Spread):
    """It ticks only while a clock runs, so that an idle screen writes nothing."""

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_CLOCK_TICK_SECONDS, self._tick, pause=True)

    def show_table(self, snapshot: Snapshot, view: BoardView, look: Look) -> None:
        self._table = snapshot, view, look
        self._tick()
        if snapshot.clock and snapshot.clock.running is not None:
            self._ticker.resume()
        else:
            self._ticker.pause()

    def _tick(self) -> None:
        snapshot, view, look = self._table
        self.show(
            (
                _name(snapshot, seat, from_span(view.badge(seat, look))),
                _standing(snapshot, view, seat),
            )
            for seat in (0, 1)
        )


def _name(snapshot: Snapshot, seat: int, badge: Content) -> Content:
    name = announce.names_at_table(snapshot.players)[seat] or "Open seat"
    if snapshot.outcome:
        mark = "★" if snapshot.outcome.winner == seat else " "
    else:
        mark = "▸" if snapshot.position.turn == seat else " "
    return Content.assemble((mark, "$primary"), badge, " ", (name, "" if mark == " " else "bold"))


def _standing(snapshot: Snapshot, view: BoardView, seat: int) -> Content:
    player, tally = snapshot.players[seat], view.tally(seat)
    away = snapshot.presence[seat] is Presence.AWAY and snapshot.by_agreement
    if snapshot.clock:
        left = snapshot.clock.left(seat, time.monotonic())
        clock = f"{'away' if away else tally} {announce.time_left(left)}".strip()
        return styled(clock, "$error" if away or left <= _LOW_ON_TIME_SECONDS else "")
    if away:
        return styled("away", "bold $error")
    level = f"level {player.level}" if isinstance(player, Computer) else ""
    return styled(tally or level, "$text-muted")


class GameStatus(Paragraph):
    """Whose move it is, how long a program has thought, or how the game ended."""

    def __init__(self, board: BoardWidget, *, is_daily: bool) -> None:
        super().__init__()
        self._board, self._is_daily = board, is_daily

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_THINKING_TICK_SECONDS, self._tick, pause=True)

    def show_table(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._tick()
        if snapshot.activity:
            self._ticker.resume()
        else:
            self._ticker.pause()

    def _tick(self) -> None:
        snapshot = self._snapshot
        outcome = snapshot.outcome
        state = self._ending(snapshot, outcome) if outcome else self._turn(snapshot)
        self.show(lines(state, styled(snapshot.contest, "$secondary")))

    def _turn(self, snapshot: Snapshot) -> Content:
        turn, names = snapshot.position.turn, announce.names_at_table(snapshot.players)
        if Presence.VACANT in snapshot.presence:
            command = f"{snapshot.rules.name} --room {snapshot.room}"
            is_open = snapshot.room and not snapshot.remark  # A remark may say whom it is kept for.
            how = f"Anyone can join from the lobby, or with: {command}" if is_open else ""
            waiting = styled("Waiting for an opponent", "bold $secondary")
            return lines(waiting, styled(how, "$text-muted"))
        if snapshot.activity and not isinstance(snapshot.players[turn], Person):
            if snapshot.activity.progress.is_waiting:
                return styled(snapshot.activity.progress.text, "$secondary")
            # Drawing the tenths would take a twentieth of a core, for each of a host's visitors.
            seconds = int(time.monotonic() - snapshot.activity.since)
            elapsed = f"Thinking {seconds} s " if seconds else "Thinking "
            progress = snapshot.activity.progress.text[: max(0, self.size.width - len(elapsed))]
            return Content.assemble((elapsed, "bold $secondary"), (progress, "$text-muted"))
        if snapshot.my_turn:
            text = announce.whose_move(names[turn]) if len(snapshot.seats) > 1 else "Your move"
            return styled(text, "bold $primary")
        if snapshot.by_agreement and snapshot.presence[turn] is Presence.AWAY:
            kept = (
                "" if snapshot.remark else "; the seat is kept"
            )  # A remark may say that it isn't.
            return styled(f"{names[turn]} is away{kept}", "$text-muted")
        return styled(f"{names[turn]} to move", "$text-muted")

    def _ending(self, snapshot: Snapshot, outcome: Outcome) -> Content:
        names, headline = announce.names_at_table(snapshot.players), announce.headline(outcome)
        if snapshot.contest and outcome.winner is not None:
            headline = spaced(headline, "the round")
        reason = self._board.worded(announce.reason_alone(outcome), names=names)
        if falls_short(snapshot) and not (snapshot.assisted or self._is_daily):
            dare = f"The dare was to {Setup(snapshot.rules, snapshot.players).dare}."
            return lines(styled("Solved, dare missed", "bold $primary"), dare)
        if outcome.winner is None or snapshot.seats == {1 - outcome.winner}:
            style = "bold $secondary" if outcome.winner is None else "bold $error"
            return lines(self._board.worded(headline, style, names), reason)
        banner = Content.assemble(" ★ ", self._board.worded(headline, names=names), "   ")
        return lines(banner.stylize("bold reverse $success"), reason)


class OfferLine(Paragraph):
    def show_table(self, snapshot: Snapshot, keymap: Keymap) -> None:
        self.show(_offer(snapshot, keymap))


def _offer(snapshot: Snapshot, keymap: Keymap) -> str:
    if snapshot.offer is None:
        return ""
    ask, seat = snapshot.offer
    what = "the next round" if ask is Ask.REMATCH and snapshot.round_to_come else f"a {ask}"
    if seat in snapshot.seats:
        return f"You asked for {what}."
    asks = f"{snapshot.players[seat].name} asks for {what}."
    keys = f"{keymap.shown(_ACCEPTING[ask])} accepts, {keymap.shown('back')} declines."
    return f"{asks} {keys}" if snapshot.seats else asks
