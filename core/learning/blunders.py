"""Puzzles made of a player's own mistakes, and the lessons for them."""

from core.coaching.advice import Grade, Puzzle, Refutation, Verdict
from core.coaching.review import Review
from core.coaching.task import Task
from core.learning.collection import Rated
from core.learning.lessons import Lesson, read_lessons
from core.model.match import Match
from core.model.record import options_json
from core.model.remark import say
from core.spec import GameSpec

THEME = "own-game"
_AIM = "better"
_MOST_OF_A_GAME = 2


def blunders_in(review: Review, seat: int) -> list[Rated]:
    """A seat's worst findable slips. They have no rating."""
    match, judged = review.match, review.judged(seat)
    if match.given:  # A task is replayed from an empty board.
        return []
    slips = [at for at in review.slips(seat) if judged[at].findable]
    worst = [
        at
        for grade in (Grade.BLUNDER, Grade.MISTAKE)
        for at in slips
        if judged[at].verdict is grade
    ]
    return [Rated(_task(match, at, judged[at]), THEME, 0) for at in worst[:_MOST_OF_A_GAME]]


def lesson_for(spec: GameSpec, review: Review, index: int | None) -> Lesson | None:
    """The one that teaches what a move overlooked, or what it did well."""
    verdict = None if index is None else review.verdicts.get(index)
    if verdict is None or spec.material is None:
        return None
    return next((each for each in read_lessons(spec.material) if each.name == verdict.lesson), None)


def _task(match: Match, at: int, verdict: Verdict) -> Task:
    aim = f"{_AIM} {verdict.move}"
    return Task(options_json(match.rules), match.moves[:at], aim, (verdict.best,), seed=match.seed)


def is_own(aim: str) -> bool:
    """Such a puzzle knows one solution, and the coach is asked about any other move."""
    return aim.startswith(_AIM)


def posed(match: Match, task: Task, verdict: Verdict) -> Puzzle:
    """`verdict` is the coach's on the move that was played."""
    hint = verdict.comment or say("Ask what is wrong with the move that you played.")
    solutions = tuple(dict.fromkeys((verdict.best, *task.solutions)))
    return Puzzle(match, "find a better move", solutions, hint, verdict.advice, aim=task.aim)


def played(aim: str) -> str:
    return aim.removeprefix(_AIM).strip()


def refutation(verdict: Verdict, line: tuple[str, ...]) -> Refutation:
    return Refutation(verdict.comment or say("There is a better move."), line)
