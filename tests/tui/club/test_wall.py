"""The wall of live boards, without a server."""

import time
from dataclasses import replace
from random import Random

import pytest

from core.club.tournaments.tournament import (
    Competitor,
    Decided,
    Encounter,
    PairingSystem,
    Tournament,
    TournamentState,
)
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import Outcome
from core.model.players import Person
from core.model.record import Record
from tui.club.wall import frame
from tui.club.wall.feed import Crosstable, Exhibit, Feed, Nameplate, Still
from tui.club.wall.frame import Frame, Tidings
from tui.club.wall.posters import Poster
from tui.drawing.boards.view import Size
from tui.drawing.terminal import Depth, Terminal
from tui.drawing.theme import Look

FULL = Look.of("evening", Terminal(depth=Depth.TRUE, unicode=True))
BARE = Look.of("evening", Terminal(depth=Depth.NONE, unicode=False))
RULES = [Omok(), Omok(20), Chomp(), Chomp(30, 30), Mastermind(), Mastermind(8, 10, 20)]


def exhibit(rules, number, *, age=0, over=False):
    record, rng = Record.begin(rules, (Person("A"), Person("B"))), Random(number)
    match = record.match
    for _ in range(number % 5):
        match = match if match.outcome else match.play(str(match.position.random_move(rng)))
    match = match.ended(Outcome(0, "resigned", "")) if over else match
    still = Still(replace(record, match=match), ("a", "b"), time.monotonic() - age)
    players = Nameplate(f"A{number}", clock="4:59"), Nameplate("가" * 10, True, "180:00", True)
    return Exhibit(str(number), f"Board {number}", still, players)


def crosstable(field, state=TournamentState.PLAYING):
    competitors = tuple(Competitor(f"{n}", f"Player{n}x", f"#{n}") for n in range(field))
    games = tuple(
        Encounter(f"{n}", f"{n + 1}", f"g{n}", 0.5 if n else 1, Decided.PLAYED)
        for n in range(0, field - 1, 2)
    )
    rounds = () if state is TournamentState.OPEN else (games,)
    cup = "cup", "0", "omok", {}, None, PairingSystem.SWISS
    return Crosstable(Tournament(*cup, state=state, competitors=competitors, rounds=rounds))


def pages(size, look, table, games, poster=None, tidings=Tidings()):  # noqa: B008
    rules = frozenset(each.still.record.match.rules for each in games)
    plan = frame.plan_for(size, look, tidings, table, rules, len(games))
    shown = tuple(games[: plan.grid.places])
    count = max(1, -(-len(table.placings) // plan.sheet.page_length))
    frames = (Frame(plan, tidings, table, n, "", shown, "", poster) for n in range(count))
    return shown, [str(frame.paint(each, size, look)) for each in frames]


@pytest.mark.parametrize(
    ("size", "games", "boards"),
    [((80, 24), 32, 6), ((80, 24), 3, 2), ((120, 40), 32, 6), ((200, 55), 32, 12)],
)
def test_a_wall_has_as_many_boards_as_the_docs_say(size, games, boards):
    every = [exhibit(Omok(), n) for n in range(games)]
    assert len(pages(Size(*size), FULL, crosstable(2 * games), every)[0]) == boards


def test_every_player_and_every_boards_clock_is_in_sight_at_any_size():
    rng = Random(1)
    for _ in range(60):
        size, look = Size(rng.randint(40, 250), rng.randint(16, 78)), rng.choice([FULL, BARE])
        state, field = rng.choice(list(TournamentState)), rng.choice([0, 2, 7, 64, 150])
        kinds = rng.sample(RULES, rng.choice([1, 1, 3]))
        count = min(field // 2, 14) if state is TournamentState.PLAYING else 0
        games = [exhibit(rng.choice(kinds), n) for n in range(count)]
        poster = Poster("cup", ("omok",), ("Join.",)) if state is TournamentState.OPEN else None
        tidings = Tidings("You won.", "Waiting.", "Tea " * rng.choice([0, 50]))
        shown, texts = pages(size, look, crosstable(field, state), games, poster, tidings)
        assert texts[0].count("4:59") == len(shown)
        assert shown or not games or size.width < 60
        if field > 7:
            assert all(f"Player{n}x" in "".join(texts) for n in range(field))


@pytest.mark.parametrize("state", [TournamentState.PLAYING, TournamentState.FINISHED])
def test_namesakes_are_told_apart_however_little_room_there_is(state):
    names = "Christopher Wren", "Christopher Wren", "Christopher (guest)", "Christ0pher Wren"
    cup = crosstable(4, state).tournament
    for each, name in zip(cup.competitors, names, strict=True):
        cup = cup.with_competitor(Competitor(each.owner, name, f"#7b2{each.owner}"))
    games = [exhibit(Omok(), n) for n in range(2)] * (state is TournamentState.PLAYING)
    _, (text,) = pages(Size(80, 22), FULL, Crosstable(cup), games)
    assert all(mark in text for mark in ("#7b20", "#7b21", "(guest)", "#7b23"))


def test_half_a_point_is_no_whole_one_in_ascii():
    _, (text,) = pages(Size(80, 22), BARE, crosstable(4, TournamentState.FINISHED), [])
    assert "0.5" in text and "½" not in text


def test_a_game_keeps_its_place_until_it_is_dull_and_a_livelier_one_waits():
    feed, games = Feed(None), [exhibit(Omok(), n) for n in range(5)]

    def lineup():
        return "".join(each.key for each in feed.liveliest("cup", games, 3))

    assert lineup() == "012"
    games[1] = exhibit(Omok(), 1, over=True)
    assert lineup() == "012"
    games[1], games[3] = (exhibit(Omok(), n, over=True, age=60) for n in (1, 3))
    assert lineup() == "042"
    games[0] = exhibit(Omok(), 0, age=600)
    assert lineup() == "042"
    del games[2]
    assert lineup() == "041"
