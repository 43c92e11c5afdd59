import asyncio

import pytest

from core.club.room import Terms
from core.club.tournaments import archive
from core.club.tournaments.placings import placings
from core.club.tournaments.tournament import Decided, OpenTo, PairingSystem, TournamentState
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.formats.transcript import Transcript
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.progress.stats import Stats
from core.storage.database import StoreTrouble
from core.table.clock import TimeControl
from core.table.snapshot import Ask

SWISS, ROUND_ROBIN = PairingSystem
COOKIE = Chomp(3, 3)
FIRST_WINS, SECOND_WINS = "3,3 2,3 1,3 x", "3,3 2,3 x"
SOON = 0.05


class Evening:
    """One tournament, called cup. Mod made it, and is a moderator."""

    def __init__(self, parlour):
        self.parlour = parlour

    async def boot(self, **limits):
        """As after a kill: nothing more is stored."""
        await self.halt()
        self.parlour.restart(**{"round_pause_seconds": 0, **limits})
        self.desk = self.parlour.club.tournaments
        await self.desk.resume()
        self.mod = self.parlour.visitor("Mod")
        self.mod.is_moderator = True

    async def halt(self):
        club = self.parlour.club
        await club.tournaments._director._chores.cancel()
        for room in club.rooms.live:
            await room.close()

    async def begin(self, names, rules=COOKIE, *system, name="cup", clock=None, rated=True, **more):
        await self.desk.create(self.mod, name, Terms(rules, clock, rated), *system, **more)
        for each in names.split():
            await self.desk.join(self.parlour.visitor(each), name)
        await self.desk.start(self.mod, name)
        return self.desk.find(name).rounds[0][0].owners

    @property
    def cup(self):
        return self.desk.find("cup")

    @property
    def points(self):
        return {each.competitor.owner: each.points for each in placings(self.cup)}

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not (found := condition()):
                await self.parlour.club.changes.wait()
        return found

    async def finished(self):
        await self.until(lambda: self.cup.state is TournamentState.FINISHED)
        return self.cup.rounds[0][0]

    async def sit(self, *owners):
        places = []
        for owner in owners:
            room = await self.until(lambda owner=owner: self.desk.game_of(owner))
            visitor = self.parlour.visitor(owner.removeprefix("guest:"))
            places.append(await self.parlour.lobby.join(visitor, room))
        return places

    async def play_round(self):
        await self.until(lambda: self.cup.pending)
        for encounter in self.cup.pending:
            await play(await self.sit(*encounter.owners), FIRST_WINS)
            await self.until(lambda encounter=encounter: encounter not in self.cup.pending)


async def play(places, moves):
    """An x resigns."""
    await places[0].until(lambda seen: seen.outcome is None)
    for move in moves.split():
        mover = next(place for place in places if place.snapshot.my_turn)
        await (mover.resign() if move == "x" else mover.play(move, mover.snapshot.revision))


@pytest.fixture
async def evening(parlour):
    evening = Evening(parlour)
    await evening.boot()
    yield evening
    await evening.halt()


@pytest.mark.parametrize("system", PairingSystem)
async def test_it_is_played_to_its_end_and_its_games_are_rated(evening, parlour, system):
    await evening.begin("Ada Bo Cy", COOKIE, system)
    for _ in range(3):
        await evening.play_round()
    await evening.finished()
    assert evening.points == {"Ada": 2, "Bo": 2, "Cy": 2}
    assert parlour.store.standing("Ada", "chomp").games == 2
    assert parlour.store.database.run(archive.read_all) == [evening.cup]


async def test_a_result_goes_by_who_opened_though_the_colors_were_swapped(evening):
    owners = await evening.begin("Ada Bo", Omok(opening="taraguchi-10", rule="renju"))
    places = await evening.sit(*owners)
    await play(places, "8,8 swap 7,8")
    await places[1].resign()
    assert (await evening.finished()).result == 1


