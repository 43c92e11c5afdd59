"""The rules of Mastermind.

The maker first enters a code, and from then on the rules score each guess. A maker may instead
keep the code in their head and mark each guess. The breaker can then challenge rows that no code
fits together, and the maker corrects one.
"""

import math
import re
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from random import Random
from typing import ClassVar, NamedTuple, Self

from core.games.mastermind.pegs import COLORS, INITIALS, Code, Feedback, Row, score
from core.model.game import BadOption, IllegalMove, Outcome, UnreadableMove, require_range
from core.model.grid import read_pair
from core.model.remark import say
from core.model.text import counted, folded, quoted

PEGS = range(2, 9)
COLOR_COUNTS = range(2, len(COLORS) + 1)
GUESSES = range(1, 21)
BREAKER, MAKER = 0, 1


class Phase(Enum):
    MAKING = auto()
    GUESSING = auto()
    MARKING = auto()
    CORRECTING = auto()
    CHECKING = auto()
    """Out of guesses at a kept code: the breaker may still challenge, or else concedes."""


class Word(StrEnum):
    KEEP = "keep"
    CONCEDE = "concede"


class Challenge(NamedTuple):
    rows: tuple[int, ...]
    """Counted from 1."""

    def __str__(self) -> str:
        return "challenge:" + ",".join(map(str, self.rows))


class Correction(NamedTuple):
    row: int
    feedback: Feedback

    def __str__(self) -> str:
        return f"{self.row}:{self.feedback}"


Move = Code | Feedback | Word | Challenge | Correction


@dataclass(frozen=True)
class Mastermind:
    name: ClassVar[str] = "mastermind"
    seats: ClassVar[tuple[str, str]] = ("Breaker", "Maker")

    pegs: int = 4
    colors: int = 7
    guesses: int = 10
    repeats: bool = True

    def __post_init__(self) -> None:
        require_range("Pegs", self.pegs, PEGS)
        require_range("Colors", self.colors, COLOR_COUNTS)
        require_range("Guesses", self.guesses, GUESSES)
        if not self.repeats and self.colors < self.pegs:
            raise BadOption(
                f"Without repeats, {self.pegs} pegs need {self.pegs} colors, not {self.colors}."
            )

    def start(self, seed: int) -> "PegBoard":
        return PegBoard(self)

    def describe(self) -> tuple[str, ...]:
        repeats = "repeats allowed" if self.repeats else "no repeats"
        return (f"{self.pegs} pegs", f"{self.colors} colors", repeats)

    @property
    def code_count(self) -> int:
        return int(self.colors**self.pegs) if self.repeats else math.perm(self.colors, self.pegs)

    @property
    def palette(self) -> str:
        """The colors in play, for a message."""
        return ", ".join(f"{color[0]} {color}" for color in COLORS[: self.colors])

    def read_code(self, text: str) -> Code:
        """Initials as in `goro`, or the colors' full names."""
        words = re.findall(r"[^\s,()\[\]]+", folded(text))
        letters = "".join(word[0] if word in COLORS else word for word in words)
        if len(letters) != self.pegs or not set(letters) <= set(INITIALS[: self.colors]):
            raise UnreadableMove(
                f"{quoted(text)} is not {self.pegs} of these colors: {self.palette}."
            )
        code = Code(map(INITIALS.index, letters))
        self.check_code(code)
        return code

    def check_code(self, code: Code) -> None:
        if not self.repeats and len(set(code)) < len(code):
            fault = say("{} repeats a color, and this game has no repeats.", code)
            raise IllegalMove(say("{} Colors: {}.", fault, self.palette))

    def read_feedback(self, text: str) -> Feedback:
        pair = read_pair(re.sub(r"exact|misplaced", " ", folded(text)))
        if pair is None:
            raise UnreadableMove(
                f"{quoted(text)} is not feedback. Type exact,misplaced, as in 1,2."
            )
        feedback = Feedback(*pair)
        self.check_feedback(feedback)
        return feedback

    def check_feedback(self, feedback: Feedback) -> None:
        if min(feedback) < 0 or sum(feedback) > self.pegs:
            raise IllegalMove(f"{feedback} can't be feedback on {self.pegs} pegs.")

    def random_code(self, rng: Random) -> Code:
        colors = range(self.colors)
        return Code(
            rng.choices(colors, k=self.pegs) if self.repeats else rng.sample(colors, self.pegs)
        )


