from core.games.mastermind.pegs import Feedback, score
from core.games.mastermind.rules import Mastermind, Phase
from core.model.remark import Notated, say
from tests.support.app import game, running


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
            "\r": "rrrr repeats a color",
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
        assert "▸20" in ada.text and "1 exact  0 misplaced" in ada.text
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
