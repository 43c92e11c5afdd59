import html
import json
import re
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

import pytest

from tests.support.classroom import UNCONFINED_IF_NEED_BE, write_files
from tests.support.programs import EXAMPLES
from tests.support.terminal import run

CHOMP = """
def get_next_bite(rows):
    print("{name} thinks")
    if {crashes}:
        raise ValueError("{name} gives up")
    return f"{{len([n for n in rows if n])}},{{[n for n in rows if n][-1]}}"
"""
MASTERMIND = """
def get_next_guess(*_):
    print("{name} thinks")
    raise ValueError("{name} gives up")
"""
CLASS = {"Quillon": "770011", "Zebedee": "770022", "Xanthe": "770033"}


def folder_of(name):
    return f"{name}_{CLASS[name]}_assignsubmission_file"


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (CHOMP, "--game chomp --rows 3 --cols 4"),
        (MASTERMIND, "--game mastermind --pegs 2 --colors 2 --show-rank"),
    ],
    ids=["chomp", "mastermind"],
)
def test_a_page_has_nothing_of_a_classmate(compiled, tmp_path, monkeypatch, source, options):
    monkeypatch.chdir(tmp_path)
    files = {
        f"class/{folder_of(name)}/bot.py": source.format(name=name, crashes=name == "Xanthe")
        + ("" if name == "Xanthe" else (EXAMPLES / "windows.py").read_text())
        for name in CLASS
    }
    rows = "".join(f"Participant {id_},{name},,50,-\n" for name, id_ in CLASS.items())
    files["book.csv"] = f"Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n{rows}"
    write_files(tmp_path, files)
    words = f"class {options} --round-robin --games 2 --positions 1 --time 60 --out out".split()
    model = f"bot:class/{folder_of('Xanthe')}/bot.py"
    words += ["--against", model, "--gradebook", "book.csv", "--json", *UNCONFINED_IF_NEED_BE]
    done = run("mark", *words)
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    similar = {row["name"]: row["similar"] for row in results["students"]}
    assert similar == {"Quillon": ["Zebedee"], "Zebedee": ["Quillon"], "Xanthe": []}
    assert "Quillon and Zebedee" in Path("out/similar.html").read_text("utf-8")
    for row in results["students"]:
        assert f"{row['name']},{row['mark'] / 2:.2f},50" in Path("out/gradebook.csv").read_text()
    with ZipFile("out/feedback.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    assert len(packed) == results["gradebook"]["pages"] == 3
    seed = str(json.loads(Path("out/marking.json").read_text())["secret_seed"])
    for name, id_ in CLASS.items():
        page = Path(f"out/students/{name.lower()}-{id_}.html").read_bytes()
        assert packed[f"{folder_of(name)}/feedback.html"] == page
        page = unquote(html.unescape(page.decode())).lower()
        others = [word.lower() for other in CLASS.items() if name not in other for word in other]
        assert [word for word in [*others, seed, "alike", "similar"] if word in page] == []
        assert name.lower() in page and re.search("a classmate|the class<", page)
        assert bool(re.search(r"\brank\b", page)) == ("--show-rank" in options)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--gradebook book.csv", 2, "needs --out"),
        ("--column Quiz", 2, "Give that too"),
        ("--gradebook book.csv --out out", 2, '"Quiz (1)", "Bot (2)"'),
        ("--gradebook none.csv --out out", 1, "can't be read"),
        ("--gradebook gradebook.csv --column Bot --out .", 2, "would write over"),
        ("--gradebook book.csv --column Bot --out .", 1, "has gradebook.csv already"),
    ],
)
def test_a_gradebook_is_checked_before_anything_is_written(
    tmp_path, monkeypatch, arguments, status, words
):
    monkeypatch.chdir(tmp_path)
    book = "Student,ID,Section,Quiz (1),Bot (2)\nPoints Possible,,,5,5\nada,7,A,,\n"
    write_files(tmp_path, {"class/ada/bot.py": "", "book.csv": book, "gradebook.csv": book})
    done = run("mark", "class", *arguments.split())
    assert (done.returncode, done.stderr.count("\n")) == (status, 1) and words in done.stderr
    assert len(list(tmp_path.iterdir())) == 3 and Path("gradebook.csv").read_text() == book
