import re
import subprocess
import sys
from collections import Counter
from functools import cache
from random import Random

import pytest

from core.coaching.advice import Grade, Proof
from core.games.omok import coach
from core.games.omok.coach import prospects
from core.games.omok.coach.effects import Effects
from core.games.omok.coach.hints import advice
from core.games.omok.coach.phrases import sentence, what_it_does
from core.games.omok.geometry import distance
from core.games.omok.puzzles.forced_wins import Prover, Sides, bit_of
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import RULE_SETS, Stone
from core.model.game import IllegalMove
from core.model.match import Match
from core.workers.thinking import Control, Value
from tests.core.games.omok.claims import KINDS_OF_CLAIM, POINT, check_claims, point
from tests.core.games.omok.diagrams import crowded, drawn, marks


@pytest.fixture(autouse=True)
def quick_searches(monkeypatch):
    monkeypatch.setattr(prospects, "NODES", 3000)


def hint(board):
    return coach.hint(board, Control())


def judge(board, move):
    return coach.judge(board, str(move), Control())


def star(diagram):
    return str(*marks(diagram, "*"))


@pytest.mark.parametrize(
    ("diagram", "nudge", "reason", "proved"),
    [
        ("OXX*XX .... OOOO", "You can win with this move", "Your stones on row 4", True),
        ("XOOOO*", "threatens to make five", "White has a four on row 4. Block it", True),
        ("X*XX", "win within 2 moves", "Make your three on row 4 an open four", True),
        ("....X ....X OXXX*", "two threats", "a four on row 6 and an open three in column 8", True),
        (".... ..X. O*OO", "has an open three", "White threatens an open four on row 6", False),
    ],
)
def test_a_hint_leads_from_a_nudge_to_the_move(diagram, nudge, reason, proved):
    given = hint(drawn(diagram))
    assert nudge in str(given.nudge)
    assert reason in str(given.reason)
    assert given.proved == proved
    assert given.move == star(diagram) or not proved


def test_a_reason_names_a_diagonal_without_spelling_out_the_move():
    board = drawn("X... .X.. ..*. ....")
    reason = advice(Effects.of(board, point("6,6")), wins_within=5)[1]
    assert "an open three on the 4,4-5,5 diagonal" in str(reason)


def test_a_hint_says_when_the_only_block_is_forbidden():
    diagram = "..X.. ...X. ..XX* ....O ....O ....O ....O ....X"
    board = drawn(diagram, "renju")
    assert point(star(diagram)) in board.forbidden
    given = hint(board)
    assert "forbidden to you" in str(given.reason)
    assert board.allows(point(given.move))


@pytest.mark.parametrize(
    ("diagram", "grade", "words"),
    [
        ("XOOOO. ...... .*....", Grade.BLUNDER, "Ignores White's four on row 4"),
        ("OOO ... ... ... *..", Grade.BLUNDER, "Ignores White's open three on row 4"),
        ("OXXXX. ...... ...... ...... *.....", Grade.BLUNDER, "Misses a win on the spot"),
        ("XXXX ... ... *...", Grade.INACCURACY, "This still wins"),
        ("XXXX*", Grade.BEST, "Makes five on row 4"),
        ("XOOOO*", Grade.BEST, "Stops White's four on row 4"),
    ],
)
def test_a_verdict_names_and_marks_what_happened(diagram, grade, words):
    verdict = judge(drawn(diagram), star(diagram))
    assert (verdict.verdict, verdict.findable) == (grade, True)
    assert words in str(verdict.comment)
    assert {mark.row for mark in verdict.comment.marks} == {4}
    assert len(verdict.comment.marks) >= 3
    assert verdict.line[0] == verdict.best


def test_a_quiet_move_gets_no_comment():
    verdict = judge(Match.start(Omok(), 0, ["8,8"]).position, "7,7")
    assert (str(verdict.comment), verdict.comment.marks) == ("", ())


def test_nothing_is_blamed_against_an_open_four():
    diagram = "OOOO ... ... *..."
    verdict = judge(drawn(diagram), star(diagram))
    assert (verdict.is_slip, verdict.was_lost) == (False, True)


