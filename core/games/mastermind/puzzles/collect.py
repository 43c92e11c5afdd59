"""Makes Mastermind's puzzles for practice, and writes `practice.tsv`.

Run it as `python -m core.games.mastermind.puzzles.collect`. It takes under a minute.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random

from core.coaching.task import Task
from core.games.mastermind.pegs import Code, Row, score
from core.games.mastermind.puzzles.daily import rows_for
from core.games.mastermind.puzzles.posing import probes, tells_apart
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.rules import Mastermind
from core.learning.collection import Rated, RatingScale, write_collection
from core.model.record import options_json

SCALE = RatingScale(least_work=16, least_rating=500, per_doubling=210)
_COLORS_BY_PEGS = {3: range(4, 7), 4: range(4, 9), 5: range(6, 9), 6: range(6, 8)}
_SIZES = [(pegs, colors) for pegs, counts in _COLORS_BY_PEGS.items() for colors in counts]
_CODES_OF_A_SIZE, _PROBES_OF_A_SIZE = 100, 25
_CODES_TO_TELL_APART = range(3, 6)


def collect() -> Iterator[Rated]:
    for pegs, colors in _SIZES:
        rules = Mastermind(pegs, colors)
        yield from islice(_codes(rules), _CODES_OF_A_SIZE)
        if pegs <= 4 and colors >= 5:
            yield from islice(_probes(rules), _PROBES_OF_A_SIZE)


def _codes(rules: Mastermind) -> Iterator[Rated]:
    codes = all_codes(rules)
    for number in count():
        rng = Random(f"code {rules.pegs} {rules.colors} {number}")
        secret = next(codes.shuffled(rng))
        # With too few colors left over, no guess may score nothing without nearly showing the code.
        blanks = number % 2 if rules.colors - len(set(secret)) > 1 else 0
        rows = rows_for(secret, blanks, codes, rng)
        work = len(rows) * _placements(rules, codes, rows, range(rules.pegs))
        yield Rated(_task(rules, secret, rows, "fit"), _theme(secret, rows), SCALE.rating(work))


def _placements(
    rules: Mastermind, codes: CodeSet, rows: Sequence[Row], slots: Sequence[int]
) -> int:
    """The pegs tried by one who checks a row at a time, and fills the tightest slot first."""
    if not slots:
        return 0
    by_row = [codes.fitting(row).slots() for row in rows]
    options = {slot: frozenset.intersection(*(each[slot] for each in by_row)) for slot in slots}
    slot = min(slots, key=lambda each: len(options[each]))
    rest = [each for each in slots if each != slot]
    return 1 + sum(
        1 + _placements(rules, codes.placing(color, slot), rows, rest) for color in options[slot]
    )


def _theme(secret: Code, rows: Sequence[Row]) -> str:
    matched = {sum(row.feedback) for row in rows}
    if len(secret) in matched:
        return "order"
    if 0 in matched:
        return "elimination"
    return "repeats" if len(set(secret)) < len(secret) else "deduction"


def _probes(rules: Mastermind) -> Iterator[Rated]:
    """A few codes are left, and none of them, as a guess, tells the others apart."""
    everything = all_codes(rules)
    for number in count():
        rng = Random(f"probe {rules.pegs} {rules.colors} {number}")
        secret, codes, rows = next(everything.shuffled(rng)), everything, []
        while len(codes) > _CODES_TO_TELL_APART[-1]:
            guess = next(codes.shuffled(rng))
            rows.append(Row(guess, score(secret, guess)))
            codes = codes.fitting(rows[-1])
        left = list(codes)
        if len(left) not in _CODES_TO_TELL_APART or any(tells_apart(each, left) for each in left):
            continue
        if found := len(list(probes(rules, left))):
            # Guesses tried at random until one works, each scored peg by peg against every code.
            work = rules.pegs * len(left) * len(everything) / found
            yield Rated(_task(rules, secret, rows, "probe"), "probe", SCALE.rating(work))


def _task(rules: Mastermind, secret: Code, rows: Sequence[Row], aim: str) -> Task:
    return Task(options_json(rules), tuple(map(str, (secret, *(row.guess for row in rows)))), aim)


if __name__ == "__main__":
    write_collection(Path(__file__).parent, collect())
