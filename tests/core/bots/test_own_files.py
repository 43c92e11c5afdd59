import pickle
import zipfile
from fractions import Fraction

import pytest

from core.bots.own_files import own_files
from core.games.omok.protocols.bots import BOTS
from tests.support.classroom import write_files

PLAYS = "def get_next_move(board, color): return '9,9'\n"


def own(folder, bot, source, others):
    """`others` are files' names, or else their texts by name."""
    texts = others if isinstance(others, dict) else dict.fromkeys(others, "")
    path = write_files(folder, {bot: source, **texts}) / bot
    first, *rest = own_files(path, BOTS.language_of(path))
    assert first == path
    return {file.relative_to(folder).as_posix() for file in rest}


@pytest.mark.parametrize(
    ("source", "file"),
    [
        ("import tools", "tools.py"),
        ("def f():\n    from lib.search import best", "lib/search.py"),
        ("from . import tools", "tools.py"),
        ("importlib.import_module('tools')", "tools.py"),
        ("for name in ['tools']: import_module(name)", "tools.py"),
        ("sys.path.append('lib')", "lib/search.py"),
        ("open('book.txt')", "book.txt"),
        ('np.load(Path(__file__).parent / "data" / name)', "data/net.npy"),
        ("open(os.path.dirname(__file__) + '/opening book.txt')", "opening book.txt"),
        ("open(f'{HERE}/book{size}.txt')", "book15.txt"),
        ("open('./book%d.txt' % size)", "book15.txt"),
        ("open('book' + str(size) + '.txt')", "book15.txt"),
        ("glob('book*.txt')", "book15.txt"),
        ("Path(__file__).with_suffix('.json')", "ada.json"),
    ],
)
def test_a_bot_has_what_it_names_and_no_more(tmp_path, source, file):
    assert own(tmp_path, "ada.py", source, [file, "notes.txt", "other.py"]) == {file}


def test_what_a_helper_names_counts_too(tmp_path):
    files = {"tools.py": "import deep", "deep.py": "open('book')", "book": ""}
    assert own(tmp_path, "ada.py", "import tools", files) == set(files)


def test_what_its_settings_and_pickles_name_counts_too(tmp_path):
    files = {"set.json": '{"net": "a.pkl"}', "a.pkl": pickle.dumps(Fraction(1), 4)}
    files |= {"fractions.py": ""}
    assert own(tmp_path, "ada.py", "open('set.json')", {**files, "other.py": ""}) == set(files)


WRAPS = "from agent import get_next_move"


@pytest.mark.parametrize("source", [WRAPS, "from agent import (\n    best,\n    get_next_move,\n)"])
def test_a_wrapper_has_the_file_that_it_wraps(tmp_path, source):
    files = {"agent.py": f"open('agent_book.txt')\n{PLAYS}", "agent_book.txt": ""}
    assert own(tmp_path, "bot.py", source, files) == set(files)


@pytest.mark.parametrize(
    ("bot", "source", "third"),
    [
        ("dee.py", WRAPS, {}),
        ("bot.py", f"{WRAPS}\n{PLAYS}", {}),
        ("bot.py", WRAPS, {"bob.py": PLAYS}),
        ("bot.py", WRAPS, {"eve/bot.py": PLAYS}),
    ],
)
def test_a_classmate_does_not_pass_for_a_wrapper(tmp_path, bot, source, third):
    assert own(tmp_path, bot, source, {"agent.py": PLAYS, **third}) == set()


def test_naming_them_does_not_get_a_bot_what_belongs_to_others(tmp_path):
    files = {
        "bob.py": PLAYS,
        "bob_book.txt": "",
        "bob_tools.py": "",
        "eve/src/bot.py": PLAYS,
        "eve/book.txt": "",
        "results/arena.json": "",
        "results/games/1.json": "",
        ".env": "",
        "marks.csv": "",
    }
    source = f"import bob, bob_tools, eve\n{[*list(files)[:-1], '*', '*.csv', '../marks.csv']}"
    assert own(tmp_path, "ada.py", source, files) == set()


def test_the_download_that_a_class_came_in_is_nobodys(tmp_path):
    for name, member in (("submissions.zip", "bob/bot.py"), ("book.zip", "book.txt")):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(member, PLAYS)
    source = "'submissions.zip', 'book.zip', 'class.tar.gz'"
    assert own(tmp_path, "ada.py", source, ["class.tar.gz"]) == {"book.zip"}


@pytest.mark.posix
def test_a_link_is_not_followed(tmp_path):
    write_files(tmp_path, {"private": "", "class/notes": ""})
    (tmp_path / "class/book").symlink_to(tmp_path / "private")
    assert own(tmp_path, "class/ada.py", "open('book')", []) == set()


@pytest.mark.parametrize("folder", ["", "Downloads/"])
def test_in_the_home_a_bot_has_only_its_modules_and_its_namesakes(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    mine = {f"{folder}{name}" for name in ("tools.py", "lib/search.py", "ada.json")}
    others = {f"{folder}{name}" for name in ("taxes.txt", "work/plan.txt", "work/a.py", "lib/b.py")}
    source = "import tools, lib.search, work\nopen('taxes.txt'), open('work/plan.txt')"
    assert own(tmp_path, f"{folder}ada.py", source, mine | others) == mine


def test_a_bot_in_a_package_has_the_package_and_not_what_is_beside_it(tmp_path):
    mine = {"ada/__init__.py", "ada/utils.py", "ada/ai/__init__.py"}
    source = "from ..utils import x\nopen('notes.txt')"
    assert own(tmp_path, "ada/ai/bot.py", source, {*mine, "notes.txt"}) == mine


def test_a_java_bot_has_the_classes_that_it_uses(tmp_path):
    files = {
        "omok/Board (1).java": "package omok; class Board {}",
        "org/util/Points.java": "package org.util; public class Points {}",
        "omok/Client.java": "package omok; class Client {}",
    }
    source = "package omok; import org.util.*; class OmokAI { Board b; Points p; }"
    assert own(tmp_path, "omok/OmokAI.java", source, files) == set(list(files)[:2])


def test_a_run_that_is_kept_beside_a_bot_hides_only_its_results(tmp_path):
    files = ["book.txt", "marking.json", "marks.csv", "games/ada/1.json"]
    assert own(tmp_path, "ada.py", str(files), files) == {"book.txt"}
