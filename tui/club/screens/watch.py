"""The screen for a projector: live boards and standings. It needs no key, and seats nobody."""

import asyncio
import time
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from core.catalog import GAMES
from core.club.club import Club
from core.club.room import Room
from core.club.tournaments.tournament import Tournament, TournamentState
from core.club.visitor import Visitor, read_room
from core.model.game import Refusal
from core.model.text import counted, quoted
from core.table import contest
from tui.club import tournament_words
from tui.club.screens.hosted import head_count, session_of
from tui.club.screens.rounds import RoundsScreen
from tui.club.wall import frame
from tui.club.wall.feed import Crosstable, Exhibit, feed_of
from tui.club.wall.frame import Frame, Tidings, WallPlan
from tui.club.wall.posters import Poster
from tui.drawing.boards.view import Size
from tui.drawing.canvas import Canvas
from tui.drawing.output import changes
from tui.drawing.theme import Look
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.painted import Painted

_PAGE_SECONDS, _ANNOUNCEMENT_SECONDS, _CEREMONY_SECONDS = 8, 60, 300
_RESTING_SECONDS = 0.8
"""Between frames that have no board."""


class Showing(NamedTuple):
    """What a wall has to show just now, whatever its size."""

    title: str
    details: tuple[str, ...]
    tidings: Tidings
    games: tuple[Exhibit, ...] = ()
    table: Crosstable | None = None
    poster: Poster | None = None
    me: str = ""


