"""Referees one game between two TCP clients, at a table that the host can watch."""

import asyncio
import errno
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Self

from core.games.omok.protocols.classic import wire
from core.games.omok.protocols.classic.wire import LINE_LIMIT, MOST_REFUSALS
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.system import network_fault
from core.table.place import Place
from core.table.table import Table

_LINGER_SECONDS = 1.0


class _Fault(Enum):
    """What a connection can do other than send a line: a forfeit's reason, and its words."""

    GONE = ("disconnect", "disconnected")
    TOO_LONG = ("illegal", f"sent a line of more than {LINE_LIMIT:,} bytes")


@dataclass(eq=False)
class _Client:
    writer: asyncio.StreamWriter
    place: Place
    color: Stone
    refusals: int = 0
    gone: asyncio.Event = field(default_factory=asyncio.Event)

    def send(self, *lines: wire.ServerLine) -> None:
        wire.send(self.writer, *lines)


class Server:
    def __init__(self, table: Table, move_seconds: float | None) -> None:
        self.port = 0
        self._where = ""
        self._table = table
        self._move_seconds = move_seconds
        self._clients: list[_Client] = []
        self._started = asyncio.Event()
        self._heard: asyncio.Queue[tuple[_Client, str | _Fault]] = asyncio.Queue()
        self._connections: dict[asyncio.Task[None], asyncio.StreamWriter] = {}

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[Self]:
        try:
            listener = await asyncio.start_server(self._accept, host, port)
        except (OSError, UnicodeError) as error:
            taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
            advice = " Choose another with --port." if taken else ""
            raise Refusal(
                f"Can't listen on {host}:{port}: {network_fault(error)}.{advice}"
            ) from error
        self.port = listener.sockets[0].getsockname()[1]
        self._where = f"Listening on {host}:{self.port}."
        self._say(f"{self._where} The first client plays Black.")
        try:
            yield self
        finally:
            listener.close()
            if self._started.is_set() and self._table.match.outcome is None:
                self._tell_both(wire.Message("The host has stopped the game."))
            for task, writer in list(self._connections.items()):
                writer.close()
                task.cancel()
            await asyncio.gather(*self._connections, return_exceptions=True)

    async def until_full(self) -> None:
        await self._started.wait()

    async def play(self) -> None:
        """Returns once both clients have been told how their game ended."""
        for client in self._clients:
            client.send(wire.Welcome(client.color))
        await self._table.save()
        while (outcome := self._table.match.outcome) is None:
            await self._turn(self._clients[self._table.match.position.turn])
        if outcome.winner is None:
            self._tell_both(wire.Message("The board is full, so the game is drawn."), wire.Draw())
            return
        if self._table.match.ruling:
            self._tell_both(wire.Message(f"{outcome.detail}."))
        self._tell_both(wire.Win(Stone(outcome.winner)))

    async def until_clients_leave(self) -> None:
        """Closing first could lose the last lines. After a draw it would crash a Java client."""
        outcome = self._table.match.outcome
        won = outcome is not None and outcome.winner is not None
        for client in self._clients if won else ():
            with suppress(OSError):
                client.writer.write_eof()
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS if won else None):
                for client in self._clients:
                    await client.gone.wait()

    async def _turn(self, mover: _Client) -> None:
        revision = self._table.revision
        prompt = wire.Enter(f"your move as row,col ({mover.color.label}):")
        mover.send(prompt)
        self._clients[mover.color.other].send(wire.Message(f"Waiting for {mover.color.label}."))
        seconds = self._move_seconds
        deadline = seconds and asyncio.get_running_loop().time() + seconds
        while self._table.revision == revision:
            try:
                async with asyncio.timeout_at(deadline):
                    client, heard = await self._heard.get()
            except TimeoutError:
                await self._forfeit(mover, "timeout", f"took more than {seconds:g} s to move")
                return
            if isinstance(heard, _Fault):
                await self._forfeit(client, *heard.value)
            elif client is not mover:
                await self._refuse(client, "It is not your turn, so that line was ignored.")
            else:
                try:
                    await self._move(mover, heard)
                except Refusal as refusal:
                    await self._refuse(mover, str(refusal), prompt)

    async def _move(self, mover: _Client, text: str) -> None:
        await mover.place.play(text, self._table.revision)
        board = self._table.match.position
        assert isinstance(board, Board)
        mover.refusals = 0
        self._tell_both(wire.ValidMove(mover.color, board.placed[-1]))

    async def _refuse(self, client: _Client, why: str, *then: wire.ServerLine) -> None:
        client.refusals += 1
        client.send(wire.Message(why))
        if client.refusals < MOST_REFUSALS:
            client.send(*then)
            self._say(f"{client.color.label} was refused: {why}")
        else:
            await self._forfeit(client, "illegal", f"was refused {MOST_REFUSALS} times in a row")

    async def _forfeit(self, client: _Client, reason: str, words: str) -> None:
        await client.place.forfeit(reason, f"{client.color.label} {words}")

    def _tell_both(self, *lines: wire.ServerLine) -> None:
        for client in self._clients:
            client.send(*lines)

    def _seats_changed(self, remark: str) -> None:
        black, white = (color.label if color < len(self._clients) else "" for color in Stone)
        self._table.record = replace(self._table.record, players=(black, white))
        self._say(remark)

    def _say(self, remark: str) -> None:
        self._table.remark = remark
        self._table.publish()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        self._connections[task] = writer
        task.add_done_callback(self._connections.pop)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._started.is_set():
            wire.send(writer, wire.Message("This game already has two players."))
            with suppress(OSError, TimeoutError):
                writer.write_eof()
                await asyncio.wait_for(_discard(reader), _LINGER_SECONDS)
            writer.close()
            return
        client = self._seat(writer)
        fault = await self._listen(client, reader)
        if not self._started.is_set():
            self._clients.remove(client)
            client.place.leave()
            writer.close()
            self._seats_changed("Black left before the game began. The next client plays Black.")
            return
        self._heard.put_nowait((client, fault))
        await _discard(reader)
        client.gone.set()
        await asyncio.Future()  # It may still be reading, so the socket stays open to the end.

    def _seat(self, writer: asyncio.StreamWriter) -> _Client:
        color = Stone(len(self._clients))
        self._clients.append(_Client(writer, Place(self._table, [color]), color))
        if color is Stone.WHITE:
            self._started.set()
        self._seats_changed("Both have connected." if color else f"{self._where} Black is here.")
        return self._clients[-1]

    async def _listen(self, client: _Client, reader: asyncio.StreamReader) -> _Fault:
        try:
            async for line in wire.lines(reader):
                if self._started.is_set() and self._table.match.outcome is None:
                    self._heard.put_nowait((client, line))
        except wire.LineTooLong:
            return _Fault.TOO_LONG
        return _Fault.GONE


async def _discard(reader: asyncio.StreamReader) -> None:
    with suppress(OSError):
        while await reader.read(1 << 20):
            pass
