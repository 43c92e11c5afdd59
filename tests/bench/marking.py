"""What a marking costs, with the defaults and with pages.

python -m tests.bench.marking                 100 hand-ins that answer at once, half in Java
python -m tests.bench.marking --students 8 --language java
python -m tests.bench.marking --slow thinks   one hand-in that uses all its time

The bots are the tutorial's, each with other weights or other luck. The baseline is a class a tenth
of the size, which shows how the time grows. Each of the progress lines' guesses is checked.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from core.arena.rota import NOT_REACHED
from core.games.omok.spec import OMOK
from tests.support.classroom import UNCONFINED_IF_NEED_BE, moodle, zipped
from tests.support.programs import EXAMPLES
from tests.support.terminal import PARLOUR

SLOW = {"thinks": ("spin", 1, 0), "loads": ("spin", 1, 9.5), "sleeps": ("time.sleep", 2.9, 28)}
"""How each passes the time, and for how long at each move and as it loads."""
SLOWED = """
import time

def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass

def get_next_move(board, color, quick=get_next_move):
    {0}({1})
    return quick(board, color)

{0}({2})
"""


def python_bot(number):
    source = (EXAMPLES / ("windows.py" if number % 2 else "neighbor.py")).read_text()
    varied = source.replace("ATTACK = [1, 5, 25,", f"ATTACK = [1, {2 + number % 7}, {10 + number},")
    return "bot.py", f"{varied}\nrandom.seed({number})\n"


def java_bot(number):
    source = (EXAMPLES / "OmokAI.java").read_text()
    scoring = f"int score = (x * {number + 3} + y * y * {number // 7 + 1}) % 41;"
    return "OmokAI.java", source.replace("int score = 0;", scoring)


def mark(folder, *options):
    """The seconds on the clock and on all the cores together, and the students' rows."""
    command = [PARLOUR, "mark", "class.zip", "--out", "out", "--json", "--seed", "0", *options]
    before, began = os.times(), time.monotonic()
    with tempfile.TemporaryFile() as rows:
        with subprocess.Popen(
            [*command, *UNCONFINED_IF_NEED_BE], cwd=folder, stdout=rows, stderr=subprocess.PIPE
        ) as run:
            said = [(time.monotonic(), line.decode().strip()) for line in run.stderr]
        wall, after = time.monotonic() - began, os.times()
        assert run.returncode == 0, said
        rows.seek(0)
        students = json.load(rows)["students"]
    for when, line in said:
        if re.match("Playing.* left", line):
            print(f"  {line} The whole run ended {began + wall - when:.0f} s later.")
    problems = [row["problem"] for row in students if row["problem"]]
    assert all(NOT_REACHED in problem for problem in problems), problems
    return wall, sum(after[2:4]) - sum(before[2:4]), students


def measure(bots, *options):
    """A first run, and one in which nothing has changed."""
    with tempfile.TemporaryDirectory() as folder:
        files = {f"{moodle(number)}/{name}": source for number, (name, source) in enumerate(bots)}
        Path(folder, "class.zip").write_bytes(zipped(files))
        return mark(folder, *options), mark(folder, *options)


def quick_class(makers, students):
    bots = [makers[number // 2 % len(makers)](number) for number in range(students)]
    (wall, cpu, _), (again, _, _) = measure(bots)
    print(f"{students} hand-ins: {wall:.0f} s, and {cpu:.0f} s of CPU; again, {again:.1f} s")
    if students >= 20:
        (_, tenth, _), _ = measure(bots[: students // 10])
        print(
            f"A tenth: {tenth:.0f} s of CPU, so ten times the class costs {cpu / tenth:.1f} times"
        )


def slow_hand_in(way):
    name, source = python_bot(1)
    (wall, cpu, (row,)), _ = measure([(name, source + SLOWED.format(*SLOW[way]))], "--jobs", "1")
    positions = sum(skill["of"] for skill in row["skills"].values())
    print(
        f"One that {way}: {wall / 60:.1f} min, and {cpu / 60:.1f} min of CPU, for {row['games']}"
        f" games and {positions} positions; its mark is {row['mark']} ± {row['margin']}"
    )


if __name__ == "__main__":
    languages = {"python": python_bot, "java": java_bot}
    parser = argparse.ArgumentParser()
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--language", choices=languages)
    parser.add_argument("--slow", choices=SLOW)
    asked = parser.parse_args()
    OMOK.engine.load()
    if asked.slow:
        slow_hand_in(asked.slow)
    else:
        chosen = [languages[asked.language]] if asked.language else list(languages.values())
        quick_class(chosen, asked.students)
