"""The docs' commands work, and their links lead somewhere.

A command in an `sh` block runs to its end. One in a `console` block takes long or waits for
others, so it is started and then stopped.
"""

import importlib
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import asyncssh
import pytest

from tests.support.hosting import Server
from tests.support.terminal import PARLOUR, Terminal
from tui.settings.keymap_file import load_keymap
from tui.settings.keys import ACTIONS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BIN = Path(sys.executable).parent
NETWORKS = "core/games/omok/engine/networks"


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text())]


def commands(language, start=""):
    lines = (line.removeprefix("$ ") for block in blocks(language) for line in block.splitlines())
    return sorted({line for line in lines if line and re.match(start, line)})


@pytest.fixture
def folder(compiled, tmp_path, monkeypatch):
    """Has the files that the docs ask the reader to imagine."""
    work = tmp_path / "work"
    shutil.copytree(ROOT / "docs/examples", work / "docs/examples")
    shutil.copytree(ROOT / "docs/examples", work / "submissions")
    (work / "core/games/mastermind").mkdir(parents=True)
    shutil.copytree(ROOT / NETWORKS, work / NETWORKS)
    for build in ("new", "old"):
        (work / build).mkdir()
        (work / build / "pbrain-parlour").symlink_to(BIN / "pbrain-parlour")
    (work / "pbrain-rapfi").symlink_to(BIN / "pbrain-parlour")
    (work / "openings.txt").write_text("0,0, 1,1\n")
    shutil.make_archive(work / "submissions", "zip", work / "submissions")
    grades = "Student,ID,Section,Omok bot (1)\nPoints Possible,,,20\nwindows,7,A,\n"
    (work / "grades.csv").write_text(grades)
    key = asyncssh.generate_private_key("ssh-ed25519")
    key.write_public_key(work / "moderators.pub")
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(work)


@pytest.mark.parametrize("command", commands("sh"))
def test_a_quick_command_succeeds(folder, command):
    shell = ["bash", "-o", "pipefail", "-c", command]
    done = subprocess.run(shell, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


# Clients are tested apart, against servers of the tests' own.
@pytest.mark.parametrize(
    "command", commands("console", "parlour (?!omok-client|connect|.*--scheduler)")
)
def test_a_long_command_starts(folder, command):
    # Servers stay on loopback, on whichever port is free.
    command += " --host 127.0.0.1 --port 0" * bool(re.match("parlour (serve|omok-server)", command))
    with Terminal(["bash", "-c", command], size=(120, 40)) as terminal:
        try:
            text = terminal.until(lambda text: text.strip() or terminal.process.poll() == 0)
            assert "parlour:" not in text and not terminal.process.poll()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(terminal.process.pid, signal.SIGKILL)


def test_the_classic_clients_meet_at_the_server(folder):
    first, second = commands("console", "parlour omok-client")
    with Terminal([PARLOUR, "omok-server", "--port", "0", "--plain"]) as server:
        port = re.search(r"[: ](\d{4,5})\b", server.until(lambda t: re.search(r"[: ]\d{4}", t)))[1]
        with (
            Terminal([*first.split(), "--port", port]) as one,
            Terminal([*second.split(), "--port", port]) as two,
        ):
            one.until("Your move")
            two.until("Omok")


def test_each_ssh_command_gets_its_answer(compiled, tmp_path):
    written = re.findall(r"ssh (?:-t )?-p 2222 HOST([^`\n]*)", (ROOT / "docs/club.md").read_text())
    assert len(written) > 5
    with Server(tmp_path) as server:
        for command in dict.fromkeys(written):
            words = command.partition("#")[0].split()
            visitor = server.visit("Ada", " ".join(words))
            if words[:1] == ["link"] and words[1:]:
                assert visitor.wait() == 1 and "That code is wrong" in visitor.text
            elif words and words[0] in ("top", "games", "help", "tournament", "keys", "link"):
                assert visitor.wait() == 0 and visitor.text.strip()
            else:
                visitor.until("q quit")


@pytest.mark.parametrize("command", commands("console", "make "))
def test_a_make_target_exists(command):
    subprocess.run([*command.split(), "--dry-run"], cwd=ROOT, check=True, capture_output=True)


@pytest.mark.parametrize("command", commands("console", ".*python -m tests"))
def test_a_benchmark_loads(compiled, command):
    module = importlib.import_module(re.search(r"-m (\S+)", command)[1])
    assert '__name__ == "__main__"' in Path(module.__file__).read_text()


def test_the_manual_lists_every_action_and_its_settings_file_is_right(tmp_path):
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("manual.md", "analysis.md"))
    assert [action for action in ACTIONS if f"`{action}`" not in manual] == []
    (path := tmp_path / "settings.toml").write_text(blocks("toml")[0])
    keymap, mistakes = load_keymap(path)
    assert not mistakes and keymap.keys["hint"] == ("f2",)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
