"""What the panel says during a review."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from textual.content import Content

from core.coaching.advice import Grade, Verdict
from core.coaching.review import Review
from core.model.remark import Notated, Words, say
from core.model.text import counted
from tui.drawing.canvas import Canvas, Span
from tui.drawing.charts import swings
from tui.drawing.color import Color, blend
from tui.drawing.prose import clipped
from tui.drawing.shapes import heading
from tui.drawing.theme import Look, Theme
from tui.widgets.board import BoardWidget
from tui.widgets.text import from_span, lines, styled
from tui.words import announce
from tui.words.review import better, grade_of, name_of, number_of, why_it_mattered

_NOTABLE_LUCK = 0.7
"""Luck within this many bits of the average is called usual."""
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
    compiling: bool = False
    width: int = 0

    @property
    def verdict(self) -> Verdict | None:
        return None if self.current is None else self.review.verdicts.get(self.current)

    @property
    def on_the_board(self) -> int | None:
        """The index of the move to show: in the summary, the deciding one. None shows the end."""
        if self.current is None and not self.review.unjudged:
            return self.review.deciding_move()
        return self.current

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

    def summary(self, comments: int, invitation: Content) -> Content:
        """`comments` is how many of the key moves have room for theirs."""
        review = self.review
        if not review.moves:
            return styled("No move was played in this game.", "$text-muted")
        if review.unjudged:
            return lines(self._ending(), self._waiting())
        key_moves, deciding = review.key_moves(), review.deciding_move()
        explained = sorted(key_moves, key=lambda index: index != deciding)[:comments]
        parts: list[Content | str] = []
        if comments and len(key_moves) > 1:
            parts.append(styled("Key moves", "$text-muted"))
        for index in key_moves:
            pointer = styled("▸ " if index == deciding else "", "$primary")
            link = self._titled(pointer + self._name(index), index, signed=True)
            parts.append(link.stylize("bold").stylize(f"@click=screen.go_to({index})"))
            if index in explained:
                parts.append(self._worded(why_it_mattered(review, index)))
            if comments > 1:
                parts.append(" ")
        return lines(*parts, invitation) or self._ending()

    def move(self) -> Content:
        review, index = self.review, self.current
        assert index is not None
        name, last = self._name(index), number_of(review, review.moves[-1])
        title = self._titled(styled(f"{name} of {last}", "$text-muted"), index, signed=False)
        waiting = "" if index in review.verdicts else self._waiting()
        judgement = self._judgement(self.verdict) if self.verdict else ()
        return lines(
            title, waiting, *judgement, self._ending() if index == review.moves[-1] else ""
        )

    def _judgement(self, verdict: Verdict) -> Iterator[Content | str]:
        grade = grade_of(verdict)
        if grade == verdict.verdict:
            yield Content.assemble(
                (f" {grade.title()} ", f"bold reverse {_COLORS[verdict.verdict]}"),
                (" proved" if verdict.proved else " estimated", "$text-muted"),
            )
        else:
            excuse = ": not counted"
            yield Content.assemble((grade.capitalize(), "bold $secondary"), (excuse, "$text-muted"))
        yield self._worded(verdict.comment)
        yield self._worded(better(verdict), "$success")
        if verdict.skill is not None:
            yield Content.assemble(("Skill ", "$text-muted"), f"{verdict.skill:.0%}")
        if verdict.luck is not None:
            notable = "good" if verdict.luck > 0 else "bad"
            luck = "usual" if abs(verdict.luck) < _NOTABLE_LUCK else notable
            yield Content.assemble(("Luck  ", "$text-muted"), f"{luck}, {verdict.luck:+z.1f} bits")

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
        review = self.review
        moves = {
            review.number(index): self._signed(index).stylize(f"@click=screen.go_to({index})")
            for index in review.moves
            if self.board.view.is_listed(review.match.moves[index])
        }
        return moves, 0 if self.current is None else review.number(self.current)

    def graph(self, width: int, height: int, look: Look) -> Canvas:
        """A column is a stretch of moves, or part of one. Higher is better for the first player."""
        review, theme, count = self.review, look.theme, len(self.review.moves)
        standings: list[float | None] = []
        colors, backs, shown_in = [], [], []
        for column in range(width):
            first = column * count // width
            stretch = review.moves[first : max(first + 1, (column + 1) * count // width)]
            judged = [each for index in stretch if (each := review.verdicts.get(index))]
            # A move that takes no skill, such as giving feedback, changes nothing.
            as_before = standings[-1] if standings and stretch[0] in review.verdicts else None
            standings.append(judged[-1].standing if judged else as_before)
            color, here = _worst_color(judged, theme), self.current in stretch
            colors.append(blend(color, theme.text, 0.5) if here else color)
            backs.append(theme.faint if here else theme.raised)
            if here:
                shown_in.append(column)
        first_name, second_name = (clipped(name, (width - 6) // 2) for name in self.names)
        rows = [
            heading(f"↑ {first_name} ↓ {second_name}", width, look),
            *swings(standings, colors, max(1, (height - 2) // 2), look, backs),
            [Span(" " * shown_in[len(shown_in) // 2] + "▴", theme.accent)] if shown_in else [],
        ]
        return Canvas.of(rows, width, height, theme.card)


def _worst_color(verdicts: list[Verdict], theme: Theme) -> Color:
    slips = {each.verdict for each in verdicts if each.is_slip}
    if slips - {Grade.INACCURACY}:
        return theme.bad
    return theme.accent if slips else theme.muted
