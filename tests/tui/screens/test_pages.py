"""Getting about: home, options, help, the palette, and what every game screen does."""

import pytest
from rich.cells import cell_len

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.players import Computer, Person
from tests.support.app import game, running
from tui.settings.preferences import PREFERENCES

EVERY_GAME = pytest.mark.parametrize(
    ("rules", "moves"),
    [(Mastermind(), ["goro", "rrrr"]), (Chomp(), ["7,11"]), (Omok(), ["8,8"])],
    ids=["mastermind", "chomp", "omok"],
)


async def test_three_keys_reach_the_farthest_board(pool):
    async with running(pool) as you:
        assert "Continue" not in you.text
        await you.press("right", "right", "enter")
        await you.sees("Parlour › Omok")
        assert you.page.snapshot.players == (Person("You"), Computer(1))


async def test_leaving_keeps_the_game_and_continue_brings_it_back(pool):
    async with running(pool, game(Omok(), "Ada", "Bo")) as ada:
        await ada.press("enter", "escape")
        await ada.sees("Omok · Ada v Bo · 1 move")
        await ada.press("enter", "up", "enter")
        assert ada.moves == ["8,8", "7,8"]


async def test_options_start_a_game_and_are_remembered(pool, store):
    async with running(pool) as you:
        await you.press("right", "s", "4", "down", "12", "down", "right", "down", "down", "down")
        await you.press("Quinn", "down", "home", "enter")
        await you.sees("4x12 · treats")
        assert you.page.snapshot.players == (Person("Quinn"), Person("Guest"))
    kept = store.read_note("home", PREFERENCES)
    assert kept.setup("chomp").rules == Chomp(4, 12, treats=True)


async def test_an_edition_sets_the_options_and_follows_them(pool):
    async with running(pool) as you:
        await you.press("s", "6")
        await you.sees("custom")
        await you.press("4", "down", "6")
        await you.sees("Classic")
        await you.press("down", "12", "up", "up", "up", "right", "right")
        await you.sees("Bulls and Cows")
        await you.press("enter")
        await you.sees("10 colors")
        assert you.page.snapshot.rules == Mastermind(4, 10, 12, repeats=False)


async def test_impossible_options_are_explained(pool):
    async with running(pool) as you:
        await you.press("s", "8", "down", "7", "down", "down", "right", "enter")
        await you.sees("Without repeats, 8 pegs need 8 colors, not 7.")


async def test_a_theme_takes_effect_at_once(pool):
    async with running(pool, game(Omok(), "Ada", "Bo")) as ada:
        before = ada.screen.buffer[1][0].bg
        await ada.press("ctrl+t", "ctrl+t")
        await ada.until(lambda: ada.text and ada.screen.buffer[1][0].bg == "f5f1e8")
        assert before != "f5f1e8"


async def test_help_has_the_rules_and_the_keys(pool):
    async with running(pool, game(Chomp(), "Ada", "Bo")) as ada:
        await ada.press("?")
        await ada.sees("The top left cell is poison")
        await ada.press("end")
        await ada.sees("Command palette")
        await ada.press("escape")
        await ada.sees("Bite 10,20")


@pytest.mark.parametrize("keys", [["ctrl+p"], ["down", "enter"]], ids=["palette", "lessons"])
async def test_a_list_that_is_not_laid_out_takes_page_keys(pool, keys):
    async with running(pool) as you:
        await you.press(*keys)
        options = you.app.screen.query_one("OptionList")
        await you.until(lambda: options.highlighted == 0)
        await you.press("pagedown")
        paged = options.highlighted
        assert paged > 1
        options.styles.width = 0
        await you.until(lambda: not options.scrollable_content_region)
        options.set_options(list("abcdefghijklmnopqrstuvwxyz" * 2))
        options.highlighted = paged
        await you.press("pageup", "pagedown")
        assert options.highlighted == paged


async def test_the_palette_finds_an_action_of_the_page_underneath(pool):
    async with running(pool, game(Omok(), "Ada", "Bo", ["8,8"])) as bo:
        await bo.press("ctrl+p", "resi", "enter", "y")
        await bo.reads("Ada wins Bo resigned")


async def test_the_palette_says_that_nothing_fits_and_takes_a_correction(pool):
    async with running(pool, game(Omok(), "Ada", "Bo", ["8,8"])) as bo:
        await bo.press("ctrl+p", "resi#")
        await bo.sees("No matches found")
        await bo.press("enter", "backspace", "enter", "y")
        await bo.reads("Ada wins Bo resigned")


