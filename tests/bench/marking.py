"""Marks a class of 100 in each language, with pages: `python -m tests.bench.marking [STUDENTS]`.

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
from tests.support.classroom import moodle, zipped
from tests.support.programs import EXAMPLES
from tests.support.terminal import PARLOUR


def python_bot(number):
    source = (EXAMPLES / ("windows.py" if number % 2 else "neighbor.py")).read_text()
    varied = source.replace("ATTACK = [1, 5, 25,", f"ATTACK = [1, {2 + number % 7}, {10 + number},")
    return "bot.py", f"{varied}\nrandom.seed({number})\n"


def java_bot(number):
    source = (EXAMPLES / "OmokAI.java").read_text()
    whim = f"int score = (x * {number + 3} + y * y * {number // 7 + 1}) % 41;"
    return "OmokAI.java", source.replace("int score = 0;", whim)


def mark(folder):
    """The seconds on the clock, and on all the cores together."""
    command = [PARLOUR, "mark", "class.zip", "--out", "out", "--json", "--time", "10"]
    before, began = os.times(), time.monotonic()
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    wall, after = time.monotonic() - began, os.times()
    for row in json.loads(done.stdout)["students"]:
        assert (row["games"], row["problem"]) == (6, None), row
    return wall, sum(after[2:4]) - sum(before[2:4])


def measure(make_bot, students):
    bots = {moodle(number): make_bot(number) for number in range(students)}
    with tempfile.TemporaryDirectory() as folder:
        files = {f"{student}/{name}": source for student, (name, source) in bots.items()}
        Path(folder, "class.zip").write_bytes(zipped(files))
        return mark(folder), mark(folder)


if __name__ == "__main__":
    students = int(sys.argv[1]) if sys.argv[1:] else 100
    OMOK.engine.load()
    for language, make_bot in (("Python", python_bot), ("Java", java_bot)):
        (_, tenth), _ = measure(make_bot, max(1, students // 10))
        (wall, cpu), (_, again) = measure(make_bot, students)
        print(
            f"{students} {language} hand-ins: {wall:.0f} s, and {cpu:.0f} s of CPU,"
            f" {cpu / tenth:.1f} times a tenth of the class; unchanged, {again:.1f} s of CPU",
            flush=True,
        )
