"""The fixture is what the first release printed for `puzzle --json`, on dates 53 days apart."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from core.catalog import GAMES

RELEASED = Path(__file__).parents[2] / "fixtures" / "daily-puzzles.jsonl"
ANY_WORDS = {"hint": "", "explanation": ""}
"""A puzzle may be explained better, as long as it is the same puzzle."""
# An engine can't be loaded without Numba, so no new weights or search can change these puzzles.
WITHOUT_ENGINES = """
import datetime, json, sys
sys.modules["numba"] = None
from core.catalog import GAMES
from core.workers.thinking import Control
from tui.plain.learning import puzzle_json
from tui.catalog import ui_of
game, *dates = sys.argv[1:]
for date in dates:
    puzzle = GAMES[game].daily(datetime.date.fromisoformat(date), Control())
    print(json.dumps({"game": game, "date": date, **puzzle_json(puzzle, ui_of(game).narrator)}))
"""


@pytest.mark.parametrize("game", GAMES)
def test_a_date_has_the_puzzle_that_was_released_and_needs_no_engine(game):
    every = map(json.loads, RELEASED.read_text().splitlines())
    released = [each for each in every if each["game"] == game]
    command = [sys.executable, "-c", WITHOUT_ENGINES, game, *(each["date"] for each in released)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert len(released) >= 7
    now = [json.loads(line) | ANY_WORDS for line in printed.splitlines()]
    assert now == [each | ANY_WORDS for each in released]
