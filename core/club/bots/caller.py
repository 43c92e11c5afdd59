"""The bot's end of the line: it runs the owner's `ssh`, and answers the host's turns.

The host is not trusted. Its lines are bounded and typed, its rules and moves are checked by our
own, and it is sent nothing but moves and the word for a fault.
"""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from subprocess import PIPE
from typing import Protocol, get_args

import msgspec

from core.bots.child import LineSplitter, cleaned
from core.club.bots import lines
from core.club.bots.contestant import Contestant
from core.club.bots.lines import BotMove, BotWelcome, Bye, End, Note, Ready, Resign, Start, Turn
from core.club.bots.stopwatch import Stopwatch
from core.club.chores import Chores
from core.model.game import Refusal, Rules
from core.model.match import Match
from core.model.players import Forfeit
from core.model.text import quoted
from core.rate_limit import RateLimit

REDIAL_SECONDS = 300
_PAUSES = (0.5, 1, 2, 4)
"""Between one try and the next. The last is repeated."""
_SILENT_SECONDS = 4 * lines.PING_SECONDS
_SECONDS_TO_HANG_UP = 2
_LINES_AT_ONCE, _LINES_PER_SECOND = 500, 200
_REMARKS_AT_ONCE, _REMARKS_PER_SECOND = 50, 1
_LINES_FOR_A_START = 50
"""A line that may cost a new process counts as this many."""
_SECONDS_FOR_A_TRACEBACK = 1


class Audience(Protocol):
    """Whoever ran the command. Any text may be the host's."""

    def remark(self, text: str) -> None: ...

    def began(self, game: Start, rules: Rules) -> None: ...

    def failed(self, fault: Forfeit, match: Match | None) -> None: ...

    def ended(self, game: Start, end: End) -> None: ...


class Caller:
    def __init__(
        self,
        command: Sequence[str],
        contestant: Contestant,
        audience: Audience,
        *,
        game: str = "",
        seconds: float | None = None,
    ) -> None:
        """`game` is the only one to play, if it is given, and `seconds` the most for a move."""
        self._command, self._contestant, self._audience = command, contestant, audience
        self._name_of_game, self._seconds = game, seconds
        self._game: tuple[Start, Rules, Stopwatch] | None = None
        self._latest_id = ""
        self._heard_at: float | None = None
        """When the host last spoke. It is None until it has."""
        self._thinking: asyncio.Task[object] | None = None
        self._restarting: asyncio.Task[object] | None = None
        self._chores = Chores()
        self._remarks = RateLimit(_REMARKS_AT_ONCE, _REMARKS_PER_SECOND)
        self._complaints: set[str] = set()

    async def run(self) -> str:
        """Returns the host's last words, or raises a Refusal, or Forfeit if the bot can't start."""
        tries = 0
        try:
            while True:
                heard_at = self._heard_at
                if (bye := await self._call()) and bye.reason != "closing":
                    if bye.reason == "refused":
                        raise Refusal(bye.text)
                    return bye.text
                assert self._heard_at
                tries = tries + 1 if self._heard_at == heard_at else 0
                if time.monotonic() - self._heard_at > REDIAL_SECONDS:
                    raise Refusal(f"The host hasn't answered for {REDIAL_SECONDS // 60} minutes.")
                if not tries:
                    self._complaints.clear()
                    self._remark(f"{bye.text if bye else 'The line dropped.'} Calling again...")
                await asyncio.sleep(_PAUSES[min(tries, len(_PAUSES) - 1)])
        finally:
            await self._chores.cancel()

    async def _call(self) -> Bye | None:
        """One run of the command. It keeps our terminal, where ssh asks its own questions."""
        program = self._command[0]
        try:
            ssh = await asyncio.create_subprocess_exec(
                *self._command, stdin=PIPE, stdout=PIPE, stderr=PIPE, limit=lines.HOST_LINE_BYTES
            )
        except OSError as error:
            raise Refusal(f"Can't run {program}: {error.strerror}.") from error
        assert ssh.stdin and ssh.stdout and ssh.stderr
        self._to_host = ssh.stdin
        complaints = self._chores.start(self._pass_on(ssh.stderr))
        try:
            bye = await self._listen(ssh.stdout)
        finally:
            self._stop_thinking()
            await _hang_up(ssh, complaints)
        # ssh itself fails with 255. A status of 1 is the host's refusal of the command.
        if bye is None and (self._heard_at is None or ssh.returncode == 1):
            raise Refusal(f"{program} ended with status {ssh.returncode}, and no bot is seated.")
        self._heard_at = self._heard_at or time.monotonic()
        return bye

    async def _pass_on(self, stream: asyncio.StreamReader) -> None:
        """The host can write here too, so it is cleaned. A try that fails as before is quiet."""
        splitter = LineSplitter()
        while data := await stream.read(lines.HOST_LINE_BYTES):
            for line in map(cleaned, splitter.feed(data)):
                if line and line not in self._complaints and self._remark(line):
                    self._complaints.add(line)

    async def _listen(self, stream: asyncio.StreamReader) -> Bye | None:
        # There is no limit at first, since ssh may be asking for a passphrase.
        patience = None if self._heard_at is None else _SILENT_SECONDS
        pace = RateLimit(_LINES_AT_ONCE, _LINES_PER_SECOND)
        while text := await _next_line(stream, patience):
            line = _decoded(text)
            if isinstance(line, Bye):
                return line
            interrupts = isinstance(line, Turn) and self._thinking and not self._thinking.done()
            is_costly = interrupts or isinstance(line, BotWelcome | Start)
            if line:
                await self._hear(line)
            patience, self._heard_at = _SILENT_SECONDS, time.monotonic()
            await asyncio.sleep(pace.spend(_LINES_FOR_A_START if is_costly else 1))
        return None

    async def _hear(self, line: lines.FromHost) -> None:
        match line, self._game:
            case BotWelcome() as welcome, _:
                if welcome.protocol != lines.PROTOCOL:
                    raise Refusal("The host speaks to bots in a newer way. Upgrade Parlour.")
                await self._contestant.get_ready(self._rules(welcome))
                self._remark(f"Connected as {welcome.name} {welcome.tag}.")
                self._send(Ready(self._latest_id))
            case Start() as game, _:
                self._stop_thinking()
                rules, self._latest_id = self._rules(game), game.id
                self._game = game, rules, Stopwatch(game.clock, self._seconds)
                self._audience.began(game, rules)
                if self._contestant.needs_opening_played(rules):
                    self._remark("A program can't be told of this opening, so Parlour plays it.")
            case Turn() as turn, (game, rules, stopwatch):
                self._stop_thinking()
                stopwatch.start(turn.seconds)
                match = _replayed(rules, game, turn)
                self._thinking = self._chores.start(self._answer(turn, match, stopwatch))
            case End() as end, (game, rules, _) if end.id == game.id:
                if self._thinking and end.reason == "timeout":
                    await asyncio.wait([self._thinking], timeout=_SECONDS_FOR_A_TRACEBACK)
                self._stop_thinking()
                self._game = None
                self._audience.ended(game, end)
                if self._restarting is None or self._restarting.done():
                    self._restarting = self._chores.start(self._contestant.start_afresh(rules))
            case Note(text), _:
                self._remark(text)

    def _rules(self, line: BotWelcome | Start) -> Rules:
        self._name_of_game = self._name_of_game or line.game
        if line.game != self._name_of_game:
            raise Refusal(f"The host asks for {quoted(line.game)}, which this bot doesn't play.")
        try:
            return self._contestant.games.rules_for(line.game, line.options)
        except Refusal as refusal:
            raise Refusal(f"The host's game is unknown to this Parlour. {refusal}") from refusal

    async def _answer(self, turn: Turn, match: Match, stopwatch: Stopwatch) -> None:
        try:
            move = await self._contestant.choose(match, stopwatch)
        except Forfeit as fault:
            self._audience.failed(fault, match)
            word = next((each for each in get_args(lines.Fault) if each == fault.reason), None)
            self._send(Resign(turn.turn, word))
        except Refusal as refusal:
            self._remark(f"{refusal} So it resigns.")
            self._send(Resign(turn.turn))
        else:
            stopwatch.stop()
            self._send(BotMove(turn.turn, move))

    def _send(self, line: lines.FromBot) -> None:
        pipe = self._to_host
        if not pipe.is_closing() and pipe.transport.get_write_buffer_size() < lines.HOST_LINE_BYTES:
            pipe.write(line.encoded())

    def _remark(self, text: str) -> bool:
        if is_allowed := self._remarks.try_spend(1):
            self._audience.remark(text)
        return is_allowed

    def _stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()


