"""The compiled codebreaker: levels 7 and 8, and the search behind `solve` and the coach."""

from random import Random

from core.games.mastermind.engine.advisor import Advisor
from core.games.mastermind.engine.planning import plan
from core.games.mastermind.engine.solver import Solver
from core.games.mastermind.engine.space import whole_space
from core.games.mastermind.engine.state import UNLIMITED
from core.games.mastermind.reasoning.book import TURN_WORK
from core.games.mastermind.reasoning.breaker import LAST_CHANCES, decide
from core.games.mastermind.reasoning.codeset import CodeSet
from core.games.mastermind.rules import Mastermind, PegBoard
from core.model.text import counted
from core.workers.thinking import FULL_STRENGTH, Control, Decision, Limit, Progress

__all__ = ["bench", "plan", "think"]

_TURN_SECONDS = 0.7


def think(position: PegBoard, limit: Limit, seed: int, control: Control) -> Decision:
    return decide(position, limit, seed, control, _expert)


def _expert(
    board: PegBoard, codes: CodeSet, limit: Limit, rng: Random, control: Control
) -> Decision:
    control.report(Progress(f"weighing {counted(len(codes), 'code')}"))
    usual = limit.seconds is None and limit.nodes is None
    on_the_clock = usual and limit.level == FULL_STRENGTH and not limit.repeatable
    with control.deadline(_TURN_SECONDS if on_the_clock else limit.seconds):
        advisor = Advisor(board.rules, board.rows, codes, rng, control)
        if limit.level < FULL_STRENGTH:
            choice = advisor.greedy(advisor.space.secrets)
        elif board.guesses_left <= LAST_CHANCES:
            guess, proved = advisor.likeliest_to_win(board.guesses_left)
            return Decision(str(guess), proved=proved)
        else:
            choice = advisor.quickest(TURN_WORK if usual else UNLIMITED, limit.nodes or UNLIMITED)
    return Decision(str(choice.guess), proved=choice.proved, nodes=advisor.nodes)


def bench(control: Control) -> int:
    """Prove the default game's best first guess, and return the nodes that it took."""
    solver = Solver(whole_space(Mastermind(), ()), control, transposition_bits=18)
    solver.best(solver.all_secrets)
    return solver.nodes
