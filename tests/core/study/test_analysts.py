"""What the analysis board is told, against brute force."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.catalog import GAMES
from core.games.chomp.rules import Chomp
from core.games.chomp.set_up import bites_to
from core.games.mastermind.fitting import with_secret
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import IllegalMove
from core.model.match import Match
from core.study.assessment import Assessment, Candidate, proved_on_the_way
from core.workers.thinking import Control, Limit, Value
from tests.core.games.chomp import brute
from tests.core.games.mastermind import brute_force

pytestmark = pytest.mark.usefixtures("compiled")


def assess(position, **limit):
    return GAMES[position.rules.name].assess(position, Limit(**limit), Control())


@given(brute.cookies(treats=(False,)))
def test_chomp_gives_every_winning_bite(cookie):
    found = assess(cookie, seconds=60).candidates
    winning = {each.move for each in found if each.value is Value.WIN}
    assert winning == set(map(str, brute.winning_bites(cookie)))
    assert found and all(each.proved for each in found)


@given(st.lists(st.integers(0, 5), min_size=4, max_size=4), st.integers(0, 1))
def test_any_cookie_can_be_set_up_with_either_side_to_move(lengths, turn):
    rules, shape = Chomp(4, 5), tuple(sorted(lengths, reverse=True))
    with suppress(IllegalMove):
        cookie = Match.start(rules).set_up(bites_to(rules, shape, turn)).position
        assert (cookie.lengths, cookie.turn) == (shape, turn)
        return
    assert (sum(shape), turn) in ((0, 0), (0, 1), (19, 0), (20, 1))


@settings(max_examples=15)
@given(brute_force.boards(30))
def test_mastermind_gives_the_codes_that_fit_and_each_guess_its_cost(board):
    found, codes = assess(board, seconds=60), brute_force.fitting(board.rules, board.rows)
    assert (found.insight.count, set(found.insight.first)) == (len(codes), set(codes))
    assert (
        found.candidates[0].worth
        == f"{brute_force.best_total(board.rules, codes) / len(codes):.2f}"
    )
    for each in found.candidates:
        total = brute_force.total_after(board.rules, codes, board.parse(each.move))
        assert not each.proved or each.worth == f"{total / len(codes):.2f}"


def test_the_computer_takes_over_a_secret_that_fits_the_rows():
    for seed in range(20):
        kept = Match.start(Mastermind(), seed, ["keep", "rroy", "1,0", "ggbb", "0,2"])
        taken = with_secret(kept, Control()).position
        assert taken.secret and taken.rows == kept.position.rows
    with pytest.raises(IllegalMove, match="No code fits guesses 1 and 3 together"):
        with_secret(kept.play("rrrr").play("3,0"), Control())


def test_omok_proves_both_ends_of_an_open_three():
    board = Match.start(Omok(), 0, ["8,7", "1,1", "8,8", "1,3", "8,9", "15,15"]).position
    found = assess(board, nodes=50_000)
    best = {(each.move, each.worth, each.proved) for each in found.candidates[:2]}
    assert best == {("8,6", "win in 2", True), ("8,10", "win in 2", True)}
    assert (found.summary, found.standing) == ("Black wins", 1)


def test_omok_offers_no_move_that_mirrors_another():
    found = assess(Match.start(Omok(), 0, ["8,8"]).position, nodes=20_000).candidates
    offsets = [sorted(abs(int(n) - 8) for n in each.move.split(",")) for each in found]
    assert len(offsets) > 1 and all(offsets.count(each) == 1 for each in offsets)


def test_mastermind_gives_no_mean_that_it_has_not_worked_out():
    for rules in (Mastermind(5, 8), Mastermind(8, 10)):
        found = assess(Match.start(rules, 0, ["keep"]).position, seconds=60)
        assert [each.worth for each in found.candidates] == ["", "", ""]
    found = assess(Match.start(Mastermind(4, 6), 0, ["keep"]).position, seconds=60)
    assert found.candidates[0].worth == f"{5625 / 6**4:.2f}"


WIN_IN_6 = "l12 k12 k11 l11 k10 j9 l10 k9 i8 j8 h7 i7 g6 f5 h6 e4 g5 f4"


def test_along_an_omok_proof_the_count_only_falls_and_the_five_comes_in_time():
    match, found, plies = Match.start(Omok(rule="renju"), 0, WIN_IN_6.split()), {}, []
    while not match.position.outcome:
        found[match.position] = assess(match.position, nodes=300_000)
        shown = found[match.position].with_proof(proved_on_the_way(match, found))
        plies.append(shown.candidates[0].plies)
        assert shown.candidates[0].value is (Value.LOSS, Value.WIN)[len(plies) % 2]
        match = match.play(shown.candidates[0].move)
    assert plies[0] <= 11 and plies[-1] == 1 and plies == sorted(set(plies), reverse=True)


def test_a_longer_proof_gives_way_to_the_one_that_led_here():
    before = Assessment((Candidate.forced(("a", "b", "c"), Value.WIN, 11),), "Black wins")
    own = [Candidate.forced((move, "z"), Value.LOSS, n) for move, n in (("x", 24), ("y", 4))]
    shown = Assessment(tuple(own), "Black wins").with_proof(before.after("a"))
    assert [(each.line, each.worth) for each in shown.candidates] == [
        (("b", "c"), "loss in 5"),
        (("x",), "loss in 5"),
        (("y", "z"), "loss in 2"),
    ]
    assert shown.headline == "Black wins within 5" and not before.after("q").candidates


@settings(max_examples=15)
@given(brute.cookies(treats=(False,)))
def test_along_a_chomp_proof_the_winner_stays_the_same(cookie):
    winners = set()
    while not cookie.outcome:
        best = assess(cookie, seconds=60).candidates[0]
        winners.add(cookie.turn if best.value is Value.WIN else 1 - cookie.turn)
        cookie = cookie.play(cookie.parse(best.move))
    assert winners == {cookie.outcome.winner}
