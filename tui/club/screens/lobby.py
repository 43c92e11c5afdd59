"""The lobby: its tables, who is here, the chat, and the chosen table's board as it is played."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

from textual import events, on, work
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content

from core.catalog import GAMES
from core.club.room import Room
from core.club.tournaments.desk import Tournaments
from core.club.tournaments.tournament import Tournament, TournamentState
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.remark import Reader
from core.model.text import counted
from core.storage.database import StoreTrouble
from core.table.snapshot import Presence, Snapshot
from tui.club import tournament_words
from tui.club.screens.chat import ChatBox
from tui.club.screens.forms import RenameScreen, TermsScreen
from tui.club.screens.hosted import club_updates, head_count, session_of
from tui.club.screens.keys import KeysScreen
from tui.club.screens.moderate import ModerateScreen
from tui.club.screens.profile import ProfileScreen
from tui.club.screens.standings import StandingsScreen
from tui.club.screens.tournament import NewTournamentScreen, TournamentScreen
from tui.club.wall import standings
from tui.club.wall.feed import Crosstable, feed_of
from tui.drawing.boards.view import BoardView, centered
from tui.drawing.canvas import Canvas
from tui.drawing.shapes import STAR
from tui.drawing.theme import Look
from tui.screens.page import Page
from tui.session import Session
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.links import ActionLink
from tui.widgets.lists import Menu
from tui.widgets.painted import Painted
from tui.widgets.text import Paragraph, first_details, lines, spread, styled
from tui.words import announce

Item = TypeVar("Item")

_ENTER_ACTIONS = ("accept", "your move", "return", "join", "watch")
"""What Enter would do at a table, in the order in which the tables are listed."""
_PAST_TOURNAMENTS = 5
_ROOM_FOR_EVERY_KEY = 100
"""In fewer columns, the options would push the way home off the key bar."""


class LobbyList(Menu, Generic[Item]):
    """Its cursor stays on one item as others come and go. Keys past an end go to the screen."""

    BINDINGS = [bind("up", "cursor_up", "choose", shown=ARROWS)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.border_title = title
        self.items: list[Item] = []

    @property
    def chosen(self) -> Item | None:
        at = self.highlighted
        return self.items[at] if at is not None and at < len(self.items) else None

    def show_items(self, rows: Mapping[Item, Content], if_none: Content | None = None) -> bool:
        """Returns whether the chosen item is still there."""
        chosen, self.items = self.chosen, list(rows)
        at = next((n for n, item in enumerate(self.items) if item == chosen), None)
        self.show([*rows.values()] or [if_none or Content()], (at or 0) if rows else None)
        return at is not None

    def action_cursor_up(self) -> None:
        if not self.highlighted:
            raise SkipAction
        self.highlighted -= 1

    def action_cursor_down(self) -> None:
        if self.highlighted is None or self.highlighted + 1 >= len(self.items):
            raise SkipAction
        self.highlighted += 1


class Preview(Painted):
    """Only what a watcher may see, even of the visitor's own table."""

    def __init__(self, session: Session) -> None:
        super().__init__(self._paint)
        self._session = session
        self._shown: Room | Crosstable | None = None

    def show(self, shown: Room | Crosstable | None) -> None:
        self._shown = shown
        self.redraw()

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        if (shown := self._shown) is None:
            return self._session.ui(list(GAMES)[-1]).picture(width, height, look)
        if isinstance(shown, Crosstable):
            sheet = standings.sheet_for(shown, width, height)
            listed = standings.paint(shown, sheet, 0, self._session.owner, height, look)
            return centered(listed, width, height, look)
        seen = shown.snapshot(frozenset())
        view_of, position = self._session.ui(seen.rules.name).view, cast(Hashable, seen.position)
        return _board(view_of, position, width, height, look)


@lru_cache(16)
def _board(
    view_of: Callable[[Any], BoardView],
    position: Hashable,
    width: int,
    height: int,
    look: Look,
) -> Canvas:
    """Cached, so that a board is painted once for everyone in the lobby."""
    view = view_of(position)
    view.steerable = view.my_turn = False
    return view.paint(width, height, look)