async def _next_line(stream: asyncio.StreamReader, patience: float | None) -> bytes:
    """It is empty once the line has dropped or gone silent."""
    try:
        async with asyncio.timeout(patience):
            line = await stream.readline()
    except TimeoutError:
        return b""
    except ValueError:
        raise Refusal("The host sent a line that is far too long.") from None
    return line if line.endswith(b"\n") else b""


class _Typed(msgspec.Struct):
    type: str


def _decoded(text: bytes) -> lines.FromHost | None:
    """None for a type of line that a later host has added."""
    try:
        known = (each.__struct_config__.tag for each in get_args(lines.FromHost))
        is_known = msgspec.json.decode(text, type=_Typed).type in known
        return lines.FROM_HOST.decode(text) if is_known else None
    except lines.UNREADABLE:
        said = quoted(text.decode(errors="replace"))
        raise Refusal(f"The host sent {said}, which no Parlour would. Check the port.") from None


def _replayed(rules: Rules, game: Start, turn: Turn) -> Match:
    with suppress(Refusal):
        match = Match.start(rules, game.seed, turn.moves)
        if match.position.turn == game.seat and not match.outcome:
            return match
    raise Refusal("The host asks for a move in a position that the rules don't allow.")


async def _hang_up(ssh: asyncio.subprocess.Process, complaints: asyncio.Task[object]) -> None:
    assert ssh.stdin and ssh.stdout
    ssh.stdin.close()
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_HANG_UP):
            await complaints
            await ssh.wait()
    if ssh.returncode is None:
        with suppress(ProcessLookupError):
            ssh.kill()
        with suppress(TimeoutError):  # Whatever it started may hold its pipes open.
            async with asyncio.timeout(_SECONDS_TO_HANG_UP):
                await ssh.communicate()
