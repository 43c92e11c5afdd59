"""Kills the app at random, on each screen that saves: `python -m tests.bench.kills [TIMES]`.

A scene types as fast as the app takes it, and returns how many things were shown and how many are
stored. The server is killed by `ssh_kills`.
"""

import datetime
import json
import os
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from functools import cache, partial
from random import Random

from core.catalog import GAMES
from core.games.omok.rules import Omok
from core.learning import attempt, lessons, practice
from core.storage.documents import Topic
from core.storage.store import HOME, Store
from tests.support.graphics import Emulator
from tests.support.terminal import parlour, run

DAY = datetime.date(2027, 1, 4)
LONGEST_LIFE_SECONDS = 0.15


def killed(terminal, rng, keys, sign):
    """The screen after a kill: at the instant that `sign` shows, a little later, or sooner."""
    terminal.send(keys)
    moment = rng.choice(["at once", "later", "whenever"])
    if moment != "whenever":
        terminal.until(lambda text: re.search(sign, text))
    kill_at = time.monotonic() + (0 if moment == "at once" else rng.random() * LONGEST_LIFE_SECONDS)
    while time.monotonic() < kill_at:
        terminal.read(0.001)
    terminal.process.kill()
    terminal.wait()
    return terminal.text


def stored(read):
    with closing(Store(GAMES)) as store:
        found = read(store)
        assert not store.database.news
    return found


def stored_moves(typed):
    """How many of those that were typed. Anything else is a fault."""
    entries = stored(lambda store: store.entries(HOME, kind=None))
    moves = entries[0].data["moves"] if entries else []
    assert len(entries) <= 1 and moves == typed[: len(moves)]
    return len(moves)


def stored_note(topic):
    return stored(lambda store: store.read_note(HOME, Topic(topic, dict))) or {}


def lines(moves):
    return "".join(f"{move}\r" for move in moves)


def some_points(rng):
    return [str(point) for point in rng.sample(Omok(20).points(), 120)]


def game(rng, graphics=None):
    points, emulator = some_points(rng), graphics and Emulator(graphics, (80, 24))
    words = ("omok", "--size", 20, "--black", "Ada", "--white", "Bo")
    with parlour(*words, emulator=emulator) as terminal:
        terminal.until(lambda text: "Ada to move" in text and (not emulator or emulator.covered()))
        text = killed(terminal, rng, lines(points), r"\d\. \d+,\d")
    rows = re.findall(r"(\d+)\. (\d+,\d+)( +\d+,\d+)?", text)
    shown = max((int(number) + bool(second) for number, _, second in rows), default=0)
    return shown, stored_moves(points)


def analysis(rng):
    points = some_points(rng)
    with parlour("analyze", "omok", "--size", 20) as terminal:
        terminal.until("Black to move")
        text = killed(terminal, rng, lines(points), rf"\. {points[1]}")
    listed = re.findall(r"(\d+)\. (\d+,\d+)", text)
    shown = (int(number) for number, move in listed if points[int(number) - 1] == move)
    return max(shown, default=0), stored_moves(points)


@cache
def first_answer():
    lesson = json.loads(run("learn", "omok", "--lesson", "fours", "--json").stdout)
    return lesson["tasks"][0]["solutions"][0]


def lesson(rng):
    answer = first_answer()
    with parlour("learn", "omok", "--lesson", "fours") as terminal:
        terminal.until("1 of ")
        text = killed(terminal, rng, lines([answer]), "Right")
    return int("Right" in text), stored_note(lessons.topic_of("omok").name).get("fours", 0)


def practice_puzzle(rng):
    with parlour("practice", "chomp", "--seed", rng.randrange(100)) as terminal:
        terminal.until("give up")
        text = killed(terminal, rng, "xy", "The answer")
    return int("The answer" in text), stored_note(practice.topic_of("chomp").name).get("tried", 0)


def daily_puzzle(rng):
    with parlour("puzzle", "chomp", "--date", DAY) as terminal:
        terminal.until("give up")
        text = killed(terminal, rng, "xy", "The answer")
    kept = attempt.Attempt(**stored_note(attempt.topic_of("chomp", DAY).name))
    return int("The answer" in text), int(kept.over)


def daily_code(rng):
    """The guesses, and the day's result as one thing more."""
    daily = GAMES["mastermind"].daily_game()
    guesses = ["rrrr", "oooo", "yyyy", *daily.match_on(DAY, "").moves]
    with parlour("mastermind", "--daily", "--date", DAY) as terminal:
        terminal.until("quit")
        text = killed(terminal, rng, lines(guesses), rng.choice(["misplaced", "Broken in"]))
    result = stored_note(daily.result_topic(DAY).name)
    shown = len(re.findall(r"\d exact +\d misplaced", text)) + ("Broken in" in text)
    return shown, stored_moves(guesses) + bool(result)


SCENES = {
    "a game": game,
    "with kitty pictures": partial(game, graphics="kitty"),
    "with sixel pictures": partial(game, graphics="sixel"),
    "the analysis board": analysis,
    "a lesson": lesson,
    "practice": practice_puzzle,
    "the daily puzzle": daily_puzzle,
    "the daily code": daily_code,
}


def main(times):
    rng, kills, shown, lost = Random(1), Counter(), Counter(), Counter()
    for number in range(times):
        name = list(SCENES)[number % len(SCENES)]
        with tempfile.TemporaryDirectory() as home:
            os.environ["XDG_DATA_HOME"] = home
            seen, kept = SCENES[name](rng)
        kills[name] += 1
        shown[name] += seen
        lost[name] += max(0, seen - kept)
        print(f"{number + 1}, {name}: {seen} shown, {kept} stored", file=sys.stderr)
    for name in kills:
        print(f"{name:20} {kills[name]} kills: {shown[name]:,} things shown, {lost[name]} lost")
    return 1 if lost.total() else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 24))
