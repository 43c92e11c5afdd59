from itertools import groupby

import pytest

from core.games.mastermind.pegs import Feedback, score
from core.games.mastermind.rules import BREAKER, PEGS, Mastermind, Phase
from core.model.match import Match
from core.model.remark import Notated, say
from tests.support.app import game, running
from tui.drawing.terminal import Depth, Terminal
from tui.drawing.theme import Look
from tui.games.mastermind import colors
from tui.games.mastermind.view import MastermindView
from tui.settings.keys import Keymap


def breaking(rules=None, secret="goro"):
    return game(rules or Mastermind(), "Ada", "Bo", [secret])


async def test_a_guess_is_five_keys(pool):
    async with running(pool, breaking()) as ada:
        assert "repeats allowed" in ada.text
        await ada.press("RRrr", "enter", "2124", "enter", "goro", "enter")
        assert "1 exact  0 misplaced" in ada.text and "0 exact  4 misplaced" in ada.text
        await ada.reads("Ada wins Broke the code GORO in 3 guesses")


async def test_a_code_in_a_sentence_has_the_colors_of_its_pegs(pool):
    async with running(pool, breaking()) as ada:
        shown = ada.page.board.worded(say("Not {}, or goro.", Notated("goro")), "bold")
        green, orange, red, orange_again = (each.style for each in shown.spans[1:])
        assert shown.plain == "Not GORO, or goro."
        assert orange == orange_again and len({green, orange, red}) == 3


async def test_arrows_cycle_colors_and_a_held_peg_stays(pool):
    async with running(pool, breaking()) as ada:
        await ada.press("up", "right", "down", "space", "l", "k", "k", "end", "g", "enter")
        await ada.press("bbb", "enter")
        assert ada.moves == ["rvog", "bvbb"]


async def test_refused_guesses_cost_nothing(pool):
    async with running(pool, breaking(Mastermind(repeats=False), "gorb")) as ada:
        assert "no repeats" in ada.text
        for keys, message in {
            "rr\r": "Fill all 4 slots first.",
            "w": "r red, o orange, y yellow, g green, b blue, i indigo, v violet",
            "rr\r ": "",
            "\r": "RRRR repeats a color",
        }.items():
            await ada.press(keys)
            await ada.reads(message)
        assert ada.moves == []


async def test_the_secret_shows_when_the_guesses_run_out(pool):
    async with running(pool, breaking(Mastermind(guesses=1))) as ada:
        await ada.press("rrrr", "enter")
        await ada.reads("Bo wins The secret was GORO")


async def test_at_one_keyboard_the_code_is_entered_unseen(pool):
    async with running(pool, game(Mastermind(), "Ada", "Bo")) as bo:
        await bo.press("goro")
        board = bo.page.board.canvas
        await bo.press("enter")
        for shown in (board, bo.page.board.canvas):
            assert str(shown).count("?") == 4 and not set("GOR") & set(str(shown))
        assert len({cell[2] for row in board.rows for cell in row if cell[0] == "?"}) == 1


async def test_the_biggest_board_fits_and_scrolls(pool):
    async with running(pool, breaking(Mastermind(8, 10, 20), "r" * 8), size=(80, 20)) as ada:
        await ada.press(*["1234567" + "0\r"] * 19)
        assert "20▸" in ada.text and "1 exact  0 misplaced" in ada.text
        assert ada.moves[0] == "roygbivc"


async def test_the_aids_count_the_codes_and_name_a_contradicted_row(pool):
    async with running(pool, breaking()) as ada:
        await ada.press("e", "rrrr", "enter", "orog", "enter", "oooo", "enter", "gogr")
        await ada.reads("2 codes still fit")
        await ada.reads("it contradicts guess 2")


async def test_the_computer_breaks_an_entered_code(pool):
    async with running(pool, game(Mastermind(2, 3), "computer:8", "You")) as you:
        await you.press("yo", "enter")
        await you.reads("Onyx wins Broke the code YO")


async def test_wrong_feedback_is_pointed_out_and_can_be_corrected(pool):
    rules = Mastermind(2, 3)
    secret = rules.read_code("yo")
    async with running(pool, game(rules, "computer:8", "You")) as you:

        async def my_turn():
            await you.until(lambda: you.page.snapshot.my_turn or you.page.snapshot.outcome)
            return you.page.snapshot.position

        await you.press("m")
        first = (await my_turn()).unmarked
        await you.press(*map(str, Feedback(1, 1)), "enter")
        await you.reads("No code fits row 1.")
        await you.press(*map(str, score(secret, first)), "enter")
        while (board := await my_turn()).phase is Phase.MARKING:
            await you.press(*map(str, score(secret, board.unmarked)), "enter")
        await you.reads("Broke the code YO")


