"""Whether a rush of logins all get in, and whether long jobs hold up short ones.

python -m tests.bench.ssh_fairness [--typed]

A reply is timed from a level 4 player's Enter to the computer's move on their screen. It includes
the quarter of a second that the computer always waits, so that a move can be seen. The moves are
made with the cursor, or with --typed in the move field, which takes more drawing.
"""

import asyncio
import itertools
import random
import re
import statistics
import sys
import tempfile
import time
import warnings
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from core.catalog import GAMES
from core.storage.paths import cache_dir
from tests.support.hosting import Server
from tests.support.terminal import KEYS

with warnings.catch_warnings(action="ignore"):
    import asyncssh

RUSH, REPLIES = 100, 100
LEVEL_8_PLAYERS, LEVEL_4_PLAYERS = 10, 3
# The largest that a game solves. Each is solved only once, so a solver goes on to the next.
HARD_COOKIES = [(18, 18), (17, 19), (16, 20), (15, 22), (14, 23), (13, 26), (12, 28), (11, 30)]
# Moves that never threaten.
CORNERS = [
    KEYS["home"] + KEYS["pageup"],
    KEYS["end"] + KEYS["pageup"],
    KEYS["end"] + KEYS["pagedown"],
]
TYPED = ["2,2", "3,10", "10,3"]
MOVES = TYPED if "--typed" in sys.argv else CORNERS
SEEDS = itertools.count()


@asynccontextmanager
async def visit(port, command):
    async with asyncssh.connect(
        *("127.0.0.1", port),
        username="visitor",
        client_keys=[asyncssh.generate_private_key("ssh-ed25519")],
        known_hosts=None,
        agent_path=None,
        config=None,
    ) as client:
        process = await client.create_process(command, term_type="xterm", term_size=(80, 24))
        await process.stdout.readuntil("quit")
        yield process


async def reply_to(process, move):
    """In seconds."""
    began = time.perf_counter()
    process.stdin.write(f"{move}\r")
    await process.stdout.readuntil("Thinking")
    await process.stdout.readuntil(re.compile("Your move|wins"), max_separator_len=9)
    return time.perf_counter() - began


async def play_omok(port, level, waits):
    """One long game: a few moves, taken back before the computer can win, again and again."""
    rng = random.Random(next(SEEDS))
    async with visit(port, f"omok --white computer:{level}") as process:
        while True:
            for move in MOVES:
                await asyncio.sleep(rng.uniform(0.2, 1))
                waits.append(await reply_to(process, move))
            process.stdin.write("uuu")


async def solve_chomp(port, cookies):
    for rows, cols in cookies:
        command = f"chomp --rows {rows} --cols {cols} --seed 1 --second computer:8"
        async with visit(port, command) as process:
            await reply_to(process, f"{rows},{cols}")


async def level_4_replies(port, count=REPLIES):
    waits = []
    players = [asyncio.create_task(play_omok(port, 4, waits)) for _ in range(LEVEL_4_PLAYERS)]
    while len(waits) < count:
        for ended in (await asyncio.wait(players, timeout=0.1))[0]:
            ended.result()
    for player in players:
        player.cancel()
    return waits


def report(what, waits):
    median, late = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    print(f"{what}: median {median:.2f} s, 95% within {late:.2f} s, of {len(waits)}", flush=True)
    return late


async def rush(port):
    began = time.perf_counter()
    async with AsyncExitStack() as staying:
        arrivals = [staying.enter_async_context(visit(port, "lobby")) for _ in range(RUSH)]
        got_in = [await each for each in asyncio.as_completed(arrivals)]
        seconds = time.perf_counter() - began
        print(f"{len(got_in)} logins at once: all saw the lobby within {seconds:.1f} s")


async def measure(port):
    await level_4_replies(port, 2 * LEVEL_4_PLAYERS)  # The workers load the engine.
    alone = report("level 4, alone", await level_4_replies(port))
    slow_waits = []
    thinkers = [asyncio.create_task(play_omok(port, 8, slow_waits)) for _ in range(LEVEL_8_PLAYERS)]
    while not slow_waits:  # noqa: ASYNC110 (They have all logged in by the first reply.)
        await asyncio.sleep(0.1)
    solvers = [asyncio.create_task(solve_chomp(port, HARD_COOKIES[n::2])) for n in range(2)]
    crowded = report("level 4, under load", await level_4_replies(port))
    report("level 8, under load", slow_waits)
    print(f"95th percentile under load: {crowded / alone:.2f} times that alone")
    print(f"Chomp solvers still at work at the end: {sum(not each.done() for each in solvers)}")
    for task in (*solvers, *thinkers):
        task.cancel()
    await asyncio.wait([*solvers, *thinkers])
    await rush(port)


def main():
    for spec in GAMES.values():
        spec.engine.load()
    with tempfile.TemporaryDirectory() as folder:
        # The compiled engines are shared, but no tablebase is.
        cache = Path(folder, "cache")
        (cache / "parlour").mkdir(parents=True)
        (cache / "parlour" / "engines").symlink_to(cache_dir() / "engines")
        flags = ("--max-per-address", 2 * RUSH)
        with Server(folder, *flags, env={"XDG_CACHE_HOME": cache}) as server:
            asyncio.run(measure(server.port))


if __name__ == "__main__":
    main()
