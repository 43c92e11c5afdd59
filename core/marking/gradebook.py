"""Reads Moodle's grading worksheet or Canvas's gradebook, and writes it with grades filled in."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from core.files.text import decoded, read_at_most
from core.marking.roster import Platform
from core.model.game import BadOption, Refusal
from core.model.text import folded, quoted

MOST_BYTES = 20_000_000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx, .ods and .xls files begin.
_NUMBER = re.compile(r"\d[\d.,\s]{0,20}")
_PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<id>\d+)")
_ASSIGNMENT = re.compile(r"(?s)(?P<title>.*) \((?P<id>\d+)\)")
_DATE = re.compile(r"-|.*\d[:.h/-] ?\d\d.*")
_ENGLISH_DATE = re.compile(r"-?|[A-Z][a-z]+day, .*")
_NO = re.compile(
    "no|non|nein|nee|nej|nei|não|nie|ne|nem|nu|ei|ez|hayır|tidak|không|όχι|нет|не|ні|לא|لا"
    "|いいえ|否|不|아니오|아니요"
)

Cells = list[str]


class GradebookRow(NamedTuple):
    """A student's."""

    at: int
    id: str
    name: str
    """Empty in blind marking."""
    details: Mapping[int, str]
    """By column, the cells that may identify the student: an email address, a number, a group."""
    grade: str
    kept_as: str
    """Why the grade has to stay as it is."""


@dataclass(frozen=True)
class Gradebook:
    platform: Platform
    table: Sequence[Cells]
    """From the headings down."""
    column: int
    maximum: Decimal
    decimal_mark: str
    students: Sequence[GradebookRow]
    group_column: int | None = None
    """Known only from an English heading."""

    @property
    def heading(self) -> str:
        return self.table[0][self.column]

    def grade_for(self, mark: float) -> str:
        """From a mark out of 100. Both platforms show two decimals."""
        grade = Decimal(str(mark)) * self.maximum / 100
        rounded = min(grade.quantize(Decimal("0.01"), ROUND_HALF_UP), self.maximum)
        return f"{rounded:f}".replace(".", self.decimal_mark)

    def seems_stale(self, row: GradebookRow) -> bool:
        """Moodle skips a row that was graded before, unless it can read when that was.

        It reads only English dates, and a spreadsheet may have swapped the day and the month.
        """
        if self.platform != "Moodle":
            return False
        at = _column_of(self.table, "last modified (grade)")
        return at is None or not _ENGLISH_DATE.fullmatch(self.table[row.at][at].strip())

    def filled(self, grades: Mapping[int, str]) -> str:
        """With commas, which both importers take by default. `grades` is by a row's `at`."""
        table = [list(cells) for cells in self.table]
        for row in self.students:
            if row.at in grades:
                table[row.at][self.column] = grades[row.at]
            elif self.platform == "Moodle" and number_in(row.grade) is not None:
                # An English site would read a spreadsheet's 8,5 as 8, and lower the grade.
                table[row.at][self.column] = row.grade.replace(",", self.decimal_mark)
        text = io.StringIO()
        csv.writer(text).writerows(table)
        # Excel needs a byte order mark, but Canvas doesn't find the heading LastName behind one.
        is_bare = text.getvalue().isascii() or table[0][0] == "LastName"
        return ("" if is_bare else "\ufeff") + text.getvalue()


def read_gradebook(
    path: Path, column: str | None = None, decode: Callable[[bytes], str] = decoded
) -> Gradebook:
    try:
        data = read_at_most(path, MOST_BYTES)
    except OSError as error:
        raise Refusal(f"The gradebook {path} can't be read: {error.strerror}.") from error
    if data.startswith(_WORKBOOKS):
        raise Refusal(f"{path} is a workbook or a zip, not a CSV file. Save it as CSV UTF-8.")
    text = decode(data)
    readings = [_rows(path, text, delimiter) for delimiter in ",;\t"]
    for rows in readings:
        # Above the headings there may be a title, or Excel's `sep=;`.
        for at, (headings, below) in enumerate(pairwise(rows)):
            if _canvas_id_column(headings):
                return _canvas(path, _squared(path, rows[at:]), column)
            is_wide = len(headings) > 4 and len(below) > 3
            if _column_of([headings], "identifier") is not None or (
                is_wide and _PARTICIPANT.fullmatch(below[0].strip())
            ):
                return _moodle(path, _squared(path, rows[at:]), column)
    headings = max((rows[0] for rows in readings if rows), key=len, default=[])
    raise Refusal(
        f"{path} has no students, or is neither Moodle's grading worksheet nor Canvas's gradebook"
        " with the columns in their first order."
        + (f" Its columns are {_listed(headings)}." if headings else "")
    )


