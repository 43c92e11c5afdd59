"""The long monkey run: `python -m tests.bench.monkey [PRESSES]`."""

import asyncio
import os
import sys
import tempfile
from collections import Counter

from core.workers.pool import Pool
from tests.support.monkey import run_monkey

PRESSES_PER_VISIT = 2500


async def main(presses):
    pool, visits = Pool(2), Counter()
    try:
        for seed in range(max(1, presses // PRESSES_PER_VISIT)):
            with tempfile.TemporaryDirectory() as home:
                os.environ["XDG_DATA_HOME"] = home
                visits += await run_monkey(pool, seed, min(presses, PRESSES_PER_VISIT))
            print(f"{visits.total():,} presses", file=sys.stderr)
    finally:
        await pool.close()
    print(f"No fault in {visits.total():,} presses:", dict(visits.most_common()))


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 5000))
