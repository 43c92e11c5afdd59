"""Ratings, chat and challenges, without screens."""

import datetime
import time

import pytest

from core.catalog import GAMES
from core.club.chat import LINES_KEPT, MESSAGE_LIMIT, Chat
from core.club.room import Terms
from core.club.standings import boards_of
from core.club.visitor import Visitor, looks_like_another, read_name
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.learning.attempt import Attempt, topic_of
from core.model.game import Refusal
from core.storage import schema
from core.table.clock import TimeControl
from core.table.snapshot import Ask

RATED = Terms(Omok(), rated=True)


async def play(place, move):
    assert await place.play(move, place.snapshot.revision)


async def begin(first, second):
    await play(first, "8,8")
    await play(second, "9,9")


def ratings(parlour, game="omok"):
    standings = (parlour.store.standing(owner, game) for owner in ("Ada", "Bo"))
    return [(round(each.rating.value), each.games) for each in standings]


def listen(parlour, name):
    heard = []
    parlour.visitor(name).tell = heard.append
    return heard


async def test_a_rated_game_counts_once_and_outlives_its_record(parlour):
    ada, bo = await parlour.enter("Ada Bo", rated=True)
    await begin(ada, bo)
    with pytest.raises(Refusal, match="rated"):
        parlour.store.delete("Bo", bo.table.slot.id)
    await bo.resign()
    await bo.table.save()
    for owner in ("Ada", "Bo"):
        parlour.store.delete(owner, bo.table.slot.id)
    assert ratings(parlour) == [(1662, 1), (1338, 1)]
    await ada.offer(Ask.REMATCH)
    await bo.offer(Ask.REMATCH)
    await begin(bo, ada)
    await ada.offer(Ask.DRAW)
    await bo.offer(Ask.DRAW)
    points = parlour.store.head_to_head("Ada", "Bo", "omok")
    assert points == (1.5, 0.5) and [games for _, games in ratings(parlour)] == [2, 2]


async def test_a_result_is_saved_with_the_game_or_not_at_all(parlour, monkeypatch):
    def full_for_games(connection, document, put=schema.put):
        if isinstance(document, schema.GameDocument):
            raise OSError("The disk is full")
        put(connection, document)

    ada, bo = await parlour.enter("Ada Bo", rated=True)
    await begin(ada, bo)
    with monkeypatch.context() as patched:
        patched.setattr(schema, "put", full_for_games)
        await bo.resign()
        assert bo.snapshot.unsaved and ratings(parlour) == [(1500, 0)] * 2
    await bo.table.save()
    assert ratings(parlour) == [(1662, 1), (1338, 1)]


@pytest.mark.parametrize(("rival", "rated"), [("Bo", False), ("guest", True)])
async def test_a_game_is_casual_if_either_wants_that_or_is_a_guest(parlour, rival, rated):
    await parlour.enter("Ada", rated=True)
    (second,) = await parlour.enter(rival, rated=rated)
    await second.resign()
    assert ratings(parlour) == [(1500, 0)] * 2
    assert parlour.store.head_to_head("Ada", "Bo", "omok")[0] == (1 if rival == "Bo" else 0)


async def test_mastermind_is_rated_by_the_contest_of_two_rounds(parlour):
    ada, bo = await parlour.enter("Ada Bo", Mastermind(), rated=True)
    for place, move in ((bo, "goro"), (ada, "rrrr"), (ada, "goro")):
        await play(place, move)
    assert ratings(parlour, "mastermind") == [(1500, 0)] * 2
    await ada.offer(Ask.REMATCH)
    await bo.offer(Ask.REMATCH)
    await play(ada, "bivy")
    await play(bo, "bivy")
    assert ratings(parlour, "mastermind") == [(1338, 1), (1662, 1)]


async def test_a_challenge_keeps_its_seat_until_it_is_declined(parlour):
    heard, lobby = listen(parlour, "Bo"), parlour.lobby
    room = (await lobby.challenge(parlour.visitor("Ada"), "Bo", RATED, 0)).table
    assert heard == ["Ada challenges you to Omok (15x15, freestyle, no clock), rated."]
    assert not (await lobby.join(parlour.visitor("Cy"), room)).seats
    room.decline(parlour.visitor("Bo"))
    assert (await lobby.join(parlour.visitor("Cy"), room)).seats == {1}


async def test_a_muted_keys_challenge_does_not_arrive_even_after_a_restart(parlour):
    await parlour.club.people.mute(parlour.visitor("Bo"), "Ada", muted=True)
    parlour.restart()
    heard = listen(parlour, "Bo")
    await parlour.lobby.challenge(parlour.visitor("Ada"), "Bo", RATED, 0)
    assert heard == []


