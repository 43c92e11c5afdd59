import asyncio
import datetime
import hashlib
import itertools
import json
import shutil
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from core.catalog import GAMES
from core.club.club import Club
from core.club.limits import Limits
from core.club.moderation import Moderator
from core.club.ratings import Standing
from core.club.room import Terms
from core.club.standings import ClubStore, boards_of
from core.club.visitor import Visitor, read_name
from core.games.chomp.rules import Chomp
from core.learning.attempt import Attempt, topic_of
from core.learning.lessons import topic_of as lessons_topic
from core.model.game import Outcome, Refusal
from core.model.players import Person
from core.model.record import Record, TableState
from core.storage.database import StoreTrouble
from core.storage.documents import Topic
from core.storage.store import Slot
from tui.club import reports

FIXTURES = Path(__file__).parents[2] / "fixtures"
DAY = datetime.date(2026, 12, 21)


def at_the_door(parlour, key, address="here"):
    return Visitor(parlour.club.members.owner_of(key), key, address, key)


def come(parlour, key, **more):
    """With a window that closes when it is told to."""
    visitor = Visitor(parlour.club.members.owner_of(key), key, key=key, **more)
    visitor.dismiss = lambda why: asyncio.get_running_loop().call_soon(parlour.club.depart, visitor)
    parlour.club.arrive(visitor)
    return visitor


def moderator(parlour):
    parlour.club.moderators_keys = lambda: {"Mo", "Max"}
    return Moderator(parlour.club, come(parlour, "Mo", is_moderator=True))


async def link(parlour, key, to):
    code = await parlour.club.linking.new_code(come(parlour, to))
    return await parlour.club.linking.join(at_the_door(parlour, key), code)


def play(parlour, first, second, winner):
    """A rated game of Chomp, straight into the store. Returns its id."""
    record = Record.begin(Chomp(), (Person(first), Person(second)))
    match = record.match.play("3,3").play("2,2").ended(Outcome(winner, "resigned", ""))
    record = Record(match, record.players, table=TableState(room="elm", rated=True))
    slot = Slot({first: 0, second: 1})
    assert not parlour.store.save(slot, record)
    return slot.id


def by_hand(games):
    """The ratings after (first, second, winner) games, with no store."""
    standings = {}
    for first, second, winner in games:
        one, other = (standings.get(each, Standing()) for each in (first, second))
        standings[first] = one.after(other, 1 - winner, 1)
        standings[second] = other.after(one, winner, 1)
    return standings


def figures(standings):
    return {
        owner: pytest.approx((each.rating.value, each.rating.deviation, each.games), abs=0.01)
        for owner, each in standings.items()
    }


def stored_figures(store, game="chomp"):
    rows = ((each.owner, each.standing) for each in store.leaderboard(game))
    return {owner: (each.rating.value, each.rating.deviation, each.games) for owner, each in rows}


# Tags and names.


async def test_keys_whose_hashes_begin_alike_get_tags_that_differ_and_stay(parlour):
    seen = {}
    for key in map("Key{}".format, itertools.count()):
        digits = hashlib.sha256(key.encode()).hexdigest()
        if (first := seen.setdefault(digits[:4], key)) != key:
            break
    tags = [come(parlour, each).tag for each in (first, key)]
    assert tags == [f"#{digits[:4]}", f"#{digits[:5]}"]
    await parlour.club.close()
    parlour.restart()
    assert [come(parlour, each).tag for each in (key, first)] == tags[::-1]


@pytest.mark.parametrize("name", ["Lea", "lea", "Iea.", "L e a", "1ea", "Léa", "ӏеа"])
async def test_a_guest_with_a_name_like_an_absent_members_is_called_a_guest(parlour, name):
    parlour.club.depart(come(parlour, "Lea"))
    parlour.club.arrive(guest := Visitor("guest:1", name))
    assert (guest.name, guest.tag) == (f"{name} (guest)", "#guest1")
    await parlour.club.close()
    parlour.restart()
    assert parlour.visitor("bo").tag == "#guest2"


