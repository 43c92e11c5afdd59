"""The charts on Stats. Each has a heading, and keeps to a width and a number of lines."""

from collections import Counter
from collections.abc import Mapping

from core.learning.collection import PuzzleTheme
from core.learning.lessons import LessonProgress
from core.learning.practice import PracticeProgress
from core.model.players import LEVELS
from core.model.text import counted
from core.progress.ladder import OPPONENTS
from core.progress.stats import Stats
from tui.drawing.canvas import BOLD, Line, Span
from tui.drawing.charts import bar, columns
from tui.drawing.prose import clipped, paragraph
from tui.drawing.shapes import heading
from tui.drawing.theme import Look

_WON, _DRAWN, _LOST = "▆", "▄", "▂"
"""Bars differ in height as well as in color."""


def levels_chart(stats: Stats, width: int, look: Look) -> list[Line]:
    theme, by_level = look.theme, stats.by_level
    most = max((results.total for results in by_level.values()), default=1)
    parts = ((theme.good, _WON), (theme.info, _DRAWN), (theme.bad, _LOST))
    key = [Span("won", theme.good), Span("-drawn", theme.info), Span("-lost", theme.bad)]
    rows = [[*heading("By opponent", width - 15, look), Span(" "), *key]]
    for level in LEVELS:
        results = by_level.get(level)
        row = [Span(f"{level} {OPPONENTS[level].name:8}", theme.text if results else theme.muted)]
        if results:
            counts = results.wins, results.draws, results.losses
            row += [bar(n / most, width - 22, *part) for n, part in zip(counts, parts, strict=True)]
            row.append(Span(" " + "-".join(map(str, counts)), theme.text))
        rows.append(row)
    return rows


def guesses_chart(stats: Stats, width: int, room: int, look: Look) -> list[Line]:
    theme, guesses = look.theme, Counter(stats.guesses)
    mean = sum(n * times for n, times in guesses.items()) / max(1, guesses.total())
    average = f", average {mean:.1f}" if guesses else ""
    rows = [heading(f"Wins by guesses{average}", width, look)]
    last = min(room, max([10, *guesses]))
    counts = [guesses[n] for n in range(1, last)]
    counts.append(sum(times for n, times in guesses.items() if n >= last))
    for number, times in enumerate(counts, 1):
        more = "+" if number == last and max(guesses, default=0) > last else " "
        color = theme.good if number <= mean else theme.accent
        length = bar(times / max(1, *counts), width - 10, color, _WON)
        count = Span(f" {times or ''}", theme.text)
        rows.append([Span(f"{number:2}{more} ", theme.muted), length, count])
    return rows


def rating_chart(stats: Stats, width: int, room: int, look: Look) -> list[Line]:
    """A game's column is green if the rating rose or held, and red if it fell."""
    theme, ratings = look.theme, stats.ratings[-(width - 5) :]
    if not ratings:
        how = "Finish a game against the computer with no help, and you have one."
        return [heading("Rating", width, look), *paragraph(how, width, theme.muted)]
    low, high = min(ratings), max(ratings)
    each = min(4, (width - 5) // len(ratings))
    # The lowest rating fills the bottom row and the highest every row, so each label is a rating.
    shares = [(rating - low) / max(1, high - low) for rating in ratings for _ in range(each)]
    heights = [(1 + share * (room - 1)) / max(1, room) for share in shares]
    earlier = [Stats().rating, *stats.ratings][-len(ratings) - 1 : -1]
    colors = [
        theme.bad if after < before else theme.good
        for before, after in zip(earlier, ratings, strict=True)
        for _ in range(each)
    ]
    labels = {0: high, room - 1: low} if high > low else {room - 1: low}
    return [
        heading(f"Rating over {counted(len(ratings), 'game')}", width, look),
        *(
            [Span(f"{labels.get(number, ''):>4} ", theme.muted), *row]
            for number, row in enumerate(columns(heights, colors, room))
        ),
    ]


def puzzles_chart(practice: PracticeProgress, width: int, look: Look) -> list[Line]:
    theme = look.theme
    rating = Span(str(practice.rating), theme.accent, style=BOLD)
    streak = Span(str(practice.best_streak), theme.accent, style=BOLD)
    solved = f"{practice.solved:,} of {practice.tried:,} solved" if practice.tried else "none tried"
    return [
        heading(f"Puzzles: {solved}", width, look),
        [Span("Puzzle rating ", theme.text), rating, Span("  Best streak ", theme.text), streak],
    ]


def themes_chart(
    practice: PracticeProgress, themes: Mapping[str, PuzzleTheme], width: int, look: Look
) -> list[Line]:
    theme, length = look.theme, width - 25
    key = [Span("solved", theme.good), Span(", missed", theme.bad)]
    rows = [[*heading("Themes", width - 15, look), Span(" "), *key]]
    for name, each in themes.items():
        if score := practice.by_theme.get(name):
            solved = bar(score.solved / score.tried, length, theme.good, _WON)
            missed = Span(_LOST * (length - len(solved.text)), theme.bad)
            figure = Span(f" {score}", theme.text)
            rows.append([Span(f"{each.title:15}", theme.text), solved, missed, figure])
        else:
            rows.append([Span(f"{each.title:15}not tried", theme.muted)])
    return rows


def lessons_chart(course: LessonProgress, width: int, look: Look) -> list[Line]:
    theme, done = look.theme, list(map(course.is_done, course.lessons))
    marks = [Span("●", theme.good) if each else Span("·", theme.muted) for each in done]
    coming = f" Next: {course.next_lesson.title}" if course.next_lesson else " Course complete"
    return [
        heading(f"Lessons: {sum(done)} of {len(done)} done", width, look),
        [*marks, Span(clipped(coming, width - len(marks)), theme.text)],
    ]
