"""Each of Textual's private names that Parlour uses. Hosting's are tested with a host."""

import asyncio
import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
from textual import events
from textual.app import App
from textual.css.stylesheet import Stylesheet

import tui
from core.games.omok.rules import Omok
from tests.support.app import game, running
from tui.terminal import internals, speedups


def test_no_other_module_uses_a_private_name_of_textuals():
    allowed = {Path(internals.__file__), Path(speedups.__file__)}
    source = "".join(path.read_text() for path in allowed)
    names = {*re.findall(r"(?:\.|def )(_[a-z]\w+)", source)} - {"_exit", "_frames", "_write"}
    private = re.compile(rf"textual[.\w]*\._|\.({'|'.join(names)})\b")
    users = [
        path for path in Path(tui.__file__).parent.rglob("*.py") if private.search(path.read_text())
    ]
    assert set(users) == allowed


def test_a_sequence_is_parsed_by_itself():
    ((key,), nothing) = internals.parse("\x1b[15~"), internals.parse("\x1b[?62c")
    assert (type(key), key.key, nothing) == (events.Key, "f5", [])


async def test_colors_pass_unchanged_whatever_the_hosts_terminal_is(pool, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.delenv("COLORTERM", raising=False)
    assert App().console.color_system != "truecolor"
    async with running(pool) as you:
        assert you.app.console.color_system == "truecolor"


async def test_a_crash_is_logged_and_not_printed(pool, caplog, capsys):
    with pytest.raises(AssertionError):
        async with running(pool) as you:
            you.app.call_later(lambda: 1 / 0)
            await you.until(lambda: not you.app.is_running)
    assert you.app.crashed and "ZeroDivisionError" in caplog.text
    assert "ZeroDivisionError" not in "".join(capsys.readouterr())


async def test_an_exit_while_a_screen_opens_is_no_crash(pool):
    async with running(pool) as you:
        opening = you.app.start(you.app.session.preferences.setup("omok"))
        you.app.call_later(lambda: (you.app.exit(), opening)[1])
        await you.until(lambda: not you.app.is_running)


async def test_a_screen_under_an_opaque_one_is_not_drawn_but_one_under_a_question_is(pool):
    async with running(pool, game(Omok(), "Ada", "Bo")) as ada:
        board = ada.page
        await ada.press("?")
        assert not board.is_current
        await ada.press("escape", "x")
        assert board.is_current and not board.is_active


async def test_no_frame_is_drawn_only_to_be_thrown_away(pool, monkeypatch):
    async with running(pool) as you:
        drawn = []
        monkeypatch.setattr(you.app, "_display", lambda *frame: drawn.append(frame))
        with you.app.batch_update():
            you.page._compositor_refresh()
        assert not drawn
        you.page._compositor_refresh()
        assert drawn


async def test_a_screen_counts_as_drawn_once_its_first_frame_is_sent(pool):
    async with running(pool, game(Omok(), "Ada", "Bo")) as you:
        you.app.written.clear()
        with you.app._context():
            await you.app.go_home()
        await you.page.drawn.wait()
        assert "History" in "".join(you.app.written)


async def test_only_what_textual_draws_is_tidied(pool):
    codes = "\x1b[1ma\x1b[0m\x1b[1mb\x1b[0m"
    async with running(pool) as you:
        you.app.terminal_display.write(codes)
        you.app._driver.write(codes)
        assert you.app.written[-2:] == [codes, "\x1b[1mab\x1b[0m"]


@pytest.mark.posix
async def test_the_driver_draws_where_it_is_told(monkeypatch):
    from textual.drivers.linux_driver import LinuxDriver

    monkeypatch.setattr("signal.signal", lambda *_: None)
    driver, file = LinuxDriver(App()), io.StringIO()
    names = set(vars(driver))
    internals.set_output(driver, file)
    assert set(vars(driver)) == names and driver._file is file


def test_a_style_sheet_is_parsed_once_for_each_theme():
    def first_rule(color):
        sheet = Stylesheet(variables={"ink": color})
        sheet.add_source("Label { color: $ink; }")
        return sheet.rules[0]

    assert first_rule("red") is first_rule("red")
    assert first_rule("blue").styles.color.hex == "#0000FF"


async def test_a_screen_gets_its_styles_though_textual_would_start_tasks_eagerly(pool):
    async with running(pool, game(Omok())) as you:
        assert asyncio.get_running_loop().get_task_factory() is None
        assert you.page.query_one("#table").styles.layout.name == "horizontal"


def test_the_palette_is_imported_without_the_widgets_that_nobody_uses():
    program = """
import sys
from tui.terminal import speedups
speedups.import_app()
assert "textual.command" in sys.modules and "textual.widgets._tree" not in sys.modules
from textual.types import DirEntry
"""
    subprocess.run([sys.executable, "-c", program], check=True)
