"""Takes a class through its marking, and tells the teacher how it goes."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from rich.table import Table
from rich.text import Text

from core.arena.files import GAMES, write_text
from core.arena.referee import RefereePool
from core.arena.scoreboard import mean_of
from core.bots.confinement import require_confinement
from core.bots.language import read_source
from core.catalog import GAMES as CATALOG
from core.files.text import codec_named, decoded, encoding_of
from core.marking.finding import TeachersCode
from core.marking.folder import GRADEBOOK, PAGES, UNPACKED, opened
from core.marking.gradebook import Gradebook
from core.marking.marker import Marker
from core.marking.marks import StudentMark, write_gradebook
from core.marking.returning import GradebookReport, Returns
from core.marking.scheme import Scheme
from core.marking.students import Download, Student, read_class
from core.marking.unpacking import Decode
from core.model.game import BadOption, Refusal
from core.model.players import Bot, Computer
from core.model.text import counted
from tui.cli.arena_run import forfeits_cell, grid, report_console
from tui.cli.mark.page import page_for
from tui.cli.mark.similar import with_similar
from tui.cli.mark.uploads import fair_marks
from tui.terminal.progress import progress_bar, say, wait_for_engine

_STRAYS_NAMED = 3


def names_decoder(encoding: str | None) -> Decode:
    codec = encoding and codec_named(encoding)
    warn_once = cache(lambda warning: say(f"The list of hand-ins: {warning}"))
    return lambda names: decoded(names, encoding_of(names, warn_once, codec))


def mark_class(
    scheme: Scheme,
    download: Download,
    out: Path | None,
    jobs: int,
    *,
    seeded: bool,
    show_rank: bool = False,
    assignment: Path | None = None,
    gradebook: Gradebook | None = None,
) -> tuple[list[StudentMark], GradebookReport | None]:
    """Unless it is `seeded`, the scheme gets the folder's secret seed."""
    _check_paths(download.path, out)
    if scheme.confined:
        require_confinement()
    scratch = tempfile.TemporaryDirectory(prefix="parlour-mark-", ignore_cleanup_errors=True)
    folder = out or Path(scratch.name)
    with scratch, opened(folder) as settings:
        if not seeded:
            scheme = replace(scheme, seed=settings.secret_seed)
            if not scheme.seed and (scheme.is_solo or scheme.skills):
                what = "codes" if scheme.is_solo else "positions"
                say(f"Anyone can work out the {what} of {out}. A new --out gets secret ones.")
        starter = _starter(scheme, assignment)
        students = with_similar(scheme, _students(scheme, download, folder, starter), starter, out)
        returns = gradebook and Returns(gradebook, students)
        with marking(scheme, folder, jobs, coaches=bool(out)) as marker:
            marks = marker.mark(students)
            if out:
                write_gradebook(out / GRADEBOOK, scheme, marks)
                class_size = len(marks) if show_rank else None
                for each, reviewed in marker.coach(marks):
                    write_text(out / each.page, page_for(scheme, each, reviewed, class_size))
        report = returns.write(folder, fair_marks(scheme, marks)) if returns else None
    _tell_forfeits(scheme, marks, bool(out))
    earlier = f", and kept {marker.kept:,} from before" if marker.kept else ""
    say(f"Played {counted(marker.played, 'game')}{earlier}.")
    if marker.asked:
        say(f"Asked about {counted(marker.asked, 'position')}.")
    return marks, report


@contextmanager
def marking(scheme: Scheme, folder: Path, jobs: int, *, coaches: bool) -> Iterator[Marker]:
    needs_engine = coaches or any(isinstance(each.player, Computer) for each in scheme.against)
    if needs_engine and not scheme.spec.engine.is_compiled():
        wait_for_engine(scheme.spec)
    referees = RefereePool(scheme.spec, jobs, confined=scheme.confined)
    with closing(referees), progress_bar("Loading", logged=True) as report:
        yield Marker(scheme, folder / GAMES, referees, report)


def _check_paths(source: Path, out: Path | None) -> None:
    # Path's own tests raise on a name that is too long.
    if not (os.path.isdir(source) or os.path.isfile(source)):  # noqa: PTH112, PTH113
        raise Refusal(f"There is no folder or zip at {source}.")
    if out and source.resolve().is_relative_to(out.resolve()):
        within = source.resolve().relative_to(out.resolve()).parts
        if not within or within[0] in (UNPACKED, GAMES, PAGES):
            raise BadOption(f"--out would write over {source}. Name another folder.")


