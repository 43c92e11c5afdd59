"""`parlour mark`: a whole class's bots, against the same opponents."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.catalog import GAMES
from core.model.game import BadOption, Refusal
from core.model.players import Computer
from core.model.text import counted, printable
from core.system import usable_cores
from tui.cli.interrupt import stopped_as_by_ctrl_c
from tui.flags.common import Json
from tui.flags.rules import GameFlags, require_seconds, with_game_flags

if TYPE_CHECKING:
    from core.marking.marks import Mark
    from core.marking.scheme import Scheme
    from core.marking.students import Student

USUAL_OPPONENTS = ("computer:1", "computer:2", "computer:3")
USUAL_GAMES, USUAL_CODES = 2, 20
_GRADEBOOK, _PAGES = "marks.csv", "students"
_STRAYS_NAMED = 3


@with_game_flags
def mark(
    flags: GameFlags,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER|ZIP",
            readable=False,
            help="As Moodle or Canvas gives it, or with a folder for each student.",
        ),
    ],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="An opponent; repeat it for more. Else levels 1 to 3."),
    ] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[STUDENT=]FILE",
            help="The file that is the bot, in every hand-in that has it or in one; repeat it.",
        ),
    ] = None,
    round_robin: Annotated[
        bool, typer.Option("--round-robin", help="The students meet each other as well.")
    ] = False,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=1000,
            help=f"Games with each opponent: {USUAL_GAMES}. In Mastermind, codes: {USUAL_CODES}.",
        ),
    ] = None,
    time: Annotated[float, typer.Option(metavar="SECONDS", help="The time for a move.")] = 1.0,
    memory: Annotated[
        int, typer.Option(metavar="MB", min=64, max=1 << 20, help="The memory for a bot.")
    ] = 512,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=256, help="Games at once: one for each core."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write the gradebook and the pages here, and resume here."
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="For the openings or the codes. Else a secret one, kept in --out."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Mark a class's bots, and write each student a page.

    \b
    Examples:
      parlour mark submissions.zip --out marks
      parlour mark class/ --against computer:2 --against bot:model.py --games 10
      parlour mark class/ --game chomp --rows 5 --cols 8 --round-robin --json
    """
    # NumPy's idle threads spin, on cores that the players need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from core.arena.entrants import entrant_from
    from core.arena.plan import is_solo
    from core.marking.scheme import Scheme
    from tui.cli.mark.table import print_marks

    rules = flags.rules()
    spec = GAMES[rules.name]
    require_seconds("--time", time)
    entrants = (entrant_from(each, spec, rules) for each in against or USUAL_OPPONENTS)
    opponents = tuple({each.label: each for each in entrants}.values())
    games = games or (USUAL_CODES if is_solo(rules) else USUAL_GAMES)
    try:
        with stopped_as_by_ctrl_c(), _workplace(source, out) as (folder, secret):
            if seed is None and not secret and is_solo(rules):
                _say(f"Anyone can work out the codes of {out}. A new --out gets secret ones.")
            seed = secret if seed is None else seed
            scheme = Scheme(spec, rules, opponents, round_robin, games, time, memory, seed)
            students = _students(scheme, source, folder, bot or ())
            marks = _marked(scheme, students, folder, jobs or usable_cores(), is_kept=bool(out))
    except KeyboardInterrupt:
        advice = "Repeat the command to carry on." if out else "With --out, a run can be resumed."
        raise Refusal(f"Stopped. {advice}") from None
    if as_json:
        print(json.dumps({"students": [each.to_json(scheme) for each in marks]}))
    else:
        print_marks(scheme, marks)
    if out:
        _say(f"The gradebook is {out / _GRADEBOOK}, and the pages are in {out / _PAGES}.")
    else:
        _say("With --out DIR, you get a gradebook and a page for each student.")


@contextmanager
def _workplace(source: Path, out: Path | None) -> Iterator[tuple[Path, int]]:
    from core.marking.folder import opened
    from core.marking.students import GAMES, UNPACKED

    if not os.path.exists(source):  # noqa: PTH110 (Path's test raises on a name that is too long)
        raise Refusal(f"There is no folder or zip at {source}.")
    written = [out.resolve() / name for name in (UNPACKED, GAMES, _PAGES)] if out else []
    if out and (
        source.resolve() == out.resolve() or any(map(source.resolve().is_relative_to, written))
    ):
        raise BadOption(f"--out would write over {source}. Name another folder.")
    with tempfile.TemporaryDirectory(prefix="parlour-mark-", ignore_cleanup_errors=True) as scratch:
        folder = out or Path(scratch)
        with opened(folder) as secret_seed:
            yield folder, secret_seed


def _marked(
    scheme: "Scheme", students: "list[Student]", folder: Path, jobs: int, *, is_kept: bool
) -> "list[Mark]":
    from core.arena.files import write_text
    from core.arena.panel import Panel
    from core.marking.ledger import Ledger
    from core.marking.marker import Marker
    from core.marking.marks import write_gradebook
    from core.marking.students import GAMES
    from tui.cli.mark.page import page_for
    from tui.cli.progress import progress_bar, wait_for_engine

    needs_engine = is_kept or any(isinstance(each.player, Computer) for each in scheme.against)
    if needs_engine and not scheme.spec.engine.is_compiled():
        wait_for_engine(scheme.spec)
    with closing(Panel(scheme.spec, jobs)) as panel, progress_bar("Loading") as report:
        marker = Marker(scheme, Ledger(folder / GAMES), panel, report)
        marks = marker.mark(students)
        if is_kept:
            write_gradebook(folder / _GRADEBOOK, scheme, marks, Path(_PAGES))
            for each, lesson in marker.coach(marks):
                path = folder / _PAGES / f"{each.student.folder.name}.html"
                write_text(path, page_for(scheme, each, lesson, marks))
    _tell_forfeits(scheme, marks, is_kept)
    earlier = f", and kept {marker.kept:,} from before" if marker.kept else ""
    _say(f"Played {counted(marker.played, 'game')}{earlier}.")
    return marks


def _students(
    scheme: "Scheme", source: Path, folder: Path, bot_names: Sequence[str]
) -> "list[Student]":
    from core.marking.students import UNPACKED, read_class

    languages, taken = scheme.programs.bots.languages, [each.label for each in scheme.against]
    other_games = {
        name: spec.programs().bots.languages
        for name, spec in GAMES.items()
        if spec.programs and spec is not scheme.spec
    }
    students, strays = read_class(
        source, folder / UNPACKED, languages, taken, other_games, bot_names
    )
    bots = [each.bot for each in students if each.bot]
    _say(f"Found {counted(len(students), 'student')}, and a bot for {len(bots):,}.")
    if strays:
        more = ", ..." if len(strays) > _STRAYS_NAMED else "."
        _say(f"Left out, as nobody's: {', '.join(strays[:_STRAYS_NAMED])}{more}")
    for language in languages:
        if affected := [bot for bot in bots if bot.suffix.lower() == language.suffix]:
            try:
                language.require_tools()
            except Refusal as refusal:
                _say(f"{refusal} Until then, {counted(len(affected), 'student')} can't be marked.")
    return students


def _tell_forfeits(scheme: "Scheme", marks: "list[Mark]", is_kept: bool) -> None:
    """Each student's first. The pages have them all."""
    for each in marks:
        if each.forfeits and (fault := each.forfeits[0].fault):
            command = each.retry(
                scheme, each.forfeits[0], each.student.folder if is_kept else Path()
            )
            where = "" if is_kept else ", in the hand-in's folder"
            _say(f"{fault.detail}. To repeat it{where}:")
            _say(f"  {command}")


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)
