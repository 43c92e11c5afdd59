"""Line-by-line play over SSH, for screen readers."""

import asyncio

from textual import events
from textual.message import Message

from core.model.game import Refusal
from tui.club.commands import NOT_PLAIN, SshCommand
from tui.club.plain_tournament import PlainTournament
from tui.club.session import VisitorSession
from tui.drawing.canvas import glyphs
from tui.plain.console import Console
from tui.plain.game import PlainGame
from tui.plain.learning import by_line
from tui.ssh.terminal import RemoteTerminal

_LINE_LIMIT = 200


class VisitorsConsole(Console):
    """The client's terminal is raw, so the echo and the editing are done here."""

    def __init__(self, terminal: RemoteTerminal, keys: asyncio.Queue[Message]) -> None:
        self._terminal, self._keys = terminal, keys
        self.is_attended = True

    def write(self, text: str) -> None:
        if not self._terminal.stalled:
            self._terminal.write(text.replace("\n", "\r\n"))

    def remark(self, text: str) -> None:
        self.write(f"{text}\n")

    async def read(self, prompt: str, *, hidden: bool) -> str | None:
        self.write(f"{prompt} ")
        typed = ""
        while True:
            await asyncio.sleep(self._terminal.effort.spend(1))
            match await self._keys.get():
                case events.Key(key="enter" | "ctrl+c" | "ctrl+d" as key):
                    self.write("\n")
                    return typed.strip() if key == "enter" else None
                case events.Key(key="backspace"):
                    typed, echo = typed[:-1], "\b \b" * len(glyphs(typed[-1:]))
                case events.Key(character=str(text)) | events.Paste(text=text):
                    echo = "".join(filter(str.isprintable, text))[: _LINE_LIMIT - len(typed)]
                    typed += echo
                case _:
                    continue
            self.write("" if hidden else echo)


async def play_plain(session: VisitorSession, command: SshCommand, console: Console) -> None:
    if command.tournament:
        await PlainTournament(session, command.tournament, console).play()
        return
    if command.request:
        await by_line(session, command.request, console)
        return
    if game := command.game:
        record, slot = await session.open_game(game, session.visitor.name)
    elif room := session.club.tournaments.game_of(session.owner):
        await PlainTournament(session, room.record.table.tournament, console).play()
        return
    elif (entry := await session.unfinished()).summary.table.room:
        raise Refusal(NOT_PLAIN)
    else:
        record, slot = entry.open()
    if slot is None:
        await session.club.lobby.require_space(session.visitor)
    place = session.sit_down(record, slot, paced=False, sees_all=bool(game and game.sees_all))
    session.visitor.doing = f"playing {record.match.rules.name.title()}"
    await PlainGame(session, place, console).play()
