import re
from datetime import date, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games.mastermind.coach.hints import explain
from core.games.mastermind.deduction import deduce, reason_for
from core.games.mastermind.deduction.clues import clues
from core.games.mastermind.deduction.grid import Grid
from core.games.mastermind.pegs import COLORS, Row, score
from core.games.mastermind.puzzles.daily import daily
from core.games.mastermind.rules import Mastermind
from core.model.match import Match
from core.model.remark import Notated
from core.workers.thinking import Control
from tests.core.games.mastermind import brute_force as brute

SIZES = [
    Mastermind(2, 4),
    Mastermind(3, 5),
    Mastermind(4, 4),
    Mastermind(4, 6),
    Mastermind(5, 4),
    Mastermind(4, 7, repeats=False),
]


def allows(grid, code):
    counts = zip(grid.least, map(code.count, grid.colors), grid.most, strict=True)
    in_slots = all(peg in colors for peg, colors in zip(code, grid.slots, strict=True))
    return in_slots and all(least <= count <= most for least, count, most in counts)


def fitting(codes, rows):
    return [code for code in codes if all(score(code, row.guess) == row.feedback for row in rows)]


def told(rules, text):
    pairs = (row.split(":") for row in text.split())
    rows = [Row(rules.read_code(guess), rules.read_feedback(got)) for guess, got in pairs]
    return [str(step.words) for step in deduce(rules, rows, Control())]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(SIZES), st.integers(1, 7), st.integers())
def test_each_step_follows_from_the_marks_and_the_guesses_that_it_names(rules, count, seed):
    rng = Random(seed)
    secret, *guesses = (rules.random_code(rng) for _ in range(count + 1))
    rows = [Row(guess, score(secret, guess)) for guess in guesses]
    check_steps(rules, rows, secret)


@pytest.mark.parametrize("week", range(6))
def test_a_daily_puzzle_is_worked_out_soundly_although_it_has_no_spare_row(week):
    for day in range(4):
        board = daily(date(2027, 1, 4) + timedelta(7 * week + day), Control()).match.position
        check_steps(board.rules, board.rows, board.secret)


def check_steps(rules, rows, secret):
    *steps, last = deduce(rules, rows, Control())
    grid, marked = Grid.blank(rules), brute.every_code(rules)
    for step in steps:
        words = str(step.words)
        left = fitting(marked, [rows[number - 1] for number in step.guesses])
        assert step.grid != grid and all(allows(step.grid, code) for code in left), words
        named = re.findall(r"[Gg]uess(?:es)? ((?:\d+(?:, | and )?)+)", words)
        assert {int(n) for each in named for n in re.findall(r"\d+", each)} <= set(step.guesses)
        conclusion = words.rpartition("So ")[2]
        for name, slot in re.findall(r"(\w+) (?:is in|for) slots? (\d)", conclusion):
            assert all(COLORS[code[int(slot) - 1]] == name for code in left), words
        grid, marked = step.grid, [code for code in marked if allows(step.grid, code)]
    if fitting(marked, rows) == [secret]:
        assert marked == [secret] and Notated(str(secret)) in last.words.parts
    else:
        assert not last.grid.is_solved


def test_a_step_says_why():
    assert told(Mastermind(3, 4), "rro:0,0 ryy:0,1")[:2] == [
        "In guess 1, no peg scores. So there is no red or orange.",
        "Guess 2 has no exact peg. So yellow isn't in slot 2 or 3. "
        "That leaves only green for slots 2 and 3.",
    ]


@pytest.mark.parametrize(
    ("rows", "ending"),
    [
        ("rrr:0,0", "No short argument goes further. 27 codes still fit."),
        ("rro:0,0 yyy:1,0", "The guesses can't tell you more: ygg, gyg and ggy all fit."),
        ("rrr:0,0 rrr:1,0", "No code fits every guess, so some feedback must be wrong."),
    ],
)
def test_the_last_step_says_what_is_left(rows, ending):
    assert told(Mastermind(3, 4), rows)[-1] == ending


@settings(max_examples=40, deadline=None, derandomize=True)
@given(brute.boards(400, rows=st.integers(2, 4)))
def test_the_reason_for_a_clue_ends_in_what_its_guesses_force(board):
    for clue in clues(board.rules, board.rows, Control()):
        if not (reason := str(reason_for(clue, board.rules, board.rows, Control()) or "")):
            continue
        assert {int(n) for n in re.findall(r"[Gg]uess(?:es)? (\d+)", reason)} <= set(clue.rows)
        codes = brute.fitting(board.rules, [board.rows[number - 1] for number in clue.rows])
        conclusion = reason.rpartition("So ")[2]
        for name, slot in re.findall(r"(\w+) (?:is in|for) slots? (\d)", conclusion):
            assert {code[int(slot) - 1] for code in codes} == {COLORS.index(name)}, reason
        for name in re.findall(r"there is no (\w+)", conclusion):
            assert not any(COLORS.index(name) in code for code in codes), reason
        for name in set(re.findall(r"code has (\w+)", conclusion)) & set(COLORS):
            assert all(COLORS.index(name) in code for code in codes), reason


def test_a_hint_from_two_guesses_gives_its_reason():
    board = Match.start(Mastermind(), 0, ["ogvb", "rgby", "rgbo"]).position
    _, reason = explain(board, 9, board.secret, None, Control())
    assert "Guess 2 scores one more than guess 1. Only its extra orange can" in str(reason)
