"""A Swiss of bots that answer at once, with a crowd watching, over SSH on loopback.

python -m tests.bench.club_night [--bots 64] [--rounds 6] [--watchers 100] [--players 10]
    [--game omok]

The watchers have windows of a dozen sizes. Every few seconds each presses Enter, which enlarges a
board or shows them all again; it counts as painted when the key bar says so, which comes after the
boards. Meanwhile the players sit at Omok tables in pairs, and step the cursor twice a second.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import statistics
import tempfile
import time
from contextlib import suppress

import psutil

from tests.bench.ssh_load import ROUND_TRIP, Visitor, asyncssh, percentile
from tests.support.hosting import Server
from tests.support.quick_bots import QuickBot

SIZES = [(80, 24), (120, 40), (200, 55), (100, 30), (132, 43), (160, 48)]
SIZES += [(width + 3, height + 1) for width, height in SIZES]
SECONDS_BETWEEN_KEYS = {"watchers": 5, "players": 0.5}
LOST_SECONDS = 10


class Watcher(asyncssh.SSHClientSession):
    def __init__(self):
        self.bytes, self.frames = 0, 0
        self.signs, self.heard = (b"quit",), asyncio.Event()

    def data_received(self, data, datatype):
        self.bytes, self.frames = self.bytes + len(data), self.frames + 1
        if any(sign in data for sign in self.signs):
            self.heard.set()

    async def arrive(self, port, number):
        self.connection = await QuickBot(f"watcher{number}").connect(port)
        self.channel, _ = await self.connection.create_session(
            lambda: self,
            "watch cup",
            term_type="xterm-256color",
            term_size=SIZES[number % len(SIZES)],
            env={"COLORTERM": "truecolor"},
            encoding=None,
        )
        await self.heard.wait()
        self.signs = b"enlarge", b"all boards"
        self.heard.clear()


async def keep_pressing(visitor, keys, seconds, waits, rng):
    """Each wait counts from when the key was due, so a backlog can't hide."""
    if isinstance(visitor, Watcher):
        await visitor.heard.wait()  # For the first boards.
    for number in range(10**9):
        due = time.perf_counter() + rng.uniform(0, 2 * seconds)
        await asyncio.sleep(due - time.perf_counter())
        visitor.heard.clear()
        visitor.channel.write(keys[number % len(keys)])
        with suppress(TimeoutError):
            await asyncio.wait_for(visitor.heard.wait(), LOST_SECONDS)
        waits.append(time.perf_counter() - due)


async def evening(server, options):
    port, process, rng = server.port, psutil.Process(server.process.pid), random.Random(1)
    host = QuickBot("host")

    async def ask(words):
        async with host.connect(port) as connection:
            return (await connection.run(f"tournament {words}", check=True)).stdout

    await ask(f"new cup {options.game} --system swiss --rounds {options.rounds} --for bots")
    bots = [QuickBot(f"bot{number}") for number in range(options.bots)]
    playing = []
    for bot in bots:
        playing.append(asyncio.create_task(bot.play(port, "--tournament cup")))
        while not bot.heard:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    crowd = {
        "watchers": [Watcher() for _ in range(options.watchers)],
        "players": [Visitor(None) for _ in range(options.players)],
    }
    for number, watcher in enumerate(crowd["watchers"]):
        await watcher.arrive(port, number)
    for number, player in enumerate(crowd["players"]):
        await player.arrive(port, number, b"quit")
    await asyncio.sleep(5)
    for watcher in crowd["watchers"]:
        watcher.bytes = watcher.frames = 0

    waits, keys = {kind: [] for kind in crowd}, {"watchers": [b"\r"], "players": ROUND_TRIP}
    cpu, began = sum(process.cpu_times()[:2]), time.perf_counter()
    await ask("start cup")
    pressing = [
        asyncio.create_task(keep_pressing(each, keys[kind], seconds, waits[kind], rng))
        for kind, seconds in SECONDS_BETWEEN_KEYS.items()
        for each in crowd[kind]
    ]
    await asyncio.gather(*playing)
    cpu, seconds = sum(process.cpu_times()[:2]) - cpu, time.perf_counter() - began
    for task in pressing:
        task.cancel()
    shown = json.loads(await ask("show cup --json"))
    assert shown["state"] == "finished" and "crashed" not in server.log, server.log[-2000:]

    games, moves = sum(map(len, shown["rounds"])), sum(len(bot.lines("turn")) for bot in bots)
    watched = seconds * len(crowd["watchers"])
    print(f"{len(shown['rounds'])} rounds, {games} games and {moves} moves in {seconds:.0f} s")
    megabytes = process.memory_info().rss / 1e6
    print(f"The server took {cpu / seconds:.0%} of a core and {megabytes:.0f} MB")
    frames, sent = (sum(getattr(w, of) for w in crowd["watchers"]) for of in ("frames", "bytes"))
    print(
        f"Each watcher: {frames / watched:.1f} frames and {sent / watched / 1000:.1f} kB a second"
    )
    print(f"{'key to paint (ms)':18}{'keys':>6}{'median':>8}{'99%':>8}{'most':>8}{'in 100 ms':>11}")
    for kind, each in (waits | {"all": waits["watchers"] + waits["players"]}).items():
        if len(each) > 1:
            figures = statistics.median(each), percentile(each, 99), max(each)
            quick = sum(wait <= 0.1 for wait in each) / len(each)
            print(
                f"{kind:18}{len(each):6}", *(f"{1000 * n:7.1f}" for n in figures), f"{quick:10.1%}"
            )
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores, the crowd included")


def main(options):
    room = options.bots + options.watchers + options.players + 10
    limits = {"visitors": room, "per_address": room}
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, limits=limits) as server,
    ):
        asyncio.run(evening(server, options))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--watchers", type=int, default=100)
    parser.add_argument("--players", type=int, default=10)
    parser.add_argument("--game", default="omok")
    gc.disable()  # The crowd's own pauses would count as the server's.
    main(parser.parse_args())
