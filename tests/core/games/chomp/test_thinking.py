import subprocess
import sys
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.chomp import stand_in
from core.games.chomp.rules import POISON, Chomp
from core.model.players import LEVELS
from core.workers.thinking import Control, Limit, Value
from tests.core.games.chomp import brute


@pytest.fixture(params=["engine", "stand-in"])
def think(request, engine):
    return engine.think if request.param == "engine" else stand_in.think


def ask(think, cookie, level=8, seed=0, **limits):
    return think(cookie, Limit(level, **limits), seed, Control())


@given(brute.cookies(), st.sampled_from(LEVELS), st.integers(0, 99))
def test_what_is_called_proved_is_true(think, cookie, level, seed):
    decision = ask(think, cookie, level, seed)
    after = cookie.play(cookie.parse(decision.move))
    assert decision.proved == (decision.value != Value.UNKNOWN)
    if decision.value == Value.WIN:
        assert not brute.wins(after)
    if decision.value == Value.LOSS:
        assert not brute.wins(cookie)


@given(brute.cookies())
def test_full_strength_is_exact_on_a_small_cookie(engine, cookie):
    decision = ask(engine.think, cookie)
    won, points = brute.result(cookie)
    assert decision.value == (Value.WIN if won else Value.LOSS)
    assert decision.line[0] == decision.move
    if won:
        assert 0 <= points - decision.score <= 1
    for move in decision.line:
        cookie, won = cookie.play(cookie.parse(move)), not won
        assert brute.wins(cookie) == won


def test_when_lost_it_leaves_the_most_ways_to_go_wrong_that_a_large_bite_can(engine):
    cookies = [brute.plain(*shape) for shape in brute.shapes_in(5, 7) if shape != (1,)]
    lost = [cookie for cookie in cookies if not brute.wins(cookie)]
    assert len(lost) > 30
    for cookie in lost:
        large = [
            bite for bite in cookie.cells() if cookie.size_of(bite) >= len(cookie.cells()) // 4
        ]
        ways = {str(bite): len(brute.losing_bites(cookie.play(bite))) for bite in large}
        assert ways[ask(engine.think, cookie).move] == max(ways.values())


@pytest.mark.parametrize(("size", "level"), [((10, 20), 8), ((2, 30), 4), ((30, 30), 3)])
def test_a_decided_game_is_not_dragged_out(engine, size, level):
    cookie, bites = Chomp(*size).start(0), 0
    while not cookie.outcome:
        move = ask(engine.think, cookie, (8, level)[cookie.turn], repeatable=True).move
        cookie, bites = cookie.play(cookie.parse(move)), bites + 1
    assert cookie.outcome.winner == 0
    assert bites <= 24


def test_full_strength_never_lets_the_usual_cookie_go(engine):
    assert ask(engine.think, Chomp().start(0)).move == "7,11"
    assert ask(engine.think, Chomp(20, 10).start(0)).move == "11,7"
    for seed in range(10):
        cookie, rng = Chomp().start(0), Random(seed)
        while not cookie.outcome:
            decision = ask(engine.think, cookie)
            assert decision.value == Value.WIN
            cookie = cookie.play(cookie.parse(decision.move))
            cookie = cookie.play(rng.choice(cookie.cells()[-12:]))
        assert cookie.outcome.winner == 0


def test_the_usual_cookie_with_treats_is_solved_too(engine):
    assert ask(engine.think, Chomp(treats=True).start(3), repeatable=True).proved


def test_a_cookie_too_large_to_solve_gets_an_estimate_and_says_so(engine):
    decision = ask(engine.think, Chomp(29, 30).start(0), repeatable=True)
    assert (decision.value, decision.proved) == (Value.UNKNOWN, False)
    assert "searches" in decision.note


def test_a_win_is_proved_on_a_large_cookie_when_a_bite_leaves_little(engine):
    cookie = brute.plain(14, 11, *[9] * 28)
    decision = ask(engine.think, cookie, repeatable=True)
    assert (decision.value, decision.move) == (Value.WIN, "4,1")
    assert not brute.wins(brute.plain(14, 11, 9))


@pytest.mark.parametrize("treats", [False, True])
@pytest.mark.parametrize("size", [(1, 1), (1, 30), (30, 1), (30, 2), (29, 30)])
def test_every_size_is_played_to_its_end(think, size, treats):
    cookie = Chomp(*size, treats).start(5)
    while not cookie.outcome:
        decision = ask(think, cookie, level=(2, 4)[cookie.turn], seed=sum(cookie.lengths))
        cookie = cookie.play(cookie.parse(decision.move))
    assert not any(cookie.lengths)


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_eats_the_poison_early_or_misses_leaving_it_bare(think, level):
    assert ask(think, brute.plain(9), level).move == "1,2"
    for seed in range(10):
        assert ask(think, brute.plain(2, 1), level, seed).move != str(POISON)


@pytest.mark.parametrize("treats", [False, True])
def test_a_seed_repeats_a_move_whatever_ran_before(engine, treats):
    cookie = Chomp(9, 12, treats).start(1)
    first = [ask(engine.think, cookie, level, seed=4) for level in range(1, 8)]
    ask(engine.think, cookie, 8)
    assert [ask(engine.think, cookie, level, seed=4) for level in range(1, 8)] == first


def test_with_treats_higher_levels_win_more(engine):
    for weaker, stronger in ((1, 4), (4, 7)):
        wins = 0
        for seed in range(20):
            cookie, seat = Chomp(treats=True).start(seed // 2), seed % 2
            while not cookie.outcome:
                level = stronger if cookie.turn == seat else weaker
                cookie = cookie.play(cookie.parse(ask(engine.think, cookie, level, seed).move))
            wins += cookie.outcome.winner == seat
        assert wins >= 15, (weaker, stronger)


def test_play_varies_with_the_seed(think):
    assert len({ask(think, Chomp().start(0), 4, seed).move for seed in range(12)}) > 5


@pytest.mark.parametrize("treats", [False, True])
@pytest.mark.parametrize("level", [1, 5, 8])
def test_a_stopped_thinker_still_gives_a_legal_move(think, level, treats):
    control, cookie = Control(), Chomp(29, 30, treats).start(0)
    control.cancel()
    decision = think(cookie, Limit(level), 0, control)
    assert cookie.has(cookie.parse(decision.move))
    assert (decision.nodes, decision.proved) == (0, False)


def test_a_node_limit_caps_the_work(engine):
    decision = ask(engine.think, Chomp(20, 20, treats=True).start(0), nodes=200_000)
    assert 0 < decision.nodes < 201_000


def test_the_bench_signature_is_the_same_on_each_run(engine):
    assert engine.bench(Control()) == 79_778_604


def test_the_engine_starts_warm_and_the_stand_in_needs_no_compiler(engine):
    program = """
import sys
from core.games.chomp.spec import CHOMP
from core.workers.thinking import Control, Limit
from core.games.chomp import stand_in
from core.games.chomp.rules import Chomp
stand_in.think(Chomp(treats=True).start(0), Limit(), 0, Control())
assert "numpy" not in sys.modules
engine = CHOMP.engine.load()
assert engine.think(Chomp(20, 20, treats=True).start(0), Limit(6), 0, Control()).nodes
kernels = (engine.sieve.sift, engine.sweep._sweep_block, engine.lookahead._search)
assert all(kernel.stats.cache_hits for kernel in kernels)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
