"""A year of Omok puzzles: each is checked, none may repeat, and the time to make them is shown.

python -m tests.bench.omok_puzzles [DAYS [FIRST_DATE]]

Ctrl+C reports on the days so far.
"""

import calendar
import sys
import time
from collections import defaultdict
from contextlib import suppress
from datetime import date, timedelta
from statistics import mean

from core.games.omok.puzzles.daily import daily
from core.workers.thinking import Control
from tests.core.games.omok.puzzle_checks import check, check_against_every_reply, shape_of

if __name__ == "__main__":
    days = int(sys.argv[1]) if sys.argv[1:] else 70
    first = date.fromisoformat(sys.argv[2]) if sys.argv[2:] else date(2027, 1, 1)
    seconds, shapes = defaultdict(list), []
    with suppress(KeyboardInterrupt):
        for day in (first + timedelta(n) for n in range(days)):
            began = time.process_time()
            puzzle = daily(day, Control())
            seconds[day.weekday(), puzzle.goal].append(time.process_time() - began)
            check(puzzle)
            check_against_every_reply(puzzle)
            shapes.append(shape_of(puzzle.match.position))
    for (weekday, goal), times in sorted(seconds.items()):
        name = calendar.day_abbr[weekday]
        print(f"{name}  {goal}  mean {mean(times):.2f} s  slowest {max(times):.2f} s")
    repeats = len(shapes) - len(set(shapes))
    print(f"{len(shapes)} valid puzzles, {repeats} repeats")
    sys.exit(bool(repeats))
