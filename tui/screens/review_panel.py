"""What the panel says during a review."""

from collections import Counter
from typing import TYPE_CHECKING

from core.learning.coaching import NOTABLE_LUCK, Grade, Verdict
from core.model.text import counted
from tui import announce
from tui.drawing.canvas import BOLD, Line, Span, width_of
from tui.drawing.color import Color, blend
from tui.drawing.prose import clipped, padded, paragraph
from tui.drawing.shapes import heading, highlighted
from tui.drawing.theme import Theme
from tui.widgets.graph import swings
from tui.widgets.panel import Section, move_list

if TYPE_CHECKING:
    from tui.screens.review import ReviewPage

SIGNS = {Grade.INACCURACY: "?!", Grade.MISTAKE: "?", Grade.BLUNDER: "??"}
_PLURALS = {Grade.INACCURACY: "inaccuracies", Grade.MISTAKE: "mistakes", Grade.BLUNDER: "blunders"}
_LINE_LENGTH = 6
_WIDE = 44
_MOVER_WIDTH = 26


def _color(grade: Grade, theme: Theme) -> Color:
    colors = {Grade.BEST: theme.good, Grade.GOOD: theme.info, Grade.INACCURACY: theme.accent}
    return colors.get(grade, theme.bad)


def sections(page: "ReviewPage", width: int) -> list[Section]:
    theme, match = page.look.theme, page.match
    if not page.moves:
        return [Section(paragraph("No move was played in this game.", width, theme.muted))]
    number = page.current - page.moves.start + 1
    mover = page.names[match.positions[page.current].turn]
    move = page.view.label(match.moves[page.current])
    title = [
        [Span(f"Move {number} of {len(page.moves)}", theme.muted)],
        [
            Span(clipped(mover, min(width, _MOVER_WIDTH) - len(move) - 2) + ": ", theme.text),
            Span(move, theme.text, style=BOLD),
        ],
    ]
    if width >= _WIDE:  # A wide panel is a low one, under the board.
        title = [[*title[0], Span("  "), *title[1]]]
    ending = ""
    if match.outcome and number == len(page.moves):
        ending = f"{announce.headline(match.outcome, page.names)}: "
        ending += f"{announce.reason(match.outcome, page.names)}."
    return [
        Section(_slips_by_player(page, width), urgency=1),
        Section(title + _verdict(page, width), urgency=3),
        Section(paragraph(ending, width, theme.muted)),
        Section(paragraph(page.complaint, width, theme.bad), urgency=4),
    ]


def _slips_by_player(page: "ReviewPage", width: int) -> list[Line]:
    theme, lines = page.look.theme, []
    for seat, name in enumerate(page.names):
        grades = Counter(
            verdict.verdict
            for index, verdict in page.verdicts.items()
            if verdict and page.match.positions[index].turn == seat
        )
        badge = page.view.badge(seat, page.look)
        before = [badge, Span(" " * bool(badge.text))]
        counts = _tally(grades, width - width_of([*before, Span(name)]), theme)
        lines.append(
            [*before, Span(padded(name, width - width_of(before + counts)), theme.text), *counts]
        )
    return lines


def _tally(grades: Counter[Grade], room: int, theme: Theme) -> list[Span]:
    """Each kind of slip by name, or if they don't fit, all of them together."""
    made = [grade for grade in SIGNS if grades[grade]]
    spans = [Span(" " + counted(grades[g], g, _PLURALS[g]), _color(g, theme)) for g in made]
    if made and width_of(spans) > room:
        return [Span(" " + counted(sum(grades[g] for g in made), "slip"), spans[-1].color)]
    return spans


def _verdict(page: "ReviewPage", width: int) -> list[Line]:
    theme = page.look.theme
    if page.current not in page.verdicts:
        waiting = "The engine is compiling…" if page.waiting_for_compiler else "Judging…"
        return paragraph(waiting, width, theme.muted)
    verdict = page.verdicts[page.current]
    if verdict is None:
        return []
    grade = highlighted(f" {verdict.verdict.title()} ", _color(verdict.verdict, theme))
    lines = [[grade, Span(" proved" if verdict.proved else " estimated", theme.muted)]]
    lines += paragraph(verdict.comment, width, theme.text)
    if page.view.advice:
        best, *rest = map(page.view.label, page.view.advice[:_LINE_LENGTH])
        then = f", then {' '.join(rest)}" if rest else ""
        lines += paragraph(f"Better: {best}{then}", width, theme.good)
    return lines + _skill_and_luck(verdict, theme)


def _skill_and_luck(verdict: Verdict, theme: Theme) -> list[Line]:
    lines = []
    if verdict.skill is not None:
        lines.append([Span("Skill ", theme.muted), Span(f"{verdict.skill:.0%}", theme.text)])
    if verdict.luck is not None:
        word = (
            "usual" if abs(verdict.luck) < NOTABLE_LUCK else "good" if verdict.luck > 0 else "bad"
        )
        luck = f"{word}, {verdict.luck:+z.1f} bits"
        lines.append([Span("Luck  ", theme.muted), Span(luck, theme.text)])
    return lines


def course(page: "ReviewPage", width: int, height: int) -> list[Line]:
    """The graph of the game, and under it as much of the move list as fits."""
    if not page.moves or height < 4:
        return []
    lines = _graph(page, width, half=min((height - 2) // 2, 3 if height >= 16 else 2))
    if page.view.lists_moves and (room := height - len(lines)) >= 3:
        listed = [index for index in page.moves if page.view.is_listed(page.match.moves[index])]
        current = sum(index <= page.current for index in listed) - 1
        lines += move_list(
            [_listed(page, index) for index in listed], width, room, page.look, current
        )
    return lines


def _listed(page: "ReviewPage", index: int) -> Span:
    verdict, label = page.verdicts.get(index), page.view.label(page.match.moves[index])
    if verdict and verdict.verdict in SIGNS:
        return Span(label + SIGNS[verdict.verdict], _color(verdict.verdict, page.look.theme))
    return Span(label, page.look.theme.text)


def _graph(page: "ReviewPage", width: int, half: int) -> list[Line]:
    """A column is a stretch of moves, or part of one. Higher is better for the first player."""
    theme, count = page.look.theme, len(page.moves)
    standings: list[float | None] = []
    colors, backs, shown_in = [], [], []
    for column in range(width):
        first = column * count // width
        stretch = page.moves[first : max(first + 1, (column + 1) * count // width)]
        judged = [verdict for index in stretch if (verdict := page.verdicts.get(index))]
        worst = max((each.verdict for each in judged), key=list(Grade).index, default=Grade.BEST)
        here = page.current in stretch
        # A move that takes no skill, such as giving feedback, changes nothing.
        as_before = standings[-1] if standings and stretch[0] in page.verdicts else None
        standings.append(judged[-1].standing if judged else as_before)
        color = _color(worst, theme) if worst in SIGNS else theme.muted
        colors.append(blend(color, theme.text, 0.5) if here else color)
        backs.append(theme.faint if here else theme.raised)
        shown_in += [column] * here
    first_name, second_name = (clipped(name, (width - 6) // 2) for name in page.names)
    return [
        heading(f"↑ {first_name} ↓ {second_name}", width, page.look),
        *swings(standings, colors, half, page.look, backs),
        [Span(" " * shown_in[len(shown_in) // 2] + "▴", theme.accent)],
    ]
