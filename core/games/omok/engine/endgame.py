"""How a draw is proved: the last few points are played out in full, or no row is left open."""

from core.games.omok.engine.board import lift, next_with, own, place
from core.games.omok.engine.forbidden import is_forbidden
from core.games.omok.engine.layout import EMPTY, FIVE, INT, NOWHERE, ORIGIN, STATE, WIN, State
from core.games.omok.engine.vectors import BLOCK
from core.games.omok.geometry import all_fives
from core.games.omok.rules import Board
from core.workers.jit import STOP_FLAG, StopFlag, is_stopped, kernel

_PLAY_OUT_POINTS = 10


def can_play_out(board: Board) -> bool:
    return board.rules.size**2 - len(board.stones) <= _PLAY_OUT_POINTS


@kernel(INT(STATE, STOP_FLAG, INT, INT))
def play_out(s: State, stop: StopFlag, alpha: int, beta: int) -> int:
    """The exact score, with its move in `best`. A player with no allowed move has a draw."""
    now = s.count
    if s.present[now] & FIVE * own(s):
        s.best[now] = next_with(s, FIVE * own(s), NOWHERE)
        return int(WIN - (now + 1))
    best = -WIN
    for cell in range(ORIGIN, s.end_block * BLOCK):
        if s.stones[cell] != EMPTY or is_forbidden(s, cell):
            continue
        if s.nodes >= s.node_limit or is_stopped(stop):
            s.aborted = True
            break
        place(s, cell)
        score = -play_out(s, stop, -beta, -max(alpha, best))
        lift(s)
        if score > best:
            best, s.best[now] = score, cell
        if best >= beta:
            break
    return 0 if best == -WIN else best


def nobody_can_win(board: Board) -> bool:
    # Even the smallest board needs more stones than this to block every row.
    if len(board.stones) < board.rules.size**2 // 3:
        return False
    rows = all_fives(board.rules.size)
    return all(len(set(map(board.stones.get, row)) - {None}) == 2 for row in rows)
