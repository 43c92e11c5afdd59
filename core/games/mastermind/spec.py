"""Mastermind, as the shared code knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.games.mastermind.ladder import LADDER
from core.games.mastermind.rating import BreakerStats
from core.games.mastermind.rules import Mastermind, PegBoard
from core.model.match import Match
from core.spec import Coach, Engine, GameSpec, PuzzleMaker, Thinker
from core.workers.compiled import Compiled
from core.workers.thinking import Control

if TYPE_CHECKING:
    from core.bots.seating import Programs
    from core.bots.syllabus import Syllabus
    from core.model.game import Rules
    from core.progress.daily_game import DailyGame
    from core.study.assessment import Analyst


def _engine() -> Engine[PegBoard]:
    from core.games.mastermind import engine

    return engine


def _stand_in() -> Thinker[PegBoard]:
    from core.games.mastermind import stand_in

    return stand_in


def _coach() -> Coach[PegBoard]:
    from core.games.mastermind import coach

    return coach


def _analyst() -> "Analyst[PegBoard]":
    from core.games.mastermind import analyst

    return analyst


def _with_secret(match: Match, control: Control) -> Match:
    from core.games.mastermind.fitting import with_secret

    return with_secret(match, control)


def _puzzles() -> PuzzleMaker:
    from core.games.mastermind.puzzles import daily, posing

    return PuzzleMaker(daily.daily, posing.pose, posing.refute, posing.disguise)


def _guess_number(before: PegBoard) -> int:
    """The board numbers its rows, and a record counts typed feedback as moves too."""
    return min(len(before.rows) + 1, before.rules.guesses)


def _programs() -> "Programs[PegBoard]":
    from core.games.mastermind.programs import PROGRAMS

    return PROGRAMS


def _syllabus(rules: "Rules") -> "Syllabus":
    from core.games.mastermind.skills import syllabus

    return syllabus(rules)


def _daily_game() -> "DailyGame":
    from core.games.mastermind.daily_code import DAILY_CODE

    return DAILY_CODE


MASTERMIND = GameSpec(
    rules=Mastermind,
    engine=Compiled(_engine),
    stand_in=_stand_in,
    coach=_coach,
    ladder=LADDER,
    puzzles=_puzzles,
    programs=_programs,
    syllabus=_syllabus,
    analyst=_analyst,
    with_secret=_with_secret,
    material=Path(__file__).with_name("puzzles"),
    daily_game=_daily_game,
    stats=BreakerStats,
    move_noun="guess",
    move_number=_guess_number,
)