class Wall(Painted):
    """Left alone, it follows the liveliest games and turns the pages of the standings."""

    DEFAULT_CSS = "Wall { height: 1fr; }"
    difference = staticmethod(lru_cache(64)(changes))

    def __init__(self, showing: Callable[[], Showing]) -> None:
        super().__init__(self._paint)
        self._feed, self._showing = feed_of(session_of(self).club), showing
        self._chosen, self.is_zoomed = "", False
        """A board is chosen by its title, so the choice lasts from one round to the next."""
        self._turned_to: int | None = None
        self.frame: Frame | None = None
        self._look: Look | None = None

    @property
    def chosen(self) -> Exhibit | None:
        return next((each for each in self._showing().games if each.title == self._chosen), None)

    @property
    def has_pages(self) -> bool:
        shown = self.frame
        if not (shown and shown.table and shown.plan.sheet):
            return False
        return len(shown.table.placings) > shown.plan.sheet.page_length

    @property
    def is_steered(self) -> bool:
        return bool(self.chosen) or self._turned_to is not None

    def step(self, boards: int) -> None:
        """The first step chooses the first board that is in sight."""
        titles = [each.title for each in self._showing().games]
        if self._chosen in titles:
            self._chosen = titles[(titles.index(self._chosen) + boards) % len(titles)]
        elif in_sight := (self.frame and self.frame.games) or self._showing().games:
            self._chosen = in_sight[0].title

    def zoom(self, title: str = "") -> None:
        self._chosen = title or self._chosen
        self.step(0)
        self.is_zoomed = not self.is_zoomed

    def turn(self, pages: int) -> None:
        if self.frame and self.has_pages:
            self._turned_to = self.frame.page + pages

    def let_go(self) -> None:
        if not self.is_zoomed:
            self._chosen, self._turned_to = "", None
        self.is_zoomed = False

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        showing, size, chosen = self._showing(), Size(width, height), self.chosen
        self.is_zoomed = self.is_zoomed and chosen is not None
        games = (chosen,) if chosen and self.is_zoomed else showing.games
        rules = frozenset(each.still.record.match.rules for each in games)
        plan = frame.plan_for(size, look, showing.tidings, showing.table, rules, len(games))
        if self.is_zoomed and not plan.grid.places:  # On a phone, it takes the standings' place.
            plan = frame.plan_for(size, look, showing.tidings, None, rules, 1)
        if (count := plan.grid.places) and chosen:
            first = games.index(chosen) // count * count
            games = games[first : first + count]
        else:
            games = tuple(self._feed.liveliest(showing.title, games, count))
        self._feed.put_on_show(games)
        before = self.frame, self._look, Size(self.canvas.width, self.canvas.height)
        self._look = look
        self.frame = Frame(
            plan,
            showing.tidings,
            showing.table,
            self._page(showing, plan),
            showing.me,
            games,
            self._chosen,
            showing.poster,
        )
        return (
            self.canvas
            if before == (self.frame, look, size)
            else frame.paint(self.frame, size, look)
        )

    def _page(self, showing: Showing, plan: WallPlan) -> int:
        """A player stays on the page that has their name."""
        if not (showing.table and plan.sheet):
            return 0
        placings, length = showing.table.placings, plan.sheet.page_length
        page = self._turned_to
        if page is None and showing.me:
            page = [each.competitor.owner for each in placings].index(showing.me) // length
        if page is None:
            page = int(time.monotonic() / _PAGE_SECONDS)
        return page % max(1, -(-len(placings) // length))


async def subject_named(club: Club, visitor: Visitor, typed: str) -> str | Room:
    """A tournament's name, or else a room. It is empty for the whole club."""
    name = typed and read_room(typed)
    if not name or club.tournaments.find(name):
        return name
    live = (each for each in club.rooms.live if each.name == name)
    if room := next(live, None) or await club.rooms.named(visitor, name):
        return room
    raise Refusal(
        f"There is no tournament or room {quoted(typed)}. Leave it out to see what is on."
    )


class WatchScreen(Page):
    BINDINGS = [
        bind("left", "step(-1)", "board", help="The board before", shown="←→"),
        bind("right", "step(1)", help="The next board"),
        bind("up", "turn(-1)", "standings", help="The standings' page before", shown="↑↓"),
        bind("down", "turn(1)", help="The standings' next page"),
        bind("top", "turn(-1)", help="The standings' page before"),
        bind("bottom", "turn(1)", help="The standings' next page"),
        bind("play", label="enlarge", help="Enlarge the chosen board, or show them all"),
        Binding("r", "rounds", "rounds", tooltip="Every round's games and results", id="rounds"),
        bind("back", label="back"),
    ]

    def __init__(self, subject: str | Room) -> None:
        super().__init__()
        self.club, self._subject = session_of(self).club, subject
        self._feed = feed_of(self.club)
        self._followed, self._followed_at = "", 0.0
        self._labels: dict[str, str] = {}
        self.now = self.showing()
        self.wall = Wall(lambda: self.now)
        self._name_it()

    def body(self) -> ComposeResult:
        yield Container(self.wall)  # Or Textual would render the wall whenever a bar changes.

    def on_mount(self) -> None:
        self._follow()

    @work()
    async def _follow(self) -> None:
        await self.drawn.wait()
        while True:
            if self.is_active:
                async with self._feed.turn():
                    self.redraw()
                if (now := self.tournament) and now.state is TournamentState.PLAYING:
                    await self._feed.read_back(now.rounds[-1])
            await asyncio.sleep(max(self._feed.pause(), 0 if self.now.games else _RESTING_SECONDS))

    def redraw(self) -> None:
        """The two bars change in different frames, or Textual would render all between them."""
        self.now = self.showing()
        self.wall.redraw()
        if self._labels != (labels := self.key_labels()):
            self._labels = labels
            self.refresh_bindings()
        else:
            self._name_it()

    def _name_it(self) -> None:
        self.name_it("Club", self.now.title)
        self.detail(*self.now.details)

    # What is on.

    @property
    def tournament(self) -> Tournament | None:
        return self.now.table.tournament if self.now.table else None

    def showing(self) -> Showing:
        if isinstance(room := self._subject, Room):
            showing = self._of_room(room)
        elif tournament := self.club.tournaments.find(room or self._main_event()):
            showing = self._of_tournament(tournament)
        elif room:
            poster = Poster(room, tuple(GAMES), ("This tournament was cancelled.",))
            showing = Showing(room, (), Tidings(), poster=poster)
        else:
            showing = self._of_club()
        text, made_at = self.club.announcement or ("", 0)
        if text and time.monotonic() < made_at + _ANNOUNCEMENT_SECONDS:
            return showing._replace(tidings=showing.tidings._replace(announcement=text))
        return showing

    def _main_event(self) -> str:
        """One that is being played is followed to its end, and its winners stay up a while."""
        states = {each.name: each.state for each in self.club.tournaments.all}
        playing = [name for name in states if states[name] is TournamentState.PLAYING]
        if playing:
            self._followed = self._followed if self._followed in playing else playing[0]
            self._followed_at = time.monotonic()
        if self._followed in states and time.monotonic() < self._followed_at + _CEREMONY_SECONDS:
            return self._followed
        if self._games_in_play():
            return ""
        return next((name for name in states if states[name] is TournamentState.OPEN), "")

    def _games_in_play(self) -> list[Room]:
        return [room for room in self.club.rooms.live if room.vacant_seat is None]

    def _of_club(self) -> Showing:
        every, rooms = self.club.tournaments.all, self._games_in_play()
        names = (each.name for each in every if each.state is TournamentState.OPEN)
        news = next((f"{name} is open: join it in the lobby." for name in names), "")
        if rooms:
            tidings = Tidings(general=news or f"{counted(len(rooms), 'game')} at the club.")
            return Showing("", head_count(self.club), tidings, self._feed.tables(rooms))
        lines = "Games and tournaments appear here as they begin.", "Open a table in the lobby."
        poster = Poster("Parlour", tuple(GAMES), lines)
        return Showing("", head_count(self.club), Tidings(), poster=poster)

    def _of_room(self, room: Room) -> Showing:
        """A room that closes stays up, until its name is in use again."""
        if room not in (live := self.club.rooms.live):
            self._subject = room = next((each for each in live if each.name == room.name), room)
        rules, clock, _ = room.terms
        news = contest.standing(room.record) if contest.has_rounds(room.match) else ""
        news = news if room.vacant_seat is None else "Waiting for a player."
        details = rules.name.title(), str(clock or ""), *rules.describe()
        return Showing(room.name, details, Tidings(general=news), self._feed.tables([room]))

    def _of_tournament(self, tournament: Tournament) -> Showing:
        desk, name = self.club.tournaments, tournament.name
        table, terms = self._feed.crosstable(tournament), tournament_words.terms(desk, tournament)
        tidings = Tidings(general=tournament_words.what_next(desk, tournament))
        showing = Showing(name, (tournament_words.stage(tournament), *terms), tidings, table=table)
        if tournament.state is TournamentState.PLAYING:
            return showing._replace(games=self._feed.round(table, len(tournament.rounds)))
        if tournament.state is TournamentState.FINISHED:
            return showing
        lines = (
            " · ".join(terms),
            f"{counted(tournament.round_count, 'round')}, if it starts now."
            if len(tournament.competitors) > 1
            else "",
            f"{self.club.members.name_of(tournament.maker)} or a moderator will start it.",
            *self.how_to_join(tournament),
        )
        return showing._replace(poster=Poster(name, (tournament.game,), lines))

    def how_to_join(self, tournament: Tournament) -> tuple[str, str]:
        name = tournament.name
        if tournament_words.can_join(tournament):
            return "Players join in the lobby, or add this to ssh -t:", f"tournament join {name}"
        return "Bots join with:", f"parlour connect bot:FILE --tournament {name} -- ssh HOST"

    # Keys.

    def key_labels(self) -> dict[str, str]:
        wall, games, now = self.wall, self.now.games, self.tournament
        is_hidden = bool(games and wall.frame and not wall.frame.games)
        has_boards = len(games) > 1 or is_hidden or wall.is_zoomed
        return {
            "left": "board" if has_boards else "",
            "up": "standings" if wall.has_pages else "",
            "play": "" if not has_boards else "all boards" if wall.is_zoomed else "enlarge",
            "rounds": "rounds" if now and now.rounds else "",
            "back": "back" if wall.is_steered else "",
        }

    def action_step(self, boards: int) -> None:
        self.wall.step(boards)
        self.redraw()

    def action_turn(self, pages: int) -> None:
        self.wall.turn(pages)
        self.redraw()

    async def action_play(self) -> None:
        self.wall.zoom()
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        x, y = event.screen_offset - self.wall.region.offset
        if isinstance(title := self.wall.canvas.target_at(x, y), str):
            self.wall.zoom(title)
            self.redraw()

    async def action_rounds(self) -> None:

        if not (self.tournament and self.tournament.rounds):
            raise Refusal("No round has been played here.")
        await self.parlour.open(RoundsScreen(self.tournament))

    async def action_back(self) -> None:
        self.wall.let_go()
        self.redraw()
