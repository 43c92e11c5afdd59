"""What a player can do about a reviewed game: retry the move that decided it, or take a lesson."""

from core.catalog import GAMES
from core.coaching.review import Review
from core.learning.blunders import lesson_for
from core.learning.lessons import Lesson
from tui.screens.page import Page
from tui.words import announce


def can_retry(review: Review, seat: int | None) -> bool:
    """`seat` is the one that the viewer played, if they played just one."""
    return not review.unjudged and bool(review.retries(seat))


def retry_screen(review: Review, seat: int | None, names: tuple[str, str]) -> Page:
    from tui.screens.review.find_better import FindBetterScreen

    return FindBetterScreen(review, review.retries(seat), announce.addressing(seat, names))


def lesson_of(review: Review, index: int | None = None) -> Lesson | None:
    """For the move at `index`, or else for the one that decided the game."""
    if index is None and not review.unjudged:
        index = review.deciding_move()
    return lesson_for(GAMES[review.match.rules.name], review, index)


def lesson_screen(review: Review, lesson: Lesson) -> Page:
    from tui.screens.learn import menu

    return menu.lesson_screen(review.match.rules.name, lesson)
