"""Works a code out from its rows as a person would, one deduction at a time.

It makes the easiest argument that shows something new. When there is none, it supposes something
and follows that to a clash. At the end it drops the steps that turned out not to be needed.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from core.games.mastermind.deduction.arguments import (
    Argument,
    Finding,
    Guess,
    arguments,
    clash,
    numbered,
)
from core.games.mastermind.deduction.clues import Clue, Fact, FactKind, guesses
from core.games.mastermind.deduction.grid import Claim, Count, Grid, Placement, slots_named, stated
from core.games.mastermind.pegs import COLORS, Row
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import Mastermind
from core.model.remark import Remark, say, series_of, spaced
from core.model.text import listed
from core.workers.thinking import Control

_LONGEST_CHAIN = 3
"""The most arguments between a supposition and its clash, which must all be kept in mind."""
_MOST_CODES_LISTED = 4
LONGEST_REASON = 175
"""In letters. A hint of this length still fits on the panel of a small window."""


class Step(NamedTuple):
    words: Remark
    guesses: tuple[int, ...]
    """The numbers of those that it rests on, besides the marks that it began with."""
    grid: Grid
    """The marks after it."""


class _Link(NamedTuple):
    argument: Argument
    finding: Finding
    grid: Grid


def deduce(rules: Mastermind, rows: Sequence[Row], control: Control) -> list[Step]:
    """Down to the code if only one fits. The last step says what is left."""
    reasoner = _Reasoner(rules, rows, control)
    start = grid = Grid.blank(rules)
    made: list[Argument] = []
    while reasoner.codes and not grid.is_solved and not control.stopped:
        link = _easiest(reasoner.arguments, grid) or reasoner.supposition(grid)
        if link is None:
            break
        made, grid = [*made, link.argument], link.grid
    steps, before = [], start
    for link in _needed(made, start, lambda end: end.is_solved or end == grid):
        steps.append(Step(_worded(link, before), link.argument.guesses, link.grid))
        before = link.grid
    return [*steps, Step(_what_is_left(reasoner.codes), (), before)]


def way_in(rules: Mastermind, rows: Sequence[Row], control: Control) -> Remark:
    """A first deduction. It is quick, because it doesn't ask whether the step will be needed."""
    grid = Grid.blank(rules)
    link = _easiest(arguments(numbered(rows)), grid)
    return _worded(link, grid) if link else deduce(rules, rows, control)[0].words


def reason_for(
    clue: Clue, rules: Mastermind, rows: Sequence[Row], control: Control
) -> Remark | None:
    """Why the clue's rows force its fact, if that can be said in a few sentences."""
    cited = [guess for guess in numbered(rows) if guess.number in clue.rows]
    among, blank, claims = arguments(cited), Grid.blank(rules), _claims(clue.fact)

    def shows(grid: Grid) -> bool:
        return all(map(grid.knows, claims))

    grid = blank
    made: list[Argument] = []
    while not shows(grid) and not control.stopped and (link := _easiest(among, grid)):
        grid, made = link.grid, [*made, link.argument]
    # One argument from two guesses often does the work of several easier ones.
    at_once = (
        [each] for each in among if any(shows(link.grid) for link in _followed([each], blank))
    )
    reasons = []
    if shows(grid):
        links = _needed(next(at_once, made), blank, shows)
        reasons.append(spaced(*map(_worded, links, [blank, *(link.grid for link in links)])))
    if len(claims) == 1:
        supposed = claims[0].denied()
        if (chain := _chain(supposed, blank, cited, among, control)) is not None:
            for finding in _refute(supposed, [link.argument for link in chain], cited, blank):
                reasons.append(_worded(_Link(among[0], finding, blank.marked(claims)), blank))
    short = [reason for reason in reasons if len(str(reason)) <= LONGEST_REASON]
    return min(short, key=lambda reason: len(str(reason)), default=None)