def _enter_action(room: Room, visitor: Visitor) -> str:
    if visitor.owner in room.slot.owners:
        return "your move" if room.owner_to_move == visitor.owner else "return"
    if not room.would_seat(visitor):
        return "watch"
    return "accept" if room.challenged and visitor.muted.isdisjoint(room.slot.owners) else "join"


def _table_row(room: Room, way: str, width: int) -> Content:
    rules, names = room.match.rules, [name for name in announce.names_of(room.players) if name]
    who = " v ".join(names) or "An empty table"
    if len(names) == 1:
        who += " challenges you" if way == "accept" else " is waiting"
    _, clock, rated = room.terms
    stakes = "rated" if rated else ""
    about = filter(None, (rules.name.title(), str(clock or ""), stakes, *rules.describe()))
    progress = Content(_progress(room))
    details, room_left = " " + " · ".join(about), width - progress.cell_length - 1
    if len(details) > room_left:
        details = first_details(details, room_left - 2) + " …"
    return lines(
        spread(styled(f" {who}", "bold"), Content(way), width),
        spread(Content(details), progress, width),
    )


def _tournament_row(desk: Tournaments, tournament: Tournament, owner: str, width: int) -> Content:
    note = "you are in" if tournament.is_playing(owner) else "tournament"
    field = counted(len(tournament.competitors), "player")
    about = " " + " · ".join((field, *tournament_words.terms(desk, tournament)))
    stage = Content(tournament_words.stage(tournament))
    return lines(
        spread(styled(f" {STAR} {tournament.name}", "bold"), Content(note), width),
        spread(Content(first_details(about, width - stage.cell_length - 1)), stage, width),
    )


def _progress(room: Room) -> str:
    match = room.match
    if room.vacant_seat is not None:
        return ""
    return "over" if match.outcome else f"move {match.last_number() + 1}"


def _person_row(visitor: Visitor, me: Visitor, width: int) -> Content:
    notes = (
        "you" if visitor is me else "",
        "guest" if visitor.is_guest else "",
        "moderator" if visitor.is_moderator else "",
        "bot" if visitor.is_bot else "",
        "muted" if visitor.owner in me.muted else "",
        visitor.doing,
    )
    mark = " ○ " if visitor.doing else " ● "
    who = Content.assemble(mark, (visitor.name, "bold"), (f" {visitor.tag}", "dim"))
    about = Content(", ".join(filter(None, notes)))
    return spread(who, about.truncate(max(width - who.cell_length - 1, 4), ellipsis=True), width)


def _caption(room: Room | None) -> Content:
    if room is None:
        example = styled(f"-t {list(GAMES)[-1]} --room tea", "bold $primary")
        return lines(
            "Open a table and wait for company,", "or with a friend, add this to ssh:", example
        )
    seen = room.snapshot(frozenset())
    watching = f" · {seen.watchers} watching" if seen.watchers else ""
    name = Content.assemble(
        ("Room ", "$text-muted"), (room.name, "bold"), (watching, "$text-muted")
    )
    return lines(name, _state(seen))


def _state(snapshot: Snapshot) -> str:
    names = announce.names_of(snapshot.players)
    if snapshot.outcome:
        return Reader(names=names).text(announce.headline(snapshot.outcome))
    if Presence.VACANT in snapshot.presence:
        return f"Open seat: {snapshot.rules.seats[snapshot.presence.index(Presence.VACANT)]}"
    if Presence.AWAY in snapshot.presence:
        return f"{names[snapshot.presence.index(Presence.AWAY)]} is away"
    return f"{names[snapshot.position.turn]} to move"


