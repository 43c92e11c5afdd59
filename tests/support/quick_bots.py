"""Bots that answer at once, over real SSH, and are light enough for dozens to share a process.

    bots = [QuickBot(f"bot{n}") for n in range(64)]
    await asyncio.gather(*(bot.play(port, "--tournament cup") for bot in bots))

A server takes 60 bots from one address unless `per_address` is raised.
"""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from random import Random

import asyncssh

from core.games.mastermind.pegs import score


class Wire:
    """One connection's lines, for a test that speaks them itself."""

    def __init__(self, process, heard):
        self.process, self._heard = process, heard

    def send(self, type, **fields):
        self.write(json.dumps({"type": type, **fields}).encode() + b"\n")

    def write(self, data):
        with suppress(BrokenPipeError):
            self.process.stdin.write(data)

    async def next(self, *types):
        """The next line of one of these types, or of any. None once the line has dropped."""
        while text := await self.process.stdout.readline():
            self._heard.append(line := json.loads(text))
            if not types or line["type"] in types:
                return line
        return None


class QuickBot:
    def __init__(self, name, key=None, *, seconds=0):
        """It waits `seconds` before each move."""
        self.name, self.key = name, key or asyncssh.generate_private_key("ssh-ed25519")
        self.seconds = seconds
        self.heard = []
        self._rng = Random(name)
        self._latest = ""

    def lines(self, type):
        return [line for line in self.heard if line["type"] == type]

    def connect(self, port):
        return asyncssh.connect(
            "127.0.0.1",
            port,
            username=self.name,
            client_keys=[self.key],
            known_hosts=None,
            config=None,
            agent_path=None,
            kex_algs=["curve25519-sha256"],
        )

    @asynccontextmanager
    async def wire(self, port, words=""):
        async with self.connect(port) as connection:
            yield await self.wire_on(connection, words)

    async def wire_on(self, connection, words=""):
        return Wire(await connection.create_process(f"bot {words}", encoding=None), self.heard)

    async def play(self, port, words=""):
        """Returns the host's `bye`, or None if the line dropped. Call it again to come back."""
        with suppress(OSError, asyncssh.Error):
            async with self.wire(port, words) as wire:
                return await self.answer(wire)
        return None

    async def answer(self, wire):
        while (line := await wire.next()) and line["type"] != "bye":
            if line["type"] == "welcome":
                wire.send("ready", resume=self._latest)
            elif line["type"] == "start":
                game, self._latest = line, line["id"]
            elif line["type"] == "turn":
                await asyncio.sleep(self.seconds)
                wire.send("move", turn=line["turn"], move=self.choose(game, line))
        if line and line["reason"] == "done":
            self._latest = ""
        return line

    def choose(self, game, turn):
        """In Omok it plays along its own rows, so a game takes some 25 moves. It knows no fouls."""
        rng, position, options = self._rng, turn["position"], game["options"]
        if turn["choices"]:
            return rng.choice(turn["choices"])
        if game["game"] == "chomp":
            rows = position["rows"]
            row = rng.randrange(len(rows) // 2, len(rows))
            return f"{row + 1},{rng.randint(rows[row] // 2 + 1, rows[row])}"
        if game["game"] == "mastermind":
            rows = position["history"]
            for _ in range(2000):
                code = "".join(rng.choices(position["colors"], k=options["pegs"]))
                if all(list(score(code, guess)) == marks for guess, *marks in rows):
                    break
            return code
        board, own = position["board"], position["stone"]
        empty = [(r, c) for r, row in enumerate(board) for c, at in enumerate(row) if at == "."]
        beside = [(r, c) for r, c in empty if own in board[r][max(0, c - 1) : c + 2]]
        row, col = rng.choice(beside if beside and rng.random() < 0.85 else empty)
        return f"{row + 1},{col + 1}"