def _claims(fact: Fact) -> list[Claim]:
    at_least, at_most = (Count(fact.color, fact.number, bound) for bound in (True, False))
    match fact.kind:
        case FactKind.ABSENT:
            return [at_most]
        case FactKind.AT_LEAST:
            return [at_least]
        case FactKind.EXACTLY:
            return [at_least, at_most]
    return [Placement(fact.color, fact.number, fact.kind is FactKind.PLACED)]


def _easiest(among: Sequence[Argument], grid: Grid) -> _Link | None:
    for argument in among:
        for because, claims in argument.make(grid):
            if news := [claim for claim in claims if not grid.knows(claim)]:
                return _Link(argument, Finding(because, news), grid.marked(news))
    return None


def _followed(made: Sequence[Argument], grid: Grid) -> list[_Link]:
    links = []
    for argument in made:
        if link := _easiest([argument], grid):
            links.append(link)
            grid = link.grid
    return links


def _needed(made: Sequence[Argument], start: Grid, done: Callable[[Grid], object]) -> list[_Link]:
    """Those of the arguments without which the grid wouldn't be `done`."""
    kept = list(made)
    for index in reversed(range(len(kept))):
        fewer = kept[:index] + kept[index + 1 :]
        links = _followed(fewer, start)
        if done(links[-1].grid if links else start):
            kept = fewer
    return _followed(kept, start)


def _chain(
    supposed: Claim,
    grid: Grid,
    known: Sequence[Guess],
    among: Sequence[Argument],
    control: Control,
) -> list[_Link] | None:
    """The arguments that lead from a supposition to a clash, if a few do."""
    start = grid = grid.marked([supposed])
    made = []
    while not clash(known, grid):
        if control.stopped or not (link := _easiest(among, grid)):
            return None
        made.append(link.argument)
        grid = link.grid
    chain = _needed(made, start, lambda end: clash(known, end))
    return chain if len(chain) <= _LONGEST_CHAIN else None


class _Reasoner:
    def __init__(self, rules: Mastermind, rows: Sequence[Row], control: Control) -> None:
        self._rows, self._guesses, self._control = rows, numbered(rows), control
        self._everything = all_codes(rules)
        self.codes = self._everything.fitting(*rows)
        self.arguments = arguments(self._guesses)

    def supposition(self, grid: Grid) -> _Link | None:
        """Of those that are false, the one that shows the most for the least thought."""
        false = [claim for claim in _open_claims(grid) if not claim.among(self.codes)]
        false.sort(key=lambda claim: self._settled(grid.marked([claim.denied()])).doubts)
        for claim in false:
            chain = _chain(claim, grid, self._guesses, self.arguments, self._control)
            if chain is not None:
                return _easiest([self._refutation(claim, chain, grid)], grid)
        if false and len(self.codes) <= _MOST_CODES_LISTED:
            return _easiest([self._trial(false, grid)], grid)
        return None

    def _settled(self, grid: Grid) -> Grid:
        while not self._control.stopped and (links := _followed(self.arguments, grid)):
            grid = links[-1].grid
        return grid

    def _refutation(self, supposed: Claim, chain: list[_Link], grid: Grid) -> Argument:
        found = clash(self._guesses, chain[-1].grid if chain else grid.marked([supposed]))
        assert found
        made = [link.argument for link in chain]
        cited = sorted({*found[1], *(number for each in made for number in each.guesses)})
        rested_on = [self._guesses[number - 1] for number in cited]
        return Argument(partial(_refute, supposed, made, rested_on), tuple(cited))

    def _trial(self, false: Sequence[Claim], grid: Grid) -> Argument:
        """When no short chain leads to a clash, the codes that a supposition leaves are tried."""
        marked = reduce(lambda codes, claim: claim.among(codes), _marks(grid), self._everything)
        trials = (self._tried(claim, claim.among(marked), grid) for claim in false)
        _, claim, words, cited = min(trials, key=lambda trial: trial[0])

        def make(marks: Grid) -> Iterator[Finding]:
            if marks == grid:  # Other marks would leave other codes.
                yield Finding(words, [claim.denied()])

        return Argument(make, cited)

    def _tried(
        self, claim: Claim, codes: CodeSet, grid: Grid
    ) -> tuple[int, Claim, Remark, tuple[int, ...]]:
        """How many codes have to be tried, the claim, why it is false, and by which guesses."""
        supposed = f"Suppose {stated([claim], grid.marked([claim]))}."
        if not codes:
            return 0, claim, say("{} Then the marks leave no way to fill the slots.", supposed), ()
        cited = smallest_conflict(codes, self._rows, self._control)
        *others, last = cited
        left = codes.fitting(*(self._rows[number - 1] for number in others))
        tried = f"the marks and {guesses(others)}" if others else "the marks"
        few = series_of(left) if 0 < len(left) <= _MOST_CODES_LISTED else f"{len(left):,} codes"
        fails = f"{'it does not fit' if len(left) == 1 else 'none of them fits'} guess {last}"
        words = say("{} Then {} allow only {}, and {}.", supposed, tried, few, fails)
        return len(left), claim, words, cited


