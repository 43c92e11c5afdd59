"""Keys, pastes and typed moves, on the screens that they reach."""

import importlib
import pkgutil

import pytest
from textual import actions
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

import tui
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.players import Person
from tests.support.app import game, running
from tui.club.app import VisitorApp
from tui.settings.keys import ACTIONS, Keymap

SHIFT, CAPS_LOCK = "\x1b[57441;2u", "\x1b[57358;65;65u"
COMPOSED = "\x1b[0;;20116:23376:26827:39640:25163u"


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"


def two_people(rules=None, moves=()):
    return game(rules or Omok(), "Ada", "Bo", moves)


def every_binding():
    for module in pkgutil.walk_packages(tui.__path__, "tui."):
        if module.name.endswith("windows_driver"):  # It imports only on Windows.
            continue
        for each in vars(importlib.import_module(module.name)).values():
            if (
                isinstance(each, type)
                and issubclass(each, DOMNode)
                and each.__module__ == module.name
            ):
                yield from ((each, binding) for binding in vars(each).get("BINDINGS", ()))


@pytest.mark.posix  # It imports the server too.
def test_every_binding_has_its_action_and_every_action_a_binding():
    screens = {node for node, _ in every_binding() if issubclass(node, Screen)}
    for node, binding in every_binding():
        where, action, _ = actions.parse(binding.action)
        owners = {"app": [VisitorApp], "screen": screens}.get(where, [node, *node.__subclasses__()])
        names = (f"action_{action}", f"_action_{action}")
        assert any(hasattr(owner, name) for owner in owners for name in names), (node, action)
    assert {binding.id for _, binding in every_binding() if isinstance(binding, Binding)} >= {
        *ACTIONS
    }


async def test_only_a_key_press_answers_a_question(pool):
    async with running(pool, two_people(moves=["8,8"])) as bo:
        await bo.press("x", paste("yesterday"), SHIFT, CAPS_LOCK, "\x1b[0;;121u")
        assert "Resign this game?" in bo.words and bo.page.snapshot.outcome is None
        await bo.press("y")
        await bo.reads("Bo resigned")


async def test_pasted_and_composed_text_does_nothing_outside_a_field(pool):
    async with running(pool) as you:
        home = you.page
        await you.press(paste("table for 2 please"), COMPOSED)
        assert you.page is home
    async with running(pool, two_people(moves=["8,8"])) as bo:
        await bo.press(COMPOSED, paste("undo quit 2"), "up", "enter")
        assert bo.moves == ["8,8", "7,8"]


async def test_a_name_field_edits_and_takes_any_text(pool):
    async with running(pool) as you:
        await you.press("s", *["down"] * 5, "Ada Byron", "\x17", "home", "right", "u", "end")
        await you.press(COMPOSED, paste(" x\x1b"), "й", "enter")
        assert you.page.snapshot.players[0] == Person("Auda 五子棋高手xй")


async def test_other_layouts_press_the_same_keys_or_are_named_as_the_cause(pool):
    async with running(pool, two_people()) as ada:
        await ada.press("７，９", "enter", "８ ８", "enter", "г")
        assert ada.moves == ["7,9"]
        await ada.press("ש")
        await ada.reads("Latin layout")
        await ada.type_ahead("ㅂ")
        assert ada.app.return_code == 0


