from core.games.chomp.rules import Chomp
from tests.support.app import game, running


def two_people(rules=None, moves=()):
    return game(rules or Chomp(), "Ada", "Bo", moves)


async def test_the_cursor_starts_at_the_bottom_right_and_stays_on_the_cookie(pool):
    async with running(pool, two_people()) as ada:
        await ada.sees("Bite 10,20 eats 1")
        await ada.press("3,9", "enter")
        assert ada.page.view.position.has(ada.page.view.cursor)
        await ada.press("pageup", "end", "down", "down")
        await ada.sees("Bite 3,8 eats 8")
        await ada.press("pageup", "home")
        await ada.sees("Bite 1,1 eats the poison")


async def test_three_refusals_each_with_its_own_message(pool):
    async with running(pool, two_people(moves=["5,5"])) as bo:
        for typed, message in {
            "7": "is not two whole numbers",
            "3,-1": "3,-1 is off the board, which runs from 1,1 to 10,20.",
            "-1,2": "-1,2 is off the board",
            "3.5,4": '"3.5,4" is not two whole numbers',
            "6,6": "6,6 is already eaten.",
        }.items():
            await bo.press(typed, "enter")
            await bo.reads(message)
        assert bo.moves == ["5,5"]


async def test_origin_0_is_shown_and_typed_but_not_stored(pool):
    async with running(pool, two_people(Chomp(origin=0))) as ada:
        await ada.sees("Bite 9,19")
        await ada.press("0,3", "enter")
        assert ada.moves == ["1,4"] and "1. 0,3" in ada.text


async def test_the_poison_asks_first_unless_it_is_all_that_is_left(pool):
    async with running(pool, two_people(Chomp(1, 2))) as ada:
        await ada.press("left", "space", "space")
        assert ada.moves == []
        await ada.press("enter")
        await ada.reads("That is the poison")
        await ada.press("n", "right", "enter", "enter")
        await ada.reads("Ada wins Bo ate the poison")


async def test_treats_keep_each_score_on_screen(pool):
    async with running(pool, two_people(Chomp(treats=True))) as ada:
        assert ada.text.count(" 0 points") == 2
        await ada.press("1,1", "enter", "y")
        await ada.reads("Bo wins")
        assert "The higher score, 0 to -10" in ada.words


async def test_a_hint_comes_in_three_steps_and_ends_on_the_winning_bite(pool):
    async with running(pool, two_people(Chomp(4, 7))) as ada:
        for step in "123":
            await ada.press("t")
            await ada.reads(f"Hint {step} of 3")
            assert ("Play 3,4" in ada.words) == (step == "3")
        await ada.press("enter")
        assert ada.moves == ["3,4"] and "assisted" in ada.text


async def test_the_aids_name_the_winning_bites(pool):
    async with running(pool, two_people(Chomp(8, 10))) as ada:
        await ada.press("e")
        await ada.reads("A bite at 4,9 or 5,6 wins.")
