from random import Random

import pytest

from core.games.omok.shapes import RULE_SETS
from core.workers.thinking import Control, Value
from tests.core.games.omok.diagrams import drawn, marks
from tests.core.games.omok.engine.positions import after, allowed, brute_force, engine, scrambled

MIDDLE_GAME = "4,4 5,6 3,8 7,5 6,6 6,7"


def lines_of(board, count, nodes=20_000, **options):
    return engine.best_lines(board, count, nodes, Control(), **options)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("moves", ["", "8,8", MIDDLE_GAME, "8,8 8,9 7,7 7,9 6,6"])
def test_lines_are_legal_best_first_and_begin_differently(moves, threads):
    board, seen = after(moves, rule="renju"), []
    last = lines_of(board, 4, threads=threads, on_depth=seen.append)
    assert [lines[0].depth for lines in seen] == list(range(1, len(seen) + 1))
    assert len(seen) > 2
    for lines in [*seen, last]:
        assert len({found.move for found in lines}) == 4
        assert [found.score for found in lines] == sorted((f.score for f in lines), reverse=True)
    for found in last:
        end = board
        for point in found.line:
            end = end.play(point)


def test_the_same_nodes_give_the_same_lines():
    first = lines_of(after(MIDDLE_GAME), 3, 100_000)
    lines_of(after("8,8"), 2)
    assert lines_of(after(MIDDLE_GAME), 3, 100_000) == first


def test_both_ends_of_an_open_three_are_proved_to_win():
    diagram = ".*XXX*."
    lines = lines_of(drawn(diagram), 2, 10**12)
    assert {found.move for found in lines} == set(marks(diagram, "*"))
    assert {(found.value, found.plies, len(found.line)) for found in lines} == {(Value.WIN, 3, 3)}


def test_every_move_but_the_block_of_a_four_is_proved_to_lose():
    diagram = "XOOOO*"
    block, *others = lines_of(drawn(diagram), 3)
    assert block.move == marks(diagram, "*")[0]
    assert [(found.value, found.plies) for found in others] == [(Value.LOSS, 2)] * 2


@pytest.mark.parametrize("rule", RULE_SETS)
def test_each_move_on_a_nearly_full_board_has_its_brute_force_value(rule):
    rng, values = Random(rule), set()
    for _ in range(8):
        board = scrambled(rng, rule, 7, 41)
        for _ in range(2):
            board = board if board.outcome else board.play(board.random_move(rng))
        if board.outcome or len(board.stones) < 43:
            continue
        lines = lines_of(board, 20, 10**6)
        assert {found.move for found in lines} == set(allowed(board))
        for found in lines:
            reply = board.play(found.move)
            truth = 1 if reply.five else -brute_force(reply)
            assert found.value is (Value.DRAW, Value.WIN, Value.LOSS)[truth]
            assert found.depth <= len(board.rules.points()) - len(board.stones)
            values.add(found.value)
    assert len(values) > 1


def test_it_answers_when_stopped_before_it_starts():
    control = Control()
    control.cancel()
    assert len(engine.best_lines(after(MIDDLE_GAME), 3, 10**12, control, threads=2)) == 3


@pytest.mark.parametrize("rule", RULE_SETS)
def test_threads_never_change_a_proved_value(rule):
    rng, proved = Random(rule), 0
    while proved < 8:
        board = scrambled(rng, rule, 9, rng.randint(14, 24))
        values = {engine.analyse(board, 5000, Control(), threads).value for threads in (1, 4)}
        assert len(values - {Value.UNKNOWN}) <= 1
        if Value.UNKNOWN not in values:
            proved += 1
