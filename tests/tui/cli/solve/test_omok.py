import io
import json
import sys

import pytest

from core.catalog import GAMES
from core.files.reading import read_games
from core.games.omok.engine.team import Team
from tests.core.games.omok.proof_checker import check_proof
from tui.cli import main

OPEN_THREE = "8,8 1,1 8,9 1,3 8,10 1,5"


@pytest.fixture
def solve(monkeypatch, capsys):
    def run(words, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["parlour", "solve", "omok", *words.split()])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code or 0, *capsys.readouterr())

    return run


def test_a_proved_win_comes_with_its_line(solve):
    status, out, err = solve(f"--json {OPEN_THREE}")
    answer = json.loads(out)
    assert (status, err) == (0, "")
    assert " ".join(answer) == "move value score proved line depth nodes forbidden lines"
    assert (answer["value"], answer["proved"], answer["forbidden"]) == ("win", True, [])
    assert answer["move"] == answer["line"][0] in ("8,7", "8,11")
    assert len(answer["line"]) == 3
    assert "a proved win" in solve(OPEN_THREE)[1]


def test_nodes_give_the_same_answer_in_any_notation_and_order(solve):
    lines = "\ufeff8,8 8,9\r\n\n4,4 5,5 9,9\nH8I8\n(8, 8), (8, 9)\n8 8  8 9".encode()
    status, out, _ = solve("--nodes 5000 --json -", stdin=lines)
    first, other, *same = out.splitlines()
    assert status == 0
    assert same == [first] * 3 != [other] * 3
    assert solve("--nodes 5000 --json 8,8 8,9")[1] == first + "\n"
    assert json.loads(first)["value"] == "unknown"


def test_lines_are_best_first_and_the_first_is_the_answer(solve):
    answer = json.loads(solve("--lines 3 --threads 2 --time 0.05 --json 8,8 8,9 7,7")[1])
    best, *others = answer["lines"]
    assert best == {key: answer[key] for key in ("move", "value", "score", "proved", "line")}
    assert len({line["move"] for line in answer["lines"]}) == 3
    assert best["score"] >= others[0]["score"] >= others[1]["score"]
    assert solve(f"--lines 2 {OPEN_THREE}")[1].splitlines()[1].startswith("Or 8,")


def test_nodes_keep_to_one_thread(solve):
    words = "--nodes 50000 --lines 2 --json 8,8 8,9 7,7"
    assert solve(f"{words} --threads 4") == solve(words)


def test_there_are_no_more_threads_than_cores(solve, monkeypatch):
    helped, asked = Team.helped, []

    def spy(team, threads, work):
        asked.append(threads)
        return helped(team, threads, work)

    monkeypatch.setattr(Team, "helped", spy)
    monkeypatch.setenv("PYTHON_CPU_COUNT", "3")
    solve("--threads 64 --time 0.01 8,8 8,9")
    assert asked[-1] == 3


def test_passes_set_up_uneven_stones_with_either_side_to_move(solve):
    three = "--nodes 5000 pass 8,8 pass 8,9 pass 8,10"
    assert solve(f"{three} pass")[1].startswith(
        ("White plays 8,7: a proved win", "White plays 8,11")
    )
    assert solve(three)[1].startswith(("Black plays 8,7: score", "Black plays 8,11: score"))


def test_the_empty_board_gets_the_center(solve):
    assert json.loads(solve("--size 9 --time 0.05 --json")[1])["move"] == "5,5"


def test_forbidden_points_are_listed(solve):
    moves = "--nodes 100 --json 8,8 1,1 8,9 1,4 9,10 1,7 10,10 1,10"
    assert json.loads(solve(f"--rule renju {moves}")[1])["forbidden"] == ["8,10"]
    assert json.loads(solve(f"--rule exact {moves}")[1])["forbidden"] == []


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("8,8 8,8", 1, "Move 2: 8,8 is already taken."),
        ("8,8 16,1", 1, "Move 2: 16,1 is off the board"),
        ("8,8 what", 1, 'Move 2: "what" is not a point.'),
        (f"{OPEN_THREE} 8,11 1,7 8,12", 1, "is over: five in a row."),
        ("--lines 0", 2, "--lines must be from 1"),
        ("--threads 65", 2, "--threads must be from 1 to 64"),
        ("--size 6", 2, "The size must be from 7 to 20"),
        ("--rule caro", 2, "The rule must be"),
        ("--time nan", 2, "--time must be above 0"),
        ("--nodes 0", 2, "--nodes must be from 1"),
        ("--time 1 --nodes 1", 2, "not both"),
    ],
)
def test_bad_input_is_refused_in_one_line(solve, words, status, message):
    code, out, err = solve(words)
    assert (code, out, err.count("\n")) == (status, "", 1)
    assert message in err


def test_a_bad_line_does_not_stop_the_rest(solve):
    status, out, err = solve("--nodes 100 --json -", stdin=b"8,8 8,8\n8,8\n")
    assert status == 1
    assert ["move" in json.loads(line) for line in out.splitlines()] == [False, True]
    assert "line 1" in err


def test_every_move_has_a_value(solve):
    answer = json.loads(solve("--json --every-move --nodes 20000 8,8 1,1 8,9 1,3 8,10")[1])
    values = {each["move"]: (each["value"], each["proved"]) for each in answer["every_move"]}
    assert len(values) == 220
    assert {move for move in values if values[move] != ("loss", True)} == {"8,7", "8,11"}
    assert values[answer["move"]] == ("unknown", False)
    assert "Proved to lose (218)" in solve("--every-move --nodes 20000 8,8 1,1 8,9 1,3 8,10")[1]


@pytest.mark.parametrize("suffix", ["sgf", "lib", "json"])
def test_a_proof_is_written_after_the_moves(solve, tmp_path, suffix):
    file, moves = tmp_path / f"win.{suffix}", "8,8 1,1 8,9 1,15 9,9 15,1"
    status, out, _ = solve(f"--json --rule renju --nodes 300000 --proof {file} {moves}")
    proof = read_games(file, GAMES.formats()).records[0].tree.at((0,) * 6)
    assert (status, json.loads(out)["value"]) == (0, "win")
    check_proof(15, "renju", moves.split(), proof, winner=0)


def test_no_file_is_written_without_a_proof(solve, tmp_path):
    status, _, err = solve(f"--nodes 2000 --proof {tmp_path / 'win.sgf'} 8,8 7,7")
    assert (status, "No win was proved" in err) == (1, True)
    assert solve(f"--proof {tmp_path / 'win.pos'} {OPEN_THREE}")[0] == 2
    assert not list(tmp_path.glob("win.*"))


def test_fifth_moves_have_values_as_far_as_the_opening_allows_them(solve):
    def valued(options):
        answer = json.loads(solve(f"--json --every-move --nodes 2000 --opening {options}")[1])
        return {each["move"] for each in answer["every_move"]}

    offers = valued("rif h8 h9 h7 stay h6 offer:g7")
    assert len(offers) == 225 - 4 - 4 and "offer:7,7" in offers and "offer:8,9" not in offers
    assert len(valued("taraguchi-10 h8 stay h9 stay i9 stay i7 stay")) == 9 * 9 - 4
    assert solve("--every-move --opening rif h8 h9 h7 stay")[0] == 1
