"""Imports a made-up RenjuNet database with the real command, and explores it.

python -m tests.bench.database [GAMES...]

The target is 200,000 games in 120 s. Give several sizes to see how the time grows.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import psutil

from core.catalog import GAMES
from core.games.omok.explorer import explore
from core.games.omok.formats import pos
from core.games.omok.geometry import is_on_board
from core.games.omok.rules import Omok
from core.model.grid import Point
from core.storage.library import EVERY_GAME, GameFilter, Library
from core.storage.store import Store
from tests.bench.library import seconds
from tests.support.terminal import PARLOUR

PLAYERS, TOURNAMENTS, MOVES = 5000, 2000, 50
RENJU = Omok(rule="renju")


def stones(rng):
    """Close together, as in real play. A game stops short of any five or foul."""
    points = {RENJU.center: None}
    while len(points) < MOVES:
        row, col = rng.choice(list(points))
        if is_on_board(at := Point(row + rng.randint(-2, 2), col + rng.randint(-2, 2)), 15):
            points[at] = None
    *_, board = RENJU.start(0).run_through(map(str, points))
    return board.placed


def write_database(path, games):
    rng, moves = Random(0), 0
    with path.open("w") as out:
        out.write('<database><rules><rule id="1" name="Taraguchi-10"/></rules><players>\n')
        out.writelines(f'<player id="{n}" name="A{n}" surname="B{n}"/>\n' for n in range(PLAYERS))
        out.write("</players><tournaments>\n")
        for n in range(TOURNAMENTS):
            out.write(f'<tournament id="{n}" name="Cup {n}" start="{1990 + n % 36}-05-01"/>\n')
        out.write("</tournaments><games>\n")
        for n in range(games):
            line = [pos.written([point], 15) for point in stones(rng)]
            black, white = rng.sample(range(PLAYERS), 2)
            out.write(
                f'<game id="{n}" tournament="{n % TOURNAMENTS}" round="{n % 9}" rule="1" '
                f'black="{black}" white="{white}" bresult="{rng.choice([1, 0.5, 0])}" '
                f'alt="g7" swap="R-R--"><move>{" ".join(line)}</move></game>\n'
            )
            moves += len(line)
        out.write("</games></database>\n")
    return moves


def measure(folder, games):
    moves, me = write_database(file := folder / "games.rif", games), psutil.Process()
    began, before = time.monotonic(), sum(me.cpu_times()[2:4])
    env = os.environ | {"XDG_DATA_HOME": str(folder)}
    subprocess.run([PARLOUR, "import", file], check=True, env=env)
    wall, spent = time.monotonic() - began, sum(me.cpu_times()[2:4]) - before
    print(f"{moves:,} moves in {file.stat().st_size / 1e6:.0f} MB: {wall:.1f} s by the clock")
    print(f"CPU, workers included: {spent:.1f} s, or {1000 * spent / games:.2f} ms a game")
    store = Store(GAMES, folder / "parlour" / "parlour.db")
    library = Library(store, GAMES.indexed_moves)
    boards = list(RENJU.start(0).run_through(map(str, stones(Random(0)))))
    for only in (EVERY_GAME, GameFilter("B7", 0, 2010)):
        times = (seconds(partial(explore, library, boards[n], only)) for n in (0, 2, 9))
        print(f"exploring after 1, 3 and 10 moves, {only}:", *(f"{1000 * t:.0f} ms" for t in times))
    store.close()
    print(f"store: {store.database.path.stat().st_size / 1e6:.0f} MB\n")


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or ["200000"]):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), count)
