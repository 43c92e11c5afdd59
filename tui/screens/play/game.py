"""A game being played or watched. It can't tell a table at home from a hosted one."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from textual import events, on, work
from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from core.catalog import GAMES
from core.model.game import Refusal
from core.model.players import LEVELS, Computer
from core.model.record import Record
from core.progress.ladder import OPPONENTS
from core.table.place import Place
from core.table.snapshot import Ask, Presence
from tui.screens.board import BoardScreen
from tui.screens.play.assistance import Assistance
from tui.screens.play.game_panel import GameStatus, OfferLine, Players
from tui.screens.play.opponent import OpponentBox
from tui.settings.preferences import Setup
from tui.widgets.bindings import bind
from tui.widgets.board import Moved
from tui.widgets.lists import MoveList
from tui.widgets.text import Paragraph, styled
from tui.words import announce

if TYPE_CHECKING:
    from tui.screens.play.ending import Ending

_CROWD = 10
"""So many watchers that painting an animation for each would hold up the host."""
_LOG_LINES = 4


class GameScreen(BoardScreen):
    CSS_PATH = "game.tcss"
    VERTICAL_BREAKPOINTS = [(0, "-low"), (32, "-tall")]
    BINDINGS = [
        bind("hint", "retry", help="Retry the move that decided the game"),
        bind("hint", label="hint"),
        bind("undo", label="undo"),
        bind("redo"),
        bind("new", label="new"),
        bind("climb"),
        bind("easier"),
        bind("review", label="review"),
        bind("ladder", label="ladder"),
        bind("log", label="log"),
        bind("aids", "lesson", help="Take the lesson for the move that decided the game"),
        bind("aids", label="peek"),
        bind("draw", label="draw"),
        bind("resign", label="resign"),
        bind("play", "copy", "copy the result", help="Copy the result"),
        bind("settings", "shared_settings", "options"),
        bind("palette", "stay"),
    ]

    def __init__(
        self,
        place: Place,
        *,
        stakes: Widget | None = None,
        chat: Widget | None = None,
        connection: str = "",
    ) -> None:
        """A game over a `connection`, such as TCP, is its command's only one, and leads nowhere."""
        game = place.snapshot.rules.name
        super().__init__(game, self.session.ui(game).board(place.snapshot.position))
        self.place, self.snapshot = place, place.snapshot
        self._stakes, self._chat, self._connection = stakes, chat, connection
        self.set_class(chat is not None, "-with-chat")
        self._date = str(place.table.record.table.daily or "")
        """If this is a day's game."""
        self._is_off_ladder = bool(self._date) or place.table.record.table.off_ladder
        daily = GAMES[game].daily_game
        self._daily_game = daily() if daily and self._date else None
        self.name_it(
            game.title(), self._daily_game.title if self._daily_game else self.snapshot.room
        )
        self._setup_at_start = self.session.preferences.setup(game)
        self._clock_at_start = self.session.preferences.clock
        self._assistance = Assistance(self, place)
        self._ending: Ending | None = None
        self.set_class(bool(self._setup.level and self.snapshot.seats), "-with-opponent")
        self.set_class(self.snapshot.clock is None, "-untimed")
        self._compiling = False
        self._saving: asyncio.Task[None] | None = None
        """A move that was made with the cursor, until it is saved and shown."""

    def facts(self) -> ComposeResult:
        yield Players()
        if self._stakes:
            yield self._stakes
        yield GameStatus(self.board, is_daily=bool(self._date))
        yield OfferLine()
        yield Paragraph(id="unsaved")
        yield self._assistance
        yield self.board.readout
        yield from self.board.join(self.place)
        yield Paragraph(id="remark")

    def aside(self) -> ComposeResult:
        if self.has_class("-with-opponent"):
            yield OpponentBox(self, self.snapshot, off_ladder=self._is_off_ladder)
        if self.view.lists_moves:
            yield MoveList()
            yield Paragraph(id="log")

    def columns(self) -> ComposeResult:
        yield from super().columns()
        if self._chat:
            yield self._chat

    def on_mount(self) -> None:
        self.show_position()
        self._follow()
        if not self.snapshot.by_agreement:
            self._watch_compiler()

    def on_screen_resume(self) -> None:
        if self._ending:
            self._ending.sum_up()

    async def on_unmount(self) -> None:
        """A table of this person's own closes behind them. A shared one carries on."""
        if self._saving:
            await self._saving
        self.place.leave()
        if not self.snapshot.by_agreement:
            await self.place.table.close()

    # Following the table.

    @work()
    async def _follow(self) -> None:
        async for now in self.place.updates():
            before, self.snapshot = self.snapshot, now
            if now.revision != before.revision:
                if not now.moves and now.seats != before.seats:
                    self.board.view = self.session.ui(self.game).view(now.position)
                self.view.show(now.position)
                self.show_position()
                if len(now.moves) > len(before.moves) and now.watchers < _CROWD:
                    self.animate_arrival()
            self.redraw()

    def show_position(self) -> None:
        view, snapshot = self.view, self.snapshot
        view.steerable = bool(snapshot.seats) and snapshot.outcome is None
        view.my_turn = snapshot.my_turn
        view.shared_keyboard = len(snapshot.seats) > 1
        view.against_computer = any(isinstance(player, Computer) for player in snapshot.players)
        self.board.readout.display = snapshot.outcome is None
        self._assistance.follow(snapshot)
        played = {number: each.move for number, each in enumerate(snapshot.moves, 1)}
        for move_list in self.query(MoveList):
            listed = {
                n: styled(view.label(move)) for n, move in played.items() if view.is_listed(move)
            }
            move_list.show_moves(listed, len(played), gaps=view.counts_unlisted_moves)
        for opponent in self.query(OpponentBox):
            opponent.follow(snapshot)
        self.set_class(snapshot.outcome is not None, "-over")
        if self._ending:
            self._ending.remove()
            self._ending = None
        if snapshot.outcome:
            from tui.screens.play.ending import Ending

            self.close_field()
            self._ending = Ending(self, self.place, snapshot)
            self._ending.mount(after=self.query_one(OfferLine))

    def on_end_card_advanced(self) -> None:
        if self._ending:
            self._ending.advance()

    @work()
    async def _watch_compiler(self) -> None:
        await self.drawn.wait()
        engines = self.session.engines
        if not await engines.is_ready(self.game):
            self._compiling = True
            self.redraw()
            await asyncio.wait([engines.compiled(self.game)])
            self._compiling = False
            self.redraw()

    def redraw(self) -> None:
        snapshot = self.snapshot
        is_watched = snapshot.by_agreement and snapshot.watchers
        watchers = f"{snapshot.watchers} watching" if is_watched else ""
        self.detail(
            "NOT SAVING" if snapshot.unsaved else "",
            # Every day's game has the same options, so the date takes their place.
            *([self._date] if self._date else snapshot.rules.describe()),
            # Between people there is no help but a takeback, and the game stays rated.
            "assisted" if snapshot.assisted and not snapshot.by_agreement else "",
            f"over {self._connection}" if self._connection else watchers,
        )
        self.query_one(Players).show_table(snapshot, self.view, self.session.look)
        self.query_one(GameStatus).show_table(snapshot)
        if self._ending:
            self._ending.redraw()
        self.query_one(OfferLine).show_table(snapshot, self.session.keymap)
        unsaved = f"Not saving: {snapshot.unsaved}" if snapshot.unsaved else ""
        self.query_one("#unsaved", Paragraph).show(unsaved)
        self.query_one("#remark", Paragraph).show(self._remark())
        for log in self.query("#log").results(Paragraph):
            log.show("\n".join(snapshot.log[-_LOG_LINES:]))
        super().redraw()

    def _remark(self) -> str:
        snapshot, setup = self.snapshot, self._setup
        if snapshot.outcome or not self.view.against_computer:
            return snapshot.remark
        dare = setup.dare if snapshot.seats else ""
        if dare:  # The computer has only set the secret, so it has no thinking to do.
            can_beat = (
                ""
                if snapshot.assisted or self._date
                else f"{OPPONENTS[setup.level].name} dares you to {dare}."
            )
            remark = (
                "The coach is compiling, just this once." if self._compiling else snapshot.remark
            )
            return "\n\n".join(filter(None, (remark, can_beat)))
        return (
            announce.compiling(self.place.table.record.table.seeded)
            if self._compiling
            else snapshot.remark
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "copy":
            return bool(self._ending and self._ending.daily.to_share)
        if action in ("retry", "lesson"):
            return self._ending is not None
        if action == "ladder":
            return not (self._connection or self.snapshot.by_agreement or self.view.steerable)
        if action in ("shared_settings", "stay"):
            return bool(self._connection)
        return super().check_action(action, parameters)

    def key_labels(self) -> dict[str, str]:
        """Only the keys that would do something."""
        labels = self._labels_at_table()
        if self._connection:
            return labels | dict.fromkeys(("undo", "draw", "new", "review", "back"), "")
        if self.snapshot.tournament:
            return labels | {"undo": "", "new": ""}
        if self._daily_game and self.snapshot.outcome:  # It has no rematch.
            return labels | {"new": f"another {self._daily_game.noun}"}
        return labels

    def _labels_at_table(self) -> dict[str, str]:
        snapshot = self.snapshot
        labels = dict.fromkeys(("hint", "undo", "new", "review", "aids", "draw", "resign"), "")
        labels["log"] = "log" if snapshot.log else ""
        if snapshot.outcome:
            again = "next round" if snapshot.round_to_come else "rematch"
            plays_again = snapshot.seats or not snapshot.by_agreement
            return labels | {"new": again if plays_again else "", "review": "review"}
        if not snapshot.seats or Presence.VACANT in snapshot.presence:
            return labels
        if snapshot.by_agreement:
            return labels | {"undo": "takeback", "draw": "draw", "resign": "resign"}
        return (
            labels | {name: name for name in ("hint", "undo", "new", "resign")} | {"aids": "peek"}
        )

    # Playing.

    async def submit(self, *moves: str) -> None:
        revision = self.snapshot.revision
        if len(moves) > 1:
            await self.place.play_line(moves, revision)
        elif self.snapshot.my_turn and (question := self.view.warning(moves[0])):
            await self.ask(question, partial(self.place.play, moves[0], revision))
        else:
            await self.place.play(moves[0], revision)

    @on(Moved)
    def _play_without_waiting(self, message: Moved) -> None:
        if self.board.cursor_is_free:
            message.prevent_default()
            self._saving = asyncio.create_task(self._take_move(message))

    async def catch_up_for(self, event: Message) -> bool:
        """Only the cursor's keys go ahead of a move that the disk is still taking."""
        if self._saving is None or (not self._saving.done() and self._steers(event)):
            return False
        saving, self._saving = self._saving, None
        await saving
        return True

    def _steers(self, event: Message) -> bool:
        active = self.active_bindings.get(event.key) if isinstance(event, events.Key) else None
        return bool(active and active.node is self.board and "step" in active.binding.action)

    async def action_submit(self, move: str) -> None:
        await self.submit(move)

    def action_copy(self) -> None:
        assert self._ending
        self.copy(self._ending.daily.to_share)

    def action_stay(self) -> None:
        raise Refusal(f"{self.session.keymap.shown('quit')} quits, and ends the connection.")

    async def action_shared_settings(self) -> None:
        from tui.screens.play.options import OptionsScreen

        await self.parlour.open(OptionsScreen(game=""))

    async def action_back(self) -> None:
        if self._connection:
            self.action_stay()
        offer = self.snapshot.offer
        if offer and self.snapshot.seats and offer.seat not in self.snapshot.seats:
            self.place.decline()
        elif date := self.place.table.record.table.daily:
            from tui.screens.learn.dailies import PuzzlesScreen

            await self.parlour.go(PuzzlesScreen("", date))
        else:
            await self.parlour.back()

    async def action_undo(self) -> None:
        await self.place.undo()

    async def action_redo(self) -> None:
        await self.place.redo()

    async def action_resign(self) -> None:
        self._require_playing()
        await self.ask("Resign this game?", self.place.resign)

    async def action_draw(self) -> None:
        self._require_playing()
        offer = partial(self.place.offer, Ask.DRAW)
        if self.view.shared_keyboard:
            await self.ask("Do you both agree to a draw?", offer)
        else:
            await offer()

    def _require_playing(self) -> None:
        if self.snapshot.outcome:
            raise Refusal("The game is over.")
        if not self.snapshot.seats:
            raise Refusal("You are only watching.")

    async def action_new(self) -> None:
        if self._connection:
            raise Refusal("This command plays one game. Run it again for another.")
        record = Record.begin(*self._next_setup())
        if self.session.preferences.clock != self._clock_at_start:
            record = self.session.preferences.timed(record)
        elif clock := self.snapshot.clock:
            record = clock.restarted().keep_in(record)
        again = partial(self.parlour.play, record)
        if self.snapshot.by_agreement:
            await self.place.offer(Ask.REMATCH)
        elif self.snapshot.moves and not self.snapshot.outcome:
            await self.ask("Start a new game? This one stays in your history.", again)
        else:
            await again()

    @property
    def setup(self) -> Setup | None:
        is_own = not (self.snapshot.by_agreement or self._date)
        return self._next_setup() if is_own else None

    def _next_setup(self) -> Setup:
        """The same again, unless the options have been changed. Two people change sides."""
        if (chosen := self.session.preferences.setup(self.game)) != self._setup_at_start:
            return chosen
        first, second = self.snapshot.players
        swaps = self.view.shared_keyboard and self.snapshot.outcome
        return Setup(self.snapshot.rules, (second, first) if swaps else (first, second))

    @property
    def _setup(self) -> Setup:
        return Setup(self.snapshot.rules, self.snapshot.players)

    async def action_climb(self) -> None:
        await self._change_opponent(1)

    async def action_easier(self) -> None:
        await self._change_opponent(-1)

    async def _change_opponent(self, step: int) -> None:
        setup = self._setup
        if not (self.snapshot.outcome and self.snapshot.seats and setup.level):
            raise Refusal("Another opponent comes after a game against the computer.")
        if setup.level + step not in LEVELS:
            raise Refusal(f"Nobody is {'above' if step > 0 else 'below'} {OPPONENTS[setup.level]}.")
        await self.parlour.start(setup.against(setup.level + step), once=True)

    async def action_ladder(self) -> None:
        from tui.screens.ladder.screen import LadderScreen

        await self.parlour.go(LadderScreen(self.game))

    @property
    def _finished(self) -> "Ending":
        # The table itself is asked too: a rematch may have begun there, with a new secret.
        if self._ending is None or self.place.snapshot.outcome is None:
            raise Refusal("The review opens once the game is over.")
        return self._ending

    async def action_review(self) -> None:
        await self.parlour.open(self._finished.review_screen())

    async def action_retry(self) -> None:
        await self.parlour.open(self._finished.retry_screen())

    async def action_lesson(self) -> None:
        await self.parlour.open(self._finished.lesson_screen())

    async def action_log(self) -> None:
        from tui.screens.reading import LogScreen

        if not self.snapshot.log:
            raise Refusal("No bot has printed anything.")
        await self.parlour.open(LogScreen(self.snapshot.log))

    async def action_hint(self) -> None:
        await self._assistance.hint(self.snapshot)

    def action_aids(self) -> None:
        self._assistance.switch_aids(self.snapshot)
        self.redraw()
