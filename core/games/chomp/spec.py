"""Chomp, as the shared code knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.games.chomp.ladder import LADDER
from core.games.chomp.rules import Chomp, Cookie
from core.spec import Coach, Engine, GameSpec, PuzzleMaker, Thinker
from core.workers.compiled import Compiled

if TYPE_CHECKING:
    from core.bots.seating import Programs
    from core.bots.syllabus import Syllabus
    from core.model.game import Rules
    from core.study.assessment import Analyst


def _engine() -> Engine[Cookie]:
    from core.games.chomp import engine

    return engine


def _stand_in() -> Thinker[Cookie]:
    from core.games.chomp import stand_in

    return stand_in


def _coach() -> Coach[Cookie]:
    from core.games.chomp import coach

    return coach


def _analyst() -> "Analyst[Cookie]":
    from core.games.chomp import analyst

    return analyst


def _puzzles() -> PuzzleMaker:
    from core.games.chomp.puzzles import daily, posing

    return PuzzleMaker(daily.daily, posing.pose, posing.refute, posing.disguise, posing.sequel)


def _programs() -> "Programs[Cookie]":
    from core.games.chomp.programs import PROGRAMS

    return PROGRAMS


def _syllabus(rules: "Rules") -> "Syllabus":
    from core.games.chomp.skills import syllabus

    return syllabus(rules)


CHOMP = GameSpec(
    rules=Chomp,
    engine=Compiled(_engine),
    stand_in=_stand_in,
    coach=_coach,
    ladder=LADDER,
    first_player_wins=True,
    puzzles=_puzzles,
    programs=_programs,
    syllabus=_syllabus,
    analyst=_analyst,
    material=Path(__file__).with_name("puzzles"),
)