def test_ignoring_a_threat_is_an_inaccuracy_even_in_a_lost_game():
    diagram = "OOO.... ....... ....... ....... ....OOO ....... *......"
    board = drawn(diagram)
    verdict = judge(board, star(diagram))
    assert (verdict.verdict, verdict.was_lost) == (Grade.INACCURACY, True)
    assert not judge(board, verdict.best).is_slip


def test_a_proof_found_later_is_carried_back():
    board = Match.start(Omok(), 0, ["8,8", "7,7", "8,9"]).position
    assert not judge(board, "7,10").proved
    verdict = coach.judge(board, "7,10", Control(), Proof(Value.WIN, ("8,7",), plies=33))
    assert (verdict.verdict, verdict.proved, verdict.standing) == (Grade.BLUNDER, True, 1)
    assert not verdict.findable


def test_both_sides_are_told_that_the_only_block_is_forbidden():
    diagram = "..X.. ...X. ..XX+ ....O ....O ....O ....* ....X"
    board, (block,) = drawn(diagram, "renju", turn=Stone.WHITE), marks(diagram, "+")
    four = judge(board, star(diagram))
    assert f"Black's only block, {block}, is forbidden" in str(four.comment)
    assert block in four.comment.marks
    board = board.play(point(star(diagram)))
    helpless = judge(board, "12,12")
    assert f"Black's only block, {block}, is forbidden" in str(helpless.comment)
    assert not helpless.is_slip
    assert "Loses at once" in str(judge(board, block).comment)


def test_standing_is_for_the_first_seat_whatever_its_color():
    board = drawn("OOOO*", turn=Stone.WHITE)
    assert judge(board, "4,8").standing == -1
    assert judge(Board(board.rules, board.placed, black_seat=1), "4,8").standing == 1


def test_an_illegal_move_is_refused():
    with pytest.raises(IllegalMove):
        judge(drawn("X"), "4,4")


def careless_move(board, rng):
    allowed = [p for p in board.rules.points() if board.allows(p)]
    last = board.placed[-2:] or [board.rules.center]
    return min(allowed, key=lambda p: min(distance(p, stone) for stone in last) + 2 * rng.random())


@cache
def careless_games(rule):
    """Positions and moves from games on a small board, where half of the moves follow the hint."""
    rng, steps = Random(rule), []
    for _ in range(4 if rule == "freestyle" else 2):
        board = Board(Omok(9, rule))
        while not board.outcome and len(board.placed) < 40:
            given = hint(board)
            move = point(given.move) if rng.random() < 0.5 else careless_move(board, rng)
            steps.append((board, given, move, judge(board, move)))
            board = board.play(move)
    return steps


def test_everything_that_hints_and_verdicts_say_is_true():
    held = set()
    for rule in RULE_SETS:
        for board, given, move, verdict in careless_games(rule):
            for said in (str(given.nudge), str(given.reason)):
                held |= check_claims(said, board, point(given.move))
            assert given.move not in re.findall(POINT, f"{given.nudge} {given.reason}")
            held |= check_claims(str(verdict.comment), board, move)
            held |= check_claims(str(verdict.advice), board, point(verdict.best))
            assert str(verdict.advice).split()[:1] in ([], [verdict.best])
            assert all(mark in board.stones for mark in given.reason.marks)
            assert verdict.findable or verdict.is_slip
            assert verdict.verdict is not Grade.BLUNDER or str(move) != given.move
            assert verdict.verdict is Grade.BEST or str(move) != verdict.best
    assert len(held) >= KINDS_OF_CLAIM


@pytest.mark.parametrize("rule", RULE_SETS)
def test_what_is_said_of_any_move_on_a_crowded_board_is_true(rule):
    rng = Random(rule)
    for _ in range(12):
        board = crowded(rng, rule, 11, rng.randint(8, 24), rng.choice(list(Stone)))
        board = rng.choice([board, board.play(board.random_move(rng))])
        for _ in range(0 if board.outcome else 4):
            move = careless_move(board, rng)
            effects = Effects.of(board, move)
            check_claims(str(sentence("This", what_it_does(effects))), board, move)
            if not effects.left:
                check_claims(str(advice(effects)[1]), board, move)


