"""Answers a wrong bite on the board."""

from core.coaching.advice import Puzzle, Refutation
from core.games.chomp.coach.motifs import BARE_POISON, clearest_win, motif_in, motif_within_reach
from core.games.chomp.puzzles.posing import analysis_of, cookie_of
from core.games.chomp.reasoning.scoring import State
from core.games.chomp.rules import POISON
from core.model.remark import say
from core.model.text import counted
from core.workers.thinking import Control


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
