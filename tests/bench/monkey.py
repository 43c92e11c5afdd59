"""The long monkey run: `python -m tests.bench.monkey [PRESSES [FIRST_SEED]]`.

Each seed is one sitting, with a new store: in text, with kitty or sixel pictures, or in a club.
"""

import asyncio
import gc
import importlib
import os
import pkgutil
import sys
import tempfile
import time
import traceback
from collections import Counter

from textual.screen import Screen

import tui
from core.workers.pool import Pool
from tests.support.club_monkeys import run_club_monkeys
from tests.support.monkey import run_monkey
from tui.terminal.internals import leave_standard_streams_alone

PRESSES_PER_SITTING = 1000
KINDS = ("text", "club", "kitty", "text", "club", "sixel")


def last_of_each_line(base):
    """The classes derived from `base` that nothing derives from."""
    heirs = base.__subclasses__()
    return set().union(*map(last_of_each_line, heirs)) if heirs else {base}


def every_screen():
    for module in pkgutil.walk_packages(tui.__path__, "tui."):
        if "windows" not in module.name:
            importlib.import_module(module.name)
    return {each.__name__ for each in last_of_each_line(Screen) if each.__module__[:4] == "tui."}


async def sitting(pool, kind, seed):
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = home
        if kind == "club":
            return await run_club_monkeys(seed, PRESSES_PER_SITTING)
        return await run_monkey(pool, seed, PRESSES_PER_SITTING, None if kind == "text" else kind)


async def main(presses=6000, first_seed=0):
    leave_standard_streams_alone()
    screens = every_screen()
    pool, visits, by_kind, faults = Pool(2), Counter(), Counter(), []
    try:
        for seed in range(first_seed, first_seed + presses // PRESSES_PER_SITTING):
            kind = KINDS[seed % len(KINDS)]
            try:
                visits += await sitting(pool, kind, seed)
                by_kind[kind] += PRESSES_PER_SITTING
            except Exception:
                traceback.print_exc()
                faults.append(seed)
            so_far = f"{visits.total():,} sound presses, {time.process_time():.0f} s of CPU"
            print(f"seed {seed}, {kind}: {so_far}", file=sys.stderr)
    finally:
        await pool.close()
    print(f"No fault in {visits.total():,} presses:", dict(by_kind), dict(visits.most_common()))
    print("Never reached:", sorted(screens - visits.keys()))
    return f"Faults with the seeds {faults}" if faults else 0


if __name__ == "__main__":
    gc.set_threshold(200_000)  # As the command itself does.
    sys.exit(asyncio.run(main(*map(int, sys.argv[1:]))))
