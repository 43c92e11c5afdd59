"""Marks on the text boards: each can be told from the others, and none hides what it marks."""

from itertools import product

import pytest

from core.games.chomp.rules import POISON, Chomp
from core.games.omok.rules import Omok
from core.model.grid import Point
from tui.catalog import ui_of
from tui.drawing.boards.marks import Mark, Tone, ringed
from tui.drawing.terminal import Depth, Stones, Terminal
from tui.drawing.theme import Look

TERMINALS = [
    *(Terminal(depth, unicode) for depth, unicode in product(Depth, (True, False))),
    Terminal(stones=Stones.LARGE),
    Terminal(stones=Stones.SHADED),
]
LOOKS = [Look.of("evening", terminal) for terminal in TERMINALS]
ROOMS = [(40, 17), (70, 35), (120, 50)]
MARKINGS = [("", Tone.NOTE), ("", Tone.GOOD), ("", Tone.BAD), ("A", Tone.NOTE), ("12", Tone.NOTE)]
everywhere = pytest.mark.parametrize("room", ROOMS)


def painted(position, room, look, **shown):
    view = ui_of(position.rules.name).view(position)
    vars(view).update({"steerable": False, "is_set_up": True, **shown})
    return view.paint(*room, look)


def all_differ(canvases):
    return len({repr(canvas.rows) for canvas in canvases}) == len(canvases)


@everywhere
def test_omok_shows_each_mark_and_the_color_of_the_stone_under_it(room):
    here, there, start = Point(4, 4), Point(6, 6), Omok(9).start(0)
    boards = [start.play(here).play(there), start.play(there).play(here)]
    markings = [(), *((Mark(here, *each), Mark(there, *each)) for each in MARKINGS)]
    for look in LOOKS:
        cases = product([start, *boards], markings)
        assert all_differ([painted(board, room, look, marks=marks) for board, marks in cases])


@everywhere
def test_the_cursor_and_the_last_move_show_on_any_point(room):
    board = Omok(9).start(0).play(Point(4, 4)).play(Point(4, 5))
    for look, numbers in product(LOOKS, (False, True)):
        shown = {"numbers": numbers, "marks": (Mark(Point(5, 4), "1"), *ringed([Point(5, 5)]))}
        cursors = [{"steerable": True, "cursor": Point(*at)} for at in product((4, 5), repeat=2)]
        canvases = [painted(board, room, look, **shown, **each) for each in [{}, *cursors]]
        for canvas in canvases:  # Without the numbers at the edges, which follow the cursor too.
            top = next(y for y, line in enumerate(str(canvas).split("\n")) if line.strip())
            left = str(canvas).split("\n")[top].index("1") - 1
            canvas.rows = [row[left:] for row in canvas.rows[top + 1 :]]
        assert all_differ(canvases), look.terminal


def test_a_value_on_every_point_can_be_read():
    board, points = Omok().start(0), [Point(*at) for at in product(range(1, 16), repeat=2)]
    marks = tuple(Mark(point, str(value)) for value, point in enumerate(points, 100))
    for look in LOOKS:
        text = str(painted(board, (56, 22), look, marks=marks))
        assert all(mark.label in text for mark in marks), look.terminal


@everywhere
def test_chomp_keeps_its_treats_and_poison_in_view_under_marks_and_the_cursor(room):
    cookie = Chomp(4, 7, treats=True).start(1)
    for look in LOOKS:
        bare = str(painted(cookie, room, look))
        signs = {sign: bare.count(sign) for sign in "●▲≈☠*o~+" if sign in bare}
        for cursor in (POISON, *cookie.treats):
            for marks in ((), ringed(cookie.cells())):
                text = str(painted(cookie, room, look, steerable=True, cursor=cursor, marks=marks))
                assert signs and {sign: text.count(sign) for sign in signs} == signs, look.terminal
