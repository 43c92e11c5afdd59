"""Every winning bite of a cookie, for the analysis board. Importing it loads the engine."""

from core.games.chomp.engine import think
from core.games.chomp.engine.solver import Solver
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.levels import STYLES
from core.games.chomp.reasoning.scoring import Move, State
from core.games.chomp.rules import Cookie
from core.model.text import counted
from core.study.assessment import Assessment, Candidate, Interim
from core.workers.thinking import FULL_STRENGTH, Control, Limit, Value

_FIRST_LOOK_SECONDS = 1.0
_GUESS = Limit(seconds=0.5)


def assess(cookie: Cookie, limit: Limit, control: Control) -> Assessment:
    solver, state = Solver(cookie, control), State.of(cookie)
    knowledge = solver.study(STYLES[FULL_STRENGTH], limit, _FIRST_LOOK_SECONDS)
    if not knowledge.is_settled(state):
        control.report(Interim(assessment=_assessment(cookie, knowledge, control)))
        knowledge = solver.study(STYLES[FULL_STRENGTH], limit, limit.seconds)
    return _assessment(cookie, knowledge, control)


def _assessment(cookie: Cookie, knowledge: Knowledge, control: Control) -> Assessment:
    state = State.of(cookie)
    settled = knowledge.is_settled(state)
    winning = sorted(
        knowledge.winning(state), key=lambda m: (knowledge.final_lead(m.after), m.bite)
    )
    if winning:
        bites = counted(len(winning), "bite wins", "bites win")
        summary = bites if settled else f"At least {bites}"
        return Assessment(tuple(_proved(knowledge, move) for move in winning), summary)
    if settled:
        return Assessment((_proved(knowledge, knowledge.best_try(state)),), "No bite wins")
    guess = think(cookie, _GUESS, 0, control).move
    return Assessment((Candidate((guess,), "a guess"),), "Too big to solve")


def _proved(knowledge: Knowledge, move: Move) -> Candidate:
    value = Value.LOSS if knowledge.wins(move.after) else Value.WIN
    return Candidate(knowledge.principal_variation(move), str(value), True, value)