async def test_resigning_and_a_new_game_ask_first(pool, store):
    async with running(pool, game(Omok(), "Ada", "Bo", ["8,8"])) as bo:
        await bo.press("up", "enter", "x", "n", "n", "escape")
        assert bo.page.snapshot.outcome is None and len(bo.moves) == 2
        await bo.press("n", "y")
        assert bo.moves == [] and len(list(store.everything())) == 1


async def test_two_people_agree_a_draw_but_the_computer_plays_on(pool):
    async with running(pool, game(Omok(), "Ada", "Bo")) as ada:
        await ada.press("d", "y")
        await ada.reads("A draw By agreement")
    async with running(pool, game(Omok())) as you:
        await you.press("d")
        await you.reads("Computer plays on.")


async def test_the_key_bar_can_be_clicked(pool):
    async with running(pool, game(Omok(), "Ada", "Bo", ["8,8"])) as bo:
        await bo.click_on("u undo")
        assert bo.moves == []


async def test_pasted_letters_are_not_commands(pool):
    async with running(pool, game(Omok(), "Ada", "Bo", ["8,8"])) as bo:
        await bo.press("\x1b[200~quux\x1b[201~", "\x1b[200~ (3, 4)\n\x1b[201~", "enter")
        assert bo.moves == ["8,8", "3,4"]


async def test_two_computers_play_a_game_through(pool):
    async with running(pool, game(Chomp(2, 2), "computer:8", "computer:1")) as you:
        await you.reads("Onyx wins")


@EVERY_GAME
async def test_names_are_text_and_wide_ones_shift_nothing(pool, rules, moves):
    async def board_and_screen(*names):
        async with running(pool, game(rules, *names, moves)) as person:
            board = person.page.board.region
            rows = person.text.split("\n")[board.y : board.bottom]
            assert max(map(cell_len, person.text.split("\n"))) <= 80
            return [row[: board.right].rstrip() for row in rows], person.text

    usual, _ = await board_and_screen("Ada", "Bo")
    board, screen = await board_and_screen("[red]x[/]", "오목" * 20)
    assert board == usual and "[red]x[/]" in screen and "오목오목" in screen


@EVERY_GAME
async def test_every_size_draws_and_none_loses_the_game(pool, rules, moves):
    async with running(pool, game(rules, "Ada", "Bo", moves)) as bo:
        before = bo.text
        for size in [(1, 1), (2, 40), (200, 1), (59, 18), (200, 60), (60, 18), (40, 10)]:
            await bo.resize(*size)
            await bo.painted()
        await bo.sees("Parlour needs 60x18")
        await bo.press("up", "enter")
        await bo.resize(80, 24)
        await bo.until(lambda: bo.text == before)


@pytest.mark.parametrize("rules", [Omok(), Chomp(30, 30)], ids=lambda rules: rules.name)
async def test_your_move_shows_first_enter_is_not_saved_up_and_undo_stops_it(
    pool, rules, monkeypatch
):
    monkeypatch.setattr("tui.session._pace", lambda table: 3600)
    async with running(pool, game(rules, second="computer:8")) as you:
        await you.press("enter", "up", "up", "up", "enter")
        (move,) = you.moves
        assert f"1. {move}" in await you.sees("Thinking")
        await you.press("u")
        await you.until(lambda: pool.busy == 0)
        assert you.moves == [] and "Your move" in you.text


async def test_a_rematch_swaps_two_people_and_takes_changed_options(pool):
    async with running(pool, game(Omok(), "Ada", "Bo", ["8,8"])) as bo:
        await bo.press("x", "y", "n")
        assert bo.page.snapshot.players == (Person("Bo"), Person("Ada"))
        await bo.press("s", "9", "escape", "n")
        assert bo.page.snapshot.rules == Omok(9)
        await bo.press("escape")
        await bo.sees("2 people · 9x9")
        assert bo.page.game == "omok"


async def test_a_clock_chosen_in_the_options_runs_from_the_next_game_on(pool):
    async with running(pool, game(Omok(), "Ada", "Bo")) as ada:
        await ada.press("s", "pagedown", "right", "right", "right", "escape")
        assert ada.page.snapshot.clock is None
        await ada.press("n")
        await ada.sees("5:00")
        assert ada.page.snapshot.clock.increment == 3
