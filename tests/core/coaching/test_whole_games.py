"""The real coaches on whole games."""

import pytest

from core.catalog import GAMES
from core.coaching.review import DECISIVE, Retry
from core.games.chomp.rules import Chomp
from core.games.omok.coach import prospects
from core.games.omok.rules import Omok
from core.learning.blunders import lesson_for
from core.model.match import Match
from tests.bench.accuracy import MOST_FOR_RANDOM_OMOK, RANDOM, played, reviewed
from tui.cli.files import read_file


@pytest.fixture(autouse=True)
def quick_searches(monkeypatch):
    monkeypatch.setattr(prospects, "NODES", 3000)


def test_a_bite_that_was_hard_to_get_right_costs_and_is_the_one_to_retry():
    review = reviewed(Match.start(Chomp(6, 9), 0, ["5,9", "3,6", "2,9", "3,1", "1,1"]))
    assert (review.accuracy(0), review.verdicts[2].findable) == (0, False)
    assert review.retries(0)[0] == Retry(2, punish=True)
    assert review.verdicts[2].punishment[0] == "3,1"


def test_stones_in_the_corner_get_a_poor_figure():
    moves = "1,1 8,8 1,2 7,7 1,3 1,4 2,1 9,9 3,1 10,10 4,1 6,6"
    review = reviewed(Match.start(Omok(), 0, moves.split()))
    assert review.accuracy(0) < 35 and review.verdicts[2].is_slip
    assert review.verdicts[4].verdict != "best"


def test_a_slip_on_the_edge_is_told_so_and_is_never_called_hard_to_see():
    review = reviewed(Match.start(Omok(), 0, ["1,1", "3,3", "1,2", "4,4", "1,3"]))
    slips = [review.verdicts[at] for at in review.slips(0)]
    assert len(slips) > 1 and all(each.findable for each in slips)
    assert "Too near the edge" in str(slips[1].comment)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("game", "level"), [("omok", RANDOM), ("omok", 2), ("chomp", 2)])
def test_a_game_has_a_retry_and_a_lesson_where_its_graph_sinks(game, level, seed):
    match, seat = played(game, level, seed)
    review = reviewed(match)
    deciding, judged = review.deciding_move(), review.judged()
    assert review.mover(deciding) != match.outcome.winner
    assert level or review.accuracy(seat) < MOST_FOR_RANDOM_OMOK
    assert review.retries(seat)[0].at == deciding
    leads = [each.standing * (1 - 2 * match.outcome.winner) for each in judged.values()]
    assert min(leads[deciding:]) > 0
    assert not deciding or min(leads[deciding - 1 :]) < DECISIVE
    for index in (deciding, *review.slips()):
        assert lesson_for(GAMES[game], review, index)
        Match.start(match.rules, seed, (*match.moves[: index + 1], *judged[index].punishment))


def test_the_move_that_lost_a_tournament_game_is_offered_for_a_retry(outside_data, monkeypatch):
    monkeypatch.undo()
    file = outside_data / "data" / "study" / "tournament_game.sgf"
    (record,) = read_file(file, 15, None, None).records
    review = reviewed(record.match)
    assert review.retries(0)[0] == Retry(40, punish=True)
    assert review.accuracy(0) < review.accuracy(1) < 100
