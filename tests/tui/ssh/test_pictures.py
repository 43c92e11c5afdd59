"""Pictures through OpenSSH's own client."""

from tests.support.graphics import Emulator, go_lines, stones_on
from tests.support.hosting import Server, take_turns
from tui.ssh.commands import read_command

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


def test_the_flag_goes_with_any_command_or_none():
    for line in ("", "lobby", "resume", "chomp", "omok --room elm"):
        assert read_command(f"{line} --graphics sixel").graphics == "sixel"
