"""Omok as a bot sees it: `get_next_move(board, my_color)`."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from core.bots.interface import BotInterface
from core.bots.java import Java, Source
from core.bots.language import Python
from core.games.omok.opening_rules import Choice
from core.games.omok.rules import Board
from core.model.grid import Point

_MARKS = {None: ".", 0: "X", 1: "O"}
_CLASSIC_PACKAGE = "omok_client_package"
_GAME_BOARD = "public class GameBoard { public enum DollType { EMPTY, WHITE, BLACK } }"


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


def _game_boards(package: str) -> Iterator[Source]:
    for name in (_CLASSIC_PACKAGE, package):
        yield Source("GameBoard.java", f"package {name}; {_GAME_BOARD}" if name else _GAME_BOARD)


_JAVA = Java(
    "OmokAI",
    "getNextMove",
    "GameBoard.DollType[][] board, GameBoard.DollType myDollType",
    supplied=_game_boards,
)
BOTS = BotInterface(
    languages=(Python("get_next_move", "board, my_color"), _JAVA),
    arguments=_arguments,
    diagram=_diagram,
    example="2,3",
    advice='The answer counts from 1 and the board from 0: "2,3" is board[1][2].',
    handout=Path(__file__).with_name("handout"),
    move_for_it=_swap2_choice,
)
