import asyncio
import random
import time

import pytest

from core.club.room import Terms
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.storage.documents import Topic
from core.table.clock import TimeControl
from core.table.snapshot import Ask, Presence

HERE, AWAY, VACANT = Presence.HERE, Presence.AWAY, Presence.VACANT


async def play(places, moves):
    for move in moves.split():
        (mover,) = (place for place in places if place.snapshot.my_turn)
        assert await mover.play(move, mover.snapshot.revision)


def moves(place):
    return [played.move for played in place.snapshot.moves]


async def test_the_first_opens_the_second_sits_and_the_third_watches(parlour):
    (ada,) = await parlour.enter("Ada")
    assert ada.snapshot.presence == (HERE, VACANT)
    bob, cy = await parlour.enter("Bob Cy", Omok(size=9))
    assert [ada.seats, bob.seats, cy.seats] == [{0}, {1}, set()]
    assert (bob.snapshot.rules, ada.snapshot.watchers) == (Omok(), 1)
    assert not await cy.play("8,8", cy.snapshot.revision)
    with pytest.raises(Refusal, match="only watching"):
        await cy.resign()


async def test_a_crowd_that_comes_at_once_gets_one_table_and_two_seats(parlour):
    crowd = await asyncio.gather(*(parlour.enter(f"V{n}") for n in range(8)))
    assert len(parlour.club.rooms.live) == 1
    assert sorted(seat for (place,) in crowd for seat in place.seats) == [0, 1]


async def test_one_key_never_holds_both_seats(parlour):
    first, again = await parlour.enter("Ada Ada")
    assert first.seats == again.seats == {0}
    assert again.snapshot.presence == (HERE, VACANT)


async def test_a_room_plays_one_game_and_a_new_table_needs_a_free_name(parlour):
    await parlour.enter("Ada")
    with pytest.raises(Refusal, match="is playing Omok"):
        await parlour.enter("Bob", Chomp())
    with pytest.raises(Refusal, match="is in use"):
        await parlour.lobby.open(parlour.visitor("Bob"), "elm", Terms(Omok()), 0)
    bob = await parlour.lobby.open(parlour.visitor("Bob"), "", Terms(Omok()), 1)
    (cy,) = await parlour.enter("Cy", room=bob.snapshot.room)
    assert (cy.seats, bob.seats) == ({0}, {1})


async def test_a_dropped_seat_is_kept_from_strangers(parlour):
    ada, bob = await parlour.enter("Ada Bob")
    await play([ada], "8,8")
    await ada.offer(Ask.DRAW)
    await parlour.drop("Ada", ada)
    assert (bob.snapshot.presence, bob.snapshot.offer) == ((AWAY, HERE), None)
    (cy,) = await parlour.enter("Cy")
    ada = await parlour.resume("Ada")
    assert (cy.seats, ada.seats, ada.table) == (set(), {0}, bob.table)


@pytest.mark.parametrize("by_name", [False, True])
async def test_after_a_restart_both_come_back_to_one_table(parlour, by_name):
    await play(await parlour.enter("Ada Bob"), "8,8 9,9 7,7")
    parlour.restart()
    bob = await parlour.resume("Bob")
    ada = (await parlour.enter("Ada"))[0] if by_name else await parlour.resume("Ada")
    await play([ada, bob], "1,1")
    assert (ada.seats, bob.seats) == ({0}, {1})
    assert [game["moves"] for game in parlour.store.everything()] == [["8,8", "9,9", "7,7", "1,1"]]


async def test_an_entry_read_before_the_latest_move_still_leads_to_it(parlour):
    ada, bob = await parlour.enter("Ada Bob")
    stale = await parlour.lobby.latest(parlour.visitor("Bob"))
    await play([ada], "8,8")
    await parlour.drop("Ada", ada)
    await parlour.drop("Bob", bob)
    assert not parlour.club.rooms.live
    assert moves(await parlour.lobby.rejoin(parlour.visitor("Bob"), stale)) == ["8,8"]
    with pytest.raises(Refusal, match="no longer stored"):
        parlour.restart()
        await parlour.lobby.rejoin(parlour.visitor("Cy"), stale)


async def test_an_old_room_frees_its_name_but_its_players_still_find_it(parlour):
    await play(await parlour.enter("Ada Bob"), "8,8")
    parlour.restart(room_seconds=0)
    cy, ada, dee = await parlour.enter("Cy Ada Dee")
    assert (moves(cy), moves(ada)) == ([], ["8,8"])
    assert (dee.table, dee.seats) == (cy.table, {1})


async def test_a_table_that_never_began_is_kept_only_through_a_dropped_line(parlour):
    (ada,) = await parlour.enter("Ada")
    await parlour.drop("Ada", ada)
    assert len(list(parlour.store.everything())) == 1
    (await parlour.resume("Ada")).leave()
    await parlour.club.close()
    assert list(parlour.store.everything()) == []


