"""Grades a bite by who wins before and after it, and says why."""

from dataclasses import dataclass, replace
from math import tanh

from core.coaching.advice import Grade, Proof, Verdict
from core.games.chomp.coach.hints import final_margin, richest_reply, sample_defense, signed
from core.games.chomp.coach.motifs import (
    BARE_POISON,
    clearest_win,
    leads_to_motifs,
    motif_in,
    motif_within_reach,
)
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import PER_POINT, Move, State
from core.games.chomp.reasoning.shapes import shape_of
from core.games.chomp.rules import POISON, Cookie
from core.model.grid import Point
from core.model.remark import SILENCE, Remark, Seat, say, spaced
from core.model.text import counted
from core.workers.thinking import Value

FINDABLE_CELLS = 8
"""A person can work out every way to play a leftover of this many cells."""
_SURVEYABLE_CELLS = 24
"""Among this many cells, a person can check whether a bite hands over a motif."""

_ONE_BITE_AWAY = "after any reply, one bite leaves equal arms, a step or only the poison."

# Points given away over a bite and its reply, where nothing is proved.
_INACCURACY, _MISTAKE, _WHOLE_GAME = 3, 8, 20
_UNPROVED_STANDING, _LARGE_LEAD = 0.6, 15 * PER_POINT


@dataclass(frozen=True)
class Grader:
    cookie: Cookie
    knowledge: Knowledge
    played: Move

    def of_win_kept(self) -> Verdict:
        knowledge, played = self.knowledge, self.played
        best = knowledge.best_win(self._before) or played
        if knowledge.final_lead(best.after) != knowledge.final_lead(played.after):
            verdict = self._verdict(Grade.GOOD, best, SILENCE, Value.WIN)
            return replace(verdict, advice=say("{} wins by more.", best.bite))
        return self._verdict(Grade.BEST, played, self._achievement(), Value.WIN)

    def of_win_missed(self, win: Move) -> Verdict:
        findable, motif = self._is_findable(win), motif_in(self.knowledge.scoring, win.after)
        remark = self._gift(win, findable)
        if motif and not remark:
            remark = say("Misses the chance to leave {}, and win.", motif.name)
        elif not remark:
            now = say("Now {} one.", Seat(1 - self.cookie.turn, verb="have"))
            remark = spaced("Misses a winning bite.", now if self._punishment() else "")
        verdict = self._verdict(Grade.BLUNDER, win, remark, Value.WIN)
        if motif:
            advice = say("{} wins by leaving {}.", win.bite, motif.name)
        elif leads_to_motifs(self.knowledge.scoring, win.after):
            advice = say("{} wins: {}", win.bite, _ONE_BITE_AWAY)
        else:
            advice = say("{} wins{}", win.bite, self._how_it_wins(win))
        return replace(verdict, proved=self._is_refuted, findable=findable, advice=advice)

    def of_lost_position(self) -> Verdict:
        """No bite is to blame here, so the worst grade is GOOD."""
        knowledge, played = self.knowledge, self.played
        best = knowledge.best_try(self._before)
        remark = say("Only the poison was left.") if best.bite == POISON else SILENCE
        if knowledge.ways_to_go_wrong(played.after) >= knowledge.ways_to_go_wrong(best.after):
            return self._verdict(Grade.BEST, played, remark, Value.LOSS)
        return self._verdict(Grade.GOOD, best, remark, Value.LOSS)

    def of_unsolved_position(self, guess: Move) -> Verdict:
        if self._is_refuted:
            gift = self._gift(guess, findable=True)
            return replace(self._verdict(Grade.BLUNDER, guess, gift), findable=bool(gift))
        given_away = (
            0 if self.knowledge.scoring.plain else self._net(guess) - self._net(self.played)
        )
        cost = None if self.knowledge.scoring.plain else min(max(given_away / _WHOLE_GAME, 0), 1)
        if given_away < _INACCURACY:
            grade = Grade.BEST if guess == self.played else Grade.GOOD
            return replace(self._verdict(grade, guess, SILENCE), cost=cost)
        grade = Grade.MISTAKE if given_away >= _MISTAKE else Grade.INACCURACY
        advice = say("{} comes out {} better.", guess.bite, counted(given_away, "point"))
        return replace(self._verdict(grade, guess, self._trade()), advice=advice, cost=cost)

    @property
    def _before(self) -> State:
        return State.of(self.cookie)

    @property
    def _is_refuted(self) -> bool:
        after = self.played.after
        return self.knowledge.wins(after) or any(self.knowledge.winning(after))

    def _net(self, move: Move) -> int:
        return self.cookie.worth_of(move.bite) - richest_reply(self.knowledge.scoring, move)

    def _is_findable(self, win: Move) -> bool:
        """Whether a person could spot the win, work it out, or count the treats that give it."""
        scoring, cells, rules = self.knowledge.scoring, sum(win.after.shape), self.cookie.rules
        cells_before = sum(self._before.shape)
        under_way = cells_before < rules.rows * rules.cols
        if self.played.bite == POISON and under_way:
            return True  # Anyone can see that the poison loses.
        _, gift = motif_within_reach(scoring, self.played.after) or (None, None)
        if (gift and cells_before <= _SURVEYABLE_CELLS) or (gift is BARE_POISON and under_way):
            return True
        if scoring.plain:
            return cells <= FINDABLE_CELLS or motif_in(scoring, win.after) is not None
        if cells <= FINDABLE_CELLS // 2 or self.played.bite == POISON:
            return cells <= FINDABLE_CELLS // 2
        richest = max(self._net(move) for move in scoring.moves(self._before) if move.after.shape)
        return self._net(win) == richest >= self._net(self.played) + _INACCURACY

    def _achievement(self) -> Remark:
        knowledge, played = self.knowledge, self.played
        if played.bite == POISON:
            return say("Eats the poison, and wins on points.")
        if motif := motif_in(knowledge.scoring, played.after):
            # If the motif stood before the opponent's last bite, its method has been explained.
            kept_up = motif.fits(shape_of(self.cookie.lengths_before)) and motif.method
            if kept_up:
                return say("Leaves {} again.", motif.name, marks=_tips(played.after))
            return spaced(say("Leaves {}.", motif.name, marks=_tips(played.after)), motif.method)
        if leads_to_motifs(knowledge.scoring, played.after):
            return say("A winning bite: {}", _ONE_BITE_AWAY, marks=_tips(played.after))
        winning, bites = len(list(knowledge.winning(self._before))), sum(self._before.shape)
        if winning == 1 and bites > FINDABLE_CELLS and knowledge.wins(self._before) is not None:
            return say("The only winning bite out of {}.", bites, marks=[played.bite])
        return SILENCE

    def _how_it_wins(self, win: Move) -> Remark:
        scoring = self.knowledge.scoring
        if not scoring.plain:
            worth, lead = signed(self.cookie.worth_of(win.bite)), final_margin(self.knowledge, win)
            return say(". It scores {}, and best play then ends {}.", worth, lead)
        reply, answer, motif = sample_defense(scoring, win.after)
        example = say("{} is met by {}, leaving {}", reply, answer.bite, motif.name)
        return say(": every reply has an answer. For example, {}.", example)

    def _punishment(self) -> tuple[str, ...]:
        after = self.played.after
        if win := after.shape and clearest_win(self.knowledge, after):
            return self.knowledge.principal_variation(win)
        return ()

    def _lesson(self, best: Move) -> str:
        """The one on the motif that the best bite leaves, or else that the bite played allows."""
        scoring = self.knowledge.scoring
        if self.played.bite == POISON:
            return BARE_POISON.lesson
        _, gift = motif_within_reach(scoring, self.played.after) or (None, None)
        motif = motif_in(scoring, best.after) or gift
        return motif.lesson if motif else "looking-ahead"

    def _gift(self, better: Move, findable: bool) -> Remark:
        """What the bite hands the opponent, if that is something a person can see."""
        scoring, after = self.knowledge.scoring, self.played.after
        if self.played.bite == POISON:
            return say("Eats the poison, and loses.", marks=[POISON])
        if not scoring.plain:
            costly = (
                better.after.shape and self._net(better) - self._net(self.played) >= _INACCURACY
            )
            return self._trade() if costly else SILENCE
        if not (found := motif_within_reach(scoring, after)):
            return SILENCE
        reply, motif = found
        rival = Seat(1 - self.cookie.turn)
        if reply.bite == better.bite:
            return say("Misses the chance to leave {}. Now {} can, and win.", motif.name, rival)
        if not findable:  # Finding the reply will be the task, so it is not given away.
            return say("Lets {} leave {}, and win.", rival, motif.name)
        words = say("Lets {} win by biting {}, which leaves {}.", rival, reply.bite, motif.name)
        return words.marking([reply.bite])

    def _trade(self) -> Remark:
        after = self.cookie.play(self.played.bite)
        reply = max(after.cells(), key=after.worth_of)
        worth, theirs = self.cookie.worth_of(self.played.bite), after.worth_of(reply)
        words = say(
            "Scores {}, but a bite at {} then scores {}.", signed(worth), reply, signed(theirs)
        )
        return words.marking([reply])

    def _verdict(
        self, grade: Grade, best: Move, remark: Remark, value: Value = Value.UNKNOWN
    ) -> Verdict:
        line, proved = self.knowledge.principal_variation(best), value is not Value.UNKNOWN
        return Verdict(
            move=str(self.played.bite),
            verdict=grade,
            best=line[0],
            proved=proved,
            comment=remark,
            standing=self._standing(),
            cost=None if value is Value.LOSS else float(grade is Grade.BLUNDER),
            line=line,
            punishment=self._punishment() if grade.is_slip else (),
            lesson=self._lesson(best),
            proof=Proof(value, line) if proved else None,
        )

    def _standing(self) -> float:
        after = self.played.after
        wins = self._is_refuted or self.knowledge.wins(after)
        if wins is None:
            theirs = _UNPROVED_STANDING * tanh(after.lead / _LARGE_LEAD)
        else:
            theirs = 1.0 if wins else -1.0
        return theirs if self.cookie.turn else 0 - theirs


def _tips(state: State) -> tuple[Point, ...]:
    """The cells that stick out, which are the ones to compare in a motif."""
    rows = zip(state.shape, (*state.shape[1:], 0), strict=True)
    return tuple(
        Point(row, length) for row, (length, below) in enumerate(rows, 1) if length > below
    )
