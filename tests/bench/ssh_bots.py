"""What a bot's move costs the server, and what a bot that floods it costs the others.

Pairs of quick bots play Omok in rooms, first alone and then beside a flooder, which comes back as
soon as it is sent away. An answer is timed from a move to the opponent's turn.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from contextlib import suppress
from itertools import count, cycle

import asyncssh
import psutil

from tests.support.hosting import Server
from tests.support.quick_bots import QuickBot

THINKING_SECONDS = 0.1
FLOODS = (b"x" * 4_000_000, b"\n" * 4_000_000, b'{"type":"ready"}\n' * 200_000)


class TimedBot(QuickBot):
    def __init__(self, name, table):
        super().__init__(name, seconds=THINKING_SECONDS)
        self._table = table

    def choose(self, game, turn):
        now = time.perf_counter()
        if turn["moves"]:
            self._table["answers"].append(now - THINKING_SECONDS - self._table["moved_at"])
        self._table["moved_at"] = now
        return super().choose(game, turn)


async def pair(port, name, answers):
    """They keep their connections from game to game, as a tournament's bots do."""
    table = {"answers": answers}
    bots = [TimedBot(f"{name}{side}", table) for side in "ab"]
    async with bots[0].connect(port) as one, bots[1].connect(port) as two:
        for game in count():
            words = f"--room {name}-{game} --clock 3+2"
            wires = await bots[0].wire_on(one, words), await bots[1].wire_on(two, words)
            await asyncio.gather(*map(QuickBot.answer, bots, wires))


async def flood(port, byes):
    bot = QuickBot("flooder")
    for data in cycle(FLOODS):
        with suppress(OSError, asyncssh.Error):
            async with bot.wire(port) as wire:
                await wire.next("welcome")
                wire.write(data)
                byes.append(await wire.next("bye"))


async def measure(server, pairs, seconds):
    process, answers, byes = psutil.Process(server.process.pid), [], []
    tasks = [asyncio.create_task(pair(server.port, f"p{n}", answers)) for n in range(pairs)]
    await asyncio.sleep(3)
    for name in ("alone", "beside a flooder"):
        if name != "alone":
            tasks.append(asyncio.create_task(flood(server.port, byes)))
        answers.clear()
        before = sum(process.cpu_times()[:2])
        await asyncio.sleep(seconds)
        spent = sum(process.cpu_times()[:2]) - before
        cuts = statistics.quantiles(answers, n=100)
        print(
            f"{name}: {len(answers)} moves, {1000 * spent / len(answers):.2f} ms of the server's "
            f"processor time each, {spent / seconds:.0%} of a core; answered in "
            f"{1000 * cuts[49]:.1f} ms, and 99% in {1000 * cuts[98]:.1f} ms"
        )
    print(f"The flooder was sent away {len(byes)} times.")
    assert not any(task.done() for task in tasks)
    for task in tasks:
        task.cancel()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=12)
    parser.add_argument("--seconds", type=float, default=15)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        asyncio.run(measure(server, asked.pairs, asked.seconds))


if __name__ == "__main__":
    main()
