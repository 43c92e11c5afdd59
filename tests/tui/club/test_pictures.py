"""Pictures through OpenSSH's own client."""

from tests.support.graphics import Emulator, go_lines, stones_on
from tests.support.hosting import Server, take_turns
from tui.club.commands import read_command
from tui.ssh.terminal import KEYS_AT_ONCE

SIZE = (100, 30)


def until_stones(window, wanted):
    def shown(_):
        image = window.emulator.image()
        lines = go_lines(image) if image.getbbox() else ([], [])
        return len(lines[0]) == len(lines[1]) == 15 and stones_on(image, lines) == wanted

    window.until(shown)


def test_each_visitor_gets_what_their_own_terminal_shows(tmp_path):
    with Server(tmp_path) as server:

        def visit(name, protocol, flags="", cell=(10, 20)):
            emulator = Emulator(protocol, SIZE, cell)
            return server.visit(name, f"omok --room elm {flags}", size=SIZE, emulator=emulator)

        ada = visit("Ada", "kitty")
        ada.until("Waiting")
        bo = visit("Bo", "sixel", cell=(8, 17))
        take_turns(ada, bo, ["8,8", "2,3"])
        cy = visit("Cy", "kitty", "--graphics text")
        for window in (ada, bo):
            until_stones(window, {"8,8": "black", "2,3": "white"})
        cy.until("┼")
        assert cy.emulator.covered() is None
        ada.press("ctrl+c")
        assert ada.wait() == 0 and ada.emulator.covered() is None


def test_pictures_take_nothing_from_the_allowance_of_keys(tmp_path):
    """It never refills here, so one that ran out would stop the cursor for good."""
    never = "import tui.ssh.terminal as t; t.KEYS_PER_SECOND = 1e-9"
    with Server(tmp_path, patch=never) as server:
        emulator = Emulator("sixel", SIZE)
        ada = server.visit("Ada", "chomp --second Bo", size=SIZE, emulator=emulator)
        ada.until(lambda _: emulator.picture_bytes)
        ada.press("home")
        for key, bite in [("up", "9,1"), ("down", "10,1")] * 20:
            sent = emulator.picture_bytes
            ada.press(key)
            ada.until(f"Bite {bite} ")
            ada.until(lambda _, sent=sent: emulator.picture_bytes > sent)
        assert emulator.picture_bytes > 2 * 1000 * KEYS_AT_ONCE


def test_keys_go_on_while_pictures_wait_for_their_own_allowance(tmp_path):
    spent = (
        "import tui.ssh.terminal as t; "
        "t._PICTURE_SECONDS_AT_ONCE, t._PICTURE_SECONDS_PER_SECOND = 2e-3, 1e-12"
    )
    with Server(tmp_path, patch=spent) as server:
        emulator = Emulator("kitty", SIZE)
        ada = server.visit("Ada", "omok --white Bo", size=SIZE, emulator=emulator)
        until_stones(ada, {})
        ada.press("enter", "up", "up")
        ada.until("Cursor 6,8")
        until_stones(ada, {})


def test_the_flag_goes_with_any_command_or_none():
    for line in ("", "lobby", "resume", "chomp", "omok --room elm"):
        assert read_command(f"{line} --graphics sixel").graphics == "sixel"
