"""The Omok board as it is shown, with its cursor."""

import re
from itertools import accumulate

from core.games.omok.aids import Insight
from core.games.omok.geometry import TRANSPOSED, inverse, symmetries
from core.games.omok.opening_rules import OFFER, Choice, Duty, is_choice
from core.games.omok.renju_openings import opening_name
from core.games.omok.rules import Board, Pass
from core.games.omok.shapes import Stone
from core.model.grid import Point, read_pair
from core.model.remark import Coordinates, say, spaced
from core.model.text import folded
from core.workers.thinking import Value
from tui.drawing.boards.grid import GridView
from tui.drawing.boards.window import Spacing, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, Canvas, Line, Span
from tui.drawing.color import Color, blend, darker
from tui.drawing.picture import Picture
from tui.drawing.prose import paragraph
from tui.drawing.theme import LAST, Look
from tui.games.omok import art, colors, opening_words
from tui.games.omok.scene import ADVICE_LENGTH, Scene

_LINES_FOR_A_BAN = 2
_WORD_AND_VALUE = re.compile(r"((?:offer|fifths):\S+)")


class _TurnedNumbers(Coordinates, frozen=True):
    """For the edges of a turned board. They turn with it, so every point keeps its name."""

    size: int = 0
    back: int = 0
    """The symmetry from the window to the board."""

    def row(self, row: int) -> str:
        return self._of_line(Point(row, 1), Point(row, 2))

    def column(self, col: int) -> str:
        return self._of_line(Point(1, col), Point(2, col))

    def _of_line(self, *shown: Point) -> str:
        one, other = (symmetries(point, self.size)[self.back] for point in shown)
        return super().row(one.row) if one.row == other.row else super().column(one.col)