async def test_a_takeback_needs_consent_and_goes_back_to_the_askers_turn(parlour):
    ada, bob = await parlour.enter("Ada Bob")
    await play([ada, bob], "8,8 9,9 7,7 6,6")
    await ada.undo()
    await ada.undo()
    assert len(moves(bob)) == 4
    bob.decline()
    assert ada.snapshot.remark == "Bob declined the takeback."
    await ada.undo()
    await bob.undo()
    assert moves(bob) == ["8,8", "9,9"]
    with pytest.raises(Refusal, match="nothing to redo"):
        await bob.redo()


async def test_a_move_withdraws_an_offer_and_a_rematch_swaps_seats(parlour):
    ada, bob, cy = await parlour.enter("Ada Bob Cy")
    await bob.offer(Ask.DRAW)
    await play([ada], "8,8")
    await ada.offer(Ask.DRAW)
    assert ada.snapshot.outcome is None
    await bob.offer(Ask.DRAW)
    assert cy.snapshot.outcome.reason == "agreed"
    await ada.offer(Ask.REMATCH)
    await bob.offer(Ask.REMATCH)
    assert [ada.seats, bob.seats, cy.seats] == [{1}, {0}, set()]
    assert [entry.seat for entry in parlour.store.entries("Ada")] == [1, 0]


@pytest.mark.parametrize(
    ("second_round", "verdict"),
    [
        ("bbbb", "Bob wins the contest and took 1 guess; Ada took 2 guesses."),
        ("rrrr bbbb", "The contest is drawn: each took 2 guesses."),
        ("rrrr rrrr bbbb", "Ada wins the contest and took 2 guesses; Bob took 3 guesses."),
        ("rrrr rrrr rrrr", "Ada wins the contest and took 2 guesses; Bob didn't break it."),
    ],
)
async def test_fewer_guesses_win_a_contest_even_across_a_restart(parlour, second_round, verdict):
    await play(await parlour.enter("Ada Bob", Mastermind(guesses=3)), "goro rrrr goro")
    parlour.restart()
    ada, (bob,) = await parlour.resume("Ada"), await parlour.enter("Bob", Mastermind())
    await ada.offer(Ask.REMATCH)
    await bob.offer(Ask.REMATCH)
    await play([ada, bob], f"bbbb {second_round}")
    assert ada.snapshot.contest == verdict and not ada.snapshot.round_to_come
    assert await parlour.lobby.latest(parlour.visitor("Ada")) is None


async def agree(places, ask):
    for place in places:
        await place.offer(ask)


@pytest.mark.parametrize("opening", ["", "goro", "goro rrrr rrrr"])
async def test_a_maker_who_resigns_gives_a_walkover_that_no_guess_beats(parlour, opening):
    ada, bob = both = await parlour.enter("Ada Bob", Mastermind())
    await play(both, opening)
    await bob.resign()
    assert ada.snapshot.contest == "Round 1: Ada had a walkover. Now swap roles."
    assert ada.snapshot.round_to_come
    await agree(both, Ask.REMATCH)
    await play(both, "bbbb bbbb")
    assert ada.snapshot.contest == "Ada wins the contest and had a walkover; Bob took 1 guess."


@pytest.mark.parametrize("in_round_two", [False, True])
async def test_an_agreed_draw_draws_the_whole_contest(parlour, in_round_two):
    ada, _ = both = await parlour.enter("Ada Bob", Mastermind())
    if in_round_two:
        await play(both, "goro goro")
        await agree(both, Ask.REMATCH)
    await play(both, "bbbb rrrr")
    await agree(both, Ask.DRAW)
    assert ada.snapshot.contest == "The contest is drawn."
    assert await parlour.lobby.latest(parlour.visitor("Ada")) is None
    await agree(both, Ask.REMATCH)
    assert ada.snapshot.contest == "Round 1 of 2"


async def test_nobody_who_returns_during_the_swap_gets_the_other_seat(parlour):
    ada, bob = await parlour.enter("Ada Bob", Mastermind())
    await play([ada, bob], "goro goro")
    await ada.offer(Ask.REMATCH)
    _, returned = await asyncio.gather(
        bob.offer(Ask.REMATCH), parlour.lobby.join(parlour.visitor("Bob"), ada.table)
    )
    assert returned.seats == bob.seats == {0}


async def test_only_the_maker_is_shown_the_secret_whatever_anyone_does(parlour):
    rng, rules, secrets = random.Random(3), Mastermind(guesses=3), 0
    places = dict(zip(("Ada", "Bob", "Cy"), await parlour.enter("Ada Bob Cy", rules), strict=True))
    for _ in range(600):
        name = rng.choice(list(places))
        place, act = places[name], rng.choice(["play", "play", "play", "drop", *Ask])
        try:
            if act == "play":
                await place.play(str(rules.random_code(rng)), place.snapshot.revision)
            elif act == "drop":
                await parlour.drop(name, place)
                (places[name],) = await parlour.enter(name, rules)
            else:
                await place.offer(act)
        except Refusal:
            pass
        for name, place in places.items():
            if place.snapshot.position.secret and not place.snapshot.outcome:
                assert place.table.record.players[1] == name
                secrets += 1
    assert secrets > 100