def _starter(scheme: Scheme, assignment: Path | None = None) -> list[Path]:
    """Our files, and those beside the assignment's file, which the teacher may have changed."""
    bots = scheme.programs.bots
    ours = [file for language in bots.languages for file in bots.starter(language)]
    theirs = [assignment.with_name(file.name) for file in ours] if assignment else []
    return [*ours, *filter(os.path.isfile, theirs)]


def unpacked(
    scheme: Scheme, download: Download, folder: Path, starter: Sequence[Path] = ()
) -> tuple[list[Student], list[str]]:
    """The students, and the files that are nobody's."""
    bots, taken = scheme.programs.bots, [each.label for each in scheme.against]
    other_games = {
        name: spec.programs().bots.languages
        for name, spec in CATALOG.items()
        if spec.programs and spec is not scheme.spec
    }
    starters = [read_source(file) for file in starter or _starter(scheme)]
    rivals = (each.player for each in scheme.against)
    teachers = TeachersCode(
        starters, [read_source(it.path) for it in rivals if isinstance(it, Bot)]
    )
    return read_class(download, folder / UNPACKED, bots.languages, taken, other_games, teachers)


def _students(
    scheme: Scheme, download: Download, folder: Path, starter: Sequence[Path]
) -> list[Student]:
    students, strays = unpacked(scheme, download, folder, starter)
    bots = [each.bot for each in students if each.bot]
    say(f"Found {counted(len(students), 'student')}, and a bot for {len(bots):,}.")
    if strays:
        more = ", ..." if len(strays) > _STRAYS_NAMED else "."
        say(f"Left out, as nobody's: {', '.join(strays[:_STRAYS_NAMED])}{more}")
    for language in scheme.programs.bots.languages:
        if affected := [bot for bot in bots if bot.suffix.lower() == language.suffix]:
            try:
                language.require_tools()
            except Refusal as refusal:
                say(f"{refusal} Until then, {counted(len(affected), 'student')} can't be marked.")
    return students


def _tell_forfeits(scheme: Scheme, marks: list[StudentMark], is_kept: bool) -> None:
    """Prints each student's first forfeit. Their page lists the others."""
    for each in marks:
        if each.forfeits and (fault := each.forfeits[0].fault):
            command = each.retry(
                scheme, each.forfeits[0], each.student.folder if is_kept else Path()
            )
            where = "" if is_kept else ", in the hand-in's folder"
            say(f"{fault.detail}. To repeat it{where}:")
            say(f"  {command}")


def print_marks(scheme: Scheme, marks: Sequence[StudentMark]) -> None:
    console = report_console()
    console.print(_table(scheme, marks))
    if noted := [mark for mark in marks if mark.problem or mark.notes]:
        remarks = Table.grid(padding=(0, 2))
        remarks.add_column(style="bold", overflow="fold", max_width=24)
        remarks.add_column(overflow="fold")
        for mark in noted:
            words = " ".join([mark.problem or "", *mark.notes]).strip()
            remarks.add_row(Text(mark.student.label), Text(words))
        console.print()
        console.print(remarks)


def _table(scheme: Scheme, marks: Sequence[StudentMark]) -> Table:
    heads = ["Forfeited", "Mean"] if scheme.is_solo else ["Forfeited"]
    skills = ["Skills"] if scheme.skills else []
    table = grid("Mark", "Student", *skills, "Points", *heads)
    for mark in sorted(marks, key=lambda each: -each.mark):
        name = Text(mark.student.label) + Text(" late" if mark.student.late else "", "yellow")
        if not mark.loaded:
            table.add_row("0", name, "didn't load" if mark.failure else "no bot", style="dim")
            continue
        cells = [Text(f"{mark.solved} of {mark.asked}")] if scheme.skills else []
        cells.append(Text(f"{mark.points:g} of {mark.games}"))
        cells.append(forfeits_cell(mark.forfeit_count))
        if scheme.is_solo:
            cells.append(Text(f"{mean:.2f}" if (mean := mean_of(mark.guesses)) else "-"))
        score = Text.assemble((f"{mark.mark:.1f}", "bold not dim"), f" ±{mark.margin:4.1f}")
        table.add_row(score, name, *cells)
    return table
