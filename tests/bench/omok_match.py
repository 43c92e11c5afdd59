"""Omok's level 8 against that of another checkout, or on several threads against one.

git worktree add ../other main
python -m tests.bench.omok_match ../other --rule renju --games 400
python -m tests.bench.omok_match --threads 2 --games 200

Each random fair opening is played with both colors, until a result is proved or 110 stones are
down. The time is processor time, which other programs don't eat into; with --threads, the clock's.
"""

import argparse
import json
import statistics
import subprocess
import sys
from contextlib import ExitStack
from math import log
from random import Random

from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.setup import point_of
from core.games.omok.engine.weights import shipped
from core.games.omok.rules import Board, Omok
from core.games.omok.training.starts import fair_start, scattered
from core.progress.elo import ELO_PER_LOGIT

DRAWN_AT_STONES = 110
JUDGING_NODES, FAIR_SCORE = 5000, 120

# It runs in either checkout, so it takes its names from the engine.
PLAYER = """
import json, sys, time
from concurrent.futures import ThreadPoolExecutor, wait
from core.games.omok.engine.levels import Board, Control, Limit, think
from core.games.omok.rules import Omok

clock, seconds, limits = json.loads(sys.argv[1])
clock, thinker = getattr(time, clock), ThreadPoolExecutor(1)
for line in sys.stdin:
    size, rule, moves = json.loads(line)
    rules, control, end = Omok(size, rule), Control(), clock() + seconds
    board = Board(rules, tuple(map(rules.read_point, moves)))
    thought = thinker.submit(think, board, Limit(seconds=3600, **limits), 0, control)
    while not thought.done() and (left := end - clock()) > 0.001:
        wait([thought], left)
    control.cancel()
    print(thought.result().move, thought.result().value, flush=True)
"""


def elo(share):
    share = min(max(share, 0.001), 0.999)
    return ELO_PER_LOGIT * log(share / (1 - share))


def ask(player, board):
    question = [board.rules.size, board.rules.rule, list(map(str, board.placed))]
    print(json.dumps(question), file=player.stdin, flush=True)
    return player.stdout.readline().split()


def black_score(board, black, white):
    while not board.outcome and len(board.placed) < DRAWN_AT_STONES:
        move, value = ask((black, white)[board.color], board)
        if value in ("win", "loss"):
            return float((value == "win") == (board.color == 0))
        board = board.play(board.parse(move))
    return float(len(board.placed) % 2) if board.five else 0.5


def openings(rules, rng):
    """The networks of both sides must find them fair."""
    judges = [
        Searcher(rules.size, rules.rule, shipped(name)) for name in (rules.rule, "levels-3-to-7")
    ]
    while True:
        cells = fair_start(judges[0], rng, scattered)
        for judge in judges:
            judge.forget(1 << 14)
            judge.go_to(cells)
        if all(abs(judge.deepen(JUDGING_NODES).score) < FAIR_SCORE for judge in judges):
            yield Board(rules, tuple(point_of(cell, rules.size) for cell in cells))


def report(pairs):
    games, means = [game for pair in pairs for game in pair], list(map(statistics.mean, pairs))
    mean, margin = statistics.mean(means), 1.96 * statistics.stdev(means) / len(means) ** 0.5
    print(f"{games.count(1)} wins, {games.count(0.5)} draws, {games.count(0)} losses:", end=" ")
    print(
        f"{elo(mean):+.0f} Elo ({elo(mean - margin):+.0f} to {elo(mean + margin):+.0f})", flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?", default=".")
    parser.add_argument("--rule", default="freestyle")
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--time", type=float, default=0.1, help="seconds a move")
    parser.add_argument("--seed", type=int, default=0, help="for the openings")
    asked = parser.parse_args()
    if (asked.checkout, asked.threads) == (".", 1):
        print(f"Skipped: it needs a checkout or --threads.\n{__doc__}")
        return
    clock = "process_time" if asked.threads == 1 else "monotonic"
    boards, pairs = openings(Omok(asked.size, asked.rule), Random(asked.seed)), []
    with ExitStack() as stack:

        def start(checkout, **limits):
            command = [sys.executable, "-c", PLAYER, json.dumps([clock, asked.time, limits])]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            player = stack.enter_context(subprocess.Popen(command, cwd=checkout, **pipes))
            ask(player, next(boards))  # Its tables are built before the games begin.
            return player

        ours, theirs = start(".", threads=asked.threads), start(asked.checkout)
        while 2 * len(pairs) < asked.games:
            board = next(boards)
            pairs.append((black_score(board, ours, theirs), 1 - black_score(board, theirs, ours)))
            if len(pairs) % 10 == 0:
                report(pairs)


if __name__ == "__main__":
    main()
