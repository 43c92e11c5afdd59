"""The shape of the code, where neither mypy nor import-linter can hold it."""

import importlib
import re
from collections import defaultdict
from pathlib import Path

from textual.screen import Screen

import tui


def screens_under(base):
    for each in base.__subclasses__():
        yield each
        yield from screens_under(each)


def is_ours(kind):
    return kind.__module__.startswith("tui.")


def test_no_screen_stands_on_more_than_two_classes_of_ours():
    root = Path(tui.__file__).parent
    for folder in ("screens", "club/screens", "games"):
        for file in (root / folder).rglob("[!_]*.py"):
            importlib.import_module(".".join(file.relative_to(root.parent).with_suffix("").parts))
    bases = {
        screen.__name__: [base.__name__ for base in screen.__mro__[1:] if is_ours(base)]
        for screen in filter(is_ours, screens_under(Screen))
    }
    assert bases["GameScreen"] == ["BoardScreen", "Page"]
    assert {name: each for name, each in bases.items() if len(each) > 2} == {}


def test_classes_share_a_name_only_where_they_play_one_part_in_different_games():
    root, homes = Path(tui.__file__).parents[1], defaultdict(list)
    for file in (*(root / "core").rglob("*.py"), *(root / "tui").rglob("*.py")):
        for name in re.findall(r"^class (\w+)", file.read_text("utf-8"), re.MULTILINE):
            homes[name].append(re.sub(r"games/\w+", "games/*", file.relative_to(root).as_posix()))
    assert homes["Scene"] == ["tui/games/*/scene.py"] * 3
    assert {name: files for name, files in homes.items() if len(set(files)) > 1} == {}
