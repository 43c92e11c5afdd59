"""A crowd on loopback, on `parlour serve` and on an empty Textual app.

python -m tests.bench.ssh_load [--visitors 100] [--seconds 10] [--visits 500] [--saturate]
    [--graphics kitty|sixel]

The crowd sits at Omok tables in pairs, at 80x24 in true color, and steps the cursor about. With
--graphics it is at 120x40 with cells of 10x20 pixels, and a key is painted when its picture comes.
"""

import argparse
import asyncio
import gc
import os
import random
import statistics
import sys
import tempfile
import time
import warnings

import psutil

from tests.support.hosting import Server

with warnings.catch_warnings(action="ignore"):
    import asyncssh

BASELINE = "import asyncio, tests.support.empty_host as host; asyncio.run(host.serve())"
ROUND_TRIP = (b"\x1b[C", b"\x1b[B", b"\x1b[D", b"\x1b[A")
KEYS_PER_SECOND = 2
SLOW_SECONDS = 0.1
PICTURE_ENDS = b"\x1b\\"
PICTURE_BEGINS = {"kitty": b"a=p,", "sixel": b"\x1bP0;1q"}
FASTER = (4, 6, 8, 10, 12, 14, 16, 20)


class Visitor(asyncssh.SSHClientSession):
    def __init__(self, graphics):
        self.graphics = graphics
        self.sign = PICTURE_ENDS if graphics else b""
        self.received = bytearray()
        self.heard = asyncio.Event()

    def data_received(self, data, datatype):
        self.received += data
        if self.sign in data:
            self.heard.set()

    async def arrive(self, port, number, last_words):
        """Seconds from the first packet, through the login, to the end of the first frame."""
        key = asyncssh.generate_private_key("ssh-ed25519")
        began = time.perf_counter()
        self.connection = await asyncssh.connect(
            *("127.0.0.1", port),
            username=f"visitor{number}",
            client_keys=[key],
            known_hosts=None,
            agent_path=None,
            config=None,
        )
        self.channel, _ = await self.connection.create_session(
            lambda: self,
            f"omok --room room{number // 2} --graphics {self.graphics or 'auto'}",
            term_type="xterm-256color",
            term_size=(120, 40, 1200, 800) if self.graphics else (80, 24),
            env={"COLORTERM": "truecolor"},
            encoding=None,
        )
        last_words = PICTURE_BEGINS.get(self.graphics, last_words)
        while last_words not in self.received:
            await self.answer()
        return time.perf_counter() - began

    async def answer(self):
        self.heard.clear()
        await asyncio.wait_for(self.heard.wait(), 60)

    async def press_keys(self, rate, seconds, rng):
        """Each wait counts from when the key was due, so a backlog can't hide."""
        waits, start = [], time.perf_counter()
        for number in range(round(rate * seconds / 4) * 4):
            due = start + (number + rng.random()) / rate
            if due > time.perf_counter():
                await asyncio.sleep(due - time.perf_counter())
                due = time.perf_counter()
            self.channel.write(ROUND_TRIP[number % 4])
            await self.answer()
            waits.append(time.perf_counter() - due)
        return waits

    async def leave(self):
        self.connection.close()
        await self.connection.wait_closed()


