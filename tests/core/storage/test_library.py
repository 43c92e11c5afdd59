from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from core.catalog import GAMES
from core.games.omok.explorer import Continuation, explore, filter_text, games_through, read_filter
from core.games.omok.rules import Omok
from core.model.game import Outcome
from core.model.match import Match
from core.model.record import Record
from core.storage.documents import Kind
from core.storage.library import Library
from core.storage.store import HOME, Slot, Store
from tests.support.saved import only_game, read


@pytest.fixture
def library(store):
    return Library(store, GAMES.indexed_moves)


def board(moves, rule=None):
    return only_game(moves, rule=rule).match.position


def test_importing_twice_adds_nothing_and_neither_does_importing_an_export(store, library):
    store.save(Slot({HOME: 0}), Record.begin(Omok(), ("Ada", "Bo")))
    games = read("h8i9\nh8h9\nh8i9").records
    assert library.add(games) == (2, 1)
    assert library.add(games) == (0, 3)
    assert library.add([Record.from_json(each, GAMES) for each in store.everything()]) == (0, 3)


@pytest.mark.parametrize("stated", ["RE[B+R]", "RE[黑胜]RU[Gomoku]"])
@pytest.mark.parametrize("together", [False, True])
def test_a_copy_with_the_result_completes_the_one_without(store, library, stated, together):
    bare, whole = read(f"(;GM[4];B[hh];W[ig])(;GM[4]{stated};B[hh];W[ig])").records
    for games in [[bare, whole]] if together else [[bare], [whole]]:
        assert library.add(games) == (len(games), 0)
    exported = [Record.from_json(each, GAMES) for each in store.everything()]
    assert [replace(each, id="") for each in exported] == [whole]
    assert explore(library, board("h8")) == [("7,9", 1, 0, 0, 0)]
    assert library.add([bare, whole, *exported]) == (0, 3)


def test_a_copy_with_another_result_is_another_game(library):
    assert library.add(read("h8i9\nh8i9 1-0\nh8i9 0-1").records) == (3, 0)
    assert explore(library, board("h8")) == [("7,9", 1, 1, 0, 0)]


def test_only_played_games_are_resumed_or_counted(store, library):
    library.add([only_game("h8")])
    store.save(Slot({HOME: None}, kind=Kind.ANALYSIS), only_game("(;B[hh](;W[aa])(;W[bb]))"))
    assert (store.latest_unfinished(HOME), store.entries(HOME), store.count(HOME)) == (None, [], 0)
    library.add([only_game("a1")])
    kinds = [entry.kind for entry in store.entries(HOME, kind=None)]
    assert kinds == [Kind.ANALYSIS, Kind.IMPORTED, Kind.IMPORTED]


def test_saving_an_imported_game_leaves_it_as_it_came(store, library):
    library.add([only_game("h8")])
    record, slot = store.entries(HOME, kind=None)[0].open()
    store.save(slot, record.with_tree(record.tree.commented((0,), "Mine")))
    assert ["notes" in each for each in store.everything()] == [False, True]


def test_the_explorer_finds_a_position_however_it_was_turned_or_reached(library):
    games = "1. h8 h9 2. j10 i9 1-0\n1. h8 g8 2. f6 g7 0-1\n1. j10 h9 2. h8 g7\n1. h8 i9"
    library.add(read(games).records)
    assert explore(library, board("h8")) == [("7,8", 1, 1, 0, 0), ("7,9", 0, 0, 0, 1)]
    assert explore(library, board("h8h7j6")) == [("9,9", 1, 1, 0, 0), ("7,7", 0, 0, 0, 1)]
    assert explore(library, board("h8", "renju")) == explore(library, board("h8 pass")) == []


