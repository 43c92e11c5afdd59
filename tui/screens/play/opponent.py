"""Introduces the computer's level as an opponent: its face, its name, and how it plays."""

from typing import NamedTuple

from textual.geometry import Size

from core.catalog import GAMES
from core.model.players import Computer
from core.progress.ladder import OPPONENTS
from tui.drawing import portraits
from tui.drawing.canvas import BOLD, Canvas, Line, Span, width_of
from tui.drawing.color import Color
from tui.drawing.prose import paragraph
from tui.drawing.theme import Look
from tui.settings.preferences import Setup
from tui.widgets.painted import Painted

_BESIDE = portraits.WIDTH + 2
_USUAL_WIDTH = 54
_LEAST_BESIDE = 14
"""With less room than this beside the face, the line on how it plays goes under it."""


def dare_of(setup: Setup) -> str:
    """What it takes to beat the computer's level, in a game where that only sets the secret."""
    dare, start = GAMES[setup.rules.name].ladder.dare, setup.rules.start(0)
    sets_the_secret = start.in_setup and isinstance(setup.players[start.turn], Computer)
    return dare(setup.rules, setup.level) if dare and setup.level and sets_the_secret else ""


class Introduction(NamedTuple):
    level: int
    manner: str

    @classmethod
    def of(cls, setup: Setup) -> "Introduction | None":
        """Only one person against the computer has an opponent."""
        if not (level := setup.level):
            return None
        if dare := dare_of(setup):
            return cls(level, f"Dares you to {dare}.")
        return cls(level, GAMES[setup.rules.name].ladder.manners.get(level, ""))

    def in_a_line(self, look: Look) -> Line:
        name = Span(f"{OPPONENTS[self.level]}  ", look.theme.text, style=BOLD)
        return [name, Span(self.manner, look.theme.muted)]

    def with_face(self, width: int, back: Color, look: Look) -> Canvas:
        """As wide and as tall as it needs to be."""
        opponent, theme, room = OPPONENTS[self.level], look.theme, width - _BESIDE
        if room >= _LEAST_BESIDE:
            beside = paragraph(str(opponent), room, theme.text, BOLD)
            beside, under = beside + paragraph(self.manner, room, theme.muted), []
        else:
            beside = [[Span(opponent.name, theme.text, style=BOLD)]]
            beside.append([Span(f"level {self.level}", theme.muted)])
            under = paragraph(self.manner, width, theme.muted)
        needed = max([_BESIDE + max(map(width_of, beside)), *map(width_of, under)])
        canvas = Canvas(needed, max(portraits.HEIGHT, len(beside)) + len(under), back)
        canvas.paste(0, 0, portraits.portrait(opponent.animal, back, look))
        for y, line in enumerate(beside, max(0, portraits.HEIGHT - len(beside)) // 2):
            canvas.line(_BESIDE, y, line)
        for y, line in enumerate(under, portraits.HEIGHT):
            canvas.line(0, y, line)
        return canvas


class OpponentBox(Painted):
    """For a game's panel."""

    def __init__(self, introduction: Introduction) -> None:
        super().__init__(self._paint)
        self._introduction = introduction

    def _drawn(self, width: int) -> Canvas:
        return self._introduction.with_face(width, self.look.theme.card, self.look)

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        canvas = Canvas(width, height, look.theme.card)
        canvas.paste(0, 0, self._drawn(width))
        return canvas

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._drawn(width).height if width else 0


def paint_centered(setup: Setup, width: int, height: int, look: Look) -> Canvas:
    """For the home screen. Without room for the face, it is one line."""
    canvas, introduction = Canvas(width, height, look.theme.back), Introduction.of(setup)
    if introduction and height >= portraits.HEIGHT:
        drawn = introduction.with_face(width, look.theme.back, look)
        canvas.paste(max(0, width - _USUAL_WIDTH) // 2, 0, drawn)
    elif introduction:
        canvas.centered(0, introduction.in_a_line(look))
    return canvas
