from pathlib import Path

import pytest

from core.catalog import GAMES
from core.marking.assignment import read_assignment
from core.model.game import Refusal
from tests.support.classroom import bot, write_files

SETTINGS = """# 오목 과제
game = "omok"
time = 0.5
opponents = ["computer:2", "bot:../bots/model.py"]
[options]
size = 9
[weights]
games = 3
skills = 1
"""


@pytest.mark.parametrize(
    "saved",
    [
        SETTINGS.encode(),
        SETTINGS.replace("\n", "\r\n").encode("utf-8-sig"),
        SETTINGS.encode("utf-16"),
        SETTINGS.encode("cp949"),
        SETTINGS.replace(" = ", "\xa0=\xa0").replace("omok", "Omok").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved_and_its_paths_start_from_it(tmp_path, saved):
    write_files(tmp_path, {"hw/assignment.toml": saved, "bots/model.py": bot()})
    scheme = read_assignment(tmp_path / "hw/assignment.toml", GAMES).scheme(GAMES, tmp_path / "hw")
    assert (scheme.rules.size, scheme.seconds, scheme.megabytes) == (9, 0.5, 512)
    assert (scheme.weights.games, scheme.weights.skills) == (3, 1)
    assert [each.label for each in scheme.against] == ["computer:2", "bot:../bots/model.py"]
    assert scheme.against[1].player.path.resolve() == (tmp_path / "bots/model.py").resolve()


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("time = 0.5", "time = 0,5", 'Line 3, "time = 0,5", isn\'t TOML'),
        ("time = 0.5", 'time = "2 s"', "time must be a number of seconds"),
        ("time = 0.5", "time = nan", "time must be a number of seconds"),
        ("time = 0.5", "Time = 2", "Did you mean time?"),
        ("time = 0.5", "seed = 2", "Students read this file"),
        ('game = "omok"', "", "names no game"),
        ("computer:2", "computer:9", "level must be from 1 to 8"),
        ("computer:2", "Ada", "is not a program"),
        ("../bots", "..\\bots", "Write / in its place"),
        ("size = 9", "sise = 9", 'no option "sise"'),
        ("size = 9", 'opening = "pro"', "A bot can't play"),
        ("size = 9", "memory = 64", "Move its line up"),
        ("skills = 1", "skills = 1\nmemory = 64", "Move its line up"),
        ("skills = 1", 'skills = "25%"', "plain numbers"),
        ("skills = 1", "skills = -1", "A weight must be from 0"),
        ("skills = 1", "themes.luck = 1", '"luck" is no theme'),
    ],
)
def test_a_mistake_is_refused_with_its_cause(tmp_path, monkeypatch, right, wrong, words):
    monkeypatch.chdir(write_files(tmp_path, {"a.toml": SETTINGS.replace(right, wrong)}))
    with pytest.raises(Refusal, match=r"^a\.toml: ") as refusal:
        read_assignment(Path("a.toml"), GAMES)
    assert words in str(refusal.value)
