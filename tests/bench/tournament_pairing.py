"""Times the pairing of Swiss rounds, and how long it keeps the event loop from running.

python -m tests.bench.tournament_pairing
"""

import asyncio
import time
from random import Random

from core.club.tournaments.pairing import next_round
from tests.core.club.test_tournament_pairing import field, with_round

SIZES = (10, 64, 640)


async def longest_wait(work):
    longest = 0
    while not work.done():
        began = time.monotonic()
        await asyncio.sleep(0.001)
        longest = max(longest, time.monotonic() - began)
    return longest


async def main():
    next_round(field(2))  # The first call imports the library.
    for size in SIZES:
        cup, rng, slowest, held = field(size), Random(size), 0, 0
        for _ in range(cup.round_count):
            began = time.process_time()
            pairing = asyncio.create_task(asyncio.to_thread(next_round, cup))
            held = max(held, await longest_wait(pairing))
            slowest = max(slowest, time.process_time() - began)
            cup = with_round(cup, pairing.result(), rng)
        print(
            f"{size} players, {len(cup.rounds)} rounds: the slowest took {1000 * slowest:.0f} ms "
            f"of processor time, and the loop waited at most {1000 * held:.0f} ms"
        )


if __name__ == "__main__":
    asyncio.run(main())
