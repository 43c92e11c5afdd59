import unicodedata
from zipfile import ZIP_BZIP2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.omok.protocols.bots import BOTS
from core.marking import unpacking
from core.marking.students import Download, read_class
from core.model.game import Refusal
from tests.support.classroom import bot, messy_class, moodle, tarred, write_files, zipped

BOT = bot()


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def read(request, tmp_path):
    def read(files):
        source = tmp_path / "class"
        if request.param == "folder":
            write_files(source, files)
        else:
            wrapper = "" if request.param == "zip" else "Assignment 3/"
            source.write_bytes(zipped({wrapper + name: each for name, each in files.items()}))
        return read_class(Download(source), tmp_path / "unpacked", BOTS.languages)[0]

    return read


@pytest.fixture
def one(tmp_path):
    """A student whose hand-in is this zip."""

    def one(data):
        write_files(tmp_path / "class", {"Student 1/work.zip": data})
        (student,), _ = read_class(
            Download(tmp_path / "class"), tmp_path / "a" / "b", BOTS.languages
        )
        return student

    return one


def files_of(student):
    paths = (path for path in student.folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(student.folder).as_posix() for path in paths)


def test_every_student_of_a_messy_class_has_a_bot_or_advice(read):
    students = {each.label: each for each in read(messy_class())}
    found = {label: each.bot.as_posix() for label, each in students.items() if each.bot}
    assert found == {
        **dict.fromkeys(["Student 1 (1001)", "Student 1 (1012)", "=Student 10"], "bot.py"),
        **dict.fromkeys(["Student 3", "Student 6", "Student 8"], "bot.py"),
        "Student 2": "hw 3/final/omok.py",
        "학생 11": "봇.py",
    }
    assert files_of(students["Student 3"]) == ["bot.py", "core.py"]
    assert students["Student 2"].notes == (
        "Took hw 3/final/omok.py as the bot, and not hw 3/old/omok.py.",
    )
    assert {label: each.problem for label, each in students.items() if not each.bot} == {
        "Student 4": "There is only report.pdf. Hand in your bot as a .py or .java file.",
        "Student 5": "There are no files. Hand in your bot as a .py or .java file.",
        "Student 7": "No file defines get_next_move(board, my_color)."
        " bot.py has getNextMove: rename it.",
        "Student 9": "Left out work.zip, which is damaged, or not a zip: make it again.",
    }


def test_canvas_helpers_get_their_names_back_and_the_last_upload_is_the_bot(read):
    first, second, third = read(
        {
            "student1_1042_88231_bot.py": BOT,
            "student1_1042_88300_bot-2.py": BOT,
            "student1_1042_88299_bot-1.py": BOT,
            "student1_1042_88301_my_helper-1.py": "",
            "student1_1042_88302_level-1.txt": "",
            "student2_LATE_7_88232_hw-1.zip": zipped({"src/mine.py": BOT}),
            "student3_8_text.html": "I was ill",
        }
    )
    assert (first.name, first.id, first.late) == ("student1", "1042", False)
    assert files_of(first)[3:] == ["level-1.txt", "level.txt", "my_helper.py"]
    assert first.notes == ("Took bot-2.py as the bot, and not bot.py or bot-1.py.",)
    assert (second.name, second.id, second.late) == ("student2", "7", True)
    assert (second.bot.as_posix(), third.name, third.bot) == ("src/mine.py", "student3", None)


@pytest.mark.parametrize(
    ("bot_file", "other", "name", "id_", "files"),
    [
        ("anon_Xk3pQ_88231_bot.py", "anon_Xk3pQ_88232_helper.py", "anon_Xk3pQ", "Xk3pQ", None),
        (
            "LATE_anon_12345_881_bot.py",
            "LATE_anon_12345_882_helper.py",
            "anon_12345",
            "12345",
            None,
        ),
        ("group_3_1045_88234_bot.py", "group_3_1045_88235_helper.py", "group_3", "1045", None),
        ("t_2026_1045_88234_bot.py", "t_2026_1045_88235_helper.py", "t_2026", "1045", None),
        ("ada_12_345_20261234_a.py", "ada_12_346_b.py", "ada", "12", ["20261234_a.py", "b.py"]),
        ("ada_104_881_hw-1.py", "ada_104_882_hw-2.py", "ada", "104", ["hw-1.py", "hw-2.py"]),
        (
            "Default group_assignsubmission_file/bot.py",
            "Default group_assignsubmission_onlinetext/onlinetext.html",
            "Default group",
            None,
            ["bot.py", "onlinetext.html"],
        ),
        (
            "Group 3_17_assignsubmission_file_bot.py",
            "Group 3_17_assignsubmission_file_helper.py",
            "Group 3",
            "17",
            None,
        ),
    ],
)
def test_two_uploads_are_one_hand_in(read, bot_file, other, name, id_, files):
    (student,) = read({bot_file: BOT, other: ""})
    assert (student.name, student.id) == (name, id_)
    assert files_of(student) == (files or ["bot.py", "helper.py"])
    assert student.bot.name == files_of(student)[0]