async def test_pairing_takes_the_first_who_wants_the_same_game(parlour):
    wishes = {"Ada": RATED, "Bo": RATED._replace(clock=TimeControl(5, 3)), "Cy": RATED, "Di": RATED}
    rooms = [(await parlour.lobby.pair(parlour.visitor(n), t, 0)).table for n, t in wishes.items()]
    assert [room.record.players for room in rooms[:2]] == [("Ada", "Cy"), ("Bo", "")]
    assert rooms[2] is rooms[0] and rooms[3].record.players == ("Di", "")


async def test_a_player_who_is_elsewhere_hears_once_of_their_move_and_finds_it_later(parlour):
    ada, bo = await parlour.enter("Ada Bo")
    heard = listen(parlour, "Bo")
    bo.leave()
    await play(ada, "8,8")
    await parlour.enter("Cy")
    assert heard == ["It is your move against Ada (Omok)."]
    parlour.restart()
    (room,) = await parlour.club.rooms.held_by(parlour.visitor("Bo"))
    assert room.owner_to_move == "Bo"
    await play(await parlour.lobby.join(parlour.visitor("Bo"), room), "9,9")


async def test_watchers_are_heard_by_the_players_once_the_game_is_over(parlour):
    ada, _, _ = await parlour.enter("Ada Bo Cy")
    chat = ada.table.chat
    chat.say(parlour.visitor("Cy"), "play 8,9", for_watchers=True)
    assert (len(chat.heard_by(())), chat.heard_by((), playing=True)) == (1, [])
    await ada.resign()
    assert len(chat.heard_by((), playing=True)) == 1 and chat.heard_by({"Cy"}) == []


async def test_a_message_is_one_line_of_text_and_limited_in_length_and_rate():
    chat, ada = Chat(), Visitor("Ada", "Ada")
    chat.say(ada, " 안녕\x1b[31m\n\u202eमित्र ")
    assert chat.heard_by(())[0].text == "안녕 मित्र"
    with pytest.raises(Refusal, match="at most 200"):
        chat.say(ada, "x" * (MESSAGE_LIMIT + 1))
    with pytest.raises(Refusal, match="too much"):
        for _ in range(1000):
            chat.say(ada, "again")
    for number in range(LINES_KEPT + 1):
        chat.say(Visitor(str(number), "Bo"), "hello")
    assert len(chat.heard_by(())) == LINES_KEPT


@pytest.mark.parametrize("name", ["\u3164\u3164", "\u2800", "Ad\u0430", "\u0391da"])
def test_a_name_of_blanks_or_of_mixed_alphabets_is_refused(name):
    with pytest.raises(Refusal):
        read_name(name)


def test_names_that_could_pass_for_each_other_are_told_apart():
    names = ("Ada", "ada", "Сара", "에이다", "Capa")
    everyone = [Visitor(str(number), read_name(name)) for number, name in enumerate(names)]
    assert [looks_like_another(each, everyone) for each in everyone] == [True] * 3 + [False] * 2


async def test_todays_board_has_those_who_finished_best_first(parlour):
    day = datetime.date(2026, 12, 21)
    attempts = {"Ada": Attempt(3, 0, True), "Bo": Attempt(1, 0, True), "Cy": Attempt(1)}
    for name, attempt in attempts.items():
        await parlour.club.people.remember(parlour.visitor(name))
        parlour.store.write_note(name, topic_of("omok", day), attempt)
    (board,) = boards_of(parlour.store, GAMES["omok"], day)
    assert [name.split()[0] for name, _ in board.results] == ["Bo", "Ada"]


@pytest.mark.parametrize("walks_out", [False, True])
async def test_the_second_round_of_a_rated_contest_cannot_be_dodged(parlour, walks_out):
    ada, bo = await parlour.enter("Ada Bo", Mastermind(), rated=True)
    await play(bo, "goro")
    await play(ada, "goro")
    await parlour.drop("Bo", bo)
    await (parlour.drop("Ada", ada) if walks_out else ada.offer(Ask.REMATCH))
    (second_round,) = parlour.store.unfinished_rooms("Bo")
    with pytest.raises(Refusal, match="rated"):
        parlour.store.delete("Bo", second_round.data["id"])


@pytest.mark.parametrize("rated", [False, True])
async def test_staying_away_stops_only_a_casual_games_clock(parlour, rated):
    ada, bo = await parlour.enter("Ada Bo", clock=TimeControl(180, 0), rated=rated)
    await begin(ada, bo)
    await play(ada, "7,7")
    await parlour.drop("Bo", bo)
    await parlour.drop("Ada", ada)
    assert (await parlour.resume("Ada")).snapshot.clock.running == (1 if rated else None)