async def test_a_click_on_a_color_plays_that_peg(pool):
    async with running(pool, breaking()) as ada:
        palette, digits = "R  O  Y  G  B  I  V", "1  2  3  4  5  6  7"
        for line, offset in ((palette, 18), (palette, -1), (palette, 10), (digits, 3)):
            await ada.click_on(line, offset)
        await ada.press("enter")
        assert ada.moves == ["vrgo"]


def painted(rules, moves, size, terminal):
    view = MastermindView(Match.start(rules, 0, moves).position.seen_by(BREAKER))
    look = Look.of("evening", terminal)
    return view.paint(*size, look), look


@pytest.mark.parametrize("size", [(40, 15), (57, 22), (82, 38), (162, 53)])
@pytest.mark.parametrize("depth", [Depth.TRUE, Depth.INDEXED, Depth.SIXTEEN])
def test_a_black_key_peg_is_exact_and_a_white_one_misplaced(size, depth):
    canvas, look = painted(Mastermind(), ["goro", "grog"], size, Terminal(depth))
    row = next(row for row in canvas.rows if "G" in (cell[0] for cell in row))
    names = {look.color(colors.EXACT): "black", look.color(colors.MISPLACED): "white"}
    well = [x for x, cell in enumerate(row) if cell[2] == look.color(colors.WELL)]
    cells = row[well[0] : well[-1]]
    shown = [ink if char in "●▆" else back for char, ink, back, _ in cells]
    pegs = [names[color] for color, _ in groupby(shown) if color in names]
    assert pegs[:3] == ["black", "white", "white"] and "1 exact  2 misplaced" in str(canvas)


@pytest.mark.parametrize("pegs", PEGS)
def test_every_size_shows_its_rows_and_its_feedback_in_40_columns(pegs):
    guess = "roygbivw"[:pegs]
    canvas, _ = painted(Mastermind(pegs, 8), ["r" * pegs, guess], (40, 15), Terminal(Depth.NONE))
    assert "1 exact  0 misplaced" in str(canvas) and "10" in str(canvas)
    assert all(f"({letter})" in str(canvas) for letter in guess.upper())


async def test_a_hint_is_stepped_through_down_to_the_code(pool):
    moves = ["ygg", "rro", "ryy"]
    async with running(pool, game(Mastermind(3, 4), "Ada", "Bo", moves)) as ada:
        await ada.press("d")
        assert "Step by step" not in ada.text
        await ada.press("m", "t", "t", "t")
        await ada.reads("Press d to see why.")
        await ada.sees("Enter send ")
        assert "Enter done" not in ada.text
        await ada.press("d")
        await ada.reads("In guess 1, no peg scores. So there is no red or orange.")
        assert "Slot 1 × × y g" in ada.text
        assert {mark.point.row for mark in ada.page.view.marks} == {1}
        assert 0 < await ada.bytes_for("right") <= 4000
        await ada.press("end")
        await ada.reads("The code is YGG.")
        assert "Slot 1 × × Y ×" in ada.text
        await ada.press("enter")
        await ada.reads("Press d to see why.")
        await ada.press("enter")
        await ada.reads("Broke the code YGG")
        await ada.press("d", "end")
        await ada.reads("The code is YGG.")


async def test_a_hints_reason_leads_to_its_steps_by_whatever_key_was_chosen(pool):
    record = game(Mastermind(3, 4), "Ada", "Bo", ["ygg", "rro", "ryy"])
    async with running(pool, record, keymap=Keymap({"draw": ("f2",)})) as ada:
        await ada.press("t")
        await ada.reads("Hint 1 of 3")
        assert "to see why" not in ada.words
        await ada.press("t")
        await ada.reads("Press F2 to see why.")
        await ada.press("f2")
        await ada.reads("In guess 1, no peg scores.")


async def test_with_the_pencil_in_hand_enter_only_puts_it_down(pool):
    async with running(pool, breaking()) as ada:
        await ada.press("rrrr")
        await ada.sees("Enter sends it")
        await ada.press("m", "right")
        await ada.sees("Enter done")
        assert "Enter sends it" not in ada.text
