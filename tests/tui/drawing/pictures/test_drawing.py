"""Pictures and text boards, apart from the app."""

import io
import shutil
import subprocess
from random import Random

import numpy as np
import pytest
from PIL import Image

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.grid import Point
from tests.support.graphics import TERMINALS, Emulator, decode_sixel
from tui.catalog import ui_of
from tui.drawing.boards.marks import Mark, Tone
from tui.drawing.color import nearest_of_256, xterm
from tui.drawing.picture import Pixels
from tui.drawing.pictures.tiles import changed_tiles
from tui.drawing.shapes import DISCS
from tui.drawing.terminal import Depth, Graphics, Terminal
from tui.drawing.theme import THEMES, Look
from tui.terminal.kitty import KittyImages
from tui.terminal.pictures import codes_for

SIXEL = Terminal(graphics=Graphics.SIXEL)
PICTURES = Look.of("evening", Terminal(graphics=Graphics.KITTY))
LOOKS = {
    "pictures": PICTURES,
    **{depth.name: Look.of("evening", Terminal(depth)) for depth in Depth},
    "ascii": Look.of("evening", Terminal(Depth.SIXTEEN, unicode=False)),
}
GAMES = [Omok(9), Chomp(4, 6, treats=True), Mastermind(guesses=4)]
every_game = pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.name)


def positions(rules, seed, most=12):
    rng, played = Random(seed), [rules.start(seed)]
    while not played[-1].outcome and len(played) < most:
        played.append(played[-1].play(played[-1].random_move(rng)))
    return played


def view_of(position):
    view = ui_of(position.rules.name).view(position)
    view.steerable = not position.outcome
    return view


class Showing:
    """Sends pictures to an emulated terminal as the app does."""

    def __init__(self, name, size):
        self.emulator, self._kitty, self._shown = Emulator(name, size), KittyImages(), None
        self._terminal = Terminal(graphics=Graphics(self.emulator.quirks.protocol))

    def show(self, picture):
        """Returns the bytes that it took."""
        tiles, self._shown = changed_tiles(self._shown, picture, self._terminal), picture
        codes = codes_for(tiles, (0, 0), self._terminal, self._kitty)
        self.emulator.feed(codes)
        return len(codes)


def appearance(view, look, size=(60, 22)):
    canvas = view.paint(*size, look)
    if canvas.picture is None:
        return canvas.rows
    showing = Showing("kitty", size)
    showing.show(canvas.picture.picture)
    return showing.emulator.image().tobytes()


@every_game
@pytest.mark.parametrize("name", [name for name in TERMINALS if "16 colors" not in name])
def test_every_terminal_puts_the_tiles_together_into_the_picture_drawn_afresh(rules, name):
    played = positions(rules, 7, 5)
    pictures = [view_of(each).paint(50, 14, PICTURES).picture.picture for each in played]
    patched, fresh = Showing(name, (50, 14)), Showing("kitty", (50, 14))
    for picture in (*pictures, *pictures[:-3:-1], pictures[-1], pictures[1]):
        patched.show(picture)
    fresh.show(pictures[1])
    seen, wanted = (np.asarray(each.emulator.image()).astype(int) for each in (patched, fresh))
    assert abs(seen - wanted).max() <= 2  # Sixel's colors are whole percents.
    width, height = pictures[1].size
    assert seen[..., 3].sum() == 255 * width * height


def sweep(view, showing, steps):
    """The bytes for each step of the cursor, at 120x40."""
    costs = []
    for step in [(0, 0), *steps]:
        view.step(*step)
        costs.append(showing.show(view.paint(92, 38, PICTURES).picture.picture))
    return costs[1:]


@pytest.mark.parametrize("protocol", ["kitty", "sixel"])
def test_an_arrow_key_keeps_to_its_budget_on_a_crowded_board(protocol):
    view = view_of(positions(Omok(), 4, most=110)[-2])
    view.numbers = True
    assert len(view.position.stones) > 100
    steps = [(0, -1), (-1, 0)] * 5 + [(0, 1)] * 9 + [(1, 0)] * 9
    assert max(sweep(view, Showing(protocol, (92, 38)), steps)) < 11_500


@pytest.mark.parametrize("name", ["kitty", "Konsole"])
def test_a_terminal_holds_only_a_few_times_the_picture_however_long_the_game(name):
    view, showing, rng = view_of(Omok(9).start(0)), Showing(name, (92, 38)), Random(1)
    for position in positions(Omok(9), 4, most=30):
        view.show(position)
        sweep(view, showing, rng.choices([(0, 1), (1, 0), (0, -1), (-1, 0)], k=6))
    _, _, width, height = showing.emulator.covered()
    assert showing.emulator.pixels_held() < 4 * width * height


# Other programs are called convert too.
@pytest.mark.skipif(not shutil.which("mogrify"), reason="needs ImageMagick")
def test_imagemagick_reads_our_sixel_as_we_do():
    picture = view_of(positions(Omok(9), 1)[-1]).paint(40, 14, PICTURES).picture.picture
    (tile,) = changed_tiles(None, picture, SIXEL)
    codes = tile.data
    png = subprocess.check_output(["convert", "sixel:-", "png:-"], input=codes.encode())
    theirs = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)
    ours = decode_sixel(codes[codes.index('"') : -2])[..., :3]
    assert abs(theirs - ours).max() <= 1


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    "rules", [Omok(), Chomp(), Mastermind(8, 10)], ids=lambda rules: rules.name
)
def test_a_palette_fits_sixel(rules, theme):
    look = Look.of(theme, Terminal(graphics=Graphics.SIXEL))
    picture = view_of(rules.start(0)).paint(90, 38, look).picture.picture
    assert sum(ramp.steps for ramp in picture.palette) <= 256