def number_in(cell: str) -> Decimal | None:
    """As Canvas reads one: the last point or comma is the decimal mark."""
    if not _NUMBER.fullmatch(cell.strip()):
        return None
    *whole, last = re.split("[.,]", "".join(cell.split()))
    return Decimal(f"{''.join(whole)}.{last}" if whole else last)


def _rows(path: Path, text: str, delimiter: str) -> list[Cells]:
    csv.field_size_limit(MOST_BYTES)  # A cell may hold a whole hand-in, as online text.
    try:
        rows = csv.reader(io.StringIO(text), delimiter=delimiter)
        return [cells for cells in rows if "".join(cells).strip()]
    except csv.Error as error:
        raise Refusal(f"{path} is not a CSV file: {error}.") from error


def _squared(path: Path, rows: Sequence[Cells]) -> list[Cells]:
    """Spreadsheets add and drop empty cells at the ends of rows, and the importers count them."""
    width = max(at for at, heading in enumerate(rows[0], 1) if heading.strip())
    for cells in rows:
        if "".join(cells[width:]).strip():
            raise Refusal(f"{path}: the row {_row_name(cells)} has more cells than headings.")
    table = [(cells + [""] * width)[:width] for cells in rows]
    return [[heading.strip() for heading in table[0]], *table[1:]]


def _moodle(path: Path, table: list[Cells], column: str | None) -> Gradebook:
    """The headings are in the site's language, but their order is the same in all."""
    maximum_at = _column_of(table, "maximum grade") or _maximum_by_layout(table)
    maximum = maximum_at and number_in(table[1][maximum_at])
    if not maximum_at or not maximum:
        raise Refusal(
            f"{path} has no number for the maximum grade. It has to be Moodle's grading"
            " worksheet, of an assignment graded in points and not on a scale."
            f" Its columns are {_listed(table[0])}."
        )
    if (grade_at := _column_of(table, "grade")) is None:
        grade_at = maximum_at - 1
    if column and folded(column) != folded(table[0][grade_at]):
        raise BadOption(
            f'Moodle takes grades only from "{table[0][grade_at]}". Leave --column out.'
        )
    id_at = _column_of(table, "identifier")
    is_english = id_at is not None
    lock_at = _column_of(table, "grade can be changed")
    for needed in ("Grade", "Last modified (grade)") if is_english else ():
        if _column_of(table, needed.lower()) is None:
            raise Refusal(f'{path} lacks the column "{needed}", so Moodle refuses it.')
    # Blind marking leaves the name out, and has the status there, which most rows share.
    has_names = grade_at > 2 and len({cells[1] for cells in table[1:]}) > (len(table) - 1) // 2
    name_at = _column_of(table, "full name") if is_english else 1 if has_names else None
    group_at = _column_of(table, "group")
    detail_columns = {*range(grade_at), id_at or 0, group_at or 0}
    students = []
    for at, cells in enumerate(table[1:], 1):
        found = _PARTICIPANT.fullmatch(cells[id_at or 0].strip())
        if not found or number_in(cells[maximum_at]) != maximum:
            raise Refusal(f"{path}: the row {_row_name(cells)} lacks its identifier or maximum.")
        # "Grade can be changed" comes next, or after the state of a marking workflow.
        locks = cells[maximum_at + 1 : maximum_at + 3] if lock_at is None else [cells[lock_at]]
        is_locked = any(_NO.fullmatch(folded(cell)) for cell in locks)
        name, grade = "" if name_at is None else cells[name_at].strip(), cells[grade_at].strip()
        details = {it: cells[it] for it in detail_columns}
        kept_as = "locked" if is_locked else ""
        students.append(GradebookRow(at, found["id"], name, details, grade, kept_as))
    decimal_mark = "," if "," in table[1][maximum_at] and not is_english else "."
    return Gradebook("Moodle", table, grade_at, maximum, decimal_mark, students, group_at)


