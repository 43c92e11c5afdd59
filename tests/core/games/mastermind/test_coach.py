"""Every sentence that the coach says is read back and checked against brute force."""

import math
import re
from itertools import combinations
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.coaching.advice import LONGEST, Grade
from core.games.mastermind.deduction import LONGEST_REASON
from core.games.mastermind.deduction.clues import MOST_ROWS_CITED, clues, statement
from core.games.mastermind.pegs import Row
from core.games.mastermind.rules import BREAKER, Mastermind
from core.games.mastermind.spec import MASTERMIND
from core.model.game import Refusal
from core.model.match import Match
from core.workers.thinking import Control, Limit
from tests.bench.accuracy import reviewed
from tests.core.games.mastermind import brute_force as brute
from tests.core.games.mastermind.reading import check_deductions

RULES = Mastermind()


@pytest.fixture(scope="module")
def coach():
    MASTERMIND.engine.load()
    from core.games.mastermind import coach

    return coach


def numbers(pattern, text):
    found = re.search(pattern, text)
    return found and [int(number.replace(",", "")) for number in found.groups()]


def worst(secrets, guess):
    return max(map(len, brute.parts(secrets, guess).values()))


@given(brute.boards(700))
def test_insight_counts_the_codes_and_their_colors(coach, board):
    secrets = brute.fitting(board.rules, board.rows)
    found = coach.insight(board.seen_by(BREAKER), Control())
    assert found.remaining == len(secrets)
    assert found.slots == tuple(map(frozenset, zip(*secrets, strict=True)))


@settings(max_examples=80)
@given(brute.boards(400, rows=st.integers(1, 5)))
def test_every_clue_is_forced_by_the_rows_it_cites_and_by_no_fewer(board):
    found = clues(board.rules, board.rows, Control())
    for clue in found:
        if len(clue.rows) == 1:
            assert check_deductions(statement(clue, found, board.rows), board) == 1
        fewer = min(len(clue.rows) - 1, MOST_ROWS_CITED)
        for rows in combinations(board.rows, fewer):
            assert not all(map(clue.fact.holds_for, brute.fitting(board.rules, rows)))


@settings(max_examples=120)
@given(brute.boards(260))
def test_hints_are_true_short_and_best(coach, board):
    rules, secrets = board.rules, brute.fitting(board.rules, board.rows)
    hint = coach.hint(board.seen_by(BREAKER), Control())
    guess = rules.read_code(hint.move)
    assert len(str(hint.nudge)) <= LONGEST
    assert len(str(hint.reason).removesuffix(" Next, a test that can't win.")) <= LONGEST_REASON
    assert check_deductions(str(hint.reason), board) == bool(board.rows)
    assert ("can't win" in str(hint.reason)) == (guess not in secrets)
    assert numbers(r"cuts (\d+) codes to (\d+)", str(hint.reason)) in (
        None,
        [len(secrets), worst(secrets, guess)],
    )
    if told_apart := numbers(r"tells all (\d+)", str(hint.reason)):
        assert [*told_apart, 1] == [len(secrets), worst(secrets, guess)]
    for words, count in (("Only one code", 1), ("Two codes", 2)):
        assert words not in str(hint.reason) or len(secrets) == count
    if len(secrets) <= 10:
        assert hint.proved
        assert brute.total_after(rules, secrets, guess) == brute.best_total(rules, secrets)


@settings(max_examples=120)
@given(brute.boards(130, rows=st.integers(1, 3)), st.integers())
def test_verdicts_match_brute_force(coach, board, seed):
    rules, secrets = board.rules, brute.fitting(board.rules, board.rows)
    assume(len(secrets) <= 12)
    guess = rules.random_code(Random(seed))
    verdict = coach.judge(board, str(guess), Control())
    best = rules.read_code(verdict.best)
    lost = brute.total_after(rules, secrets, guess) - brute.best_total(rules, secrets)
    assert verdict.proved
    assert (verdict.verdict is Grade.BEST) == (lost == 0)
    assert verdict.skill == pytest.approx(1 - lost / len(secrets), abs=0.001)
    assert brute.total_after(rules, secrets, best) == brute.best_total(rules, secrets)
    assert (verdict.line[0], verdict.line[-1]) == (verdict.best, str(board.secret))
    assert -1 <= verdict.standing <= 1
    check_comment(verdict, board, secrets, guess, best)
    assert verdict.findable or (verdict.is_slip and guess in secrets)


def check_comment(verdict, board, secrets, guess, best):
    comment, advice = str(verdict.comment), str(verdict.advice)
    left = brute.parts(secrets, guess)[brute.score(board.secret, guess)]
    assert len(comment) <= LONGEST
    check_deductions(comment, board.play(guess))
    assert not re.search("n't be the code", comment) or guess not in secrets
    assert "fits every row" not in advice or best in secrets
    assert numbers(r"(\d+) possible codes to (\d+)", comment) in (None, [len(secrets), len(left)])
    assert numbers(r"at most (\d+) codes?, where [a-z]+ could leave (\d+)", advice) in (
        None,
        [worst(secrets, best), worst(secrets, guess)],
    )
    cited = numbers(r"[Gg]uess(?:es)? (\d+)", comment)
    assert not cited or cited[0] in {peg.row for peg in verdict.comment.marks}
    if shown := numbers(r"guess (\d+) would have scored (\d) exact, (\d)", comment):
        row = board.rows[shown[0] - 1]
        assert brute.score(guess, row.guess) == tuple(shown[1:]) != row.feedback


