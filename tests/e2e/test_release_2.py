"""What 0.2.0 stored opens whole. `fixtures/release-2/write.txt` says how it was made."""

import datetime
import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from core.catalog import GAMES
from core.club.members import MEMBER, Member
from core.club.standings import ClubStore
from core.games.chomp.rules import Chomp
from core.games.omok.explorer import explore
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.players import Computer, Person
from core.storage.documents import Kind
from core.storage.library import Library
from core.storage.store import HOME, Store
from tests.e2e.test_release import kept, lines_of, output
from tui.club import reports
from tui.launch import local_session

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-2"
DAY = datetime.date(2026, 12, 25)
ADA, BO = "SHA256:ada", "SHA256:bo"


@pytest.fixture
def player(home):
    return shutil.copytree(RELEASE / "player", home / "data")


@pytest.fixture
def host(home):
    return shutil.copytree(RELEASE / "host", home / "data")


@pytest.mark.parametrize("whose", ["player", "host"])
def test_every_game_is_exported_and_replayed_as_it_was(whose, request):
    folder = request.getfixturevalue(whose)
    games = lines_of((folder / "export.jsonl").read_text())
    assert lines_of(output("export")) == games
    with closing(Store(GAMES)) as store:
        entries = [each for owner in (HOME, ADA) for each in store.entries(owner, kind=None)]
        replayed = {each.id: each.open()[0].to_json() for each in entries}
    assert [kept(replayed[game["id"]], game) for game in games] == games
    stats = json.loads((folder / "stats.json").read_text())
    assert kept(json.loads(output("stats", "--json")), stats) == stats
    assert [each.name for each in (folder / "parlour").iterdir()] == ["parlour.db"]


def test_the_library_and_the_analysis_are_kept(player):
    with closing(Store(GAMES)) as store:
        assert [store.count(HOME, kind=kind) for kind in Kind] == [7, 1, 2]
        found = explore(
            Library(store, GAMES.indexed_moves), Match.start(Omok(), 0, ["8,8"]).position
        )
    assert sum(each[1] for each in found) == 1  # Black's win.


async def test_every_preference_is_kept(player):
    async with local_session() as session:
        now = session.preferences
    words = now.name, now.theme, now.colors, now.graphics, now.clock, now.last_game
    assert words == ("민준", "daylight", "256", "text", "5+3", "omok")
    switches = now.ascii, now.animations, now.numbers, now.letters, now.bell
    assert switches == (True, False, True, True, False)
    assert now.setup("chomp") == (Chomp(4, 7, True), (Computer(3), Person("민준")))
    assert now.setup("omok") == (Omok(13, "renju", True), (Person("민준"), Person("Bo")))
    assert (now.setup("mastermind").level, now.beaten) == (3, {"mastermind": 2})


async def test_lessons_practice_and_the_dailies_are_kept(player):
    async with local_session() as session:
        learner = session.learner
        assert (await learner.lessons("chomp")).solved == {"bites": 1}
        assert (await learner.attempt("chomp", DAY)).summary == "solved in 1 try, with a hint"
        code = await learner.note(GAMES["mastermind"].daily_game().result_topic(DAY))
        assert (code.summary, len(code.grid)) == ("not broken", 10)
        practice = await learner.practice("chomp")
    assert (practice.rated, practice.tried, practice.solved, len(practice.seen)) == (1, 1, 0, 1)
    assert practice.rating < 800 and practice.due("") is None
    practice.tried += 5
    assert practice.due("").id == practice.seen[0]


def test_a_reviewed_game_has_the_same_verdicts(player):
    then = json.loads((player / "review.json").read_text())
    now = json.loads(output("review", player / "reviewed.json", "--json"))
    assert [each["verdict"] for each in now["moves"]] == [each["verdict"] for each in then["moves"]]


def test_a_clubs_members_ratings_and_scores_are_kept(host):
    top = json.loads((host / "top.json").read_text())
    with closing(ClubStore(GAMES)) as store:
        assert kept(json.loads(reports.top(store, "", as_json=True)[0]), top) == top
        assert store.read_note(ADA, MEMBER) == Member("Ada", ("SHA256:troll",))
        assert [store.head_to_head(ADA, BO, game) for game in GAMES] == [(1, 0)] * 3
        assert round(store.standing(BO, "omok").change) == -162
        assert len(store.recent_games(ADA)) == 5
        assert [each.summary.table.room for each in store.unfinished_rooms(BO)] == ["oak"]
        assert store.read_note(BO, GAMES["mastermind"].daily_game().result_topic(DAY)).solved


def test_a_record_of_format_2_is_read_whole():
    written = json.loads((RELEASE / "record.json").read_text())
    assert written["format"] == 2
    assert lines_of(output("convert", RELEASE / "record.json", "--to", "json")) == [written]


def test_an_imported_swap2_game_is_found_by_its_players_final_colors(home):
    """0.2.0 imported one game: Ada opened 8,8 1,5 2,2, and Bo took Black and won."""
    shutil.copytree(RELEASE / "swap2", home / "data")

    def games(player, color):
        words = "explore", "8,8", "--player", player, "--color", color, "--json"
        return [(each["games"], each["black"]) for each in json.loads(output(*words))["moves"]]

    assert games("Bo", "black") == games("Ada", "white") == [(1, 1)]
    assert games("Ada", "black") == []
