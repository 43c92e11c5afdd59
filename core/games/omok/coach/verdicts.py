"""Grades a move against the best one, and says why."""

from dataclasses import dataclass

from core.games.omok.coach.effects import Effects
from core.games.omok.coach.wording import block_bonus, doings, fitting, kinds, owned, telling
from core.games.omok.rules import Move
from core.games.omok.threats import Threat, made_by
from core.learning.coaching import Grade
from core.model.grid import Point
from core.model.text import counted
from core.workers.thinking import Value

# The most winning chance that a move can give away and still get each grade.
GOOD_ENOUGH = 0.08
_ALLOWANCES = {Grade.BEST: 0, Grade.GOOD: GOOD_ENOUGH, Grade.INACCURACY: 0.18, Grade.MISTAKE: 1}
_ENDINGS = {
    Value.WIN: ". It wins by force.",
    Value.DRAW: ". Best play leads to a draw.",
    Value.LOSS: ". It loses, but nothing better was found.",
    Value.UNKNOWN: ".",
}


@dataclass(frozen=True)
class Prospect:
    """What a move leads to, for the player who makes it."""

    variation: tuple[Move, ...]
    """Starts with the move."""
    chance: float
    value: Value = Value.UNKNOWN
    plies: int | None = None
    """Where a win or loss is proved, the most stones until five."""
    assumed: bool = False
    """As the best move: its loss is proved, but not that every other move loses too."""

    @property
    def move(self) -> Move:
        return self.variation[0]

    @property
    def moves_to_five(self) -> int:
        """In a proved win, the most moves that the winner needs."""
        return ((self.plies or 0) + 1) // 2

    def stone(self, index: int) -> Point:
        stone = self.variation[index]
        assert isinstance(stone, Point)
        return stone


def grade(played: Prospect, best: Prospect) -> Grade:
    """Only a proof makes a blunder, and no move in a lost position is blamed."""
    if played.move == best.move:
        return Grade.BEST
    if played.value is best.value is Value.LOSS:
        return Grade.BEST if (played.plies or 0) >= (best.plies or 0) else Grade.GOOD
    if played.value is best.value is Value.WIN:
        if (played.plies or 0) <= (best.plies or 0):
            return Grade.BEST
        return Grade.INACCURACY if best.plies == 1 else Grade.GOOD
    if best.value is Value.WIN or played.value is Value.LOSS:
        return Grade.BLUNDER
    slip = best.chance - played.chance
    return next(grade for grade, most in _ALLOWANCES.items() if slip <= most)


def comment(move: Effects, played: Prospect, best: Prospect) -> str:
    """For a stone played once the colors are settled."""
    better = move if best.move == played.move else Effects.of(move.board, best.stone(0))
    verdict = grade(played, best)
    if better.five and not move.five:
        still = " This still wins, later." if played.value is Value.WIN else ""
        return telling(f"Misses the win: {best.move} ", better, f".{still}")
    if best.value is Value.LOSS:
        had = "seems to have had" if best.assumed else "already had"
        lost = f"{move.enemy} {had} a forced win"
        if verdict is Grade.GOOD and (better.stopped and not move.stopped):
            return telling(f"{lost}. {best.move} is a harder test: it ", better)
        return telling(f"{lost}. This ", move)
    if verdict is Grade.BLUNDER and played.value is Value.LOSS:
        return _losing(move, played, best)
    if verdict is Grade.BLUNDER:
        moves = counted(best.moves_to_five, "move")
        return telling(f"Passes up a forced win within {moves}: {best.move} ", better)
    if played.value is Value.WIN and verdict is Grade.GOOD:
        return telling(f"Still wins by force, but {best.move} looks quicker: it ", better)
    if verdict in (Grade.BEST, Grade.GOOD):
        return telling("This ", move, "." if move.five else _ENDINGS[played.value])
    return _weaker(move, better, played)


def _weaker(move: Effects, better: Effects, played: Prospect) -> str:
    if move.stopped and move.stopped == better.stopped:
        other = f"This stops {owned(move.stopped[0])}, but {better.point} looks the better block"
        return fitting(*(f"{other}: it {why}." for why in block_bonus(better)), f"{other}.")
    instead = [f"{better.point} looks stronger: it {words}." for words in doings(better)]
    fault = _fault(move, played)
    return fitting(*(f"{fault} {text}" for text in instead if fault), *instead)


def _fault(move: Effects, played: Prospect) -> str:
    """What a beginner should notice about a weak move, if anything."""
    if [threat.kind for threat in move.made] == ["four"]:
        return "A lone four is blocked at once."
    if played.variation[1:] and (made := _made_in_reply(move, played)):
        return f"Allows {played.variation[1]}, making {kinds(made)}."
    if move.board.placed and not (move.joins or move.hinders):
        return "This stone is in no open line with another."
    return ""


def _losing(move: Effects, played: Prospect, best: Prospect) -> str:
    instead = f" {best.move} would have won." if best.value is Value.WIN else ""
    reply, made = played.stone(1), _made_in_reply(move, played)
    opens_four = any(threat.kind == "open four" for threat in made)
    for danger in move.left:
        if reply in danger.gaps and (danger.is_four or opens_four):
            becomes = "five" if danger.is_four else "an open four"
            return f"Loses: {owned(danger)} can now become {becomes}.{instead}"
    if move.left and not move.made:
        return f"Leaves {owned(move.left[0])}, and now loses by force.{instead}"
    start = f"{reply}, making {kinds(made)}" if made else str(reply)
    return f"Now {move.enemy} wins by force, starting with {start}.{instead}"


def _made_in_reply(move: Effects, played: Prospect) -> tuple[Threat, ...]:
    return made_by(move.board.play(move.point), played.stone(1))
