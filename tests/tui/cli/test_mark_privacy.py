import html
import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support.classroom import UNCONFINED_IF_NEED_BE, write_files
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
        for name in CLASS
    }
    write_files(tmp_path, files)
    words = f"class {options} --round-robin --games 2 --time 60 --out out".split()
    model = f"bot:class/{folder_of('Xanthe')}/bot.py"
    done = run("mark", *words, "--against", model, *UNCONFINED_IF_NEED_BE)
    assert done.returncode == 0, done.stderr
    seed = str(json.loads(Path("out/marking.json").read_text())["secret_seed"])
    for name, id_ in CLASS.items():
        page = Path(f"out/students/{name.lower()}-{id_}.html").read_text("utf-8")
        page = unquote(html.unescape(page)).lower()
        others = [word.lower() for other in CLASS.items() if name not in other for word in other]
        assert [word for word in [*others, seed, "alike", "similar"] if word in page] == []
        assert name.lower() in page and re.search("a classmate|the class<", page)
        assert bool(re.search(r"\brank\b", page)) == ("--show-rank" in options)