@every_game
@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_every_kind_of_mark_shows_on_every_kind_of_board(rules, look):
    view, seen = view_of(positions(rules, 3, most=2)[-1]), []
    view.steerable = False
    for marks in ([], [""], ["A"], ["B"]):
        view.marks = tuple(Mark(Point(1, 2), label, Tone.GOOD) for label in marks)
        seen.append(appearance(view, look))
    assert all(one != other for index, one in enumerate(seen) for other in seen[:index])


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_pencil_marks_show_in_an_empty_slot(look):
    view = view_of(positions(Mastermind(), 0, most=2)[-1])
    bare = appearance(view, look)
    view.pencil.marks = {(1, 0): True, (1, 4): True}
    assert appearance(view, look) != bare


@pytest.mark.parametrize("look", [PICTURES, LOOKS["TRUE"]], ids=["pictures", "text"])
@pytest.mark.parametrize(
    "rules", [Omok(20), Chomp(30, 30), Chomp(1, 1), Mastermind(8, 10, 20)], ids=str
)
def test_the_extremes_fit_a_small_window_to_the_end(rules, look):
    for position in positions(rules, 0, most=25)[-2:]:
        for arrival in (0, 0.5, 1):
            view = view_of(position)
            view.arrival = arrival
            canvas = view.paint(58, 16, look)
            if hung := canvas.picture:
                assert min(hung.x, hung.y) >= 0 and hung.picture.size.width <= (58 - hung.x) * 10
                assert hung.picture.size.height <= (16 - hung.y) * 20
            assert appearance(view, look, (58, 16))


@pytest.mark.parametrize("theme", THEMES)
@every_game
def test_a_board_in_256_colors_has_no_rounded_color(rules, theme):
    look = Look.of(theme, Terminal(Depth.INDEXED))
    for position in positions(rules, 2, most=40)[-3:]:
        for size in ((56, 22), (170, 53)):
            rows = view_of(position).paint(*size, look).rows
            colors = {color for row in rows for cell in row for color in cell[1:3]} - {None}
            assert colors == {xterm(nearest_of_256(color)) for color in colors}


@pytest.mark.parametrize("rules", [Omok(), Chomp(), Mastermind()], ids=lambda rules: rules.name)
def test_a_text_board_grows_with_the_window(rules):
    view, look = view_of(rules.start(0)), LOOKS["TRUE"]

    def area(*room):
        return sum(
            cell[2] != look.theme.back for row in view.paint(*room, look).rows for cell in row
        )

    assert 1.5 * area(58, 22) < area(98, 38) < area(178, 53) / 1.5


@pytest.mark.parametrize("size", DISCS)
def test_a_disc_has_the_size_that_it_is_filed_under_and_stays_clear_of_the_next(size):
    cap, waist = DISCS[size]
    assert {len(line) for line in (cap, *waist)} == {size[0]} and len(waist) + 2 == size[1]
    assert "█" not in cap


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_the_lid_hides_the_code_until_it_has_slid_off(look):
    def ending(secret, arrival):
        rules = Mastermind(guesses=1)
        before = rules.start(0).play(rules.read_code(secret))
        view = view_of(before.seen_by(0))
        view.show(before.play(rules.read_code("yyyy")))
        view.steerable, view.arrival = False, arrival
        return appearance(view, look)

    if not look.pictures:  # A peg's shadow may show past a picture's lid, but never its color.
        assert ending("goro", 0) == ending("bivb", 0)
    assert ending("goro", 0) != ending("goro", 0.5) != ending("goro", 1) != ending("bivb", 1)


@every_game
@pytest.mark.parametrize("cell", [Pixels(4, 8), Pixels(64, 8), Pixels(4, 128), Pixels(64, 128)])
def test_no_window_makes_a_picture_larger_than_its_room_or_than_the_limit(rules, cell):
    look = Look.of("evening", Terminal(graphics=Graphics.SIXEL, cell=cell))
    for paint in (view_of(rules.start(0)).paint, ui_of(rules.name).picture):
        for width, height in ((30, 8), (250, 78)):
            if hung := paint(width, height, look).picture:
                across, down = hung.picture.size
                assert across <= min(2000, width * cell.width) and across % cell.width == 0
                assert down <= min(2000, height * cell.height) and down % cell.height == 0
                if width == 30:
                    assert changed_tiles(None, hung.picture, look.terminal)


def test_stones_of_one_line_are_wide_only_where_the_terminal_draws_them_whole():
    board = Omok().start(0).play(Point(1, 1)).play(Point(3, 3))

    def text(**environment):
        terminal = Terminal.detect({"TERM": "xterm-256color", **environment})
        return str(view_of(board).paint(56, 22, Look.of("evening", terminal)))

    assert text().count("●") == 2
    assert text(VTE_VERSION="7006").count("⬤ ") == 2