def _maximum_by_layout(table: Sequence[Cells]) -> int | None:
    """It has one number all the way down. Grades come before it, and dates two or three after."""
    columns = [{cell.strip() for cell in cells} for cells in zip(*table[1:], strict=True)]
    for at in reversed(range(3, len(columns))):
        if (
            len(numbers := set(map(number_in, columns[at]))) == 1
            and all(numbers)
            and all(number_in(cell) is not None for cell in columns[at - 1] - {"", "-"})
            and any(all(map(_DATE.fullmatch, cells)) for cells in columns[at + 2 : at + 4])
        ):
            return at
    return None


def _canvas_id_column(headings: Cells) -> int | None:
    """The name takes up the columns before it."""
    match [folded(heading) for heading in headings[:3]]:
        case ["student", "id", *_]:
            return 1
        case ["lastname", "firstname", "id"]:
            return 2
    return None


def _canvas(path: Path, table: list[Cells], column: str | None) -> Gradebook:
    id_at = _canvas_id_column(table[0])
    points = next((cells for cells in table if folded(cells[0]) == "points possible"), None)
    if not id_at or not points:
        raise Refusal(f'{path} lacks the row "Points Possible". Export it from Canvas again.')
    grade_at = _assignment(path, table[0], points, column)
    if not (maximum := number_in(points[grade_at])):
        raise Refusal(f'"{table[0][grade_at]}" is worth no points. Give it some in Canvas first.')
    details_end = _column_of(table, "section") or id_at + 1
    students = []
    for at, cells in enumerate(table[1:], 1):
        # The row that says which grades are posted by hand has no name or id.
        if cells is points or not "".join(cells[: id_at + 1]).strip():
            continue
        if not (id_ := re.fullmatch(r"(\d*)(\.0+)?", cells[id_at].strip())):
            raise Refusal(f"{path}: the ID in the row {_row_name(cells)} is not a whole number.")
        name, grade = ", ".join(filter(None, cells[:id_at])).strip(), cells[grade_at].strip()
        kept_as = {"ex": "excused", "n/a": "not assigned, or anonymous"}.get(folded(grade), "")
        details = {it: cells[it] for it in range(id_at, details_end)}
        students.append(GradebookRow(at, id_[1], name, details, grade, kept_as))
    decimal_mark = "," if re.search(r",\d\d?$", points[grade_at].strip()) else "."
    return Gradebook("Canvas", table, grade_at, maximum, decimal_mark, students)


def _assignment(path: Path, headings: Cells, points: Cells, column: str | None) -> int:
    """Totals aren't assignments: their points say "(read only)", in the teacher's language."""
    assignments = [
        at
        for at, heading in enumerate(headings)
        if number_in(points[at]) is not None or (_ASSIGNMENT.fullmatch(heading) and not points[at])
    ]
    named = [at for at in assignments if not column or folded(column) in _names_of(headings[at])]
    if len(named) == 1:
        return named[0]
    if not assignments:
        raise Refusal(f"{path} has no assignment's column. Its columns are {_listed(headings)}.")
    choices = _listed([headings[at] for at in named or assignments], most=200)
    if column and not named:
        raise BadOption(f"{path} has no assignment {quoted(column)}. It has {choices}.")
    raise BadOption(f"Say with --column which of these in {path} to fill in: {choices}.")


def _names_of(heading: str) -> Iterator[str]:
    found = _ASSIGNMENT.fullmatch(heading)
    return map(folded, (heading, *(found.groups() if found else ())))


def _column_of(table: Sequence[Cells], heading: str) -> int | None:
    return next((at for at, cell in enumerate(table[0]) if folded(cell) == heading), None)


def _row_name(cells: Cells) -> str:
    return quoted(" ".join(cells[:2]))


def _listed(headings: Cells, most: int = 20) -> str:
    shown = ", ".join(f'"{heading[:100]}"' for heading in headings[:most])
    return f"{shown} and {len(headings) - most:,} more" if len(headings) > most else shown
