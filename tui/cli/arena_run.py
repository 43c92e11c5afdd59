"""Plays an arena, with its tables live on stderr meanwhile, and on stdout at the end."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from textwrap import indent

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from core.arena.entrants import Entrant
from core.arena.folder import kept_in
from core.arena.pairing import PlayedGame
from core.arena.plan import ArenaPlan
from core.arena.referee import RefereePool
from core.arena.schedule import Schedule, evidence
from core.arena.scoreboard import EloStanding, Scoreboard, Scores, SoloScoreboard, SoloStanding
from core.model.players import Computer
from core.model.text import counted
from tui.cli.scheduler import cluster_at
from tui.terminal.progress import wait_for_engine

_SECONDS_BETWEEN_DRAWINGS = 0.5
_ROWS_AROUND_TABLE = 7
_ANY_WIDTH = 10_000


def play(
    scores: Scores, jobs: int, scheduler: str | None, out: Path | None, *, confined: bool
) -> None:
    plan, folder = scores.plan, kept_in(out, scores) if out else nullcontext(Schedule(None))
    with folder as schedule:
        missing = schedule.resume(plan.pairings)
        for game in schedule.games.values():
            scores.add(game)
        if not missing or scores.verdict:
            return
        if schedule.outdated:
            games = counted(len(schedule.outdated), "game")
            print(f"A program has changed, so playing {games} again.", file=sys.stderr)
        try:
            with ExitStack() as leaving:
                if scheduler:
                    from core.arena.remote import RemoteGames, play_remotely

                    remote = RemoteGames(plan, confined=confined)
                    cluster = leaving.enter_context(cluster_at(scheduler))
                    played = play_remotely(missing, schedule, remote, cluster)
                else:
                    _compile_if_needed(plan)
                    pool = RefereePool(plan.spec, min(jobs, len(missing)), confined=confined)
                    played = schedule.play(missing, leaving.enter_context(closing(pool)))
                report = leaving.enter_context(_live_view(scores))
                for game in played:
                    scores.add(game)
                    report(game)
                    if scores.verdict:
                        break
        finally:
            # A game that ended while we were stopping is in the folder, so it must count too.
            for game in schedule.games.values():
                if game.pairing.number not in scores.games:
                    scores.add(game)


def _compile_if_needed(plan: ArenaPlan) -> None:
    has_computer = any(isinstance(each.player, Computer) for each in plan.entrants)
    if has_computer and not plan.spec.engine.is_compiled():
        wait_for_engine(plan.spec)


@contextmanager
def _live_view(scores: Scores) -> Iterator[Callable[[PlayedGame], None]]:
    """Each player's first forfeit of each kind is told in full, on a terminal or not."""
    console = Console(stderr=True, highlight=False, force_terminal=sys.stderr.isatty())
    bar = Progress(BarColumn(), MofNCompleteColumn(), "games", TimeRemainingColumn())
    task = bar.add_task("", total=scores.plan.total, completed=len(scores.games))
    told: set[tuple[Entrant, str]] = set()
    drawn_at = 0.0

    def picture() -> RenderableType:
        rows = max(2, console.height - _ROWS_AROUND_TABLE)
        if isinstance(scores, SoloScoreboard):
            return Group(_solo_table(scores.standings()[:rows]), bar)
        return Group(_table(scores.standings()[:rows]), *map(Text, _sprt_lines(scores)), bar)

    def report(game: PlayedGame) -> None:
        nonlocal drawn_at
        for seat, fault in game.faults.items():
            if (kind := (game.pairing.entrants[seat], fault.reason)) not in told:
                told.add(kind)
                printed = fault.printed and f"It last printed:\n{indent(fault.printed, '  ')}\n"
                story = f"{fault.detail}.\n{printed}{evidence(game, seat)}"
                console.print(Text(f"Game {game.pairing.number}: {story}\n"), soft_wrap=True)
        bar.update(task, completed=len(scores.games))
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
    with live if console.is_terminal else nullcontext():
        yield report


def report_console() -> Console:
    """In a file or a pipe, no line is wrapped."""
    return Console(highlight=False, width=None if sys.stdout.isatty() else _ANY_WIDTH)


def print_report(scores: Scores) -> None:
    console = report_console()
    if isinstance(scores, SoloScoreboard):
        console.print(_solo_table(scores.standings()))
        console.print(
            "\nAll had the same codes. Mean and worst count the guesses for a solved one."
        )
        return
    standings = scores.standings()
    console.print(_table(standings))
    console.print()
    for block in _cross_tables(standings, console.width):
        console.print(block)
        console.print()
    for line in _notes(scores, standings):
        console.print(Text(line))


def grid(order: str, who: str, *numbers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(order, justify="right", style="dim", no_wrap=True)
    table.add_column(who, overflow="fold")
    for title in numbers:
        table.add_column(title, justify="right", no_wrap=True)
    return table


def _table(standings: list[EloStanding]) -> Table:
    table = grid("Rank", "Player", "Won", "Drawn", "Lost", "Forfeited", "Elo", "95% interval")
    for row in standings:
        table.add_row(
            str(row.rank),
            Text(row.player),
            *map(str, (row.wins, row.draws, row.losses)),
            forfeits_cell(row.forfeits),
            Text(_signed(row.elo), "bold"),
            f"{_signed(row.elo_low)} to {_signed(row.elo_high)}",
        )
    return table


def _solo_table(standings: list[SoloStanding]) -> Table:
    table = grid("Rank", "Player", "Codes", "Solved", "Forfeited", "Mean", "Worst")
    for row in standings:
        table.add_row(
            str(row.rank),
            Text(row.player),
            *map(str, (row.games, row.solved)),
            forfeits_cell(row.forfeits),
            Text("-" if row.mean is None else f"{row.mean:.2f}", "bold"),
            str(row.worst or "-"),
        )
    return table


def forfeits_cell(count: int) -> Text:
    return Text(str(count), "red" if count else "dim")


def _cross_tables(standings: list[EloStanding], width: int) -> Iterator[Table]:
    """The points that each row took from each column, in as many blocks as the width needs."""
    cells = [
        ["-" if points is None else f"{points:g}" for points in row.against] for row in standings
    ]
    cell = 2 + max(len(f"vs {len(cells)}"), *(len(text) for row in cells for text in row))
    names = min(width // 2, 6 + max(Text(row.player).cell_len for row in standings))
    across = max(1, (width - names) // cell)
    for first in range(0, len(cells), across):
        columns = range(first, min(first + across, len(cells)))
        table = grid("#", "Player", *(f"vs {column + 1}" for column in columns))
        for line, (row, texts) in enumerate(zip(standings, cells, strict=True), 1):
            table.add_row(str(line), Text(row.player), *texts[first : first + across])
        yield table


def _notes(scores: Scoreboard, standings: list[EloStanding]) -> Iterator[str]:
    yield f"{counted(len(scores.games), 'game')}. The ratings have a mean of 0."
    if len(standings) == 2:
        best = standings[0]
        lead = round(2 * best.elo)
        verdict = f"{best.player} leads by {lead} Elo" if lead else "The two are level"
        yield (
            f"{verdict}"
            f" (95% interval: {_signed(2 * best.elo_low)} to {_signed(2 * best.elo_high)})."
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
