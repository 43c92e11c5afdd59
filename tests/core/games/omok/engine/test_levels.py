"""What every level promises, for the engine and for its stand-in."""

import subprocess
import sys
from random import Random

import pytest

from core.games.omok import stand_in
from core.games.omok.engine.team import _idle
from core.games.omok.opening_rules import Choice
from core.games.omok.protocols.pbrain.timed_search import move_budget
from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.workers.thinking import Control, Limit
from tests.core.games.omok.diagrams import drawn, marks
from tests.core.games.omok.engine.positions import after, engine

THINKERS = pytest.mark.parametrize(
    "think", [engine.think, stand_in.think], ids=["real", "stand-in"]
)
MIDDLE_GAME = "4,4 5,6 3,8 7,5 6,6 6,7"


def move_of(think, board, level, seed=0):
    return board.parse(think(board, Limit(level, nodes=2000), seed, Control()).move)


def play(think, rules, levels, seed):
    board = rules.start(seed)
    while not board.outcome:
        board = board.play(move_of(think, board, levels[board.turn], seed))
    return board


@THINKERS
@pytest.mark.parametrize("rule", RULE_SETS)
def test_whole_games_hold_only_legal_moves(think, rule):
    games = ((7, (8, 7), False), (8, (6, 5), True), (13, (4, 3), True), (20, (1, 2), True))
    for size, levels, swap2 in games:
        assert play(think, Omok(size, rule, swap2), levels, seed=size).outcome


@THINKERS
@pytest.mark.parametrize("level", range(1, 9))
def test_it_wins_when_it_could_also_block(think, level):
    diagram = "OXX*XX. ....... XOOOO.."
    assert {move_of(think, drawn(diagram), level, seed) for seed in range(5)} == {
        *marks(diagram, "*")
    }


@THINKERS
@pytest.mark.parametrize("level", range(1, 9))
def test_it_always_blocks_a_four(think, level):
    diagram = "O....XXX .O...... ..*..... ...O.... ....O..."
    blocks = {move_of(think, drawn(diagram), level, seed) for seed in range(10)}
    assert blocks == {*marks(diagram, "*")}


@THINKERS
def test_six_in_a_row_is_not_taken_for_a_win_where_it_is_none(think):
    diagram = "XXX+XX. ....... XOOOO*."
    assert move_of(think, drawn(diagram, "exact"), 4) == marks(diagram, "*")[0]
    assert move_of(think, drawn(diagram, "freestyle"), 4) == marks(diagram, "+")[0]


def test_level_one_overlooks_a_diagonal_or_broken_three_more_often_than_a_straight_one():
    def lapses(diagram):
        board = drawn(diagram)
        return sum(move_of(engine.think, board, 1, n) not in marks(diagram, "*") for n in range(60))

    assert 0 < lapses("*OOO*") < lapses("*.... .O... ..O.. ...O. ....*") < 60
    assert lapses("*OOO*") < lapses("*OO*O*") < 60


@pytest.mark.parametrize("level", range(1, 9))
def test_the_first_reply_varies_with_the_seed(level):
    assert len({move_of(engine.think, after("8,8"), level, seed) for seed in range(12)}) >= 3


def test_full_strength_gives_a_three_stone_opening_a_whole_search():
    decision = engine.think(after("8,8 9,9 9,8"), Limit(nodes=60_000), 0, Control())
    assert decision.nodes >= 60_000
    assert 0 < engine.think(after("8,8"), Limit(nodes=60_000), 0, Control()).nodes < 30_000


@pytest.mark.parametrize("level", [3, 5, 7, 8])
def test_a_seed_repeats_a_move_whatever_ran_before(level):
    board, limit = after(MIDDLE_GAME), Limit(level, nodes=20_000, repeatable=True)
    _idle.clear()
    first = engine.think(board, limit, 7, Control())
    engine.think(after(MIDDLE_GAME + " 5,5"), Limit(seconds=0.02), 1, Control())
    assert engine.think(board, limit, 7, Control()) == first


