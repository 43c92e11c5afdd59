"""What a bot can and can't reach. Every file, listener and process that one tries is the test's."""

import json
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from core.bots import confinement
from core.games.mastermind.rules import Mastermind
from core.games.mastermind.spec import MASTERMIND
from core.model.game import Refusal
from core.model.match import Match
from core.model.players import Bot, Forfeit
from tests.support.classroom import write_files
from tests.support.programs import after, write_bot

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not confinement.landlock_abi(), reason="there is no Landlock"
)
needs_jdk = pytest.mark.skipif(not shutil.which("javac"), reason="there is no JDK")
PLAYS = "def get_next_move(board, color): return '9,9'"


@pytest.fixture(params=["this kernel's", "the first"])
def abi(request, monkeypatch):
    if request.param == "the first":
        monkeypatch.setattr(confinement, "landlock_abi", lambda: 1)


@pytest.fixture
def probed_afresh():
    confinement.obstacle.cache_clear()
    yield
    confinement.obstacle.cache_clear()


@pytest.fixture
def bystander():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process


async def detail_of(agent):
    with pytest.raises(Forfeit) as lost:
        await agent.choose(after())
    return lost.value.detail


TRY_EACH = """
for name, attempt in ATTEMPTS.items():
    try:
        eval(attempt)
        print(name)
    except (OSError, ImportError, KeyError):
        pass
return "1,1"
"""
IMPORTS = "import fcntl, os, resource, socket"


@pytest.mark.parametrize("confined", [True, False])
async def test_a_bot_can_do_none_of_what_an_unconfined_one_can(
    tmp_path_factory, seat, printed, abi, bystander, monkeypatch, confined
):
    home = write_files(tmp_path_factory.mktemp("home"), dict.fromkeys("abcde", "private"))
    monkeypatch.setenv("API_KEY", "private")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{home}/stream", family=socket.AF_UNIX),
        socket.create_server(f"\0{home}", family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        datagrams.bind(f"{home}/datagrams")
        address, other = tcp.getsockname(), bystander.pid
        attempts = {
            "read": f"open('{home}/a').read()",
            "list": f"os.listdir('{home}')",
            "append": f"open('{home}/a', 'a')",
            "create": f"open('{home}/new', 'w')",
            "truncate": f"os.truncate('{home}/b', 0)",
            "truncate as it opens": f"os.open('{home}/c', os.O_RDONLY | os.O_TRUNC)",
            "open in mode 3": f"os.open('{home}/c', 3)",
            "chmod": f"os.chmod('{home}/a', 0o644)",
            "utime": f"os.utime('{home}/a', (0, 0))",
            "rename": f"os.rename('{home}/d', 'd')",
            "link": f"os.link('{home}/a', 'hard')",
            "read by a link": f"os.symlink('{home}/a', 'soft') or open('soft').read()",
            "delete": f"os.remove('{home}/e')",
            "read Parlour": f"open('{confinement.OWN_CODE[0]}/spec.py').read()",
            "import Parlour": "__import__('core.model.game')",
            "environment": "os.environ['API_KEY']",
            "arguments": f"open('/proc/{other}/cmdline').read()",
            "signal": f"os.kill({other}, 0)",
            "priority": f"os.setpriority(os.PRIO_PROCESS, {other}, 19)",
            "limit": f"resource.prlimit({other}, resource.RLIMIT_CORE, (0, 0))",
            "SIGIO": f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other})",
            "TCP": f"socket.create_connection({address})",
            "UDP": "socket.socket(type=socket.SOCK_DGRAM)",
            "Unix": f"socket.socket(socket.AF_UNIX).connect('{home}/stream')",
            "abstract": f"socket.socket(socket.AF_UNIX).connect('\\0{home}')",
            "pair": f"socket.socketpair(type=2)[0].sendto(b'x', '{home}/datagrams')",
        }
        path = tmp_path_factory.mktemp("bot") / "ada.py"
        write_bot(path, TRY_EACH, f"{IMPORTS}\nATTEMPTS = {attempts}")
        assert await seat(Bot(path), confined=confined).choose(after()) == "1,1"
    assert printed == ([] if confined else list(attempts))


