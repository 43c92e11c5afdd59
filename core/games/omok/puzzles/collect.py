"""Finds Omok's puzzles for practice in sparring games, proves them, and writes `practice.tsv`.

Run it as `python -m core.games.omok.puzzles.collect`. It takes about five minutes.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random

from core.coaching.task import Task
from core.games.omok import engine
from core.games.omok.puzzles.forced_wins import (
    BruteProofs,
    FreestyleProofs,
    OutOfWork,
    Prover,
    Sides,
    blocked,
    empty_points,
    forks,
    lacking,
    played,
    point_of,
    points_in,
    proofs_for,
    quickest_win,
    urgent_first,
    variation,
)
from core.games.omok.puzzles.posing import forbidden_block, played_out
from core.games.omok.puzzles.sparring import Position, sparring
from core.games.omok.rules import Board, Pass
from core.games.omok.shapes import Stone
from core.games.omok.threats import made_by
from core.learning.collection import Rated, RatingScale, shuffled, write_collection
from core.model.grid import Point
from core.model.record import options_json
from core.workers.thinking import Control

SCALE = RatingScale(least_work=4, least_rating=500, per_doubling=165)
_FEWEST_STONES = 8
_MOST_SOLUTIONS, _MOST_DEFENSES = 3, 6
_STEPS_TO_SPOT, _STEPS_TO_PROVE = 150, 6000
_NODES_TO_DOUBT = 10_000


def collect() -> Iterator[Rated]:
    for kind, find, wanted in (
        ("win 2", partial(_quick_win, 2), 180),
        ("win 3", partial(_quick_win, 3), 430),
        ("threes", _win_by_threes, 60),
        ("vcf 4", partial(_win_by_fours, 4), 160),
        ("vcf 5", partial(_win_by_fours, 5), 10),
        ("block", partial(_defense, 2), 90),
        ("forestall", partial(_defense, 3), 7),
        ("renju", _legal_win, 40),
        ("foul", _foul, 20),
    ):
        print(kind, file=sys.stderr)
        yield from islice(_one_a_game(kind, find), wanted)


def _one_a_game(kind: str, find: Callable[[Board, Sides], Rated | None]) -> Iterator[Rated]:
    rule = "renju" if kind in ("renju", "foul") else "freestyle"
    for game in count():
        for board, sides in _positions(Random(f"{kind} {game}"), rule):
            with suppress(OutOfWork):
                if found := find(board, sides):
                    yield found
                    break


def _positions(rng: Random, rule: str) -> list[Position]:
    positions = islice(sparring(rng, rule), _FEWEST_STONES - 1, None)
    return shuffled((each for each in positions if not lacking(each[1].theirs, 1)), rng)


def _is_quickest(sides: Sides, moves: int, *, vcf_only: bool = False) -> bool:
    """A quick look. A win that only futile fours drag out is easier than its length says."""
    prover = Prover(_STEPS_TO_SPOT, Control(), vcf_only)
    return prover.wins(sides, moves) and not prover.wins(Sides(sides.ours, set()), moves - 1)


def _has_vcf(sides: Sides, moves: int) -> bool:
    return Prover(_STEPS_TO_SPOT, Control(), vcf_only=True).wins(sides, moves)


def _quick_win(moves: int, board: Board, sides: Sides) -> Rated | None:
    return _win(board, moves) if _is_quickest(sides, moves) else None


def _win_by_threes(board: Board, sides: Sides) -> Rated | None:
    return None if _has_vcf(sides, 3) else _quick_win(3, board, sides)


def _win_by_fours(moves: int, board: Board, sides: Sides) -> Rated | None:
    """Against an open three, which also keeps a long proof small."""
    if not forks(sides.theirs) or not _is_quickest(sides, moves, vcf_only=True):
        return None
    return _win(board, moves)


def _win(board: Board, moves: int, theme: str = "") -> Rated | None:
    """If there is no quicker win, and few moves start this one."""
    proofs = proofs_for(board, _STEPS_TO_PROVE, Control())
    if proofs.wins(board, moves - 1):
        return None
    solutions = list(islice(proofs.winning_moves(board, moves), _MOST_SOLUTIONS + 1))
    if not 0 < len(solutions) <= _MOST_SOLUTIONS:
        return None
    line = variation(proofs, board, moves)
    task, work = _task(board, f"win {moves}", solutions, line), _work_to_win(board, moves)
    return Rated(task, theme or _theme(board, line), SCALE.rating(work / len(solutions)))


def _legal_win(board: Board, sides: Sides) -> Rated | None:
    """Black wins in 3, on a board that has a forbidden point to get round."""
    if board.color is Stone.WHITE or not _is_quickest(sides, 3) or not board.forbidden:
        return None
    return _win(board, 3, "renju")


def _foul(board: Board, sides: Sides) -> Rated | None:
    """White wins with a four that Black may not block."""
    if board.color is Stone.BLACK or not lacking(sides.ours, 2):
        return None
    black, size = board.shapes(Stone.BLACK), board.rules.size
    if not any(black.ban(point_of(each, size)) for each in points_in(lacking(sides.ours, 3))):
        return None
    line = quickest_win(BruteProofs(_STEPS_TO_PROVE, Control()), board)
    if len(line) < 3 or not forbidden_block(played_out(board, line[:-2])):
        return None
    return _win(board, (len(line) + 1) // 2, "foul")


def _defense(moves: int, board: Board, sides: Sides) -> Rated | None:
    """Against a win in `moves`. Every move but the solutions loses within four."""
    # With a four to play, the defender could put any loss off, and out of the proof's reach.
    if lacking(sides.ours, 2) or not _is_quickest(Sides(sides.theirs, sides.ours), moves):
        return None
    if _is_lost(engine.analyse(board, _NODES_TO_DOUBT, Control())):
        return None
    prover, solutions = Prover(_STEPS_TO_PROVE, Control()), []
    for point in urgent_first(empty_points(board), sides.theirs):
        if not _loses(prover, sides, point):
            solutions.append(point_of(point, board.rules.size))
            if len(solutions) > _MOST_DEFENSES:
                return None
    checks = (engine.analyse_move(board, each, _NODES_TO_DOUBT, Control()) for each in solutions)
    if not solutions or any(map(_is_lost, checks)):
        return None
    threat = quickest_win(FreestyleProofs(prover), board.replay(Pass.PASS))
    work = _work_to_defend(board, solutions) / len(solutions)
    return Rated(_task(board, "defend", solutions, threat), "defense", SCALE.rating(work))


def _loses(prover: Prover, sides: Sides, point: int) -> int:
    """In how many moves the other side then wins, or 0."""
    reach = FreestyleProofs.reach
    reply = Sides(blocked(sides.theirs, point, reach), played(sides.ours, point, reach))
    return next((moves for moves in range(2, reach + 1) if prover.wins(reply, moves)), 0)


def _is_lost(found: engine.Analysis) -> bool:
    return found.score <= -engine.LIKELY_WIN


def _task(board: Board, aim: str, solutions: Sequence[Point], line: Sequence[Point]) -> Task:
    moves, answers, played_on = (tuple(map(str, each)) for each in (board.placed, solutions, line))
    return Task(options_json(board.rules), moves, aim, answers, played_on)


def _theme(board: Board, line: Sequence[Point]) -> str:
    made = [made_by(played_out(board, line[:at]), line[at]) for at in range(0, len(line) - 1, 2)]
    match [[threat.kind for threat in each] for each in made]:
        case [["open four", *_]]:
            return "open-four"
        case [_]:
            return "double-four"
        case [["four", "three", *_], _]:
            return "four-three"
        case [["three", "three", *_], _]:
            return "double-three"
    return "vcf" if all(each and each[0].is_four for each in made) else "vct"


def _work_to_win(board: Board, moves: int) -> int:
    """The positions read in settling each three and four on offer, times the stones to imagine."""
    sides, prover = Sides.of(board), Prover(sys.maxsize, Control())
    tries = list(points_in(lacking(sides.ours, min(moves, 3))))
    for point in tries:
        prover.wins_with(sides, point, moves)
    return (len(tries) + sys.maxsize - prover.steps) * _stones_to_imagine(moves)


def _work_to_defend(board: Board, solutions: Sequence[Point]) -> int:
    """Likewise, in refuting each point where the other side could make a four."""
    sides, work = Sides.of(board), len(solutions)
    for point in points_in(lacking(sides.theirs, 2)):
        if point_of(point, board.rules.size) not in solutions:
            moves = _loses(prover := Prover(sys.maxsize, Control()), sides, point)
            work += (sys.maxsize - prover.steps) * _stones_to_imagine(moves)
    return work


def _stones_to_imagine(moves: int) -> int:
    """Both sides', up to the threat that can't be met."""
    return 2 * moves - 3


if __name__ == "__main__":
    write_collection(Path(__file__).parent, collect())