@pytest.mark.parametrize("name", ["Ada #7b28", "Ada＃7b28", "Moderator", "Bo (M0derator)"])
def test_a_name_holds_no_tag_and_no_office(name):
    with pytest.raises(Refusal):
        read_name(name)


@pytest.mark.parametrize("path", ["store-1.db", "store-2.db", "release-2/host/parlour/parlour.db"])
def test_every_key_in_a_released_store_becomes_a_member(path, tmp_path):
    with closing(ClubStore(GAMES, Path(shutil.copy(FIXTURES / path, tmp_path)))) as store:
        store.save(Slot({"SHA256:cy": 1}), Record.begin(Chomp(), (Person("A"), Person("Cy"))))
        query = "SELECT DISTINCT owner FROM listings WHERE owner GLOB 'SHA256:*'"
        keys = [key for (key,) in store.database.run(lambda db: db.execute(query).fetchall())]
        members = Club(store, Limits()).members
        assert set(keys) == set(members) and members.name_of("SHA256:cy") == "Cy"
        for key in keys:
            assert members.owner_of(key) == key
            assert members.tag_of(key) == "#" + hashlib.sha256(key.encode()).hexdigest()[:4]


# Codes.


async def test_a_code_works_once_however_it_is_typed_and_after_a_restart(parlour):
    code = await parlour.club.linking.new_code(come(parlour, "Ada"))
    parlour.restart()
    typed = code.lower().replace("-", " ").replace("0", "o")
    joins = (parlour.club.linking.join(at_the_door(parlour, key), typed) for key in ("A2", "A3"))
    first, second = await asyncio.gather(*joins, return_exceptions=True)
    assert "Ada" in first and "used" in str(second)
    parlour.restart()
    assert (come(parlour, "A2").name, come(parlour, "A3").name) == ("Ada", "A3")


async def test_a_code_is_never_stored_before_its_member(parlour):
    ada = at_the_door(parlour, "Ada")
    parlour.club.members.enroll(ada.owner, ada.key, ada.name)
    code = await parlour.club.linking.new_code(ada)
    parlour.restart()
    assert "Ada" in await parlour.club.linking.join(at_the_door(parlour, "A2"), code)


async def test_a_code_expires(parlour):
    parlour.restart(code_seconds=0)
    with pytest.raises(Refusal, match="out of date"):
        await link(parlour, "A2", "Ada")


async def test_wrong_guesses_spoil_a_code_only_for_their_address(parlour):
    linking = parlour.club.linking
    code = await linking.new_code(ada := come(parlour, "Ada"))
    for number in range(5):
        with pytest.raises(Refusal, match="wrong, used"):
            await linking.join(at_the_door(parlour, f"Fresh{number}", "there"), "AAAA")
    with pytest.raises(Refusal, match="Too many"):
        await linking.join(at_the_door(parlour, "Fresh", "there"), code)
    await linking.join(at_the_door(parlour, "A2"), code)
    await linking.join(at_the_door(parlour, "A3", "there"), await linking.new_code(ada))
    assert linking.keys_of(ada) == ("Ada", "A2", "A3")


async def test_a_dropped_key_is_shown_out_loses_its_code_and_is_a_stranger(parlour):
    await link(parlour, "Second", "Original")
    lost = next(each for each in parlour.club.people.here if each.key == "Original")
    code = await parlour.club.linking.new_code(lost)
    await parlour.club.linking.drop(come(parlour, "Second"), "Original")
    assert lost not in parlour.club.people.here
    with pytest.raises(Refusal, match="wrong"):
        await parlour.club.linking.join(at_the_door(parlour, "Thief"), code)
    parlour.restart()
    assert come(parlour, "Original").tag != come(parlour, "Second").tag == lost.tag


