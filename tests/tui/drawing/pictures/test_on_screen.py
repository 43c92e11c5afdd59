"""The app at a terminal that shows pictures. What it sends is decoded back into an image."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from tests.support.app import game, running
from tests.support.graphics import TERMINALS, Emulator, go_lines, stones_on
from tui.drawing.color import channels
from tui.drawing.terminal import Depth, Graphics, Terminal
from tui.games.mastermind.colors import PEGS

SIZE = (120, 40)
OPENING = ["8,8", "9,7", "7,8", "1,1", "15,15", "8,7", "7,7", "6,6"]
either_protocol = pytest.mark.parametrize("protocol", ["kitty", "sixel"])


def playing(pool, protocol, rules=None, moves=OPENING, size=SIZE, emulator=None, **options):
    opening = game(rules or Omok(), "Ada", "Bo", moves)
    return running(
        pool, opening, size=size, emulator=emulator or Emulator(protocol, size), **options
    )


def colored(moves):
    return {move: "white" if number % 2 else "black" for number, move in enumerate(moves)}


def stones(viewer):
    image = viewer.emulator.image()
    return stones_on(image, go_lines(image))


def holes(viewer, side=1):
    """How many squares of `side` pixels are missing from the picture."""
    image = viewer.emulator.image()
    alpha = np.asarray(image.crop(image.getbbox()))[..., 3]
    return np.count_nonzero(sliding_window_view(alpha, (side, side)).max(axis=(2, 3)) < 255)


async def cost_of(viewer, *keys):
    viewer.app.written.clear()
    before = viewer.emulator.picture_bytes
    await viewer.type_ahead(*keys)
    text = sum(len(codes.encode()) for codes in viewer.app.written if "\x1b\\" not in codes)
    await viewer.painted()
    return text + viewer.emulator.picture_bytes - before


@pytest.mark.parametrize("protocol", TERMINALS)
async def test_the_stones_in_the_picture_are_those_of_the_position(pool, protocol):
    async with playing(pool, protocol) as ada:
        await ada.painted()
        assert stones(ada) == colored(OPENING) and "┼" not in ada.text
        before = ada.emulator.picture_bytes
        await ada.press("3,12", "enter")
        assert ada.emulator.picture_bytes - before < 20_000
        assert stones(ada) == colored([*OPENING, "3,12"])
        await ada.press("u", "home")
        ada.page.refresh()  # Textual draws its lines again, through the picture.
        await ada.painted()
        assert stones(ada) == colored(OPENING) and holes(ada) == 0


@pytest.mark.parametrize("name", ["xterm.js", "xterm.js beta"])
@pytest.mark.parametrize("cell", [(8.43, 17), (7.5, 16.8)], ids=str)
async def test_cells_of_a_fractional_size_leave_at_most_hairlines(pool, name, cell):
    async with playing(pool, "", emulator=Emulator(name, SIZE, cell)) as ada:
        for key in ("left", "up", "right", "right", "down"):
            await ada.press(key)
        assert ada.emulator.covered() and holes(ada, side=3) == 0


async def test_xterm_gets_its_color_registers_back_and_the_shell_gets_no_reply(pool, monkeypatch):
    monkeypatch.setattr("tui.terminal.display._SECONDS_FOR_A_REPLY", 3600)
    async with playing(pool, "xterm with 16 colors") as ada:
        await ada.until(ada.emulator.covered)
        assert ada.emulator.color_registers == 256
        ada.answers_at_once = False
        ada._keys.feed(b"\x03")
        await ada.until(lambda: ada.emulator.color_registers == 16)
        assert ada.replies and not ada.app._exit
        ada.answer()
        await ada.until(lambda: ada.app._exit)
    assert ada.replies == ""


async def test_a_terminal_with_enough_color_registers_keeps_them(pool):
    async with playing(pool, "sixel") as ada:
        await ada.painted()
        assert ada.emulator.covered() and ada.emulator.color_registers == 1024


@either_protocol
@pytest.mark.parametrize(
    ("rules", "moves", "keys", "limit"),
    [
        (Omok(), OPENING, ["left", "up", "left", "up", "right", "right", "right", "down"], 12_000),
        (Mastermind(), ["goro", "rryb"], ["up"] * 7 + ["right", "down", "left"], 12_000),
        (Chomp(treats=True), [], ["home", "up", "pageup", "down", "right", "left", "up"], 40_000),
    ],
    ids=["omok", "mastermind", "chomp"],
)
async def test_the_first_picture_and_an_arrow_key_keep_to_their_budgets(
    pool, protocol, rules, moves, keys, limit
):
    async with playing(pool, protocol, rules, moves) as ada:
        await ada.painted()
        assert 20_000 < ada.emulator.picture_bytes <= 300_000
        costs = {number: await cost_of(ada, key) for number, key in enumerate(keys)}
        arrows = [costs[number] for number in costs if keys[number] not in ("home", "pageup")]
        assert min(arrows) > 0 and max(arrows) <= limit
        assert await cost_of(ada) == 0


@either_protocol
async def test_a_picture_gives_way_to_other_screens_and_comes_back(pool, protocol):
    async with playing(pool, protocol) as ada:
        for key in ("?", "s", "ctrl+p"):
            await ada.press(key)
            assert ada.emulator.covered() is None
            await ada.press("escape")
            await ada.painted()
            assert stones(ada) == colored(OPENING)


@either_protocol
async def test_a_question_beside_the_board_leaves_the_picture_up(pool, protocol):
    async with playing(pool, protocol) as ada:
        await ada.press("x")
        rows = (await ada.painted()).split("\n")
        column = next(row.index("Resign") for row in rows if "Resign this" in row)
        assert stones(ada) == colored(OPENING) and ada.emulator.covered()[2] <= column * 10


@either_protocol
async def test_under_a_notice_the_board_is_text(pool, protocol):
    async with playing(pool, protocol) as ada:
        ada.app.notify("A long notice. " * 30)
        await ada.sees("A long notice.")
        ada.page.query_one("ToastRack").styles.padding = 0
        await ada.until(lambda: ada.emulator.covered() is None and "▕" in ada.text)
        ada.app.clear_notifications()
        await ada.until(ada.emulator.covered)


@either_protocol
async def test_a_picture_follows_a_resize(pool, protocol):
    async with playing(pool, protocol) as ada:
        for width, height in ((80, 24), (200, 55)):
            await ada.resize(width, height)
            await ada.painted()
            _, top, _, bottom = ada.emulator.covered()
            assert stones(ada) == colored(OPENING)
            assert top >= 20 and (height - 3) * 20 <= bottom <= (height - 1) * 20


@pytest.mark.parametrize("pixel_mouse", [False, True])
async def test_the_mouse_hits_the_point_under_it(pool, pixel_mouse):
    emulator = Emulator("kitty", (80, 24), (9, 19), pixel_mouse=pixel_mouse)
    async with playing(pool, "", size=(80, 24), emulator=emulator) as ada:
        await ada.painted()
        across, down = go_lines(emulator.image())
        assert emulator.mouse_in_pixels == pixel_mouse
        # With pixels, even the very edge of a stone is the stone.
        aside = (across[1] - across[0]) // 2 - 2 if pixel_mouse else 0
        for number, (x, y) in enumerate(zip(across, down[::-1], strict=True)):
            x, y = x + aside, y - aside
            await ada.click(*((x, y) if pixel_mouse else (x // 9, y // 19)))
            assert ada.page.view.cursor == (15 - number, 1 + number)
    assert not emulator.mouse_in_pixels and emulator.covered() is None


@either_protocol
async def test_each_peg_has_its_color_and_the_words_are_text_beside_it(pool, protocol):
    async with playing(pool, protocol, Mastermind(), ["goro", "bvyr"]) as ada:
        rows = (await ada.painted()).split("\n")
        line = next(y for y, row in enumerate(rows) if "0 exact  1 misplaced" in row)
        pixels = np.asarray(ada.emulator.image())[line * 20 + 10, :, :3].astype(int)
        near = [
            abs(pixels - channels(peg)).sum(axis=1) < 25 for peg in map(ada.app.look.rgb, PEGS[:7])
        ]
        seen = sorted(
            (hits.argmax(), "roygbiv"[n]) for n, hits in enumerate(near) if hits.sum() > 3
        )
        assert "".join(letter for _, letter in seen) == "bvyr"
        await ada.click(int(seen[2][0]) // 10 + 1, line + 3)
        assert ada.page.view.code.slot == 2


async def test_a_slow_terminal_has_text_until_it_answers_and_no_reply_is_a_key(pool):
    guess = Terminal(Depth.SIXTEEN)
    async with playing(pool, "kitty", terminal=guess, answers_at_once=False) as ada:
        await ada.press("up")
        assert "Cursor 7,8" in ada.text and "▕" in ada.text and ada.emulator.covered() is None
        for char in ada.replies:
            await ada.type_ahead(char) if char != "\x1b" else ada._keys.feed(b"\x1b")
        await ada.painted()
        assert stones(ada) == colored(OPENING)
        assert "Cursor 7,8" in ada.text and ada.moves == OPENING and not ada.page.query("Input")


async def test_a_terminal_without_pictures_still_tells_its_colors(pool):
    async with playing(pool, "text", terminal=Terminal(Depth.SIXTEEN)) as ada:
        await ada.painted()
        assert (ada.app.look.terminal.depth, ada.app.look.pictures) == (Depth.TRUE, False)


@pytest.mark.parametrize(
    "environment",
    [
        {"NO_COLOR": "1"},
        {"TERM": "linux"},
        {"TERM": "dumb"},
        {"TERM": "tmux-256color"},
        {"TMUX": "x"},
    ],
    ids=str,
)
async def test_some_terminals_are_asked_nothing(pool, environment):
    terminal = Terminal.detect({"TERM": "xterm-kitty", **environment})
    async with playing(pool, "kitty", terminal=terminal, answers_at_once=False) as ada:
        await ada.painted()
        assert ada.replies == "" and ada.emulator.covered() is None


async def test_the_setting_chooses_even_where_the_terminal_is_silent(pool):
    async with playing(pool, "sixel", answers_at_once=False, graphics="sixel") as ada:
        await ada.painted()
        assert stones(ada) == colored(OPENING)
        await ada.app.choose(replace(ada.app.session.preferences, graphics=Graphics.TEXT))
        assert "▕" in await ada.painted() and ada.emulator.covered() is None


@pytest.mark.parametrize("protocol", ["kitty", "sixel", "iTerm2", "xterm.js beta"])
async def test_the_home_screen_has_three_pictures_and_takes_them_down(pool, protocol):
    async with running(pool, size=SIZE, emulator=Emulator(protocol, SIZE)) as you:

        def edges():
            return np.count_nonzero(np.diff(np.asarray(you.emulator.image())[..., 3].any(axis=0)))

        await you.until(lambda: edges() == 6, every=0.05)
        await you.press("?")
        assert you.emulator.covered() is None


async def test_any_key_skips_an_ending_and_the_five_stays_lit(pool, monkeypatch):
    monkeypatch.setattr("tui.widgets.board._FRAME_SECONDS", 3600)
    four = ["8,4", "1,1", "8,5", "1,3", "8,6", "1,5", "8,7", "1,7"]
    async with playing(pool, "text", moves=four, animations=True, colors="none") as ada:
        await ada.press("enter")
        await ada.reads("Ada wins")
        before = (await ada.painted()).count("★")
        await ada.press("z")
        assert ada.text.count("★") == before + 5
