"""A member's SSH keys: a code for another one, a code from another one, and dropping one."""

from functools import partial

from textual.content import Content

from core.model.game import Refusal
from core.model.text import counted
from tui.club.screens.choices import Choices, ChoicesScreen, QuestionScreen
from tui.club.screens.hosted import session_of
from tui.widgets.text import lines, styled

_LONGEST_CODE = 30


def code_in_words(code: str, who: str, seconds: float) -> Content:
    hours, minutes = divmod(round(seconds / 60), 60)
    within = counted(hours, "hour") if hours else counted(minutes, "minute")
    return lines(
        f"Within {within}, {who} add this to the ssh command:",
        styled(f"link {code}", "bold $primary"),
        styled("It works once, for anyone who has it.", "$text-muted"),
    )


class KeysScreen(ChoicesScreen):
    TITLE = "Lobby › Your SSH keys"

    def __init__(self) -> None:
        super().__init__()
        session = session_of(self)
        self._club, self._me = session.club, session.visitor

    async def choices(self) -> Choices:
        me = self._me
        self.introduce(f"Each of these keys logs in as {me.title}, with your games and ratings.")
        return [
            ("Add another computer's key: make a code", self._make_code),
            ("Join this key to another member: type their code", self._ask_for_code),
            *(
                (f"{'In use' if key == me.key else 'Drop  '} {key}", partial(self._drop, key))
                for key in self._club.linking.keys_of(me)
            ),
        ]

    async def _make_code(self) -> None:
        code = await self._club.linking.new_code(self._me)
        seconds = self._club.limits.code_seconds
        await self.say(code_in_words(code, "on the other computer,", seconds))

    async def _ask_for_code(self) -> None:
        question = "The code from your other computer"
        await self.parlour.open(QuestionScreen(question, "join", _LONGEST_CODE, self._join))

    async def _join(self, code: str) -> None:
        club, me = self._club, self._me

        async def join() -> None:
            """It closes this window, so it can't be one of the window's own tasks."""
            try:
                await club.linking.join(me, code)
            except Refusal as refusal:
                me.mention(str(refusal))

        await club.linking.check(me, code)
        club.chores.start(join())

    async def _drop(self, key: str) -> None:
        me = self._me

        async def drop() -> None:
            words = await self._club.linking.drop(me, key)
            if key == me.key:
                me.dismiss(words)
            else:
                await self.say(words)

        is_refused = key == me.key and not me.is_bot
        await (drop() if is_refused else self.ask(f"Drop the key {key[:19]}…?", drop))
