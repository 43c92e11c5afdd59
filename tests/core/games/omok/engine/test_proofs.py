"""Whatever the engine calls proved is checked with the rules alone."""

import csv
from collections import Counter
from random import Random

import pytest

from core.games.omok.engine.layout import DECIDED, EMPTY, FLAG_BITS, NEAR, NOWHERE, WIN
from core.games.omok.engine.searcher import Result, Searcher
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.engine.weights import shipped
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import RULE_SETS, Stone
from core.model.grid import Point
from core.workers.thinking import Control, Limit, Value
from tests.core.games.omok.diagrams import drawn, marks
from tests.core.games.omok.engine.positions import (
    after,
    allowed,
    brute_force,
    engine,
    fives,
    scrambled,
    searcher_at,
)


def wins_within(board, plies):
    """The engine suggests the attacker's moves. Every reply that the rules allow must lose."""
    if fives(board, board.color):
        return plies >= 1
    if plies < 3:
        return False
    move = engine.think(board, Limit(nodes=20_000), 0, Control()).move
    return loses_within(board.play(board.parse(move)), plies - 1)


def loses_within(board, plies):
    if board.outcome or fives(board, board.color):
        return False
    threats, replies = fives(board, board.color.other), allowed(board)
    blocks = [reply for reply in replies if threats == [reply]] if threats else replies
    return plies >= 2 and all(wins_within(board.play(reply), plies - 1) for reply in blocks)


@pytest.mark.parametrize("rule", RULE_SETS)
def test_every_defense_to_a_proved_result_really_loses(rule):
    rng, checked = Random(rule), Counter()
    while checked[Value.WIN] < 6 or checked[Value.LOSS] < 2:
        board = scrambled(rng, rule, 8, rng.randint(14, 24))
        found = engine.analyse(board, 3000, Control())
        if found.value is Value.WIN and found.plies > 3:
            # Checking the next position too covers losses, which are rare in random ones.
            board = board.play(found.move)
            assert found.plies > 9 or loses_within(board, found.plies + 1), board
            checked[Value.WIN] += found.plies <= 9
            found = engine.analyse(board, 3000, Control())
        if found.value is Value.LOSS and found.plies <= 6:
            assert loses_within(board, found.plies + 2), board
            checked[Value.LOSS] += 1


@pytest.mark.parametrize("rule", RULE_SETS)
def test_nearly_full_boards_agree_with_brute_force(rule):
    rng, values = Random(rule), Counter()
    for _ in range(12):
        board = scrambled(rng, rule, 7, 41)
        for _ in range(2):
            board = board if board.outcome else board.play(board.random_move(rng))
        if board.outcome or len(board.placed) < 42:
            continue
        found, truth = engine.analyse(board, 100_000, Control()), brute_force(board)
        assert found.value is (Value.DRAW, Value.WIN, Value.LOSS)[truth]
        values[found.value] += 1
    assert len(values) > 1


@pytest.mark.parametrize(
    "diagram",
    [
        "OOXXOXO XXXOXOX .XOXXXX XOOXOXO XXOOOOX XXO.OOX XOXOOOO",
        "XXOXXOO XXOOXXO XX.XOXX OOOXOXX OXO..OO XXXXOXO OOOOXOO",
        "XXOOOXO XOXOXXO XOXXXOO .XXOOXX X.XXOOO X..OOOX OOXOXXO",
        "OOOOX.X OXOOXXO OXOOXOX XX.XXXO X..OOOX OXOXOOO OX.XXXX",
        "OX.XXXX OOXOOXX OOOOXXX XOXXOO. XO.OO.X OXXOOXX OXOO.OX",
        "XOXOOOX XXOOOXX OOX..X. XOX.XX. OOXO.XX OOOXXOO OXXOXOX",
    ],
)
def test_a_threat_is_no_win_if_the_defender_runs_out_of_allowed_moves(diagram):
    black, white = (marks(diagram, mark, Point(1, 1)) for mark in "XO")
    placed = [None] * (len(black) + len(white))
    placed[::2], placed[1::2] = black, white
    assert brute_force(Board(Omok(7, "renju"), tuple(placed))) == 0
    # The search itself is asked, as `analyse` would play so few points out in full.
    searcher = Searcher(7, "renju", shipped("renju"))
    searcher.forget(1 << 12)
    searcher.go_to([cell_of(point, 7) for point in placed])
    for hope in (WIN, -WIN):
        assert searcher.prove(Result(NOWHERE, hope, 1), 20_000).score == 0


def test_a_defender_with_no_refuge_can_still_be_proved_to_lose():
    rng, proved = Random(0), 0
    while proved < 5:
        board = scrambled(rng, "korean", 7, rng.randint(14, 20))
        with searcher_at(board) as searcher:
            flags = searcher.state["flags"][searcher.state["stones"] == EMPTY]
        if sum(flags >> FLAG_BITS * board.color.other & NEAR == 0) >= 4:
            continue
        found = engine.analyse(board, 3000, Control())
        if found.value is Value.WIN and found.plies <= 7:
            assert loses_within(board.play(found.move), found.plies + 1), board
            proved += 1


