"""Tells a student how their bot did, and what to work on next."""

from rich import box
from rich.table import Column, Table
from rich.text import Text

from core.marking.marks import Part, StudentMark
from core.model.text import prose
from tui.cli.arena_run import report_console

_MASTERED = 0.75
"""A skill with less than this share right comes before any harder one."""


def print_verdict(mark: StudentMark) -> None:
    console = report_console()
    console.print()
    if mark.loaded:
        console.print(_table(mark))
        console.print(f"\nYour mark: [bold]{mark.mark:.1f}[/] ± {mark.margin:.1f}, out of 100.")
    else:
        console.print("Your mark: [bold]0[/], as there is no bot that can play.")
    for words in (*mark.notes, "", _next_step(mark), ""):
        console.print(Text(prose(words)), soft_wrap=True)


def _table(mark: StudentMark) -> Table:
    numbers = (Column(title, justify="right", no_wrap=True) for title in ("Score", "Marks"))
    table = Table("Part", *numbers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    games = mark.games_part
    parts = {
        f"Against {rival}": Part(games.worth * of / games.of, mark.against[rival], of)
        for rival, of in mark.games_with.items()
    }
    for title, part in (parts | {skill.title: it for skill, it in mark.skills.items()}).items():
        cells = title, f"{part.score:g} of {part.of}", f"{part.earned:.2f} of {part.worth:.2f}"
        table.add_row(*map(Text, cells))
    return table


def _next_step(mark: StudentMark) -> str:
    """Skills and opponents both come easiest first."""
    if mark.problem:
        trace = mark.failure.trace if mark.failure else ""
        return f"Mend this first. {mark.problem}\n{trace}".strip()
    missed = [(skill, part) for skill, part in mark.skills.items() if part.score < part.of]
    weak = [(skill, part) for skill, part in missed if part.score < _MASTERED * part.of]
    beaten_by = [it for it, of in mark.games_with.items() if mark.against[it] < _MASTERED * of]
    if beaten_by and not weak:
        return f"Next, do better against {beaten_by[0]}. On your page, a coach goes through a game."
    if missed:
        skill, _ = (weak or missed)[0]
        return f'Next, work on "{skill.title}". Your page shows positions that your bot missed.'
    return "Your bot did well in every part. For a harder test, see parlour arena --help."
