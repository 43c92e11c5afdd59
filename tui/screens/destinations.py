"""The screens that home and the command palette lead to. Each is imported when it is asked for."""

import datetime
from collections.abc import Callable

from tui.screens.page import Page
from tui.session import Session


def ladder(session: Session, game: str) -> Page:
    from tui.screens.ladder.screen import LadderScreen

    return LadderScreen(game)


def _learn(session: Session, game: str) -> Page:
    from tui.screens.learn.menu import LearnScreen

    return LearnScreen(game)


def _practice(session: Session, game: str) -> Page:
    from tui.screens.learn.menu import PracticeScreen

    return PracticeScreen(game)


def _daily(session: Session, game: str) -> Page:
    from tui.screens.learn.dailies import PuzzlesScreen

    return PuzzlesScreen("", datetime.date.today())


def _analyze(session: Session, game: str) -> Page:
    from tui.screens.analysis.forms import NewAnalysisScreen

    return NewAnalysisScreen(session.preferences.setup(game).rules)


def _history(session: Session, game: str) -> Page:
    from tui.screens.history.screen import HistoryScreen

    return HistoryScreen()


def _stats(session: Session, game: str) -> Page:
    from tui.screens.history.stats import StatsScreen

    return StatsScreen(game)


DESTINATIONS: dict[str, Callable[[Session, str], Page]] = {
    "Learn": _learn,
    "Practice": _practice,
    "Daily": _daily,
    "Analyze": _analyze,
    "History": _history,
    "Stats": _stats,
}
"""By name. Each is given the game that the player has in mind."""
