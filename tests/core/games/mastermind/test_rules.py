import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.mastermind.pegs import Code, Feedback, score
from core.games.mastermind.rules import BREAKER, MAKER, Mastermind, Phase
from core.model.game import BadOption, IllegalMove, Refusal, UnreadableMove
from core.model.match import Match
from tests.core.games.mastermind.brute_force import board_with, every_code, sizes

RULES = Mastermind()


@pytest.mark.parametrize(
    ("secret", "guess", "feedback"),
    [
        ("yggb", "gbgg", (1, 2)),
        ("goro", "rrrr", (1, 0)),
        ("goro", "orog", (0, 4)),
        ("goro", "oooo", (2, 0)),
        ("goro", "gorr", (3, 0)),
        ("goro", "gorb", (3, 0)),
        ("goro", "goro", (4, 0)),
    ],
)
def test_each_peg_matches_once_and_exact_matches_come_first(secret, guess, feedback):
    assert score(RULES.read_code(secret), RULES.read_code(guess)) == feedback


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=8))
def test_scoring_agrees_with_crossing_pegs_off(pairs):
    secret, guess = map(Code, zip(*pairs, strict=True))
    unmatched = [hidden for hidden, shown in pairs if hidden != shown]
    exact, misplaced = len(pairs) - len(unmatched), 0
    for hidden, shown in pairs:
        if hidden != shown and shown in unmatched:
            unmatched.remove(shown)
            misplaced += 1
    assert score(secret, guess) == score(guess, secret) == (exact, misplaced)


def test_the_end_says_how_many_guesses_it_took():
    outcome = board_with(RULES, "goro", "rrrr orog oooo gorr gorb goro").outcome
    assert (outcome.winner, str(outcome.detail)) == (BREAKER, "broke the code goro in 6 guesses")


def test_running_out_of_guesses_shows_the_secret():
    board = board_with(Mastermind(guesses=2), "goro", "rrrr rrrr")
    assert (board.outcome.winner, str(board.outcome.detail)) == (MAKER, "the secret was goro")
    with pytest.raises(IllegalMove, match="over"):
        board.play(board.secret)


def test_only_the_maker_sees_the_secret():
    board = board_with(RULES, "goro", "rrrr")
    assert [board.seen_by(seat).secret for seat in (BREAKER, None)] == [None, None]
    assert str(board.seen_by(MAKER).secret) == "goro"


@pytest.mark.parametrize(
    "text", ["GORO", " g o r o\n", "(g, o, r, o)", "green orange red orange", "ｇｏｒｏ"]
)
def test_a_code_reads_as_people_type_it(text):
    assert str(RULES.read_code(text)) == "goro"


@pytest.mark.parametrize("text", ["quux", "", "gor", "goroo", "gorw", "1234"])
def test_a_bad_guess_is_refused_with_the_colors(text):
    with pytest.raises(UnreadableMove, match=r"r red, o orange, .* v violet\.$"):
        RULES.read_code(text)


def test_without_repeats_a_repeated_color_is_refused():
    with pytest.raises(IllegalMove, match="no repeats"):
        Mastermind(repeats=False).read_code("goro")


@pytest.mark.parametrize("text", ["5,0", "3,2", "-1,2", "1", "one,two"])
def test_feedback_must_add_up(text):
    with pytest.raises(Refusal):
        RULES.read_feedback(text)


@pytest.mark.parametrize(
    "options",
    [{"pegs": 1}, {"pegs": 9}, {"colors": 11}, {"guesses": 0}, {"colors": 3, "repeats": False}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(BadOption):
        Mastermind(**options)


def test_the_count_of_codes():
    assert all(rules.code_count == len(every_code(rules)) for rules in sizes(1000))


def test_a_contradiction_names_the_first_row():
    board = board_with(RULES, "goro", "rrrr orog")
    rows = [board.contradicted_row(RULES.read_code(code)) for code in ("bbbb", "rbbb", "rogo")]
    assert rows == [1, 2, None]


def test_a_maker_who_keeps_the_code_corrects_a_challenged_row():
    match = Match.start(RULES, moves=["keep", "rrrr", "1,0", "rrrr", "2,0", "challenge:1,2"])
    assert (match.position.phase, match.position.turn) == (Phase.CORRECTING, MAKER)
    with pytest.raises(IllegalMove, match="no row 3"):
        match.play("3:1,0")
    board = match.play("2: 1 0").position
    assert board.phase is Phase.GUESSING
    assert [row.feedback for row in board.rows] == [Feedback(1, 0)] * 2
    assert str(match.play("1:4,0").outcome.detail) == "broke the code rrrr in 1 guess"


def test_out_of_guesses_at_a_kept_code_the_breaker_may_only_challenge_or_concede():
    match = Match.start(Mastermind(guesses=1), moves=["keep", "rrrr", "1,0"])
    with pytest.raises(IllegalMove):
        match.play("oooo")
    assert match.play("concede").outcome.winner == MAKER
    assert match.play("challenge:1").play("1:2,0").position.phase is Phase.CHECKING
