from itertools import pairwise
from random import Random
from statistics import fmean

import pytest

from core.catalog import GAMES
from core.engines import Engines
from core.games.omok.rules import Omok
from core.learning import lessons
from core.learning.collection import read_collection, read_themes
from core.learning.learner import Learner
from core.learning.lessons import read_lessons
from core.learning.practice import Practice, PracticeProgress
from core.learning.requests import PracticeRequest
from core.learning.series import begin, sitting_for
from core.model.match import Match
from core.model.record import Record
from core.storage.documents import decode, encode
from core.storage.store import HOME, Slot


def sitting(game, progress=None, **asked):
    spec, progress = GAMES[game], progress or PracticeProgress()
    disguise = spec.puzzle_maker().disguise
    return Practice(
        read_collection(spec.material), disguise, progress, PracticeRequest(game, **asked)
    )


@pytest.mark.parametrize("game", GAMES)
def test_a_game_has_eight_lessons_and_a_meaning_for_each_theme(game):
    folder = GAMES[game].material
    assert len({lesson.name for lesson in read_lessons(folder)}) >= 8
    assert set(read_themes(folder)) == set(read_collection(folder).themes)
    taught = {theme.lesson for theme in read_themes(folder).values()}
    assert taught <= {lesson.name for lesson in read_lessons(folder)}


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
        assert (later.progress.rating > before) == exercise.is_rated
    assert returns == [5]


async def test_practice_in_two_windows_keeps_the_results_of_both(learner):
    windows = [
        await begin(learner, PracticeRequest("chomp", rating=rating)) for rating in (600, 1200)
    ]
    for series in windows:
        series.solving.take_hint()
        await series.keep()
    progress = await learner.practice("chomp")
    assert (progress.rated, len(progress.waiting), len(progress.seen)) == (2, 2, 2)


@pytest.fixture
def learner(store, pool):
    return Learner(store, HOME, Engines(GAMES, pool, 2))


async def on_offer(learner, drill):
    """To someone whose rating passes over the whole range."""
    practice, puzzles = await sitting_for(learner, drill), []
    for practice.progress.rating in range(400, 2000, 20):
        puzzles.append(practice.new_puzzle())
    return puzzles


async def themes_on_offer(learner, drill):
    return {each.theme for each in await on_offer(learner, drill)}


async def test_practice_keeps_to_what_has_been_met_in_lessons_games_and_puzzles(learner, store):
    assert await themes_on_offer(learner, PracticeRequest("omok")) == {"open-four"}
    await learner.keep(lessons.topic_of("omok"), {"four-three": 9, "defending": 1})
    assert await themes_on_offer(learner, PracticeRequest("omok")) == {"open-four", "four-three"}
    store.save(Slot({HOME: 0}), Record(Match.start(Omok(rule="renju"), 0, ["8,8"]), ("A", "B")))
    await answer(await begin(learner, PracticeRequest("omok", theme="double-four")), right=True)
    await answer(await begin(learner, PracticeRequest("omok", theme="defense")), right=False)
    met = {"open-four", "four-three", "renju", "double-four"}
    assert await themes_on_offer(learner, PracticeRequest("omok")) == met


async def test_a_beginners_codes_are_no_larger_than_the_usual_game(learner):
    options = [each.task.options for each in await on_offer(learner, PracticeRequest("mastermind"))]
    usual = GAMES["mastermind"].rules()
    assert max(each["pegs"] for each in options) == usual.pegs
    assert max(each["colors"] for each in options) == usual.colors


@pytest.mark.parametrize("more", [{"rating": 1500}, {"seed": 1}, {"everything": True}])
async def test_asking_for_more_goes_beyond_what_has_been_met(learner, more):
    assert "deep" in await themes_on_offer(learner, PracticeRequest("chomp", **more))


async def answer(series, *, right):
    solving = series.solving
    if not right:
        solving.give_up()
    while not solving.attempt.over:
        await solving.answer(solving.best_move)
        if not solving.attempt.over:
            await solving.go_on()
    await series.keep()


async def test_a_set_is_ten_puzzles_and_its_summary_adds_up(learner):
    series, results = (
        await begin(learner, PracticeRequest("chomp", count=12)),
        [True] * 7 + [False] * 3,
    )
    for right in results:
        assert not series.has_summary
        await answer(series, right=right)
        if not series.has_summary:
            await series.advance()
    rating = (await learner.practice("chomp")).rating
    assert (await series.summary()).lines == [
        "You solved 7 of 10.",
        "  Equal arms: 7 of 10",
        f"Your puzzle rating is {rating} ({rating - 800:+}).",
        'The lesson "The L" teaches what you missed.',
    ]
    await series.advance()
    assert series.results == [None, None]


async def test_a_streak_ends_at_the_first_miss_and_only_the_best_is_kept(learner):
    series, occasions = await begin(learner, PracticeRequest("chomp", streak=True)), []
    headlines = {
        0: "The first puzzle got away.",
        1: "You solved one puzzle.",
        3: "You solved 3 in a row.",
    }
    for length in (3, 1, 3, 0):
        for _ in range(length):
            await answer(series, right=True)
            assert not series.has_summary
            await series.advance()
        await answer(series, right=False)
        summary = await series.summary()
        assert series.has_summary and summary.headline == headlines[length]
        occasions.append(summary.occasion)
        await series.advance()
    progress = await learner.practice("chomp")
    assert (progress.best_streak, progress.rating) == (3, 800)
    assert occasions == ["A new best streak", "", "", ""]


@pytest.mark.parametrize("game", GAMES)
async def test_a_hint_has_three_steps_and_the_last_is_a_solution(learner, game):
    solving, told = (await begin(learner, PracticeRequest(game, seed=1))).solving, []
    for _ in range(4):
        solving.take_hint()
        told.append(str(solving.hint))
    assert len(set(told)) == 3 and told[2] == told[3]
    assert told[2].removeprefix("Play ").removesuffix(".") in solving.puzzle.solutions
