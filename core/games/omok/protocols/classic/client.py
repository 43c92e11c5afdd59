"""Stands in for a classic server at a local table, where a person or a program has one seat.

A move shows at once and is sent when the server asks for it. The server has the last word:
a move that it refuses is taken back.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from core.games.omok.protocols.classic import wire
from core.games.omok.protocols.classic.wire import LINE_LIMIT, MOST_REFUSALS
from core.games.omok.shapes import Stone
from core.model.game import Outcome, Refusal
from core.model.match import Match
from core.model.text import printable
from core.system import network_fault
from core.table.place import Place
from core.table.table import Table

CONNECT_SECONDS = 10
_REMARK_LENGTH = 200


class Client:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._lines = wire.lines(reader)
        self._writer = writer
        self._said = ""
        """The server's latest words since the last move."""
        self._asked = asyncio.Event()
        self._sent = False
        self._refusals = 0
        self._confirmed = 0
        """How many moves the server has announced."""

    @classmethod
    @asynccontextmanager
    async def connected(cls, host: str, port: int) -> AsyncIterator[Self]:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                reader, writer = await asyncio.open_connection(host, port)
        except (OSError, UnicodeError) as error:
            raise Refusal(
                f"Can't connect to {host}:{port}: {network_fault(error)}. Is the server running?"
            ) from error
        try:
            yield cls(reader, writer)
        finally:
            writer.close()

    async def color(self) -> Stone:
        """The server gives it once the other client has connected too."""
        while not isinstance(line := await self._next(), wire.Welcome):
            pass
        return line.color

    async def play(self, table: Table, color: Stone) -> None:
        """Return when the game is over: by the server's word, or because our side gave up."""
        opponent = Place(table, [color.other])
        tasks = [
            asyncio.create_task(self._follow(table)),
            asyncio.create_task(self._relay(opponent)),
            asyncio.create_task(self._decline_offers(opponent)),
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._writer.close()
        if table.match.outcome is None:
            await asyncio.gather(*done)

    async def _next(self) -> wire.ServerLine:
        try:
            async for text in self._lines:
                line = wire.parse(text)
                if line is not None and not isinstance(line, wire.Message):
                    return line
                self._said = printable(line.text if line else text).strip()[:_REMARK_LENGTH]
        except wire.LineTooLong:
            raise Refusal(f"The server sent a line of more than {LINE_LIMIT:,} bytes.") from None
        last = f' It last said: "{self._said}"' if self._said else ""
        raise Refusal(f"The server closed the connection before the game was over.{last}")

    async def _follow(self, table: Table) -> None:
        while True:
            line = await self._next()
            async with table.lock:
                if table.match.ruling:
                    continue  # We have given up, and `_relay` is about to hang up.
                match line:
                    case wire.Enter():
                        await self._prompted(table)
                    case wire.ValidMove():
                        await self._accepted(table, line)
                    case wire.Win() | wire.Draw():
                        await self._ended(table, line)
                        return

    async def _prompted(self, table: Table) -> None:
        if self._sent:
            self._sent = False
            self._refusals += 1
            remark = f"The server refused {table.match.moves[-1]}. {self._said}".strip()
            await table.change(self._agreed(table), remark=remark)
            if self._refusals >= MOST_REFUSALS:
                raise Refusal(f"Giving up after {MOST_REFUSALS} refusals in a row. {remark}")
        self._asked.set()

    async def _accepted(self, table: Table, line: wire.ValidMove) -> None:
        agreed = self._agreed(table)
        try:
            if line.color != agreed.position.turn:
                raise Refusal(f"It is not {line.color.label}'s turn.")
            after = agreed.play(str(line.point))
        except Refusal as refusal:
            raise Refusal(
                f'The server\'s "{line}" does not fit this board: {refusal} Check --size.'
            ) from refusal
        if after.moves != table.match.moves:
            await table.change(after, mover=line.color)
        self._confirmed, self._refusals, self._sent, self._said = len(after.moves), 0, False, ""
        self._asked.clear()

    async def _ended(self, table: Table, line: wire.Win | wire.Draw) -> None:
        winner = int(line.color) if isinstance(line, wire.Win) else None
        if table.match.outcome and table.match.outcome.winner == winner:
            return
        detail = "the server says so" + (f' ("{self._said}")' if self._said else "")
        await table.change(self._agreed(table).ended(Outcome(winner, "ruling", detail)))

    def _agreed(self, table: Table) -> Match:
        return table.match.rewound(self._confirmed)

    async def _relay(self, opponent: Place) -> None:
        """Send each of our moves once it is both made and asked for. Returns if we give up."""
        table = opponent.table

        async def send_moves() -> None:
            while True:
                await self._asked.wait()
                await opponent.until(lambda seen: len(seen.moves) > self._confirmed)
                if self._asked.is_set():
                    self._asked.clear()
                    self._sent, self._said = True, ""
                    wire.send(self._writer, table.match.moves[self._confirmed])

        async with asyncio.TaskGroup() as group:
            sending = group.create_task(send_moves())
            await opponent.until(lambda _: table.match.ruling)
            sending.cancel()

    async def _decline_offers(self, opponent: Place) -> None:
        while True:
            await opponent.until(lambda seen: seen.offer)
            opponent.table.offer = None
            opponent.table.remark = "The classic protocol has no takebacks, draws or rematches."
            opponent.table.publish()
