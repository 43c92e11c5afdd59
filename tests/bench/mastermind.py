"""The Mastermind engine: proofs beside `mmstrat`, the levels, and the slowest replies.

Name the parts to run: proofs, books, levels, replies, hints. Set MMSTRAT to that program's path to
time it too. Times are CPU seconds, so that a busy machine doesn't tilt them.
"""

import os
import resource
import statistics
import subprocess
import sys
import time
from random import Random

from core.games.mastermind.pegs import Row, shape
from core.games.mastermind.reasoning.book import BOOKS, stored_strategy
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import BREAKER, EDITIONS, Mastermind
from core.games.mastermind.spec import MASTERMIND
from core.workers.thinking import Control, Limit
from tests.core.games.mastermind import brute_force as brute

engine = MASTERMIND.engine.load()
PUBLISHED = {(4, 5): 2463, (4, 6): 5625, (3, 9): 3596, (4, 7): 11228, (5, 8): 179797}
LEVELS = range(1, 9)


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def peer_seconds(pegs, colors, strategy):
    command = [os.environ["MMSTRAT"], "-r", f"p{pegs}c{colors}r", "-s", strategy, "-S"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def proofs():
    if "MMSTRAT" not in os.environ:
        print("MMSTRAT is not set, so there is no peer to time.")
    print("size    total  published  proved  seconds  mmstrat  ratio")
    for (pegs, colors), published in PUBLISHED.items():
        plan, seconds = timed(engine.plan, Mastermind(pegs, colors), (), Control())
        line = (
            f"{pegs}x{colors} {plan['total']:9,}{published:11,}{plan['proved']!s:>8}{seconds:9.2f}"
        )
        if "MMSTRAT" in os.environ:
            peer = peer_seconds(pegs, colors, "optimal" if plan["proved"] else "entropy")
            line += f"{peer:9.2f}{seconds / peer:7.2f}"
        print(line)


def books():
    print("edition            total  seconds")
    for edition in BOOKS:
        plan, seconds = timed(engine.plan, EDITIONS[edition], (), Control())
        assert plan == stored_strategy(EDITIONS[edition])
        print(f"{edition:16}{plan['total']:8,}{seconds:9.2f}")


def levels():
    rules = Mastermind(guesses=20)
    print("level  mean over every secret  over 10 guesses")
    for level in LEVELS:
        games = enumerate(brute.every_code(rules))
        boards = (brute.play_out(engine.think, rules, code, level, seed) for seed, code in games)
        lengths = [len(board.rows) for board in boards]
        error = statistics.stdev(lengths) / len(lengths) ** 0.5
        failed = sum(length > Mastermind.guesses for length in lengths) / len(lengths)
        print(f"{level:5}{statistics.mean(lengths):16.3f} ± {error:.3f}{failed:17.1%}")


def replies():
    slowest = dict.fromkeys(LEVELS, (0, None))
    for rules in brute.sizes(10**8, guesses=10):
        board = rules.start(0).play(rules.random_code(Random(1)))
        while not board.outcome:
            for level in LEVELS:
                view, limit = board.seen_by(BREAKER), Limit(level, repeatable=True)
                decision, seconds = timed(engine.think, view, limit, 0, Control())
                if seconds > slowest[level][0]:
                    slowest[level] = seconds, ", ".join(rules.describe())
            board = board.play(board.parse(decision.move))
    print("level  slowest reply in one game at every size")
    for level, (seconds, size) in slowest.items():
        print(f"{level:5}{seconds:6.2f} s  {size}")


def hints():
    from core.games.mastermind.coach import hint

    rules = Mastermind()
    openings = {tuple(shape(code)): code for code in all_codes(rules)}.values()
    secrets = brute.every_code(rules)
    rows = [Row(guess, answer) for guess in openings for answer in brute.parts(secrets, guess)]
    views = [brute.kept_board(rules, [row]) for row in rows if row.feedback.exact < rules.pegs]
    found = [timed(hint, view, Control()) for view in views]
    proved, slowest = sum(each.proved for each, _ in found), max(seconds for _, seconds in found)
    print(f"Hints after any first guess: {proved} of {len(found)} proved, slowest {slowest:.2f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (proofs, books, levels, replies, hints)}
    for name in sys.argv[1:] or ("proofs", "books", "hints"):
        parts[name]()
