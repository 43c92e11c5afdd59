"""A chat on screen: its last lines, and a field to add one."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import cast

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Input

from core.club.chat import MESSAGE_LIMIT, Chat, ChatLine
from core.club.visitor import marked
from core.model.game import Refusal
from core.model.text import folded, quoted
from core.table.place import Place
from tui.club.screens.hosted import session_of
from tui.screens.page import Parlour
from tui.widgets.text import Paragraph, TextField, lines, styled

_SECONDS_BETWEEN_UPDATES = 0.3


class _ChatField(TextField):
    BINDINGS = [
        Binding("enter", "submit", "send", tooltip="Send the message"),
        Binding("tab,escape", "leave", "leave the chat", tooltip="Leave the chat", id="leave-chat"),
        Binding("up", "scroll_chat(-1)", "scroll", tooltip="Earlier lines", key_display="↑↓"),
        Binding("down", "scroll_chat(1)", tooltip="Later lines"),
    ]

    def action_scroll_chat(self, lines: int) -> None:
        self.query_ancestor(ChatBox).query_one(VerticalScroll).scroll_relative(y=lines)

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.screen.set_class(_has_focus, "-chatting")

    def action_leave(self) -> None:
        self.query_ancestor(ChatBox).leave()


class ChatBox(Vertical):
    BORDER_TITLE = "Chat"

    def __init__(self, chat: Chat, place: Place | None = None) -> None:
        """`place` is the visitor's, if the chat is a table's."""
        super().__init__()
        self._session, self._chat, self._place = session_of(self), chat, place
        self._lines = Paragraph()
        self._field = _ChatField(
            placeholder="Tab to chat", max_length=MESSAGE_LIMIT, select_on_focus=False
        )
        self.leave: Callable[[], object] = self._field.blur

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._lines, can_focus=False)
        yield self._field

    def on_mount(self) -> None:
        self.screen.add_class("-with-chat")
        self.query_one(VerticalScroll).anchor()
        self._follow()

    def enter(self) -> None:
        """Leaving gives the focus back to whatever has it now."""
        self.leave = partial(self.screen.set_focus, self.screen.focused)
        self.screen.set_focus(self._field)

    @work()
    async def _follow(self) -> None:
        async for _ in self._chat.changes:
            self.redraw()
            await asyncio.sleep(_SECONDS_BETWEEN_UPDATES)

    def _heard(self) -> list[ChatLine]:
        playing = bool(self._place and self._place.seats)
        return self._chat.heard_by(self._session.visitor.muted, playing=playing)

    def redraw(self) -> None:
        self._lines.show(lines(*map(self._line, self._heard())))

    def _line(self, remark: ChatLine) -> Content:
        session, speaker = self._session, remark.speaker
        color = "$primary" if speaker.owner == session.owner else "$secondary"
        tag = speaker.tag if session.club.people.needs_tag(speaker) else ""
        office = " (moderator)" if speaker.is_moderator else marked("", speaker.is_bot)
        loudness = "bold $warning" if remark.is_announcement else ""
        said = styled(remark.text, "$text-muted" if remark.for_watchers else loudness)
        who = Content.assemble((speaker.name, f"bold {color}"), (tag + office, "$text-muted"))
        return Content.assemble(who, ": ", said)

    @on(Input.Submitted)
    async def _send(self, event: Input.Submitted) -> None:
        """A refused message stays in the field."""
        event.stop()
        command, _, name = event.value.strip().partition(" ")
        with cast(Parlour, self.app).complaining():
            if command in ("/mute", "/unmute"):
                await self._mute(name, muted=command == "/mute")
            elif command.startswith("/") and command[1:].isalpha():
                raise Refusal("The chat's commands are /mute NAME and /unmute NAME.")
            else:
                place = self._place
                aside = bool(place and not place.seats and not place.snapshot.outcome)
                self._chat.say(self._session.visitor, event.value, for_watchers=aside)
            self._field.clear()
            self.query_one(VerticalScroll).anchor()
            self.redraw()

    async def _mute(self, name: str, *, muted: bool) -> None:
        """If two people have that name and no tag is given, it means the one who spoke last."""
        session = self._session
        speakers = [remark.speaker for remark in reversed(self._chat.heard_by(()))]
        for other in (*speakers, *session.club.people.here):
            names = (folded(other.name), folded(other.name + other.tag))
            if folded(name.replace(" #", "#")) in names and other.owner != session.owner:
                await session.club.people.mute(session.visitor, other.owner, muted=muted)
                self.notify(f"{other.name} is {'muted' if muted else 'heard again'}.", markup=False)
                return
        raise Refusal(f"Nobody else here is called {quoted(name)}.")
