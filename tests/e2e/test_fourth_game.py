"""Nim is added by three table entries, and gets everything that the three games share."""

import json
import os
from pathlib import Path

import pytest

from tests.support.hosting import Server
from tests.support.terminal import parlour, run

TABLE_ENTRIES = """
from core.catalog import GAMES
from docs.nim.spec import NIM
from tui.catalog import UIS
from docs.nim.command import COMMAND
from tui.flags.games import GAME_COMMANDS
GAME_COMMANDS["nim"] = COMMAND
GAMES["nim"], UIS["nim"] = NIM, "docs.nim.ui"
"""


@pytest.fixture
def with_nim(compiled, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(TABLE_ENTRIES)
    path = f"{tmp_path}{os.pathsep}{Path(__file__).parents[2]}"
    monkeypatch.setenv("PYTHONPATH", path)
    return {"PYTHONPATH": path}


def test_it_is_played_undone_saved_and_finished_in_plain_text(with_nim):
    with parlour() as terminal:
        terminal.until("Take the last")
        terminal.press("4", "1")
        terminal.until("[||||||||]")
        terminal.press("t")
        terminal.until("no coach")
        terminal.press("u", "2")
        terminal.until("[|||||||]")
    lines = run("resume", typed="4\n3\n3\n").stdout.splitlines()
    assert "Take 1, 2 or 3 sticks." in lines and lines[-1] == "You win: took the last stick"
    assert json.loads(run("export").stdout)["moves"] == ["2", "1", "3", "1", "3"]


def test_it_has_a_command_of_its_own(with_nim):
    lines = run("nim", "--sticks", 3, "--first", "Ada", typed="3\n").stdout.splitlines()
    assert lines[-1] == "Ada wins: took the last stick"
    assert "Nim has no puzzles" in run("puzzle", "nim").stderr


@pytest.mark.posix
def test_it_is_hosted(with_nim, tmp_path):
    with Server(tmp_path / "server", env=with_nim) as server:
        ada = server.visit("Ada", "nim --sticks 4 --room den")
        ada.until("Waiting")
        bo = server.visit("Bo", "nim --room den")
        ada.until("Your move")
        ada.press("1")
        bo.until("Your move")
        bo.press("3")
        ada.until("Bo wins")
