"""Omok as a bot sees it: `get_next_move(board, my_color)`."""

from random import Random

from core.bots.interface import BotInterface
from core.bots.language import Python
from core.games.omok.opening_rules import Choice
from core.games.omok.protocols.java import Java
from core.games.omok.rules import Board
from core.model.grid import Point

_MARKS = {None: ".", 0: "X", 1: "O"}


def _arguments(board: Board) -> list[object]:
    rows = [["EMPTY"] * board.rules.size for _ in range(board.rules.size)]
    for (row, col), stone in board.stones.items():
        rows[row - 1][col - 1] = stone.name
    return [rows, board.color.name]


def _swap2_choice(board: Board, rng: Random) -> str | None:
    """White is the color that places the next stone."""
    return Choice.WHITE.value if board.choices else None


def _diagram(board: Board) -> str:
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
            f"Moves: {' '.join(map(str, board.turns)) or 'none yet'}",
        ]
    )


BOTS = BotInterface(
    languages=(Python("get_next_move", "board, my_color"), Java()),
    arguments=_arguments,
    diagram=_diagram,
    example="2,3",
    advice='The answer counts from 1 and the board from 0: "2,3" is board[1][2].',
    move_for_it=_swap2_choice,
)
