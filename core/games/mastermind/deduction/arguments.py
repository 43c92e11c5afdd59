"""The arguments that a person makes: from one guess, from two, or from the marks alone.

Each takes a grid, and yields what follows from it and why. A peg *scores* if it is exact or
misplaced. An argument whose claims the grid already knows is passed over by its caller.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

from core.games.mastermind.deduction.clues import NUMBERS, spelled_out
from core.games.mastermind.deduction.grid import Claim, Count, Grid, Placement, pegs_of, slots_named
from core.games.mastermind.pegs import COLORS, Code, Row
from core.model.remark import Words
from core.model.text import listed


class Guess(NamedTuple):
    number: int
    code: Code
    copies: Counter[int]
    exact: int
    scoring: int

    def __str__(self) -> str:
        return f"guess {self.number}"

    @property
    def scored(self) -> str:
        verb = "scores" if self.scoring < 2 else "score"
        return f"In {self}, {spelled_out(self.scoring)} {verb}"

    @property
    def placed(self) -> str:
        return f"Guess {self.number} has {spelled_out(self.exact, 'exact peg')}"


class Finding(NamedTuple):
    because: Words
    claims: Sequence[Claim]


class Argument(NamedTuple):
    make: Callable[[Grid], Iterator[Finding]]
    guesses: tuple[int, ...] = ()
    """The numbers of those that it rests on."""


def numbered(rows: Sequence[Row]) -> list[Guess]:
    return [
        Guess(number, code, Counter(code), feedback.exact, sum(feedback))
        for number, (code, feedback) in enumerate(rows, 1)
    ]


def arguments(guesses: Sequence[Guess]) -> list[Argument]:
    """The easiest first: colors before slots, and one guess before two."""

    def each(
        make: Callable[..., Iterator[Finding]], of: Iterable[Sequence[Guess]]
    ) -> list[Argument]:
        return [
            Argument(partial(make, *some), tuple(sorted(guess.number for guess in some)))
            for some in of
        ]

    singly = [[guess] for guess in sorted(guesses, key=lambda guess: guess.scoring)]
    return [
        *each(_all_or_nothing, singly),
        *map(Argument, (_no_room, _last_slots)),
        *each(_which_score, singly),
        *each(_what_it_lacks, singly),
        *each(_which_are_exact, singly),
        *each(_none_misplaced, singly),
        *map(Argument, (_all_placed, _must_fill)),
        *each(_between_them, combinations(guesses, 2)),
        *each(_changed_colors, permutations(guesses, 2)),
        *each(_changed_slots, permutations(guesses, 2)),
        *each(_some_score, singly),
    ]


def clash(guesses: Sequence[Guess], grid: Grid) -> tuple[str, tuple[int, ...]] | None:
    """Why no code can have these marks, if that is plain to see, and the guess that shows it."""
    for slot in (slot for slot, colors in enumerate(grid.slots) if not colors):
        return f"no color is left for slot {slot + 1}", ()
    for guess in guesses:
        sure, possible = _exact_slots(guess, grid)
        least, most = (sum(_scoring(guess, counts).values()) for counts in (grid.least, grid.most))
        for verb, got, low, high in (
            ("would be exact", guess.exact, len(sure), len(sure) + len(possible)),
            ("would score", guess.scoring, least, most),
        ):
            if not low <= got <= high:
                bound = (
                    f"at least {spelled_out(low)}" if got < low else f"at most {spelled_out(high)}"
                )
                would = f"{bound if got < low or high else 'no peg'} of {guess} {verb}"
                return f"{would}, instead of {NUMBERS[got] if got else 'none'}", (guess.number,)
    for color in grid.colors:
        if grid.least[color] > grid.most[color]:
            return f"there is no room for {pegs_of(color, grid.least[color])}", ()
    return ("the code has too many pegs", ()) if sum(grid.least) > len(grid.slots) else None


# From one guess.


def _all_or_nothing(guess: Guess, grid: Grid) -> Iterator[Finding]:
    if not guess.scoring:
        yield Finding(f"{guess.scored}.", [Count(color, 0, False) for color in guess.copies])
    elif guess.scoring == len(guess.code):
        claims = [Count(c, guess.copies[c], more) for c in grid.colors for more in (True, False)]
        yield Finding(f"In {guess}, every peg scores: only their order is wrong.", claims)
    elif len(guess.copies) == 1:
        claims = [Count(guess.code[0], guess.scoring, more) for more in (True, False)]
        yield Finding(f"A guess of one color counts that color. {guess.scored}.", claims)


def _which_score(guess: Guess, grid: Grid) -> Iterator[Finding]:
    sure, possible = _scoring(guess, grid.least), _scoring(guess, grid.most)
    if sure.total() == guess.scoring > 0:
        claims = [Count(color, sure[color], False) for color in guess.copies - sure]
        yield Finding(f"{guess.scored}, and you know which: {_named(sure)}.", claims)
    if possible.total() == guess.scoring > 0:
        claims = [Count(color, pegs, True) for color, pegs in possible.items()]
        yield Finding(f"{guess.scored}, and only {_named(possible)} still can.", claims)


def _some_score(guess: Guess, grid: Grid) -> Iterator[Finding]:
    sure, possible = _scoring(guess, grid.least), _scoring(guess, grid.most)
    for color, copies in guess.copies.items():
        least, most = sure.total() - sure[color], possible.total() - possible[color]
        others = f"{guess.scored}. Those that aren't {COLORS[color]} account for"
        if most < guess.scoring:
            needed = Count(color, guess.scoring - most, True)
            yield Finding(f"{others} {NUMBERS[most]} at most.", [needed])
        if 0 <= (left := guess.scoring - least) < copies:
            shown = f"{guess.scored}, though it has {pegs_of(color, copies)}."
            because = f"{others} {NUMBERS[least]} at least." if least else shown
            yield Finding(because, [Count(color, left, False)])


def _what_it_lacks(guess: Guess, grid: Grid) -> Iterator[Finding]:
    lacking = len(guess.code) - guess.scoring
    sure, possible = (Counter(dict(enumerate(n))) - guess.copies for n in (grid.least, grid.most))
    because = f"{guess.scored}, so it misses {NUMBERS[lacking]} of the code's"
    if sure.total() == lacking > 0:
        claims = [Count(color, (guess.copies + sure)[color], False) for color in grid.colors]
        yield Finding(f"{because}, and you know which: {_named(sure)}.", claims)
    if len(possible) == 1 and lacking:
        (color,) = possible
        needed = Count(color, guess.copies[color] + lacking, True)
        yield Finding(f"{because}. Only {COLORS[color]} is left for that.", [needed])


def _which_are_exact(guess: Guess, grid: Grid) -> Iterator[Finding]:
    sure, possible = _exact_slots(guess, grid)
    if len(sure) == guess.exact:
        known = f", and you know which: {slots_named(sure)}" if sure else ""
        yield Finding(f"{guess.placed}{known}.", _places(guess, possible, there=False))
    elif len(sure) + len(possible) == guess.exact:
        only = slots_named(sorted(sure + possible))
        because = f"{guess.placed}, and only {only} can still be right."
        yield Finding(because, _places(guess, possible, there=True))


def _none_misplaced(guess: Guess, grid: Grid) -> Iterator[Finding]:
    if guess.exact != guess.scoring:
        return
    rule = f"Guess {guess.number} has no misplaced peg, so any that scores is in its right slot."
    for color, copies in guess.copies.items():
        slots, name = [at for at in grid.open_to(color) if guess.code[at] == color], COLORS[color]
        if not slots:
            yield Finding(f"{rule} Its {name} can't be.", [Count(color, 0, False)])
        elif len(slots) == min(copies, grid.least[color]):
            yield Finding(f"{rule} Its {name} does score.", _places(guess, slots, there=True))


# From two guesses.


def _between_them(one: Guess, other: Guess, grid: Grid) -> Iterator[Finding]:
    shared = (color for color in one.copies & other.copies if grid.most[color])
    if one.scoring + other.scoring == len(one.code) and next(shared, None) is None:
        because = (
            f"No color can score in both {one} and {other}. Between them "
            f"{spelled_out(len(one.code))} score, and that is the whole code."
        )
        both = one.copies | other.copies
        yield Finding(because, [Count(color, both[color], False) for color in grid.colors])


def _changed_colors(better: Guess, worse: Guess, grid: Grid) -> Iterator[Finding]:
    new, dropped = _scoring(better, grid.most) - worse.copies, worse.copies - better.copies
    if new.total() == (gain := better.scoring - worse.scoring) > 0:
        claims = [Count(color, worse.copies[color] + new[color], True) for color in new]
        claims += [Count(color, better.copies[color], False) for color in dropped]
        because = (
            f"Guess {better.number} scores {NUMBERS[gain]} more than {worse}. Only its extra "
            f"{_named(new)} can do that, and only if nothing that it dropped had scored."
        )
        yield Finding(because, claims)


def _changed_slots(better: Guess, worse: Guess, grid: Grid) -> Iterator[Finding]:
    changed = [slot for slot, color in enumerate(better.code) if color != worse.code[slot]]
    possible = [slot for slot in changed if better.code[slot] in grid.slots[slot]]
    if len(possible) == (gain := better.exact - worse.exact) > 0:
        because = (
            f"Guess {better.number} has {NUMBERS[gain]} more exact than {worse}. Of the slots "
            f"where they differ, only {slots_named(possible)} can be right in {better}."
        )
        yield Finding(because, _places(better, possible, there=True))


# From the marks alone.


def _no_room(grid: Grid) -> Iterator[Finding]:
    if sum(grid.least) == len(grid.slots):
        known = _named(Counter(dict(enumerate(grid.least))))
        claims = [Count(color, grid.least[color], False) for color in grid.colors]
        yield Finding(f"You know all {spelled_out(len(grid.slots))}: {known}.", claims)


def _must_fill(grid: Grid) -> Iterator[Finding]:
    for color in grid.colors:
        if (others := sum(grid.most) - grid.most[color]) < len(grid.slots):
            because = (
                f"Colors other than {COLORS[color]} can fill {spelled_out(others, 'slot')} at most."
            )
            yield Finding(because, [Count(color, len(grid.slots) - others, True)])


def _last_slots(grid: Grid) -> Iterator[Finding]:
    for color in grid.colors:
        if len(slots := grid.open_to(color)) == grid.least[color] > 0:
            pegs = _named(Counter({color: len(slots)}))
            because = f"The code has {pegs}, and every other slot is ruled out."
            yield Finding(because, [Placement(color, slot, True) for slot in slots])


def _all_placed(grid: Grid) -> Iterator[Finding]:
    for color in grid.colors:
        if len(slots := grid.filled_by(color)) == grid.most[color] > 0:
            because = f"The code has just {pegs_of(color, len(slots))}, in {slots_named(slots)}."
            others = (slot for slot in grid.open_to(color) if slot not in slots)
            yield Finding(because, [Placement(color, slot, False) for slot in others])


def _scoring(guess: Guess, counts: Sequence[int]) -> Counter[int]:
    """The pegs that would score, if the code had so many of each color."""
    return Counter({c: min(copies, counts[c]) for c, copies in guess.copies.items() if counts[c]})


def _exact_slots(guess: Guess, grid: Grid) -> tuple[list[int], list[int]]:
    """Where its peg is known to be right, and where else it may be."""
    slots = [slot for slot, color in enumerate(guess.code) if color in grid.slots[slot]]
    sure = [slot for slot in slots if len(grid.slots[slot]) == 1]
    return sure, [slot for slot in slots if slot not in sure]


def _places(guess: Guess, slots: Iterable[int], *, there: bool) -> list[Claim]:
    return [Placement(guess.code[slot], slot, there) for slot in slots]


def _named(pegs: Counter[int]) -> str:
    return listed(COLORS[c] if n == 1 else pegs_of(c, n) for c, n in pegs.items() if n)
