"""Lessons, practice and the daily code, through pipes."""

import json

import pytest

from tests.support.terminal import run

DAILY = ("mastermind", "--daily", "--date", "2027-01-04")


def told(*words, typed=()):
    done = run(*words, typed="".join(f"{line}\n" for line in typed))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def printed(*words):
    return [json.loads(line) for line in told(*words, "--json").splitlines()]


def test_a_lesson_answers_a_wrong_move_and_is_remembered():
    (lesson,) = printed("learn", "omok", "--lesson", "fours")
    assert (lesson["game"], lesson["title"], lesson["done"]) == ("omok", "Fours", False)
    answers = [task["solutions"][0] for task in lesson["tasks"]]
    text = told("learn", "omok", "--lesson", 2, typed=["1,1", "nonsense", *answers])
    assert "White plays 7,10 and makes five" in text and "Lesson done." in text
    assert [each["lesson"] for each in printed("learn") if each["done"]] == ["fours"]
    assert "Fours (done)" in told("learn")


def test_a_seed_gives_the_same_puzzles_to_print_and_to_play():
    words = (
        "practice",
        "mastermind",
        "--seed",
        7,
        "--count",
        2,
        "--theme",
        "order",
        "--rating",
        900,
    )
    first, second = printed(*words)
    assert first.keys() >= {"game", "options", "moves", "goal", "solutions", "explanation", "line"}
    assert first["theme"] == "order" and abs(first["rating"] - 900) < 150
    text = told(*words, typed=[first["solutions"][0], "give up", "never read"])
    assert f"The answer is {second['solutions'][0]}." in text
    assert text.count("Your rating: ") == 2
    assert "This one will come back.\n\nYou solved 1 of 2.\n  The order: 1 of 2\n" in text


def test_a_streak_ends_its_command_at_the_first_miss():
    words = "practice", "chomp", "--streak", "--seed", 7
    first, _ = printed(*words, "--count", 2)
    text = told(*words, typed=[first["solutions"][0], "1,1", "never read"])
    assert "You solved one puzzle." in text and "Your best streak is 1." in text
    assert text.count("or give up:") == 2


def test_the_daily_code_goes_on_where_it_was_left_and_gives_a_grid(compiled):
    told(*DAILY, typed=["rrrr"])
    *_, headline, first, second, last = told(*DAILY, "--ascii", typed=["ivig"]).splitlines()
    assert headline.startswith("Parlour daily code 2027-01-04: broken in 2 guesses")
    assert (first, second) == ("....", "****") and last.startswith("Player wins")
    assert headline in told(*DAILY)
    assert len(told("export").splitlines()) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("learn", "chess"), "mastermind, chomp or omok"),
        (("learn", "omok", "--lesson", "99"), "open-three"),
        (("practice", "omok", "--theme", "forks"), "four-three"),
        (("practice", "omok", "--count", "0"), "1 to 1000"),
        (("mastermind", "--date", "2027-01-04"), "--daily"),
        (("mastermind", "--daily", "--pegs", "5"), "the same for everyone"),
        (("mastermind", "--daily", "--date", "2027-02-30"), "not a date"),
    ],
)
def test_wrong_usage_is_named(words, cause):
    done = run(*words)
    assert done.returncode == 2 and cause in done.stderr