async def test_a_key_that_was_made_a_bots_by_mistake_can_be_freed(parlour):
    club, person = parlour.club, come(parlour, "Person")
    with pytest.raises(Refusal, match="that you are using"):
        await club.linking.drop(person, "Person")
    come(parlour, "Mistake")
    await club.members.update("Mistake", bot=True)
    play(parlour, "Mistake", "Person", 0)
    bot = come(parlour, "Mistake")
    await club.tournaments.create(person, "cup", Terms(Chomp()))
    await club.tournaments.join(bot, "cup")
    with pytest.raises(Refusal, match="tournament"):
        await club.linking.drop(bot, "Mistake")
    await club.tournaments.leave(bot, "cup")
    await club.linking.drop(bot, "Mistake")
    parlour.restart()
    freed = come(parlour, "Mistake")
    assert not freed.is_bot and freed.tag != bot.tag and not parlour.store.count(freed.owner)
    assert parlour.club.members.is_bot(bot.owner) and parlour.store.count(bot.owner) == 1


async def test_only_one_who_logs_in_again_and_again_has_to_wait(parlour):
    parlour.restart(visits_at_once=3, visits_per_second=0.001)
    door = parlour.club.door
    for comer in at_the_door(parlour, "Eager"), Visitor("guest:1", "Guest", "here"):
        assert [door.delay_for(comer) > 0 for _ in range(4)] == [False, False, False, True]
    assert door.delay_for(at_the_door(parlour, "Neighbor")) == 0
    assert door.delay_for(Visitor("guest:2", "Guest", "here")) > 0
    assert door.delay_for(Visitor("guest:3", "Guest", "elsewhere")) == 0


# A key that has played joins a member.


async def test_the_games_ratings_and_scores_of_both_are_one_members(parlour):
    for key in ("A2", "Bo", "Cy"):
        come(parlour, key)
    games = [("Ada", "Bo", 0), ("A2", "Cy", 1), ("Cy", "Ada", 1), ("Bo", "A2", 1)]
    for game in [*games, ("Ada", "A2", 0)]:
        play(parlour, *game)
    old_tag = parlour.club.members.tag_of("A2")
    await link(parlour, "A2", "Ada")
    parlour.restart()
    ada = Standing()
    for number, (first, second, winner) in enumerate(games):
        is_first = first.startswith("A")
        rival = by_hand(games[:number]).get(second if is_first else first, Standing())
        ada = ada.after(rival, 1 - winner if is_first else winner, 1)
    others = {owner: each for owner, each in by_hand(games).items() if owner in ("Bo", "Cy")}
    assert stored_figures(parlour.store) == figures(others | {"Ada": ada})
    assert [parlour.store.count(owner) for owner in ("Ada", "A2")] == [5, 0]
    scores = [parlour.store.head_to_head("Ada", rival, "chomp") for rival in ("Bo", "Cy", "A2")]
    assert scores == [(2, 0), (1, 1), (0, 0)]
    assert parlour.club.members.tagged(old_tag) == come(parlour, "A2").owner == "Ada"


async def test_a_seat_at_a_live_table_goes_with_the_key(parlour):
    mine, theirs = await parlour.enter("A2 Bo", rated=True)
    await mine.play("8,8", mine.snapshot.revision)
    await theirs.play("9,9", theirs.snapshot.revision)
    await parlour.drop("A2", mine)
    await link(parlour, "A2", "Ada")
    mine = await parlour.resume("Ada")
    assert mine.table is theirs.table
    await mine.resign()
    assert set(stored_figures(parlour.store, "omok")) == {"Ada", "Bo"}


async def test_the_first_go_at_a_daily_stands_and_lessons_add_up(parlour):
    store, daily, lessons = parlour.store, topic_of("omok", DAY), lessons_topic("omok")
    come(parlour, "Scout")
    store.write_note("Scout", daily, Attempt(4, 0, True))
    store.write_note("Ada", daily, Attempt(1, 0, True))
    store.write_note("Scout", lessons, {"fives": 3, "fours": 1})
    store.write_note("Ada", lessons, {"fours": 2})
    await link(parlour, "Scout", "Ada")
    (board,) = boards_of(store, GAMES["omok"], DAY)
    assert [how for _, how in board.results] == ["solved in 4 tries, no hints"]
    assert store.read_note("Ada", lessons) == {"fives": 3, "fours": 2}


