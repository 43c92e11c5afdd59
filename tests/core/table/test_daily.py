"""A daily is one go, whatever is done in other windows."""

import asyncio
import datetime
from types import SimpleNamespace

import pytest

from core.catalog import GAMES
from core.games.mastermind.daily_code import DAILY_CODE
from core.learning.learner import Learner
from core.learning.requests import DaysPuzzle
from core.learning.series import begin
from core.model.game import Refusal
from core.model.players import Computer, Person
from core.storage.store import HOME, Slot
from core.table.daily import DailyTable
from core.table.place import Place
from core.workers.thinking import Control

DAY, CODE = datetime.date(2027, 1, 4), "ivig"


def window(store):
    record, slot = DAILY_CODE.open(store, HOME, DAY, (Person("Ada"), Computer(1)))
    return Place(DailyTable(record, store, slot or Slot({HOME: 0}), DAILY_CODE, HOME), [0])


async def guess(place, *codes):
    for code in codes:
        await place.play(code, place.snapshot.revision)


def result(store):
    return store.read_note(HOME, DAILY_CODE.result_topic(DAY)).summary


async def test_a_second_window_catches_up_before_it_may_guess(store):
    first, second = window(store), window(store)
    await guess(first, "rrrr", "oooo")
    with pytest.raises(Refusal, match="not played"):
        await guess(second, CODE)
    assert second.snapshot.moves == first.snapshot.moves
    assert "another window" in second.snapshot.remark
    await guess(second, CODE)
    await first.table.save()
    assert result(store) == "broken in 3 guesses"
    assert [game["moves"] for game in store.everything()] == [["rrrr", "oooo", CODE]]


async def test_two_windows_follow_each_other_and_store_one_game(store, monkeypatch):
    monkeypatch.setattr("core.table.daily._LOOK_SECONDS", 0.01)
    first, second = window(store), window(store)
    turns = [(first, "rrrr"), (first, "oooo"), (second, "yyyy"), (first, CODE)]
    async with asyncio.timeout(60):
        for count, (place, code) in enumerate(turns, 1):
            await guess(place, code)
            for each in (first, second):
                await each.until(lambda now, count=count: len(now.moves) == count)
    await asyncio.gather(first.table.close(), second.table.close())
    assert [game["moves"] for game in store.everything()] == [[code for _, code in turns]]


async def test_deleting_the_game_takes_no_guess_back(store):
    await guess(first := window(store), "rrrr")
    store.delete(HOME, first.table.slot.id)
    await guess(window(store), CODE)
    assert result(store) == "broken in 2 guesses"


async def test_resigning_in_one_window_ends_it_in_all(store):
    first, second = window(store), window(store)
    await first.resign()
    with pytest.raises(Refusal):
        await guess(second, CODE)
    assert (second.snapshot.outcome.reason, result(store)) == ("resigned", "not broken")


async def test_a_hint_in_one_window_is_help_in_all(store):
    first, second = window(store), window(store)
    await first.mark_assisted()
    await guess(second, CODE)
    assert result(store) == "broken in 1 guess, with help"


async def test_the_first_result_stands_after_undo(store):
    await guess(place := window(store), "rrrr", CODE)
    await place.undo()
    await place.undo()
    await place.redo()
    await place.undo()
    await guess(place, CODE)
    assert (len(place.snapshot.moves), result(store)) == (1, "broken in 2 guesses")


@pytest.mark.parametrize(
    ("elsewhere", "summary"),
    [
        ("give up", "gave up"),
        ("hint", "solved in 1 try, with a hint"),
        ("miss", "solved in 2 tries, no hints"),
    ],
)
async def test_a_puzzle_counts_what_was_done_in_another_window(store, elsewhere, summary):
    async def puzzle(game, date, salt):
        return GAMES[game].daily(date, Control(), salt)

    learner = Learner(store, HOME, SimpleNamespace(puzzle=puzzle))
    first, second = [await begin(learner, DaysPuzzle("chomp", DAY)) for _ in range(2)]
    if elsewhere == "miss":
        await first.solving.answer("1,1")
    else:
        (first.solving.take_hint if elsewhere == "hint" else first.solving.give_up)()
    await first.keep()
    await second.solving.answer(second.solving.puzzle.solutions[0])
    await second.keep()
    assert (
        second.solving.attempt.summary == (await learner.attempt("chomp", DAY)).summary == summary
    )