def test_short_wins_and_losses_agree_with_an_exact_search():
    prover, seen = Prover(10**8, Control()), Counter()
    for board, given, move, verdict in careless_games("freestyle"):
        sides, after = Sides.of(board), board.play(move)
        if claim := re.search(r"win within ([234]) moves", str(given.nudge)):
            assert prover.wins_with(sides, bit_of(point(given.move), 9), int(claim[1]))
            seen["hint"] += 1
        if prover.wins_with(sides, bit_of(move, 9), 3):
            assert verdict.proved
            assert verdict.verdict is not Grade.BLUNDER
            seen["win"] += 1
        elif not after.outcome and prover.wins(Sides.of(after), 3):
            assert verdict.verdict is Grade.BLUNDER or verdict.was_lost
            assert verdict.standing == (1 if board.turn else -1)
            seen["loss"] += 1
    assert min(seen[kind] for kind in ("hint", "win", "loss")) >= 3


def solved(board, known):
    """1, 0 or -1 for the player to move, by trying everything."""
    if board.outcome:
        return -bool(board.five)
    key = frozenset(board.stones.items())
    if key not in known:
        moves = filter(board.allows, board.rules.points())
        known[key] = max(-solved(board.play(move), known) for move in moves)
    return known[key]


@pytest.mark.parametrize("rule", RULE_SETS)
def test_proved_verdicts_agree_with_brute_force_in_endgames(rule):
    rng, seen = Random(rule), Counter()
    while min(seen[value] for value in (1, 0, -1)) < 6:
        board, known = Board(Omok(7, rule)), {}
        while not board.outcome and len(board.placed) < 43:
            board = board.play(board.random_move(rng))
        if board.outcome:
            continue
        before = solved(board, known)
        assert coach.insight(board, Control()).value is (Value.DRAW, Value.WIN, Value.LOSS)[before]
        for move in filter(board.allows, board.rules.points()):
            verdict, after = judge(board, move), -solved(board.play(move), known)
            assert verdict.proved
            assert (verdict.verdict is Grade.BLUNDER) == (after < before)
            assert -solved(board.play(point(verdict.best)), known) == before
            assert verdict.standing == pytest.approx(-after if board.turn else after)
            seen[after] += 1


def swap2(moves):
    return Match.start(Omok(swap2=True), 0, moves.split()).position


def test_swap2_choices_are_coached():
    board = swap2("8,8 1,1 8,9 two-more 15,15 8,10")
    assert (hint(board).move, hint(swap2("1,1 8,8 15,15")).move) == ("black", "white")
    right, wrong = judge(board, "black"), judge(board, "white")
    assert right.verdict is Grade.BEST
    assert wrong.verdict in (Grade.MISTAKE, Grade.BLUNDER)
    assert wrong.best == "black"
    assert right.standing == -wrong.standing > 0.5
    assert coach.insight(board, Control()).standing < -0.5  # White's stone is next.


def test_a_lopsided_offer_is_the_fault_of_whoever_makes_it():
    board = swap2("1,1 8,8")
    verdict = judge(board, "15,15")
    assert verdict.standing < -0.5
    assert "White" in str(verdict.comment)
    assert judge(board, hint(board).move).verdict is Grade.BEST


def test_insight_is_for_the_player_to_move():
    won = coach.insight(drawn("XXX"), Control())
    assert (won.value, won.standing, len(won.line)) == (Value.WIN, pytest.approx(1), 3)
    over = coach.insight(drawn("XXXX").play(point("4,8")), Control())
    assert (over.value, over.standing, over.line) == (Value.LOSS, -1, ())


def test_what_the_screen_imports_needs_no_compiler():
    code = (
        "import sys, core.games.omok.threats, core.games.omok.coach, core.games.omok.puzzles.daily;"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
