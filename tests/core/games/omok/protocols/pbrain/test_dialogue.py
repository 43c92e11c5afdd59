"""The protocol alone, with a chooser that takes the first free point."""

import asyncio
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games.omok.opening_rules import Choice
from core.games.omok.protocols.pbrain.dialogue import Dialogue
from core.games.omok.protocols.pbrain.jobs import Settings
from core.games.omok.shapes import Stone
from core.model.grid import Point
from core.model.text import printable


class FirstFree:
    def __init__(self, choice=Choice.WHITE):
        self.settings, self.choice, self.board = Settings(), choice, None

    async def get_ready(self):
        pass

    respect_memory = get_ready

    def reset_clock(self):
        self.settings.time_left = None

    async def moves(self, board, lines=0):
        self.board, moves = board, []
        while board.turn == self.board.turn:
            free = next(filter(board.allows, board.rules.points()))
            choice = self.choice if self.choice in board.choices else Choice.WHITE
            moves.append(choice if board.choices else free)
            board = board.play(moves[-1])
        return moves


def replies(script, chooser=None):
    async def run():
        dialogue = Dialogue(chooser or FirstFree())
        return [reply for line in script.split("|") if (reply := await dialogue.answer(line))]

    return asyncio.run(run())


def test_commands_in_any_case_and_spacing():
    script = (
        "\ufeffstart 20|info Nonsense 1|Info folder C:\\x||  turn 0 , 0 |About|hello|RectStart 9,9"
    )
    ok, move, about, unknown, again = replies(script)
    assert (ok, move, again) == ("OK", "1,0", "OK")
    assert re.fullmatch(r'name="Parlour", version="[0-9][\w.]+"', about)
    assert unknown.startswith("UNKNOWN ")


def test_takeback_and_restart_free_their_points():
    script = "START 15|BEGIN|TURN 1,0|TAKEBACK 2,0|TAKEBACK 1,0|TURN 5,5|RESTART|BEGIN"
    assert replies(script) == ["OK", "0,0", "2,0", "OK", "OK", "1,0", "OK", "0,0"]


@pytest.mark.parametrize(
    ("stones", "color"),
    [
        ("4,1,2|9,9,2|7,7,1", Stone.WHITE),
        ("4,1,2|7,7,1", Stone.BLACK),
        ("7,7,1|7,8,1|7,9,1|4,1,2", Stone.BLACK),
        ("4,1,2|4,2,2|4,3,2|4,4,2|7,7,1", Stone.WHITE),
    ],
)
def test_stones_keep_their_owners_in_any_order_and_number(stones, color):
    chooser = FirstFree()
    replies(f"START 15|BOARD|{stones}|DONE", chooser)
    board = chooser.board
    assert (board.color, board.stones[Point(8, 8)]) == (color, color)
    assert board.stones[Point(2, 5)] == color.other


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("BEGIN", "START first"),
        ("START 21", "from 7 to 20"),
        ("START", "from 7 to 20"),
        ("RECTSTART 15,20", "square"),
        ("START 15|TURN 15,0", "15,0 is off the board"),
        ("START 15|BEGIN|TURN 0,0", "0,0 is already taken"),
        ("START 15|TURN x", "not a point"),
        ("START 15|TAKEBACK 3,3", "no stone"),
        ("START 15|INFO rule 8|BEGIN", "rule 8"),
        ("INFO rule 2|START 15|BOARD|1,1,3|DONE", "rule 2"),
        ("START 15|INFO rule 8|SWAP2BOARD|DONE", "rule 8"),
        ("START 15|BOARD|1,1|DONE", "not x,y,1"),
        ("START 15|SWAP2BOARD|1,1|DONE", "0, 3 or 5"),
        (
            "START 7|BOARD"
            + "".join(f"|{n % 7},{n // 7},{1 + n % 2}" for n in range(49))
            + "|DONE",
            "full",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_request_gets_an_error_and_the_session_goes_on(script, words):
    *_, error, ok = replies(f"{script}|START 15")
    assert (error.startswith("ERROR "), words in error, ok) == (True, True, "OK")


@pytest.mark.parametrize(
    ("stones", "choice", "reply"),
    [
        ("", Choice.WHITE, "0,0 1,0 2,0"),
        ("|7,7|8,7|9,9", Choice.BLACK, "SWAP"),
        ("|7,7|8,7|9,9", Choice.WHITE, "0,0"),
        ("|7,7|8,7|9,9", Choice.TWO_MORE, "0,0 1,0"),
        ("|7,7|8,7|9,9|5,5|6,6", Choice.WHITE, "0,0"),
    ],
)
def test_swap2_and_the_move_after_it(stones, choice, reply):
    chooser = FirstFree(choice)
    assert replies(f"START 15|SWAP2BOARD{stones}|DONE|TURN 14,14", chooser)[1] == reply
    given = stones.count("|") + reply.count(",")
    assert (len(chooser.board.placed), chooser.board.placed[-1]) == (given + 1, Point(15, 15))


NUMBER = st.integers(-1, 8).map(str) | st.sampled_from(["9" * 5000, "²", "", "1.5"])
WORD = st.sampled_from(
    [
        "START ",
        "RECTSTART ",
        "RESTART",
        "BEGIN",
        "TURN ",
        "TAKEBACK ",
        "BOARD",
        "SWAP2BOARD",
        "DONE",
        "",
        "INFO rule ",
    ]
)
LINE = st.builds(lambda word, rest: word + ",".join(rest), WORD, st.lists(NUMBER, max_size=3))


@settings(max_examples=150)
@given(st.lists(LINE | WORD | st.text(max_size=5), max_size=25))
def test_any_lines_get_well_formed_replies(lines):
    for reply in replies("|".join(["START 7", *lines])):
        assert re.fullmatch(r"OK|SWAP|name=.+|(ERROR|UNKNOWN) .+|\d,\d( \d,\d)*", reply)
        assert reply == printable(reply)
