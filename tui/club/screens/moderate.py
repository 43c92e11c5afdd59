"""A moderator's screens. What is done to one person is in their profile."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.content import Content

from core.club.chat import MESSAGE_LIMIT
from core.club.moderation import Moderator
from core.club.ratings import RatedResult
from tui.club import reports
from tui.club.screens.choices import Choices, ChoicesScreen, QuestionScreen
from tui.club.screens.hosted import session_of
from tui.club.screens.keys import code_in_words
from tui.club.screens.profile import ProfileScreen
from tui.screens.reading import LogScreen
from tui.widgets.text import lines

_LISTED = 200


class ModerateScreen(ChoicesScreen):
    TITLE = "Lobby › Moderate"

    def __init__(self) -> None:
        super().__init__()
        session = session_of(self)
        self._club, self._moderator = session.club, Moderator(session.club, session.visitor)

    async def choices(self) -> Choices:
        moderator, admits = self._moderator, self._club.door.admits
        self.introduce(lines(*moderator.status()))
        return [
            ("Announce something to everyone", self._announce),
            ("People: kick, ban, lift a ban, or replace a lost key", self._people),
            ("Void a rated game", self._void),
            (
                "Turn guests off: nobody without a key" if admits.guests else "Turn guests on",
                partial(self._switch, moderator.guests, not admits.guests),
            ),
            (
                "Turn newcomers off: members only" if admits.newcomers else "Turn newcomers on",
                partial(self._switch, moderator.newcomers, not admits.newcomers),
            ),
            ("Invite one newcomer", self._invite),
            ("Read the log", self._read_log),
        ]

    async def _announce(self) -> None:
        say = self._moderator.say
        await self.parlour.open(QuestionScreen("Announce", "send to all", MESSAGE_LIMIT, say))

    async def _people(self) -> None:
        await self.parlour.open(RollScreen(self._moderator))

    async def _void(self) -> None:
        await self.parlour.open(VoidScreen(self._moderator))

    async def _switch(self, switch: Callable[[bool], Awaitable[str]], on: bool) -> None:
        await switch(on)
        await self.say("")

    async def _invite(self) -> None:
        seconds = self._club.limits.moderators_code_seconds
        await self.say(code_in_words(await self._moderator.invite(), "have them", seconds))

    async def _read_log(self) -> None:
        await self.parlour.open(LogScreen(reports.log(await self._moderator.log(_LISTED))))


class RollScreen(ChoicesScreen):
    TITLE = "Lobby › Moderate › People"

    def __init__(self, moderator: Moderator) -> None:
        super().__init__()
        self._moderator = moderator

    async def choices(self) -> Choices:
        roll = self._moderator.roll()
        more = f" The command mod members lists all {len(roll):,}." if len(roll) > _LISTED else ""
        self.introduce(f"Enter opens a profile.{more}")
        return [
            (
                Content.assemble(each.name, (f" {each.tag}  {', '.join(each.marks)}", "dim")),
                partial(self._open, each.owner, each.name),
            )
            for each in roll[:_LISTED]
        ]

    async def _open(self, owner: str, name: str) -> None:
        await self.parlour.open(ProfileScreen(owner, name))


class VoidScreen(ChoicesScreen):
    TITLE = "Lobby › Moderate › Void"

    def __init__(self, moderator: Moderator) -> None:
        super().__init__()
        self._moderator = moderator

    async def choices(self) -> Choices:
        results = await self._moderator.results()
        about = "The latest rated games. Enter voids one, as if it had never been played."
        self.introduce(about if results else "There is no rated game to void.")
        return [
            (
                f"{reports.when(each.time)}  {self._moderator.describe(each)}",
                partial(self._ask, each),
            )
            for each in results
        ]

    async def _ask(self, result: RatedResult) -> None:
        async def void() -> None:
            await self.say(await self._moderator.void(result.id))

        await self.ask("Void this game? It can't be undone.", void)
