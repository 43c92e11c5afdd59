"""The library at scale: importing, exploring and exporting, and opening a large book."""

import lzma
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import psutil

from core.catalog import GAMES
from core.games.omok.explorer import explore
from core.games.omok.rules import Omok
from core.model.game import IllegalMove
from core.model.grid import Point
from core.model.match import Match
from core.model.record import Record
from core.storage import schema
from core.storage.library import Library
from core.storage.store import HOME, Store
from tests.support.saved import written
from tests.support.terminal import PARLOUR, Terminal

IMPORTED, LISTED, MOVES = 10_000, 100_000, 50
BOOK = Path(__file__).parents[3] / "shared" / "data" / "study" / "opening_book.sgf"


def game(number):
    """Renju, the slowest rule to check, with the stones kept close together as in real play."""
    rng = Random(number)
    match = Match.start(Omok(rule="renju"), 0, ["8,8"])
    while len(match.moves) < MOVES and not match.outcome:
        row, col = rng.choice(match.position.placed)
        try:
            match = match.play(str(Point(row + rng.randint(-2, 2), col + rng.randint(-2, 2))))
        except IllegalMove:
            continue
    return Record(match, (f"player {number % 300}", f"player {number % 71}"))


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def import_and_explore(folder):
    file, moves = folder / "games.sgf", 0
    with file.open("w") as out:
        for record in map(game, range(IMPORTED)):
            out.write(written(record, "sgf"))
            moves += len(record.match.moves)
    command = [sys.executable, "-c", "from tui.cli import main; main()", "import", file]
    began, me = time.monotonic(), psutil.Process()
    subprocess.run(command, check=True, env={**me.environ(), "XDG_DATA_HOME": str(folder)})
    spent = me.cpu_times().children_user + me.cpu_times().children_system
    print(f"import {moves:,} moves: {spent:.1f} s of CPU, {time.monotonic() - began:.1f} s in all")

    store = Store(GAMES, folder / "parlour" / "parlour.db")
    library = Library(store, GAMES.indexed_moves)
    boards = [board for number in range(20) for board in game(number).match.positions[:10]]
    times = [1000 * seconds(partial(explore, library, board)) for board in boards]
    print(f"explorer: median {median(times):.1f} ms, worst {max(times):.1f} ms")
    store.close()
    print(f"store: {store.database.path.stat().st_size / 1e6:.0f} MB")


def export(folder):
    store, data = Store(GAMES, folder / "long.db"), game(0).to_json()

    def fill(connection):
        for number in range(LISTED):
            record = data | {"id": f"{number:016x}", "players": [f"player {number % 300}", "Bo"]}
            document = schema.GameDocument(number, {HOME: 0}, record)
            schema.put(connection, document)

    store.database.run(fill, writes=True)
    tracemalloc.start()
    assert sum(1 for _ in store.everything()) == LISTED
    print(f"export: at most {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB held")
    tracemalloc.stop()
    store.close()


def step_through(book, folder):
    """On a pseudo-terminal, from the launch on, with the engine off for the steps."""
    print(f"{book.name}:")
    began, home = time.monotonic(), {"XDG_DATA_HOME": str(folder / book.stem)}
    with Terminal([PARLOUR, "analyze", book], env=home) as you:
        you.until("to move")
        process = psutil.Process(you.process.pid)

        def spent():
            return sum(process.cpu_times()[:2])

        def once_idle():
            before = None
            while before != (before := spent()):
                you.settle(0.5)
            return before

        print(f"  shown in {time.monotonic() - began:.2f} s, {spent():.2f} s of CPU")
        you.press("e")
        before, steps = once_idle(), "......]...]..[..,,,,,,,,]" * 2
        for key in steps:  # One at a time, so that each is painted.
            you.press(key)
            you.settle(0.1)
        print(f"  a step: {1000 * (once_idle() - before) / len(steps):.0f} ms of CPU")
        for which in ("the first", "a later"):
            you.press(";", "a")
            you.until("Comment")
            before = once_idle()
            you.press("enter")
            you.until(lambda text: "Comment" not in text)
            print(f"  {which} change, saved: {1000 * (once_idle() - before):.0f} ms of CPU")
        status = Path(f"/proc/{process.pid}/status")  # Only Linux keeps the peak there.
        if status.exists():
            kilobytes = int(status.read_text().split("VmHWM:")[1].split()[0])
            print(f"  memory at its peak: {kilobytes / 1000:.0f} MB")
        process.kill()
    with closing(Store(GAMES, folder / book.stem / "parlour" / "parlour.db")) as store:
        (entry,) = store.entries(HOME, kind=None)
        tree = entry.open()[0].tree
        assert any(node.comment.endswith("aa") for _, node in tree.parts())
        print(f"  after a kill: {tree.size:,} moves, and the changes")


def write_back(book):
    """It also counts the launch and the reading."""
    began = time.monotonic()
    run = subprocess.run([PARLOUR, "convert", book, "--to", "lib"], capture_output=True, check=True)
    assert run.stdout == book.read_bytes()
    print(f"  back to lib, byte for byte: {time.monotonic() - began:.1f} s")


def repeated(book, times, folder):
    """A library with no root, as so many variations of one first move."""
    data = book.read_bytes()
    header, first, rest = data[:20], data[20:22], data[22:]
    with_sibling = bytes([rest[0], rest[1] | 0x80]) + rest[2:]
    path = folder / f"{book.stem}-{times}-times.lib"
    path.write_bytes(header + first + with_sibling * (times - 1) + rest)
    return path


def libraries(folder):
    books = [folder / packed.stem for packed in sorted(BOOK.parent.glob("*.lib.xz"))]
    for book in books:
        book.write_bytes(lzma.decompress((BOOK.parent / f"{book.name}.xz").read_bytes()))
    for book in (*books, repeated(books[0], 14, folder)):
        step_through(book, folder)
        write_back(book)
    too_large, began = repeated(books[0], 15, folder), time.monotonic()
    run = subprocess.run([PARLOUR, "convert", too_large, "--to", "lib"], capture_output=True)
    assert b"at most 20,000,000 moves" in run.stderr
    print(f"20.6 million moves: refused in {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if BOOK.exists():
            step_through(BOOK, Path(scratch))
            libraries(Path(scratch))
        import_and_explore(Path(scratch))
        export(Path(scratch))
