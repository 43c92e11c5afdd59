import json
import re
import shutil
from pathlib import Path

import pytest

from core.catalog import GAMES
from core.marking.assignment import read_assignment
from core.model.game import BadOption, Refusal
from tests.support.classroom import UNCONFINED_IF_NEED_BE, write_files, zipped
from tui.cli import commands

SMALL = "--game chomp --rows 3 --cols 4 --games 2 --positions 1 --time 60"
LAST_PIECE = 'def get_next_bite(rows):\n    return f"{len(rows)},{rows[-1]}"\n'


@pytest.fixture
def parlour(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def parlour(line):
        words = line.split()
        if words[0] != "assignment":
            words += ["--jobs", "1", *UNCONFINED_IF_NEED_BE]
        return commands.run(words) or 0, *capsys.readouterr()

    return parlour


@pytest.mark.parametrize("game", ["omok", "chomp", "mastermind"])
def test_the_file_holds_the_flags_and_the_page_holds_none_of_them(parlour, game):
    both = f"--game {game} --language python --language java"
    parlour(f"assignment usual {both}")
    option = {"omok": "--size 9", "chomp": "--rows 3", "mastermind": "--no-repeats"}[game]
    parlour(f"assignment own {both} {option} --time 2.5 --memory 99 --games 6 --against computer:7")
    usual, own = (
        read_assignment(Path(name, "assignment.toml"), GAMES).scheme(GAMES)
        for name in ("usual", "own")
    )
    assert usual.rules == GAMES[game].rules() != own.rules
    assert (own.seconds, own.megabytes, own.games) == (2.5, 99, 6)
    assert [each.label for each in own.against] == ["computer:7"]
    page = Path("own/instructions.html").read_text("utf-8")
    assert page == Path("usual/instructions.html").read_text("utf-8")
    for language in own.programs.bots.languages:
        assert language.signature in page
        assert Path("own", language.usual_file).is_file()


@pytest.mark.parametrize(
    "flags", ["--swap2", "--game chomp --treats --origin 0", "--game mastermind --no-repeats"]
)
def test_the_page_explains_each_option_in_the_file(parlour, flags):
    parlour(f"assignment hw {flags}")
    page = Path("hw/instructions.html").read_text("utf-8")
    options = read_assignment(Path("hw/assignment.toml"), GAMES).options
    assert [name for name in options if f"<code>{name}</code>" not in page] == []


def test_each_skill_can_be_weighed_by_removing_a_comment(parlour):
    parlour("assignment hw")
    file = Path("hw/assignment.toml")
    file.write_text(re.sub(r"(?m)^# (\S+) = 1 ", r"\1 = 2 ", file.read_text("utf-8")), "utf-8")
    scheme = read_assignment(file, GAMES).scheme(GAMES)
    assert scheme.skills == dict.fromkeys(scheme.syllabus.skills, 2)


def test_a_teachers_file_is_never_overwritten(parlour):
    write_files(Path("hw"), {"bot.py": "mine"})
    with pytest.raises(Refusal, match=r"has bot\.py already"):
        parlour("assignment hw")
    assert [(it.name, it.read_text()) for it in Path("hw").iterdir()] == [("bot.py", "mine")]


def test_check_gives_marks_row_and_a_hand_in_cannot_change_the_settings(parlour, compiled):
    write_files(Path(), {"model.py": LAST_PIECE})
    parlour(f"assignment hw {SMALL} --against bot:model.py")
    assert "model.py" not in [it.name for it in Path("hw").iterdir()]
    crashing = {
        "bot.py": Path("hw/bot.py").read_text(),
        "agent.py": "def get_next_bite(rows):\n    return rows[9]\n",
        "assignment.toml": 'game = "omok"',
    }
    write_files(Path("class"), {"ada.zip": zipped(crashing)})
    status, checked, _ = parlour("check class/ada.zip --assignment hw/assignment.toml --json")
    _, marked, _ = parlour("mark class --assignment hw/assignment.toml --json")
    assert [row := json.loads(checked)] == json.loads(marked)["students"]
    assert (status, row["bot"], row["against"]) == (1, "agent.py", {"bot:../model.py": 0})
    assert "IndexError" in Path("parlour-check.html").read_text("utf-8")
    with pytest.raises(BadOption, match="is an assignment in Chomp"):
        parlour("mark class --assignment hw/assignment.toml --game omok")


def test_check_finds_the_assignment_and_does_without_a_secret_opponent(parlour, compiled):
    write_files(Path(), {"model.py": LAST_PIECE})
    parlour(f"assignment hw {SMALL} --against bot:model.py --against computer:1")
    shutil.move("hw", "student/work/hw")
    mine = {"src/mine.py": "import tools\n" + LAST_PIECE, "src/tools.py": ""}
    write_files(Path("student/work/hw"), mine)
    status, verdict, told = parlour("check student/work/hw/src/mine.py")
    assert status == 0
    assert "Against computer:1" in verdict
    for words in ("Found ", "60 s a move", "model.py can't play here", "uses tools.py", ".html"):
        assert words in told


def test_a_starter_that_the_teacher_changed_is_not_taken_for_the_students_bot(parlour):
    write_files(Path(), {"model.py": LAST_PIECE})
    parlour(f"assignment hw {SMALL} --against bot:model.py")
    starter = "def get_next_bite(rows):\n    return '2,2'\n"
    write_files(Path(), {"hw/bot.py": starter, "class/ada/bot.py": starter})
    write_files(Path("class/ada"), {"mine.py": "def get_next_bite(rows):\n    return '1,2'\n"})
    _, marked, _ = parlour("mark class --assignment hw/assignment.toml --json")
    assert json.loads(marked)["students"][0]["bot"] == "mine.py"


def test_a_strangers_assignment_runs_no_engine(parlour):
    settings = 'game = "omok"\nopponents = ["pbrain:engine"]'
    write_files(Path("ada"), {"assignment.toml": settings, "bot.py": ""})
    with pytest.raises(Refusal, match="If you trust it, name it with --assignment"):
        parlour("check ada")


def test_with_no_assignment_a_file_shows_its_game_and_a_load_error_is_told(parlour, compiled):
    write_files(Path("work"), {"mine.py": "import nowhere\n" + LAST_PIECE})
    status, verdict, told = parlour("check bot:work/mine.py --rows 2 --cols 2")
    assert status == 1
    assert "Found no assignment.toml" in told and "Chomp (2x2)" in told
    assert "Mend this first. The bot didn't load." in verdict and "nowhere" in verdict
