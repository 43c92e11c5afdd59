"""`mark --gradebook`: opens the teacher's file, and says what to know before uploading it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.arena.files import GAMES, require_free
from core.files.text import codec_named, decoded, encoding_of
from core.marking.folder import (
    FEEDBACK,
    FILLED_GRADEBOOK,
    GRADEBOOK,
    PAGES,
    UNPACKED,
    holds_results,
)
from core.marking.gradebook import Gradebook, read_gradebook
from core.marking.marks import StudentMark
from core.marking.returning import GradebookNotice, GradebookReport, NoticeKind
from core.marking.scheme import Scheme
from core.marking.students import Student
from core.model.game import BadOption, Refusal
from core.model.text import counted
from tui.terminal.progress import say

_HEADINGS: dict[NoticeKind, str] = {
    "no_hand_in": "No hand-in, so no grade is filled in",
    "no_student": "Handed in, but not in the gradebook",
    "ambiguous": "Not filled in, as the hand-in and the student don't pair off one to one",
    "not_marked": "Not filled in, as this machine can't run the bot",
    "same_name": "Students who share a name",
    "replaced": "Had another grade",
    "kept": "Left as it was",
    "no_page": f"Not in {FEEDBACK}, as the hand-in lacks the number that the upload goes by",
}


def opened_gradebook(
    path: Path | None, column: str | None, encoding: str | None, out: Path | None
) -> Gradebook | None:
    if not path:
        if column:
            raise BadOption("--column names a column of --gradebook. Give that too.")
        return None
    if not out:
        raise BadOption(f"--gradebook needs --out DIR, to write {FILLED_GRADEBOOK} into.")

    def decode(data: bytes) -> str:
        # --encoding may be meant for the names in the zip, and Unicode needs none.
        is_unicode = encoding_of(data, lambda _: None).startswith("utf")
        codec = None if is_unicode or not encoding else codec_named(encoding)
        return decoded(data, encoding_of(data, lambda warning: say(f"{path}: {warning}"), codec))

    book = read_gradebook(path, column, decode)
    written = (
        out / name for name in (FILLED_GRADEBOOK, FEEDBACK, GRADEBOOK, GAMES, PAGES, UNPACKED)
    )
    for own in filter(os.path.exists, written):
        if any(map(own.samefile, (path, *path.resolve().parents))):
            raise BadOption(f"--out would write over {path}. Move it, or name another folder.")
    if not holds_results(out):
        require_free(out, FILLED_GRADEBOOK, FEEDBACK)
    return book


def fair_marks(scheme: Scheme, marks: Sequence[StudentMark]) -> dict[Student, float]:
    """Leaves out the zeros that come of this machine's lacking a JDK."""
    runnable = set()
    for language in scheme.programs.bots.languages:
        with suppress(Refusal):
            language.require_tools()
            runnable.add(language.suffix)
    return {
        each.student: each.mark
        for each in marks
        if each.loaded or not each.student.bot or each.student.bot.suffix.lower() in runnable
    }


def tell_uploads(report: GradebookReport | None, out: Path) -> None:
    if not report:
        if os.path.isfile(out / FILLED_GRADEBOOK):  # noqa: PTH113
            say(f"{out / FILLED_GRADEBOOK} is from an earlier run. --gradebook renews it.")
        return
    say(
        f"Upload to {report.platform}: {out / FILLED_GRADEBOOK}, with"
        f' {counted(report.filled, "grade")} out of {report.maximum:g} in "{report.column}", and'
        f" {out / FEEDBACK}, with {counted(report.pages, 'page')}."
    )
    if report.needs_override:
        say(
            "Moodle may misread the worksheet's dates, and skip anyone graded before. Tick \"Allow"
            ' updating records that have been modified more recently" as you upload.'
        )
    for kind, heading in _HEADINGS.items():
        if notices := [notice for notice in report.notices if notice.kind == kind]:
            say(f"{heading}:")
            for notice in notices:
                say(f"  {_line(notice)}")


def _line(notice: GradebookNotice) -> str:
    who = f"{notice.name} ({notice.id})" if notice.id else notice.name
    return f"{who}: {notice.detail}" if notice.detail else who
