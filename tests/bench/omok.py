"""The Omok engine: forced wins proved in a second each, and how long each level takes to reply.

Matches, against other engines and between levels, are run with `parlour arena`.
"""

import csv
import statistics
import time
from pathlib import Path

from core.workers.thinking import Control, Limit, Value
from tests.core.games.omok.engine.positions import after, engine

DATA = Path(__file__).parents[3] / "shared" / "data"


def proofs(title, name, rule, target):
    if not (DATA / name).exists():
        print(f"{title}: skipped, as the outside data is absent.")
        return
    with (DATA / name).open(encoding="utf-8") as file:
        boards = [after(row["moves"], rule=rule) for row in csv.DictReader(file, delimiter="\t")]
    seconds, wrong = [], 0
    engine.analyse(boards[0], 1, Control())
    for board in boards:
        # Processor time, which other programs don't eat into. The nodes only end a long search.
        start = time.process_time()
        value = engine.analyse(board, 3_000_000, Control()).value
        took = time.process_time() - start
        if value in (Value.LOSS, Value.DRAW):
            wrong += 1
        elif value is Value.WIN and took <= 1:
            seconds.append(took)
    share, median = len(seconds) / len(boards), 1000 * statistics.median(seconds)
    print(f"{title}: {len(seconds)} of {len(boards)} proved ({share:.0%}, target {target}%),")
    print(f"  in a median of {median:.0f} ms; {wrong} called anything else.")


def replies():
    for level in range(1, 8):
        board, slowest = after("", size=20, rule="renju"), 0
        engine.think(board, Limit(level), 0, Control())
        while not board.outcome and len(board.placed) < 100:
            start = time.process_time()
            move = engine.think(board, Limit(level), 0, Control()).move
            slowest = max(slowest, time.process_time() - start)
            board = board.play(board.parse(move))
        print(f"Level {level}: slowest reply {1000 * slowest:.0f} ms,", end=" ")
        print(f"{slowest / 0.5:.2f} times the half second allowed up to level 5.")


def speed():
    start = time.process_time()
    nodes = engine.bench(Control())
    print(f"Search: {nodes:,} nodes, {nodes / (time.process_time() - start):,.0f} a second.")


if __name__ == "__main__":
    speed()
    replies()
    proofs("Forced wins", "forced-wins.tsv", "freestyle", 95)
    proofs("Renju problems", "renju-puzzles.tsv", "renju", 85)
    proofs("Hard Renju problems", "renju-hard.tsv", "renju", 32)
