"""What a program's author is shown when it forfeits."""

from core.games.omok.rules import Board
from core.model.agents import Forfeit
from core.model.game import Refusal
from core.model.grid import Point

_MARKS = {None: ".", 0: "X", 1: "O"}


def forfeit(reason: str, detail: str, board: Board, trace: str = "") -> Forfeit:
    # The traceback comes last, because a short log shows only its end.
    return Forfeit(reason, detail, f"{diagram(board)}\n{trace}".rstrip())


def checked(name: str, text: str, board: Board, advice: str = "") -> str:
    """The move that `text` names, if the rules allow it."""
    try:
        move = board.parse(text)
        board.play(move)
    except Refusal as refusal:
        detail = f"{name} made an illegal move: {str(refusal).rstrip('.')}"
        raise forfeit("illegal", detail, board, advice) from refusal
    return str(move)


def diagram(board: Board) -> str:
    side = range(1, board.rules.size + 1)
    rows = (
        f"{row:>2}" + "".join(f"{_MARKS[board.stones.get(Point(row, col))]:>3}" for col in side)
        for row in side
    )
    return "\n".join(
        [
            f"The position, with {board.color.label} ({_MARKS[board.color]}) to move:",
            "  " + "".join(f"{col:>3}" for col in side),
            *rows,
            f"Moves: {' '.join(map(str, board.placed)) or 'none yet'}",
        ]
    )
