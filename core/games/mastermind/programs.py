"""Mastermind as a bot sees it, `get_next_guess(history, pegs, colors)`, and as the arena does."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from core.bots import svg
from core.bots.interface import BotInterface
from core.bots.java import Java
from core.bots.language import Python
from core.bots.relay import Relay
from core.bots.seating import Programs
from core.games.mastermind.pegs import INITIALS
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import Challenge, PegBoard, Phase, Word
from core.model.match import Match
from core.workers.thinking import Control

_TRAY = "#efe7da"
_PAINTS = {
    "r": "#f97066",
    "o": "#fdb022",
    "y": "#feee95",
    "g": "#6ce9a6",
    "b": "#84caff",
    "i": "#8098f9",
    "v": "#d6a4fb",
    "w": "#ffffff",
    "p": "#fda7d4",
    "c": "#67e3f9",
}


def _history(board: PegBoard) -> list[tuple[str, int, int]]:
    return [(str(guess), *feedback) for guess, feedback in board.rows]


def _arguments(board: PegBoard) -> list[object]:
    return [_history(board), board.rules.pegs, INITIALS[: board.rules.colors]]


def _in_columns(history: list[tuple[str, int, int]], pegs: int, colors: str) -> list[object]:
    """Java has no tuples, and three arrays spare a student a class of ours."""
    return [*([row[column] for row in history] for column in range(3)), pegs, colors]


def _all_but_guessing(board: PegBoard, rng: Random) -> str | None:
    """A bot only guesses, and only while some code fits the marks that it was given."""
    if board.in_setup:
        return str(board.rules.random_code(rng))
    if board.kept and not (codes := all_codes(board.rules)).fitting(*board.rows):
        return str(Challenge(smallest_conflict(codes, board.rows, Control())))
    return Word.CONCEDE.value if board.phase is Phase.CHECKING else None


def _diagram(board: PegBoard) -> str:
    rows = (
        f"{number:>2}  {guess}  {exact} exact, {misplaced} misplaced"
        for number, (guess, exact, misplaced) in enumerate(_history(board), 1)
    )
    heading = "The guesses so far:" if board.rows else "No guesses so far."
    colors = INITIALS[: board.rules.colors]
    return "\n".join([heading, *rows, f'pegs = {board.rules.pegs}, colors = "{colors}"'])


def _svg(board: PegBoard, played: str, better: str) -> str:
    rows = len(board.rows) + len([code for code in (played, better) if code])
    shapes = _shapes(board, played, better)
    return svg.picture(1.5 * board.rules.pegs + 2, 1.2 * rows + 0.5, _TRAY, shapes, "The guesses")


def _shapes(board: PegBoard, played: str, better: str) -> Iterator[str]:
    pegs, y = board.rules.pegs, 0.85
    for number, (guess, exact, misplaced) in enumerate(_history(board), 1):
        yield svg.label(0.55, y, number)
        yield from _pegs(guess, y)
        for place, fill in enumerate([svg.INK] * exact + ["#ffffff"] * misplaced):
            yield svg.disc(pegs + 1.7 + place / 2, y, 0.18, fill)
        y += 1.2
    for code, ink in ((played, svg.PLAYED), (better, svg.BETTER)):
        if code:
            yield svg.box(0.95, y - 0.52, pegs + 0.1, 1.04, "none", ink)
            yield from _pegs(code, y)
            y += 1.2


def _pegs(code: str, y: float) -> Iterator[str]:
    for slot, initial in enumerate(code):
        yield svg.disc(slot + 1.5, y, 0.4, _PAINTS[initial]) + svg.label(slot + 1.5, y, initial)


_JAVA = Java(
    "MastermindAI",
    "getNextGuess",
    "String[] guesses, int[] exact, int[] misplaced, int pegs, String colors",
    arrange=_in_columns,
)


def _as_if_kept(match: Match) -> list[str]:
    """The moves of a game whose maker keeps the code in mind, and marks each guess."""
    board = match.position
    assert isinstance(board, PegBoard)
    return [Word.KEEP.value, *(str(part) for row in board.rows for part in row)]


_RELAY: Relay[PegBoard] = Relay(
    moves=_as_if_kept,
    position=lambda board: {"history": _history(board), "colors": INITIALS[: board.rules.colors]},
    choices=lambda board: [Word.CONCEDE] if board.phase is Phase.CHECKING else [],
)
BOTS = BotInterface(
    languages=(Python("get_next_guess", "history, pegs, colors"), _JAVA),
    arguments=_arguments,
    diagram=_diagram,
    example="goro",
    advice="A guess is one string, with a letter of `colors` for each peg.",
    handout=Path(__file__).with_name("handout"),
    move_for_it=_all_but_guessing,
    has_secret=True,
)
PROGRAMS = Programs(
    BOTS, lambda board, rng: (str(board.rules.random_code(rng)),), _svg, relay=_RELAY
)
