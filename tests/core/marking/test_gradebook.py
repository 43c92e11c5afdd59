import csv
import io
import re
from zipfile import ZipFile

import pytest

from core.games.omok.spec import OMOK
from core.marking.gradebook import read_gradebook
from core.marking.returning import Returns
from core.marking.students import Download, read_class
from core.model.game import Refusal
from tests.support.classroom import bot, write_files, zipped

DAY = '"Monday, 4 May 2026, 9:15 AM"'
MOODLE = f"""\
Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 11","Zoë Müller",zoe@example.org,Submitted,,20.00,Yes,{DAY},-,"Très bien,
see ""notes"" déjà vu"
"Participant 12","Bo Li",bo@example.org,Submitted,7.50,20.00,Yes,{DAY},{DAY},
"Participant 13","Bo Li",li@example.org,"No submission",,20.00,Yes,-,-,
"Participant 14","Cy Roe",cy@example.org,Submitted,3.00,20.00,No,{DAY},{DAY},
"""
GERMAN = """\
ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)
Teilnehmer/in11,Ada A,Abgegeben,Team: 1,,"24,00",Ja,"Montag, 4. Mai 2026, 09:15",-
Teilnehmer/in12,Bo B,Abgegeben,Team: 1,,"24,00",Nein,"Montag, 4. Mai 2026, 09:15",-
Teilnehmer/in13,Cy C,Keine Abgabe,Team 2,,"24,00",Ja,-,-
Teilnehmer/in14,Di D,Abgegeben,Standardgruppe,,"24,00",Ja,-,-
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),"Bot, part 1 (71)",Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
"Müller, Zoë",101,0007,zoe,A,9.00,,90.00
"Li, Bo",102,0008,bo,A,,EX,
"Roe, Cy",103,0009,cy,A,8.00,,80.00
"Student, Test",999,,3f2a,A,,,
"""


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def folder(name):
    return f"{name}_assignsubmission_file/bot.py"


@pytest.fixture
def returned(tmp_path):
    """Everyone's mark is 62.5, and their page holds their name."""

    def returned(book, hand_ins, column=None, unmarked=0):
        write_files(tmp_path, {"book.csv": book, "c.zip": zipped(dict.fromkeys(hand_ins, bot()))})
        languages = OMOK.programs().bots.languages
        students, _ = read_class(Download(tmp_path / "c.zip"), tmp_path / "unpacked", languages)
        write_files(tmp_path, {f"students/{it.slug}.html": it.name for it in students})
        returns = Returns(read_gradebook(tmp_path / "book.csv", column), students)
        report = returns.write(tmp_path, dict.fromkeys(students[unmarked:], 62.5))
        with ZipFile(tmp_path / "feedback.zip") as archive:
            pages = {name: archive.read(name).decode() for name in archive.namelist()}
        notices = {(it.kind, it.id or it.name) for it in report.notices}
        return cells((tmp_path / "gradebook.csv").read_text("utf-8-sig")), pages, notices, report

    return returned


def with_grades(text, column, grades):
    table = cells(text)
    for row, grade in grades.items():
        table[row][column] = grade
    return table


def saved(text, delimiter=",", top="", empties=0):
    out = io.StringIO()
    rows = [row + [""] * empties for row in [*cells(text), *[[""]] * empties]]
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return top + out.getvalue()


AS_EXCEL_SAVES = {
    "as it is": lambda text: text,
    "utf-8": lambda text: saved(text, empties=3).encode("utf-8-sig"),
    "semicolons": lambda text: saved(text, ";").encode("cp1252"),
    "sep": lambda text: saved(text, ";", top="sep=;\r\n"),
    "tabs": lambda text: saved(text, "\t").encode("utf-16"),
    "title": lambda text: saved(text, top="Homework 3,,,,,\r\n\r\n"),
    "short rows": lambda text: text.replace(",\n", "\n").replace("bien\n", "bien,\n"),
}


@pytest.mark.parametrize("save", AS_EXCEL_SAVES.values(), ids=AS_EXCEL_SAVES)
def test_a_moodle_worksheet(returned, save):
    names = ["Zoë Müller_11", "Bo Li_12", "Cy Roe_14", "Di Doe_15", "Team A_13"]
    table, pages, notices, report = returned(save(MOODLE), map(folder, names))
    assert table == with_grades(MOODLE, 4, {1: "12.50", 2: "12.50"})
    assert pages == {f"{it}_assignsubmission_file/feedback.html": it[:-3] for it in names[:3]}
    assert notices == {
        *[("no_hand_in", "13"), ("no_student", "15"), ("no_student", "13")],
        *[("same_name", "12"), ("same_name", "13"), ("replaced", "12"), ("kept", "14")],
    }
    assert not report.needs_override


@pytest.mark.parametrize("save", AS_EXCEL_SAVES.values(), ids=AS_EXCEL_SAVES)
def test_a_canvas_gradebook(returned, save):
    files = ["mullerzoe_LATE_101_5001_bot.py", "group_3_102_5002_bot.py", "x_104_5003_bot.py"]
    table, pages, notices, _ = returned(save(CANVAS), files, "bot, PART 1")
    assert table == with_grades(CANVAS, 6, {3: "31.25"})
    numbers = {tuple(filter(str.isdigit, name.split("_"))): page for name, page in pages.items()}
    assert numbers == {
        ("101", "5001"): "mullerzoe",
        ("102", "5002"): "group_3",
        ("104", "5003"): "x",
    }
    assert notices == {("kept", "102"), ("no_hand_in", "103"), ("no_student", "104")}


