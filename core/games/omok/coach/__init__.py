"""The Omok coach. The engine finds the moves, and the board gives the reasons."""

from dataclasses import replace

from core.coaching.advice import Grade, Hint, Proof, Verdict
from core.games.omok.aids import Insight
from core.games.omok.coach import opening, prospects
from core.games.omok.coach.comments import Explanation, explain
from core.games.omok.coach.effects import Effects
from core.games.omok.coach.hints import advice
from core.games.omok.coach.prospects import Prospect, analysis, cost, grade
from core.games.omok.rules import Board
from core.games.omok.threats import Threat
from core.model.grid import Point
from core.model.remark import say
from core.workers.thinking import Control, Value


def hint(view: Board, control: Control) -> Hint:
    if view.stage:
        return opening.hint(view, control)
    best = prospects.advised(view, control)
    move = Effects.of(view, best.stone(0))
    wins_within = best.moves_to_five if best.value is Value.WIN else None
    nudge, reason = advice(move, wins_within, lost=best.value is Value.LOSS)
    proved = best.value is not Value.UNKNOWN or move.is_forced
    return Hint(nudge, reason, str(best.move), proved)


def judge(position: Board, move: str, control: Control, hindsight: Proof | None = None) -> Verdict:
    parsed = position.parse(move)
    if isinstance(parsed, Point) and parsed in position.forbidden:
        return _judge_foul(position, parsed, control)
    position.play(parsed)  # Refuses a pass, which the engine has no value for.
    if not position.stage and isinstance(parsed, Point):
        return _judge_stone(position, parsed, control, hindsight)
    played, best, words = opening.compare(position, parsed, control)
    # No slip in an opening counts as findable: weighing an offer takes opening theory.
    return _verdict(position, played, best, grade(played, best), Explanation(words))


def _judge_stone(board: Board, point: Point, control: Control, hindsight: Proof | None) -> Verdict:
    move = Effects.of(board, point)
    played, best = prospects.compare(board, point, control, hindsight)
    if move.is_forced:
        best = played
    verdict = grade(played, best)
    if move.ignored and not verdict.is_slip and played.value is Value.LOSS:
        # The opponent has yet to find the win, so a lost game is still worth defending.
        verdict, best = Grade.INACCURACY, _blocking(board, move.ignored, best)
    found = _verdict(board, played, best, verdict, explain(move, played, best, verdict))
    return replace(found, proved=found.proved or move.is_forced, proof=_proof(played, best))


def _blocking(board: Board, danger: Threat, best: Prospect) -> Prospect:
    """A move that blocks `danger`. If every move loses, the engine's choice may not be one."""
    if not Effects.of(board, best.stone(0)).ignored:
        return best
    return replace(best, variation=(next(filter(board.allows, danger.gaps)),))


def _judge_foul(board: Board, point: Point, control: Control) -> Verdict:
    played, best = Prospect((point,), 0.0, Value.LOSS), prospects.best_stone(board, control)
    words = say("Loses at once: {} is forbidden, since it makes {}.", point, board.forbidden[point])
    verdict = Grade.INACCURACY if best.value is Value.LOSS else Grade.BLUNDER
    why = Explanation(words.marking([point]), "renju", findable=True)
    return _verdict(board, played, best, verdict, why)


def _verdict(
    board: Board, played: Prospect, best: Prospect, verdict: Grade, why: Explanation
) -> Verdict:
    solved = Value.UNKNOWN not in (played.value, best.value) and not best.assumed
    line = tuple(map(str, (played if verdict is Grade.BEST else best).variation))
    sequel = played.variation[1:] if played.value is Value.LOSS else played.variation[1:2]
    share = cost(played, best)
    if share is None and verdict.is_slip:
        share = 1.0  # In a lost position, all that is left is the chance of a mistake.
    standing = 2 * played.chance - 1
    return Verdict(
        move=str(played.move),
        verdict=verdict,
        best=line[0],
        proved=solved or (verdict is Grade.BLUNDER and played.value is Value.LOSS),
        comment=why.comment,
        standing=round(-standing if board.turn else standing, 3),
        cost=share and round(share, 3),
        line=line,
        punishment=tuple(map(str, sequel)) if verdict.is_slip and not board.stage else (),
        lesson=why.lesson,
        advice=why.advice,
        findable=why.findable or not verdict.is_slip,
    )


def _proof(played: Prospect, best: Prospect) -> Proof | None:
    """One winning move proves a win. A loss must hold for every move."""
    if wins := [each for each in (best, played) if each.value is Value.WIN]:
        shown = min(wins, key=lambda each: each.plies or 0)
    elif best.value is Value.LOSS and not best.assumed:
        shown = best
    else:
        return None
    return Proof(shown.value, tuple(map(str, shown.variation)), shown.plies or 0)


def insight(view: Board, control: Control) -> Insight:
    from core.games.omok import engine

    if view.five:
        return Insight(-1.0, Value.LOSS, ())
    if view.outcome:
        return Insight(0.0, Value.DRAW, ())
    if view.stage:
        standing = opening.standing(view, control)
        return Insight(standing, Value.UNKNOWN, ())
    found = analysis(view, control)
    return Insight(2 * engine.win_chance(found.score) - 1, found.value, found.line)
