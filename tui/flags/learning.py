"""The flags of `learn`, `practice` and `puzzle`. These functions start nothing."""

from typing import Annotated, NamedTuple

import typer

from core.catalog import GAMES
from core.learning.collection import read_collection
from core.learning.lessons import lesson_named, read_lessons
from core.learning.requests import DaysPuzzle, Lessons, PracticeRequest, SeriesRequest
from core.model.game import BadOption, require_range
from core.model.text import folded
from tui.drawing.terminal import Graphics
from tui.flags.common import Ascii, DateFlag, GraphicsFlag, Json, Plain, read_date

_COUNTS = range(1, 1001)
_RATINGS = range(4001)

_GAME = typer.Argument(metavar="|".join(GAMES), autocompletion=lambda: list(GAMES))


class Asked(NamedTuple):
    request: SeriesRequest
    as_json: bool
    ascii: bool
    graphics: Graphics | None
    plain: bool


def puzzle(
    game: Annotated[str, _GAME],
    date: DateFlag = None,
    as_json: Json = False,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> Asked:
    """The daily puzzle. It is the same for everyone, and harder through the week.

    \b
    Examples:
      parlour puzzle omok
      parlour puzzle chomp --date 2026-12-25 --json
    """
    request = DaysPuzzle(GAMES.named(folded(game)).name, read_date(date))
    return Asked(request, as_json, ascii, graphics, plain)


def learn(
    game: Annotated[str | None, _GAME] = None,
    lesson: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start this lesson, by name or number.")
    ] = None,
    as_json: Json = False,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> Asked:
    """Short lessons on the real board, from the rules to real technique.

    \b
    Examples:
      parlour learn
      parlour learn omok --lesson open-three
      parlour learn chomp --json
    """
    request = Lessons()
    if game is not None:
        spec = GAMES.named(folded(game))
        lessons = read_lessons(spec.teaching)
        request = Lessons(spec.name, None if lesson is None else lesson_named(lessons, lesson))
    elif lesson is not None:
        raise BadOption("--lesson needs a game, as in: learn omok --lesson 3")
    return Asked(request, as_json, ascii, graphics, plain)


def practice(
    game: Annotated[str, _GAME],
    rating: Annotated[
        int | None, typer.Option(help="Puzzles near this rating, instead of near yours.")
    ] = None,
    theme: Annotated[str, typer.Option(metavar="NAME", help="Only those of one theme.")] = "",
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same puzzles.")] = None,
    count: Annotated[
        int | None, typer.Option(help="How many, up to 1000. With --json, 1 unless given.")
    ] = None,
    streak: Annotated[
        bool, typer.Option("--streak", help="Harder and harder, until your first miss.")
    ] = False,
    as_json: Json = False,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> Asked:
    """Puzzles near your rating, in sets of ten. Those that you miss come back.

    They keep to the rules and themes that you have met, unless you give a rating, theme or seed.

    \b
    Examples:
      parlour practice omok
      parlour practice mastermind --streak
      parlour practice omok --theme defense --rating 1400
      parlour practice chomp --seed 7 --count 10 --json
    """
    spec = GAMES.named(folded(game))
    if count is not None:
        require_range("The count", count, _COUNTS)
    if rating is not None:
        require_range("The rating", rating, _RATINGS)
    read_collection(spec.teaching).about(theme)  # A wrong theme is refused before a screen opens.
    request = PracticeRequest(spec.name, rating, theme, seed, count, streak)
    return Asked(request, as_json, ascii, graphics, plain)
