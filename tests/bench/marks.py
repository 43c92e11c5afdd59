"""How much a mark moves with the seed, and whether better bots get better marks.

Runs `parlour mark` with its defaults on the docs' examples, and on weakened copies of them.
"""

import argparse
import json
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev

from tests.support.classroom import UNCONFINED_IF_NEED_BE, write_files
from tests.support.programs import EXAMPLES
from tests.support.terminal import PARLOUR

MOST_DEVIATION = 5


def example(file, old="", new=""):
    source = (EXAMPLES / file).read_text()
    assert old in source
    return source.replace(old, new)


# The weakest first.
BOTS = {
    "omok": {
        "neighbor": example("neighbor.py"),
        "windows-no-defense": example("windows.py", "[0, 3, 20, 150,", "[0, 0, 0, 0,"),
        "windows": example("windows.py"),
        "threats": example("threats.py"),
    },
    "chomp": {
        "endgame-no-search": example("chomp/endgame.py", "<= 30", "<= 0"),
        "endgame-8-cells": example("chomp/endgame.py", "<= 30", "<= 8"),
        "endgame": example("chomp/endgame.py"),
        "shapes": example("chomp/shapes.py"),
    },
    "mastermind": {
        "fitting-no-rows": example("mastermind/fitting.py", "in history:", "in []:"),
        "fitting-2-rows": example("mastermind/fitting.py", "in history:", "in history[-2:]:"),
        "fitting": example("mastermind/fitting.py"),
        "splitting": example("mastermind/splitting.py"),
    },
}


def rows_for(game, seed, flags):
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), {f"{name}/bot.py": code for name, code in BOTS[game].items()})
        command = [PARLOUR, "mark", folder, "--game", game, "--seed", str(seed), "--json"]
        done = subprocess.run([*command, *flags], capture_output=True, check=True)
    return {row["name"]: row for row in json.loads(done.stdout)["students"]}


def report(game, runs):
    """Returns whether every bot is steady, and on average above the one before it."""
    marks = {name: [run[name]["mark"] for run in runs] for name in BOTS[game]}
    for name, own in marks.items():
        rows = [run[name] for run in runs]
        covered = sum(abs(row["mark"] - fmean(own)) <= row["margin"] for row in rows)
        print(
            f"{game:10} {name:18} mean {fmean(own):5.1f}  deviation {stdev(own):3.1f}"
            f"  from {min(own):5.1f} to {max(own):5.1f}"
            f"  margin {fmean(row['margin'] for row in rows):4.1f}, holds the mean {covered} times"
            f"  forfeits {sum(row['forfeits'] for row in rows)}"
        )
    steps = list(pairwise(marks.values()))
    ordered = [low < high for step in steps for low, high in zip(*step, strict=True)]
    print(f"{game:10} the better of two neighbors is ahead {sum(ordered)} times of {len(ordered)}")
    is_steady = all(stdev(own) <= MOST_DEVIATION for own in marks.values())
    return is_steady and all(fmean(low) < fmean(high) for low, high in steps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=BOTS, default=list(BOTS))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs")
    options = parser.parse_args()
    flags = [*UNCONFINED_IF_NEED_BE, *(["--jobs", options.jobs] if options.jobs else [])]
    seeds = range(1, options.seeds + 1)
    passed = [report(it, [rows_for(it, seed, flags) for seed in seeds]) for it in options.games]
    raise SystemExit(not all(passed))
