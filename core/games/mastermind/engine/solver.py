"""Drives the compiled search over one space: ever wider, until it has a proof or runs out."""

import numpy as np

from core.games.mastermind.engine.scoring import FEEDBACK, answers_to
from core.games.mastermind.engine.search import solve
from core.games.mastermind.engine.space import SearchSpace, pegs_of
from core.games.mastermind.engine.state import NONE, UNLIMITED, Secrets, new_search
from core.games.mastermind.engine.symmetry import keep_symmetries
from core.games.mastermind.pegs import Code, Feedback
from core.games.mastermind.reasoning.book import RatedGuess
from core.workers.jit import stop_flag
from core.workers.thinking import Control

WIDENING = (1, 8, UNLIMITED)
_MOST_ANSWERS = 26_000_000
"""The most bytes in the matrix of answers. It holds the whole of Bulls and Cows."""
_ABOVE_ANY_TOTAL = 1 << 19


def is_searchable(space: SearchSpace) -> bool:
    return space.every_secret and space.size * len(space.guesses) <= _MOST_ANSWERS


class Solver:
    def __init__(self, space: SearchSpace, control: Control, transposition_bits: int = 16) -> None:
        self.space = space
        self.control = control
        self.all_secrets: Secrets = np.arange(space.size, dtype=np.uint32)
        self._search = new_search(space.guesses, space.size, transposition_bits, stop_flag(control))
        # Stopping leaves the matrix of answers unfinished.
        self._usable = not control.stopped
        self._run = self._search.run[0]
        self._run["repeats"], self._run["symmetric"] = space.rules.repeats, space.every_guess
        self.allow(UNLIMITED)
        for guess in space.played:
            keep_symmetries(self._search, 0, pegs_of(guess))
            self._search.plies[0] = self._search.plies[1]
            self._search.symmetries[0] = self._search.symmetries[1]

    @property
    def nodes(self) -> int:
        return int(self._run["nodes"])

    def allow(self, work: int, nodes: int = UNLIMITED) -> None:
        """Sets the budget for the searches that follow."""
        self._run["most_work"], self._run["most_nodes"] = self._run["work"] + work, nodes

    def best(
        self, secrets: Secrets, depth: int = 0, widths: tuple[int, ...] = WIDENING
    ) -> RatedGuess | None:
        """The best guess found at any of the widths, or None if there was no time for one."""
        choice = None
        for width in widths if self._usable else ():
            limit = int(choice.total) if choice else _ABOVE_ANY_TOTAL
            total, guess = self._solve(secrets, depth, width, limit)
            if guess != NONE:
                choice = RatedGuess(self.space.code(guess), total, proved=False)
            if self._run["abandoned"] or choice is None:
                break
            # A guess that can't win costs at least two for each secret, whatever it is.
            unbeatable = choice.total <= 2 * len(secrets)
            if not self._run["narrowed"] and (self.space.every_guess or unbeatable):
                return choice._replace(proved=True)
        return choice

    def _solve(self, secrets: Secrets, depth: int, width: int, limit: int) -> tuple[int, int]:
        search, run = self._search, self._run
        if width != run["width"]:
            # What a narrower search took for a set's total may be too high.
            search.transpositions.view(np.uint8)[:] = 0
            run["width"], run["narrowed"] = width, False
        run["abandoned"] = False
        search.members[depth, : len(secrets)] = secrets
        total = solve(search, depth, 0, len(secrets), limit)
        return total, int(search.plies["guess"][depth])

    def split(self, secrets: Secrets, depth: int, guess: Code) -> dict[Feedback, Secrets]:
        """The parts that `guess` leaves unsolved, to be searched at the next depth."""
        keep_symmetries(self._search, depth, pegs_of(guess))
        answers = answers_to(pegs_of(guess), self.space.guesses[secrets])
        parts = {FEEDBACK[answer]: secrets[answers == answer] for answer in np.unique(answers)}
        parts.pop(Feedback(len(guess), 0), None)
        return parts

    def cost_of(self, guess: Code) -> RatedGuess | None:
        """The total if `guess` comes first and the best guesses follow."""
        parts = sorted(self.split(self.all_secrets, 0, guess).values(), key=len)
        found: dict[int, RatedGuess] = {}
        for width in WIDENING:
            for number, part in enumerate(parts):
                known = found.get(number)
                if known and known.proved:
                    continue
                choice = self.best(part, 1, (width,))
                if choice and (known is None or choice.total <= known.total):
                    found[number] = choice
        if len(found) < len(parts):
            return None
        total = self.space.size + sum(choice.total for choice in found.values())
        return RatedGuess(guess, total, all(choice.proved for choice in found.values()))
