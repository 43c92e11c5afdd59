"""What hosting needs of Textual and asyncssh, with the server in this process."""

import asyncio
import gc
import random
import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

import asyncssh
import pytest
import textual.app
from textual._styles_cache import StylesCache

from core.club.limits import Limits
from core.games.omok.rules import Omok
from core.workers.thinking import Limit
from tui.club.app import VisitorApp
from tui.club.host import open_club, server_for
from tui.ssh import internals
from tui.ssh.keys import Access
from tui.terminal.internals import leave_standard_streams_alone

KEY = asyncssh.generate_private_key("ssh-ed25519")
KEYS_EACH = 40


@pytest.fixture
async def host(monkeypatch):
    for name in ("redirect_stdout", "redirect_stderr"):
        monkeypatch.setattr(textual.app, name, getattr(textual.app, name))
    leave_standard_streams_alone()
    async with open_club(Limits(), 1, chat=True) as (club, lanes):
        server = server_for(club, lanes, Access())
        port = await server.listen("127.0.0.1", 0, KEY)
        yield SimpleNamespace(club=club, lanes=lanes, connections=server.connections, port=port)
        await server.close("Goodbye.")


@asynccontextmanager
async def visit(host, command="omok --room elm", key=None, **options):
    key = key or asyncssh.generate_private_key("ssh-ed25519")
    async with asyncssh.connect(
        "127.0.0.1", host.port, known_hosts=None, client_keys=[key], agent_path=None, config=None
    ) as client:
        process = await client.create_process(command, term_type="xterm-direct", **options)
        await read_until(process, "quit")
        yield process


async def read_until(process, words):
    sent = ""
    while words not in sent:
        more = await asyncio.wait_for(process.stdout.read(1 << 16), 60)
        assert more, sent
        sent += more


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def alive(*kinds):
    gc.collect()
    return [each for each in gc.get_objects() if issubclass(type(each), kinds)]


def apps(host):
    return [app for app in alive(VisitorApp) if app.session.club is host.club]


async def test_no_app_outlives_its_visit_or_takes_the_standard_streams(host):
    streams, parts = (sys.stdout, sys.stderr), (VisitorApp, StylesCache)
    before = alive(*parts)
    async with visit(host) as first, visit(host) as second:
        assert len(apps(host)) == 2
        assert (sys.stdout, sys.stderr) == streams
        first.stdin.write("\x1b[1;1C\r")
        await second.stdout.readuntil("8,9")
    await until(lambda: not host.club.people.here and not host.club.rooms.live)
    await until(lambda: all(each in before for each in alive(*parts)))


async def test_style_sheets_are_parsed_once(host):
    async with visit(host), visit(host):
        first, second = (app.stylesheet.rules for app in apps(host))
        assert first[0] is second[0]


async def test_only_the_variables_that_describe_a_terminal_are_kept(host):
    async with visit(host, env={"LANG": "ko_KR.UTF-8", "JUNK": "x" * 1000}):
        (login,) = host.connections
        kept = login.channels[0]._channel.get_environment_bytes()
        assert (kept[b"LANG"], b"JUNK" in kept) == (b"ko_KR.UTF-8", False)


async def test_a_stalled_watcher_holds_nobody_up_loses_frames_and_catches_up(host, monkeypatch):
    monkeypatch.setattr("tui.ssh.terminal._TEXT_BACKLOG", 0)
    async with visit(host) as ada, visit(host) as bob, visit(host, window=1024) as slow:
        slow.channel.pause_reading()
        (far_end,) = (
            channel
            for each in host.connections
            for channel in each.channels
            if channel.login.fingerprint == host.club.people.here[-1].owner
        )
        while not far_end.terminal.stalled:
            assert far_end._app
            slow.stdin.write("\x14")  # Each change of theme redraws everything.
            await asyncio.sleep(0.02)
        piled_up = far_end._channel.get_write_buffer_size()
        ada.stdin.write("12,13\r")
        await bob.stdout.readuntil("12,13")
        await until(lambda: far_end._app.page.snapshot.moves)
        assert far_end._channel.get_write_buffer_size() <= piled_up
        slow.channel.resume_reading()
        await read_until(slow, "12,13")


async def test_a_client_that_claims_room_and_never_reads_is_cut_off(host, monkeypatch):
    monkeypatch.setattr("tui.ssh.server._UNSENT_BYTES", 1000)
    async with visit(host, window=2**31) as process:
        process.channel.get_connection()._transport.pause_reading()
        (login,) = host.connections
        while not internals.unsent_bytes(login.ssh) > 1000:
            login.channels[0].terminal.write("x" * 100_000)
        process.stdin.write("l")
        await until(lambda: not host.club.people.here)


async def test_long_thought_in_many_windows_leaves_a_worker_for_the_others(host):
    greedy, board = asyncssh.generate_private_key("ssh-ed25519"), Omok().start(0)
    for move in ("8,8", "7,9", "3,3", "12,4", "4,12", "12,12"):
        board = board.play(board.parse(move))
    async with visit(host, "lobby", greedy), visit(host, "lobby", greedy), visit(host, "lobby"):
        sessions = {app.session.visitor: app.session for app in apps(host)}
        *windows, other = (sessions[visitor].engines for visitor in host.club.people.here)
        await windows[0].prepare("omok")
        endless = Limit(seconds=3600)
        thoughts = [asyncio.create_task(w.think("omok", board, endless, 0)) for w in windows]
        await until(lambda: host.lanes.slow.busy)
        assert (await other.think("omok", board, Limit(level=1), 0)).move
        assert [thought.cancel() for thought in thoughts] == [True, True]


async def test_visitors_pressing_anything_at_each_others_tables_crash_nothing(
    host, caplog, monkeypatch
):
    monkeypatch.setattr("tui.ssh.terminal.KEYS_AT_ONCE", 100_000)
    rng = random.Random(7)
    keys = [*"\r\r\r\r\t\tnnwudxya1 s?gor", *(f"\x1b[{end}" for end in ("27u", "27u", *"AABBCD"))]

    async def monkey(game):
        key = asyncssh.generate_private_key("ssh-ed25519")
        for command in (f"{game} --room {game}", "lobby"):
            async with visit(host, command, key) as process:
                for _ in range(KEYS_EACH):
                    press = f"\x1b[<0;{rng.randint(1, 80)};{rng.randint(1, 24)}"
                    click = f"{press}M{press}m"
                    process.stdin.write(rng.choice([*keys, click, click]))
                    if rng.random() < 0.02:
                        process.change_terminal_size(rng.randint(50, 130), rng.randint(16, 45))
                    await asyncio.sleep(0)
                process.stdin.write("\x03")
                assert (await process.wait()).exit_status == 0

    await asyncio.gather(*map(monkey, ["mastermind", "mastermind", "omok", "omok"]))
    await until(lambda: not host.club.rooms.live)
    assert not caplog.records
