"""What takes the boards' place when there are none: an invitation, or the winners."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from core.club.tournaments.placings import Placing
from tui.catalog import ui_of
from tui.club.tournament_words import points, winners
from tui.club.wall.boards import bot_mark, short_name
from tui.club.wall.feed import Crosstable
from tui.drawing.boards.view import Size
from tui.drawing.canvas import BOLD, Canvas, Line, Span, width_of
from tui.drawing.color import darker
from tui.drawing.prose import clipped, paragraph
from tui.drawing.shapes import STAR, highlighted, noise, pixel_art
from tui.drawing.theme import GOLD, Look, Swatch

_SILVER, _BRONZE = Swatch(0xC4C9D4, 251, 7), Swatch(0xC98548, 173, 3)
_CUP = """\
...############...
####+########o####
#..#+########o#..#
#..#+########o#..#
.###+########o###.
....#+######o#....
......#+##o#......
........#o........
........#o........
.....#+#####o.....
""".splitlines()
_PLAIN_CUP = r"""  .-=====-.
 (|   1   |)
   \     /
    `) ('
   _|___|_ """.splitlines()
_CONFETTI = "★•*·▴+"
_WIDEST_STEP, _LARGEST_PICTURE = 26, Size(44, 14)
_LETTER_PIXELS = Size(6, 12)


class Poster(NamedTuple):
    title: str
    games: tuple[str, ...]
    """Those whose pictures it has."""
    lines: tuple[str, ...]
    """The last is picked out."""


def _stacked(parts: list[Canvas], canvas: Canvas) -> Canvas:
    """In the middle of the canvas, with a line between them if there is room."""
    height = sum(part.height for part in parts)
    gap = int(height + len(parts) - 1 <= canvas.height)
    y = max(0, (canvas.height - height - gap * (len(parts) - 1)) // 2)
    for part in parts:
        canvas.paste((canvas.width - part.width) // 2, y, part)
        y += part.height + gap
    return canvas


def _text(lines: list[Line], look: Look) -> Canvas:
    canvas = Canvas(max(map(width_of, lines), default=0), len(lines), look.theme.back)
    for y, line in enumerate(lines):
        canvas.centered(y, line)
    return canvas


def _headline(text: str, room: Size, look: Look) -> Canvas:
    """In letters that can be read from the back of a hall, if there is room and a font for it."""
    theme, size = look.theme, Size(_LETTER_PIXELS.width * len(text), _LETTER_PIXELS.height)
    if not (look.blocks and text.isascii() and size.fits(room.width, 2 * room.height)):
        return _text([[highlighted(f" {clipped(text, room.width - 2)} ", theme.accent)]], look)
    image = Image.new("1", size)
    ImageDraw.Draw(image).text((0, 0), text, 1, ImageFont.load_default_imagefont())
    image = image.crop(image.getbbox())
    zoom = max(1, min(2, room.width // image.width, 2 * room.height // image.height))
    art = [
        "".join(
            ".#"[bool(image.getpixel((x // zoom, y // zoom)))] for x in range(zoom * image.width)
        )
        for y in range(zoom * image.height)
    ]
    canvas = Canvas(len(art[0]), -(-len(art) // 2), theme.back)
    pixel_art(canvas, 0, 0, art, {"#": look.color(GOLD) if theme.accent is None else theme.accent})
    return canvas


@lru_cache(16)
def invitation(poster: Poster, size: Size, look: Look) -> Canvas:
    theme, (*about, call) = look.theme, poster.lines
    lines = [line for each in about for line in paragraph(each, size.width - 2, theme.text)]
    words = _text([*lines, *paragraph(call, size.width - 2, theme.accent, BOLD)], look)
    spare = size.height - words.height - 2
    parts = [_headline(poster.title, Size(size.width - 2, max(6, spare // 3)), look), words]
    width = min(_LARGEST_PICTURE.width, size.width // len(poster.games) - 2)
    if (height := min(_LARGEST_PICTURE.height, spare - parts[0].height - 1)) >= 5:
        pictures = Canvas((width + 2) * len(poster.games) - 2, height, theme.back)
        for place, game in enumerate(poster.games):
            pictures.paste(place * (width + 2), 0, ui_of(game).picture(width, height, look.as_text))
        parts.insert(1, pictures)
    return _stacked(parts, Canvas(*size, theme.back))


@lru_cache(16)
def ceremony(table: Crosstable, size: Size, look: Look) -> Canvas:
    theme, canvas = look.theme, Canvas(*size, look.theme.back)
    scorers = list(islice((each for each in table.placings if each.points), 3))
    verdict = _text(paragraph(winners(table.tournament), size.width, theme.text, BOLD), look)
    if not scorers:
        return _stacked([verdict], canvas)
    inks = theme.accent, theme.good, theme.info, theme.bad
    for y in range(size.height * 2 // 3):
        for x in range(size.width):
            if (pick := int(noise(x, y) * 4000)) < 120 * (1 - y / size.height):
                canvas.put(x, y, _CONFETTI[pick % len(_CONFETTI)], inks[pick // 7 % len(inks)])
    parts = [_podium(table, scorers, size, look)]
    if len(scorers) == 1 or scorers[1].rank > 1:
        name, spare = scorers[0].competitor.name, size.height - parts[0].height - 3
        wins = [Span(f"{STAR} wins {table.tournament.name} {STAR}", theme.text, style=BOLD)]
        verdict = _text([wins], look)
        parts = [_headline(name, Size(size.width - 2, min(spare, 10)), look), verdict, *parts]
    else:
        parts.insert(0, verdict)
    if sum(part.height + 1 for part in parts) + len(_PLAIN_CUP) <= size.height:
        parts.insert(0, _cup(look))
    return _stacked(parts, canvas)


def _cup(look: Look) -> Canvas:
    gold = look.color(GOLD)
    if not look.blocks:
        lines = [[Span(line, gold, style=BOLD)] for line in _PLAIN_CUP]
        return Canvas.of(lines, max(map(len, _PLAIN_CUP)), len(lines), look.theme.back)
    canvas = Canvas(len(_CUP[0]), len(_CUP) // 2, look.theme.back)
    shine = 0xFFF2B8 if look.sculpted else gold
    pixel_art(canvas, 0, 0, _CUP, {"#": gold, "+": shine, "o": darker(gold, 0.25)})
    return canvas


def _podium(table: Crosstable, best: list[Placing], size: Size, look: Look) -> Canvas:
    """The winner is in the middle. Those who share a rank stand equally high."""
    theme, width = look.theme, min(_WIDEST_STEP, size.width // 3)
    rise = 2 if size.height >= 36 else 1
    canvas = Canvas(len(best) * width, 3 + 3 * rise, theme.back)
    for place, placing in enumerate([*best[1:2], best[0], *best[2:]]):
        step = Canvas(width - 1, 3 + (4 - placing.rank) * rise, theme.back)
        marks = [bot_mark(look)] * placing.competitor.is_bot
        name = short_name(table.names[placing.competitor.owner], step.width - width_of(marks))
        step.centered(0, [Span(name, theme.text, style=BOLD), *marks])
        metal = look.color((GOLD, _SILVER, _BRONZE)[placing.rank - 1])
        total = points(placing.points, unicode=look.terminal.unicode)
        unit = "points" if placing.points > 1 else "point"
        words = {1: ("1st", "2nd", "3rd")[placing.rank - 1], 2: f"{total} {unit}"}
        for y in range(1, step.height):
            step.line(0, y, [highlighted(words.get(y, "").center(step.width), metal)])
        canvas.paste(place * width, canvas.height - step.height, step)
    return canvas
