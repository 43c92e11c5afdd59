"""One visitor: their ratings, their recent games, and what can be done about them."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content

from core.catalog import GAMES
from core.club.moderation import Moderator
from core.model.text import counted
from core.storage.store import StoredGame
from core.table import contest
from tui.club.screens.forms import TermsScreen
from tui.club.screens.hosted import session_of
from tui.club.screens.keys import code_in_words
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.form import Heading
from tui.widgets.links import ActionLink
from tui.widgets.lists import ScrollingText
from tui.widgets.text import Paragraph, lines, styled

_RESULTS = {"win": ("won ", "$success"), "loss": ("lost", "$error")}


class ProfileScreen(Page):
    CSS_PATH = "profile.tcss"
    BINDINGS = [
        bind("left", "app.focus_previous", "choose", help="The other button", shown="←→"),
        bind("right", "app.focus_next", help="The other button"),
        Binding("c", "challenge", "challenge", tooltip="Challenge them to a game"),
        Binding("m", "mute", tooltip="Mute them, or hear them again"),
    ]

    def __init__(self, owner: str, name: str) -> None:
        super().__init__()
        session = session_of(self)
        self._club, self._me = session.club, session.visitor
        self._owner, self._their_name = owner, name
        self._tag = self._club.tag_of(owner)
        self.name_it("Lobby", name)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("challenge", "mute") or self._owner != self.session.owner

    def body(self) -> ComposeResult:
        with ScrollingText(can_focus=self._owner == self.session.owner):
            yield Paragraph(id="who")
            if self._owner != self.session.owner:
                yield Horizontal(
                    ActionLink("Challenge", "challenge"), ActionLink("Mute", "mute", id="mute")
                )
                if self._me.is_moderator:
                    yield from (Horizontal(*_moderators_links()), Paragraph(id="code"))
            yield from (Heading("Ratings"), Paragraph(id="ratings"))
            yield from (Heading("Recent games with people"), Paragraph(id="recent"))

    async def on_mount(self) -> None:
        store = self._club.store
        with self.parlour.complaining():
            ratings = [await self._rating(game) for game in GAMES]
            self.query_one("#ratings", Paragraph).show(lines(*ratings))
            recent = await store.soon(lambda: [*map(_game_line, store.recent_games(self._owner))])
            none = styled("None yet.", "$text-muted")
            self.query_one("#recent", Paragraph).show(lines(*recent) or none)

    async def _rating(self, game: str) -> Content:
        store = self._club.store
        standing = await store.soon(store.standing, self._owner, game)
        mine, theirs = await store.soon(store.head_to_head, self.session.owner, self._owner, game)
        return Content.assemble(
            f"{game.title():12}",
            (f"{standing.rating if standing.games else '-'!s:7}", "bold $primary"),
            (f"{counted(standing.games, 'rated game'):18}", "$text-muted"),
            f"you {mine:g}, they {theirs:g}" if mine or theirs else "",
        )

    def redraw(self) -> None:
        windows = self._club.people.windows_of(self._owner)
        doing = (windows[0].doing or "here") if windows else "not here now"
        member = self._club.members[self._owner]
        marks = {
            "a guest": self._owner not in self._club.members,
            "a bot": member.bot,
            "a moderator": any(window.is_moderator for window in windows),
            "banned": member.banned,
        }
        words = ", ".join([*filter(marks.get, marks), doing])
        about = styled(f" {self._tag}  {words}", "$text-muted")
        self.query_one("#who", Paragraph).show(styled(self._their_name, "bold") + about)
        for link in self.query("#mute").results(ActionLink):
            link.show("Unmute" if self._owner in self._me.muted else "Mute")
        for link in self.query("#ban").results(ActionLink):
            link.show("Lift the ban" if member.banned else "Ban")

    async def action_challenge(self) -> None:
        await self.parlour.open(TermsScreen(rival=(self._owner, self._their_name)))

    async def action_mute(self) -> None:
        await self._club.people.mute(self._me, self._owner, muted=self._owner not in self._me.muted)
        self.redraw()

    async def action_kick(self) -> None:
        await self.ask(f"Kick {self._their_name} {self._tag}?", partial(self._act, Moderator.kick))

    async def action_ban(self) -> None:
        if self._club.members.is_banned(self._owner):
            await self._act(Moderator.unban)
        else:
            question = f"Ban {self._their_name} {self._tag}?"
            await self.ask(question, partial(self._act, Moderator.ban))

    async def action_link(self) -> None:
        code = await Moderator(self._club, self._me).link(self._tag)
        seconds = self._club.limits.moderators_code_seconds
        self.query_one("#code", Paragraph).show(code_in_words(code, "have them", seconds))

    async def _act(self, act: Callable[[Moderator, str], Awaitable[str]]) -> None:
        self.notify(await act(Moderator(self._club, self._me), self._tag), markup=False)
        self.redraw()


def _moderators_links() -> list[ActionLink]:
    return [
        ActionLink("Kick", "kick"),
        ActionLink("Ban", "ban", id="ban"),
        ActionLink("Lost key", "link"),
    ]


def _game_line(entry: StoredGame) -> Content:
    record, _ = entry.open()
    return Content.assemble(
        (f"{entry.date[:10]}  ", "$text-muted"),
        f"{record.match.rules.name.title():12}",
        _RESULTS.get(entry.result, ("drew", "")),
        f" against {record.players[1 - (entry.seat or 0)]}",
        ("" if contest.is_rated(record) else ", not rated", "$text-muted"),
    )