@pytest.mark.parametrize(
    "names",
    [
        ["hw3_2026_10_ada", "hw3_2026_11_bob"],
        ["hw3_2026_10_ada", "hw3_2026_11_bob", "hw_2026_11_cy"],
        ["lab_1_20261234_ada", "lab_1_20261235_bob", "lab_2_20261236_cy"],
        ["2026_10_05_ada", "2026_10_06_bob"],
    ],
)
@pytest.mark.parametrize("ending", [".py", "/bot.py"])
def test_numbers_in_a_plain_class_are_not_taken_for_canvas(read, names, ending):
    students = read({name + ending: BOT for name in names})
    assert [each.name for each in students] == names


def test_the_starter_is_not_marked_in_place_of_the_work(read):
    starter = bot("return first_empty(board)")
    students = read(
        {
            "s1/bot.py": starter,
            "s1/agent.py": BOT,
            "s2/bot.py": starter.replace("\n", "\r\n"),
            "s3/bot.py": bot('''"""Your code here."""\nreturn "2,3"'''),
            "s3/mine.py": BOT,
            "s4/bot.py": bot("return anywhere(board)"),
            "s4/my_agent_final.py": BOT,
            "s5/bot.py": BOT,
            "s5/random_rival.py": bot("raise NotImplementedError"),
        }
    )
    found = [each.bot.name for each in students]
    assert found == ["agent.py", "bot.py", "mine.py", "my_agent_final.py", "bot.py"]


def test_the_marker_can_name_the_bot_for_all_or_for_one(tmp_path):
    names = ("bot.py", "a.py", "old/a.py")
    write_files(tmp_path, {f"class/{who}/{name}": BOT for who in ("s1", "s2") for name in names})

    def read(*named):
        return read_class(Download(tmp_path / "class", named), tmp_path / "u", BOTS.languages)[0]

    students = read("a.py", "s2=old/a.py")
    assert [each.bot.as_posix() for each in students] == ["a.py", "old/a.py"]
    assert len({each.digest for each in [*students, *read()]}) == 3
    with pytest.raises(Refusal, match=r"s3=a\.py"):
        read("s3=a.py")


@pytest.mark.parametrize(
    ("ending", "method"),
    [(".tar.gz", "gz"), (".tgz", "gz"), (".tar.bz2", "bz2"), (".tar.xz", "xz"), (".tar.gz", "")],
)
def test_a_tar_is_opened_like_a_zip(read, ending, method):
    files = {"./hw/bot.py": BOT, "./hw/._bot.py": "", "hw/data.txt": "1", "../x.py": ""}
    first, _ = read({f"s1{ending}": tarred(files, method, link="hw/key"), "s2.py": BOT})
    assert (first.name, files_of(first)) == ("s1", ["hw/bot.py", "hw/data.txt"])
    assert (first.folder / first.bot).read_text() == BOT
    assert "hw/key, which is a link" in " ".join(first.notes)


def test_a_tar_that_is_cut_short_or_vast_is_explained(read, monkeypatch):
    monkeypatch.setattr(unpacking, "TAR_MEGABYTES", 1)
    vast = tarred({"bot.py": "#" * (2 << 20)})
    cut, large = read({"s1.tgz": tarred({"bot.py": BOT})[:60], "s2.tgz": vast})
    assert "damaged" in cut.problem and "over 1 MB" in large.problem


def test_a_plain_class_has_a_folder_a_zip_or_a_file_for_each(read):
    files = {
        "s10/a.py": BOT,
        "s2.zip": zipped({"b.py": BOT}),
        "s1.py": BOT,
        "s1.pdf": "",
        "x.csv": "",
    }
    assert [(each.name, each.id, str(each.bot)) for each in read(files)] == [
        ("s1", None, "s1.py"),
        ("s2", None, "b.py"),
        ("s10", None, "a.py"),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"src/mine.py": BOT, "src/helper.py": "", "notes/a.txt": ""},
        {"bot.py": BOT, "bot_old.py": BOT},
        {"new/bot.py": BOT, "bot.py": BOT},
    ],
)
def test_the_only_students_folder_is_not_taken_for_a_class(tmp_path, files):
    write_files(tmp_path / "class" / "Student 1", files)
    students, _ = read_class(Download(tmp_path / "class"), tmp_path / "unpacked", BOTS.languages)
    assert [each.name for each in students] == ["Student 1"]


