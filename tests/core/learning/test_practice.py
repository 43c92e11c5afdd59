from itertools import pairwise
from random import Random
from statistics import fmean

import pytest

from core.catalog import GAMES
from core.engines import Engines
from core.learning.collection import read_collection, read_themes
from core.learning.learner import Learner
from core.learning.lessons import read_lessons
from core.learning.practice import Practice, PracticeProgress
from core.learning.requests import Drill
from core.learning.series import begin
from core.storage.documents import decode, encode
from core.storage.store import HOME


def sitting(game, progress=None, **asked):
    spec, progress = GAMES[game], progress or PracticeProgress()
    disguise = spec.puzzle_maker().disguise
    return Practice(read_collection(spec.material), disguise, progress, Drill(game, **asked))


@pytest.mark.parametrize("game", GAMES)
def test_a_game_has_eight_lessons_and_a_meaning_for_each_theme(game):
    folder = GAMES[game].material
    assert len({lesson.name for lesson in read_lessons(folder)}) >= 8
    assert set(read_themes(folder)) == set(read_collection(folder).themes)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("rating", [700, 1100, 1600])
def test_puzzles_stay_near_the_rating_and_are_slow_to_repeat(game, rating):
    practice = sitting(game, rating=rating, seed=1)
    puzzles = [practice.new_puzzle() for _ in range(100)]
    assert all(abs(each.rating - rating) <= 220 for each in puzzles)
    assert len({each.id for each in puzzles[:50]}) == 50


def test_when_a_theme_runs_out_it_goes_round_in_other_disguises():
    practice = sitting("omok", theme="FOUL", rating=800, seed=1)
    puzzles = [practice.new_puzzle() for _ in range(60)]
    assert {each.theme for each in puzzles} == {"foul"}
    assert len({each.id for each in puzzles}) > len(
        read_collection(GAMES["omok"].material).about("foul")
    )
    assert all(one.id != other.id for one, other in pairwise(puzzles))


def test_a_seed_gives_the_same_puzzles_whatever_the_progress():
    far_on = PracticeProgress(
        rating=2000, seen=[each.id for each in read_collection(GAMES["chomp"].material)]
    )
    one, other = sitting("chomp", seed=7), sitting("chomp", far_on, seed=7)
    assert [one.next() for _ in range(5)] == [other.next() for _ in range(5)]


@pytest.mark.parametrize("strength", [700, 1500])
def test_the_rating_finds_a_players_strength(strength):
    practice, rng, ratings = sitting("mastermind"), Random(0), []
    for _ in range(300):
        exercise = practice.next()
        chance = 1 / (1 + 10 ** ((exercise.puzzle.rating - strength) / 400))
        practice.progress.record(exercise, solved=rng.random() < chance)
        ratings.append(practice.progress.rating)
    assert abs(fmean(ratings[100:]) - strength) < 150


def test_a_miss_comes_back_in_a_later_sitting_and_is_rated_only_once():
    first = sitting("omok")
    first.progress.record(missed := first.next(), solved=False)
    assert first.progress.rating < PracticeProgress().rating
    later = sitting("omok", decode(encode(first.progress), PracticeProgress))
    returns = []
    for number in range(20):
        exercise, before = later.next(), later.progress.rating
        later.progress.record(exercise, solved=True)
        if exercise.puzzle == missed.puzzle:
            returns.append(number)
        assert (later.progress.rating > before) == exercise.is_new
    assert returns == [5]


async def test_practice_in_two_windows_keeps_the_results_of_both(store, pool):
    learner = Learner(store, HOME, Engines(GAMES, pool, 2))
    windows = [await begin(learner, Drill("chomp", rating=rating)) for rating in (600, 1200)]
    for series in windows:
        series.solving.take_hint()
        await series.keep()
    progress = await learner.practice("chomp")
    assert (progress.rated, len(progress.waiting), len(progress.seen)) == (2, 2, 2)
