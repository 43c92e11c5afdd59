"""The tutorial's bots do what the tutorial says."""

import random
import runpy

import pytest

from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.model.match import Match
from core.model.players import Bot
from core.workers.thinking import Control, Limit
from tests.support.programs import EXAMPLES, after


def bot(name):
    get_next_move = runpy.run_path(str(EXAMPLES / f"{name}.py"))["get_next_move"]

    def move(board):
        names = {point: stone.name for point, stone in board.stones.items()}
        side = range(1, board.rules.size + 1)
        rows = [[names.get((row, col), "EMPTY") for col in side] for row in side]
        return get_next_move(rows, board.color.name)

    return move


def level_two(board):
    think = OMOK.engine.load().think
    return think(board, Limit(2), random.getrandbits(31), Control()).move


def wins(player, opponent, games):
    random.seed(1)
    won = 0
    for game in range(games):
        match, seat = Match.start(Omok()), game % 2
        while not match.outcome:
            mover = player if match.position.turn == seat else opponent
            match = match.play(mover(match.position))
        won += match.outcome.winner == seat
    return won


def test_the_first_bot_is_ten_lines_and_the_tutorial_shows_it_whole():
    source = (EXAMPLES / "neighbor.py").read_text()
    assert len([line for line in source.splitlines() if line]) == 10
    assert source in (EXAMPLES.parent / "bots.md").read_text()


def test_windows_beats_neighbor():
    assert wins(bot("windows"), bot("neighbor"), 4) == 4


def test_threats_beats_level_two():
    assert wins(bot("threats"), level_two, 6) >= 5


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
async def test_each_takes_a_seat_on_a_small_board(path, seat):
    board = after("4,4", size=7)
    assert board.allows(board.parse(await seat(Bot(path)).choose(board)))
