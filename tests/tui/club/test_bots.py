"""The host's end of a bot's line, over real SSH, with the host in this process."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

import asyncssh
import pytest

from core.club.limits import Limits
from core.club.room import Terms
from core.club.tournaments.tournament import OpenTo
from core.club.visitor import Visitor
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.table.clock import TimeControl
from core.table.snapshot import Ask
from tests.support.quick_bots import QuickBot
from tui.club.host import open_club, server_for
from tui.settings.preferences import PREFERENCES, Preferences
from tui.ssh.keys import Access
from tui.ssh.server import CLOSING


class Host:
    def __init__(self, club, port, stack):
        self.club, self.port, self._stack = club, port, stack

    def person(self, name="Ada"):
        self.club.arrive(visitor := Visitor(name, name, "127.0.0.1"))
        return visitor

    def owner(self, bot):
        return self.club.members.owner_of(bot.key.get_fingerprint())

    async def ready(self, bot, words="", **fields):
        wire = await self._stack.enter_async_context(bot.wire(self.port, words))
        await wire.next("welcome")
        wire.send("ready", **fields)
        return wire

    async def waiting(self, bot, words=""):
        wire = await self.ready(bot, words)
        while "Waiting" not in (await wire.next("note"))["text"]:
            pass
        return wire

    async def challenged(self, terms=Terms(Omok()), words="", seat=1):  # noqa: B008
        bot = QuickBot("Rex")
        wire = await self.waiting(bot, words)
        place = await self.club.lobby.challenge(self.person(), self.owner(bot), terms, seat)
        return bot, wire, place


@asynccontextmanager
async def hosting(**limits):
    async with asyncio.timeout(60), open_club(Limits(**limits), 1, chat=True) as (club, lanes):
        server = server_for(club, lanes, Access())
        port = await server.listen("127.0.0.1", 0, asyncssh.generate_private_key("ssh-ed25519"))
        try:
            async with AsyncExitStack() as stack:
                yield Host(club, port, stack)
        finally:
            await server.close(CLOSING)
            for room in club.rooms.live:
                await room.close()


@pytest.fixture(autouse=True)
def _nothing_crashes(caplog):
    yield
    assert [each for each in caplog.get_records("call") if each.levelname == "ERROR"] == []


async def move(place, text):
    await place.play(text, (await place.until(lambda seen: seen.my_turn)).revision)


async def outcome_at(place):
    return (await place.until(lambda seen: seen.outcome)).outcome


@pytest.mark.parametrize(
    "words",
    [
        "--size 7 --swap2",
        "--size 9 --opening pro --clock 1+0",
        "--game chomp --rows 3 --cols 4 --treats",
        "--game mastermind --pegs 3 --colors 3",
    ],
)
async def test_two_bots_play_in_a_room_and_are_rated_as_bots(words):
    async with hosting() as host:
        one, two = QuickBot("One"), QuickBot("Two")
        first = await host.waiting(one, f"--room elm {words}")
        byes = await asyncio.gather(one.answer(first), two.play(host.port, "--room elm"))
        assert [bye["reason"] for bye in byes] == ["done", "done"]
        assert len(one.lines("end")) == 1 + ("mastermind" in words)
        for mine, theirs in zip(one.lines("end"), two.lines("end"), strict=True):
            assert {mine["result"], theirs["result"]} in ({"win", "loss"}, {"draw"})
            assert mine["reason"] in ("five", "full", "poison", "score", "broken", "unbroken")
        assert mine["score"] + theirs["score"] == 1
        start = one.lines("start")[0]
        assert start["opponent"] == "Two (bot)" and host.club.members.is_bot(host.owner(one))
        standing = host.club.store.standing(host.owner(one), start["game"])
        assert standing.games == 1 and (standing.change > 1) == (mine["score"] == 1)


async def test_a_challenged_bot_declines_a_draw_and_takes_a_rematch():
    async with hosting() as host:
        _, wire, place = await host.challenged(Terms(Omok(9), TimeControl(1, 2)))
        turn = await wire.next("turn")
        assert 0 < turn["seconds"] <= 60 and len(turn["position"]["board"]) == 9
        await place.offer(Ask.DRAW)
        await place.until(lambda seen: "Rex (bot) declined" in seen.remark)
        wire.send("move", turn=turn["turn"], move="2,3")
        await move(place, "1,1")
        assert (await wire.next("turn"))["position"]["board"][:2] == ["O........", "..X......"]
        await place.resign()
        assert (await wire.next("end"))["result"] == "win"
        await place.offer(Ask.REMATCH)
        assert (await wire.next("start"))["seat"] == 1


async def test_a_bot_refuses_other_games_and_a_second_challenger():
    async with hosting() as host:
        bot, wire, place = await host.challenged(Terms(Omok(9, "renju")), "--size 9")
        await wire.next("turn")
        bob, lobby = host.person("Bob"), host.club.lobby
        for rules, why in (Chomp(), "only Omok"), (Omok(), "size 9"), (Omok(9), "is playing"):
            with pytest.raises(Refusal, match=why):
                await lobby.challenge(bob, host.owner(bot), Terms(rules), 0)
        place.leave()
        assert (await wire.next("end"))["result"] is None
        await wire.next("note")
        await lobby.challenge(bob, host.owner(bot), Terms(Omok(9)), 0)
        assert (await wire.next("start"))["opponent"] == "Bob"


async def test_a_bot_is_never_sent_the_secret_and_goes_on_to_the_second_round():
    async with hosting() as host:
        bot, wire, place = await host.challenged(Terms(Mastermind(guesses=2)), "--game mastermind")
        await move(place, "viig")
        for _ in range(2):
            turn = await wire.next("turn")
            assert "viig" not in json.dumps(bot.heard)
            wire.send("move", turn=turn["turn"], move="grri")
        assert turn["moves"] == ["keep", "grri", "0,2"]
        await place.until(lambda seen: seen.offer)
        await place.offer(Ask.REMATCH)
        await move(place, "rrrr")
        assert place.table.match.position.secret and len(bot.lines("turn")) == 2


OFFENSES = {
    "nonsense": (b"\x1b[2Jhello\n", "illegal", "isn't in the protocol"),
    "not UTF-8": (b'{"type":"move","turn":1,"move":"\xff"}\n', "illegal", "isn't in the protocol"),
    "a number for a move": (b'{"type":"move","turn":1,"move":5}\n', "illegal", "Expected `str`"),
    "a turn to come": (b'{"type":"move","turn":2,"move":"1,1"}\n', "illegal", "never given"),
    "a line with no end": (b"x" * 2000, "flood", "more than 1,024 bytes"),
    "blank lines": (b"\n" * 100, "flood", "far more"),
    "too many lines": (b'{"type":"ready"}\n' * 100, "flood", "far more"),
    "megabytes": (b"x" * 2_000_000, "flood", ""),
}


@pytest.mark.parametrize("offense", OFFENSES)
async def test_an_offender_loses_and_is_told_why(offense):
    data, reason, why = OFFENSES[offense]
    async with hosting() as host:
        _, wire, place = await host.challenged()
        await wire.next("turn")
        wire.write(data)
        outcome = await outcome_at(place)
        assert (outcome.winner, outcome.reason) == (1, reason) and "hello" not in outcome.detail
        assert (await wire.next("end"))["result"] == "loss"
        bye = await wire.next("bye")
        assert bye["reason"] == "refused" and why in bye["text"]


async def test_an_illegal_move_loses_only_that_game():
    async with hosting() as host:
        _, wire, place = await host.challenged(seat=0)
        await move(place, "8,8")
        line = {"type": "move", "turn": (await wire.next("turn"))["turn"], "move": "8,8"}
        for byte in f"{json.dumps(line)}\r\n".encode():
            wire.write(bytes([byte]))
        assert "8,8 is already taken" in (await wire.next("note"))["text"]
        assert (await wire.next("end"))["reason"] == "illegal"
        await place.offer(Ask.REMATCH)
        assert await wire.next("turn")


async def test_a_bot_that_stalls_without_a_clock_loses():
    async with hosting(bot_move_seconds=0.1) as host:
        _, wire, place = await host.challenged()
        assert (await outcome_at(place)).detail == "Rex (bot) took more than 0.1 s to move"
        assert (await wire.next("end"))["reason"] == "timeout"


async def test_a_bot_that_stays_away_loses_whatever_its_clock_says():
    async with hosting(bot_move_seconds=0.1) as host:
        bot, wire, place = await host.challenged(Terms(Omok(), TimeControl(180, 0)), seat=0)
        game = await wire.next("start")
        await move(place, "8,8")
        wire.process.stdin.write_eof()
        assert (await outcome_at(place)).reason == "disconnect"
        wire = await host.ready(bot, "--room elm", resume=game["id"])
        assert (await wire.next("end"))["result"] == "loss"
        assert (await wire.next("bye"))["reason"] == "done"


async def test_a_person_who_walks_off_does_not_keep_a_bot():
    async with hosting(bot_patience_seconds=0.1) as host:
        _, wire, place = await host.challenged()
        wire.send("move", turn=(await wire.next("turn"))["turn"], move="8,8")
        await place.until(lambda seen: seen.my_turn)
        place.leave()
        assert (await wire.next("end"))["result"] == "win"
        assert "Waiting" in (await wire.next("note"))["text"]


async def test_a_bot_that_reads_nothing_loses_before_much_is_held_for_it():
    async with hosting() as host, (bot := QuickBot("Rex")).connect(host.port) as connection:
        process = await connection.create_process("bot --room elm", window=4096)
        process.stdin.write('{"type":"ready"}\n')
        process.channel.pause_reading()
        async for _ in host.club.changes:
            if host.club.rooms.live:
                break
        place = await host.club.lobby.enter(host.person(), "elm", Terms(Omok()))
        (window,) = host.club.people.windows_of(host.owner(bot))
        for _ in range(200):
            window.tell("news " * 100)
        assert (await outcome_at(place)).detail == "Rex (bot) stopped reading its lines"


async def test_a_bot_that_is_run_again_offers_a_rematch_in_its_room():
    async with hosting() as host:
        place = await host.club.lobby.enter(host.person(), "elm", Terms(Omok()))
        wire = await host.ready(bot := QuickBot("Rex"), "--room elm")
        await wire.next("start")
        await place.resign()
        await wire.next("bye")
        wire = await host.ready(bot, "--room elm")
        await place.until(lambda seen: seen.offer)
        await place.offer(Ask.REMATCH)
        assert (await wire.next("start"))["seat"] == 0


async def test_a_second_line_takes_over_the_game():
    async with hosting() as host:
        bot, old, place = await host.challenged(seat=0)
        await old.next("start")
        await move(place, "8,8")
        new = await host.ready(bot)
        assert "Another bot" in (await old.next("bye"))["text"]
        assert (await new.next("turn"))["moves"] == ["8,8"]


async def test_a_bot_that_has_closed_its_input_does_not_linger():
    async with hosting() as host, QuickBot("Rex").connect(host.port) as connection:
        done = await connection.run("bot", input='{"type":"ready"}\n')
        assert json.loads(done.stdout.splitlines()[-1])["reason"] == "done"
        assert (done.exit_status, host.club.people.here) == (0, [])


async def test_only_a_key_of_its_own_becomes_a_bots():
    async with hosting() as host:
        club, student, curious = host.club, QuickBot("Ada"), QuickBot("Bob")
        club.store.write_note(host.owner(student), PREFERENCES, Preferences("Ada"))
        bye = await student.play(host.port)
        assert bye["reason"] == "refused" and "ssh-keygen" in bye["text"]
        async with curious.wire(host.port) as wire:
            await wire.next("welcome")
        assert not any(club.members.is_bot(host.owner(each)) for each in (student, curious))
        guest = {"client_keys": None, "password": "", "agent_path": None, "config": None}
        async with asyncssh.connect("127.0.0.1", host.port, known_hosts=None, **guest) as line:
            done = await line.run("bot")
        assert done.exit_status == 1 and "none was given" in done.stdout


async def test_nobody_plays_by_hand_with_a_bots_key():
    async with hosting() as host:
        bot, wire, place = await host.challenged()
        await wire.next("turn")
        owner, lobby = host.person(host.owner(bot)), host.club.lobby
        for room in ("elm", place.table.name):
            with pytest.raises(Refusal, match="only its program plays"):
                await lobby.enter(owner, room, Terms(Omok()))
        assert not (await lobby.join(owner, place.table, watching=True)).seats


async def test_a_quick_game_is_never_with_a_bot():
    async with hosting() as host:
        await host.waiting(QuickBot("Rex"), "--room elm")
        place = await host.club.lobby.pair(host.person(), Terms(Omok(), rated=True), 1)
        assert place.table.name != "elm"


async def test_bots_and_people_from_one_address_are_counted_apart():
    async with hosting(per_address=1) as host:
        host.person()
        await host.waiting(QuickBot("One"))
        assert "at most 1 bot from" in (await QuickBot("Two").play(host.port))["text"]


async def test_a_bots_oldest_games_make_way():
    async with hosting(games=3) as host:
        one = QuickBot("One")
        for number in range(5):
            words = f"--game chomp --rows 2 --cols 2 --room r{number}"
            byes = [each.play(host.port, words) for each in (one, QuickBot("Two"))]
            assert [bye["reason"] for bye in await asyncio.gather(*byes)] == ["done", "done"]
        assert host.club.store.count(host.owner(one)) <= 3


@pytest.mark.parametrize("rules", [Chomp(2, 3), Mastermind(2, 2)], ids=["chomp", "mastermind"])
async def test_bots_play_a_tournament_through(rules):
    async with hosting() as host:
        ada, tournaments = host.person(), host.club.tournaments
        await tournaments.create(ada, "cup", Terms(rules), rounds=2, both_sides=True)
        await tournaments.create(ada, "ours", Terms(rules), open_to=OpenTo.PEOPLE)
        bots = [QuickBot(f"Bot{number}") for number in range(3)]
        for words, why in ("ours", "only for people"), ("cup --game omok", "plays only Omok"):
            assert why in (await bots[0].play(host.port, f"--tournament {words}"))["text"]
        wires = [await host.waiting(bot, "--tournament cup") for bot in bots]
        await tournaments.start(ada, "cup")
        byes = await asyncio.gather(*map(QuickBot.answer, bots, wires))
        assert all(bye["text"].startswith("cup is over") for bye in byes)
        assert sum(len(bot.lines("end")) for bot in bots) == 8
        assert (await bots[0].play(host.port, "--tournament cup"))["reason"] == "done"


@pytest.mark.parametrize(("act", "told"), [("leave", ("win", 1)), ("cancel", (None, None))])
async def test_a_bot_is_told_what_a_tournaments_unplayed_game_counts_for(act, told):
    async with hosting() as host:
        ada, tournaments = host.person(), host.club.tournaments
        await tournaments.create(ada, "cup", Terms(Omok(), rated=True))
        await tournaments.join(ada, "cup")
        wire = await host.waiting(QuickBot("Rex"), "--tournament cup")
        await tournaments.start(ada, "cup")
        await wire.next("start")
        await getattr(tournaments, act)(ada, "cup")
        end = await wire.next("end")
        assert (end["result"], end["score"]) == told
