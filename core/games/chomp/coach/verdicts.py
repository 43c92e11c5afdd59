"""Grades a bite by who wins before and after it, and says why."""

from dataclasses import dataclass
from math import tanh

from core.games.chomp.coach.hints import richest_reply, signed
from core.games.chomp.coach.motifs import clearest_win, motif_in
from core.games.chomp.reasoning.analysis import Analysis
from core.games.chomp.reasoning.scoring import PER_POINT, Move, State
from core.games.chomp.rules import POISON, Cookie
from core.learning.coaching import Grade, Verdict
from core.model.text import counted

# Points given away over a bite and its reply, where nothing is proved.
_INACCURACY, _MISTAKE = 3, 8
_UNPROVED_STANDING, _LARGE_LEAD = 0.6, 15 * PER_POINT


@dataclass(frozen=True)
class Grader:
    cookie: Cookie
    analysis: Analysis
    played: Move

    def of_win_kept(self) -> Verdict:
        analysis, played = self.analysis, self.played
        best = analysis.best_win(self._before) or played
        if analysis.final_lead(best.after) != analysis.final_lead(played.after):
            return self._verdict(Grade.GOOD, best, f"Wins, but {self._label(best)} wins by more.")
        if played.bite == POISON:
            comment = "Eats the poison, and wins on points."
        elif motif := motif_in(analysis.scoring, played.after):
            comment = f"Wins: it leaves {motif.name}."
        elif analysis.wins(self._before) is None:
            comment = "Wins: every reply loses."
        else:
            winning, bites = len(list(analysis.winning(self._before))), sum(self._before.shape)
            which = "The only winning bite" if winning == 1 else f"One of {winning} winning bites"
            comment = f"{which}, out of {bites}."
        return self._verdict(Grade.BEST, played, comment)

    def of_win_missed(self, win: Move) -> Verdict:
        motif = motif_in(self.analysis.scoring, win.after)
        how = f" by leaving {motif.name}" if motif else ""
        missed = f"{self._label(win)} would have won{how}."
        if not self._is_refuted:
            comment = f"{missed} This bite is not known to."
            return self._verdict(Grade.BLUNDER, win, comment, proved=False)
        return self._verdict(Grade.BLUNDER, win, f"{missed} {self._punishment(win)}")

    def of_lost_position(self) -> Verdict:
        """No bite is to blame here, so the worst grade is GOOD."""
        analysis, played = self.analysis, self.played
        best = analysis.best_try(self._before)
        if best.bite == POISON:
            return self._verdict(Grade.BEST, played, "Forced: only the poison was left.")
        motif = motif_in(analysis.scoring, self._before)
        lost = f"Already lost{f', facing {motif.name}' if motif else ''}."
        ways, most = (analysis.ways_to_go_wrong(move.after) for move in (played, best))
        if ways >= most:
            return self._verdict(Grade.BEST, played, f"{lost} No bite puts up a better fight.")
        tougher = f"{self._label(best)} leaves more ways to go wrong: {most}, against {ways}."
        return self._verdict(Grade.GOOD, best, f"{lost} {tougher}")

    def of_unsolved_position(self, guess: Move) -> Verdict:
        if self._is_refuted:
            return self._verdict(Grade.BLUNDER, guess, self._punishment(), proved=False)
        grade = Grade.BEST if guess == self.played else Grade.GOOD
        comment = "Too large to solve. No winning reply to this is known."
        if not self.analysis.scoring.plain:
            worth = signed(self.cookie.worth_of(self.played.bite))
            reply = signed(richest_reply(self.analysis.scoring, self.played))
            comment = f"Too large to solve. This scores {worth}, and the richest reply {reply}."
            given_away = self._net(guess) - self._net(self.played)
            if given_away >= _INACCURACY:
                grade = Grade.MISTAKE if given_away >= _MISTAKE else Grade.INACCURACY
                more = f"{self._label(guess)} nets {counted(given_away, 'point')} more"
                comment = f"Too large to solve. After the richest reply to each, {more}."
        return self._verdict(grade, guess, comment, proved=False)

    @property
    def _before(self) -> State:
        return State.of(self.cookie)

    @property
    def _is_refuted(self) -> bool:
        after = self.played.after
        return self.analysis.wins(after) or any(self.analysis.winning(after))

    def _label(self, move: Move) -> str:
        return self.cookie.rules.label(move.bite)

    def _net(self, move: Move) -> int:
        return self.cookie.worth_of(move.bite) - richest_reply(self.analysis.scoring, move)

    def _punishment(self, missed: Move | None = None) -> str:
        analysis, after = self.analysis, self.played.after
        if missed and any(reply.bite == missed.bite for reply in analysis.winning(after)):
            return "Now the opponent can win with that very bite."
        reply = clearest_win(analysis, after)
        if reply is None:
            return "This eats the poison, and loses."
        motif = motif_in(analysis.scoring, reply.after)
        how = f", leaving {motif.name}" if motif else ""
        return f"Now the opponent wins with {self._label(reply)}{how}."

    def _verdict(self, grade: Grade, best: Move, comment: str, *, proved: bool = True) -> Verdict:
        line = self.analysis.principal_variation(best)
        return Verdict(
            str(self.played.bite), grade, line[0], proved, comment, self._standing(), line
        )

    def _standing(self) -> float:
        after = self.played.after
        wins = self._is_refuted or self.analysis.wins(after)
        if wins is None:
            theirs = _UNPROVED_STANDING * tanh(after.lead / _LARGE_LEAD)
        else:
            theirs = 1.0 if wins else -1.0
        return theirs if self.cookie.turn else 0 - theirs
