"""What the panel says during a review."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from textual.content import Content

from core.learning.coaching import NOTABLE_LUCK, Grade, Verdict
from core.model.match import Match
from core.model.text import counted
from tui import announce
from tui.boards.view import BoardView
from tui.drawing.canvas import Canvas, Span
from tui.drawing.charts import swings
from tui.drawing.color import blend
from tui.drawing.prose import clipped
from tui.drawing.shapes import heading
from tui.drawing.theme import Look
from tui.widgets.text import from_span, lines, styled

_SIGNS = {Grade.INACCURACY: "?!", Grade.MISTAKE: "?", Grade.BLUNDER: "??"}
_PLURALS = {Grade.INACCURACY: "inaccuracies", Grade.MISTAKE: "mistakes", Grade.BLUNDER: "blunders"}
_COLORS = {
    Grade.BEST: "$success",
    Grade.GOOD: "$secondary",
    Grade.INACCURACY: "$primary",
    Grade.MISTAKE: "$error",
    Grade.BLUNDER: "$error",
}
_LINE_LENGTH = 6


@dataclass
class Review:
    """How far the judging has come, and which move is on screen."""

    match: Match
    names: tuple[str, str]
    current: int
    verdicts: dict[int, Verdict | None] = field(default_factory=dict)
    """By the move's index. None is a move with nothing to judge."""
    compiling: bool = False

    @property
    def moves(self) -> range:
        return range(self.match.setup_length, len(self.match.moves))

    def slips(self) -> dict[int, Grade]:
        judged = ((index, each.verdict) for index, each in self.verdicts.items() if each)
        return {index: grade for index, grade in judged if grade in _SIGNS}


def slips(
    review: Review, view: BoardView[Any], look: Look, width: int
) -> Iterator[tuple[Content, Content]]:
    """Each player's slips by kind or, if those don't fit, all together."""
    for seat, name in enumerate(review.names):
        positions = review.match.positions
        made = Counter(grade for at, grade in review.slips().items() if positions[at].turn == seat)
        badge = from_span(view.badge(seat, look))
        player = Content.assemble(badge, " " if badge else "", name)
        kinds = [styled(counted(made[g], g, _PLURALS[g]), _COLORS[g]) for g in _SIGNS if made[g]]
        tally = Content(" ").join(kinds)
        if kinds and player.cell_length + tally.cell_length >= width:
            tally = styled(counted(made.total(), "slip"), "$error")
        yield player, tally


def verdict(review: Review, view: BoardView[Any]) -> Content:
    match, index = review.match, review.current
    if not review.moves:
        return styled("No move was played in this game.", "$text-muted")
    title = Content.assemble(
        (f"Move {index - review.moves.start + 1} of {len(review.moves)}  ", "$text-muted"),
        f"{review.names[match.positions[index].turn]}: ",
        (view.label(match.moves[index]), "bold"),
    )
    ending = ""
    if match.outcome and index == review.moves[-1]:
        headline = announce.headline(match.outcome, review.names)
        ending = f"{headline}: {announce.reason(match.outcome, review.names)}."
    return lines(title, *_judgement(review, view), styled(ending, "$text-muted"))


def _judgement(review: Review, view: BoardView[Any]) -> Iterator[Content | str]:
    if review.current not in review.verdicts:
        yield styled("The engine is compiling…" if review.compiling else "Judging…", "$text-muted")
    if (verdict := review.verdicts.get(review.current)) is None:
        return
    yield Content.assemble(
        (f" {verdict.verdict.title()} ", f"bold reverse {_COLORS[verdict.verdict]}"),
        (" proved" if verdict.proved else " estimated", "$text-muted"),
    )
    yield verdict.comment
    if view.advice:
        best, *rest = map(view.label, view.advice[:_LINE_LENGTH])
        yield styled(
            f"Better: {best}, then {' '.join(rest)}" if rest else f"Better: {best}", "$success"
        )
    if verdict.skill is not None:
        yield Content.assemble(("Skill ", "$text-muted"), f"{verdict.skill:.0%}")
    if verdict.luck is not None:
        notable = "good" if verdict.luck > 0 else "bad"
        luck = "usual" if abs(verdict.luck) < NOTABLE_LUCK else notable
        yield Content.assemble(("Luck  ", "$text-muted"), f"{luck}, {verdict.luck:+z.1f} bits")


def listed_moves(review: Review, view: BoardView[Any]) -> tuple[list[Content], int]:
    """And which of them is on screen. A click on one goes to it."""
    listed = [index for index in review.moves if view.is_listed(review.match.moves[index])]
    slipped, moves = review.slips(), []
    for index in listed:
        label, grade = view.label(review.match.moves[index]), slipped.get(index)
        move = styled(label + _SIGNS[grade], _COLORS[grade]) if grade else Content(label)
        moves.append(move.stylize(f"@click=screen.go_to({index})"))
    return moves, sum(index <= review.current for index in listed) - 1


def graph(review: Review, width: int, height: int, look: Look) -> Canvas:
    """A column is a stretch of moves, or part of one. Higher is better for the first player."""
    theme, count = look.theme, len(review.moves)
    slip_colors = {
        Grade.INACCURACY: theme.accent,
        Grade.MISTAKE: theme.bad,
        Grade.BLUNDER: theme.bad,
    }
    standings: list[float | None] = []
    colors, backs, shown_in = [], [], []
    for column in range(width):
        first = column * count // width
        stretch = review.moves[first : max(first + 1, (column + 1) * count // width)]
        judged = [each for index in stretch if (each := review.verdicts.get(index))]
        worst = max((each.verdict for each in judged), key=list(Grade).index, default=Grade.BEST)
        # A move that takes no skill, such as giving feedback, changes nothing.
        as_before = standings[-1] if standings and stretch[0] in review.verdicts else None
        standings.append(judged[-1].standing if judged else as_before)
        color, here = slip_colors.get(worst, theme.muted), review.current in stretch
        colors.append(blend(color, theme.text, 0.5) if here else color)
        backs.append(theme.faint if here else theme.raised)
        if here:
            shown_in.append(column)
    first_name, second_name = (clipped(name, (width - 6) // 2) for name in review.names)
    rows = [
        heading(f"↑ {first_name} ↓ {second_name}", width, look),
        *swings(standings, colors, max(1, (height - 2) // 2), look, backs),
        [Span(" " * shown_in[len(shown_in) // 2] + "▴", theme.accent)] if shown_in else [],
    ]
    return Canvas.of(rows, width, height, theme.card)
