"""The computer as codebreaker, with the engine and with its stand-in."""

import subprocess
import sys
from itertools import pairwise
from random import Random

import pytest

from core.games.mastermind import stand_in
from core.games.mastermind.rules import BREAKER, Mastermind
from core.games.mastermind.spec import MASTERMIND
from core.workers.thinking import Control, Limit
from tests.core.games.mastermind import brute_force as brute

LEVELS = range(1, 9)
RULES = Mastermind()


@pytest.fixture(scope="module")
def engine():
    return MASTERMIND.engine.load()


@pytest.fixture(params=["engine", "stand-in"])
def think(request, engine):
    return engine.think if request.param == "engine" else stand_in.think


@pytest.mark.parametrize(
    "rules",
    [
        Mastermind(2, 2, 20),
        Mastermind(2, 2, 20, repeats=False),
        Mastermind(8, 2, 20),
        Mastermind(5, 8, 20),
        Mastermind(8, 10, 20),
        Mastermind(8, 10, 20, repeats=False),
    ],
    ids=lambda rules: " ".join(rules.describe()),
)
def test_the_code_is_broken_at_any_size(think, rules):
    board = brute.play_out(think, rules, rules.random_code(Random(1)), level=8)
    assert board.outcome.winner == BREAKER
    assert len(board.rows) <= 13


@pytest.mark.parametrize("level", LEVELS)
def test_a_seed_repeats_a_game_and_other_seeds_vary_it(think, level):
    secret = RULES.read_code("goro")
    games = [brute.play_out(think, RULES, secret, level, seed).rows for seed in (1, 2, 3, 1)]
    assert games[0] == games[3]
    assert len(set(games)) == 3
    assert all(len({row.guess for row in rows}) == len(rows) for rows in games)


def test_the_careless_levels_take_longer_the_lower_they_are():
    rules = Mastermind(guesses=20)
    secrets = brute.every_code(rules)[::24]
    totals = [
        sum(len(brute.play_out(stand_in.think, rules, code, level).rows) for code in secrets)
        for level in (1, 2, 3, 4)
    ]
    assert all(lower > higher for lower, higher in pairwise(totals))
    assert totals[0] > rules.guesses / 2 * len(secrets)


def test_even_level_1_heeds_the_last_row():
    board = brute.play_out(stand_in.think, Mastermind(guesses=20), RULES.read_code("vibg"), 1)
    assert len(board.rows) > 2
    assert all(brute.score(b.guess, a.guess) == a.feedback for a, b in pairwise(board.rows))


@pytest.mark.parametrize("level", LEVELS)
def test_feedback_that_no_code_fits_is_challenged(think, level):
    rows = brute.read_rows(RULES, "rrrr:2,0 bbbb:0,0 oooo:2,0 gggg:0,0 yyyy:1,0")
    view = brute.kept_board(RULES, rows)
    assert think(view, Limit(level), 0, Control()).move == "challenge:1,3,5"


@pytest.mark.parametrize(("feedback", "move"), [("3,1", "challenge:2"), ("1,1", "concede")])
def test_out_of_guesses_it_challenges_or_concedes(think, feedback, move):
    rules = Mastermind(guesses=2)
    view = brute.kept_board(rules, brute.read_rows(rules, f"rrrr:1,0 royg:{feedback}"))
    assert think(view, Limit(4), 0, Control()).move == move


@pytest.mark.parametrize("level", [4, 5, 6, 7, 8])
def test_the_last_guess_is_one_that_can_win(think, level):
    board = brute.board_with(Mastermind(guesses=2), "goro", "rroy").seen_by(BREAKER)
    guess = board.parse(think(board, Limit(level), 0, Control()).move)
    assert board.contradicted_row(guess) is None


def test_with_two_guesses_left_level_8_takes_the_best_chance(engine):
    rules = Mastermind(3, 5, guesses=3)
    board = brute.board_with(rules, "gby", "rro").seen_by(BREAKER)
    secrets = brute.fitting(rules, board.rows)
    guess = board.parse(engine.think(board, Limit(8), 0, Control()).move)
    most = max(len(brute.parts(secrets, other)) for other in brute.every_code(rules))
    assert len(brute.parts(secrets, guess)) == most


@pytest.mark.parametrize("rules", [RULES, Mastermind(8, 10)], ids=["default", "largest"])
@pytest.mark.parametrize("when", ["before", "during"])
def test_a_cancelled_search_still_gives_a_legal_guess_and_no_proof(engine, rules, when):
    board = brute.board_with(rules, "g" * rules.pegs, "r" * rules.pegs).seen_by(BREAKER)
    control = Control(lambda _: control.cancel())
    if when == "before":
        control.cancel()
    decision = engine.think(board, Limit(8), 0, control)
    assert control.cancelled
    assert board.play(board.parse(decision.move)).unmarked
    assert not decision.proved


def test_a_node_limit_cuts_the_proof_short(engine):
    board = brute.board_with(RULES, "gggg", "rrrr").seen_by(BREAKER)
    cut, whole = (engine.think(board, Limit(nodes=n), 0, Control()) for n in (300, 10**6))
    assert (cut.proved, whole.proved) == (False, True)
    assert cut.nodes < 400 < whole.nodes


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_a_second_process_searches_with_the_cached_engine(engine):
    answer = run_python(
        "from core.workers.thinking import Control\n"
        "from core.games.mastermind.engine import planning, search\n"
        "from core.games.mastermind.rules import Mastermind\n"
        "print(planning.plan(Mastermind(4, 4), (), Control())['total'])\n"
        "print(search.solve.stats.cache_hits.total())"
    )
    assert answer.stdout.split() == ["905", "1"]


def test_the_stand_in_and_the_aids_need_no_numpy():
    answer = run_python(
        "import sys, core.games.mastermind.stand_in, core.games.mastermind.aids\n"
        "print('numpy' in sys.modules)"
    )
    assert answer.stdout == "False\n"
