"""Marks a class of 100, with pages: `python -m tests.bench.marking [python|java]`, or half of each.

The baseline is a class a tenth of the size, which shows how the time grows. The bots are the
tutorial's, each with other weights or other luck, and answer at once.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.games.omok.spec import OMOK
from tests.support.classroom import UNCONFINED_IF_NEED_BE, moodle, zipped
from tests.support.programs import EXAMPLES
from tests.support.terminal import PARLOUR


def python_bot(number):
    source = (EXAMPLES / ("windows.py" if number % 2 else "neighbor.py")).read_text()
    varied = source.replace("ATTACK = [1, 5, 25,", f"ATTACK = [1, {2 + number % 7}, {10 + number},")
    return "bot.py", f"{varied}\nrandom.seed({number})\n"


def java_bot(number):
    source = (EXAMPLES / "OmokAI.java").read_text()
    scoring = f"int score = (x * {number + 3} + y * y * {number // 7 + 1}) % 41;"
    return "OmokAI.java", source.replace("int score = 0;", scoring)


def mark(folder):
    """The seconds on the clock, and on all the cores together."""
    command = [PARLOUR, "mark", "class.zip", "--out", "out", "--json", "--time", "10"]
    command += ["--seed", "0", *UNCONFINED_IF_NEED_BE]
    before, began = os.times(), time.monotonic()
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    wall, after = time.monotonic() - began, os.times()
    for row in json.loads(done.stdout)["students"]:
        assert (row["games"], row["problem"]) == (6, None), row
    return wall, sum(after[2:4]) - sum(before[2:4])


def measure(makers, students):
    """A first run, and one in which nothing has changed."""
    bots = {moodle(number): makers[number // 2 % len(makers)](number) for number in range(students)}
    with tempfile.TemporaryDirectory() as folder:
        files = {f"{student}/{name}": source for student, (name, source) in bots.items()}
        Path(folder, "class.zip").write_bytes(zipped(files))
        return mark(folder), mark(folder)


if __name__ == "__main__":
    languages = {"python": python_bot, "java": java_bot}
    makers = [languages[name] for name in sys.argv[1:] or languages]
    OMOK.engine.load()
    (wall, cpu), (_, again) = measure(makers, 100)
    print(f"100 hand-ins: {wall:.0f} s, and {cpu:.0f} s of CPU; again, {again:.1f} s", flush=True)
    (_, tenth), _ = measure(makers, 10)
    print(
        f"10 hand-ins: {tenth:.0f} s of CPU, so ten times the class costs {cpu / tenth:.1f} times"
    )