async def test_who_cannot_be_made_one(parlour):
    await parlour.enter("Ada Rival")
    come(parlour, "Bot"), come(parlour, "Troll")
    await parlour.club.members.update("Bot", bot=True)
    await parlour.club.members.update("Troll", banned=True)
    for key, why in {
        "Rival": "unfinished",
        "Bot": "A bot",
        "Troll": "banned",
        "Ada": "already",
    }.items():
        with pytest.raises(Refusal, match=why):
            await link(parlour, key, "Ada")


# Moderators.


@pytest.mark.parametrize("seed", range(4))
async def test_after_a_void_all_is_as_if_the_game_had_never_been_played(parlour, seed):
    rng, names, mod = Random(seed), ["Ada", "Bo", "Cy", "Di", "Ed"], moderator(parlour)
    for name in names:
        come(parlour, name)
    pairs = [(*rng.sample(names, 2), rng.randrange(2)) for _ in range(12)]
    games = {play(parlour, *game): game for game in pairs}
    for game_id in rng.sample(list(games), 12):
        if rng.random() < 0.3:  # Its loser hides it.
            first, second, winner = games[game_id]
            parlour.store.delete((second, first)[winner], game_id)
        await mod.void(game_id)
        del games[game_id]
        assert stored_figures(parlour.store) == figures(by_hand(games.values()))
        won = [game[game[2]] for game in games.values() if {*game[:2]} == {"Ada", "Bo"}]
        score = won.count("Ada"), won.count("Bo")
        assert parlour.store.head_to_head("Ada", "Bo", "chomp") == score
    with pytest.raises(Refusal, match="No rated result"):
        await mod.void(game_id)


async def test_the_games_of_a_released_store_can_be_voided_by_either_round(tmp_path):
    path = shutil.copy(FIXTURES / "release-2/host/parlour/parlour.db", tmp_path)
    with closing(ClubStore(GAMES, Path(path))) as store:
        mod = Moderator(Club(store, Limits()), Visitor("Mo", "Mo", is_moderator=True))
        ended = [each for each in store.recent_games("SHA256:ada") if each.summary.table.rated]
        for entry in ended:
            if not entry.summary.table.earlier:
                await mod.void(entry.id)
        assert len(ended) == 3 and not any(store.leaderboard(game) for game in GAMES)


async def test_a_ban_holds_for_every_key_and_after_a_restart_until_it_is_lifted(parlour):
    await link(parlour, "T2", "Troll")
    troll = come(parlour, "T2")
    code = await parlour.club.linking.new_code(troll)
    parlour.club.chat.say(troll, "rude")
    await moderator(parlour).ban(troll.tag)
    assert parlour.club.people.owners == {"Mo"} and not parlour.club.chat.heard_by(())
    parlour.restart()
    for key in ("Troll", "T2"):
        with pytest.raises(Refusal, match="banned"):
            come(parlour, key)
    with pytest.raises(Refusal):
        await parlour.club.linking.join(at_the_door(parlour, "T3"), code)
    await (mod := moderator(parlour)).unban(troll.tag[1:])
    assert come(parlour, "T2").owner == "Troll"
    assert [each.act.split()[0] for each in await mod.log()] == ["linked", "banned", "lifted"]


async def test_a_banned_players_game_goes_to_the_opponent(parlour):
    parlour.restart(abandon_seconds=0)
    mine, theirs = await parlour.enter("Ada Troll", rated=True)
    await mine.play("8,8", mine.snapshot.revision)
    await theirs.play("9,9", theirs.snapshot.revision)
    await moderator(parlour).ban(parlour.visitor("Troll").tag)
    await mine.until(lambda seen: seen.outcome)
    assert mine.snapshot.outcome.winner == 0


