import shutil
import subprocess
from random import Random

import pytest

from core.bots.family import Family
from core.catalog import GAMES
from core.model.game import Refusal
from core.model.match import Match
from core.model.players import Bot, Forfeit
from tests.support.classroom import write_files
from tests.support.programs import EXAMPLES, after

pytestmark = pytest.mark.skipif(not shutil.which("javac"), reason="there is no JDK")

# One file for all the faults, as each compilation takes a second. The stones say which to show.
FAULTY = """package omok_client_package;
public class OmokAI {
    static String getNextMove(GameBoard.DollType[][] board, GameBoard.DollType mine) {
        if (board[0][0] != GameBoard.DollType.EMPTY) return "" + board[-1];
        if (board[0][1] != GameBoard.DollType.EMPTY) return null;
        if (board[0][2] != GameBoard.DollType.EMPTY) System.exit(3);
        while (board[0][3] != GameBoard.DollType.EMPTY) {}
        return "0,0";
    }
}"""


async def test_the_example_blocks_a_four(seat):
    position = after("3,9", "2,9", "4,9", "15,1", "5,9", "15,3", "6,9")
    assert await seat(Bot(EXAMPLES / "OmokAI.java"), 60).choose(position) == "7,9"


async def test_a_bot_has_its_helpers_and_the_rest_of_the_hand_out_may_be_broken(
    tmp_path, seat, printed
):
    bot = """package omok_client_package;
    import util.Points; // 돌을 찾는다
    public class OmokAI {
        private int calls;
        public String getNextMove(GameBoard.DollType[][] board, GameBoard.DollType mine) {
            System.out.println("{} " + board[1][2] + " " + mine + " " + GameBoard.SIZE + " 오목");
            return Points.at(0, calls++);
        }
    }"""
    files = {
        "omok_client_package/OmokAI (1).java": bot.replace("\n", "\r\n").encode("cp949"),
        "omok_client_package/GameBoard.java": """package omok_client_package;
            class GameBoard { static int SIZE = 15; enum DollType { BLACK, EMPTY, WHITE } }""",
        "omok_client_package/OmokClient.java": "class OmokClient extends Missing {",
        "util/Points.java": """\ufeffpackage util; public class Points {
            public static String at(int x, int y) { return (x + 1) + "," + (y + 1); } }""",
    }
    agent = seat(Bot(write_files(tmp_path / "src", files) / next(iter(files))), 60)
    assert [await agent.choose(after("2,3")) for _ in range(2)] == ["1,1", "1,2"]
    assert printed[0] == "{} BLACK WHITE 15 오목"


@pytest.mark.parametrize(
    ("stone", "seconds", "reason", "words"),
    [
        ("1,1", 60, "crash", "OmokAI.getNextMove(OmokAI.java:4)"),
        ("1,2", 60, "illegal", "returned null"),
        ("1,3", 60, "crash", "exited with status 3"),
        ("1,4", 0.2, "timeout", "took more than 0.2 s"),
        ("1,5", 60, "illegal", "off the board"),
    ],
)
async def test_each_fault_forfeits_with_its_cause(tmp_path, seat, stone, seconds, reason, words):
    write_files(tmp_path, {"OmokAI.java": FAULTY})
    with pytest.raises(Forfeit) as lost:
        await seat(Bot(tmp_path / "OmokAI.java"), seconds).choose(after(stone))
    assert lost.value.reason == reason
    assert words in lost.value.detail + lost.value.trace


async def test_a_compile_error_names_the_students_file_and_line(tmp_path, seat):
    write_files(tmp_path, {"Mine.java": FAULTY.replace("return null;", "return null")})
    with pytest.raises(Forfeit) as lost:
        await seat(Bot(tmp_path / "Mine.java")).choose(after())
    assert lost.value.detail == "Mine doesn't compile: Mine.java:5: error: ';' expected"


def test_a_missing_jdk_is_refused_at_once(seat, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match="needs a JDK, and there is no javac"):
        seat(Bot(EXAMPLES / "OmokAI.java"))


def starter_of(spec, language):
    bots = spec.programs().bots
    return bots.starter(bots.languages[language]), bots.languages[language].usual_file