def _refute(
    supposed: Claim, made: Sequence[Argument], rested_on: Sequence[Guess], grid: Grid
) -> Iterator[Finding]:
    grid = grid.marked([supposed])
    sentences = [f"Suppose {stated([supposed], grid)}."]
    for argument, finding, after in _followed(made, grid):
        if clash(rested_on, grid):
            break
        source = f"By {guesses(argument.guesses)}," if argument.guesses else "Then"
        sentences.append(
            f"{source} {stated(finding.claims, after)}.{_leaves(finding, grid, after)}"
        )
        grid = after
    if found := clash(rested_on, grid):
        trouble = f"{'But then' if sentences[1:] else 'Then'} {found[0]}."
        yield Finding(spaced(*sentences, trouble), [supposed.denied()])


def _open_claims(grid: Grid) -> Iterator[Claim]:
    for color in grid.colors:
        if grid.least[color] < grid.most[color]:
            yield Count(color, grid.least[color] + 1, True)
            yield Count(color, grid.least[color], False)
    for slot, colors in enumerate(grid.slots):
        for color in sorted(colors) if len(colors) > 1 else ():
            yield from (Placement(color, slot, True), Placement(color, slot, False))


def _marks(grid: Grid) -> Iterator[Claim]:
    for color in grid.colors:
        yield from (Count(color, grid.least[color], True), Count(color, grid.most[color], False))
        for slot, colors in enumerate(grid.slots):
            if color not in colors:
                yield Placement(color, slot, False)


def _worded(link: _Link, before: Grid) -> Remark:
    _, finding, after = link
    conclusion = f"So {stated(finding.claims, after)}.{_leaves(finding, before, after)}"
    return spaced(finding.because, conclusion)


def _leaves(finding: Finding, before: Grid, after: Grid) -> str:
    """Names the slots that were settled by ruling their other colors out."""
    last = []
    for color in after.colors:
        slots = [
            slot
            for slot in after.filled_by(color)
            if len(before.slots[slot]) > 1 and Placement(color, slot, True) not in finding.claims
        ]
        last += [f"{COLORS[color]} for {slots_named(slots)}"] if slots else []
    return f" That leaves only {listed(last)}." if last else ""


def _what_is_left(codes: CodeSet) -> Remark:
    if not codes:
        return say("No code fits every guess, so some feedback must be wrong.")
    if len(codes) == 1:
        return say("Every slot has one color left. The code is {}.", codes[0])
    if len(codes) <= _MOST_CODES_LISTED:
        return say("The guesses can't tell you more: {} all fit.", series_of(codes))
    return say("No short argument goes further. {:,} codes still fit.", len(codes))