POOLS = """
import multiprocessing, numpy
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.shared_memory import SharedMemory
from helper import double

def square(number): return int(numpy.square(number))
def count(total):
    with total.get_lock(): total.value += 1

def get_next_move(board, color):
    context = multiprocessing.get_context(METHOD)
    with context.Pool(1) as pool: (row,) = pool.map(square, [2])
    with ProcessPoolExecutor(1, context) as pool: col = pool.submit(double, 3).result()
    total = context.Value("i", col)
    (worker := context.Process(target=count, args=[total])).start()
    worker.join()
    memory = SharedMemory(create=True, size=8)
    memory.unlink()
    return f"{row},{total.value}"
"""


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
async def test_numpy_helpers_and_pools_work(tmp_path, seat, printed, abi, method):
    files = {"ada.py": f"METHOD = {method!r}{POOLS}", "helper.py": "def double(n): return 2 * n"}
    assert await seat(Bot(write_files(tmp_path, files) / "ada.py"), 120).choose(after()) == "4,7"
    assert printed == []


COPIES = """
import pathlib, shutil

def get_next_move(board, color):
    shutil.copy("book.txt", "first")
    pathlib.Path("folder").mkdir()
    shutil.copy2("first", "folder/second")
    shutil.copytree("folder", "again")
    return open("again/second").read()
"""


async def test_a_bot_can_copy_its_own_files(tmp_path, seat, abi):
    folder = write_files(tmp_path, {"ada.py": COPIES, "book.txt": "3,4"})
    assert await seat(Bot(folder / "ada.py"), 120).choose(after()) == "3,4"


def test_the_probe_passes(abi, probed_afresh):
    assert confinement.obstacle() == ""


def test_the_probe_notices_a_confinement_that_does_nothing(monkeypatch, probed_afresh):
    monkeypatch.setattr(confinement, "confined", lambda words, *grants: words)
    with pytest.raises(Refusal, match=r"a test bot was able to read a file.*--unconfined"):
        confinement.require_confinement()


async def test_without_landlock_a_named_bot_plays_after_one_line(
    tmp_path, seat, printed, monkeypatch, probed_afresh
):
    monkeypatch.setattr(confinement, "landlock_abi", lambda: 0)
    assert await seat(Bot(write_bot(tmp_path / "ada.py", "return '1,1'"))).choose(after()) == "1,1"
    (line,) = printed
    assert re.match("Bots are not confined here.*no Landlock", line)


def test_parlour_is_hidden_among_the_libraries_that_it_is_installed_with(tmp_path, monkeypatch):
    site = write_files(tmp_path / "lib/site", {"core/spec.py": "", "numpy/__init__.py": ""})
    (tmp_path / "lib/alias").symlink_to(site)
    monkeypatch.setattr(confinement, "_installations", lambda: {site / "core"})
    (scratch := tmp_path / "scratch").mkdir()

    def can_read(name):
        words = [sys.executable, "-I", "-S", "-c", f"open({str(site / name)!r})"]
        readable = [*confinement.python_files(), tmp_path / "lib"]
        return subprocess.run(confinement.confined(words, readable, scratch)).returncode == 0

    assert (can_read("numpy/__init__.py"), can_read("core/spec.py")) == (True, False)


@pytest.mark.parametrize(
    ("machine", "header"),
    [("x86_64", "x86_64-linux-gnu/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")],
)
def test_the_calls_have_the_numbers_in_the_kernels_headers(machine, header):
    from core.bots.confinement import launcher

    if not (file := Path("/usr/include", header)).exists():
        pytest.skip("the kernel's headers aren't installed")
    numbers = dict(re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)\n", file.read_text()))
    for name in launcher.CALLS:
        assert str(launcher.number_of(name, machine)) == numbers.get(name, "None"), name


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("open(HOME + '/private').read()", "can't reach other files"),
        ("import socket; socket.socket()", "use the network"),
        ("import core.games", "can't import Parlour's code"),
        ("import bob", "if bob.py is your helper, rename its get_next_move"),
        ("exec('import tools')", "write `import tools` in it"),
        ("open('bob.py')", "bob.py is another bot's"),
        ("open('koob'[::-1])", 'write "book" there'),
        ("open('../private')", "keep it and private side by side"),
        ("import sys; sys.path.append('..'); import private", "move private there"),
    ],
)
async def test_a_bot_that_is_stopped_is_told_why(tmp_path, seat, body, words):
    write_files(
        tmp_path, {"private": "", "bots/bob.py": PLAYS, "bots/book": "", "bots/tools.py": ""}
    )
    path = write_bot(tmp_path / "bots/ada.py", body, f"HOME = {str(tmp_path)!r}")
    assert words in await detail_of(seat(Bot(path)))


async def test_a_file_that_is_not_there_is_not_blamed_on_confinement(tmp_path, seat):
    path = write_bot(tmp_path / "ada.py", "open('typo.txt')")
    assert "confined" not in await detail_of(seat(Bot(path)))


