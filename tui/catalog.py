"""How each game is shown. A launch imports only the game that it opens."""

from collections.abc import Callable
from typing import Any

from tui.game_ui import GameUI


def _mastermind() -> GameUI[Any, Any]:
    from tui.games.mastermind.ui import UI

    return UI


def _chomp() -> GameUI[Any, Any]:
    from tui.games.chomp.ui import UI

    return UI


def _omok() -> GameUI[Any, Any]:
    from tui.games.omok.ui import UI

    return UI


UIS: dict[str, Callable[[], GameUI[Any, Any]]] = {
    "mastermind": _mastermind,
    "chomp": _chomp,
    "omok": _omok,
}


def ui_of(game: str) -> GameUI:
    return UIS[game]()
