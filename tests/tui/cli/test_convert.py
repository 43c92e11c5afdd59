import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CONVERT = [sys.executable, "-c", "from tui.cli import main; main()", "convert"]


def convert(*words, stdin=b"", **env):
    command = [*CONVERT, *words]
    done = subprocess.run(command, input=stdin, capture_output=True, env={**os.environ, **env})
    return done.returncode, done.stdout.decode(), done.stderr.decode().replace(os.linesep, "\n")


def test_a_file_becomes_one_json_line_a_game(tmp_path):
    (tmp_path / "two.pos").write_text("a1b2\n\nt20\n")
    status, out, err = convert(str(tmp_path / "two.pos"), "--to", "json", "--size", "20")
    first, second = map(json.loads, out.splitlines())
    assert (status, err) == (0, "")
    assert first["options"] == {"size": 20, "rule": "freestyle"}
    assert (first["moves"], second["moves"]) == (["20,1", "19,2"], ["1,20"])


def test_bad_games_are_named_and_the_good_ones_printed_in_utf8():
    lines = [
        '{"game": "chomp"}',
        '{"game": "omok", "players": ["민준", "Bo"], "moves": ["8,8"]}',
        '{"game": "omok", "moves": ["8,8", "8,8"]}',
    ]
    stdin = "\n".join(lines).encode()
    status, out, err = convert("-", "--to", "SGF", stdin=stdin, PYTHONIOENCODING="ascii")
    assert status == 1
    assert out == "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[freestyle]PB[민준]PW[Bo];B[hh])\n"
    assert err.splitlines() == [
        "parlour: standard input, game 1: Only JSON can hold a game of Chomp.",
        "parlour: standard input, game 3, move 2: 8,8 is already taken.",
    ]


def test_a_warning_does_not_fail_the_command():
    status, out, err = convert("-", "--to", "pos", stdin=b"(;SZ[9];B[aa])")
    assert (status, out) == (0, "a9\n")
    assert "--size 9" in err


def test_a_bad_size_is_wrong_usage():
    status, out, err = convert("-", "--to", "json", "--size", "99", stdin=b"h8")
    assert (status, out, err) == (2, "", "parlour: The size must be from 7 to 20, not 99.\n")


def test_a_format_that_holds_no_variations_says_so():
    status, out, err = convert("-", "--to", "pos", stdin=b"(;B[hh]C[Best](;W[ih])(;W[ig]))")
    assert (status, out) == (0, "h8i8\n")
    assert "pos has no room for variations or comments" in err


def test_the_rule_can_be_given():
    assert "RU[renju]" in convert("-", "--to", "sgf", "--rule", "renju", stdin=b"1. h8")[1]


def test_text_is_read_and_written_in_the_encodings_that_are_named():
    words = ["-", "--to", "lib", "--encoding", "Big5", "--write-encoding", "gb2312"]
    stdin = "(;RU[renju];B[hh]C[許功])".encode("big5")
    done = subprocess.run([*CONVERT, *words], input=stdin, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.endswith("\b許功\0".encode("gbk"))
    status, _, err = convert(*words[:-1], "cp1251", stdin=stdin)
    assert status == 1 and 'cp1251 has no "許"' in err
    assert convert(*words[:-1], "klingon", stdin=stdin)[0] == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full.")
def test_a_full_disk_is_one_line_and_status_1():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [*CONVERT, "-", "--to", "sgf"],
            input=b"h8",
            stdout=full,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONUNBUFFERED": ""},
        )
    assert (done.returncode, done.stderr) == (1, b"parlour: No space left on device\n")


@pytest.mark.parametrize("game", ["Piskvorky 15x15\n8,8,{}\n", "Ada\nBo\n8,8,{}\n"])
@pytest.mark.parametrize(("time", "warnings"), [(250, 1), (0, 0)])
def test_it_is_said_once_that_thinking_times_are_left_out(game, time, warnings):
    status, _, err = convert("-", "--to", "sgf", stdin=game.format(time).encode() * 3)
    assert (status, err.count("Thinking times are left out")) == (0, warnings)
