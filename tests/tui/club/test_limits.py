"""Visitors get games and nothing else, and only so much of those."""

import socket
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.hosting import Server, take_turns, wait_for
from tui.ssh.server import FLOOD_BYTES, address_of


def without_terminal(command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=90)


def refusal(window):
    assert window.wait() == 1
    return " ".join(window.text.replace("\n", "").split())


@pytest.mark.parametrize("command", ["sh", "omok --white bot:a.py", "omok --room a --seed 1"])
def test_a_refused_command_prints_one_line_and_closes_with_status_1(server, command):
    result = without_terminal([*server.ssh("Eve", "-tt", "-q"), command])
    assert (result.returncode, result.stdout.count(b"\n")) == (1, 1)
    assert b"\x1b" not in result.stdout


@pytest.mark.parametrize(("flag", "words"), [("-tt", "help"), ("-T", "help"), ("-T", "mod ban -h")])
def test_help_lists_the_commands(server, flag, words):
    result = without_terminal([*server.ssh("Eve", flag), words])
    assert result.returncode == 0
    assert b"omok [--size N]" in result.stdout


@pytest.mark.parametrize("command", [[], ["omok"]])
def test_without_a_terminal_a_line_says_to_use_ssh_t(server, command):
    result = without_terminal([*server.ssh("Eve", "-T", "-q"), *command])
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr == b"Parlour needs a terminal. Connect with ssh -t.\n"


def test_there_is_no_sftp_and_no_forwarding(server, tmp_path):
    sftp = without_terminal(["sftp", *server.client_options("Eve"), "127.0.0.1"])
    assert b"subsystem request failed" in sftp.stderr
    itself = f"127.0.0.1:{server.port}"
    assert b"forwarding failed" in without_terminal(server.ssh("Eve", "-W", itself)).stderr
    for listener in ("127.0.0.1:0", tmp_path / "socket"):
        flags = ("-N", "-oExitOnForwardFailure=yes", "-R", f"{listener}:{itself}")
        assert b"forwarding failed" in without_terminal(server.ssh("Eve", *flags)).stderr


@pytest.mark.parametrize(
    ("flag", "words"), [("--max-visitors", "is full"), ("--max-per-address", "from one address")]
)
def test_one_visitor_too_many_is_told_so_until_someone_leaves(tmp_path, flag, words):
    with Server(tmp_path, flag, 1) as server:
        first = server.visit("First")
        first.until("Lobby")
        assert words in refusal(server.visit("Second"))
        first.press("q")
        first.wait()
        server.visit("Second").until("Lobby")


def test_an_ipv6_network_is_one_address():
    assert address_of("2001:db8::1") == address_of("2001:db8::2") != address_of("2001:db8:1::1")
    assert address_of("::ffff:192.0.2.1") == "192.0.2.1"


def test_logins_are_limited_in_time_and_number(tmp_path):
    limits = {"login_seconds": 1, "per_address": 1, "logins_per_address": 0}
    with Server(tmp_path, limits=limits) as server:
        lines = [socket.create_connection(("127.0.0.1", server.port), 90) for _ in range(3)]
        one_each = [b"must start within"] * 2  # A person's place, and a bot's.
        for line, words in zip(lines, (*one_each, b"too many"), strict=True):
            with line, line.makefile("rb") as heard:
                assert words in heard.read()
        # A client that is cut off during its key exchange prints nothing, and tries again.
        wait_for(lambda: b"must start within" in without_terminal(server.ssh("Eve", "-N")).stderr)


def test_an_idle_visitor_is_shown_out(tmp_path):
    with Server(tmp_path, limits={"idle_seconds": 0.5}) as server:
        idler = server.visit("Idler", "omok")
        idler.wait()
        assert b"You were idle" in idler.output
        assert b"games are saved" in idler.output
        assert idler.is_restored()
        guest = server.visit("Guest", "omok", key=None)
        guest.wait()
        assert b"You were idle" in guest.output
        assert b"games are saved" not in guest.output


def test_tables_games_and_names_are_limited(tmp_path):
    with Server(tmp_path, limits={"tables": 1, "games": 2}) as server:
        server.visit("Ada", "omok --room elm").until("Waiting")
        assert "already have a seat at 1 table" in refusal(server.visit("Ada", "omok --room oak"))
        ada = server.visit("Ada", "omok --white Bob")
        ada.press("enter")
        ada.until("Bob to move")
        assert "keeps 2 games" in refusal(server.visit("Ada", "chomp"))
        ada.press("escape", "2")
        ada.until("keeps 2 games")
        ada.press("tab", "up", "right", "enter", "a" * 21, "enter")
        ada.until("at most 20 characters")


def test_a_flood_or_a_long_paste_is_refused_and_others_play_on(server):
    eve, ada = server.visit("Flood", "omok --white Al"), server.visit("Calm", "omok --white Al")
    eve.until("Cursor")
    eve.send("\x1b[200~" + "q" * 3000 + "\x1b[201~")
    eve.until("a paste can have")
    eve.send("hl" * 1000)
    ada.press("right")
    ada.until("Cursor 8,9")
    eve.until("too many")
    flood = subprocess.run(
        [*server.ssh("Flood", "-tt"), "omok"], input=b"h" * 2 * FLOOD_BYTES, capture_output=True
    )
    assert b"far more input" in flood.stdout
    ada.press("right")
    ada.until("Cursor 8,10")


def test_a_crash_closes_one_connection_keeps_its_seat_and_shows_no_details(tmp_path):
    fault = (
        "from tui.screens.play.game import GameScreen as S; S.action_log = lambda _: {}[__name__]"
    )
    with Server(tmp_path, patch=fault) as server:
        ada = server.visit("Ada", "omok --room elm")
        ada.until("Waiting")
        bob = server.visit("Bob", "omok --room elm")
        take_turns(ada, bob, ["8,8"])
        bob.until("Your move")
        bob.press("z")
        assert "Parlour crashed" in refusal(bob)
        assert bob.is_restored()
        assert b"KeyError" not in bob.output
        ada.until("Bob is away")
        take_turns(server.visit("Bob", "resume"), ada, ["9,9"])
        assert server.log.count("KeyError") == 1
        assert "Traceback" not in server.log


def test_a_store_that_cannot_be_written_is_named_to_the_host_alone(tmp_path):
    (tmp_path / "data/parlour/parlour.db").mkdir(parents=True)
    with Server(tmp_path) as server:
        ada = server.visit("Ada", size=(120, 40))
        ada.until("Not saving")
        ada.press("3", "enter")
        ada.until(lambda text: "Moves" in text and "Not saving" in text)
        assert b"parlour.db" not in ada.output
        assert bytes(tmp_path) not in ada.output
        wait_for(lambda: "parlour.db" in server.log)


def test_logins_that_arrive_together_are_all_greeted(tmp_path):
    with Server(tmp_path) as server, ExitStack() as lines:
        address = ("127.0.0.1", server.port)
        crowd = [lines.enter_context(socket.create_connection(address, 90)) for _ in range(50)]
        assert {line.recv(len(b"SSH-2.0-Parlour")) for line in crowd} == {b"SSH-2.0-Parlour"}
