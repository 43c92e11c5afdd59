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
