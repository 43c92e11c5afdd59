"""All that the arena and `mark` need to know of Omok."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from core.bots import svg
from core.bots.relay import Relay
from core.bots.seating import Programs
from core.games.omok.openings import random_opening
from core.games.omok.protocols.bots import BOTS
from core.games.omok.protocols.brain import BrainAgent
from core.games.omok.rules import Board, Omok
from core.model.game import Rules
from core.model.grid import Point, read_pair
from core.model.match import Match, Opening

_WOOD = "#e6c382"
_STONES = ("#1f1f1f", "#fafafa")
_OPENING_STONES = 3


def _random_opening(board: Board, rng: Random) -> Opening:
    if board.rules.opening:
        moves = []
        while len(board.placed) < _OPENING_STONES:
            moves.append(move := board.random_move(rng))
            board = board.play(move)
        return tuple(map(str, moves))
    stones = random_opening(board.rules, rng)
    return stones[:_OPENING_STONES] if board.stage else stones


def _cannot_play(rules: Rules) -> str:
    assert isinstance(rules, Omok)
    if not rules.opening:
        return ""
    return f"the opening {rules.opening}: swap2 is the only one that a program can be told of"


def _svg(board: Board, played: str, better: str) -> str:
    side = board.rules.size + 1.6
    return svg.picture(side, side, _WOOD, _shapes(board, played, better), "The board")


def _shapes(board: Board, played: str, better: str) -> Iterator[str]:
    """Each stone bears the number of its move."""
    size = board.rules.size
    for number in range(1, size + 1):
        at = number + 0.5
        yield svg.lines(f"M1.5 {at}H{size + 0.5}M{at} 1.5V{size + 0.5}")
        yield svg.label(at, 0.55, number) + svg.label(0.55, at, number)
    for index, turn in enumerate(board.turns):
        if isinstance(turn, Point):
            x, y, color = turn.col + 0.5, turn.row + 0.5, board.stones[turn]
            yield svg.disc(x, y, 0.45, _STONES[color])
            yield svg.label(x, y, index + 1, _STONES[color.other])
    for move, ink in ((played, svg.PLAYED), (better, svg.BETTER)):
        if pair := read_pair(move):
            yield svg.ring(pair[1] + 0.5, pair[0] + 0.5, ink)


def _position(board: Board) -> dict[str, object]:
    rows = [["."] * board.rules.size for _ in range(board.rules.size)]
    for index, (row, col) in enumerate(board.placed):
        rows[row - 1][col - 1] = "XO"[index % 2]
    return {"board": list(map("".join, rows)), "stone": "XO"[board.color]}


def _without_opening(match: Match) -> Match:
    board = match.position
    assert isinstance(board, Board)
    if not board.rules.opening:
        return match
    return Match.start(replace(board.rules, opening=""), match.seed, map(str, board.placed))


_RELAY = Relay(position=_position, choices=Board.opening_moves, plain=_without_opening)
PROGRAMS = Programs(BOTS, _random_opening, _svg, BrainAgent, _cannot_play, relay=_RELAY)
