"""Kills the app at random moments: `python -m tests.bench.kills [TIMES]`."""

import os
import re
import sys
import tempfile
import time
from random import Random

from core.catalog import GAMES
from core.games.omok.rules import Omok
from core.storage.store import HOME, Store
from tests.support.terminal import parlour


def shown_and_stored(rng):
    """Types a game as fast as the app takes it, and kills it part of the way through."""
    points = [str(point) for point in rng.sample(Omok(20).points(), 120)]
    with parlour("omok", "--size", 20, "--black", "Ada", "--white", "Bo") as terminal:
        terminal.until("Ada to move")
        terminal.send("".join(f"{point}\r" for point in points))
        terminal.until(lambda text: re.search(r"\d\. \d+,\d", text))
        kill_at = time.monotonic() + rng.random() * 0.15
        while time.monotonic() < kill_at:
            terminal.read(0.001)
        terminal.process.kill()
        terminal.wait()
        lines = re.findall(r"(\d+)\. (\d+,\d+)( +\d+,\d+)?", terminal.text)
    shown = max(2 * int(number) - (not second) for number, _, second in lines)
    store = Store(GAMES)
    stored = store.entries(HOME, limit=1)[0].open()[0].match.moves
    assert not store.database.news and list(stored) == points[: len(stored)]
    store.close()
    return shown, len(stored)


def main(times):
    rng = Random(1)
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = home
        results = [shown_and_stored(rng) for _ in range(times)]
    lost = sum(max(0, shown - stored) for shown, stored in results)
    print(f"{times} kills: {sum(shown for shown, _ in results):,} moves shown, {lost} of them lost")
    return lost


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 20))
