"""How each game is shown. A launch imports only the game that it opens."""

from importlib import import_module

from tui.game_ui import GameUI

UIS = {
    "mastermind": "tui.games.mastermind.ui",
    "chomp": "tui.games.chomp.ui",
    "omok": "tui.games.omok.ui",
}
"""The module that holds each game's `UI`."""


def ui_of(game: str) -> GameUI:
    ui: GameUI = import_module(UIS[game]).UI
    return ui