@settings(max_examples=60)
@given(st.sampled_from([1, 2]), st.integers())
def test_near_the_end_the_chance_to_win_is_what_counts(coach, guesses_left, seed):
    rules, rng = Mastermind(3, 4, guesses=1 + guesses_left), Random(seed)
    secret, first, guess = (rules.random_code(rng) for _ in range(3))
    assume(secret != first)
    board = rules.start(0).play(secret).play(first)
    secrets = brute.fitting(rules, board.rows)

    def wins(code):
        return code in secrets if guesses_left == 1 else len(brute.parts(secrets, code))

    verdict = coach.judge(board, str(guess), Control())
    most = max(map(wins, brute.every_code(rules)))
    assert verdict.proved
    assert wins(rules.read_code(verdict.best)) == most
    assert wins(guess) == most or verdict.verdict is not Grade.BEST
    if wins(guess) == 0 or wins(guess) < most == len(secrets):
        assert verdict.verdict is Grade.BLUNDER


def test_skill_ignores_the_secret_and_luck_averages_out(coach):
    rules = Mastermind(3, 4)
    boards = [rules.start(0).play(secret) for secret in brute.every_code(rules)]
    verdicts = [coach.judge(board, "rrr", Control()) for board in boards]
    assert len({(verdict.skill, verdict.verdict, verdict.best) for verdict in verdicts}) == 1
    assert math.fsum(verdict.luck for verdict in verdicts) == pytest.approx(0, abs=0.05)
    assert verdicts[0].luck == max(verdict.luck for verdict in verdicts)
    assert verdicts[0].standing == 1


def test_level_8_is_judged_best_at_every_guess(coach):
    think = MASTERMIND.engine.load().think
    board = RULES.start(0).play(RULES.read_code("vibg"))
    while not board.outcome:
        move = think(board.seen_by(BREAKER), Limit(8), 5, Control()).move
        verdict = coach.judge(board, move, Control())
        assert (verdict.verdict, verdict.best, verdict.proved) == (Grade.BEST, move, True)
        board = board.play(board.parse(move))


@pytest.mark.parametrize(
    ("guesses", "move", "comment"),
    [
        ("bbii", "bbii", "It repeats guess 1, so it tells nothing new."),
        ("bbii rrrr orog", "gobo", "Guess 1 scored nothing, so there is no blue."),
    ],
)
def test_a_wasted_guess_is_told_why(coach, guesses, move, comment):
    verdict = coach.judge(brute.board_with(RULES, "goro", guesses), move, Control())
    assert comment in str(verdict.comment)
    assert verdict.verdict in (Grade.MISTAKE, Grade.BLUNDER)


def test_a_kept_code_has_skill_but_no_luck(coach):
    board = brute.kept_board(RULES, brute.read_rows(RULES, "rrrr:1,0 orog:0,4"))
    verdict = coach.judge(board, "rogo", Control())
    assert (verdict.skill, verdict.luck, verdict.line) == (1, None, ("rogo",))


def test_when_no_code_fits_the_hint_is_a_challenge_and_no_guess_is_blamed(coach):
    board = brute.kept_board(RULES, brute.read_rows(RULES, "rrrr:1,0 bbbb:0,0 rrrr:2,0"))
    assert coach.hint(board, Control()).move == "challenge:1,3"
    assert coach.judge(board, "gggg", Control()).verdict is Grade.BEST
    assert coach.insight(board, Control()).remaining == 0


def test_out_of_guesses_the_hint_is_to_concede(coach):
    rules = Mastermind(guesses=1)
    board = brute.kept_board(rules, [Row(rules.read_code("rrrr"), rules.read_feedback("1,0"))])
    assert coach.hint(board, Control()).move == "concede"


def test_the_maker_gets_no_hint(coach):
    with pytest.raises(Refusal, match="for the breaker"):
        coach.hint(RULES.start(0), Control())


def test_the_largest_game_is_coached_without_claims_of_proof(coach):
    board = brute.board_with(Mastermind(8, 10), "opwybbvw", "rrggiicc")
    hint = coach.hint(board.seen_by(BREAKER), Control())
    verdict = coach.judge(board, "rrggiicc", Control())
    assert str(hint.reason).startswith(
        "Guess 1 scored nothing, so none of its colors is in the code."
    )
    assert (hint.proved, verdict.proved, verdict.verdict) == (False, False, Grade.BLUNDER)
    assert coach.insight(board, Control()).remaining == 6**8


@pytest.mark.parametrize(
    ("guesses", "move", "lesson"),
    [("bbii", "bbgg", "elimination"), ("orog", "orgo", "placing"), ("rrrr", "rrgg", "checking")],
)
def test_a_slip_leads_to_the_lesson_that_teaches_it(coach, guesses, move, lesson):
    assert coach.judge(brute.board_with(RULES, "goro", guesses), move, Control()).lesson == lesson


def test_a_win_is_decided_by_the_guess_that_did_the_work(coach):
    review = reviewed(Match.start(RULES, 0, ["goro", "bbii", "rroy", "orog", "goro"]))
    counts = [len(brute.fitting(RULES, board.rows)) for board in review.match.positions[1:]]
    cuts = {at: counts[at - 1] / counts[at] for at in (1, 2, 3) if at not in review.slips()}
    assert review.deciding_move() == max(cuts, key=cuts.get)


def test_every_slip_lowers_the_accuracy(coach):
    games = (["goro", *["bbii"] * count, "goro"] for count in (1, 2, 3))
    once, twice, thrice = (reviewed(Match.start(RULES, 0, game)).accuracy(0) for game in games)
    assert once > twice > thrice