class Crowd:
    def __init__(self, server, last_words, graphics=None):
        self.port, self.last_words, self.graphics = server.port, last_words, graphics
        self.process = psutil.Process(server.process.pid)
        self.visitors, self.visits = [], 0

    def cpu(self):
        return sum(self.process.cpu_times()[:2])

    def megabytes(self):
        return self.process.memory_info().rss / 1e6

    async def quiet(self):
        """Wait until the server has nothing left to do."""
        before = None
        while before != (before := self.cpu()):  # noqa: ASYNC110
            await asyncio.sleep(0.5)

    async def warm_up(self):
        """The first visit imports and caches what later ones share."""
        await self.arrive(2)
        await self.leave()
        await self.quiet()

    async def arrive(self, count):
        waits = []
        for _ in range(count):
            self.visitors.append(Visitor(self.graphics))
            waits.append(await self.visitors[-1].arrive(self.port, self.visits, self.last_words))
            self.visits += 1
        return waits

    async def leave(self):
        while self.visitors:
            await self.visitors.pop().leave()

    async def press_keys(self, rate, seconds):
        rng = random.Random(1)
        for visitor in self.visitors:  # Apart, or one's picture patches would serve them all.
            visitor.channel.write(
                b"\x1b[H\x1b[5~" + b"".join(k * rng.randrange(13) for k in ROUND_TRIP[:2])
            )
            await asyncio.sleep(0.05)
        await self.quiet()
        cpu = self.cpu()
        for visitor in self.visitors:
            visitor.received.clear()
        each = await asyncio.gather(*(v.press_keys(rate, seconds, rng) for v in self.visitors))
        waits = [wait for waits in each for wait in waits]
        return {
            "key to paint, median (ms)": 1000 * statistics.median(waits),
            "key to paint, 99% (ms)": 1000 * percentile(waits, 99),
            "server CPU a key (ms)": 1000 * (self.cpu() - cpu) / len(waits),
            "bytes a key": sum(len(visitor.received) for visitor in self.visitors) / len(waits),
        }


def percentile(values, rank):
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


async def measure(crowd, options):
    await crowd.warm_up()
    memory = crowd.megabytes()
    await crowd.arrive(options.visitors)
    await crowd.quiet()
    figures = {
        **await crowd.press_keys(KEYS_PER_SECOND, options.seconds),
        "memory a visitor (MB)": (crowd.megabytes() - memory) / options.visitors,
    }
    if options.saturate:
        figures["keys a second, 99% in 100 ms"] = await saturation(crowd, figures)
    return figures


async def saturation(crowd, figures):
    def keeps_up(figures):
        return figures["key to paint, 99% (ms)"] <= 1000 * SLOW_SECONDS

    best = KEYS_PER_SECOND * keeps_up(figures)
    for rate in FASTER:
        if not keeps_up(await crowd.press_keys(rate, 4)):
            break
        best = rate
    return best * len(crowd.visitors)


async def memory_over_visits(crowd, visits):
    readings = []
    for _ in range(5):
        for _ in range(visits // 50):
            await crowd.arrive(10)
            await crowd.leave()
        await crowd.quiet()
        readings.append(f"{crowd.megabytes():.1f}")
    return f"MB after each further {visits // 50 * 10} visits: {', '.join(readings)}"


async def main(options):
    room = [f"--max-{limit}={2 * options.visitors + 20}" for limit in ("visitors", "per-address")]
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder, *room) as server:
            crowd = Crowd(server, b"quit", options.graphics)
            ours = await measure(crowd, options)
            await crowd.leave()
        # A fresh server: a leak could hide in the memory that the crowd has given back.
        with Server(f"{folder}/fresh", *room) as server:
            memory = await memory_over_visits(
                Crowd(server, b"quit", options.graphics), options.visits
            )
        with Server(folder, command=[sys.executable, "-c", BASELINE]) as server:
            crowd = Crowd(server, b"so far")
            empty = await measure(crowd, options)
            await crowd.leave()
    print(f"{options.visitors} visitors, {KEYS_PER_SECOND} keys a second each, on loopback")
    print(f"{'':30}{'Parlour':>9}{'empty app':>11}{'ratio':>7}")
    for name, figure in ours.items():
        ratio = f"{figure / empty[name]:.2f}" if empty[name] else ""
        print(f"{name:30}{figure:9.2f}{empty[name]:11.2f}{ratio:>7}")
    print(memory)
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores, the crowd included")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--visits", type=int, default=500)
    parser.add_argument("--graphics", choices=PICTURE_BEGINS)
    parser.add_argument("--saturate", action="store_true", help="find the most keys a second")
    gc.disable()  # The crowd's own pauses would count as the server's.
    asyncio.run(main(parser.parse_args()))
