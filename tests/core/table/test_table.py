import asyncio

import pytest

from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import IllegalMove, Refusal
from core.model.match import Match
from core.model.players import Forfeit
from core.model.record import Record
from core.storage.store import HOME, Slot
from core.table.clock import Clock
from core.table.place import Place
from core.table.seating import keep_playing
from core.table.table import Table


class Scripted:
    """An agent that answers when the test tells it to."""

    def __init__(self):
        self.asked, self.answers = asyncio.Queue(), asyncio.Queue()

    async def choose(self, position):
        self.asked.put_nowait(position)
        answer = await self.answers.get()
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def close(self):
        pass


@pytest.fixture
async def table(store):
    opened = Table(Record(Match.start(Omok()), ("Ada", "computer:4")), store, Slot({HOME: 0}))
    yield opened
    await opened.close()


@pytest.fixture
async def rival(table):
    agent = Scripted()
    table.spawn(keep_playing(Place(table, [1]), agent))
    return agent


async def play(place, *moves):
    for move in moves:
        assert await place.play(move, place.snapshot.revision)


async def test_a_move_is_stored_before_it_is_shown(table, store):
    stored_when_shown = []

    class Onlooker:
        seats = frozenset()

        def refresh(self):
            stored_when_shown.append([record["moves"] for record in store.everything()])

    ada = Place(table, [0])
    table.viewers.append(Onlooker())
    await play(ada, "8,8")
    assert stored_when_shown == [[["8,8"]]]


async def test_a_key_pressed_twice_plays_once(table):
    both = Place(table, [0, 1])
    assert await asyncio.gather(both.play("8,8", 0), both.play("9,9", 0)) == [True, False]
    assert table.match.moves == ("8,8",)


async def test_only_the_seat_to_move_may(table):
    assert not await Place(table, [1]).play("8,8", 0)
    assert not await Place(table).play("8,8", 0)


async def test_a_refused_move_costs_nothing(table):
    ada = Place(table, [0])
    with pytest.raises(IllegalMove):
        await ada.play("0,0", 0)
    assert ada.snapshot.my_turn and ada.snapshot.revision == 0


async def test_undo_while_the_computer_thinks_discards_its_move(table, rival):
    ada = Place(table, [0])
    await play(ada, "8,8")
    await rival.asked.get()
    await ada.undo()
    await play(ada, "3,3")
    assert (await rival.asked.get()).placed == ((3, 3),)
    rival.answers.put_nowait("4,4")
    await ada.until(lambda snapshot: snapshot.my_turn)
    assert table.match.moves == ("3,3", "4,4")


async def test_undo_and_redo_go_by_whole_turns(table, rival):
    ada = Place(table, [0])
    for mine, theirs in (("8,8", "1,1"), ("9,9", "2,2")):
        rival.answers.put_nowait(theirs)
        await play(ada, mine)
        await ada.until(lambda snapshot: snapshot.my_turn)
    await ada.undo()
    assert table.match.moves == ("8,8", "1,1") and ada.snapshot.assisted
    await ada.undo()
    with pytest.raises(Refusal, match="nothing to undo"):
        await ada.undo()
    await ada.redo()
    assert table.match.moves == ("8,8", "1,1")
    await play(ada, "5,5")
    with pytest.raises(Refusal, match="nothing to redo"):
        await ada.redo()


async def test_a_program_that_fails_forfeits_with_its_evidence(table, rival):
    ada = Place(table, [0])
    rival.answers.put_nowait(Forfeit("crash", "it", "crashed", "Traceback\nBoom"))
    await play(ada, "8,8")
    ended = await ada.until(lambda snapshot: snapshot.outcome)
    assert (ended.outcome.winner, ended.log[-2:]) == (0, ("Traceback", "Boom"))


async def test_the_secret_is_hidden_until_the_end_and_cannot_be_undone(store):
    table = Table(Record(Match.start(Mastermind()), ("Ada", "Bo")), store, Slot())
    breaker, maker, watcher, both = (Place(table, seats) for seats in ([0], [1], [], [0, 1]))
    await play(maker, "goro")
    await play(breaker, "rrrr")
    for place in (breaker, watcher, both):
        assert place.snapshot.position.secret is None
        assert [played.move for played in place.snapshot.moves] == ["rrrr"]
    await both.undo()
    with pytest.raises(Refusal):
        await both.undo()
    await breaker.resign()
    assert str(watcher.snapshot.position.secret) == "goro"


def test_a_clock_runs_for_one_seat_and_adds_its_increment():
    clock = Clock.fresh(60, 2).switched(0, now=100).credited(0).switched(1, now=110)
    assert (clock.left(0, now=115), clock.left(1, now=115), clock.left(1, now=999)) == (52, 55, 0)
