"""The arena's tables: live on stderr while it plays, and on stdout at the end."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from core.arena.plan import GameResult
from core.arena.scoreboard import Scoreboard, Standing
from core.model.text import counted

_SECONDS_BETWEEN_DRAWINGS = 0.5
_ROWS_AROUND_TABLE = 7
_ANY_WIDTH = 10_000


@contextmanager
def live_view(scores: Scoreboard) -> Iterator[Callable[[GameResult, str], None]]:
    """Each player's first forfeit of each kind is told in full, on a terminal or not."""
    console = Console(stderr=True, highlight=False, force_terminal=sys.stderr.isatty())
    bar = Progress(BarColumn(), MofNCompleteColumn(), "games", TimeRemainingColumn())
    task = bar.add_task("", total=scores.plan.total, completed=len(scores.results))
    told: set[tuple[int, str]] = set()
    drawn_at = 0.0

    def picture() -> RenderableType:
        shown = scores.standings()[: max(2, console.height - _ROWS_AROUND_TABLE)]
        return Group(_table(shown), *map(Text, _sprt_lines(scores)), bar)

    def report(result: GameResult, story: str) -> None:
        nonlocal drawn_at
        if story and result.winner is not None:
            fault = result.fixture.seats[1 - result.winner], result.reason
            if fault not in told:
                told.add(fault)
                console.print(Text(f"Game {result.fixture.number}: {story}\n"), soft_wrap=True)
        bar.update(task, completed=len(scores.results))
        if live.is_started and time.monotonic() - drawn_at > _SECONDS_BETWEEN_DRAWINGS:
            drawn_at = time.monotonic()
            live.update(picture())

    live = Live(
        picture(),
        console=console,
        refresh_per_second=1 / _SECONDS_BETWEEN_DRAWINGS,
        transient=True,
        redirect_stdout=False,
    )
    if console.is_terminal:
        with live:
            yield report
    else:
        yield report


def print_report(scores: Scoreboard) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else _ANY_WIDTH)
    standings = scores.standings()
    console.print(_table(standings))
    console.print()
    for block in _cross_tables(scores, standings, console.width):
        console.print(block)
        console.print()
    for line in _notes(scores, standings):
        console.print(Text(line))


def _grid(*numbers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right", style="dim", no_wrap=True)
    table.add_column("Player", overflow="fold")
    for title in numbers:
        table.add_column(title, justify="right", no_wrap=True)
    return table


def _table(standings: list[Standing]) -> Table:
    table = _grid("Won", "Drawn", "Lost", "Forfeited", "Elo", "95% interval")
    for rank, row in enumerate(standings, 1):
        elo, margin = row.rating
        table.add_row(
            str(rank),
            Text(row.player),
            *map(str, (row.wins, row.draws, row.losses)),
            Text(str(row.forfeits), "red" if row.forfeits else "dim"),
            Text(_signed(elo), "bold"),
            f"{_signed(elo - margin)} to {_signed(elo + margin)}",
        )
    return table


def _cross_tables(scores: Scoreboard, standings: list[Standing], width: int) -> Iterator[Table]:
    """The points that each row took from each column, in as many blocks as the width needs."""
    cells = [
        ["-" if points is None else f"{points:g}" for points in scores.against(row, standings)]
        for row in standings
    ]
    cell = 2 + max(len(f"vs {len(cells)}"), *(len(text) for row in cells for text in row))
    names = min(width // 2, 6 + max(Text(row.player).cell_len for row in standings))
    across = max(1, (width - names) // cell)
    for first in range(0, len(cells), across):
        columns = range(first, min(first + across, len(cells)))
        table = _grid(*(f"vs {column + 1}" for column in columns))
        for rank, (row, texts) in enumerate(zip(standings, cells, strict=True), 1):
            table.add_row(str(rank), Text(row.player), *texts[first : first + across])
        yield table


def _notes(scores: Scoreboard, standings: list[Standing]) -> Iterator[str]:
    yield f"{counted(len(scores.results), 'game')}. The ratings have a mean of 0."
    if len(standings) == 2:
        elo, margin = standings[0].rating
        yield (
            f"{standings[0].player} leads by {2 * elo:.0f} Elo"
            f" (95% interval: {_signed(2 * (elo - margin))} to {_signed(2 * (elo + margin))})."
        )
    yield from _sprt_lines(scores)
    if scores.repeats:
        yield (
            f"{counted(scores.repeats, 'game')} repeated an earlier one move for move, so the"
            " intervals are too narrow. Vary the games with --openings or --random-openings."
        )


def _sprt_lines(scores: Scoreboard) -> Iterator[str]:
    if (test := scores.sprt) is None:
        return
    low, high, first = f"{test.low:+g}", f"{test.high:+g}", scores.plan.entrants[0].label
    verdicts = {
        "H1": f"H1 accepted: {first} is nearer {high} than {low} Elo against its opponent",
        "H0": f"H0 accepted: {first} is nearer {low} than {high} Elo against its opponent",
        None: f"undecided between {low} and {high} Elo",
    }
    limit = f"{test.threshold:.2f}"
    yield f"SPRT {verdicts[scores.verdict]} (LLR {scores.llr:.2f}; stops at -{limit} or {limit})."


def _signed(elo: float) -> str:
    return f"{round(elo):+}" if round(elo) else "0"
