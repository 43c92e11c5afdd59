"""Builds a whole strategy: proved best if the search can finish, and by looking ahead if not."""

from collections import Counter

from core.games.mastermind.engine.scoring import estimates, rate
from core.games.mastermind.engine.solver import Solver, is_searchable
from core.games.mastermind.engine.space import SearchSpace, whole_space
from core.games.mastermind.engine.state import UNLIMITED, Secrets
from core.games.mastermind.pegs import Code, Row
from core.games.mastermind.reasoning.book import Strategy, Tree
from core.games.mastermind.rules import Mastermind
from core.workers.jit import stop_flag
from core.workers.thinking import Control, Progress

PROOF_WORK = 400_000_000_000
"""The search's budget for proving a strategy, which takes about a minute."""
_LOOK_AHEAD_WIDTH = 16
_PROOF_TRANSPOSITION_BITS = 20


class Stopped(Exception):
    """The strategy is no longer wanted."""


def plan(
    rules: Mastermind, rows: tuple[Row, ...], control: Control, proof_work: int = PROOF_WORK
) -> Strategy:
    """For a game of at most `strategy.MOST_CODES` codes, some of which fit `rows`."""
    space = whole_space(rules, rows)
    planner = _Planner(space.size, control)
    tree = planner.prove(space, proof_work) if is_searchable(space) else None
    proved = tree is not None
    tree = tree or planner.look_ahead(space, 1)
    total = sum(length * secrets for length, secrets in planner.lengths.items())
    return Strategy(total=total, worst=max(planner.lengths), proved=proved, tree=tree)


class _Planner:
    def __init__(self, secrets: int, control: Control) -> None:
        self.secrets = secrets
        self.control = control
        self.lengths: Counter[int] = Counter()
        """How many secrets take each number of guesses."""

    def prove(self, space: SearchSpace, work: int) -> Tree | None:
        self.control.report(Progress("searching for a proof"))
        solver = Solver(space, self.control, _PROOF_TRANSPOSITION_BITS)
        solver.allow(work)
        choice = solver.best(solver.all_secrets)
        if not (choice and choice.proved):
            return None
        solver.allow(UNLIMITED)
        return self._follow(solver, solver.all_secrets, 0, 1, UNLIMITED, choice.guess)

    def look_ahead(self, space: SearchSpace, length: int) -> Tree:
        """The tree for `space`, whose first guess is the strategy's guess number `length`."""
        self.control.report(Progress("looking ahead", self.lengths.total() / self.secrets))
        if is_searchable(space):
            solver = Solver(space, self.control)
            return self._follow(solver, solver.all_secrets, 0, length, _LOOK_AHEAD_WIDTH)
        ratings = rate(space.secrets, space.guesses, estimates(space.size), stop_flag(self.control))
        if self.control.stopped:
            raise Stopped
        number = int(ratings.argmin())
        guess = space.code(number)
        if number < space.size:
            self.lengths[length] += 1
        rows = [Row(guess, answer) for answer in space.parts(guess) if answer.exact < len(guess)]
        trees = {row.feedback: self.look_ahead(space.after(row), length + 1) for row in rows}
        return Tree(guess=str(guess), next={str(answer): trees[answer] for answer in sorted(trees)})

    def _follow(
        self,
        solver: Solver,
        secrets: Secrets,
        depth: int,
        length: int,
        width: int,
        guess: Code | None = None,
    ) -> Tree:
        if len(secrets) == 1:
            self.lengths[length] += 1
            return Tree(guess=str(solver.space.code(secrets[0])), next={})
        if guess is None:
            choice = solver.best(secrets, depth, (width,))
            if choice is None or self.control.stopped:
                raise Stopped
            guess = choice.guess
        parts = solver.split(secrets, depth, guess)
        if sum(map(len, parts.values())) < len(secrets):
            self.lengths[length] += 1
        trees = {
            str(answer): self._follow(solver, parts[answer], depth + 1, length + 1, width)
            for answer in sorted(parts)
        }
        return Tree(guess=str(guess), next=trees)
