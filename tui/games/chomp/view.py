"""The cookie as it is shown, with its cursor."""

from core.games.chomp.coach.aids import Insight
from core.games.chomp.rules import POISON, Cookie
from core.games.chomp.treats import Treat
from core.model.grid import Point
from core.model.text import listed
from tui.boards.grid import GridView, Scale, Window
from tui.drawing.canvas import BOLD, SAME, Canvas, Line, Span
from tui.drawing.color import blend
from tui.drawing.prose import paragraph
from tui.drawing.theme import Look
from tui.games.chomp import art

_LINE_LENGTH = 4


class ChompView(GridView[Cookie]):
    def __init__(self, position: Cookie) -> None:
        rules = position.rules
        super().__init__(position, rules.rows, rules.cols, Point(rules.rows, rules.cols))
        self._painted: tuple[object, Canvas] | None = None
        self.go_to(self.cursor)

    def show(self, position: Cookie) -> None:
        super().show(position)
        self.go_to(self.cursor)

    def offer(self, move: str) -> None:
        super().offer(move)
        self.go_to(self.position.parse(move))

    def go_to(self, point: Point) -> None:
        """The cursor stays on the cookie: on the nearest cell that is left."""
        if self.position.has(point):
            self.cursor = point
        elif cells := self.position.cells():
            self.cursor = min(
                reversed(cells), key=lambda c: abs(c.row - point.row) + abs(c.col - point.col)
            )

    def step(self, down: int, across: int) -> None:
        lengths, (row, col) = self.position.lengths, self.cursor
        if lengths[0]:
            row = min(max(row + down, 1), sum(length > 0 for length in lengths))
            self.cursor = Point(row, min(max(col + across, 1), lengths[row - 1]))

    def focus(self) -> Point:
        return self.cursor if self.steerable else self.position.last_bite or POISON

    def scales(self, look: Look) -> tuple[Scale, ...]:
        return art.HUGE, art.LARGE, art.ROOMY, art.TIGHT

    def read(self, typed: str) -> str:
        return str(self.position.rules.read(typed))

    def label(self, move: str) -> str:
        return self.position.rules.label(self.position.parse(move))

    def draw(self, window: Window, look: Look) -> Canvas:
        cookie, theme = self.position, look.theme
        scene = (cookie, window, look, self.arrival)
        if self._painted is None or self._painted[0] != scene:
            self._painted = scene, art.paint(*scene)
            window.number(self._painted[1], cookie.rules.origin, theme.muted)
        canvas = self._painted[1].copy()
        if self.steerable and self.my_turn:
            art.shade(canvas, cookie, window, self.cursor, look)
        winning = self.insight.winning if self.aids and isinstance(self.insight, Insight) else ()
        for number, move in enumerate(self.advice[1:_LINE_LENGTH], 2):
            if window.shows(cell := cookie.parse(move)):
                art.mark(canvas, window, cell, str(number), blend(theme.advice, theme.dough, 0.5))
        for cell in filter(window.shows, (*winning, *map(cookie.parse, self.advice[:1]))):
            art.mark(canvas, window, cell, "★" if look.terminal.unicode else "!", theme.advice)
        if self.steerable:
            (row, col), shift = self.cursor, cookie.rules.origin - 1
            art.cursor(canvas, window, self.cursor, look)
            window.number_row(canvas, row, row + shift, theme.accent, BOLD)
            window.number_col(canvas, col, col + shift, theme.accent, BOLD)
        return canvas

    def tally(self, seat: int) -> str:
        return f"{self.position.scores[seat]} pts" if self.position.rules.treats else ""

    def status(self, width: int, look: Look) -> list[Line]:
        lines = [self._bite_line(width, look)] if self.steerable else []
        if self.position.rules.treats:
            lines += self._legend(width, look)
        if self.aids and isinstance(self.insight, Insight):
            lines += paragraph(self._winning_bites(self.insight), width, look.theme.info)
        return lines

    def _bite_line(self, width: int, look: Look) -> Line:
        cookie, theme = self.position, look.theme
        worth = f" for {cookie.worth_of(self.cursor):+}" if cookie.rules.treats else ""
        return [
            Span("Bite " if width > 26 or not worth else "", theme.muted),
            Span(cookie.rules.label(self.cursor), theme.text, style=BOLD),
            Span(f" eats {cookie.size_of(self.cursor)}{worth}", theme.muted),
        ]

    def _legend(self, width: int, look: Look) -> list[Line]:
        entries = []
        for treat in Treat:
            span = art.treat_span(treat, look)
            chip = span._replace(text=f" {span.text} ", back=look.theme.dough or SAME)
            name = f"{treat.name.lower():8}" if width >= 32 else ""
            entries.append([chip, Span(f" {name}{treat.value:<+4}", look.theme.muted)])
        return [entries[0] + entries[1], entries[2] + entries[3]]

    def _winning_bites(self, insight: Insight) -> str:
        if insight.winning:
            return f"Winning: {listed(map(self.position.rules.label, insight.winning[:6]), 'or')}"
        return "No bite wins against best play." if insight.proved else "Too big to solve yet."