async def test_a_rated_game_goes_to_the_player_who_has_waited_too_long(parlour):
    ada, bo = await parlour.enter("Ada Bo", rated=True)
    await begin(ada, bo)
    await play(ada, "7,7")
    await parlour.drop("Bo", bo)
    await parlour.drop("Ada", ada)
    parlour.restart(move_seconds=-1)
    await (await parlour.resume("Ada")).until(lambda snapshot: snapshot.outcome)
    assert ratings(parlour) == [(1662, 1), (1338, 1)]


@pytest.mark.parametrize("moves", [0, 1])
async def test_a_game_that_ends_before_both_have_moved_is_not_rated(parlour, moves):
    ada, bo = await parlour.enter("Ada Bo", rated=True)
    if moves:
        await play(ada, "8,8")
    await ada.resign()
    assert ratings(parlour) == [(1500, 0)] * 2
    assert parlour.store.head_to_head("Ada", "Bo", "omok") == (0, 0)
    await ada.offer(Ask.REMATCH)
    await bo.offer(Ask.REMATCH)
    await begin(bo, ada)
    await bo.resign()
    assert ratings(parlour) == [(1662, 1), (1338, 1)]


async def test_a_contest_is_off_if_it_ends_before_a_guess_but_a_second_round_counts(parlour):
    ada, bo = await parlour.enter("Ada Bo", Mastermind(), rated=True)
    await play(bo, "goro")
    await bo.resign()
    assert (ada.snapshot.contest, ada.snapshot.round_to_come) == ("The contest is off.", False)
    assert parlour.store.unfinished_rooms("Ada") == []
    await ada.offer(Ask.REMATCH)
    await bo.offer(Ask.REMATCH)
    await play(ada, "goro")
    await play(bo, "goro")
    await ada.offer(Ask.REMATCH)
    await bo.offer(Ask.REMATCH)
    assert ratings(parlour, "mastermind") == [(1500, 0)] * 2
    await ada.resign()
    assert ratings(parlour, "mastermind") == [(1338, 1), (1662, 1)]


@pytest.mark.parametrize("way_out", ["delete", "resign"])
async def test_a_rated_game_on_a_clock_that_nobody_began_can_be_left(parlour, way_out):
    ada, bo = await parlour.enter("Ada Bo", clock=TimeControl(5, 0), rated=True)
    await play(ada, "8,8")
    await parlour.drop("Bo", bo)
    await parlour.drop("Ada", ada)
    if way_out == "delete":
        parlour.store.delete("Ada", ada.table.slot.id)
    else:
        await (await parlour.resume("Ada")).resign()
    assert parlour.store.unfinished_rooms("Ada") == []
    assert ratings(parlour) == [(1500, 0)] * 2


async def test_the_days_for_a_move_count_from_the_last_move(parlour, monkeypatch):
    def days_later(days, now=time.time):
        monkeypatch.setattr(time, "time", lambda: now() + days * 24 * 3600)

    ada, bo = await parlour.enter("Ada Bo", Mastermind(), rated=True)
    await play(bo, "goro")
    await play(ada, "rrrr")
    await parlour.drop("Bo", bo)
    days_later(13)
    await ada.keep_pencil(["r"])
    await parlour.drop("Ada", ada)
    bo = await parlour.resume("Bo")
    await bo.table.save()
    assert bo.snapshot.outcome is None
    await parlour.drop("Bo", bo)
    days_later(14.1)
    ended = await (await parlour.resume("Bo")).until(lambda snapshot: snapshot.outcome)
    assert (ended.outcome.winner, ended.outcome.reason) == (1, "abandoned")


async def test_a_contest_outlives_a_kill_between_its_rounds_and_counts_once(parlour):
    ada, bo = await parlour.enter("Ada Bo", Mastermind(), rated=True)
    await play(bo, "goro")
    await play(ada, "goro")
    first_round = ada.table.slot.id
    parlour.restart()
    parlour.store.delete("Bo", first_round)
    ada, bo = await parlour.resume("Ada"), await parlour.resume("Bo")
    await play(ada, "bivy")
    await bo.resign()
    assert ratings(parlour, "mastermind") == [(1662, 1), (1338, 1)]
    parlour.restart()
    parlour.store.delete("Ada", ada.table.slot.id)
    assert await parlour.lobby.latest(parlour.visitor("Ada")) is None


async def test_a_player_who_lost_by_waiting_too_long_can_have_a_rematch(parlour):
    parlour.restart(move_seconds=-1)
    ada, bo = await parlour.enter("Ada Bo", rated=True)
    await bo.until(lambda snapshot: snapshot.outcome)
    await ada.offer(Ask.REMATCH)
    await bo.offer(Ask.REMATCH)
    await bo.offer(Ask.DRAW)
    assert ada.snapshot.offer and not ada.snapshot.remark
