"""The marks, as the teacher sees them in the terminal."""

from collections.abc import Sequence

from rich.markup import escape
from rich.table import Table
from rich.text import Text

from core.arena.scoreboard import mean_of
from core.marking.marks import Mark
from core.marking.scheme import Scheme
from core.model.players import Computer, Player
from tui.cli.arena_view import forfeits_cell, grid, report_console

_MOST_COLUMNS = 4
"""Of opponents. The gradebook has them all."""


def print_marks(scheme: Scheme, marks: Sequence[Mark]) -> None:
    console = report_console()
    console.print(_table(scheme, marks))
    if noted := [mark for mark in marks if mark.problem or mark.student.notes]:
        remarks = Table.grid(padding=(0, 2))
        remarks.add_column(style="bold", overflow="fold", max_width=24)
        remarks.add_column(overflow="fold")
        for mark in noted:
            words = " ".join([mark.problem or "", *mark.student.notes]).strip()
            remarks.add_row(Text(mark.student.label), Text(words))
        console.print()
        console.print(remarks)


def _heading(opponent: Player) -> str:
    return f"Level {opponent.level}" if isinstance(opponent, Computer) else escape(opponent.name)


def _table(scheme: Scheme, marks: Sequence[Mark]) -> Table:
    shown = scheme.against if len(scheme.against) <= _MOST_COLUMNS else ()
    heads = [_heading(each.player) for each in shown]
    heads += ["Forfeited", "Mean"] if scheme.is_solo else ["Forfeited"]
    table = grid("Rank", "Student", "Points", *heads)
    for mark in marks:
        name = Text(mark.student.label) + Text(" late" if mark.student.late else "", "yellow")
        if not mark.loaded:
            table.add_row(
                str(mark.rank), name, "didn't load" if mark.failure else "no bot", style="dim"
            )
            continue
        cells = [Text(f"{mark.against[each.label]:g}") for each in shown]
        cells.append(forfeits_cell(len(mark.forfeits)))
        if scheme.is_solo:
            cells.append(Text(f"{mean:.2f}" if (mean := mean_of(mark.guesses)) else "-"))
        table.add_row(
            str(mark.rank), name, Text(f"{mark.points:g} of {mark.games}", "bold"), *cells
        )
    return table
