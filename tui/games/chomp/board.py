"""Steering on the cookie."""

from tui.games.chomp.view import ChompView
from tui.widgets.bindings import bind
from tui.widgets.board import GridBoard


class ChompBoard(GridBoard[ChompView]):
    BINDINGS = [bind("play", label="bite", help="Bite here")]
    OTHER_KEYS = (("digits", "Type row,col, then Enter"), ("click", "Move there; again to bite"))
