"""The compiled search against published totals and brute force."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.games.mastermind.pegs import score
from core.games.mastermind.reasoning.book import stored_strategy
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import Mastermind
from core.games.mastermind.spec import MASTERMIND
from core.workers.thinking import Control
from tests.core.games.mastermind import brute_force as brute


@pytest.fixture(scope="module")
def engine():
    return MASTERMIND.engine.load()


def analyze(engine, rules, rows):
    return engine.Advisor(rules, rows, all_codes(rules).fitting(*rows), Random(0), Control())


@given(st.sampled_from(brute.sizes(10**8)), st.integers())
def test_compiled_scoring_is_the_plain_scoring(engine, rules, seed):
    rng = Random(seed)
    codes = [rules.random_code(rng) for _ in range(70)]
    array = np.array(codes, np.uint8)
    table = engine.scoring.answer_matrix(array[:3], array, np.zeros(1, np.uint8))
    for secret, answers in zip(codes, table[:, :70], strict=False):
        assert [engine.scoring.FEEDBACK[a] for a in answers] == [score(secret, g) for g in codes]


@pytest.mark.parametrize(
    ("pegs", "colors", "total"),
    [(3, 6, 854), (3, 9, 3596), (4, 4, 905), (4, 5, 2463), (4, 6, 5625)],
)
def test_the_published_totals_are_proved(engine, pegs, colors, total):
    rules = Mastermind(pegs, colors)
    plan = engine.plan(rules, (), Control())
    lengths = brute.walk(rules, plan["tree"], brute.every_code(rules))
    assert (plan["total"], plan["worst"], plan["proved"]) == (total, max(lengths), True)
    assert sum(lengths) == total


def test_the_book_is_what_the_search_builds(engine):
    plan = engine.plan(Mastermind(), (), Control())
    assert (plan["total"], plan["worst"], plan["proved"]) == (11228, 6, True)
    assert plan == stored_strategy(Mastermind())


@pytest.mark.parametrize("rules", brute.sizes(36), ids=lambda rules: " ".join(rules.describe()))
def test_small_games_match_brute_force(engine, rules):
    plan = engine.plan(rules, (), Control())
    assert plan["proved"]
    assert plan["total"] == brute.best_total(rules, brute.every_code(rules))


@settings(max_examples=60)
@given(brute.boards(260, rows=st.integers(1, 3)), st.integers())
def test_positions_match_brute_force(engine, board, seed):
    rules, secrets = board.rules, brute.fitting(board.rules, board.rows)
    assume(2 < len(secrets) <= 14)
    advisor = analyze(engine, rules, board.rows)
    best = advisor.quickest()
    assert best.proved
    assert best.total == brute.best_total(rules, secrets)
    assert best.total == brute.total_after(rules, secrets, best.guess)
    other = rules.random_code(Random(seed))
    assert advisor.cost_of(other)[:3] == (other, brute.total_after(rules, secrets, other), True)


@settings(max_examples=40)
@given(brute.boards(750, rows=st.integers(1, 2)))
def test_symmetry_never_hides_the_best_guess(engine, board):
    space = engine.whole_space(board.rules, board.rows)
    assume(space.size <= 150)
    solvers = (engine.Solver(f, Control()) for f in (space, replace(space, every_guess=False)))
    with_symmetry, without = (solver.best(solver.all_secrets) for solver in solvers)
    assert with_symmetry.total == without.total


def test_without_time_for_a_proof_the_strategy_is_whole_and_says_so(engine):
    rules = Mastermind(4, 6)
    plan = engine.plan(rules, (), Control(), proof_work=1000)
    assert not plan["proved"]
    assert sum(brute.walk(rules, plan["tree"], brute.every_code(rules))) == plan["total"]
    assert 5625 <= plan["total"] < 5668  # The best of the one-step rules.


def test_a_strategy_too_large_to_search_at_once_covers_every_secret(engine):
    rules = Mastermind(5, 8)
    rows = brute.read_rows(rules, "rroyg:2,1")
    plan = engine.plan(rules, rows, Control())
    secrets = list(all_codes(rules).fitting(*rows))
    assert not engine.solver.is_searchable(engine.whole_space(rules, rows))
    assert sum(brute.walk(rules, plan["tree"], secrets)) == plan["total"]


@pytest.mark.parametrize("repeats", [True, False])
def test_sampled_guesses_are_legal_and_distinct(engine, repeats):
    rules = Mastermind(7, 9, repeats=repeats)
    space = analyze(engine, rules, brute.read_rows(rules, "roygbiv:2,3")).space
    guesses = {tuple(guess) for guess in space.guesses.tolist()}
    assert len(guesses) == len(space.guesses) > 3 * space.size
    assert space.guesses.max() < rules.colors
    assert repeats or all(len(set(guess)) == rules.pegs for guess in guesses)


def test_among_sampled_guesses_only_an_unbeatable_one_is_proved(engine):
    rules = Mastermind(8, 10)
    few = brute.read_rows(rules, "rrrrrrrr:7,0 oooooooo:1,0 rrrrrroo:7,0")
    assert analyze(engine, rules, few).quickest()[1:3] == (3, True)
    assert not analyze(engine, rules, few[:1]).quickest(work=10**8).proved


@pytest.mark.parametrize("work", [10**n for n in range(3, 10)])
def test_a_search_cut_short_never_promises_too_much(engine, work):
    solver = engine.Solver(engine.whole_space(Mastermind(4, 5), ()), Control())
    solver.allow(work)
    choice = solver.best(solver.all_secrets)
    solver.allow(10**12)
    assert solver.best(solver.all_secrets)[1:3] == (2463, True)
    if choice:
        assert choice.total >= solver.cost_of(choice.guess).total
        assert not choice.proved or choice.total == 2463


def test_an_estimate_is_of_every_secret_and_is_marked_as_one(engine):
    rules = Mastermind(5, 8)
    best = engine.Advisor(rules, (), all_codes(rules), Random(0), Control()).quickest()
    assert best.estimated and best.total / rules.code_count == pytest.approx(5.5, abs=0.2)
