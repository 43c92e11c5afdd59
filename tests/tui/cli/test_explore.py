"""A database goes in, on several cores, and the explorer and diagrams come out."""

import json
from random import Random

import pytest

from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.model.game import BadOption
from core.workers import spread
from tests.core.games.omok.formats.test_archives import DATABASE
from tui.cli import commands, importing


@pytest.fixture
def parlour(capsys):
    def run(*words):
        status = commands.run(list(map(str, words)))
        return status or 0, *capsys.readouterr()

    return run


@pytest.mark.parametrize("cores", [1, 2])
def test_a_database_is_imported_in_order_and_explored(parlour, tmp_path, monkeypatch, cores):
    monkeypatch.setattr(spread, "free_cores", lambda: cores)
    monkeypatch.setattr(importing, "_GAMES_TO_A_JOB", 1)
    monkeypatch.setattr("core.storage.library._GAMES_AT_ONCE", 2)
    monkeypatch.setattr("core.storage.library._GAMES_TO_AN_INDEXING", 3)
    (folder := tmp_path / "games").mkdir()
    for name, move in enumerate(["j10", "h8", "f10", "j10", "a1"]):
        (folder / f"{name}.rif").write_text(DATABASE.replace("j10", move), "utf-8")
    status, out, err = parlour("import", folder, "--json")
    assert (status, json.loads(out)) == (1, {"imported": 4, "duplicates": 5, "refused": 1})
    assert "1.rif, game 1, move 3 (h8): 8,8 is already taken." in err

    def explored(*flags):
        return json.loads(parlour("explore", "h8", "7,8", "--json", *flags)[1])["moves"]

    assert explored()[0] == {"move": "6,10", "games": 2, "black": 0, "draws": 0, "white": 2}
    assert explored("--player", "bo", "--color", "white", "--since", 2019) == explored()
    assert explored("--player", "bo", "--color", "black") == explored("--since", 2020) == []
    assert explored("--rule", "freestyle") == []
    assert "Games of renju" in parlour("explore")[1]
    with pytest.raises(BadOption, match="goes with --player"):
        parlour("explore", "--color", "black")


def test_move_counts_the_stones_of_a_link(parlour, tmp_path):
    moves = ["8,8", "7,9", "6,10", "black", "1,1", "2,2"]
    game = {"game": "omok", "options": {"swap2": True}, "moves": moves}
    (file := tmp_path / "game.json").write_text(json.dumps(game))
    link = parlour("convert", file, "--to", "link", "--move", 4)[1]
    assert link == "https://www.gomocalc.com/#/h8i9j10a15\n"
    status, out, err = parlour("convert", file, "--to", "link", "--move", 6)
    assert (status, out, "the game has 5 moves" in err) == (1, "", True)


@pytest.mark.parametrize("rule", RULE_SETS)
def test_running_through_a_game_agrees_with_replaying_each_move(rule):
    rules, rng = Omok(7, rule), Random(rule)
    for _ in range(60):
        boards, points = [rules.start(0)], rng.sample(rules.points(), 40)
        for point in points:
            if not boards[-1].allows(point) or (after := boards[-1].replay(point)).five:
                break
            boards.append(after)
        assert list(boards[1].run_through(map(str, points[1:]))) == boards[2:]