class OmokView(GridView[Board]):
    def __init__(self, position: Board) -> None:
        size = position.rules.size
        super().__init__(position, size, size, position.rules.center)
        self.symmetry = 0
        """How the board is turned or mirrored."""
        self._steered_in: Board | None = None
        self._choice = 0
        """Which of an opening's choices the arrows are on."""
        self._swapped = False

    def show(self, position: Board) -> None:
        if (before := self.position) != position:
            self._choice = 0
            self._swapped = Choice.SWAP in before.choices and before.play(Choice.SWAP) == position
        super().show(position)
        if (offers := self._offers_to_keep()) and self.cursor not in offers:
            self.go_to(offers[0])

    def _offers_to_keep(self) -> list[Point]:
        """In reading order, which is how the arrows go through them."""
        return sorted(self.position.offers) if self.position.duty is Duty.KEEP else []

    def step(self, down: int, across: int) -> None:
        onward = 1 if down + across > 0 else -1
        if self.choosing:
            self._choice = (self._choice + onward) % len(self.position.choices)
        elif offers := self._offers_to_keep():
            at = offers.index(self.cursor) if self.cursor in offers else 0
            self.go_to(offers[(at + onward) % len(offers)])
        else:
            # On a board of size -1, a flip only changes the sign, which suits a direction.
            super().step(*symmetries(Point(down, across), -1)[inverse(self.symmetry)])
        self._steered_in = self.position

    def offer(self, move: str) -> None:
        super().offer(move)
        self.point_at(move)

    def point_at(self, move: str) -> None:
        if move in self.position.choices:
            self._choice = self.position.choices.index(move)
        super().point_at(move.removeprefix(OFFER))

    def chosen(self) -> str:
        """The move that Enter makes."""
        if self.choosing:
            return str(self.position.choices[self._choice])
        return self._move_at(str(self.cursor))

    def _move_at(self, move: str) -> str:
        """A point that is chosen while fifth moves are due is offered."""
        is_offer = self.position.duty is Duty.OFFER and read_pair(move)
        return OFFER + move if is_offer else move

    def spacings(self, look: Look) -> tuple[Spacing, ...]:
        is_wordy = self.numbers or any(len(mark.label) > 2 for mark in self.marks)
        return art.spacings(is_wordy=is_wordy)

    def bare_spacings(self) -> tuple[Spacing, ...]:
        return art.BARE

    def pixels(self, look: Look) -> tuple[Color, dict[Point, Color]]:
        board, inks = self.position, [art.stone_color(stone, look) for stone in Stone]
        points = {point: inks[stone] for point, stone in board.stones.items()}
        for point in board.five or board.placed[-1:]:
            points[point] = blend(points[point], look.color(LAST), 0.6)
        kaya, side = look.color(colors.KAYA), range(1, self.rows + 1)
        # Checks take the place of the lines, and tell one stone from the next.
        checks = (Point(row, col) for row in side for col in side if (row + col) % 2)
        for point in checks if look.textured else ():
            points[point] = blend(points.get(point, kaya), look.color(colors.SIDE), 0.18)
        return kaya, points

    def read(self, typed: str) -> str:
        """A move is read even before its turn, as a line may go past an opening's choice."""
        rules = self.position.rules
        if folded(typed) == Pass.PASS:
            return Pass.PASS
        return str(rules.read_choice(typed) or rules.read_point(typed))

    def split(self, typed: str) -> list[str]:
        moves: list[str] = []
        for index, part in enumerate(_WORD_AND_VALUE.split(typed)):
            found = [part] if index % 2 else super().split(part)
            if not found and part.strip(" ,;"):
                return []
            moves += found
        return moves

    def read_line(self, typed: str) -> list[str]:
        moves = super().read_line(typed)
        due = self.position.offers_due
        return [*map(self._move_at, moves[:due]), *moves[due:]]

    @property
    def coordinates(self) -> Coordinates:
        return Coordinates(lettered_rows=self.rows if self.letters else 0)

    def opening_name(self) -> str:
        return opening_name(self.position)

    def focus(self) -> Point:
        placed = self.position.placed
        point = placed[-1] if placed and not self.steerable else self.cursor
        return symmetries(point, self.rows)[self.symmetry]

    def point_under(self, shown: Point) -> Point:
        return symmetries(shown, self.rows)[inverse(self.symmetry)]

    @property
    def edge_numbers(self) -> Coordinates:
        if not self.symmetry:
            return self.coordinates
        lettered_rows = self.coordinates.lettered_rows
        return _TurnedNumbers(1, lettered_rows, self.rows, inverse(self.symmetry))

    def draw(self, window: Window, look: Look) -> Canvas:
        scene = self._scene()
        canvas = art.draw(scene, window, look).copy()
        if self.steerable and not self.choosing:
            art.cursor(canvas, scene, window, look, self.cursor, holding=self.my_turn)
        return canvas

    def picture(self, window: Window, look: Look) -> Picture:
        from tui.games.omok import picture  # Pillow and NumPy load only where pictures are shown.

        scene = self._scene()
        board = picture.draw(scene, window, look)
        if not self.steerable or self.choosing:
            return board
        return board.plus(picture.cursor(scene, window, look, self.cursor, holding=self.my_turn))

    def _scene(self) -> Scene:
        board = self.position
        preview = self.previews.get(str(self.cursor), ()) if self._steered_in is board else ()
        line = (move.removeprefix(OFFER) for move in preview or self.advice)
        advice = tuple(Point(*pair) for pair in map(read_pair, line) if pair)
        marks = tuple(
            mark for mark in self.marks if not preview or mark.point not in advice[1:ADVICE_LENGTH]
        )
        # In a review there is no cursor, and the advice is for the move just played.
        advised = board.color if self.steerable else board.color.other
        arrival = self.arrival if board.five else 1
        return Scene(
            board, self.numbers, self.aids, advice, advised, marks, arrival, self.is_set_up
        )._replace(symmetry=self.symmetry)

    @property
    def choosing(self) -> bool:
        """Whether the player has an opening's choice to make, and no stone to place."""
        return bool(self.position.choices) and self.my_turn and self.steerable

    def click(self, target: object, x: float, y: float) -> str | None:
        point = None if self.choosing else super().click(target, x, y)
        return point and self._move_at(point)

    def is_listed(self, move: str) -> bool:
        return not is_choice(move)

    @property
    def counts_unlisted_moves(self) -> bool:
        return self.position.is_numbered(Choice.SWAP)

    def badge(self, seat: int, look: Look) -> Span:
        if self.position.black_seat is None:
            return Span(" ? ", look.theme.muted)
        stone = art.stone_span(Stone(seat ^ self.position.black_seat), look)
        back = look.color(colors.KAYA) if stone.back == SAME else stone.back
        return stone._replace(text=f" {stone.text} ", back=back if look.colored else SAME)

    def status(self, width: int, look: Look) -> list[Line]:
        lines = self._opening(width, look)
        if self.choosing:
            lines += self._choices(width, look)
        elif self.steerable:
            lines += [self._cursor_line(look), *self._ban(width, look)]
        if self.symmetry & TRANSPOSED and not self.letters:
            lines += paragraph("Turned: rows are numbered along the top.", width, look.theme.muted)
        if self.aids and isinstance(self.insight, Insight):
            lines += self._evaluation(self.insight, width, look)
        return lines

    def _ban(self, width: int, look: Look) -> list[Line]:
        """Its room is kept while any point is forbidden, so a step doesn't shift the panel."""
        board = self.position
        ban = board.forbidden.get(self.cursor)
        reason = f"Forbidden to {board.color.label}: {ban}." if ban else ""
        lines = paragraph(reason, width, look.theme.bad)
        return lines + [[]] * (_LINES_FOR_A_BAN - len(lines)) if board.forbidden else []

    def _cursor_line(self, look: Look) -> Line:
        theme = look.theme
        cursor = self.label(str(self.cursor)).ljust(6)
        line = [Span("Cursor ", theme.muted), Span(cursor, theme.text, style=BOLD)]
        if last := self._scene().latest:
            line += [Span("last ", theme.muted), Span(self.label(str(last)), theme.text)]
        return line

    def _opening(self, width: int, look: Look) -> list[Line]:
        board = self.position
        news = paragraph("The colors are swapped." if self._swapped else "", width, look.theme.text)
        if not (board.stage and (rule := board.rules.opening_rule)):
            return news
        if self.my_turn and self.steerable:
            words = spaced(say("{}.", opening_words.task(board)), opening_words.outlook(board))
        else:
            words = opening_words.awaited(board)
        words = say("{}: {}", rule.title, words)
        return news + paragraph(self.reader().text(words), width, look.theme.info)

    def _choices(self, width: int, look: Look) -> list[Line]:
        """A span for each, on as many lines as they need."""
        lines: list[list[Span]] = [[]]
        for index, choice in enumerate(self.position.choices):
            label = opening_words.label(choice)
            span = Span(f" {label} ", look.theme.text)
            if index == self._choice:
                span = Span(f"[{label}]", look.theme.text, style=BOLD | REVERSE)
            if sum(len(each.text) for each in (*lines[-1], span)) > width:
                lines.append([])
            lines[-1].append(span)
        return list(lines)

    def choice_at(self, x: int, y: int, width: int, look: Look) -> str | None:
        """The choice at that cell of the `status`."""
        lines = self._choices(width, look) if self.choosing else []
        choices = iter(self.position.choices)
        for row, line in enumerate(lines, len(self._opening(width, look))):
            ends = accumulate(len(span.text) for span in line)
            for end, choice in zip(ends, choices, strict=False):
                if row == y and x < end:
                    return str(choice)
        return None

    def _evaluation(self, insight: Insight, width: int, look: Look) -> list[Line]:
        theme, mover = look.theme, self.position.color
        for_black = insight.standing if mover is Stone.BLACK else -insight.standing
        leader = Stone(for_black < 0).label
        if insight.value in (Value.WIN, Value.LOSS):
            summary = f"{leader} can force a win"
        else:
            summary = f"{leader}'s chance: {50 + round(abs(for_black) * 50)}%"
        line = " ".join(self.label(str(point)) for point in insight.line[:6])
        return [
            balance(for_black, width, look),
            *paragraph(summary, width, theme.info),
            *paragraph(line and f"Best play: {line}", width, theme.muted),
        ]


def balance(for_black: float, width: int, look: Look) -> Line:
    """A bar that Black and White share, as things stand from -1 to 1."""
    dark, theme = round((1 + for_black) / 2 * width), look.theme
    if look.sculpted:
        return [
            Span("▄" * dark, darker(theme.muted, 0.45)),
            Span("▄" * (width - dark), look.color(colors.KAYA)),
        ]
    return [Span("X" * dark, theme.text), Span("-" * (width - dark), theme.muted)]
