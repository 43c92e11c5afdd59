"""What the panel says during a review."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content

from core.coaching.advice import Grade, Verdict
from core.coaching.review import Review
from core.model.remark import Notated, Words, say
from core.model.text import counted
from tui.drawing.canvas import Canvas, Span
from tui.drawing.charts import swings
from tui.drawing.color import blend
from tui.drawing.prose import clipped
from tui.drawing.theme import Look
from tui.screens.review.lines import drawable, legend
from tui.widgets.board import BoardWidget
from tui.widgets.text import from_span, lines, styled
from tui.words import announce
from tui.words.review import better, fault, grade_of, name_of, number_of, why_it_mattered

_NOTABLE_LUCK = 1
"""In bits: feedback that leaves half of the usual number of codes, or twice as many."""
_SIGNS = {Grade.INACCURACY: "?!", Grade.MISTAKE: "?", Grade.BLUNDER: "??"}
_PLURALS = {Grade.INACCURACY: "inaccuracies", Grade.MISTAKE: "mistakes", Grade.BLUNDER: "blunders"}
_COLORS = {
    Grade.BEST: "$success",
    Grade.GOOD: "$secondary",
    Grade.INACCURACY: "$primary",
    Grade.MISTAKE: "$error",
    Grade.BLUNDER: "$error",
}


@dataclass
class ReviewPanel:
    review: Review
    names: tuple[str, str]
    board: BoardWidget
    seat: int | None
    """The one that the viewer played, if they played just one."""
    current: int | None = None
    """The index of the move on screen. None is the summary."""
    shows_better: bool = False
    """Whether the board has the better line in place of the move that was played."""
    compiling: bool = False
    width: int = 0

    @property
    def verdict(self) -> Verdict | None:
        return None if self.current is None else self.review.verdicts.get(self.current)

    @property
    def better_line(self) -> tuple[str, ...]:
        verdict = self.verdict
        return drawable(verdict.line) if verdict and verdict.is_slip else ()

    @property
    def line(self) -> tuple[str, ...]:
        """The one that is numbered on the board: the better one, or what a slip allows."""
        if self.shows_better or not (verdict := self.verdict):
            return self.better_line
        return drawable((verdict.move, *verdict.punishment))

    @property
    def on_the_board(self) -> int | None:
        """The index of the move to show: in the summary, the deciding one. None shows the end."""
        return self._deciding if self.current is None else self.current

    @property
    def _deciding(self) -> int | None:
        return None if self.review.unjudged else self.review.deciding_move()

    def players(self, look: Look) -> Iterator[tuple[Content, Content]]:
        for seat, name in enumerate(self.names):
            badge = from_span(self.board.view.badge(seat, look))
            player = Content.assemble(badge, " " if badge else "", name)
            if self.current is not None:
                yield player, self._slips(seat, self.width - player.cell_length)
            elif self.review.unjudged or self.review.judged(seat):
                yield player, self._accuracy(seat)

    def _accuracy(self, seat: int) -> Content:
        if self.review.unjudged or (share := self.review.accuracy(seat)) is None:
            return Content()
        return styled(f"{share}%", "bold")

    def _slips(self, seat: int, room: int) -> Content:
        """A count for each grade, or one total if those don't fit in `room`."""
        judged = self.review.judged(seat)
        made = Counter(judged[index].verdict for index in self.review.slips(seat))
        kinds = [styled(counted(made[g], g, _PLURALS[g]), _COLORS[g]) for g in _SIGNS if made[g]]
        tally = Content(" ").join(kinds)
        if judged and not (kinds or self.review.unjudged):
            return styled("no slip", "$text-muted")
        if kinds and tally.cell_length >= room:
            return styled(counted(made.total(), "slip"), "$error")
        return tally

    def summary(self, comments: int, offers: Content) -> Content:
        """`comments` is how many of the key moves have room for theirs."""
        review = self.review
        if not review.moves:
            return styled("No move was played in this game.", "$text-muted")
        if review.unjudged:
            return lines(self._ending(), self._waiting())
        key_moves, deciding = review.key_moves(), review.deciding_move()
        parts: list[Content | str] = []
        for count, index in enumerate(sorted(key_moves, key=lambda index: index != deciding)):
            if comments and count == (deciding is not None):
                parts.append(styled("Also costly" if count else "Costly", "$text-muted"))
            name = name_of(review, index, capital=index != deciding)
            title = Content(f"Decided by {name}" if index == deciding else name)
            link = self._titled(title, index, signed=True)
            parts.append(link.stylize("bold").stylize(f"@click=screen.go_to({index})"))
            if count < comments:
                parts.append(self._worded(why_it_mattered(review, index)))
            if comments > 1:
                parts.append(" ")
        gap = " " if parts and comments > 1 else ""  # Between the offers and the graph.
        return lines(*parts, offers, gap) or self._ending()

    def move(self, offers: Content) -> Content:
        review, index = self.review, self.current
        assert index is not None
        name, last = self._name(index), number_of(review, review.moves[-1])
        if review.match.is_numbered(review.match.moves[index]):
            name += f" of {last}"
        title = self._titled(styled(name, "$text-muted"), index, signed=False)
        waiting = "" if index in review.verdicts else self._waiting()
        judgement = self._judgement(self.verdict) if self.verdict else ()
        ending = self._ending() if index == review.moves[-1] else ""
        return lines(title, waiting, *judgement, ending, offers)

    def _judgement(self, verdict: Verdict) -> Iterator[Content | str]:
        grade = grade_of(verdict)
        if grade == verdict.verdict:
            badge = f" {grade.title()} ", f"bold reverse {_COLORS[verdict.verdict]}"
            yield Content.assemble(badge, (self._price(verdict), "$text-muted"))
        else:
            yield Content.assemble(
                (grade.capitalize(), "bold $secondary"), (": not counted", "$text-muted")
            )
        if not self.shows_better:
            yield self._worded(fault(verdict))
        yield self._worded(better(verdict), "$success")
        yield legend(self.line, "the better line" if self.shows_better else "the punishment")
        if abs(luck := verdict.luck or 0) >= _NOTABLE_LUCK:
            told = f"The feedback told {'more' if luck > 0 else 'less'} than it usually would."
            yield Content.styled(told, "$text-muted")

    def _price(self, verdict: Verdict) -> str:
        if not verdict.is_slip or verdict.was_lost or not verdict.cost:
            return ""
        if verdict.skill is not None:  # A guess costs turns, and its advice says how many.
            return ""
        if verdict.was_won:
            return " gave up a sure win"
        if verdict.proved and verdict.cost == 1:
            return " loses by force"
        return f" cost {verdict.cost:.0%} of the chances"

    def _titled(self, number: Content, index: int, *, signed: bool) -> Content:
        """Who played what, after its number or, in a narrow panel, under it."""
        label = self._signed(index) if signed else self._move(index)
        mover = self.names[self.review.mover(index)]
        played = Content.assemble(f"{mover}: ", label.stylize("bold"))
        fits = number.cell_length + 2 + played.cell_length <= self.width
        return Content("  " if fits else "\n").join([number, played])

    def _name(self, index: int) -> str:
        return name_of(self.review, index, capital=True)

    def _waiting(self) -> Content:
        return styled("The engine is compiling…" if self.compiling else "Judging…", "$text-muted")

    def _ending(self) -> Content:
        if (outcome := self.review.match.outcome) is None:
            return Content()
        return self.board.worded(say("{}.", announce.result(outcome)), "$text-muted", self.names)

    def _worded(self, words: Words, style: str = "") -> Content:
        return self.board.worded(words, style, announce.addressing(self.seat, self.names))

    def _move(self, index: int, sign: str = "", style: str = "") -> Content:
        return self._worded(say("{}{}", Notated(self.review.match.moves[index]), sign), style)

    def _signed(self, index: int) -> Content:
        verdict = self.review.verdicts.get(index)
        if verdict and verdict.is_slip:
            return self._move(index, _SIGNS[verdict.verdict], _COLORS[verdict.verdict])
        return self._move(index)

    def listed_moves(self) -> tuple[dict[int, Content], int]:
        """By number, and the number of the one on screen. A click on one goes to it."""
        review, number = self.review, self.review.match.number_at
        moves = {
            number(index): self._signed(index).stylize(f"@click=screen.go_to({index})")
            for index in review.moves
            if self.board.view.is_listed(review.match.moves[index])
        }
        return moves, 0 if self.current is None else number(self.current)

    def graph(self, width: int, height: int, look: Look) -> Canvas:
        """Who is ahead after each move. A column is a stretch of moves, or part of one."""
        review, theme, count = self.review, look.theme, len(self.review.moves)
        sides, deciding = (theme.info, theme.good), self._deciding
        standings: list[float | None] = []
        colors, backs, stretches = [], [], []
        for column in range(width):
            first = column * count // width
            stretch = review.moves[first : max(first + 1, (column + 1) * count // width)]
            judged = [each for index in stretch if (each := review.verdicts.get(index))]
            # A move that takes no skill, such as giving feedback, changes nothing.
            as_before = standings[-1] if standings and stretch[0] in review.verdicts else None
            standing = judged[-1].standing if judged else as_before
            standings.append(standing)
            is_bad = any(each.verdict in (Grade.MISTAKE, Grade.BLUNDER) for each in judged)
            color = theme.bad if is_bad else sides[(standing or 0) < 0]
            here = self.current in stretch
            colors.append(blend(color, theme.text, 0.5) if here else color)
            backs.append(theme.faint if here else theme.raised)
            stretches.append(stretch)
        room = width // 2 - 3
        ahead = " ahead" if all(cell_len(f"{name} ahead") <= room for name in self.names) else ""
        up, down = (
            Span(f"{arrow} {clipped(name, room)}{ahead}", color)
            for arrow, name, color in zip("↑↓", self.names, sides, strict=True)
        )
        pointed = deciding if self.current is None else self.current
        columns = [column for column, stretch in enumerate(stretches) if pointed in stretch]
        rows = [
            [up, Span(" " * (width - cell_len(up.text + down.text))), down],
            *swings(standings, colors, max(1, (height - 2) // 2), look, backs),
        ]
        if pointed is not None and columns:
            column = columns[len(columns) // 2]
            label = "decided" if pointed == deciding else name_of(review, pointed)
            rows.append([Span(_pointing(column, label, width), theme.accent)])
        return Canvas.of(rows, width, height, theme.card)


def _pointing(column: int, label: str, width: int) -> str:
    """An arrow under a column, with its label on the side that has more room."""
    if 2 * column < width:
        return f"{' ' * column}▴ {label}"
    return f"{label} ▴".rjust(column + 1)[-column - 1 :]