@pytest.mark.parametrize("rated", [True, False])
@pytest.mark.parametrize(("second_round", "result"), [("oooo", 0), ("rrrr oooo", 0.5)])
async def test_a_mastermind_contest_is_one_result(evening, parlour, rated, second_round, result):
    owners = await evening.begin("Ada Bo", Mastermind(), rated=rated)
    places = await evening.sit(*owners)
    await play(places, "rrrr oooo rrrr")
    await play(places, f"oooo {second_round}")
    assert (await evening.finished()).result == result
    assert parlour.store.count("Ada") == 2
    assert parlour.store.standing("Ada", "mastermind").games == rated


async def test_a_contest_that_ends_too_early_to_be_rated_still_has_its_winner(evening):
    breaker, maker = await evening.sit(*await evening.begin("Ada Bo", Mastermind()))
    await maker.resign()
    assert (await evening.finished()).result == 1
    assert breaker.snapshot.contest.endswith(" wins the contest.")


@pytest.mark.parametrize(("return_game", "result"), [(FIRST_WINS, 0.5), (SECOND_WINS, 1)])
async def test_two_games_make_one_result_even_with_a_kill_between(evening, return_game, result):
    await evening.boot(round_pause_seconds=600)
    owners = await evening.begin("Ada Bo", both_sides=True)
    await play(await evening.sit(*owners), FIRST_WINS)
    await evening.boot()
    await play(await evening.sit(*owners), return_game)
    assert (await evening.finished()).result == result


async def test_both_games_of_a_pairing_have_the_same_treats(evening):
    places = await evening.sit(*await evening.begin("Ada Bo", Chomp(treats=True), both_sides=True))
    treats = places[0].snapshot.position.treats
    await play(places, "x")
    seen = await places[1].until(lambda seen: seen.my_turn)
    assert seen.position.treats == treats


async def test_nothing_dodges_a_result(evening, parlour):
    owners = await evening.begin("Ada Bo", rated=False)
    first, second = places = await evening.sit(*owners)
    room = first.table
    second.leave()
    await parlour.club.close()
    (stranger,) = await parlour.enter("Cy", COOKIE, room.name)
    assert not stranger.seats
    with pytest.raises(Refusal, match="tournament"):
        parlour.store.delete(owners[1], room.slot.id)
    assert parlour.club.rooms.bars_help(owners[1])
    places = [first, *await evening.sit(owners[1])]
    await play(places, "3,3 2,3")
    with pytest.raises(Refusal, match="no takeback"):
        await first.undo()
    await play(places, "x")
    await evening.finished()
    with pytest.raises(Refusal, match="no rematch"):
        await first.offer(Ask.REMATCH)
    parlour.store.delete(owners[1], room.slot.id)
    assert evening.points[owners[1]] == 1


@pytest.mark.parametrize("rules", [COOKIE, Mastermind()])
@pytest.mark.parametrize("comes", [0, 1])
async def test_whoever_doesnt_come_loses_and_is_withdrawn(evening, parlour, rules, comes):
    await evening.boot(first_move_seconds=600)
    owners = await evening.begin("Ada Bo", rules)
    (place,) = await evening.sit(owners[comes])
    hurry(parlour, place.table, first_move_seconds=SOON)
    encounter = await evening.finished()
    assert (encounter.result, encounter.decided) == (1 - comes, Decided.FORFEIT)
    assert [each.owner for each in evening.cup.active] == [owners[comes]]
    assert parlour.store.standing(owners[comes], rules.name).games == 0
    assert not parlour.store.unfinished_rooms(owners[comes])


def hurry(parlour, room, **limits):
    """Shortens a wait only now, or a busy machine could run it out before the test is ready."""
    for name, seconds in limits.items():
        object.__setattr__(parlour.club.limits, name, seconds)
    room.publish()


async def test_if_neither_comes_nobody_scores(evening):
    await evening.boot(first_move_seconds=SOON)
    await evening.begin("Ada Bo Cy Di")
    assert (await evening.finished()).decided is Decided.ANNULLED
    assert set(evening.points.values()) == {0} and len(evening.cup.rounds) == 1


