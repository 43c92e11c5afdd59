"""The flags of `parlour nim`."""

from docs.nim.rules import Nim
from tui.flags.common import Ascii, GameCommand, NewGame, Plain, Seat, Seed


def nim(
    sticks: int = 10,
    first: Seat = None,
    second: Seat = None,
    seed: Seed = None,
    ascii: Ascii = False,
    plain: Plain = False,
) -> NewGame:
    """Take the last stick."""
    return NewGame(Nim(sticks), (first, second), seed, ascii, plain=plain)


COMMAND = GameCommand(nim, for_visitors="--sticks --first --second")
