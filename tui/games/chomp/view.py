"""The cookie as it is shown, with its cursor."""

from core.games.chomp.aids import Insight
from core.games.chomp.rules import POISON, Cookie, Treat
from core.model.grid import Point
from core.model.remark import Coordinates, say, series_of
from core.model.text import counted
from tui.drawing.boards.grid import GridView
from tui.drawing.boards.marks import Mark, Tone
from tui.drawing.boards.window import Spacing, Window
from tui.drawing.canvas import BOLD, SAME, Canvas, Line, Span
from tui.drawing.color import Color
from tui.drawing.picture import Picture
from tui.drawing.prose import paragraph
from tui.drawing.shapes import STAR
from tui.drawing.theme import Look
from tui.games.chomp import art, colors
from tui.games.chomp.scene import Scene

_LINE_LENGTH = 6
_LARGE_SIDE = 10


class ChompView(GridView[Cookie]):
    def __init__(self, position: Cookie) -> None:
        rules = position.rules
        super().__init__(position, rules.rows, rules.cols, Point(rules.rows, rules.cols))
        self.go_to(self.cursor)

    def show(self, position: Cookie) -> None:
        super().show(position)
        self.go_to(self.cursor)

    def offer(self, move: str) -> None:
        super().offer(move)
        self.go_to(self.position.parse(move))

    def go_to(self, point: Point) -> None:
        """The cursor stays on the cookie: on the nearest cell left, and on the poison last."""
        if self.position.has(point):
            self.cursor = point
        else:
            cells = [cell for cell in self.position.cells() if cell != POISON] or [POISON]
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

    def spacings(self, look: Look) -> tuple[Spacing, ...]:
        return art.SPACINGS

    def bare_spacings(self) -> tuple[Spacing, ...]:
        return art.BARE

    def pixels(self, look: Look) -> tuple[Color, dict[Point, Color]] | None:
        """Only a large cookie is better off as pixels than as fewer boards."""
        cookie = self.position
        if max(self.rows, self.cols) < _LARGE_SIDE:
            return None
        points = dict.fromkeys(cookie.cells(), look.color(colors.DOUGH))
        points |= {POISON: look.color(colors.PURPLE)}
        if cookie.last_bite:
            points[cookie.last_bite] = look.color(colors.RIM)
        return look.color(colors.TRAY), points

    def read(self, typed: str) -> str:
        return str(self.position.rules.read(typed))

    def warning(self, move: str) -> str:
        is_needless = move == str(POISON) and sum(self.position.lengths) > 1
        return "That is the poison, and it ends the game. Eat it?" if is_needless else ""

    @property
    def coordinates(self) -> Coordinates:
        return Coordinates(self.position.rules.origin)

    def draw(self, window: Window, look: Look) -> Canvas:
        scene = self._scene()
        canvas = art.draw(scene, window, look).copy()
        if self.steerable:
            art.cursor(canvas, scene, window, look, self.cursor, biting=self.my_turn)
        return canvas

    def picture(self, window: Window, look: Look) -> Picture:
        from tui.games.chomp import picture  # Pillow and NumPy load only where pictures are shown.

        scene = self._scene()
        board = picture.draw(scene, window, look)
        if not self.steerable:
            return board
        return board.plus(picture.cursor(scene, window, look, self.cursor, biting=self.my_turn))

    def _scene(self) -> Scene:
        cookie = self.position
        line = list(map(cookie.parse, self.advice[:_LINE_LENGTH]))
        winning = self.insight.winning if self.aids and isinstance(self.insight, Insight) else ()
        marks = (
            *(Mark(cell, str(number)) for number, cell in enumerate(line[1:], 2)),
            *(Mark(cell, STAR, Tone.GOOD) for cell in (*winning, *line[:1])),
            *self.marks,
        )
        return Scene(cookie, tuple({mark.point: mark for mark in marks}.values()), self.arrival)

    def tally(self, seat: int) -> str:
        return counted(self.position.scores[seat], "point") if self.position.rules.treats else ""

    def status(self, width: int, look: Look) -> list[Line]:
        lines = [self._bite_line(width, look)] if self.steerable else []
        if self.position.rules.treats:
            lines += self._legend(width, look)
        if self.aids and isinstance(self.insight, Insight):
            lines += paragraph(self._winning_bites(self.insight), width, look.theme.info)
        return lines

    def _bite_line(self, width: int, look: Look) -> Line:
        cookie, theme = self.position, look.theme
        size, is_wide = cookie.size_of(self.cursor), width > 30
        if cookie.rules.treats:
            worth = cookie.worth_of(self.cursor)
            points = counted(abs(worth), "point")
            does = f"{'wins' if worth > 0 else 'costs'} {points}" if worth else "wins nothing"
            does = f"eats {size}, {does}" if width > 35 else does
        elif self.cursor == POISON:
            does = "eats the poison"
        else:
            does = f"eats {counted(size, 'cell') if is_wide else size}"
        return [
            Span("Bite " if width > 25 or not cookie.rules.treats else "", theme.muted),
            Span(self.label(str(self.cursor)), theme.text, style=BOLD),
            Span(f" {does}", theme.muted),
        ]

    def _legend(self, width: int, look: Look) -> list[Line]:
        entries = []
        for treat in Treat:
            span = art.treat_span(treat, look)
            chip = span._replace(text=f" {span.text} ", back=look.color(colors.DOUGH) or SAME)
            name = f"{treat.name.lower():8}" if width >= 32 else ""
            entries.append([chip, Span(f" {name}{treat.value:<+4}", look.theme.muted)])
        return [entries[0] + entries[1], entries[2] + entries[3]]

    def _winning_bites(self, insight: Insight) -> str:
        if insight.winning:
            bites = series_of(insight.winning[:6], "or")
            return self.reader().text(say("A bite at {} wins.", bites))
        if insight.proved:
            return "Every bite has a winning answer."
        return "The cookie is still too big to tell who wins."