@pytest.mark.parametrize("clock", [None, TimeControl(180, 0)])
async def test_a_lost_line_keeps_the_seat_for_a_while(evening, parlour, clock):
    owners = await evening.begin("Ada Bo", clock=clock)
    first, second = await evening.sit(*owners)
    await play([first, second], "3,3 2,3")
    await parlour.drop(owners[0], first)
    first = await parlour.resume(owners[0])
    await play([first, second], "1,3")
    await parlour.drop(owners[1], second)
    assert "to come back" in first.snapshot.remark
    hurry(parlour, first.table, away_seconds=SOON)
    assert (await evening.finished()).result == 1


async def test_without_a_clock_a_move_cant_take_for_ever(evening, parlour):
    places = await evening.sit(*await evening.begin("Ada Bo"))
    await play(places, "3,3 2,3")
    hurry(parlour, places[0].table, slow_move_seconds=SOON)
    assert (await evening.finished()).result == 0 and len(evening.cup.active) == 2


async def test_a_clock_runs_on_at_an_empty_table(evening, parlour):
    owners = await evening.begin("Ada Bo", clock=TimeControl(180, 0))
    places = await evening.sit(*owners)
    await play(places, "3,3 2,3")
    for owner, place in zip(owners, places, strict=True):
        await parlour.drop(owner, place)
    assert evening.desk.game_of("Ada").clock.running == 0


async def test_a_swiss_takes_latecomers_and_those_who_come_back(evening, parlour):
    owners = await evening.begin("Ada Bo Cy Di")
    leaver = parlour.visitor(owners[0])
    await evening.desk.leave(leaver, "cup")
    await evening.until(lambda: evening.cup.rounds[0][0].result == 0)
    await evening.desk.join(parlour.visitor("Ed"), "cup")
    await evening.desk.join(leaver, "cup")
    for _ in range(3):
        await evening.play_round()
    await evening.finished()
    assert sum("Ed" in each.owners for each in evening.cup.encounters()) == 2
    assert sum(leaver.owner in each.owners for each in evening.cup.encounters()) == 3


async def test_a_round_robin_takes_no_latecomer_and_forfeits_a_leavers_games(evening, parlour):
    await evening.begin("Ada Bo Cy di", COOKIE, ROUND_ROBIN)
    with pytest.raises(Refusal, match="round robin"):
        await evening.desk.join(parlour.visitor("Ed"), "cup")
    parlour.club.depart(parlour.visitor("di"))
    for name in ("Bo", "Cy"):
        await evening.desk.withdraw_everywhere(name)
    await evening.finished()
    assert evening.points["Ada"] == 3 and len(evening.cup.rounds) == 3


async def test_a_player_in_two_tournaments_has_one_game_at_a_time(evening):
    await evening.begin("Ada Bo")
    await evening.begin("Ada Cy", name="plate")
    await evening.until(lambda: evening.desk.game_of("Ada"))
    assert evening.desk.game_of("Cy") is None
    await evening.play_round()
    assert (await evening.sit("Ada"))[0].snapshot.tournament == "plate"


async def test_a_result_that_only_its_game_had_stored_counts_once(evening, parlour, monkeypatch):
    owners = await evening.begin("Ada Bo")
    places = await evening.sit(*owners)
    with monkeypatch.context() as killed:
        killed.setattr(archive, "write", lambda *_: None)
        await play(places, FIRST_WINS)
        await evening.finished()
    for _ in range(2):
        await evening.boot()
        await evening.finished()
        assert evening.points == {owners[0]: 1, owners[1]: 0}
        assert parlour.store.standing("Ada", "chomp").games == 1


