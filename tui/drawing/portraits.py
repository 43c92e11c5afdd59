"""The opponents' faces: pixels where the terminal has the colors for them, else line drawings."""

from enum import Enum
from typing import NamedTuple

from tui.drawing.canvas import Canvas
from tui.drawing.color import Color
from tui.drawing.shapes import pixel_art
from tui.drawing.theme import Look

WIDTH, HEIGHT = 9, 4

_SHARED = {
    "k": 0x1B1B22,
    "w": 0xFFF8EC,
    "p": 0xF59BB0,
    "o": 0xF08A24,
    "y": 0xFFD84A,
    "r": 0xB3263A,
    "b": 0x4FB4FF,
}


class Mood(Enum):
    """Each with the eye that a line drawing has for it."""

    CALM = "o"
    GLAD = "^"
    STARTLED = "O"
    SAD = "T"


class _Face(NamedTuple):
    coat: int
    """The color of "#"."""
    trim: int
    """The color of "+"."""
    left_halves: tuple[str, str, str, str]
    """For each mood, eight rows of pixels. They are mirrored about their last column."""
    drawing: tuple[str, str, str, str]
    """An "e" is an eye."""


_FACES = {
    "chick": _Face(
        0xF7CB35,
        0xE0A516,
        (
            "....+ ..### .#### ##k## #p#oo ####o .#### ..+++",
            "...+. ..### .#k## ##k## pp##o ###or .###o ..+++",
            "..+.+ ..### .ww## #wk## ####o ####k .###o ..+++",
            "..... ..##+ .#### #kk## #b#oo #b##o .#### ..+++",
        ),
        ("   \\|/", "  .---.", " ( e e )", "  \\ v /"),
    ),
    "rabbit": _Face(
        0xCDC3B8,
        0xA3978B,
        (
            ".#p.. .#p.. .#p#. .#### ##k## ####p +##ww .++#w",
            "#p... .#p.. .#p#. .#k## ##k## #p##p +#rrw .+#rr",
            ".#p.. .#p.. .#p#. .ww## #wk## ####p +##wk .++#k",
            "..... ..... .##.. #p### pkk## #b##p .b#ww .++#w",
        ),
        ("  /\\ /\\", "  \\ V /", " ( e e )", "  (>x<)"),
    ),
    "frog": _Face(
        0x5DBB4F,
        0xBFE58A,
        (
            ".###. #wk## ##### ##### #k### ##kkk .#+++ ..+++",
            ".###. #wk## ##### p#### #kkkk ##krr .#+kk ..+++",
            ".www. #wkw# #www# ##### ###kk ###kr .#+kk ..+++",
            ".###. #kk## #b### #b### ##kkk #k### .#+++ ..+++",
        ),
        ("  _   _", " (e)-(e)", "( \\___/ )", " \\_____/"),
    ),
    "cat": _Face(
        0x8F9BB0,
        0x667187,
        (
            "#.... #p... ##+#+ #yk## ##### +##wp .#www ..##w",
            "#.... #p... ##+#+ #kk## #p### +#kwp .#wkk ..#ww",
            "#.... #p.+. #yy#+ #yk## ##### +##wp .#wwk ..##r",
            "..... ..... ##+#+ .kk## #b### +b#wp .#wwk ..#kw",
        ),
        (" /\\___/\\", " | e e |", "=(  w  )=", "  `---'"),
    ),
    "bear": _Face(
        0x8F5F24,
        0xDDB68B,
        (
            "##... #+### .#### ##k## ###++ ###+k .##++ ..###",
            "##... #+### .#k## ##k## #p#+k ##k++ .##kr ..##r",
            "##... #+### .ww## #wk## ###+k ###++ .##+k ..##k",
            "..... ##### ++### #kk## #b#++ #b#+k .##++ ..###",
        ),
        (" ()___()", " / e e \\", "|  (_)  |", " \\_____/"),
    ),
    "fox": _Face(
        0xE8702A,
        0x7A3410,
        (
            "+.... #+... ##### ##### #wk## www## .wwww ...wk",
            "+.... #+... ##### #kk## p#### wkw#k .wkkk ..wwr",
            "+.... #+... ##### #ww## #wk## www## .wwwk ...wr",
            "..... ..... ++### .#### #kk## wbw## .bwww ...wk",
        ),
        (" |\\___/|", " | \\ / |", " \\ e e /", "  `-v-'"),
    ),
    "owl": _Face(
        0x8A7358,
        0xCDB48F,
        (
            "#.... .#### #www# #wky# #wwwo ####o .#+#+ ..#+#",
            "#.... .#### #wkw# #wkw# #wwwo pp#or .#+#o ..#+#",
            "#.#.. .yyy# #ykk# #ykk# #yyyo ####k .#+#o ..#+#",
            "..... ##### ##### #kkk# #bwwo #b##o .#+#+ ..#+#",
        ),
        (" ^.___.^", "((e) (e))", " (  v  )", "  \\vvv/"),
    ),
    "dragon": _Face(
        0x7658C9,
        0xB7A3F0,
        (
            "y.... yy..+ .###+ #yk## .#### ..#k# .##++ ..w++",
            "y.... yy..+ .###+ #yk## .##k# .wrrr ..ooy ...oy",
            "y.... yy..+ .yy#+ #yk## .#### +.#k# .#wkk ..#++",
            "y.... yy..+ .###+ #kk## .b### .b#k# .##++ ..w++",
        ),
        (" \\\\ ^ //", " /<e e>\\", " \\ . . /", "  VvvvV"),
    ),
}


def portrait(
    animal: str,
    back: Color,
    look: Look,
    mood: Mood = Mood.CALM,
    *,
    in_shadow: bool = False,
    scale: int = 1,
) -> Canvas:
    """A face `in_shadow` is only an outline with eyes. A line drawing can't be scaled."""
    face, theme = _FACES[animal], look.theme
    if not look.sculpted:
        canvas = Canvas(WIDTH, HEIGHT, back)
        for y, line in enumerate(face.drawing):
            canvas.text(0, y, line.replace("e", "." if in_shadow else mood.value), theme.text)
        return canvas
    inks: dict[str, Color] = {**_SHARED, "#": face.coat, "+": face.trim}
    if in_shadow:
        inks = dict.fromkeys(inks, theme.faint) | {"k": theme.back}
    halves = face.left_halves[list(Mood).index(mood)].split()
    rows = ["".join(pixel * scale for pixel in half + half[-2::-1]) for half in halves]
    canvas = Canvas(WIDTH * scale, HEIGHT * scale, back)
    pixel_art(canvas, 0, 0, [row for row in rows for _ in range(scale)], inks)
    return canvas
