"""Several people at once, each with OpenSSH's own client."""

import json
import subprocess

import asyncssh

from tests.support.hosting import Server, take_turns
from tests.support.terminal import run

WIDE = (120, 40)


def ask(server, name, command, **options):
    words = [*server.ssh(name, "-T", **options), command]
    return subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_a_challenge_is_accepted_talked_over_rated_and_ranked(tmp_path):
    with Server(tmp_path) as server:
        bo = server.visit("Bo", "chomp", size=WIDE)
        bo.until("Your move")
        ada = server.visit("Ada", "lobby", size=WIDE)
        ada.until("playing Chomp")
        ada.press("down", "down", "c", "end", "enter")
        ada.until("You have challenged Bo.")
        bo.until("Ada challenges you")
        assert b"\a" in bo.output
        bo.press("\x0c")
        bo.until("accept")
        bo.press("enter")
        ada.until("Rated 1500? v 1500?")
        cy = server.visit("Cy", "lobby", size=WIDE)
        cy.until("Ada v Bo")
        cy.press("enter", "tab", "try 8,9", "enter")
        cy.until("Cy: try 8,9")
        ada.press("tab", "[b]행운을[/] quit", "enter", "escape")
        bo.until(lambda text: "Ada:[b]행운을[/]quit" in text.replace(" ", ""))
        take_turns(ada, bo, ["8,8", "9,9"])
        bo.until("last 9,9")
        assert "try 8,9" not in ada.text + bo.text
        bo.press("x", "y")
        for words in ("Cy: try 8,9", "+162", "Head to head 1-0"):
            ada.until(words)
        ada.press("tab", "/mute cy", "enter")
        ada.until(lambda text: "Cy: try" not in text)
        cy.press("escape", "escape", *["right"] * 3, "enter", "left")
        cy.until("1662?")
        cy.press("enter")
        cy.until("won  against Bo")
        top = json.loads(ask(server, "Cy", "top --json").stdout)
        ranked = [
            {"name": "Ada", "rating": 1662, "games": 1},
            {"name": "Bo", "rating": 1338, "games": 1},
        ]
        for row in ranked:
            tag = json.loads(ask(server, row["name"], "keys --json").stdout)["tag"]
            row |= {"tag": tag, "bot": False, "provisional": True}
        assert top == {"mastermind": [], "chomp": [], "omok": ranked}
        assert ask(server, "Ada", "games").stdout == json.dumps(server.games()[-1]) + "\n"


def test_the_end_of_a_rated_game_says_whether_it_was_rated(server):
    ada = server.visit("Ada", "omok --room stakes", size=WIDE)
    ada.until("Waiting")
    bo = server.visit("Bo", "omok --room stakes", size=WIDE)
    bo.until("Ada to move")
    take_turns(ada, bo, ["8,8"])
    bo.until("1. 8,8")
    ada.press("x", "y")
    bo.until("Not rated: it ended")
    ada.press("n")
    bo.until("Ada asks")
    bo.press("n")
    take_turns(bo, ada, ["8,8", "9,9", "7,7"])
    ada.until("last 7,7")
    bo.press("u")
    ada.until("Bo asks")
    ada.press("u")
    ada.until("taken back")
    ada.press("x", "y")
    for words in ("Rated, with a takeback", "+162"):
        bo.until(words)
    assert "assisted" not in bo.text


def test_a_daily_that_is_still_to_come_is_refused(server):
    for command in ("mastermind --daily", "puzzle omok"):
        refused = ask(server, "Ada", f"{command} --date 2999-01-01")
        assert refused.returncode == 1 and "isn't out yet" in refused.stderr


def test_the_lobby_keeps_its_chat_and_says_whose_move_it_is_on_arrival(tmp_path):
    (tmp_path / "motd").write_text("Club night is Friday.\n")
    with Server(tmp_path, "--motd", tmp_path / "motd") as server:
        ada = server.visit("Ada", "omok --room elm --casual", size=WIDE)
        ada.until("Club night is Friday.")
        bo = server.visit("Bo", "omok --room elm")
        bo.until("Casual")
        ada.press("enter")
        bo.until("Your move")
        bo.press("q")
        ada.until("away")
        ada.press("escape", "tab", "anyone?", "enter")
        ada.until("Ada: anyone?")
        ada.press("\x1b[200~" + "가" * 90 + "끝\x1b[201~", "enter")
        ada.until(lambda text: text.count("가") == 90 and "끝" in text)
        bo = server.visit("Bo", "lobby", size=WIDE)
        for words in ("It is your move against Ada (Omok).", "Ada: anyone?", "your move"):
            bo.until(words)
        bo.press("enter")
        bo.until("1. 8,8")


