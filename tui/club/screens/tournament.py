"""A tournament for those who take part: the same wall, with the keys to join it and to run it."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from core.catalog import GAMES
from core.club.room import Room, Terms
from core.club.tournaments.desk import MOST_ROUNDS, USUAL_CLOCK
from core.club.tournaments.tournament import OpenTo, PairingSystem, Tournament, TournamentState
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.text import counted
from core.table.clock import TimeControl
from tui.club import tournament_words
from tui.club.screens.hosted import session_of
from tui.club.screens.watch import Showing, WatchScreen
from tui.screens.play.options import FormScreen, GameChoice, clock_choice
from tui.widgets.bindings import bind
from tui.widgets.form import Changed, ChoiceRow, Heading, TextRow


class TournamentScreen(WatchScreen):
    BINDINGS = [
        bind("play", label="join", help="Join, go to your game, or enlarge the chosen board"),
        Binding("g", "start", "start", tooltip="Start the tournament", id="start-tournament"),
        Binding("w", "watch", "sit by", tooltip="Watch the chosen game at its table", id="watch"),
        bind("resign", "leave", "leave", help="Leave the tournament"),
        Binding("e", "end", "end", tooltip="End with this round", id="end-tournament"),
        bind("delete", "cancel", "cancel", help="Cancel the tournament"),
    ]

    def __init__(self, name: str) -> None:
        session = session_of(self)
        self._desk, self._me, self.tournament_name = session.club.tournaments, session.visitor, name
        super().__init__(name)

    def showing(self) -> Showing:
        showing, owner = super().showing(), self._me.owner
        if showing.table is None:
            return showing
        tournament, enter = showing.table.tournament, self.session.keymap.shown("play")
        own = tournament_words.own_state(self._desk, tournament, owner, f"Press {enter}")
        if self._game_in(tournament):
            own += f" {enter} goes back to it."
        me = owner if tournament.competitor(owner) else ""
        return showing._replace(tidings=showing.tidings._replace(own=own), me=me)

    def how_to_join(self, tournament: Tournament) -> tuple[str, str]:
        if self._desk.may_direct(self._me, tournament) and len(tournament.competitors) > 1:
            return "", "Press g to start it."
        return super().how_to_join(tournament)

    def _game_in(self, tournament: Tournament) -> Room | None:
        room = self._desk.game_of(self._me.owner)
        return room if room and room.record.table.tournament == tournament.name else None

    @property
    def _chosen_room(self) -> Room | None:
        chosen, now = self.wall.chosen, self.tournament
        if not (chosen and now):
            return None
        found = (self._desk.room_of(each) for each in now.pending if each.game_id == chosen.key)
        return next(found, None)

    def _enter_does(self, tournament: Tournament) -> str:
        """Empty when it works the boards."""
        if self.wall.chosen or tournament.state is TournamentState.FINISHED:
            return ""
        if competitor := tournament.competitor(self._me.owner):
            return "come back" if competitor.withdrawn else "play" * bool(self._game_in(tournament))
        return "join" if tournament_words.can_join(tournament) else ""

    def key_labels(self) -> dict[str, str]:
        labels, now = super().key_labels(), self.tournament
        directed = now.state if now and self._desk.may_direct(self._me, now) else None
        return labels | {
            "play": (now and self._enter_does(now)) or labels["play"],
            "start-tournament": "start" if directed is TournamentState.OPEN else "",
            "delete": "cancel" if directed is TournamentState.OPEN else "",
            "end-tournament": "end" if directed is TournamentState.PLAYING else "",
            "watch": "sit by" if self._chosen_room else "",
            "resign": "leave" if now and now.is_playing(self._me.owner) else "",
            "back": "back",
        }

    async def _do(self, act: Callable[[Visitor, str], Awaitable[object]]) -> None:
        await act(self._me, self.tournament_name)
        self.redraw()

    async def _sit_at(self, room: Room) -> None:
        place = await self.club.lobby.join(self._me, room, watching=True)
        await self.parlour.open(self.parlour.table(place))

    async def action_play(self) -> None:
        if not ((now := self.tournament) and self._enter_does(now)):
            await super().action_play()
        elif room := self._game_in(now):
            await self._sit_at(room)
        else:
            await self._do(self._desk.join)

    async def action_watch(self) -> None:
        if not (room := self._chosen_room):
            raise Refusal("Choose a game that is being played, with the left and right arrows.")
        await self._sit_at(room)

    async def action_start(self) -> None:
        now = self._desk.named(self.tournament_name)
        start, field = partial(self._do, self._desk.start), len(now.competitors)
        if self._desk.may_direct(self._me, now) and now.state is TournamentState.OPEN and field > 1:
            yours = "" if now.competitor(self._me.owner) else ", and without you"
            await self.ask(f"Start {now.name} with {counted(field, 'player')}{yours}?", start)
        else:
            await start()

    async def action_leave(self) -> None:
        now, leave = self._desk.named(self.tournament_name), partial(self._do, self._desk.leave)
        if now.is_playing(self._me.owner) and now.state is TournamentState.PLAYING:
            cost = "You lose this game" if self._game_in(now) else "You keep your points"
            await self.ask(f"Leave {now.name}? {cost}, and can come back.", leave)
        else:
            await leave()

    async def action_end(self) -> None:
        await self._direct(self._desk.end, "End {} with this round?")

    async def action_cancel(self) -> None:
        await self._direct(self._desk.cancel, "Cancel {}, and erase it for everyone?")

    async def _direct(
        self, act: Callable[[Visitor, str], Awaitable[object]], question: str
    ) -> None:
        """Someone who may not do it is told so, and asked nothing."""
        now = self._desk.named(self.tournament_name)
        if self._desk.may_direct(self._me, now):
            await self.ask(question.format(now.name), partial(self._do, act))
        else:
            await self._do(act)

    async def action_back(self) -> None:
        if self.wall.is_steered:
            await super().action_back()
        else:
            await self.parlour.back()


class NewTournamentScreen(FormScreen):
    TITLE = "Lobby › New tournament"
    enter_does = "open the tournament"

    def __init__(self) -> None:
        super().__init__()
        self.game = self.session.preferences.last_game or next(iter(GAMES))
        self._title = TextRow("Name", "", "A short one, such as cup. Enter opens the tournament.")
        usual = [spec.rules() for spec in GAMES.values()]  # Not those of the maker's own ladder.
        self._game = GameChoice(self.session, GAMES[self.game].rules(), others=usual)
        self._system = ChoiceRow(
            "System",
            PairingSystem.SWISS,
            tuple(PairingSystem),
            "A Swiss pairs equal scores, and takes latecomers. In a round robin, all play all.",
            tournament_words.SYSTEMS.__getitem__,
        )
        self._rounds = ChoiceRow(
            "Rounds",
            0,
            range(MOST_ROUNDS + 1),
            "Auto is enough to find a winner among those who have joined.",
            lambda rounds: str(rounds or "auto"),
        )
        self._clock = clock_choice(str(USUAL_CLOCK), "A round lasts until its last game ends.")
        self._open_to = ChoiceRow("For", OpenTo.BOTH, tuple(OpenTo), "People, bots or both.")
        self._both_sides = ChoiceRow[bool | None](
            "Games a pairing",
            None,
            (None, False, True),
            "With two, each player moves first once.",
            {None: "auto", False: "1", True: "2"}.__getitem__,
        )
        self._rated = ChoiceRow("Rated", True, (True, False), "A game with a guest never is.")
        self._plays = ChoiceRow("You play too", True, (True, False), "You can join or leave later.")

    def rows(self) -> ComposeResult:
        yield from (Heading("New tournament"), self._title, self._game, self._system, self._rounds)
        yield from (self._clock, self._open_to, self._both_sides, self._rated, self._plays)
        yield from (Heading("Rules"), *self._game.option_rows)

    @on(Changed)
    def _follow_choices(self) -> None:
        self.game = self._game.value
        self._plays.display = self._open_to.value is not OpenTo.BOTS

    async def action_play(self) -> None:
        desk, visitor = session_of(self).club.tournaments, session_of(self).visitor
        clock = TimeControl.read(self._clock.value) if self._clock.value else None
        made = await desk.create(
            visitor,
            self._title.field.value,
            Terms(self._game.rules(), clock, self._rated.value),
            self._system.value,
            rounds=self._rounds.value or None,
            open_to=self._open_to.value,
            both_sides=self._both_sides.value,
        )
        if self._plays.value and self._plays.display:
            await desk.join(visitor, made.name)
        await self.parlour.go(TournamentScreen(made.name))
