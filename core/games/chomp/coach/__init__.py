"""The Chomp coach: hints, verdicts and aids, from all that the engine can know at full strength.

The engine is imported where it is needed, since importing it compiles it.
"""

from core.coaching.advice import Hint, Proof, Verdict
from core.games.chomp.aids import Insight
from core.games.chomp.coach import hints
from core.games.chomp.coach.motifs import clearest_win
from core.games.chomp.coach.verdicts import Grader
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.levels import STYLES, BiteChooser, chance
from core.games.chomp.reasoning.scoring import POISON_WORTH, Move, Scoring, State
from core.games.chomp.reasoning.shapes import Shape
from core.games.chomp.rules import Cookie
from core.workers.thinking import FULL_STRENGTH, Control, Limit, Value

_STYLE = STYLES[FULL_STRENGTH]
_SECONDS_FOR_A_TABLEBASE = 2.0
_LOOKAHEAD_NODES = 50_000_000


def hint(view: Cookie, control: Control) -> Hint:
    knowledge, state = _study(view, control), State.of(view)
    if win := clearest_win(knowledge, state):
        return hints.for_win(view, knowledge, win)
    if _is_lost(knowledge, state):
        return hints.for_loss(view, knowledge, knowledge.best_try(state))
    return hints.for_guess(view, knowledge, _guess(view, knowledge, control))


def judge(position: Cookie, move: str, control: Control, hindsight: Proof | None = None) -> Verdict:
    after = position.play(position.parse(move))
    knowledge, state = _study(position, control), State.of(position)
    played = _as_move(position, move)
    if knowledge.wins(played.after) is None:
        knowledge = _together(knowledge, _study(after, control))
    if hindsight and knowledge.scoring.plain:
        knowledge = _together(knowledge, _learned(after, hindsight))
    grader = Grader(position, knowledge, played)
    if knowledge.wins(played.after) is False:
        return grader.of_win_kept()
    if win := clearest_win(knowledge, state):
        return grader.of_win_missed(win)
    if _is_lost(knowledge, state):
        return grader.of_lost_position()
    return grader.of_unsolved_position(_guess(position, knowledge, control))


def insight(view: Cookie, control: Control) -> Insight:
    if view.outcome:
        return Insight((), proved=True)
    knowledge, state = _study(view, control), State.of(view)
    winning = tuple(sorted(move.bite for move in knowledge.winning(state)))
    return Insight(winning, proved=knowledge.is_settled(state))


def _study(cookie: Cookie, control: Control) -> Knowledge:
    """Only the wait for a tablebase is timed, so a busy machine gives the same advice."""
    from core.games.chomp.engine.solver import Solver

    solver = Solver(cookie, control)
    return solver.study(
        _STYLE, Limit(), _SECONDS_FOR_A_TABLEBASE if solver.wants_tablebase() else None
    )


def _is_lost(knowledge: Knowledge, state: State) -> bool:
    """For a position in which no winning bite is known."""
    return knowledge.wins(state) is False or knowledge.is_settled(state)


def _learned(cookie: Cookie, proof: Proof) -> Knowledge:
    """The P-position that a proof gives: the cookie if it is lost, or what the win leaves."""
    lost = cookie if proof.value is Value.LOSS else cookie.play(cookie.parse(proof.line[0]))
    return Knowledge(Scoring.of(cookie), {State.of(lost).shape: POISON_WORTH}.get)


def _together(one: Knowledge, other: Knowledge) -> Knowledge:
    def gain(shape: Shape) -> int | None:
        known = one.gain(shape)
        return other.gain(shape) if known is None else known

    return Knowledge(one.scoring, gain)


def _guess(cookie: Cookie, knowledge: Knowledge, control: Control) -> Move:
    from core.games.chomp.engine.lookahead import Lookahead

    state = State.of(cookie)
    foresee = Lookahead(knowledge.scoring, _LOOKAHEAD_NODES, control).foresee
    decision = BiteChooser(knowledge, _STYLE, foresee, control).decide(state, chance(state, seed=0))
    return _as_move(cookie, decision.move)


def _as_move(cookie: Cookie, text: str) -> Move:
    bite = cookie.parse(text)
    return next(move for move in Scoring.of(cookie).moves(State.of(cookie)) if move.bite == bite)