@pytest.mark.parametrize(
    ("taken", "other"),
    [
        ("bot.py", "agent.py"),
        ("mine.py", "backup/bot.py"),
        ("bot_v10.py", "bot_v9.py"),
        ("a.py", "test_a.py"),
        ("gold.py", "deep/er.py"),
    ],
)
def test_of_several_bots_the_likeliest_is_taken_and_named(one, taken, other):
    student = one(zipped({taken: BOT, other: BOT, "helper.py": "def get(): pass"}))
    assert student.notes == (f"Took {taken} as the bot, and not {other}.",)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("bot.py.txt", BOT, "bot.py.txt ends in .txt: rename it"),
        ("OmokAI.class", "", "is compiled"),
        ("bot.ipynb", "{}", "is a notebook"),
        ("hw.rar", "", "hand in a .zip"),
        ("bot.py", "class A:\n  def get_next_move(self, b, c): pass", "inside a class"),
        ("bot.py", "", "Looked in bot.py"),
        ("OmokAI.java", "class OmokAI { /* String getNextMove() */ }", "check its method"),
    ],
)
def test_what_is_nearly_a_bot_gets_advice(one, name, content, words):
    assert words in one(zipped({name: content})).problem


def test_only_bot_py_may_import_the_function(one):
    imports = "from ai.search import get_next_move"
    student = one(zipped({"bot.py": imports, "main.py": imports, "ai/search.py": BOT}))
    assert student.notes == ("Took bot.py as the bot, and not ai/search.py.",)


def test_two_zips_are_kept_apart_and_the_later_version_is_taken(one):
    first, second = zipped({"bot.py": BOT}), zipped({"bot.py": BOT * 9, "helper.py": ""})
    student = one(zipped({"v1.zip": first, "v2.zip": second}))
    assert files_of(student) == ["v1/bot.py", "v2/bot.py", "v2/helper.py"]
    assert student.bot.as_posix() == "v2/bot.py"


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_names_that_a_zip_does_not_say_the_encoding_of_are_read(tmp_path, encoding):
    name = unicodedata.normalize("NFD", "학생 하나") if encoding == "utf-8" else "학생 하나"
    stand_in = "x" * len(name.encode(encoding))
    data = zipped({f"{moodle(1, stand_in)}/bot.py": BOT})
    (tmp_path / "class.zip").write_bytes(data.replace(stand_in.encode(), name.encode(encoding)))
    (student,), _ = read_class(
        Download(tmp_path / "class.zip"), tmp_path / "unpacked", BOTS.languages
    )
    assert student.name == "학생 하나"


@given(st.lists(st.sampled_from(["..", ".", "/", "\\", "C:", "a", " ", "bot.py"]), max_size=8))
def test_no_name_in_a_zip_leads_out_of_its_folder(one, tmp_path, parts):
    student = one(zipped({"".join(parts) + "x.py": BOT, "../../y.py": ""}))
    outside = (path for path in tmp_path.rglob("*.py") if not path.is_relative_to(student.folder))
    assert not any(outside)
    assert "leads outside its folder" in " ".join([student.problem, *student.notes])


def test_a_zip_is_unpacked_only_up_to_the_limits_and_the_bot_comes_first(one, monkeypatch):
    monkeypatch.setattr(unpacking, "MEGABYTES", 1)
    monkeypatch.setattr(unpacking, "MOST_FILES", 4)
    small = {f"{number}.txt": "" for number in range(5)}
    student = one(zipped({"zeros.py": bytes(2 << 20), **small, "bot.py": BOT}))
    assert files_of(student) == ["0.txt", "1.txt", "bot.py"]
    assert student.notes == (
        "Left out zeros.py, which would take the hand-in past 1 MB.",
        "Left out 2.txt (and 2 others), which would take the hand-in past 4 files.",
    )


def test_zips_that_cannot_be_unpacked_safely_are_explained(one):
    nested = zipped({"bot.py": BOT})
    for _ in range(3):
        nested = zipped({"inner.zip": nested})
    assert "inside 3 other zips" in one(nested).problem
    assert "unusual way" in one(zipped({"bot.py": BOT}, ZIP_BZIP2)).problem
    locked = bytearray(zipped({"bot.py": BOT}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    assert "has a password" in one(bytes(locked)).problem


@given(st.data())
def test_a_damaged_zip_is_only_that_students_problem(one, data):
    damaged = bytearray(zipped({"a/bot.py": BOT, "b.py": ""}))
    for _ in range(3):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    student = one(bytes(damaged))
    assert student.bot or student.problem


@pytest.mark.posix
def test_a_link_in_a_hand_in_is_not_followed(tmp_path):
    write_files(tmp_path, {"model.py": BOT, "class/Student 1/": ""})
    (tmp_path / "class" / "Student 1" / "bot.py").symlink_to(tmp_path / "model.py")
    (student,), _ = read_class(Download(tmp_path / "class"), tmp_path / "unpacked", BOTS.languages)
    assert student.problem == "Left out bot.py, which is a link."


@pytest.mark.parametrize(
    ("name", "words"), [("a.zip", "not a folder or a zip"), ("b", "no hand-ins")]
)
def test_what_is_no_class_is_refused(tmp_path, name, words):
    write_files(tmp_path, {"a.zip": "text", "b/readme.txt": ""})
    with pytest.raises(Refusal, match=words):
        read_class(Download(tmp_path / name), tmp_path / "unpacked", BOTS.languages)
