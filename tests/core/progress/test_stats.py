import datetime

import pytest

from core.games.mastermind.rating import BreakerStats, par
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import Outcome
from core.model.match import Match
from core.model.record import Record, TableState
from core.progress.stats import Results, Stats
from core.storage.store import HOME, Slot


def omok(store, winner, level=4, assisted=False):
    match = Match.start(Omok(), 0, ["8,8"]).ended(Outcome(winner, "resigned"))
    store.save(Slot({HOME: 0}), Record(match, ("You", f"computer:{level}"), assisted=assisted))


def stats(store):
    return store.totals(HOME, "omok", Stats)


def test_counts_results_by_level_and_streaks(store):
    for winner, level in [(0, 1), (0, 2), (0, 2), (1, 3), (None, 3), (0, 3)]:
        omok(store, winner, level)
    store.save(Slot({HOME: 0}), Record(Match.start(Omok(), 0, ["8,8"]), ("You", "computer:4")))
    found = stats(store)
    assert (found.played, found.results) == (6, Results(wins=4, draws=1, losses=1))
    assert (found.streak, found.best_streak) == (1, 3)
    assert found.by_level[3] == Results(wins=1, draws=1, losses=1)


def test_assisted_games_move_neither_streak_nor_rating(store):
    omok(store, 0, assisted=True)
    found = stats(store)
    assert (found.played, found.assisted, found.streak, found.ratings) == (1, 1, 0, [])


def test_only_a_win_without_help_climbs_the_ladder(store):
    for winner, level, assisted in [(0, 2, False), (1, 3, False), (0, 5, True), (0, 1, False)]:
        omok(store, winner, level, assisted)
    assert stats(store).beaten == 2


@pytest.mark.parametrize(("misses", "beaten"), [(6, 5), (7, 0)])
def test_a_maker_is_beaten_by_meeting_its_dare(store, misses, beaten):
    match = Match.start(Mastermind(), 0, ["goro", *["rrrr"] * misses, "goro"])
    store.save(Slot({HOME: 0}), Record(match, ("You", "computer:5")))
    assert store.totals(HOME, "mastermind", BreakerStats).beaten == beaten


def test_a_makers_record_is_of_the_codes_that_it_set(store):
    match = Match.start(Mastermind(), 0, ["goro", "goro"])
    store.save(Slot({HOME: 0}), Record(match, ("You", "computer:5")))
    store.save(Slot({HOME: 1}), Record(match, ("computer:5", "You")))
    daily = TableState(daily=datetime.date(2026, 5, 3))
    store.save(Slot({HOME: 0}), Record(match, ("You", "computer:5"), table=daily))
    found = store.totals(HOME, "mastermind", BreakerStats)
    assert (found.against(5), found.by_level) == (Results(wins=1), {5: Results(losses=1)})


def test_the_rating_finds_the_level_that_is_an_even_match(store):
    for _ in range(40):
        level = stats(store).suggested_level
        omok(store, winner=0 if level < 5 else 1, level=level)
    assert stats(store).suggested_level in (4, 5)


def test_fewer_guesses_rate_higher(store):
    def rating_after(wrong_guesses):
        match = Match.start(Mastermind(), 0, ["goro", *["rrrr"] * wrong_guesses, "goro"])
        store.save(Slot({str(wrong_guesses): 0}), Record(match, ("You", "computer:4")))
        found = store.totals(str(wrong_guesses), "mastermind", BreakerStats)
        assert found.guesses == {wrong_guesses + 1: 1}
        return found.rating

    assert rating_after(3) > rating_after(5) > rating_after(8)


@pytest.mark.parametrize(("pegs", "colors", "total"), [(4, 5, 2463), (4, 6, 5625), (4, 7, 11228)])
def test_par_is_near_the_published_optimum(pegs, colors, total):
    assert par(Mastermind(pegs, colors)) == pytest.approx(total / colors**pegs, abs=0.1)
