"""Finds each hand-in's rows in a gradebook, and writes the two files that the teacher uploads."""

import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec import Struct

from core.arena.files import write_bytes, write_text
from core.marking.folder import FEEDBACK, FILLED_GRADEBOOK, PAGES
from core.marking.gradebook import Gradebook, GradebookRow, number_in
from core.marking.roster import Platform, moodle_page
from core.marking.students import Student
from core.model.game import Refusal
from core.model.text import folded

NoticeKind = Literal[
    "no_hand_in",
    "no_student",
    "ambiguous",
    "same_name",
    "not_marked",
    "replaced",
    "kept",
    "no_page",
]


class GradebookNotice(Struct):
    """Something about one student or hand-in that the teacher should know before uploading."""

    kind: NoticeKind
    name: str
    id: str | None
    detail: str = ""


class GradebookReport(Struct):
    platform: Platform
    column: str
    maximum: float
    filled: int
    pages: int
    needs_override: bool
    """Whether Moodle has to be told to update grades that seem newer than the worksheet."""
    notices: list[GradebookNotice]


class Returns:
    """Whose each hand-in is. One that could be more than one student's is nobody's."""

    def __init__(self, book: Gradebook, students: Sequence[Student]) -> None:
        self._book = book
        self._by_id: dict[str, list[GradebookRow]] = defaultdict(list)
        self._by_words: dict[tuple[str, ...], dict[int, GradebookRow]] = defaultdict(dict)
        for row in book.students:
            self._by_id[row.id].append(row)
            for key in (_name_key(row.name), (row.id,), *map(_detail_key, row.details.values())):
                self._by_words[key][row.at] = row
        self._by_words.pop((), None)
        self._group_at = book.group_column or self._group_column(students)
        self._found = {student: self._candidates(student) for student in students}
        claims = Counter(row.at for rows in self._found.values() for row in rows)
        self._rows = {
            student: rows
            for student, rows in self._found.items()
            if self._is_one_owner(student, rows) and all(claims[row.at] == 1 for row in rows)
        }
        if not any(self._found.values()):
            first = students[0]
            advice = self._other_name(first) or (
                "Download it from the same assignment, and in Canvas after anonymous grading ends."
            )
            raise Refusal(
                f"No hand-in, such as {first.label}, belongs to anyone in the gradebook. {advice}"
            )

    def write(self, out: Path, marks: Mapping[Student, float]) -> GradebookReport:
        """The pages are in `out` already. A student who isn't in `marks` couldn't be marked."""
        book, notices = self._book, list(self._unmatched())
        grades: dict[int, str] = {}
        pages: dict[str, Path] = {}
        for student in self._found:
            rows = self._rows.get(student, [])
            if student not in marks:
                notices += [_about(row, "not_marked") for row in rows]
                continue
            for row in rows:
                if row.kept_as:
                    notices.append(_about(row, "kept", row.kept_as))
                    continue
                grades[row.at] = grade = book.grade_for(marks[student])
                if row.grade not in ("", "-") and number_in(row.grade) != number_in(grade):
                    notices.append(_about(row, "replaced", f"was {row.grade}, now {grade}"))
            if name := self._page_name(student, rows):
                pages[name] = out / PAGES / f"{student.slug}.html"
            elif rows:
                notices.append(GradebookNotice("no_page", student.name, student.id))
        write_text(out / FILLED_GRADEBOOK, book.filled(grades))
        write_bytes(out / FEEDBACK, _zipped(pages))
        is_stale = any(book.seems_stale(row) for row in book.students if row.at in grades)
        counts = float(book.maximum), len(grades), len(pages)
        return GradebookReport(book.platform, book.heading, *counts, is_stale, notices)

    def _group_column(self, students: Sequence[Student]) -> int | None:
        """In another language, it is the column that has the names of Moodle's folders."""
        if self._book.platform != "Moodle":
            return None
        names = {_squeezed(each.name) for each in students if each.platform == "Moodle"} - {""}
        cells = (cell for row in self._book.students for cell in row.details.items())
        return next((at for at, cell in cells if at > 1 and _squeezed(cell) in names), None)

    def _candidates(self, student: Student) -> list[GradebookRow]:
        if members := self._members(student):
            return members
        if student.platform != self._book.platform:
            keys = _name_key(student.name), _detail_key(student.name)
            return [*{at: row for it in keys for at, row in self._by_words[it].items()}.values()]
        rows = self._by_id.get(student.id or "?", [])
        if student.platform == "Canvas":
            return rows
        # The number may be a group's, and equal to some student's by chance.
        if self._group_at:
            return [
                row for row in rows if row.name and _squeezed(row.name) in _squeezed(student.name)
            ]
        return [row for row in rows if self._may_be_named(row, student.name)]

    def _members(self, group: Student) -> list[GradebookRow]:
        """Moodle drops some punctuation from a group's name, to make its folder's."""
        at, rows = self._group_at, self._book.students
        if not at:
            return []
        exact = [row for row in rows if row.details[at].strip() == group.name]
        name = _squeezed(group.name)
        return exact or [row for row in rows if name and _squeezed(row.details[at]) == name]

    def _is_one_owner(self, student: Student, rows: Sequence[GradebookRow]) -> bool:
        if self._group_at and len(rows) > 1 and rows == self._members(student):
            return len({row.details[self._group_at] for row in rows}) == 1
        return len(rows) == 1

    def _may_be_named(self, row: GradebookRow, name: str) -> bool:
        """In blind marking a folder is called "Participant", and Excel saves some letters as ?."""
        is_blind = _squeezed(name) + row.id in map(_squeezed, row.details.values())
        if is_blind or not row.name or "?" in row.name:
            return True
        words = (word for word in _name_key(row.name) if not word.isdigit())
        return _squeezed(name) == _squeezed(row.name) or any(it in _squeezed(name) for it in words)

    def _other_name(self, student: Student) -> str:
        """What to do when the hand-in's number is in the gradebook, under another name."""
        rows = self._by_id.get(student.id or "?")
        if not rows or student.platform != self._book.platform:
            return ""
        return (
            f"Its number belongs to {rows[0].name}. If that name is garbled, save the gradebook"
            ' as "CSV UTF-8", or give --encoding.'
        )

    def _page_name(self, student: Student, rows: Sequence[GradebookRow]) -> str | None:
        platform = self._book.platform
        if student.platform == platform:
            # Canvas checks that the file was the student's. Moodle trusts the number.
            return student.return_as if rows or platform == "Canvas" else None
        if platform == "Moodle" and rows and not self._group_at:
            return moodle_page(f"{student.slug}_{rows[0].id}_assignsubmission_file_")
        return None

    def _unmatched(self) -> Iterator[GradebookNotice]:
        for student, rows in self._found.items():
            if rows and student not in self._rows:
                could_be = " or ".join(f"{row.name} {row.id}".strip() for row in rows)
                yield GradebookNotice("ambiguous", student.name, student.id, could_be)
            elif not rows:
                why = self._other_name(student)
                yield GradebookNotice("no_student", student.name, student.id, why)
        claimed = {row.at for rows in self._found.values() for row in rows}
        names = Counter(folded(row.name) for row in self._book.students)
        for row in self._book.students:
            is_canvas_dummy = _name_key(row.name) == ("student", "test")
            if row.at not in claimed and not is_canvas_dummy:
                yield _about(row, "no_hand_in", row.kept_as or (row.grade and f"has {row.grade}"))
            if row.name and names[folded(row.name)] > 1:
                yield _about(row, "same_name")


def _about(row: GradebookRow, kind: NoticeKind, detail: str = "") -> GradebookNotice:
    return GradebookNotice(kind, row.name or "Participant", row.id or None, detail)


def _words(text: str) -> list[str]:
    """Without case or Latin accents, which the name of a file often loses."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    spaced = (" " if unicodedata.category(it)[0] in "PZC" else it for it in plain.casefold())
    return "".join(spaced).split()


def _name_key(name: str) -> tuple[str, ...]:
    """The same for "Lovelace, Ada" and ada_lovelace."""
    return tuple(sorted(_words(name)))


def _detail_key(detail: str) -> tuple[str, ...]:
    return tuple(_words(detail))


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, "".join(_words(text))))


def _zipped(pages: Mapping[str, Path]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, page in pages.items():
            archive.writestr(name, page.read_bytes())
    return data.getvalue()