@pytest.mark.parametrize("rules", [COOKIE, Mastermind()])
@pytest.mark.parametrize("comes", [True, False])
async def test_an_absence_is_read_back_from_its_game(evening, parlour, monkeypatch, rules, comes):
    await evening.begin("Ada Bo", rules)
    room = await evening.until(lambda: evening.desk.game_of("Ada"))
    with monkeypatch.context() as killed:
        killed.setattr(archive, "write", lambda *_: None)
        await evening.sit(*["Ada"] * comes)
        hurry(parlour, room, first_move_seconds=SOON)
        await evening.finished()
    before = evening.cup
    await evening.boot()
    await evening.finished()
    assert evening.cup == before


async def test_a_restart_finds_every_game_though_one_has_just_ended(evening, monkeypatch):
    await evening.begin(" ".join(f"Player{n}" for n in range(12)))
    ended, *others = evening.cup.pending
    for encounter in others:
        await play(await evening.sit(*encounter.owners), "3,3")
    with monkeypatch.context() as killed:
        killed.setattr(archive, "write", lambda *_: None)
        await play(await evening.sit(*ended.owners), FIRST_WINS)
        await evening.until(lambda: ended not in evening.cup.pending)
    await evening.boot()
    await evening.until(lambda: ended not in evening.cup.pending)
    rooms = [room for room in evening.parlour.club.rooms.live if room.is_under_way]
    assert [room.match.moves for room in rooms] == [("3,3",)] * len(others)


async def test_after_a_restart_a_game_waits_for_both_players(evening):
    owners = await evening.begin("Ada Bo", clock=TimeControl(5, 0))
    await play(await evening.sit(*owners), "3,3 2,3")
    await evening.boot(away_seconds=0, first_move_seconds=0)
    (second,) = await evening.sit(owners[1])
    assert second.snapshot.clock.running is None and "restarted" in second.snapshot.remark
    (first,) = await evening.sit(owners[0])
    assert first.snapshot.clock.running == 0 and len(first.snapshot.moves) == 2


async def test_a_guest_is_gone_after_a_restart_and_another_has_a_tag_of_their_own(evening, parlour):
    await evening.boot(round_pause_seconds=600)
    await evening.begin("Ada bo")
    assert not (await evening.sit("guest:bo"))[0].table.terms.rated
    await evening.boot(round_pause_seconds=600)
    await evening.desk.join(parlour.visitor("cy"), "cup")
    await evening.until(lambda: evening.points["Ada"] == 1)
    assert len({each.tag for each in evening.cup.competitors}) == 3


async def test_it_ends_though_nobody_comes_back_after_a_restart(evening):
    await play(await evening.sit(*await evening.begin("Ada Bo Cy Di")), "3,3 2,3")
    await evening.boot(restart_seconds=SOON, away_seconds=0, first_move_seconds=0)
    assert (await evening.finished()).decided is Decided.ANNULLED


async def test_there_is_a_pause_between_rounds_but_not_for_bots_alone(evening, parlour):
    await evening.boot(round_pause_seconds=600)
    await evening.begin("Ada Bo Cy")
    await evening.play_round()
    await evening.until(lambda: evening.desk.next_round_at(evening.cup))
    await evening.desk.end(evening.mod, "cup")
    await evening.finished()
    assert len(evening.cup.rounds) == 1
    await evening.desk.cancel(evening.mod, "cup")
    for name in ("Ada", "Bo", "Cy"):
        await parlour.club.members.update(name, bot=True)
    await evening.begin("Ada Bo Cy")
    await evening.play_round()
    await evening.until(lambda: len(evening.cup.rounds) == 2)


async def test_a_moderator_corrects_a_result_and_it_is_logged(evening, parlour):
    owners = await evening.begin("Ada Bo")
    await evening.play_round()
    await evening.finished()
    with pytest.raises(Refusal, match="moderator"):
        await evening.desk.correct(parlour.visitor(owners[1]), "cup", 1, owners[1], 1)
    await evening.desk.correct(evening.mod, "cup", 1, owners[1], 1)
    await evening.boot()
    assert evening.points == {owners[0]: 0, owners[1]: 1}
    assert "round 1 of cup from 1-0 to 0-1" in (await parlour.club.log.entries())[-1].act
    await evening.desk.annul(evening.cup.rounds[0][0].game_id)
    assert set(evening.points.values()) == {0}