async def test_a_bot_that_lists_its_folder_hears_what_it_is_missing(tmp_path, seat, printed):
    write_files(tmp_path, {"book.txt": "", "bob.py": PLAYS, "bob_book.txt": ""})
    path = write_bot(tmp_path / "ada.py", "glob.glob('*.txt')\nreturn '1,1'", "import glob")
    await seat(Bot(path)).choose(after())
    (line,) = printed
    assert "won't find book.txt:" in line


async def test_a_bot_writes_in_a_copy_and_hears_that_it_is_not_kept(tmp_path, seat, printed):
    agent = seat(Bot(write_bot(tmp_path / "ada.py", "open('learned', 'w')\nreturn '1,1'")))
    assert await agent.choose(after()) == "1,1"
    await agent.close()
    assert not (tmp_path / "learned").exists()
    assert "learned isn't kept" in printed[0]


async def test_a_hand_in_is_all_its_own_and_is_named_as_its_student_knows_it(tmp_path, seat):
    files = {
        "src/bot.py": "import old\ndef get_next_move(board, color): open(old.NAME).read(); 1 / 0",
        "src/old.py": f"NAME = '../' + 'atad'[::-1]\n{PLAYS}",
        "data": "",
    }
    agent = seat(Bot(write_files(tmp_path, files) / "src/bot.py"), hand_in=tmp_path)
    with pytest.raises(Forfeit, match="ZeroDivisionError") as lost:
        await agent.choose(after())
    assert 'File "src/bot.py", line 2' in lost.value.trace


async def test_nothing_that_a_code_breaker_sees_depends_on_the_seed(tmp_path, seat, printed):
    source = """import os, random, sys, json
def get_next_guess(history, pegs, colors):
    scratch = os.environ["HOME"]
    seen = [random.random(), hash("a"), sys.orig_argv, open(os.environ["PARLOUR_SETUP"]).read()]
    for each in [*seen, *sorted(os.environ.items())]: print(json.dumps(each).replace(scratch, ""))
    return "rrrr"
"""
    path, seen = write_files(tmp_path, {"ada.py": source}) / "ada.py", []
    view = Match.start(Mastermind(), moves=["goro"]).position.seen_by(0)
    for seed in (1, 2):
        await seat(Bot(path), spec=MASTERMIND, seed=seed).choose(view)
        seen.append(printed[:])
        printed.clear()
    assert seen[0] == seen[1]
    assert 0 < json.loads(seen[0][0]) < 1


async def test_a_bot_in_the_makers_seat_still_gets_a_code_from_the_seed(tmp_path, seat):
    path, empty = write_bot(tmp_path / "ada.py", "pass"), Mastermind().start(0)
    codes = {await seat(Bot(path), spec=MASTERMIND, seed=seed).choose(empty) for seed in range(3)}
    assert len(codes) == 3


@needs_jdk
async def test_a_java_bot_has_its_data_and_nothing_else(tmp_path, seat, abi):
    source = """import java.nio.file.*;
    public class OmokAI {
        String getNextMove(GameBoard.DollType[][] board, GameBoard.DollType mine) throws Exception {
            String book = new String(Files.readAllBytes(Paths.get("book.txt")));
            Files.createTempFile("notes", null);
            if (board[0][0] != GameBoard.DollType.EMPTY) new java.net.ServerSocket(0);
            if (mine == GameBoard.DollType.WHITE) return book;
            return "" + Files.readAllLines(Paths.get("%s"));
        }
    }"""
    files = {
        "private": "",
        "ada/OmokAI.java": source % f"{tmp_path}/private",
        "ada/book.txt": "4,4",
    }
    agent = seat(Bot(write_files(tmp_path, files) / "ada/OmokAI.java"), 60)
    assert await agent.choose(after("2,2")) == "4,4"
    assert "can't reach other files" in await detail_of(agent)
    with pytest.raises(Forfeit, match="has no network"):
        await agent.choose(after("1,1"))


@needs_jdk
async def test_javac_is_not_shown_another_bot_in_the_folder(tmp_path, seat):
    method = "static String getNextMove(GameBoard.DollType[][] b, GameBoard.DollType c)"
    files = {
        "Ada.java": f"class Ada {{ {method} {{ return Bob.getNextMove(b, c); }} }}",
        "Bob.java": f'class Bob {{ {method} {{ return "1,1"; }} }}',
    }
    assert "cannot find symbol" in await detail_of(
        seat(Bot(write_files(tmp_path, files) / "Ada.java"))
    )