def test_a_counter_four_spoils_a_four_three():
    # Black's four at * is blocked at +, which gives White a four before Black's three can win.
    diagram = """
        ......O..
        .....O...
        OXXX*+...
        ....XO...
        ....XO...
        .....O...
        .....X...
    """
    board = drawn(diagram)
    assert (
        engine.analyse_move(board, marks(diagram, "*")[0], 5000, Control()).value is not Value.WIN
    )


def test_white_wins_renju_with_a_four_that_black_may_not_block():
    diagram = """
        X......
        .O.....
        ..O..X.
        ...O.X.
        ....*..
        ...XX+.
    """
    (four,), (block,) = marks(diagram, "*"), marks(diagram, "+")
    board = drawn(diagram, "renju", Stone.WHITE)
    trapped = board.play(four)
    assert block in trapped.forbidden
    found = engine.analyse(board, 5000, Control())
    assert (found.value, found.move, found.plies) == (Value.WIN, four, 3)
    for level in range(1, 9):
        reply = engine.think(trapped, Limit(level, nodes=1000), 0, Control())
        assert trapped.allows(trapped.parse(reply.move))


def test_a_win_is_not_called_proved_before_the_strict_search_has_finished():
    board = after("8,8 1,1 8,9 1,15 9,8 15,1")
    verdicts = [engine.analyse(board, 4**power, Control()) for power in range(9)]
    assert verdicts[-1].value is Value.WIN
    for found in verdicts:
        assert (found.value is Value.WIN) == (found.score > engine.LIKELY_WIN)


def test_scoring_a_move_counts_that_move():
    board = after("8,8 1,1 8,9 1,3 8,10 1,5")
    found = engine.analyse_move(board, Point(8, 7), 1000, Control())
    assert (found.value, found.plies, len(found.line)) == (Value.WIN, 3, 3)
    assert engine.win_chance(found.score) == 1 - engine.win_chance(-found.score) == 1


def test_forced_wins_from_other_engines_games_are_proved_and_played_out(outside_data):
    with (outside_data / "data" / "forced-wins.tsv").open() as file:
        boards = [after(row["moves"]) for row in csv.DictReader(file, delimiter="\t")]
    proved = 0
    for board in boards[::3]:
        found = engine.analyse(board, 100_000, Control())
        assert found.value in (Value.WIN, Value.UNKNOWN)
        if found.value is Value.WIN:
            proved += 1
            end = board
            for point in found.line:
                end = end.play(point)
            assert end.outcome.winner == board.turn
            assert len(found.line) <= found.plies
    assert proved > len(boards[::3]) / 2


def test_reckless_pruning_yields_false_hopes_but_no_false_proofs():
    searcher = Searcher(8, "freestyle", shipped("freestyle"))
    searcher.state["give_up_after"] = -100  # One failed defense, and it gives a position up.
    rng, outcomes = Random(0), Counter()
    while outcomes["refuted"] < 5 or outcomes["proved"] < 5:
        board = scrambled(rng, "freestyle", 8, rng.randint(10, 20))
        searcher.forget(1 << 12)
        searcher.go_to([cell_of(point, 8) for point in board.placed])
        if (claim := searcher.deepen(2000)).score < DECIDED:
            continue
        proof = searcher.prove(claim, 3000)
        plies = WIN - proof.score - len(board.placed)
        if not proof.score:
            reply = engine.analyse(board.play(point_of(claim.cell, 8)), 10_000, Control())
            outcomes["refuted"] += reply.score > -500
        elif 3 < plies <= 7:
            assert loses_within(board.play(point_of(proof.cell, 8)), plies + 1), board
            outcomes["proved"] += 1


def test_a_win_that_falls_through_leaves_the_search_its_nodes(monkeypatch):
    scores = iter([WIN - 30, 500, 400])
    monkeypatch.setattr(Searcher, "_aspiration_search", lambda *_: (next(scores), True))
    with searcher_at(after("8,8 8,9")) as searcher:
        assert searcher.deepen(1_000_000, max_depth=3).score == 400
        assert searcher.nodes_left == 1_000_000


def test_a_search_limited_only_by_depth_gives_up_proving_a_mistaken_win(monkeypatch):
    monkeypatch.setattr(Searcher, "_aspiration_search", lambda *_: (WIN - 30, True))
    board = after("8,8 8,9 6,11 10,7 3,3")
    decision = engine.think(board, Limit(seconds=3600), 0, Control(), max_depth=3)
    assert not decision.proved and decision.nodes < 100_000