def test_the_explorer_knows_variations_set_up_stones_and_swapped_colors(library):
    swapped = Match.start(Omok(swap2=True), 0, ["8,8", "1,1", "2,2", "black", "3,3"])
    library.add([Record(swapped.ended(Outcome(1, "resigned")), ("A", "B"))])
    library.add([only_game("(;RE[W+R]AB[hh][bb]AW[aa](;W[cc])(;W[dd]))")])
    assert explore(library, board("h8a15b14")) == [("3,3", 1, 1, 0, 0), ("4,4", 0, 0, 0, 1)]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("", "1,1 1,2 1,3 1,4 1,5"),
        ("ADA", "1,1 1,2 1,5"),
        ("li, ada", "1,1"),
        ("ada bo", ""),
        ("ada black", "1,1"),
        ("white ada", "1,2 1,5"),
        ("bo as Black", "1,2 1,5"),
        ("2020", "1,2 1,3"),
        ("ada since 2020", "1,2"),
        ("% ' _", ""),
    ],
)
def test_the_explorer_filters_by_player_final_color_and_year(library, text, moves):
    games = read(
        "(;PB[Ada Li]PW[Bo]DT[2019-12-31]RE[B+R];B[hh];W[aa])"
        "(;PB[Bo]PW[Ada]DT[2020-01-01]RE[B+R];B[hh];W[ba])"
        "(;PB[Adam]PW[Bo]DT[2021-01-01]RE[B+R];B[hh];W[ca])(;RE[0];B[hh];W[da])"
    ).records
    swapped = Match.start(Omok(swap2=True), 0, ["8,8", "1,5", "2,2", "black"])
    library.add([*games, Record(swapped.ended(Outcome(1, "resigned")), ("Ada", "Bo"))])
    only = read_filter(text)
    assert read_filter(filter_text(only)) == only
    found = games_through(library, board("h8"), only)
    assert sorted(each.match.moves[1] for each in found) == moves.split()
    mirrored = {f"1,{16 - int(move[2:])}" for move in moves.split()}
    assert {each.move for each in explore(library, board("h8"), only)} == mirrored


def test_the_explorer_agrees_with_turning_every_game_by_hand(library):
    rng, near = Random(1), [(row, col) for row in (3, 4, 5) for col in (3, 4, 5)]
    games = sorted({tuple(rng.sample(near, 4)) for _ in range(300)})

    def match(game):
        return Match.start(Omok(7), 0, [f"{row},{col}" for row, col in game])

    def images(game):
        for _ in range(4):
            game = [(col, 8 - row) for row, col in game]
            yield from (game, [(row, 8 - col) for row, col in game])

    library.add(Record(match(game), ("A", "B")) for game in games)
    for *start, _ in games[::20]:
        stones, expected = match(start).position.stones, Counter()
        for game in games:
            fits = [each[3] for each in images(game) if match(each[:3]).position.stones == stones]
            expected.update(sorted(fits, key=lambda at: (at[0], -at[1]))[:1])
        found = explore(library, match(start).position)
        assert {each.move: each.games for each in found} == {
            f"{row},{col}": count for (row, col), count in expected.items()
        }


def test_a_deleted_game_leaves_the_explorer_and_a_salvaged_one_returns(tmp_path):
    store = Store(GAMES, path := tmp_path / "parlour.db")
    Library(store, GAMES.indexed_moves).add(read("h8i9\nh8h9").records)
    store.delete(HOME, store.entries(HOME, kind=None)[0].data["id"])
    for _ in range(2):
        found = explore(Library(store, GAMES.indexed_moves), board("h8"))
        assert found == [Continuation("7,9", 0, 0, 0, 1)]
        store.close()
        path.write_bytes(bytes(100) + path.read_bytes()[100:])
        store = Store(GAMES, path)
    store.close()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("", "mine 3 2 1"),
        ("ADA", "mine 2 1"),
        ("ada bo", "1"),
        ("ada won", "mine 1"),
        ("lost ada", "2"),
        ("darwin", "3 2"),
        ("won", "mine"),
        ("draw", "3"),
        ("0-1 ada", ""),
        ("1-0 2019", "2 1"),
        ("2019-5", "1"),
        ("2019.11.02", "2"),
        ("김", "3"),
        ("% ' _", ""),
    ],
)
def test_the_history_is_searched_by_player_date_and_result(store, library, text, found):
    mine = only_game("(;PB[Ada]PW[computer:4]RE[B+R];B[hh];W[aa];B[bb];W[cc])")
    store.save(Slot({HOME: 0}), replace(mine, started="2019-05-01"))
    library.add(
        read(
            "(;PB[Ada]PW[Bo]RE[B+R]DT[2019-05-01];B[hh])"
            "(;PB[Darwin]PW[Ada]RE[B+R]DT[2019-11-02];B[hh];W[aa])"
            "(;PB[김민준]PW[Darwin]RE[0];B[hh];W[aa];B[bb])"
        ).records
    )
    lengths = [len(each.data["moves"]) for each in store.entries(HOME, kind=None, text=text)]
    assert lengths == [4 if name == "mine" else int(name) for name in found.split()]
    assert store.count(HOME, kind=None, text=text) == len(lengths)
