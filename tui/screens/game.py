"""A game being played or watched. It can't tell a table at home from a hosted one."""

import asyncio
from functools import partial

from core.live.place import Place
from core.live.snapshot import Ask, Presence
from core.model.game import Refusal
from core.model.players import Computer
from tui import announce
from tui.drawing.canvas import BOLD, Line, Span
from tui.drawing.prose import clipped, paragraph
from tui.drawing.shapes import heading
from tui.games import face_of
from tui.keys import Key
from tui.preferences import Setup
from tui.screens import game_panel
from tui.screens.board_page import BoardPage
from tui.screens.coach import Coach
from tui.session import Session
from tui.widgets.bars import KeyHint
from tui.widgets.panel import Section, move_list

_TICK_SECONDS = 0.1
_CLOCK_TICK_SECONDS = 0.5
_CROWD = 10
"""So many watchers that painting an animation for each would hold up the host."""


class GamePage(BoardPage):
    def __init__(self, session: Session, place: Place) -> None:
        self.place = place
        self.snapshot = place.snapshot
        super().__init__(session, self.snapshot.rules.name, self.snapshot.position)
        self.coach = Coach(self)
        self._compiling = False
        self._note = ""
        self._options_before: Setup | None = None
        self._warnings, session.warnings = session.warnings, []
        self._set_up_view()

    def on_mount(self) -> None:
        self.in_background(self._follow)
        self.coach.start_over()
        if self.coach.allowed:
            self.call_after_refresh(self.in_background, self._watch_compiler)

    def on_screen_resume(self) -> None:
        if self.view.aids != self.session.preferences.aids:
            self.coach.update_aids()

    async def leave(self) -> None:
        """A table of this person's own closes behind them. A shared one carries on."""
        self.workers.cancel_node(self)
        self.place.leave()
        if not self.snapshot.by_agreement:
            await self.place.table.close()

    # Following the table.

    async def _follow(self) -> None:
        async for _ in self.place.updates():
            self._catch_up()
            self.repaint()
            self.in_background(self._tick)

    def _catch_up(self) -> None:
        before, now = self.snapshot, self.place.snapshot
        self.snapshot = now
        if now.revision == before.revision:
            return
        if not now.moves and now.seats != before.seats:
            self.view = face_of(self.game).view(now.position)
        self.view.show(now.position)
        self._set_up_view()
        self.question, self._warnings = None if now.outcome else self.question, []
        self._note = ""
        self.coach.start_over()
        if len(now.moves) > len(before.moves) and now.watchers < _CROWD:
            self.animate_arrival()

    def _set_up_view(self) -> None:
        view, snapshot = self.view, self.snapshot
        view.steerable = bool(snapshot.seats) and snapshot.outcome is None
        view.my_turn = snapshot.my_turn
        view.shared_keyboard = len(snapshot.seats) > 1
        view.against_computer = any(isinstance(player, Computer) for player in snapshot.players)

    async def _tick(self) -> None:
        """Only while there is a time to show, so that an idle screen writes nothing."""
        while self.snapshot.activity or (
            self.snapshot.clock and self.snapshot.clock.running is not None
        ):
            await asyncio.sleep(_TICK_SECONDS if self.snapshot.activity else _CLOCK_TICK_SECONDS)
            self.repaint()

    async def _watch_compiler(self) -> None:
        engines = self.session.engines
        if not await engines.is_ready(self.game):
            self._compiling = True
            self.repaint()
            await asyncio.wait([engines.compiled(self.game)])
            self._compiling = False
            self.repaint()

    # Keys.

    async def take_key(self, key: Key) -> None:
        """A key typed ahead must meet the position that the key before it made."""
        await super().take_key(key)
        if self.place.snapshot.revision != self.snapshot.revision and self.is_attached:
            self._catch_up()
            self.repaint()

    async def submit(self, move: str) -> None:
        if not self.snapshot.my_turn:
            return
        play = partial(self.place.play, move, self.snapshot.revision)
        if doubt := self.view.doubt(move):
            self.ask(doubt, play)
        else:
            await play()

    async def do_back(self) -> None:
        offer = self.snapshot.offer
        if offer and self.snapshot.seats and offer.seat not in self.snapshot.seats:
            self.place.decline()
        else:
            await super().do_back()

    async def do_undo(self) -> None:
        await self.place.undo()

    async def do_redo(self) -> None:
        await self.place.redo()

    async def do_hint(self) -> None:
        await self.coach.next_step()

    async def do_aids(self) -> None:
        if not self.coach.allowed:
            raise Refusal("Aids are off between people.")
        await self.session.choose(aids=not self.session.preferences.aids)
        self.coach.update_aids()
        key = self.session.keymap.shown("aids")
        self._note = f"Aids stay on, and games unrated, until {key} again." * self.view.aids

    async def do_resign(self) -> None:
        self._require_playing()
        self.ask("Resign this game?", self.place.resign)

    async def do_draw(self) -> None:
        self._require_playing()
        offer = partial(self.place.offer, Ask.DRAW)
        if self.view.shared_keyboard:
            self.ask("Do you both agree to a draw?", offer)
        else:
            await offer()

    async def do_new(self) -> None:
        snapshot = self.snapshot
        again = partial(self.parlour.start, self._next_setup())
        if snapshot.by_agreement:
            await self.place.offer(Ask.REMATCH)
        elif snapshot.moves and not snapshot.outcome:
            self.ask("Start a new game? This one stays in your history.", again)
        else:
            await again()

    async def do_settings(self) -> None:
        self._options_before = self._options_before or self.session.preferences.setup(self.game)
        await super().do_settings()

    def _next_setup(self) -> Setup:
        """The same again, unless the options have been changed. Two people change sides."""
        preferences, (first, second) = self.session.preferences, self.snapshot.players
        if self._options_before not in (None, preferences.setup(self.game)):
            return preferences.setup(self.game)
        swaps = self.view.shared_keyboard and self.snapshot.outcome
        return Setup(self.snapshot.rules, (second, first) if swaps else (first, second))

    async def do_review(self) -> None:
        from tui.screens.review import ReviewPage

        # The table itself is asked: a rematch may have begun there, with a new secret.
        if self.place.snapshot.outcome is None:
            raise Refusal("The review opens once the game is over.")
        seat = min(self.snapshot.seats) if len(self.snapshot.seats) == 1 else None
        await self.parlour.open(ReviewPage(self.session, self.place.table.record, seat))

    async def do_log(self) -> None:
        from tui.screens.reading import LogPage

        if not self.snapshot.log:
            raise Refusal("No bot has printed anything.")
        await self.parlour.open(LogPage(self.session, self.snapshot.log))

    def _require_playing(self) -> None:
        if not self.view.steerable:
            raise Refusal(
                "The game is over." if self.snapshot.outcome else "You are only watching."
            )

    # Drawing.

    def crumbs(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.game.title(), self.snapshot.room)))

    def details(self) -> tuple[str, ...]:
        snapshot = self.snapshot
        watching = [f"{snapshot.watchers} watching"] * (
            snapshot.by_agreement and snapshot.watchers > 0
        )
        return (
            *["NOT SAVING"] * bool(snapshot.unsaved),
            *snapshot.rules.describe(),
            *["assisted"] * snapshot.assisted,
            *watching,
        )

    def key_hints(self) -> list[KeyHint]:
        snapshot, hint = self.snapshot, self.key_hint
        log = [hint("log")] * bool(snapshot.log)
        if snapshot.outcome:
            again = [hint("new", "next round" if snapshot.round_to_come else "rematch")] * bool(
                snapshot.seats or not snapshot.by_agreement
            )
            return [*again, hint("review"), *log, hint("settings"), hint("back")]
        if not snapshot.seats:
            return [*log, hint("back")]
        if snapshot.by_agreement:
            others = [hint("undo", "takeback"), hint("draw"), hint("resign")]
            others *= Presence.VACANT not in snapshot.presence
        else:
            others = [hint("hint"), hint("undo"), *log, hint("aids"), hint("new"), hint("resign")]
        return [*self.board_hints(), *others, hint("settings"), hint("back")]

    def sections(self, width: int) -> list[Section]:
        snapshot, look, theme = self.snapshot, self.look, self.look.theme
        asked = game_panel.offer(snapshot, self.session.keymap)
        state = game_panel.state(snapshot, width, look) + paragraph(
            snapshot.contest, width, theme.info
        )
        unsaved = f"Not saving: {snapshot.unsaved}" if snapshot.unsaved else ""
        return [
            Section(game_panel.players(snapshot, self.view, width, look), urgency=3),
            Section(state, urgency=5),
            Section([] if snapshot.outcome else self.view.status(width, look), urgency=2),
            Section(paragraph(asked, width, theme.accent, BOLD), urgency=7),
            Section(self.prompt_lines(width), urgency=8),
            Section(self.coach.lines(width), urgency=4),
            Section(
                paragraph(" ".join([unsaved, *self._warnings]).strip(), width, theme.bad), urgency=1
            ),
            Section(paragraph(self._remark(), width, theme.muted)),
        ]

    def _remark(self) -> str:
        record = self.place.table.record
        if not (self._compiling and self.view.against_computer) or self.snapshot.outcome:
            return self._note or self.snapshot.remark
        if record.match.setup_length and 0 in self.snapshot.seats:  # It only set the secret.
            return "The coach is compiling, just this once."
        return announce.compiling(record.seeded)

    def aside(self, width: int, height: int) -> list[Line]:
        snapshot, look = self.snapshot, self.look
        log: list[Line] = []
        if snapshot.log:
            latest = snapshot.log[-max(1, height // 2) :]
            log = [heading("Log", width, look)]
            log += [[Span(clipped(line, width), look.theme.muted)] for line in latest]
        room = height - len(log)
        if not self.view.lists_moves or room < 2:
            return log
        listed = filter(self.view.is_listed, (played.move for played in snapshot.moves))
        moves = [Span(self.view.label(move), look.theme.text) for move in listed]
        return move_list(moves, width, room, look) + log