@pytest.mark.parametrize(
    ("rules", "before", "typed", "moves"),
    [
        (Omok(), [], "h8", ["8,8"]),
        (Omok(), [], "E5", ["11,5"]),
        (Omok(), [], "8 9", ["8,9"]),
        (Omok(), [], "h8i9j10", ["8,8", "7,9", "6,10"]),
        (Omok(), [], "1. h8 i9 2. j10", ["8,8", "7,9", "6,10"]),
        (Omok(), [], "8,8 (8, 9); 7,7", ["8,8", "8,9", "7,7"]),
        (Omok(swap2=True), [], "h8 h9 h10 white a1", ["8,8", "7,8", "6,8", "white", "15,1"]),
        (Chomp(origin=0), [], "5,5 3,3", ["6,6", "4,4"]),
        (Mastermind(), ["goro"], "R R o g", ["rrog"]),
        (Mastermind(), ["goro"], "rrrr orog", ["rrrr", "orog"]),
    ],
)
async def test_the_move_field_plays_a_move_or_a_line(pool, rules, before, typed, moves):
    for keys in (("/", typed), ("/", paste(typed)), (paste(typed),)):
        async with running(pool, two_people(rules, before)) as ada:
            await ada.press(*keys, "enter")
            assert (ada.moves, ada.page.snapshot.assisted) == (moves, False)


async def test_a_line_with_a_bad_move_plays_nothing_and_can_be_put_right(pool):
    async with running(pool, two_people()) as ada:
        await ada.press("/", "h8 i9 h8", "enter")
        await ada.reads("8,8 is already taken.")
        assert ada.moves == []
        await ada.press("/", "end", "backspace", "9", "enter")
        assert ada.moves == ["8,8", "7,9", "7,8"]


async def test_a_line_that_moves_for_the_computer_is_assistance(pool):
    async with running(pool, game(Omok())) as you:
        await you.press("/", "h8 a1", "enter")
        assert you.moves == ["8,8", "15,1"] and you.page.snapshot.assisted


async def test_a_secret_typed_at_a_shared_keyboard_stays_unseen(pool):
    async with running(pool, two_people(Mastermind())) as bo:
        await bo.press("/", "goro")
        assert "goro" not in bo.text
        await bo.press("enter", "goro", "enter")
        await bo.reads("Ada wins")


async def test_rebound_keys_work_everywhere_and_the_old_ones_nowhere(pool):
    keymap = Keymap(
        {"hint": ("alt+q",), "down": (",",), "resign": ("u",), "new": (), "quit": ("f2",)}
    )
    async with running(pool, two_people(Chomp(4, 7), ["4,7"]), keymap=keymap, size=(120, 40)) as bo:
        assert "Alt+Q hint  Ctrl+Z undo" in bo.text and " new" not in bo.text
        await bo.press("t", "q", "n", "x", "pageup", "down", "j", ",")
        assert "Hint" not in bo.words and "Bite 2," in bo.words
        await bo.press("\x1bq")
        await bo.reads("Hint 1 of 3")
        await bo.press("s", "down", ",", "3", "escape", "u", "y")
        assert (
            bo.page.snapshot.outcome and bo.app.session.preferences.setup("chomp").rules.cols == 3
        )
        await bo.type_ahead("ctrl+c")
        assert bo.app.return_code == 0


async def test_keys_typed_ahead_reach_the_screens_they_were_meant_for(pool, store):
    async with running(pool) as you:
        await you.press(
            *("right", "right", "s", "9", *["down"] * 5, "home", "enter"),
            *("1,2", "enter", "?", "escape", "/", "a1", "enter", "ctrl+p", "undo", "enter"),
            *("enter", "x", "y", "a", "escape", "escape"),
            *("down", "end", "left", "left", "enter", "enter"),
        )
        await you.sees("Omok › Review")
    (stored,) = store.everything()
    assert (stored["moves"], stored["reason"]) == (["1,2", "9,1"], "resigned")


async def test_the_help_and_the_key_bar_show_the_keys_of_the_open_screen(pool):
    async with running(pool, two_people(Chomp(2, 2), ["1,1"]), size=(100, 50)) as ada:
        await ada.press("a")
        assert "f try from here" in ada.text and "rematch" not in ada.text
        await ada.press("?")
        assert "The next slip" in ada.text and "Resign" not in ada.text


async def test_vowel_signs_stay_in_a_name(pool):
    async with running(pool, game(Omok(), "प्रिया", "Bo")) as ada:
        await ada.type_ahead("enter", "up", "enter")
        await ada.until(lambda: "प्रिया" in "".join(ada.app.written))