@dataclass(frozen=True)
class PegBoard:
    rules: Mastermind
    phase: Phase = Phase.MAKING
    rows: tuple[Row, ...] = ()
    secret: Code | None = None
    """None in a view that hides it, and when the maker keeps it in their head."""
    kept: bool = False
    unmarked: Code | None = None
    """The guess that waits for the maker's feedback."""
    challenged: tuple[int, ...] = ()
    outcome: Outcome | None = None

    @property
    def turn(self) -> int:
        return BREAKER if self.phase in (Phase.GUESSING, Phase.CHECKING) else MAKER

    @property
    def in_setup(self) -> bool:
        return self.phase is Phase.MAKING

    @property
    def guesses_left(self) -> int:
        return self.rules.guesses - len(self.rows)

    def contradicted_row(self, guess: Code) -> int | None:
        """The number of the first row that rules `guess` out as the secret."""
        for number, row in enumerate(self.rows, 1):
            if score(guess, row.guess) != row.feedback:
                return number
        return None

    def parse(self, text: str) -> Move:
        word = folded(text)
        if self.phase is Phase.MARKING:
            return self.rules.read_feedback(text)
        if self.phase is Phase.CORRECTING:
            found = re.fullmatch(r"([0-9]{1,2})\s*:(.*)", word)
            if found is None:
                raise UnreadableMove("Type the row and its right feedback, as in 2:1,0.")
            return Correction(int(found[1]), self.rules.read_feedback(found[2]))
        if word == Word.KEEP and self.in_setup:
            return Word.KEEP
        if word == Word.CONCEDE and self.phase is Phase.CHECKING:
            return Word.CONCEDE
        if self.kept and re.fullmatch(r"challenge:[0-9]{1,2}(,[0-9]{1,2})*", word):
            return Challenge(tuple(map(int, re.findall(r"[0-9]+", word))))
        return self.rules.read_code(text)

    def play(self, move: Move) -> Self:
        if self.outcome:
            raise IllegalMove("The game is over.")
        match self.phase, move:
            case Phase.MAKING, Code() as secret:
                self.rules.check_code(secret)
                return replace(self, phase=Phase.GUESSING, secret=secret)
            case Phase.MAKING, Word.KEEP:
                return replace(self, phase=Phase.GUESSING, kept=True)
            case Phase.GUESSING, Code() as guess:
                return self._guess(guess)
            case Phase.MARKING, Feedback() as feedback if self.unmarked:
                self.rules.check_feedback(feedback)
                return self._with_rows((*self.rows, Row(self.unmarked, feedback)))
            case Phase.GUESSING | Phase.CHECKING, Challenge(rows) if self.kept:
                self._check_row_numbers(rows)
                return replace(self, phase=Phase.CORRECTING, challenged=rows)
            case Phase.CORRECTING, Correction() as correction:
                return self._correct(correction)
            case Phase.CHECKING, Word.CONCEDE:
                return replace(self, outcome=Outcome(MAKER, "unbroken", say("the secret held")))
        raise IllegalMove(f"{move} can't be played now.")

    def _guess(self, guess: Code) -> Self:
        self.rules.check_code(guess)
        if self.secret is None:
            return replace(self, phase=Phase.MARKING, unmarked=guess)
        return self._with_rows((*self.rows, Row(guess, score(self.secret, guess))))

    def _correct(self, correction: Correction) -> Self:
        number, feedback = correction
        self._check_row_numbers((number,))
        self.rules.check_feedback(feedback)
        rows = list(self.rows)
        rows[number - 1] = Row(rows[number - 1].guess, feedback)
        broken = feedback.exact == self.rules.pegs
        return self._with_rows(tuple(rows[:number] if broken else rows))

    def _check_row_numbers(self, numbers: tuple[int, ...]) -> None:
        for number in numbers:
            if not 1 <= number <= len(self.rows):
                raise IllegalMove(f"There is no row {number}: the last is {len(self.rows)}.")

    def _with_rows(self, rows: tuple[Row, ...]) -> Self:
        board = replace(self, phase=Phase.GUESSING, rows=rows, unmarked=None, challenged=())
        guess, feedback = rows[-1]
        if feedback.exact == self.rules.pegs:
            detail = say("broke the code {} in {}", guess, counted(len(rows), "guess", "guesses"))
            return replace(board, secret=guess, outcome=Outcome(BREAKER, "broken", detail))
        if len(rows) < self.rules.guesses:
            return board
        if self.kept:
            return replace(board, phase=Phase.CHECKING)
        detail = say("the secret was {}", self.secret) if self.secret else say("the secret held")
        return replace(board, outcome=Outcome(MAKER, "unbroken", detail))

    def seen_by(self, seat: int | None) -> Self:
        return self if seat == MAKER or self.outcome else replace(self, secret=None)

    def random_move(self, rng: Random) -> Move:
        if self.phase in (Phase.MAKING, Phase.GUESSING):
            return self.rules.random_code(rng)
        if self.phase is Phase.CHECKING:
            return Word.CONCEDE
        feedback = score(self.rules.random_code(rng), self.rules.random_code(rng))
        if self.phase is Phase.MARKING:
            return feedback
        return Correction(rng.choice(self.challenged), feedback)


# The sizes that people know by name. The number of guesses is free.
EDITIONS = {
    "Parlour": Mastermind(),
    "Classic": Mastermind(pegs=4, colors=6),
    "Eight colors": Mastermind(pegs=4, colors=8),
    "Bulls and Cows": Mastermind(pegs=4, colors=10, repeats=False),
    "Super Mastermind": Mastermind(pegs=5, colors=8),
}


def edition_of(rules: Mastermind) -> str | None:
    size = replace(rules, guesses=Mastermind.guesses)
    return next((name for name, edition in EDITIONS.items() if edition == size), None)
