"""Under an opening rule only stones have numbers, as its fifth move must be move 5."""

import json

from core.catalog import GAMES
from core.coaching.review import Review
from core.games.omok.rules import Omok
from core.model.match import Match
from core.storage.library import Library
from core.storage.store import HOME
from core.study.study import unnamed
from tests.support.app import running
from tests.support.terminal import run
from tui.words.review import name_of

SOOSYRV = Omok(opening="soosyrv-8")
LINE = "8,8 7,8 7,9 stay 9,9 fifths:2 swap offer:6,10 offer:9,7 9,7 6,6"
GAME = Match.start(SOOSYRV, 0, LINE.split())


def test_a_review_names_a_choice_after_the_stone_before_it():
    names = [name_of(Review(GAME), index) for index in (2, 3, 6, 9, 10)]
    assert names == [
        *("move 3", "the choice after move 3", "the choice after move 4", "move 5", "move 6")
    ]


def test_swap2_counts_its_choices():
    match = Match.start(Omok(swap2=True), 0, ["8,8", "7,8", "7,9", "white", "9,9"])
    assert name_of(Review(match), 4) == "move 5"


async def test_the_tree_numbers_the_stones_in_every_variation(pool):
    async with running(
        pool, lambda app: app.go(app.analysis(unnamed(GAME))), size=(120, 40)
    ) as you:
        await you.reads("3. 7,9 stay 4. 9,9 fifths:2 swap offer:6,10 offer:9,7 5. 9,7 6. 6,6")
        await you.press("e", "{", "/", "8,8 7,8 7,9 swap 6,6", "enter")
        await you.reads("├ stay 4. 9,9 fifths:2 swap offer:6,10 └ swap 4. 6,6")


def test_a_refused_stone_is_named_by_its_number():
    refused = run("solve", "omok", "--opening", "taraguchi-10", "h8 stay h9 swap a1")
    assert "Move 3: Stone 3 must go inside" in refused.stderr


def test_playing_on_from_a_move_counts_stones():
    text = json.dumps(unnamed(GAME).to_json())
    refused = run("omok", "--plain", "--from", "-", "--move", 7, typed=text)
    assert "the game has 6 moves" in refused.stderr


def test_unnamed_players_keep_their_colors_names_in_sgf():
    written = run("convert", "-", "--to", "sgf", typed=json.dumps(unnamed(GAME).to_json()))
    assert "PB[White]" not in written.stdout and ";B[gi]" in written.stdout
    assert "Only JSON keeps the rule Soosyrv-8" in written.stderr


def test_a_listed_game_is_as_long_as_its_stones(store):
    Library(store, GAMES.indexed_moves).add([unnamed(GAME)])
    (entry,) = store.entries(HOME, kind=None)
    assert entry.summary.numbered_moves(GAMES) == 6
