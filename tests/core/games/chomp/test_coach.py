"""Each sentence that the coach says is matched to a claim, and the claim checked by brute force."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.coaching.advice import Grade, Proof
from core.games.chomp.aids import Insight
from core.games.chomp.rules import POISON, Chomp
from core.model.grid import Point
from core.model.remark import Coordinates, Notated, Reader
from core.workers.thinking import Control, Value
from tests.core.games.chomp import brute

BITE = r"(\d+,\d+)"
NAME = r"(only the poison|two equal arms|a two-row step|a two-column step)"
POINTS = r"([+-]?\d+)"
MARGIN = r"(?:at least (\d+) points? ahead|in a narrow win)"


@pytest.fixture
def coach(engine):
    from core.games.chomp import coach

    return coach


def looks_like(cookie, name):
    rows = [length for length in cookie.lengths if length]
    return {
        "only the poison": rows == [1],
        "two equal arms": rows == [len(rows)] + [1] * (len(rows) - 1),
        "a two-row step": len(rows) == 2 and rows[0] == rows[1] + 1,
        "a two-column step": rows == [2] * (len(rows) - 1) + [1],
    }[name]


def play(cookie, *labels):
    for label in labels:
        cookie = cookie.play(cookie.rules.read(label))
    return cookie


def as_seen(remark, cookie):
    return Reader(Coordinates(cookie.rules.origin)).text(remark)


def wins_with(cookie, label, name=None):
    after = play(cookie, label)
    return not brute.wins(after) and (name is None or looks_like(after, name))


def leads_to_names(cookie):
    names = NAME.strip("()").split("|")
    return all(
        any(looks_like(left.play(own), name) for own in left.cells() for name in names)
        for left in map(cookie.play, cookie.cells()[1:])
    )


def hint_claims(cookie, bite):
    after, origin = cookie.play(bite), cookie.rules.origin
    replies = [after.play(reply) for reply in after.cells()[1:]]
    mistakes = sum(map(brute.wins, replies))
    where = f"(?: by biting (?:row {bite.row - 1 + origin}|column {bite.col - 1 + origin}))?"
    return {
        r"You can win( at once)?": lambda now: (
            not brute.wins(after) and bool(now) == (bite == POISON)
        ),
        r"Look along row (\d+)": lambda row: int(row) == bite.row - 1 + origin,
        r"Look down column (\d+)": lambda col: int(col) == bite.col - 1 + origin,
        r"Add up what is left, with the poison": lambda: bite == POISON,
        r"Which bite would leave your opponent no choice|Leave only the poison, and .*": lambda: (
            looks_like(after, "only the poison")
        ),
        r"Compare the top row with .*|Leave an L with two equal arms|Whatever your .*": lambda: (
            looks_like(after, "two equal arms")
        ),
        r"Compare the top two rows|Leave a step: two rows, .*": lambda: looks_like(
            after, "a two-row step"
        ),
        r"Compare the first two columns|Leave a step: two columns, .*": lambda: looks_like(
            after, "a two-column step"
        ),
        r"Remake it each turn, down to the poison|Any reply then lets you leave .*": lambda: (
            leads_to_names(after)
        ),
        r"Every reply loses": lambda: not brute.winning_bites(after),
        rf"If it is {BITE}, bite {BITE} to leave {NAME}": lambda reply, own, name: wins_with(
            play(after, reply), own, name
        ),
        rf"(?:Eat|The best try eats) (\d+) cells?{where}(?:, scoring {POINTS})?": lambda n, p: (
            int(n) == len(cookie.cells()) - len(after.cells())
            and (p is None or int(p) == after.scores[cookie.turn] - cookie.scores[cookie.turn])
        ),
        rf"Eating it all scores {POINTS}, and you still finish ahead": lambda points: (
            int(points) == sum(treat.value for treat in cookie.treats.values())
            and brute.lead(after) < 0
        ),
        rf"Best play then ends {MARGIN}": lambda least: (
            0 <= -brute.result(after)[1] - int(least or 0) <= 1
        ),
        r"Your opponent has a winning answer to every bite|Play on, and hope for a slip": lambda: (
            not brute.wins(cookie)
        ),
        r"Only the poison is left|There is nothing else to eat": lambda: cookie.cells() == [POISON],
        r"The two arms are equal, .*": lambda: looks_like(cookie, "two equal arms"),
        rf"This is {NAME}, and .*": lambda name: looks_like(cookie, name),
        r"Then (\d+) of the (\d+) safe replies would let you win": lambda wrong, count: (
            (int(wrong), int(count)) == (mistakes, len(replies))
        ),
        r"Any safe reply beats it": lambda: not mistakes,
    }


def verdict_claims(cookie, bite, best):
    after, winning = cookie.play(bite), brute.winning_bites(cookie)
    return {
        rf"Leaves {NAME}(?: again)?": lambda name: bite in winning and looks_like(after, name),
        r"Any bite off one arm .*": lambda: looks_like(after, "two equal arms"),
        r"The top row is one cell longer, .*": lambda: looks_like(after, "a two-row step"),
        r"The left one is a cell longer, .*": lambda: looks_like(after, "a two-column step"),
        rf"{BITE} wins by more": lambda label: (
            bite in winning and brute.result(play(cookie, label))[1] <= brute.result(after)[1]
        ),
        r"Eats the poison, and wins on points": lambda: bite == POISON and bite in winning,
        r"The only winning bite out of (\d+)": lambda count: (
            list(winning) == [bite] and int(count) == len(cookie.cells())
        ),
        rf"{BITE} wins(?: by leaving {NAME}|: every reply has an answer)?": lambda *how: wins_with(
            cookie, *how
        ),
        rf"For example, {BITE} is met by {BITE}, leaving {NAME}": lambda reply, *how: wins_with(
            play(cookie.play(best), reply), *how
        ),
        rf"It scores {POINTS}, and best play then ends {MARGIN}": lambda points, least: (
            int(points) == cookie.play(best).scores[cookie.turn] - cookie.scores[cookie.turn]
            and 0 <= -brute.result(cookie.play(best))[1] - int(least or 0) <= 1
        ),
        rf"Lets the opponent leave {NAME}, and win": lambda name: any(
            looks_like(after.play(reply), name) for reply in brute.winning_bites(after)
        ),
        r"Now the opponent has one": lambda: bool(brute.winning_bites(after)),
        rf"{BITE} wins: after any reply, one bite leaves .*": lambda label: leads_to_names(
            play(cookie, label)
        ),
        r"A winning bite: after any reply, one bite leaves .*": lambda: leads_to_names(after),
        rf"Lets the opponent win by biting {BITE}, which leaves {NAME}": lambda *how: wins_with(
            after, *how
        ),
        rf"Misses the chance to leave {NAME}(?:, and win)?": lambda name: (
            bite not in winning and looks_like(cookie.play(best), name)
        ),
        r"Misses a winning bite": lambda: bool(winning) and bite not in winning,
        r"Now the opponent can, and win": lambda: best in brute.winning_bites(after),
        r"Eats the poison, and loses": lambda: bite == POISON and bite not in winning,
        r"Only the poison was left": lambda: cookie.cells() == [POISON],
        rf"Scores {POINTS}, but a bite at {BITE} then scores {POINTS}": lambda own, label, theirs: (
            int(own) == after.scores[cookie.turn] - cookie.scores[cookie.turn]
            and int(theirs) == (play(after, label).scores[after.turn] - after.scores[after.turn])
        ),
    }


def check(text, claims):
    assert len(text) <= 110
    for sentence in re.split(r"[.?](?: |$)", text)[:-1]:
        matches = [(re.fullmatch(pattern, sentence), claim) for pattern, claim in claims.items()]
        assert [claim(*found.groups()) for found, claim in matches if found] == [True], sentence


def check_hint(coach, cookie):
    hint = coach.hint(cookie, Control())
    bite = cookie.parse(hint.move)
    assert hint.proved
    assert bite in (brute.winning_bites(cookie) or cookie.cells())
    assert Notated(hint.move) not in hint.nudge.parts
    for text in (hint.nudge, hint.reason):
        check(as_seen(text, cookie), hint_claims(cookie, bite))


def check_verdict(coach, cookie, bite):
    verdict, winning = coach.judge(cookie, str(bite), Control()), brute.winning_bites(cookie)
    best = cookie.parse(verdict.best)
    assert verdict.proved
    assert (verdict.verdict == Grade.BLUNDER) == (bool(winning) and bite not in winning)
    assert verdict.verdict in (Grade.BEST, Grade.GOOD, Grade.BLUNDER)
    assert (verdict.verdict == Grade.BEST) == (best == bite)
    assert best in (winning or cookie.cells())
    assert verdict.standing == (1 if (bite in winning) == (cookie.turn == 0) else -1)
    assert (verdict.move, verdict.line[0]) == (str(bite), verdict.best)
    assert verdict.was_lost == (not winning)
    assert verdict.cost == (float(bite not in winning) if winning else None)
    if verdict.is_slip and bite != POISON:
        assert cookie.parse(verdict.punishment[0]) in brute.winning_bites(cookie.play(bite))
    assert all(map(cookie.has, verdict.comment.marks))
    for text in (verdict.comment, verdict.advice):
        check(as_seen(text, cookie), verdict_claims(cookie, bite, best))


def test_every_hint_and_verdict_on_a_small_plain_cookie_is_true(coach):
    for shape in brute.shapes_in(4, 4):
        cookie = brute.plain(*shape, origin=len(shape) % 2)
        check_hint(coach, cookie)
        for bite in cookie.cells():
            check_verdict(coach, cookie, bite)


@settings(max_examples=150)
@given(brute.cookies(origins=[0, 1]), st.integers(-12, 12), st.data())
def test_hints_verdicts_and_aids_are_true(coach, cookie, head_start, data):
    if cookie.scattered[1:]:
        cookie = replace(cookie, scores=(cookie.scores[0] + head_start, cookie.scores[1]))
    check_hint(coach, cookie)
    check_verdict(coach, cookie, data.draw(st.sampled_from(cookie.cells())))
    assert coach.insight(cookie, Control()) == Insight(tuple(brute.winning_bites(cookie)), True)


def test_the_usual_cookie(coach):
    cookie = Chomp(origin=0).start(0)
    hint = coach.hint(cookie, Control())
    assert (as_seen(hint.nudge, cookie), hint.move) == ("You can win. Look along row 6.", "7,11")
    assert coach.insight(cookie, Control()) == Insight((Point(7, 11),), proved=True)
    assert coach.insight(cookie.play(POISON), Control()) == Insight((), proved=True)


@pytest.mark.parametrize("bite", ["1,1", "2,2", "3,1", "7,12", "10,20"])
def test_nobody_is_expected_to_find_the_usual_cookies_first_bite(coach, bite):
    verdict = coach.judge(Chomp().start(0), bite, Control())
    assert (verdict.verdict, verdict.best, verdict.findable) == (Grade.BLUNDER, "7,11", False)


def test_eating_the_poison_in_the_middle_of_a_game_is_findable(coach):
    assert coach.judge(play(Chomp().start(0), "5,5"), "1,1", Control()).findable


@pytest.mark.parametrize("size", [(9, 9), (2, 20), (3, 4)])
def test_a_motif_or_a_small_leftover_is_findable(coach, size):
    verdict = coach.judge(Chomp(*size).start(0), "1,3", Control())
    assert (verdict.verdict, verdict.findable) == (Grade.BLUNDER, True)


def test_a_proof_found_later_is_carried_back(coach):
    cookie = Chomp(29, 30).start(0)
    verdict = coach.judge(cookie, "20,20", Control(), Proof(Value.WIN, ("15,15",)))
    assert (verdict.verdict, verdict.standing, verdict.findable) == (Grade.BLUNDER, -1, False)


def test_nothing_is_called_proved_on_a_cookie_too_large_to_solve(coach):
    cookie = Chomp(29, 30).start(0)
    assert not coach.hint(cookie, Control()).proved
    assert coach.insight(cookie, Control()) == Insight((), proved=False)
    nibble, gulp = (coach.judge(cookie, move, Control()) for move in ("20,20", "2,2"))
    assert (nibble.verdict, nibble.proved, nibble.standing) == (Grade.GOOD, False, 0)
    assert (gulp.verdict, gulp.standing) == (Grade.BLUNDER, -1)
    assert str(gulp.comment) == "Lets the opponent win by biting 1,30, which leaves two equal arms."


def test_passing_up_a_proved_win_on_a_large_cookie_is_a_blunder(coach):
    cookie = Chomp(30, 30).start(0)
    assert coach.insight(cookie, Control()) == Insight((Point(2, 2),), proved=False)
    assert coach.judge(cookie, "2,2", Control()).verdict == Grade.BEST
    verdict = coach.judge(cookie, "1,30", Control())
    assert (verdict.verdict, verdict.best, verdict.proved) == (Grade.BLUNDER, "2,2", False)


def test_points_given_away_on_a_large_cookie_are_counted(coach):
    cookie = Chomp(28, 30, treats=True).start(5)
    hint = coach.hint(cookie, Control())

    def net(move):
        after = cookie.play(cookie.parse(move))
        return after.scores[0], max(map(after.worth_of, after.cells()))

    assert tuple(map(int, re.findall(r"(?:scoring|scores) " + POINTS, str(hint.reason)))) == net(
        hint.move
    )
    verdict = coach.judge(cookie, "28,30", Control())
    (gained, allowed), (best_gained, best_allowed) = net("28,30"), net(verdict.best)
    assert (verdict.verdict, verdict.proved) == (Grade.MISTAKE, False)
    assert f" {best_gained - best_allowed - gained + allowed} points better" in str(verdict.advice)


@pytest.mark.parametrize(
    ("cookie", "bite", "findable"),
    [
        (Chomp(3, 5).start(0), "1,2", True),
        (Chomp(4, 6).start(0), "2,2", True),
        (Chomp(4, 6).start(0), "4,6", False),
        (play(Chomp().start(0), "9,19"), "1,2", True),
        (play(Chomp().start(0), "9,19"), "2,2", False),
    ],
)
def test_handing_over_a_motif_is_findable_where_it_can_be_seen(coach, cookie, bite, findable):
    verdict = coach.judge(cookie, bite, Control())
    assert (verdict.verdict, verdict.findable) == (Grade.BLUNDER, findable)
