"""Tells a game as it is played, and takes a person's moves from standard input."""

import asyncio
import time

from core.model.game import Position, Refusal
from core.model.players import Computer
from core.model.remark import Notated, Reader, Words, chained, say
from core.model.text import folded, printable
from core.storage.store import HOME
from core.table.place import Place
from core.table.snapshot import Snapshot
from core.workers.thinking import Limit
from tui.drawing.ascii import to_ascii
from tui.plain.console import Console, explaining_failure
from tui.session import Session
from tui.words import announce


class _Leaving(Exception):
    """The person typed quit, or the input ended."""


class PlainGame:
    def __init__(self, session: Session, place: Place, console: Console | None = None) -> None:
        self._session = session
        self._place = place
        self._game = place.snapshot.rules.name
        self._ui = session.ui(self._game)
        self._narrator = self._ui.narrator
        self._console = console or Console()
        self._told = place.table.match.moves
        self._logged = 0
        self._unsaved = ""

    async def play(self) -> None:
        """Until the game ends, or the input does."""
        place, snapshot = self._place, self._place.snapshot
        seats = zip(snapshot.rules.seats, self._names, strict=True)
        self._say(f"{self._game.title()}: {', '.join(snapshot.rules.describe())}")
        self._say("; ".join(f"{seat}: {name}" for seat, name in seats if name))
        self._say(*self._narrator.opening(snapshot.position))
        if snapshot.seats:
            self._say(f"Instead of a move, you can type {self._commands}.")
        await self._mention_compiler()
        try:
            async for _ in place.updates():
                self._catch_up()
                if place.snapshot.outcome:
                    break
                if place.snapshot.my_turn:
                    await self._take_turn(place.snapshot)
        except _Leaving:
            await self._leave()
            return
        if report := await self._session.conclude(place.table.record):
            self._say(*report.to_share())
        self._announce()

    async def _leave(self) -> None:
        if await self._place.table.save():
            self._say("The game was not saved.")
        elif name := self._place.snapshot.tournament:
            self._say(f"Your clock runs on. To come back at once: tournament join {name}")
        elif self._is_remote:
            self._say("Saved. Leaving ends the connection, which forfeits the game.")
        elif self._session.owner == HOME:
            self._say("Saved. To go on: parlour resume")
        else:
            self._say("Saved. To go on, add resume to your ssh command.")

    async def _mention_compiler(self) -> None:
        computes = any(isinstance(player, Computer) for player in self._place.snapshot.players)
        if (
            computes
            and self._console.is_attended
            and not await self._session.engines.is_ready(self._game)
        ):
            self._console.remark(announce.compiling(self._place.table.record.table.seeded))

    @property
    def _is_remote(self) -> bool:
        return self._place.snapshot.by_agreement

    @property
    def _commands(self) -> str:
        return f"{'' if self._is_remote else 'undo, redo, hint, '}resign, rules or quit"

    @property
    def _names(self) -> tuple[str, str]:
        return announce.names_of(self._place.snapshot.players)

    @property
    def _reader(self) -> Reader:
        position, letters = self._place.snapshot.position, self._session.preferences.letters
        return self._ui.reader(position, letters, self._names)

    def _say(self, *lines: Words) -> None:
        self._console.write("".join(f"{self._fit(line)}\n" for line in lines))

    def _fit(self, words: Words) -> str:
        line = printable(words if isinstance(words, str) else self._reader.text(words))
        return line if self._session.terminal.unicode else "".join(map(to_ascii, line))

    def _catch_up(self) -> None:
        table, snapshot = self._place.table, self._place.snapshot
        match = table.match
        unread = min(table.lines_logged - self._logged, len(snapshot.log))
        self._say(*(f"| {line}" for line in snapshot.log[len(snapshot.log) - unread :]))
        self._logged = table.lines_logged
        for index in range(len(self._told), len(match.moves)):
            before, after = (self._as_seen(each) for each in match.positions[index : index + 2])
            self._say(*self._narrator.told(before, match.moves[index], after))
        if len(match.moves) < len(self._told):
            self._say("Taken back.")
        self._told = match.moves
        if snapshot.unsaved and snapshot.unsaved != self._unsaved:
            self._console.remark(f"parlour: not saving: {printable(snapshot.unsaved)}")
        self._unsaved = snapshot.unsaved

    def _as_seen(self, position: Position) -> Position:
        return position if self._place.sees_all else position.seen_by(None)

    def _announce(self) -> None:
        position, outcome = self._place.snapshot.position, self._place.snapshot.outcome
        assert outcome
        self._say(*self._narrator.picture(position, self._reader))
        self._say(chained([announce.result(outcome), self._narrator.afterword(position)]))

    async def _take_turn(self, asked: Snapshot) -> None:
        """Ask until a move is made, or the game moves on without one."""
        self._say(*self._narrator.picture(asked.position, self._reader))
        if clock := asked.clock:
            left = (announce.time_left(clock.left(seat, time.monotonic())) for seat in (0, 1))
            self._say(f"Time left: {', '.join(map(' '.join, zip(self._names, left, strict=True)))}")
        moved_on = asyncio.create_task(
            self._place.until(lambda now: now.revision != asked.revision)
        )
        asking = asyncio.create_task(self._ask(asked))
        try:
            await asyncio.wait([moved_on, asking], return_when=asyncio.FIRST_COMPLETED)
            if asking.done():
                asking.result()
        finally:
            moved_on.cancel()
            asking.cancel()

    async def _ask(self, asked: Snapshot) -> None:
        position = asked.position
        prompt = say("{}, {}:", self._names[position.turn], self._narrator.prompt(position))
        while self._place.snapshot.revision == asked.revision:
            hidden = position.in_setup and len(asked.seats) > 1
            typed = await self._console.read(self._fit(prompt), hidden=hidden)
            if typed is None:
                raise _Leaving
            try:
                await self._handle(typed, asked)
            except Refusal as refusal:
                self._say(refusal.words)

    async def _handle(self, typed: str, asked: Snapshot) -> None:
        place = self._place
        match folded(typed):
            case "quit" | "exit" | "q":
                raise _Leaving
            case "undo" | "redo" | "hint" as aid if self._is_remote:
                raise Refusal(f"There is no {aid} in a game over the network.")
            case "undo":
                await place.undo()
            case "redo":
                await place.redo()
            case "resign":
                await place.resign()
            case "hint":
                await self._hint(asked)
            case "rules" | "help" | "?":
                self._say(*self._ui.rules, f"You can also type {self._commands}.")
            case _:
                await place.play(self._narrator.read(asked.position, typed), asked.revision)

    async def _hint(self, asked: Snapshot) -> None:
        engines, view = self._session.engines, self._ui.view(asked.position)
        if not view.takes_advice:
            raise Refusal("There is no hint here.")
        engines.require_allowed()
        await self._place.mark_assisted()
        with explaining_failure():
            if await engines.is_ready(self._game):
                hint = await engines.hint(self._game, asked.position)
                self._say(hint.reason, say("Try {}", Notated(hint.move)))
            else:
                guess = await engines.stand_in(self._game, asked.position, Limit(), seed=0)
                self._say(say("Try {}", Notated(guess.move)))
