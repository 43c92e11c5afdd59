import pytest

from core.games.omok.rules import Omok
from tests.support.app import game, running
from tui.drawing.terminal import Depth, Terminal

ALMOST_FIVE = "8,4 1,1 8,5 1,3 8,6 1,5 8,7 1,7".split()  # noqa: SIM905
NO_COLOR = Terminal(Depth.NONE)


def two_people(rules=None, moves=()):
    return game(rules or Omok(), "Ada", "Bo", moves)


async def test_the_cursor_starts_at_the_center_and_stops_at_the_edges(pool):
    async with running(pool, two_people()) as ada:
        await ada.sees("Cursor 8,8")
        await ada.press("k", "l", "right", "enter", "home", "left", "pagedown", "j", "space")
        assert ada.moves == ["7,10", "15,1"]


async def test_a_typed_move_can_be_edited_and_cancelled(pool):
    async with running(pool, two_people()) as ada:
        await ada.press("12", "space", "49", "backspace")
        await ada.sees("Move 12 4")
        await ada.press("enter", "3,", "escape", "16,2", "enter")
        await ada.reads("16,2 is off the board, which runs from 1,1 to 15,15.")
        await ada.press("enter")
        await ada.reads("12,4 is already taken.")
        assert ada.moves == ["12,4"]


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_one_click_moves_the_cursor_and_a_second_plays(pool, size):
    async with running(pool, two_people(), size=size) as ada:
        await ada.click_on("┌")
        assert ada.moves == [] and "Cursor 1,1" in ada.text
        await ada.click_on("┐")
        await ada.press("home")
        await ada.click_on("┘")
        rows = ada.text.split("\n")
        y = max(y for y, row in enumerate(rows) if "┴" in row)
        await ada.click(rows[y].rindex("┴") + ada.page.view._window.spacing.across, y)
        assert ada.moves == ["15,15"]


async def test_a_win_is_announced_by_name_and_ends_the_steering(pool):
    async with running(pool, two_people(moves=ALMOST_FIVE), terminal=NO_COLOR) as ada:
        await ada.press("enter", "up", "enter")
        await ada.reads("Ada wins Five in a row")
        assert len(ada.moves) == 9 and "X★" * 5 in ada.text


async def test_a_forbidden_point_is_marked_explained_and_refused(pool):
    moves = "8,6 1,1 8,7 1,3 6,8 1,5 7,8 1,7".split()  # noqa: SIM905
    async with running(pool, two_people(Omok(rule="renju"), moves)) as ada:
        await ada.reads("Forbidden to Black: a double three.")
        await ada.press("enter")
        assert ada.moves == moves and "×" in ada.text


async def test_swap2_lets_the_second_player_take_black(pool):
    async with running(pool, two_people(Omok(swap2=True), ["8,8", "8,9", "7,7"])) as ada:
        await ada.press("left", "enter", "1,1", "enter", "2,2", "enter", "right", "enter")
        assert ada.moves[3:] == ["two-more", "1,1", "2,2", "white"]
        await ada.reads("Ada to move")
        await ada.reads("3. 7,7 1,1 6. 2,2")


async def test_an_opening_is_played_with_the_arrow_keys(pool):
    async with running(pool, two_people(Omok(opening="soosyrv-8"), ["8,8", "7,8"])) as ada:
        await ada.reads("stone 3 inside the central 5x5")
        await ada.press("up", "right", "enter", "right", "enter")
        await ada.reads("The colors are swapped.")
        await ada.press("down", "down", "enter", "right", "enter", "enter")
        await ada.reads("offer fifth move 1 of 2")
        await ada.press("down", "enter", "1,1", "enter", "right", "enter")
        assert ada.moves[2:] == [
            *("7,9", "swap", "9,9", "fifths:2", "stay"),
            *("offer:10,9", "offer:1,1", "10,9"),
        ]


async def test_a_choice_can_be_clicked(pool):
    async with running(pool, two_people(Omok(opening="yamaguchi"), ["8,8", "7,8", "7,9"])) as ada:
        await ada.click_on("11  12")
        await ada.click_on("Swap")
        assert ada.moves[3:] == ["fifths:11", "swap"]


async def test_with_no_color_the_stones_are_x_and_o(pool):
    async with running(pool, two_people(moves=["1,1", "1,2"]), terminal=NO_COLOR) as ada:
        assert " X O<" in ada.text


async def test_move_numbers_and_threats_can_be_switched_on(pool):
    async with running(pool, two_people(moves=ALMOST_FIVE[:6]), terminal=NO_COLOR) as ada:
        await ada.press("m")
        await ada.sees(" 1  3  5 ")
        await ada.press("e")
        await ada.sees("3! 1  3  5  3!")
        await ada.reads("Black can force a win")
        assert "assisted" in ada.text


async def test_the_largest_board_scrolls_with_the_cursor_in_a_small_window(pool):
    async with running(pool, two_people(Omok(20)), size=(60, 18), terminal=NO_COLOR) as ada:
        for corner in (("home", "pageup"), ("end", "pagedown")):
            await ada.press(*corner)
            assert ">·" in ada.text


async def test_stones_are_chosen_beside_a_sample_and_the_board_follows(pool):
    async with running(pool, two_people(moves=["1,1", "1,2"])) as ada:
        await ada.press("s", "pagedown", "up")
        await ada.sees("●─●")
        await ada.press("right", "right")
        await ada.sees("⬤ ⬤")
        await ada.press("right", "escape")
        await ada.until(lambda: "Cursor" in ada.text and "⚫⚪" in ada.text)