async def test_a_clock_starts_with_both_there_adds_its_increment_and_survives(parlour):
    (ada,) = await parlour.enter("Ada", clock=TimeControl(5, 30))
    assert ada.snapshot.clock.running is None
    (bob,) = await parlour.enter("Bob")
    await play([ada, bob], "8,8")
    assert bob.snapshot.clock.running == 1
    await ada.table.close()
    parlour.restart()
    clock = (await parlour.resume("Ada")).snapshot.clock
    assert clock.running is None
    assert 300 < clock.left(0, time.monotonic()) <= 330


async def test_a_player_out_of_time_loses_and_a_rematch_has_fresh_clocks(parlour):
    ada, bob = await parlour.enter("Ada Bob", clock=TimeControl(0.001, 0))
    ended = await bob.until(lambda snapshot: snapshot.outcome)
    assert (ended.outcome.winner, ended.outcome.reason) == (1, "timeout")
    await ada.offer(Ask.REMATCH)
    await bob.offer(Ask.REMATCH)
    assert bob.snapshot.clock.banked == (0.06, 0.06)
    await bob.until(lambda snapshot: snapshot.outcome)
    assert [entry.result for entry in parlour.store.entries("Ada")] == ["win", "loss"]


async def test_a_guest_who_leaves_loses_to_whoever_waits(parlour):
    parlour.restart(abandon_seconds=0)
    guest, bob = await parlour.enter("gus Bob")
    await play([guest], "8,8")
    await parlour.drop("gus", guest)
    ended = await bob.until(lambda snapshot: snapshot.outcome)
    assert (ended.outcome.winner, ended.outcome.detail) == (1, "gus left")


async def test_whoever_waits_for_a_guest_keeps_being_told_and_can_offer_nothing(parlour):
    bob, guest = await parlour.enter("Bob gus")
    await play([bob, guest], "1,1 2,2")
    await bob.offer(Ask.DRAW)
    await parlour.drop("gus", guest)
    await bob.until(lambda snapshot: snapshot.remark)
    assert bob.snapshot.offer is None
    await play([bob], "8,8")
    assert "gus has left for good" in bob.snapshot.remark
    await bob.resign()
    assert not bob.snapshot.remark
    with pytest.raises(Refusal, match="gus has left for good"):
        await bob.offer(Ask.REMATCH)


async def test_guests_leave_a_bounded_trace_and_take_nobody_elses_games(parlour):
    parlour.restart(guest_games=3)
    for number in range(8):
        names = [f"g{number}", f"h{number}" if number else "Ada"]
        places = await parlour.enter(" ".join(names))
        await play(places, f"1,{number + 1}")
        parlour.store.write_note(f"guest:g{number}", Topic("theme", str), "felt")
        for name, place in zip(names, places, strict=True):
            await parlour.drop(name, place)
        assert parlour.store.read_note(f"guest:g{number}", Topic("theme", str)) is None
    assert [game["moves"] for game in parlour.store.everything()] == [["1,1"], ["1,7"], ["1,8"]]


async def test_tables_and_stored_games_are_limited_but_watching_is_not(parlour):
    parlour.restart(tables=1, games=2)
    ada, bob = await parlour.enter("Ada Bob")
    with pytest.raises(Refusal, match="already have a seat at 1 table"):
        await parlour.enter("Ada", room="oak")
    await parlour.enter("Cy Dee Ada", room="oak")
    await ada.resign()
    await ada.offer(Ask.REMATCH)
    await bob.offer(Ask.REMATCH)
    await ada.resign()
    for attempt in (ada.offer(Ask.REMATCH), parlour.enter("Ada", room="yew")):
        with pytest.raises(Refusal, match="keeps 2 games for each visitor"):
            await attempt


@pytest.mark.parametrize("leaver", ["Bob", "guest"])
async def test_a_seat_that_is_left_before_a_move_is_free_again(parlour, leaver):
    (ada,) = await parlour.enter("Ada", clock=TimeControl(5, 3), rated=True)
    (place,) = await parlour.enter(leaver, rated=True)
    await parlour.drop(leaver, place)
    assert ada.snapshot.presence == (HERE, VACANT)
    assert (ada.snapshot.clock.running, ada.snapshot.clock.banked) == (None, (300, 300))
    assert ada.table.terms.rated
    assert not parlour.store.entries(leaver)
    (cy,) = await parlour.enter("Cy", rated=True)
    assert cy.seats == {1}
    assert parlour.store.entries("Ada")[0].open()[0].players == ("Ada", "Cy")


async def test_a_watcher_does_not_keep_the_seat_of_an_opener_who_left(parlour):
    (ada,) = await parlour.enter("Ada")
    await parlour.lobby.join(parlour.visitor("Bob"), ada.table, watching=True)
    ada.leave()
    await parlour.club.close()
    assert not parlour.store.entries("Ada")
    cy, di = await parlour.enter("Cy Di")
    assert (cy.seats, di.seats) == ({0}, {1})
