"""Each game's face: how it looks, how it is steered, and how it is told in plain text."""

import importlib

from tui.games.face import Face

# Imported on demand, so that a launch pays only for the game that it opens.
FACES = {
    "mastermind": "tui.games.mastermind.face",
    "chomp": "tui.games.chomp.face",
    "omok": "tui.games.omok.face",
}


def face_of(game: str) -> Face:
    face: Face = importlib.import_module(FACES[game]).FACE
    return face