def test_a_name_in_the_wrong_alphabet_is_shown_with_what_to_do(returned):
    garbled = "김민준".encode("cp949").decode("cp1252")
    book, advice = MOODLE.replace("Zoë Müller", garbled), f"belongs to {garbled}. .* --encoding"
    with pytest.raises(Refusal, match=advice):
        returned(book, [folder("김민준_11")])
    *_, report = returned(book, map(folder, ["김민준_11", "Bo Li_12", "Di Doe_15"]))
    details = {it.id: it.detail for it in report.notices if it.kind == "no_student"}
    assert re.search(advice, details["11"]) and details["15"] == ""


def test_english_columns_may_be_in_any_order(returned):
    book = io.StringIO()
    csv.writer(book).writerows(row[::-1] for row in cells(MOODLE))
    table, *_ = returned(book.getvalue(), map(folder, ["Bo Li_12", "Cy Roe_14"]))
    assert [row[::-1] for row in table] == with_grades(MOODLE, 4, {2: "12.50"})


def test_a_groups_number_is_not_taken_for_a_students_in_any_language(returned):
    table, pages, notices, report = returned(GERMAN, map(folder, ["Team 1_13", "Standardgruppe"]))
    assert table == with_grades(GERMAN, 4, {1: "15,00", 4: "15,00"})
    assert list(pages) == ["Team 1_13_assignsubmission_file/feedback.html"]
    assert notices == {("kept", "12"), ("no_hand_in", "13"), ("no_page", "Standardgruppe")}
    assert report.needs_override


def test_a_hand_in_that_could_not_be_marked_gets_no_zero(returned):
    table, pages, notices, _ = returned(MOODLE, [folder("Bo Li_12")], unmarked=1)
    assert (table, pages) == (cells(MOODLE), {}) and ("not_marked", "12") in notices


def test_two_groups_of_one_name_get_nothing(returned):
    table, pages, notices, _ = returned(GERMAN, map(folder, ["Team 2_5", "Team 2_6"]))
    assert (table, pages) == (cells(GERMAN), {}) and ("ambiguous", "5") in notices


@pytest.mark.parametrize("headings", ["Identifier,Status,Group,Grade,Maximum Grade", "A,B,C,D,E"])
def test_blind_marking(returned, headings):
    headings = headings.replace("Group", "Marker") + ",F,Last modified (grade)"
    book = f"{headings}\nParticipant 7,Submitted,,,10,Yes,-\nParticipant 8,Submitted,,,10,Yes,-"
    table, _, notices, _ = returned(book, ["Participant_8_assignsubmission_file_bot.py"])
    assert table == with_grades(book, 3, {2: "6.25"}) and notices == {("no_hand_in", "7")}


def test_plain_folders_go_by_a_whole_name_or_address_that_only_one_student_has(returned):
    names = ["muller_zoe", "Bo Li", "Cy", "li@example.org"]
    table, pages, notices, _ = returned(MOODLE, [f"{name}/bot.py" for name in names])
    assert table == with_grades(MOODLE, 4, {1: "12.50"})
    assert list(pages) == ["muller-zoe_11_assignsubmission_file_/feedback.html"]
    assert {("ambiguous", "Bo Li"), ("no_student", "Cy")} < notices


def test_an_english_site_gets_points_and_a_warning_when_excel_rewrote_its_numbers(returned):
    book = saved(MOODLE.replace(DAY, "04.05.2026 09:15"), ";")
    book = book.replace("20.00", "20,00").replace("3.00", "3,50")
    table, *_, report = returned(book, [folder("Bo Li_12")])
    assert [row[4] for row in table[1:]] == ["", "12.50", "", "3.50"] and report.needs_override


@pytest.mark.parametrize(
    ("book", "column", "words"),
    [
        (CANVAS, None, r'which of these .*: "Quiz \(70\)", "Bot, part 1 \(71\)"\.'),
        (CANVAS, "Current Score", r'has no assignment .* It has "Quiz \(70\)"'),
        (CANVAS.replace("Bot, part 1", "Quiz"), "quiz", "which of these"),
        (CANVAS.replace("10.00", "0.00"), "70", "worth no points"),
        (CANVAS.replace("Points Possible", ""), "70", "Points Possible"),
        (CANVAS.replace(",101,", ",1.01E+11,"), "70", "not a whole number"),
        (CANVAS.replace('"Roe, Cy"', "Roe, Cy"), "70", "more cells than headings"),
        (CANVAS, "70", "No hand-in, such as Ada"),
        (MOODLE, "Status", 'only from "Grade"'),
        (MOODLE.replace("Maximum grade", "Scale").replace("20.00", "Fail|Pass"), None, "a scale"),
        (MOODLE.replace("(grade)", ""), None, "Moodle refuses"),
        ("First name;Surname\nAda;A", None, 'columns are "First name", "Surname"'),
        (zipped({"xl/workbook.xml": ""}), None, "Save it as CSV"),
        (bytes(range(256)), None, "neither"),
        ("", None, "no students"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_gradebook_that_cannot_be_filled_in_is_refused(returned, book, column, words):
    with pytest.raises(Refusal, match=words):
        returned(book, [folder("Ada_101")], column)
