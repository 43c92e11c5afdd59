"""Chomp's tasks in words, and the answers to a wrong bite.

The aims are "win" for one winning bite, "finish" to play the win out, and "bite" for a given bite.
"""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random

from core.coaching.advice import Puzzle, Refutation
from core.coaching.task import Task
from core.games.chomp.coach import hints
from core.games.chomp.coach.motifs import BARE_POISON, clearest_win, motif_in, motif_within_reach
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import POISON_WORTH, Move, Scoring, State
from core.games.chomp.reasoning.shapes import Shape
from core.games.chomp.rules import POISON, Chomp, Cookie
from core.model.match import Match
from core.model.remark import SILENCE, say, spaced
from core.model.text import counted, listed
from core.workers.thinking import Control


def pose(match: Match, task: Task, control: Control) -> Puzzle:
    cookie = cookie_of(match)
    if task.aim == "bite":
        bite = cookie.parse(task.solutions[0])
        eaten = tuple(cell for cell in cookie.cells() if not cookie.play(bite).has(cell))
        hint = say("Bite the marked cell that is nearest to the poison.")
        return Puzzle(
            match,
            "eat the marked cells",
            task.solutions,
            hint,
            SILENCE,
            task.solutions,
            aim="bite",
            marks=eaten,
        )
    knowledge = analysis_of(cookie)
    if task.aim == "finish":
        return _to_the_end(match, knowledge)
    puzzle = winning_bite(match, knowledge)
    left = State.of(cookie_of(match.play(puzzle.solutions[0])))
    if motif_in(knowledge.scoring, left):
        return puzzle
    moral = f"A shape to remember: rows of {listed(left.shape)} lose for the player to move."
    return replace(puzzle, explanation=spaced(puzzle.explanation, moral))


def sequel(puzzle: Puzzle, move: str, control: Control) -> Puzzle:
    match = puzzle.match.play(move)
    knowledge = analysis_of(cookie := cookie_of(match))
    reply = _reply(knowledge, State.of(cookie))
    return replace(_to_the_end(match.play(str(reply.bite)), knowledge), brief=SILENCE)


def disguise(task: Task, rng: Random) -> Task:
    """Half the time, rows become columns."""
    if rng.random() < 0.5:
        return task
    moves = tuple(",".join(reversed(move.split(","))) for move in task.moves)
    turned = {"rows": task.options["cols"], "cols": task.options["rows"]}
    return replace(task, options={**task.options, **turned}, moves=moves)


def cookie_of(match: Match) -> Cookie:
    assert isinstance(match.position, Cookie)
    return match.position


def analysis_of(cookie: Cookie) -> Knowledge:
    """Of a small cookie without treats."""
    return Knowledge(Scoring.of(cookie), _gain)


@cache
def _gain(shape: Shape) -> int:
    """Only the poison counts, so one winning bite settles it, and all cookies share the answers."""
    left = (move.after.shape for move in Scoring.of_plain(shape).moves(State(shape)))
    return -POISON_WORTH if any(each and _gain(each) < 0 for each in left) else POISON_WORTH


def leading_to(shape: Shape) -> Match:
    """A game that bites each notch of the shape out of a whole cookie."""
    notches = enumerate(pairwise(shape), 2)
    bites = [f"{row},{length + 1}" for row, (above, length) in notches if length < above]
    return Match.start(Chomp(len(shape), shape[0]), moves=reversed(bites))


def winning_bite(match: Match, knowledge: Knowledge) -> Puzzle:
    cookie, scoring = cookie_of(match), knowledge.scoring
    win = clearest_win(knowledge, State.of(cookie))
    assert win
    others = [str(move.bite) for move in knowledge.winning(State.of(cookie)) if move != win]
    motif = motif_in(scoring, win.after)
    why = motif.why if motif else hints.why_lost(scoring, win.after)
    return Puzzle(
        match,
        "a winning bite" if others else "the only winning bite",
        solutions=(str(win.bite), *others),
        hint=say("{}", motif.nudge) if motif else hints.where_to_look(cookie, win.bite),
        explanation=say("Bite {}. {}", win.bite, why),
        line=knowledge.principal_variation(win),
        aim="win",
        brief=say("Bite so that your opponent will have to eat the poison, however they play."),
    )


def _to_the_end(match: Match, knowledge: Knowledge) -> Puzzle:
    state, line = State.of(cookie_of(match)), []
    while state.shape != (1,):
        move = clearest_win(knowledge, state) or _reply(knowledge, state)
        line.append(str(move.bite))
        state = move.after
    goal, turns = "leave only the poison", (len(line) + 1) // 2
    return replace(
        winning_bite(match, knowledge), goal=goal, line=tuple(line), turns=turns, aim="finish"
    )


def _reply(knowledge: Knowledge, state: State) -> Move:
    """From a lost cookie: a bite of about a quarter, so that a lesson neither drags nor jumps."""
    cells = sum(state.shape)
    bites = [move for move in knowledge.scoring.moves(state) if move.after.shape]
    # Ties are broken from alternate ends, so that the replies don't all bite the same side.
    return min(
        bites[::-1] if cells % 3 else bites,
        key=lambda move: abs(sum(move.after.shape) - 0.75 * cells),
    )


def refute(puzzle: Puzzle, move: str, control: Control) -> Refutation:
    cookie = cookie_of(puzzle.match)
    if (bite := cookie.parse(move)) == POISON:
        return Refutation(say("That is the poison, and whoever eats it loses."), (move,))
    if puzzle.aim == "bite":
        eaten = counted(cookie.size_of(bite), "cell")
        wanted = f"Find the bite that eats just the {len(puzzle.marks)} that are marked."
        return Refutation(say("A bite at {} eats {}. {}", bite, eaten, wanted), (move,))
    knowledge = analysis_of(cookie)
    reply = clearest_win(knowledge, State.of(cookie.play(bite)))
    assert reply
    line, answer = (move, str(reply.bite)), say("Your opponent bites {}", reply.bite)
    if motif := motif_in(knowledge.scoring, reply.after):
        fate = "You have to eat it." if motif is BARE_POISON else "From there every bite loses."
        return Refutation(say("{} and leaves you {}. {}", answer, motif.name, fate), line)
    attempt, finish, motif = next(
        (attempt, *found)
        for attempt in sorted(
            knowledge.scoring.moves(reply.after), key=lambda each: -sum(each.after.shape)
        )
        if attempt.after.shape and (found := motif_within_reach(knowledge.scoring, attempt.after))
    )
    example = say("Try {}, say, and {} leaves you {}.", attempt.bite, finish.bite, motif.name)
    return Refutation(
        say("{}, and then every bite loses. {}", answer, example),
        (*line, str(attempt.bite), str(finish.bite)),
    )
