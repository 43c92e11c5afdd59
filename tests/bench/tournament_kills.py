"""Kills the server in the middle of tournaments, and checks that each result counts exactly once.

python -m tests.bench.tournament_kills [COUNT]

Bots play a tournament of each game at once, over SSH, while an onlooker keeps asking for the
results. After each kill, whatever any of them was shown must still be so, and the tournaments'
results and the ratings must be those that the stored games give. At the end, all are played out.
"""

import asyncio
import itertools
import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress

import asyncssh

from tests.support.hosting import Server
from tests.support.quick_bots import QuickBot

COUNT = 50
LONGEST_LIFE_SECONDS = 1.5
KINDS = [
    ("omok --size 9 --system swiss --rounds 4", 7),
    ("chomp --rows 4 --cols 5 --system swiss --games 2 --clock none", 6),
    ("mastermind --pegs 3 --colors 5 --system round-robin", 4),
]
HOST = QuickBot("Host")


async def ask(connection, command):
    return (await connection.run(command, check=True)).stdout


class Series:
    """The same bots play one tournament after another."""

    def __init__(self, kind, size):
        self.kind, self.game = kind, kind.split()[0]
        self.bots = [QuickBot(f"{self.game}{n}") for n in range(size)]
        self.shown = {}
        """The latest that the onlooker saw of each tournament."""
        self.name = ""

    async def look(self, port, name):
        async with HOST.connect(port) as connection:
            return json.loads(await ask(connection, f"tournament show {name} --json"))

    async def run(self, port, under_way, *, goes_on=True):
        """Until the server is killed, or else to the end of this tournament."""
        while True:
            if not self.name or self.shown[self.name]["state"] == "finished":
                if not goes_on:
                    return
                await self.make(port)
            words = f"--tournament {self.name}"
            playing = asyncio.gather(*(bot.play(port, words) for bot in self.bots))
            try:
                await self.follow(port, under_way)
            finally:
                await playing

    async def make(self, port):
        name = f"{self.game}{len(self.shown) + 1}"
        async with HOST.connect(port) as connection:
            await connection.run(f"tournament new {name} {self.kind}")
        self.shown[name], self.name = await self.look(port, name), name

    async def follow(self, port, under_way):
        while (seen := await self.look(port, self.name))["state"] != "finished":
            self.shown[self.name] = seen
            if seen["state"] == "playing":
                under_way.set()
            elif len(seen["standings"]) == len(self.bots):
                async with HOST.connect(port) as connection:
                    await connection.run(f"tournament start {self.name}")
            await asyncio.sleep(0.1)
        self.shown[self.name] = seen

    async def check(self, port, games, top):
        """Returns how many results there are."""
        for bot in self.bots:
            for end in bot.lines("end"):
                game = games[end["id"]]
                seat = [name.split()[0] for name in game["players"]].index(bot.name)
                results = {seat: "win", 1 - seat: "loss", None: "draw"}
                assert (game["reason"], results[game["winner"]]) == (end["reason"], end["result"])
        rooms = defaultdict(list)
        for game in games.values():
            if game["game"] == self.game:
                rooms[game["table"]["room"]].append(game)
        results = 0
        for name, before in self.shown.items():
            if name == self.name:
                now = self.shown[name] = await self.look(port, name)
                check_nothing_shown_has_changed(before, now)
            results += self.check_against_the_games(self.shown[name], rooms)
        assert not rooms, f"Games that no round has: {list(rooms)}"
        self.check_ratings(games, top)
        return results

    def check_against_the_games(self, cup, rooms):
        points, results = Counter(), 0
        for number, pairings in enumerate(cup["rounds"], 1):
            for board, pairing in enumerate(pairings, 1):
                first, second, result = pairing["first"], pairing["second"], pairing["result"]
                if second:
                    played = rooms.pop(f"{cup['name']}-{number}-{board}", [])
                    assert result == self.result_of(played), (cup["name"], number, board)
                    results += result is not None
                if result is not None:
                    points.update({first: result, second: 1 - result})
        assert all(row["points"] == points[row["tag"]] for row in cup["standings"])
        return results

    def result_of(self, played):
        """Worked out here from the records alone, oldest first."""
        games = 1 if self.game == "omok" else 2
        assert len(played) <= games, f"A game was played twice: {played}"
        if sum(bool(game["reason"]) for game in played) < games:
            return None
        if self.game == "omok":
            return {0: 1, 1: 0, None: 0.5}[played[0]["winner"]]
        if self.game == "chomp":
            return (1 - played[0]["winner"] + played[1]["winner"]) / 2
        played = sorted(played, key=lambda game: "earlier" in game["table"])
        mine, theirs = (len(game["moves"]) + game["winner"] for game in played)
        return 0.5 if mine == theirs else int(mine < theirs)

    def check_ratings(self, games, top):
        ended = [game for game in games.values() if game["game"] == self.game and game["reason"]]
        if self.game == "mastermind":
            ended = [game for game in ended if "earlier" in game["table"]]
        counts = Counter(name.split()[0] for game in ended for name in game["players"])
        assert {row["name"]: row["games"] for row in top[self.game]} == counts


def check_nothing_shown_has_changed(before, now):
    assert {row["tag"] for row in before["standings"]} <= {row["tag"] for row in now["standings"]}
    assert len(before["rounds"]) <= len(now["rounds"])
    for old, new in zip(*(itertools.chain(*cup["rounds"]) for cup in (before, now)), strict=False):
        assert old in (new, new | {"result": None}), f"{old} has become {new}"


async def check(server, every_series):
    games = {game["id"]: game for game in server.games()}
    async with HOST.connect(server.port) as connection:
        top = json.loads(await ask(connection, "top --json"))
    return sum([await series.check(server.port, games, top) for series in every_series])


async def until_killed(work):
    with suppress(OSError, asyncssh.Error):
        await work


async def main(count):
    rng, every_series = random.Random(1), [Series(*kind) for kind in KINDS]
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        for _ in range(count):
            under_way = asyncio.Event()
            lives = asyncio.gather(
                *(until_killed(series.run(server.port, under_way)) for series in every_series)
            )
            await asyncio.wait_for(under_way.wait(), 60)
            await asyncio.sleep(rng.uniform(0, LONGEST_LIFE_SECONDS))
            server.kill()
            assert "Traceback" not in server.log and "held up" not in server.log, server.log
            await lives
            server.start()
            await check(server, every_series)
        last = (series.run(server.port, asyncio.Event(), goes_on=False) for series in every_series)
        await asyncio.wait_for(asyncio.gather(*last), 300)
        results = await check(server, every_series)
    tournaments = sum(len(series.shown) for series in every_series)
    print(
        f"{count} kills of the server: {tournaments} tournaments were played to their end, "
        f"and each of their {results} results counted exactly once"
    )


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else COUNT))
