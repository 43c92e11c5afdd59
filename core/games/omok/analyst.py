"""The best few moves of a position, for the analysis board. Importing it loads the engine."""

from dataclasses import replace
from random import Random

from core.games.omok.candidates import is_fifth_move, lines_to_search, worth_listing
from core.games.omok.engine import LIKELY_WIN, Analysis, best_lines, opening_search, win_chance
from core.games.omok.engine.findings import described, to_the_five
from core.games.omok.engine.layout import NOWHERE
from core.games.omok.engine.searcher import NO_LIMIT, Result
from core.games.omok.engine.team import entries_for, team_at
from core.games.omok.opening_rules import MOST_FIFTHS, Duty
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.study.assessment import CANDIDATES, Assessment, Candidate, Interim
from core.workers.thinking import Control, Limit, Value

_POINTS_PER_UNIT = 100
_SHORTENING_NODES = 300_000


def assess(board: Board, limit: Limit, control: Control) -> Assessment:
    def report(lines: list[Analysis]) -> None:
        control.report(Interim(assessment=_assessment(board, lines)))

    if board.stage:
        with control.deadline(limit.seconds):
            return _assess_opening(board, limit.nodes or NO_LIMIT, control)
    nodes = limit.nodes or NO_LIMIT
    count = lines_to_search(board)
    with control.deadline(limit.seconds):
        lines = best_lines(board, count, nodes, control, limit.threads, report)
        if lines[0].plies:
            lines = _with_quicker_proof(board, lines, nodes, control)
    return _assessment(board, lines)


def _assess_opening(board: Board, nodes: int, control: Control) -> Assessment:
    count = MOST_FIFTHS if is_fifth_move(board) or board.choices else CANDIDATES
    caption = ""
    if board.stage and board.stage.may_swap and board.duty is not Duty.CHOOSE:
        caption = "A swap follows: 0 is even, and best."
    with opening_search(board, control) as search:
        moves = search.candidates(board, Random(0), count)
        for ranked in search.rankings(board, moves, nodes, count):
            for_black = search.balance(board, ranked)
            candidates = tuple(
                Candidate((str(move),), _worth(Analysis((), score)))
                for move, score in ranked[:count]
            )
            summary = _summary(Analysis((), for_black), Stone.BLACK)
            standing = 2 * win_chance(for_black) - 1
            found = Assessment(candidates, summary, standing=standing, caption=caption)
            control.report(Interim(assessment=found))
    return found


def _with_quicker_proof(
    board: Board, lines: list[Analysis], nodes: int, control: Control
) -> list[Analysis]:
    """The threat solver stops at its first proof, which can be far longer than the shortest."""
    with team_at(board, control, entries_for(nodes), afresh=False) as team:
        searcher, quickest = team.searcher, None
        stones = len(searcher.cells)
        sign, bar = (1 if lines[0].value is Value.WIN else -1), abs(lines[0].score) - stones
        claim = Result(NOWHERE, sign * bar, 1)
        while (found := searcher.prove(claim, min(nodes, _SHORTENING_NODES), bar)).score:
            quickest, bar = found, abs(found.score)
        if quickest is None:
            return lines
        if sign > 0:
            best = to_the_five(team, board, described(searcher, board, quickest, proved=True))
            others = (each for each in lines if each.move != best.move)
            return [replace(best, depth=lines[0].depth), *others]
        capped = (replace(each, score=min(each.score, -bar - stones)) for each in lines)
        return [to_the_five(team, board, each) for each in capped]


def _assessment(board: Board, lines: list[Analysis]) -> Assessment:
    best = lines[0]
    candidates = (_candidate(each, tuple(map(str, each.line))) for each in _distinct(board, lines))
    chance = {Value.WIN: 1.0, Value.LOSS: 0.0}.get(best.value, win_chance(best.score))
    for_black = chance if board.color is Stone.BLACK else 1 - chance
    return Assessment(tuple(candidates), _summary(best, board.color), best.depth, 2 * for_black - 1)


def _distinct(board: Board, lines: list[Analysis]) -> list[Analysis]:
    by_move = {found.move: found for found in lines}
    return [by_move[move] for move in worth_listing(board, by_move)]


def _candidate(found: Analysis, line: tuple[str, ...]) -> Candidate:
    if found.plies:
        return Candidate.forced(line, found.value, found.plies)
    return Candidate(line, _worth(found), found.value is not Value.UNKNOWN, found.value)


def _worth(found: Analysis) -> str:
    if found.value is Value.DRAW:
        return "draw"
    if abs(found.score) >= LIKELY_WIN:
        return "likely win" if found.score > 0 else "likely loss"
    return f"{found.score / _POINTS_PER_UNIT:+.1f}"


def _summary(best: Analysis, mover: Stone) -> str:
    leader = mover if best.score >= 0 else mover.other
    if best.value is Value.DRAW:
        return "A draw"
    if best.value is not Value.UNKNOWN:
        return f"{leader.label} wins"
    return f"{leader.label} {min(0.99, win_chance(abs(best.score))):.0%}"