@pytest.mark.parametrize(
    ("rule", "level", "as_released"),
    [
        ("exact", 5, "6,8 9,8 10,9 7,11 7,10 9,10 9,11 6,9 5,9 5,10 9,6 4,11"),
        ("freestyle", 6, "8,9 8,10 7,11 9,8 9,10 5,9 10,11 11,12 7,12 8,11 7,13 7,14"),
        ("freestyle", 7, "8,9 8,10 7,11 6,8 5,7 5,9 9,11 4,10 7,7 3,9 8,11 10,11"),
        ("renju", 7, "8,9 6,8 5,7 8,7 7,11 5,9 7,7 10,9 7,5 6,6 6,5 9,8"),
    ],
)
def test_the_lower_levels_play_the_moves_that_ratings_rest_on(rule, level, as_released):
    board = after("8,8 7,9 6,10 9,9", rule=rule)
    for move in as_released.split():
        assert engine.think(board, Limit(level, repeatable=True), 1, Control()).move == move
        board = board.play(board.parse(move))


def test_higher_levels_win_more():
    for weaker, stronger in ((1, 3), (3, 5), (5, 7)):
        wins = 0
        for seed in range(10):
            seat = seed % 2
            levels = (weaker, stronger) if seat else (stronger, weaker)
            wins += play(engine.think, Omok(), levels, seed).outcome.winner == seat
        assert wins >= 7, (weaker, stronger)


def test_cancelling_ends_a_search_without_limits():
    control = Control(lambda progress: control.cancel())
    board = after(MIDDLE_GAME)
    decision = engine.think(board, Limit(seconds=3600), 0, control)
    assert board.allows(board.parse(decision.move))
    assert decision.nodes < 200_000


@pytest.mark.parametrize("moves", ["", "8,8", MIDDLE_GAME, "8,8 8,9 7,7 7,9 6,6"])
@pytest.mark.parametrize("level", [4, 8])
def test_it_moves_when_stopped_before_it_starts(moves, level):
    control, board = Control(), after(moves)
    control.cancel()
    assert board.allows(board.parse(engine.think(board, Limit(level), 0, control).move))


def test_depth_and_memory_can_be_capped():
    decision = engine.think(after(MIDDLE_GAME), Limit(), 0, Control(), max_depth=3, max_memory=1)
    assert decision.depth == 3
    assert _idle[15, "freestyle", "freestyle"].searcher.slots.nbytes <= 1 << 16


def test_swap2_takes_the_side_that_is_ahead():
    assert move_of(engine.think, after("8,8 1,1 8,9", swap2=True), 7) is Choice.BLACK
    assert move_of(engine.think, after("1,1 8,8 15,15", swap2=True), 7) is Choice.WHITE


def test_swap2_offers_are_fairer_than_chance():
    def bias(choose, seed):
        board = after("", swap2=True)
        while not board.choices:
            board = board.play(choose(board, seed))
        return abs(engine.analyse(board.free, 10_000, Control()).score)

    def searched(board, seed):
        return board.parse(engine.think(board, Limit(7), seed, Control()).move)

    def by_chance(board, seed):
        return board.random_move(Random(seed))

    biases = [sum(bias(choose, seed) for seed in range(12)) for choose in (searched, by_chance)]
    assert biases[0] < biases[1] / 2


def test_a_match_clock_never_runs_out():
    board, left, rng = after(""), 10.0, Random(0)
    for _ in range(100):
        budget = move_budget(board, 1.0, left)
        assert 0 <= budget < 1
        left -= budget + rng.uniform(0, 0.005)
    assert 0 < left < 0.5
    assert move_budget(board, None, None) is None
    assert move_budget(board, 0, None) == 0


def test_a_second_process_loads_the_compiled_engine_and_searches_alike():
    script = (
        "from core.workers.thinking import Control; from core.games.omok import engine;"
        "from core.games.omok.engine.search import search;"
        "print(engine.bench(Control()), sum(search.stats.cache_hits.values()))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == [str(engine.bench(Control())), "1"]


def test_the_stand_in_needs_no_compiler():
    script = "import sys, core.games.omok.stand_in; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