def test_the_starters_compile_by_themselves_as_java_8(tmp_path):
    files = [file for spec in GAMES.values() for file in starter_of(spec, 1)[0]]
    strict = ["--release", "8", "-Xlint:all,-options", "-Werror", "-encoding", "ascii"]
    subprocess.run(["javac", *strict, "-cp", tmp_path, "-d", tmp_path, *files], check=True)
    assert len(list(tmp_path.glob("*AI.class"))) == 3


@pytest.mark.parametrize("language", [0, 1])
@pytest.mark.parametrize(
    ("game", "options"),
    [("omok", {"size": 7}), ("chomp", {"rows": 3, "cols": 4}), ("mastermind", {"repeats": False})],
)
async def test_a_starter_plays_a_whole_game_from_an_ides_project(
    tmp_path, seat, game, options, language
):
    files, name = starter_of(GAMES[game], language)
    text = next(file for file in files if file.name == name).read_text()
    project = {
        f"org/ada/{name}": "package org.ada;\n" * language + text,
        f"org/ada/{name.partition('.')[0]}.class": b"stale",
        "module-info.java": "module homework { requires missing; }",
    }
    path = write_files(tmp_path / "src", project) / "org/ada" / name
    agent = seat(Bot(path), 60, GAMES[game], hand_in=tmp_path / "src")
    match = Match.start(GAMES.rules_for(game, options))
    while match.position.in_setup:
        match = match.play(str(match.position.random_move(Random(0))))
    while not match.outcome:
        match = match.play(await agent.choose(match.position.seen_by(match.position.turn)))
    assert len(match.moves) > 1


async def test_a_mastermind_bot_is_told_all_that_a_python_one_is(tmp_path, seat, printed):
    source = """import static java.util.Arrays.*;
    class Mine { static String getNextGuess(String[] g, int[] e, int[] m, int pegs, String colors) {
        System.out.println(asList(g) + java.util.Arrays.toString(e) + m[0] + m[1] + pegs + colors);
        return "goro";
    } }"""
    spec = GAMES["mastermind"]
    agent = seat(Bot(write_files(tmp_path, {"Mine.java": source}) / "Mine.java"), 60, spec)
    match = Match.start(spec.rules()).play("goro").play("rrrr").play("royg")
    assert await agent.choose(match.position.seen_by(0)) == "goro"
    assert printed == ["[rrrr, royg][1, 1]024roygbiv"]


async def test_wrong_parameters_are_told_by_the_right_ones(tmp_path, seat):
    source = 'class ChompAI { String getNextBite(Integer[] rows) { return "2,1"; } }'
    spec = GAMES["chomp"]
    agent = seat(Bot(write_files(tmp_path, {"ChompAI.java": source}) / "ChompAI.java"), 60, spec)
    with pytest.raises(Forfeit, match=r"needs String getNextBite\(int\[\] rows\)"):
        await agent.choose(spec.rules().start(0))


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("int[] getNextBite(int[] rows)", "has a getNextBite that doesn't return a String"),
        ("String get_next_bite(int[] rows) throws Exception", "has get_next_bite: rename it"),
    ],
)
def test_a_method_that_is_nearly_right_is_pointed_out(method, words):
    java = GAMES["chomp"].programs().bots.languages[1]
    assert java.near_miss(f"class Mine {{ {method} {{ return null; }} }}") == words


async def test_compiling_is_limited_by_processor_time_and_not_the_clock(
    tmp_path, seat, monkeypatch
):
    source = f'class A {{ String getNextBite(int[] rows) {{ return "2,1"; }} }} // {tmp_path.name}'
    spec = GAMES["chomp"]
    bot, start = Bot(write_files(tmp_path, {"A.java": source}) / "A.java"), spec.rules().start(0)
    monkeypatch.setattr("core.bots.java.COMPILE_SECONDS", 0)
    with pytest.raises(Forfeit, match="javac took more than 0 s"):
        await seat(bot, 60, spec).choose(start)
    # On a busy machine, it mostly waits for a core.
    monkeypatch.setattr(Family, "processor_seconds", lambda family: 0)
    monkeypatch.setattr(Family, "wants_a_core", lambda family: True)
    assert await seat(bot, 60, spec).choose(start) == "2,1"