class LobbyScreen(Page):
    TITLE = "Lobby"
    CSS_PATH = "lobby.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-slim"), (60, "-narrow"), (76, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (32, "-tall")]
    BINDINGS = [
        bind("up", "up", "choose", shown=ARROWS),
        bind("down"),
        bind("left", "button(-1)"),
        bind("right", "button(1)"),
        Binding("w", "watch", "watch", tooltip="Only watch the chosen table", id="watch"),
        Binding("d", "decline", "decline", tooltip="Decline the chosen challenge", id="decline"),
        Binding(
            "c", "challenge", "challenge", tooltip="Challenge the chosen person", id="challenge"
        ),
        bind("new", label="new table", help="Open a new table"),
        Binding("t", "tournament", tooltip="Make a tournament"),
        Binding("f", "pair", tooltip="Play whoever wants the same game"),
        Binding("m", "moderate", "moderate", tooltip="Announce, ban, void a game, close the door"),
        Binding("y", "ssh_keys", "your keys", tooltip="Your SSH keys: link another, or drop one"),
        bind("back", label="home", help="The home screen"),
    ]

    def __init__(self) -> None:
        super().__init__()
        session = session_of(self)
        self._club, self._me = session.club, session.visitor
        self._buttons = [
            ActionLink("New table", "new"),
            ActionLink("Change name", "rename"),
            ActionLink("Quick game", "pair"),
            ActionLink("Standings", "standings"),
            ActionLink("New tournament", "tournament"),
        ]
        self._tables = LobbyList[Room | str]("Tables")
        """A tournament is listed by its name."""
        self._people = LobbyList[Visitor]("Here")
        self._preview = Preview(self.session)
        self._own_tables: list[Room] = []
        """The visitor's unfinished games, whether or not anyone is at them."""

    def body(self) -> ComposeResult:
        yield Horizontal(*self._buttons, id="buttons")
        with Horizontal():
            with Vertical(id="lists"):
                yield from (self._tables, self._people)
                if self._club.chat:
                    yield ChatBox(self._club.chat)
            yield Vertical(self._preview, Paragraph(id="caption"), id="preview")

    async def on_mount(self) -> None:
        await self._read_own_tables()
        self.redraw()
        self.set_focus(self._tables if self._tables.items else self._buttons[0])
        self._follow()

    def on_resize(self) -> None:
        self.redraw()

    async def _read_own_tables(self) -> None:
        with suppress(StoreTrouble):
            self._own_tables = await self._club.rooms.held_by(self._me)

    def _own_live_tables(self) -> list[Room]:
        return [room for room in self._club.rooms.live if self.session.owner in room.slot.owners]

    @work()
    async def _follow(self) -> None:
        """Stored games are read again only as one of the visitor's tables opens or closes."""
        live = self._own_live_tables()
        async for _ in club_updates(self._club):
            if live != (live := self._own_live_tables()):
                await self._read_own_tables()
            self.redraw()

    def redraw(self) -> None:
        me, tables, people = self._me, self._tables, self._people
        width = tables.size.width - 1
        rows = self._table_rows(width)
        others = {each.owner: each for each in self._club.people.here if each.owner != me.owner}
        everyone = {each: _person_row(each, me, width) for each in (me, *others.values())}
        none = Content(" None yet. Open the first one.")
        has_table, has_person = tables.show_items(rows, none), people.show_items(everyone)
        # If the chosen row has gone, Enter would lead to one that the visitor didn't choose.
        if (tables.has_focus and not has_table) or (people.has_focus and not has_person):
            self.set_focus(self._buttons[0])
        self.detail(*head_count(self._club))
        self._show_preview()
        for chat in self.query(ChatBox):
            chat.redraw()

    def _table_rows(self, width: int) -> dict[Room | str, Content]:
        """What waits for this visitor, then tournaments, the other tables, and past tournaments.

        Other people's games in a tournament are on its own screen.
        """
        me, desk = self._me, self._club.tournaments
        rooms = {room.slot.id: room for room in (*self._own_tables, *self._club.rooms.live)}
        ranked: list[tuple[float, Room | str, Content]] = [
            (_ENTER_ACTIONS.index(way), room, _table_row(room, way, width))
            for room in rooms.values()
            if me.owner in room.slot.owners or not room.record.table.tournament
            for way in [_enter_action(room, me)]
        ]
        past = [each for each in desk.all if each.state is TournamentState.FINISHED]
        for each in desk.all[: len(desk.all) - len(past[_PAST_TOURNAMENTS:])]:
            is_past = each.state is TournamentState.FINISHED
            rank = len(_ENTER_ACTIONS) if is_past else _ENTER_ACTIONS.index("join") - 0.5
            ranked.append((rank, each.name, _tournament_row(desk, each, me.owner, width)))
        return {item: row for _, item, row in sorted(ranked, key=lambda each: each[0])}

    @on(LobbyList.OptionHighlighted)
    def _show_preview(self) -> None:
        chosen, desk = self._tables.chosen, self._club.tournaments
        caption, room = self.query_one("#caption", Paragraph), self._chosen_room
        if tournament := isinstance(chosen, str) and desk.find(chosen):
            news = tournament_words.what_next(desk, tournament, counting=False)
            caption.show(lines(styled(tournament.name, "bold"), news))
            self._preview.show(feed_of(self._club).crosstable(tournament))
        else:
            caption.show(_caption(room))
            self._preview.show(room)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "moderate" or self._me.is_moderator

    def key_labels(self) -> dict[str, str]:
        room, on_people = self._chosen_room, self._people.has_focus
        way = _enter_action(room, self._me) if room and self._tables.has_focus else "open"
        return {
            "play": "profile" if on_people else "play" if way == "your move" else way,
            "watch": "watch" if way == "join" else "",
            "decline": "decline" if way == "accept" else "",
            "challenge": "challenge" if on_people and self._rival else "",
            "settings": "options" if self.size.width >= _ROOM_FOR_EVERY_KEY else "",
        }

    # Choosing.

    def action_button(self, step: int) -> None:
        """From a list, left is the first button and right the second."""
        at = next((n for n, button in enumerate(self._buttons) if button.has_focus), 0)
        self.set_focus(self._buttons[min(max(at + step, 0), len(self._buttons) - 1)])

    def action_down(self) -> None:
        """From the buttons to the tables, and on to the people."""
        below = (
            self._tables if self.focused in self._buttons and self._tables.items else self._people
        )
        if not below.has_focus:
            self.set_focus(below)
            below.highlighted = 0

    def action_up(self) -> None:
        if self._people.has_focus and self._tables.items:
            self.set_focus(self._tables)
        elif self.focused not in self._buttons:
            self.set_focus(self._buttons[0])

    # Going.

    async def on_option_list_option_selected(self, event: LobbyList.OptionSelected) -> None:
        if event.option_list is self._tables:
            await self.run_action("join")
        elif person := self._people.chosen:
            await self.parlour.open(ProfileScreen(person.owner, person.name))

    @on(events.Click, "Preview")
    async def _join_by_click(self) -> None:
        await self.run_action("join")

    @property
    def _chosen_room(self) -> Room | None:
        return chosen if isinstance(chosen := self._tables.chosen, Room) else None

    @property
    def _room(self) -> Room:
        if self._chosen_room is None:
            raise Refusal("Choose a table first.")
        return self._chosen_room

    @property
    def _rival(self) -> Visitor | None:
        chosen = self._people.chosen
        return chosen if chosen and chosen.owner != self.session.owner else None

    async def action_join(self, watching: bool = False) -> None:
        if isinstance(name := self._tables.chosen, str):
            await self.parlour.go(TournamentScreen(name))
            return
        place = await self._club.lobby.join(self._me, self._room, watching=watching)
        await self.parlour.go(self.parlour.table(place))

    async def action_watch(self) -> None:
        await self.action_join(watching=True)

    def action_decline(self) -> None:
        self._room.decline(self._me)

    async def action_challenge(self) -> None:
        if not (self._people.has_focus and self._rival):
            raise Refusal("Go down to the people who are here, and choose one to challenge.")
        await self.parlour.open(TermsScreen(rival=(self._rival.owner, self._rival.name)))

    async def action_new(self) -> None:
        await self.parlour.open(TermsScreen())

    async def action_tournament(self) -> None:
        if self._me.is_guest:
            raise Refusal("Only a member can make a tournament. Come with an SSH key.")
        await self.parlour.open(NewTournamentScreen())

    async def action_pair(self) -> None:
        await self.parlour.open(TermsScreen(pairing=True))

    async def action_rename(self) -> None:
        await self.parlour.open(RenameScreen())

    async def action_ssh_keys(self) -> None:
        self._club.linking.keys_of(self._me)  # A guest is told why there are none.
        await self.parlour.open(KeysScreen())

    async def action_moderate(self) -> None:
        await self.parlour.open(ModerateScreen())

    async def action_standings(self) -> None:
        await self.parlour.open(StandingsScreen())
