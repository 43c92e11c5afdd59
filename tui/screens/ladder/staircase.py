"""Draws the opponents, each on a step above the last."""

from typing import NamedTuple

from core.model.players import LEVELS
from core.progress.ladder import OPPONENTS
from tui.drawing import portraits
from tui.drawing.canvas import BOLD, Canvas, Span
from tui.drawing.portraits import Mood, portrait
from tui.drawing.prose import paragraph
from tui.drawing.shapes import STAR, highlighted, pixel_art
from tui.drawing.theme import Look

_STEP_WIDTHS = portraits.WIDTH + 1, 15
"""The least and the most."""
_STEP_HEIGHT = portraits.HEIGHT + 2
"""A face, its name, and how the player stands with it."""
_STEEPEST = 2
_CROWN = ("y...y...y", "yy.yyy.yy", "yyyyyyyyy", "yryybyyry")


class Staircase(NamedTuple):
    beaten: int
    chosen: int
    heading: str
    greeting: str
    """What the chosen opponent says."""

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        """A click on a step means its level."""
        canvas = Canvas(width, height, look.theme.back)
        if width < len(LEVELS) * _STEP_WIDTHS[0]:
            self._in_two_flights(canvas, look)
            return canvas
        across = min(width // len(LEVELS), _STEP_WIDTHS[1])
        rise = max(0, min((height - _STEP_HEIGHT) // (len(LEVELS) - 1), _STEEPEST))
        left = (width - across * len(LEVELS)) // 2
        for index, level in enumerate(LEVELS):
            step = self._step(level, across, _STEP_HEIGHT + index * rise, look)
            canvas.paste(left + index * across, height - step.height, step)
        if rise:
            top = height - _STEP_HEIGHT - rise * (len(LEVELS) - 1)
            self._introduce(canvas, left + 1, top, look, large=rise > 1)
        return canvas

    def _in_two_flights(self, canvas: Canvas, look: Look) -> None:
        """Without the height for both, only the one with the chosen opponent is drawn."""
        flights = [LEVELS[4:], LEVELS[:4]]
        if canvas.height < 2 * _STEP_HEIGHT:
            flights = [flight for flight in flights if self.chosen in flight]
        across, top = canvas.width // 4, canvas.height - len(flights) * _STEP_HEIGHT
        for row, flight in enumerate(flights):
            for index, level in enumerate(flight):
                step = self._step(level, across, _STEP_HEIGHT, look)
                canvas.paste(index * across, top + row * _STEP_HEIGHT, step)

    def _step(self, level: int, width: int, height: int, look: Look) -> Canvas:
        theme, opponent = look.theme, OPPONENTS[level]
        canvas, top = Canvas(width, height, theme.back), portraits.HEIGHT
        is_chosen, is_beaten, is_next = (
            level == self.chosen,
            level <= self.beaten,
            level == self.beaten + 1,
        )
        mood = Mood.GLAD if is_chosen else Mood.CALM
        in_shadow = not (is_chosen or is_beaten or is_next)
        face = portrait(opponent.animal, theme.back, look, mood, in_shadow=in_shadow)
        canvas.paste((width - face.width) // 2, 0, face)
        inner = width - 1
        canvas.fill(0, top, inner, height - top, theme.raised if is_beaten else theme.card)
        if not look.sculpted:
            for y in range(top + 2, height):
                canvas.text(0, y, f"|{'-' * (inner - 2)}|", theme.faint)
        name = opponent.name.center(inner)
        if is_chosen:
            canvas.line(0, top, [highlighted(name, theme.accent)])
        else:
            canvas.text(0, top, name, theme.muted if in_shadow else theme.text, style=BOLD)
        if is_beaten:
            canvas.text(0, top + 1, f"{STAR} beaten".center(inner), theme.good)
        elif is_next:
            canvas.text(0, top + 1, "▸ next".center(inner), theme.accent, style=BOLD)
        else:
            canvas.text(0, top + 1, f"level {level}".center(inner), theme.muted)
        canvas.target(0, 0, width, height, level)
        return canvas

    def _introduce(self, canvas: Canvas, x: int, y: int, look: Look, *, large: bool) -> None:
        """In the room above the lowest steps."""
        theme = look.theme
        if large and look.sculpted:
            face = portrait(OPPONENTS[self.chosen].animal, theme.back, look, scale=2)
            canvas.paste(x, y, face)
            x += face.width + 3
        if self.beaten == LEVELS[-1] and look.sculpted:
            pixel_art(
                canvas, x, 2 * y, _CROWN, {"y": theme.accent, "r": theme.bad, "b": theme.info}
            )
            canvas.text(x + len(_CROWN[0]) + 2, y + 1, self.heading, theme.accent, style=BOLD)
            y += 1
        else:
            canvas.text(x, y, self.heading, theme.accent, style=BOLD)
        speaker = Span(f"{OPPONENTS[self.chosen].name}:", theme.muted)
        said = [[speaker], *paragraph(f'"{self.greeting}"', 28, theme.text)]
        for row, line in enumerate(said if large else said[1:], y + 2):
            canvas.line(x, row, line)
