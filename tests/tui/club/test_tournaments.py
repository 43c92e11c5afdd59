"""Tournaments as their players and a projector see them, with OpenSSH's own client."""

import json
import re
import subprocess

from tests.support.hosting import Server, take_turns

QUICK = "import tui.club.usher as u; u._RESULT_SECONDS = 0"
COOKIE = "chomp --rows 1 --cols 2 --games 1 --system round-robin"
"""The first player wins by 1,2, which leaves the other only the poison."""


def ask(server, name, command):
    words = [*server.ssh(name, "-T"), f"tournament {command}"]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_order(server, windows):
    """The windows of the latest round's first pairing, by their players' names."""
    shown = json.loads(ask(server, "Ada", "show cup --json"))
    names = {each["tag"]: each["name"] for each in shown["standings"]}
    pairing = next(each for each in shown["rounds"][-1] if each["second"])
    return [(names[pairing[seat]], windows[names[pairing[seat]]]) for seat in ("first", "second")]


def test_an_evening_from_the_form_to_the_winner(tmp_path):
    with Server(tmp_path, patch=f"{QUICK}; u._QUIET_SECONDS = 5") as server:
        projector = server.visit("Ada", "watch", size=(120, 40))
        projector.until("appear here")
        ada = server.visit("Ada", "lobby")
        ada.until("New tournament")
        ada.press("t", "cup", "down", "end", "down", "down", "1", "enter")
        ada.until("You are in")
        projector.until("tournament join cup")
        bo = server.visit("Bo", "lobby")
        bo.until("1 player")
        bo.press("enter")
        bo.until("Press Enter to join")
        bo.press("enter", "g")
        bo.until("Only its maker or a moderator")
        bo.press("escape")
        bo.until("you are in")
        bo.press("tab", "half a senten")
        bo.until("half a senten")
        ada.until("2 players")
        ada.press("g", "y")
        bo.until("Your game against Ada is ready")
        bo.press("ce", "enter")
        for window in (ada, bo):
            window.until("Omok › cup-1-1")
        (winner, first), (_, second) = in_order(server, {"Ada": ada, "Bo": bo})
        take_turns(first, second, ["1,1"])
        projector.until(lambda text: "last move 1,1" in text and re.search(r"Bo.* \d:\d\d", text))
        assert "Your move" not in projector.text
        second.press("x", "y")
        for window in (ada, bo, projector):
            window.until("wins cup")
        assert re.search(rf"1 {winner} ", projector.text)
        assert [game["moves"] for game in server.games()] == [["1,1"]]
        bo.press("r")
        bo.until(lambda text: "1-0" in text and "resigned" in text)
        bo.press("escape")
        bo.until("wins cup")
        bo.press("escape")
        bo.until("half a senten")


def test_a_dumb_terminal_plays_and_a_dropped_player_is_put_back(tmp_path):
    with Server(tmp_path, patch=QUICK) as server:
        ask(server, "Ada", "new cup omok --rounds 1 --games 1")
        ada = server.visit("Ada", "tournament join cup", env={"TERM": "dumb"})
        ada.until("Waiting for the start")
        bo = server.visit("Bo", "tournament join cup")
        ada.until("You are in")
        bo.until("2 players")
        ada.press("start", "enter")
        bo.until("Omok › cup-1-1")
        bo.process.kill()
        bo = server.visit("Bo")
        bo.until("Omok › cup-1-1")
        if in_order(server, {"Ada": ada, "Bo": bo})[0][0] == "Bo":
            bo.until("Your move")
            bo.press("enter")
        ada.until("Ada, your move")
        ada.press("resign", "enter")
        assert ada.wait() == 0 and "Bo wins." in ada.text and b"\x1b" not in ada.output


def test_a_moderator_corrects_a_result_and_nobody_else(tmp_path):
    key = tmp_path / "Mod.key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with Server(tmp_path, "--moderators", f"{key}.pub") as server:
        ask(server, "Ada", f"new cup {COOKIE}")
        for name in ("Ada", "Bo"):
            ask(server, name, "join cup")
        ask(server, "Ada", "start cup")
        cy, moderator = server.visit("Cy", "watch cup"), server.visit("Mod", "watch cup")
        for window in (cy, moderator):
            window.until("Waiting for 1 game")
            window.press("r")
            window.until("playing")
        moderator.until("draw")
        assert "draw" not in cy.text
        subprocess.run([*server.ssh("Mod", "-T"), "mod say Tea is served"], input=b"", check=True)
        cy.press("1", "y")
        moderator.press("=", "y")
        cy.until("corrected")
        assert json.loads(ask(server, "Cy", "show cup --json"))["rounds"][0][0]["result"] == 0.5
        cy.press("escape")
        cy.until(lambda text: "share first place" in text and "Tea is served" in text)


def test_a_projector_takes_no_seat_shows_no_secret_and_is_never_idle(tmp_path):
    with Server(tmp_path, limits={"idle_seconds": 4}) as server:
        typo = server.visit("Eye", "watch valut")
        assert typo.wait() == 1 and "no tournament or room" in typo.text
        ada = server.visit("Ada", "mastermind --room vault")
        ada.until("Waiting")
        ada.process.kill()
        projectors = [server.visit(name, "watch vault --ascii") for name in ("Eye", "Bo")]
        for window in projectors:
            window.until("Open seat")
        bo = server.visit("Bo", "mastermind --room vault")
        bo.press("vviy", "enter")
        bo.until("Ada is away")
        server.visit("Ada", "resume").press("rrrr", "enter")
        for window in projectors:
            window.until("0 exact  0 misplaced")
        assert bo.wait() == 0 and "idle" in bo.text
        for window in projectors:
            window.until("away")
            assert b"V" not in re.sub(rb"\x1b\[[0-9;?]*[A-Za-z]", b"", window.output)
            assert window.output.isascii() and window.process.poll() is None


def test_its_maker_clicks_a_board_and_ends_and_cancels_it_on_screen(tmp_path):
    with Server(tmp_path, patch=QUICK) as server:
        ask(server, "Ada", f"new cup {COOKIE}")
        for name in ("Bo", "Cy", "Di", "Ed"):
            ask(server, name, "join cup")
        ask(server, "Ada", "start cup")
        ada = server.visit("Ada", "lobby")
        ada.until("round 1 of 3")
        ada.press("enter")
        ada.until("Board 2")
        y, line = next(each for each in enumerate(ada.text.split("\n")) if "Board 2" in each[1])
        ada.click(line.index("Board 2"), y)
        ada.until(lambda text: "Board 2" in text and "Board 1" not in text)
        ada.press("e", "y")
        ada.until("round 1 of 1")
        ada.press("delete", "y")
        ada.until("was cancelled")
        assert ask(server, "Ada", "list --json") == "[]\n"