async def test_moderation_goes_with_the_key_and_is_not_used_on_moderators(parlour):
    mod, other = moderator(parlour), come(parlour, "Max")
    for act in (mod.kick, mod.ban, mod.link):
        with pytest.raises(Refusal, match="is a moderator"):
            await act(other.tag)
    await link(parlour, "Laptop", "Mo")
    with pytest.raises(Refusal, match="Only a moderator"):
        Moderator(parlour.club, come(parlour, "Laptop"))


async def test_a_door_closed_to_newcomers_opens_to_members_and_to_codes(parlour):
    ada, mod = come(parlour, "Ada"), moderator(parlour)
    await mod.newcomers(False)
    codes = {"Invited": await mod.invite(), "Replacement": await mod.link(ada.tag)}
    parlour.restart()
    for stranger in (Visitor("guest:1", "Bo"), at_the_door(parlour, "Invited")):
        with pytest.raises(Refusal, match="closed to"):
            parlour.club.arrive(stranger)
    for key, code in codes.items():
        await parlour.club.linking.join(at_the_door(parlour, key), code)
    assert [come(parlour, key).owner for key in ("Ada", *codes)] == ["Ada", "Invited", "Ada"]


async def test_the_log_keeps_the_latest_acts_however_many_keys_are_linked(parlour):
    parlour.restart(log_entries=3)
    mod = moderator(parlour)
    for number in range(5):
        await mod.say(str(number))
    for number in range(4):
        await link(parlour, f"Key{number}", "Ada")
    acts = [each.act for each in await mod.log()]
    assert [act[-1] for act in acts[:3]] == ["2", "3", "4"] and len(acts) == 6


# The leaderboard, and the bound.


async def test_provisional_ratings_come_last(parlour):
    for name in ("Ada", "Bo", "Cy", "Di"):
        come(parlour, name)
    await parlour.club.close()
    for number in range(20):
        play(parlour, "Ada", "Bo", number % 2)
    play(parlour, "Cy", "Di", 0)
    board = parlour.store.leaderboard("chomp")
    assert [each.name for each in board] == ["Bo", "Ada", "Cy", "Di"]
    assert board[2].standing.rating.value > board[0].standing.rating.value


async def test_bots_have_a_leaderboard_of_their_own(parlour):
    ada, bot = come(parlour, "Ada"), come(parlour, "Bot")
    await parlour.club.members.update("Bot", bot=True)
    play(parlour, "Bot", "Ada", 0)
    printed = [line.split() for line in reports.top(parlour.store, "chomp", as_json=False)]
    assert [words[-1] for words in printed] == ["Chomp", ada.tag, "bots", bot.tag]
    rows = json.loads(*reports.top(parlour.store, "chomp", as_json=True))["chomp"]
    assert [(row["name"], row["bot"]) for row in rows] == [("Bot", True), ("Ada", False)]


async def test_a_full_store_takes_nothing_new_but_finishes_games_and_can_be_emptied(parlour):
    parlour.restart(store_megabytes=1)
    store, troll, mod = parlour.store, come(parlour, "Troll"), moderator(parlour)
    mine, theirs = await parlour.enter("Ada Bo", rated=True)
    with pytest.raises(StoreTrouble, match="full"):
        for number in range(1000):
            store.write_note("Troll", Topic(f"review {number}", str), "x" * 10_000)
    for refused in (parlour.enter("Ada", room="oak"), parlour.enter("Newcomer")):
        with pytest.raises(Refusal, match=r"full|no room"):
            await refused
    await mine.play("8,8", mine.snapshot.revision)
    await theirs.play("9,9", theirs.snapshot.revision)
    await theirs.resign()
    assert store.standing("Ada", "omok").games == 1 and 0.8e6 < store.used <= 1e6
    with pytest.raises(StoreTrouble, match="full"):  # Not even a note that it has can go beyond.
        store.write_note("Troll", Topic("review 0", str), "x" * 200_000)
    await mod.ban(troll.tag)
    await mod.erase(troll.tag)
    await parlour.enter("Newcomer", room="oak")
