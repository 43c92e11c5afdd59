"""Mistakes that mypy must catch. Were one to pass, mypy would report its `ignore` as unused."""

from dataclasses import replace

from core.games.omok.rules import Omok
from core.model.record import Record
from core.spec import GameSpec
from tui.game_ui import Option
from tui.settings.preferences import Preferences
from tui.widgets.board import BoardWidget


def misspelt_field_of_a_position(record: Record, board: BoardWidget) -> None:
    print(record.match.position.bord)  # type: ignore[attr-defined]
    print(board.view.position.bord)  # type: ignore[attr-defined]


def misspelt_part_of_a_game(spec: GameSpec) -> None:
    print(spec.engin)  # type: ignore[attr-defined]


def misspelt_option(now: Omok) -> None:
    Option("Board size", now.sise, (15, 19))  # type: ignore[attr-defined]
    Omok(sise=15)  # type: ignore[call-arg]


def misspelt_field_of_a_table(record: Record) -> None:
    print(record.table.ranked)  # type: ignore[attr-defined]


def misspelt_preference(now: Preferences) -> None:
    replace(now, teme="paper")  # type: ignore[call-arg]