@pytest.mark.parametrize("moves", ["rrrr oooo", "rrrr oooo rrrr"])
@pytest.mark.parametrize("act", ["correct", "cancel"])
async def test_a_game_that_is_no_longer_wanted_is_called_off_unrated(evening, parlour, act, moves):
    await evening.boot(round_pause_seconds=600)
    places = await evening.sit(*await evening.begin("Ada Bo", Mastermind()))
    await play(places, moves)
    await getattr(evening.desk, act)(evening.mod, "cup", *([1, "Ada", 1] * (act == "correct")))
    await places[0].until(lambda seen: seen.outcome and seen.outcome.reason == "called-off")
    assert evening.desk.game_of("Ada") is None
    assert parlour.store.standing("Ada", "mastermind").games == 0
    assert parlour.store.head_to_head("Ada", "Bo", "mastermind") == (0, 0)
    assert not parlour.store.unfinished_rooms("Ada")


async def test_a_game_that_was_called_off_is_no_draw(evening, parlour):
    await evening.boot()
    places = await evening.sit(*await evening.begin("Ada Bo", Omok()))
    await play(places, "8,8 7,7")
    await evening.desk.cancel(evening.mod, "cup")
    await places[0].until(lambda seen: seen.outcome)
    (entry,) = parlour.store.entries("Ada")
    assert entry.result == "called-off"
    assert not parlour.store.entries("Ada", text="draw")
    assert parlour.store.totals("Ada", "omok", Stats) == Stats()
    assert Transcript.of(entry.open()[0], pytest.fail).result is None


async def test_who_may_do_what(evening, parlour):
    await evening.boot(tournaments_each=1)
    desk, ada, bo, terms = (
        evening.desk,
        parlour.visitor("Ada"),
        parlour.visitor("Bo"),
        Terms(COOKIE),
    )
    await desk.create(ada, "Friday Cup", terms, open_to=OpenTo.BOTS)
    for asked, cause in [
        (desk.create(parlour.visitor("guest"), "plate", terms), "Only a member"),
        (desk.create(bo, "friday-cup", terms), "already"),
        (desk.create(ada, "plate", terms), "Cancel one"),
        (desk.create(bo, "plate", terms, rounds=0), "from 1 to 31"),
        (desk.join(bo, "friday cup"), "only for bots"),
        (desk.join(bo, "plate"), "no tournament"),
        (desk.start(bo, "friday-cup"), "Only its maker"),
        (desk.cancel(bo, "friday-cup"), "Only its maker"),
        (desk.start(ada, "friday-cup"), "takes two"),
    ]:
        with pytest.raises(Refusal, match=cause):
            await asked


async def test_a_key_that_turns_out_to_be_a_bots_leaves_a_tournament_for_people(evening, parlour):
    for name in OpenTo.PEOPLE, OpenTo.BOTH:
        await evening.desk.create(evening.mod, name, Terms(COOKIE), open_to=name)
        await evening.desk.join(parlour.visitor("Ada"), name)
    await evening.desk.note_new_bot("Ada")
    assert not evening.desk.find("people").competitors
    assert evening.desk.find("both").competitors[0].is_bot


async def test_bots_play_chomp_from_both_sides(evening):
    for name, rules in enumerate([COOKIE, Omok()]):
        made = await evening.desk.create(evening.mod, f"{name}", Terms(rules), open_to=OpenTo.BOTS)
        assert made.both_sides == (rules is COOKIE)


async def test_play_goes_on_when_the_disk_fails(evening, monkeypatch):
    def fail(*_):
        raise StoreTrouble("the disk is full")

    await evening.begin("Ada Bo")
    monkeypatch.setattr(archive, "write", fail)
    await evening.play_round()
    assert (await evening.finished()).result == 1