def test_an_unfinished_games_secret_is_not_printed_for_its_breaker(server):
    breaker = server.visit("Prints", "mastermind --secret goro")
    breaker.press("rrrr", "enter")
    breaker.until("1 exact")
    (game,) = map(json.loads, ask(server, "Prints", "games").stdout.splitlines())
    assert game["moves"] == ["rrrr"] and not {"setup", "seed"} & game.keys()
    assert ask(server, "Prints", "games", key=None).returncode == 1


def test_the_host_bans_keys_and_turns_chat_off(tmp_path):
    (banned := tmp_path / "banned").write_text("")
    with Server(tmp_path, "--banned-keys", banned, "--no-chat") as server:
        eve = server.visit("Eve", "lobby")
        assert "Chat" not in eve.until("quit")
        fingerprint = asyncssh.read_private_key(server.key("Eve")).get_fingerprint()
        for line in (server.key("Eve").with_suffix(".key.pub").read_text(), fingerprint):
            banned.write_text(line)
            assert "banned your key" in ask(server, "Eve", "top").stderr
            assert ask(server, "Ada", "top omok").stdout == "Omok: no rated games yet\n"


def test_a_certificate_authority_is_refused_at_the_start(tmp_path):
    public = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode()
    (tmp_path / "keys").write_text(f"cert-authority {public}")
    refused = run("serve", "--port", 0, "--authorized-keys", tmp_path / "keys")
    assert refused.returncode == 1 and "authority" in refused.stderr


def test_the_days_code_is_on_the_board_and_an_arrow_in_the_lobby_is_cheap(tmp_path):
    with Server(tmp_path) as server:
        eve = server.visit("Eve", "mastermind --daily")
        eve.until("Your move")
        eve.press("x", "y")
        eve.until("resigned")
        (code,) = json.loads(ask(server, "Eve", "games").stdout)["setup"]
        ada = server.visit("Ada", "mastermind --daily")
        ada.until("Your move")
        ada.press(code, "enter")
        ada.until("4 exact")
        server.visit("Cy", "chomp --room tea").until("Waiting")
        bo = server.visit("Bo", "lobby", env={"COLORTERM": "truecolor"})
        bo.until("Room tea")
        for key, shown in (("down", "profile"), ("up", "Enter join"), ("up", "Enter open")):
            before = len(bo.output)
            bo.press(key)
            bo.until(shown)
            assert len(bo.output) - before <= 4000
        bo.press(*["right"] * 3, "enter")
        bo.until("  broken in 1 guess")


def test_a_visitor_learns_and_their_progress_follows_their_key(tmp_path):
    with Server(tmp_path) as server:
        ada = server.visit("Ada", "learn chomp --lesson bites")
        for shown, bite in (("1 of 2", "3,4"), ("2 of 2", "2,1")):
            ada.until(shown)
            ada.press(bite, "enter", "enter")
        ada.until("The poison")
        for name, done in (("Ada", True), ("Bo", False)):
            assert (
                json.loads(ask(server, name, "learn chomp --lesson 1 --json").stdout)["done"]
                is done
            )
        puzzle = json.loads(
            ask(server, "Bo", "practice omok --seed 3 --theme defense --json").stdout
        )
        bo = server.visit("Bo", "practice omok --seed 3 --theme defense --plain")
        bo.until("or give up:")
        bo.press(puzzle["solutions"][0], "enter")
        bo.until("Your rating: ")
        assert "--json" in ask(server, "Bo", "puzzle omok --json").stderr


def test_a_challenge_does_not_cover_a_question(tmp_path):
    with Server(tmp_path) as server:
        asked = server.visit("Asked", "chomp")
        asked.until("Your move")
        asked.press("x")
        asked.until("Resign this game?")
        rung = asked.output.count(b"\a")
        rival = server.visit("Rival", "lobby", size=WIDE)
        rival.until("playing Chomp")
        rival.press("down", "down", "c", "enter")
        asked.until(lambda _: asked.output.count(b"\a") > rung)
        asked.settle(0.5)  # The bell comes before the notice's frame.
        assert "Resign this game?" in asked.text and "challenges" not in asked.text
        asked.press("\x0c")
        asked.until("Rival challenges you")


def test_the_days_code_is_one_go_in_two_windows(server):
    first, second = (server.visit("Twice", "mastermind --daily") for _ in range(2))
    for window in (first, second):
        window.until("Your move")
    first.press("x", "y")
    first.until("resigned")
    (code,) = json.loads(ask(server, "Twice", "games").stdout)["setup"]
    second.press(code, "enter")
    for words in ("another window", "resigned"):
        second.until(words)
