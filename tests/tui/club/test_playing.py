"""People play each other through OpenSSH's client."""

import re
import signal
from itertools import permutations

import pytest

from tests.support.hosting import Server, take_turns


def sit_down(server, command, *names):
    windows = []
    for name in names:
        windows.append(server.visit(name, command))
        windows[-1].until("quit")
    return windows


@pytest.mark.parametrize(
    ("command", "moves", "winner"),
    [
        ("omok --size 9", "5,1 6,1 5,2 6,2 5,3 6,3 5,4 6,4 5,5", 0),
        ("chomp --rows 2 --cols 2", "1,2 2,1 1,1", 1),
    ],
)
def test_two_finish_a_game_while_a_third_watches(server, command, moves, winner):
    game, names = command.split()[0], ("Ada", "Grace", "Hedy")
    windows = sit_down(server, f"{command} --room {game}", *names)
    windows[0].until("1 watching")
    take_turns(*windows[:2], moves.split())
    for window in windows:
        window.until(f"{names[winner]} wins")
    stored = server.games()[-1]
    assert (stored["moves"], stored["players"]) == (moves.split(), ["Ada", "Grace"])
    windows[2].press("a")
    windows[2].until("Review")


def test_mastermind_is_two_rounds_and_the_fewer_guesses_win(server):
    sofia, kurt, watcher = sit_down(server, "mastermind --room attic", "Sofia", "Kurt", "Joan")
    take_turns(kurt, sofia, ["goro", "rrrr"])
    sofia.press("goro", "enter")
    kurt.until("Round 1:")
    kurt.press("n")
    sofia.until("Kurt asks for")
    sofia.press("n")
    take_turns(sofia, kurt, ["bivy", "bivy"])
    for window in (sofia, kurt, watcher):
        window.until("Kurt wins the contest")


def test_a_room_says_when_it_is_not_what_was_asked_for(server):
    sit_down(server, "omok --room den --size 9 --clock 5+3", "Opens")
    server.visit("Opens", "omok --room den").until("This seat is yours")
    for flags in ("--size 19", "--clock 1+0"):
        server.visit("Differs", f"omok --room den {flags}").until("This room was opened")
    for flags in ("", "--size 9 --clock 5+3"):
        agrees = server.visit("Agrees", f"omok --room den {flags}")
        agrees.until("quit")
        agrees.press("q")
        agrees.wait()
        assert b"This room was opened" not in agrees.output


def test_the_clock_of_a_player_who_is_away_stays_in_view(server):
    goes, stays = sit_down(server, "omok --room hall --clock 5+3", "Goes", "Stays")
    take_turns(goes, stays, ["8,8"])
    stays.until("Your move")
    goes.press("q")
    stays.until(lambda text: re.search(r"Goes +away [45]:\d\d", text))


def test_no_screen_sends_the_secret_to_the_breaker_or_a_watcher(server):
    def was_sent_secret(window):
        letters = re.sub(rb"\x1b\[[0-9;?]*[A-Za-z]|\W", b"", window.output)
        # A board's changes are sent grouped by color, so the pegs may come in any order.
        return any(bytes(order) in letters.upper() for order in permutations(b"VVIY"))

    ada, bob, cy = sit_down(server, "mastermind --room vault", "Breaks", "Makes", "Peeks")
    take_turns(bob, ada, ["vviy", "rrrr"])
    for window in (ada, cy):
        window.until("0 exact  0 misplaced")
        for keys, words in (("t", "Hints are off"), ("e", "no peeking"), ("fa", "review opens")):
            window.press(keys)
            window.until(words)
        window.press("escape")
        window.until("Room vault")
    ada.press("escape", "down", "down", "end", "left", "left", "enter", "a")
    ada.until("review opens")
    ada.press("enter")
    again = server.visit("Breaks", "resume")
    for window in (ada, again):
        window.until("Your move")
    assert list(map(was_sent_secret, (ada, again, cy, bob))) == [False, False, False, True]
    ada.press("x", "y")
    for window in (ada, again, cy):
        window.until(lambda _, window=window: was_sent_secret(window))


