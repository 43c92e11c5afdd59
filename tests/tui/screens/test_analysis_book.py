"""An opening book on the analysis board."""

import pytest

from core.games.omok.rules import Omok
from core.model.grid import Point
from core.model.match import Match
from tests.support.app import running
from tests.support.saved import only_game
from tui.drawing.boards.marks import Mark, shortened
from tui.drawing.pictures.paint import _lettering
from tui.drawing.terminal import Terminal
from tui.drawing.theme import THEMES, Look
from tui.games.omok.view import OmokView

BOOK = "(;B[hh](;W[hg];B[ig];W[ii];B[jf]C[Sure win]LB[ke:胜];W[ke])(;W[ig]C[A WIN too]))"
FIND, GO_THERE, ROTATE = "\x06", "\x07", "\x12"


def opened(text):
    return lambda app: app.go(app.analysis(only_game(text)))


async def test_a_mirrored_position_is_found_and_no_stone_moves_on_the_way_there(pool, store):
    async with running(pool, opened(BOOK), size=(120, 40)) as you:
        await you.press("e", "/", "9,8 10,6 7,7 9,7", "enter")
        await you.reads("as a mirror image")
        await you.reads("Sure win")
        view = you.page.view
        assert Mark(Point(11, 5), "胜") in view.marks
        stones = set(view.position.stones)
        await you.press(GO_THERE)
        assert you.page.study.route == (0,) * 5
        assert set(map(view._scene().shown, view.position.stones)) == stones


async def test_comments_are_searched(pool, store):
    async with running(pool, opened(BOOK)) as you:
        await you.press("e", FIND, "win", "enter")
        await you.reads("Found 1 of 2.")
        await you.press(FIND, "enter")
        await you.reads("Found 2 of 2.")
        assert you.page.study.route == (0, 1)
        await you.press(FIND, "ter", "enter")
        await you.reads('No comment has "winter".')


async def test_an_illegal_branch_is_marked_found_and_can_be_deleted(pool, store):
    library = b"\xffRenLib\xff\x03\x00" + b"\xff" * 10 + bytes.fromhex("7800 68c0 7800 6940")
    async with running(pool, opened(library), size=(120, 40)) as you:
        await you.reads("2. 8,8 illegal")
        await you.press(FIND, "illegal", "enter")
        await you.reads("Move 2 is illegal. 8,8 is already taken.")
        await you.press(".", ",", "-")
        assert "illegal" not in you.words and you.page.study.tree.size == 2


async def test_on_a_turned_board_the_arrows_go_the_way_they_point(pool, store):
    async with running(pool, opened(BOOK)) as you:
        await you.press("e", ROTATE, "right", "|", "down")
        view = you.page.view
        assert (view.cursor, view.focus()) == (Point(7, 9), Point(9, 7))


@pytest.mark.parametrize("symmetry", range(8))
def test_a_turned_point_keeps_its_name_and_is_clicked_where_it_is_drawn(symmetry):
    view = OmokView(Match.start(Omok()).position)
    view.symmetry, view.letters, view.plays_on_one_click = symmetry, True, True
    view.marks = (Mark(Point(3, 6), "胜"),)
    rows = view.paint(40, 20, Look(THEMES[0], Terminal())).rows
    ((x, y),) = [(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c[0] == "胜"]
    assert view.click(view, x + 0.5, y + 0.5) == "3,6"
    shown, edges = view.focus(), view.edge_numbers
    assert {edges.row(shown.row), edges.column(shown.col)} == {"f", "13"}


def test_a_long_label_is_shortened_by_its_width():
    labels = ["abc", "abcd", "必胜", "黑必胜", "Ход", "выигрыш"]
    assert list(map(shortened, labels)) == ["abc", "", "必胜", "黑…", "Ход", "вы…"]


def test_a_picture_never_shows_the_sign_for_a_missing_letter():
    dots = _lettering("...", 20, 0.03).tobytes()
    assert _lettering("\U0010fffd", 20, 0.03).tobytes() == dots
