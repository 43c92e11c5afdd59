"""Omok, as the shared code knows it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from core.games.omok.ladder import LADDER
from core.games.omok.loader import ENGINE
from core.games.omok.rules import Board, Omok
from core.spec import Coach, GameSpec, PuzzleMaker, Thinker

if TYPE_CHECKING:
    from core.bots.seating import Programs
    from core.bots.syllabus import Syllabus
    from core.files.format import Assumed, Format
    from core.model.game import Rules
    from core.model.players import Brain
    from core.model.record import Record
    from core.storage.library import IndexedMove
    from core.study.assessment import Analyst, OtherEngine


def _stand_in() -> Thinker[Board]:
    from core.games.omok import stand_in

    return stand_in


def _coach() -> Coach[Board]:
    from core.games.omok import coach

    return coach


def _analyst() -> "Analyst[Board]":
    from core.games.omok import analyst

    return analyst


def _other_engine(brain: "Brain", rules: "Rules") -> "OtherEngine":
    from core.games.omok.protocols.brain_analyst import BrainAnalyst

    return BrainAnalyst(brain, rules)


def _puzzles() -> PuzzleMaker:
    from core.games.omok.puzzles import daily, posing

    return PuzzleMaker(daily.daily, posing.pose, posing.refute, posing.disguise, posing.sequel)


def _programs() -> "Programs[Board]":
    from core.games.omok.protocols.programs import PROGRAMS

    return PROGRAMS


def _syllabus(rules: "Rules") -> "Syllabus":
    from core.games.omok.skills import syllabus

    return syllabus(rules)


def _formats(assumed: "Assumed") -> "list[Format]":
    from core.games.omok.formats.known import formats

    return formats(assumed)


def _indexed_moves(record: "Record") -> "Iterable[IndexedMove]":
    from core.games.omok.explorer import indexed_moves

    return indexed_moves(record)


OMOK = GameSpec(
    rules=Omok,
    engine=ENGINE,
    stand_in=_stand_in,
    coach=_coach,
    ladder=LADDER,
    puzzles=_puzzles,
    analyst=_analyst,
    other_engine=_other_engine,
    material=Path(__file__).with_name("puzzles"),
    programs=_programs,
    syllabus=_syllabus,
    formats=_formats,
    indexed_moves=_indexed_moves,
)