def test_a_takeback_a_draw_and_a_rematch_are_offers(server):
    emmy, alan = sit_down(server, "omok --room offers --clock 5+3", "Emmy", "Alan")
    take_turns(emmy, alan, ["3,4"])
    emmy.press("u")
    alan.until("Emmy asks for a")
    alan.press("escape")
    emmy.until("Alan declined")
    assert "3,4" in alan.text
    emmy.press("u")
    alan.until("accepts")
    alan.press("u", "d")
    emmy.until("asks for a draw")
    emmy.press("d", "n")
    alan.until(lambda text: "A draw" in text and "Emmy asks for a" in text)
    alan.press("n")
    alan.until(lambda text: "Your move" in text and "5:00" in text)


def test_a_table_is_opened_joined_and_watched_from_the_lobby(server):
    opener = server.visit("Opener")
    opener.press("tab", "n", "right", "down", "right", "down", "right", "enter")
    opener.until("Waiting for an")
    watcher = server.visit("Watcher", "lobby")
    watcher.until("Opener is waiting")
    assert "Chomp · 1+2" in watcher.text
    watcher.press("w")
    opener.until("1 watching")
    joiner = server.visit("Joiner", "lobby", key=None)
    joiner.until(lambda text: re.search(r"Watcher #\w{4} +watching", text))
    joiner.click(*joiner.find("Opener is waiting"))
    joiner.until("Your move")
    watcher.press("escape")
    watcher.until("Joiner v Opener")


def test_a_dropped_line_keeps_the_seat_and_continue_returns_to_it(server):
    ida, max_ = sit_down(server, "omok --room drop", "Ida", "Max")
    take_turns(ida, max_, ["8,8"])
    max_.until("Your move")
    max_.process.kill()
    ida.until("Max is away")
    max_ = server.visit("Max")
    max_.until("Ida v Max")
    max_.press("enter")
    take_turns(max_, ida, ["9,9"])
    ida.until("9,9")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_game_survives_the_server(tmp_path, how):
    with Server(tmp_path) as server:
        ada, bob = sit_down(server, "omok --room elm", "Ada", "Bob")
        take_turns(ada, bob, ["8,8", "9,9"])
        ada.until("Your move")
        server.process.send_signal(how)
        if how == signal.SIGTERM:
            for window in (ada, bob):
                assert window.wait() == 0
                assert window.is_restored()
                assert b"The parlour is closing" in window.output
        assert server.process.wait() == (0 if how == signal.SIGTERM else -how)
        server.start()
        bob, ada = server.visit("Bob", "resume"), server.visit("Ada", "omok --room elm")
        take_turns(ada, bob, ["7,7", "6,6"])
        ada.until("6,6")
        assert [game["moves"] for game in server.games()] == [["8,8", "9,9", "7,7", "6,6"]]


def test_against_the_computer_a_visitor_has_hints_aids_review_stats_and_puzzles(server):
    solo = server.visit("Solo", "mastermind --secret goro")
    solo.press("e")
    solo.until("2,401 codes", 240)
    solo.press("ttt")
    solo.until("Play ")
    solo.press("home", "goro", "enter")
    solo.until("Solo wins")
    solo.press("escape", "down", "end", "left", "left", "enter")
    solo.until("Solo v Mitten")
    solo.press("enter")
    solo.until(lambda text: "Review" in text and "to judge" not in text)
    solo.press("escape", "escape", "down", "left", "left", "enter")
    solo.until("› Stats")
    solo.press("escape", "home", "right", "right", "right", "enter", "down", "enter")
    solo.until("Mastermind › Daily puzzle")
    chomp = server.visit("Solo", "chomp --rows 3 --cols 3")
    chomp.press("enter")
    chomp.until("Moves")
    chomp.until(lambda text: "Your move" in text and "Bite 3,3" not in text)
    assert len(server.games()[-1]["moves"]) == 2
