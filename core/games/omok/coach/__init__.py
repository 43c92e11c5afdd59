"""The Omok coach. The engine finds the moves, and the board gives the reasons."""

from core.games.omok.coach import prospects, swap2
from core.games.omok.coach.aids import Insight
from core.games.omok.coach.effects import Effects
from core.games.omok.coach.hints import advice
from core.games.omok.coach.prospects import analysis
from core.games.omok.coach.verdicts import comment, grade
from core.games.omok.rules import Board
from core.learning.coaching import Grade, Hint, Verdict
from core.model.grid import Point
from core.workers.thinking import Control, Value


def hint(view: Board, control: Control) -> Hint:
    if view.black_seat is None:
        return swap2.hint(view, control)
    best = prospects.advised(view, control)
    move = Effects.of(view, best.stone(0))
    wins_within = best.moves_to_five if best.value is Value.WIN else None
    nudge, reason = advice(move, wins_within, lost=best.value is Value.LOSS)
    return Hint(nudge, reason, str(best.move), best.value is not Value.UNKNOWN or move.is_forced)


def judge(position: Board, move: str, control: Control) -> Verdict:
    parsed = position.parse(move)
    position.play(parsed)  # Refuses a pass or a foul, which the engine has no value for.
    if position.black_seat is not None and isinstance(parsed, Point):
        effects = Effects.of(position, parsed)
        played, best = prospects.compare(position, parsed, control)
        words, forced = comment(effects, played, best), effects.is_forced
    else:
        played, best, words = swap2.compare(position, parsed, control)
        forced = False
    verdict = grade(played, best)
    solved = Value.UNKNOWN not in (played.value, best.value) and not best.assumed
    proved = solved or forced or (verdict is Grade.BLUNDER and played.value is Value.LOSS)
    standing = (2 * played.chance - 1) * (-1 if position.turn else 1)
    line = tuple(map(str, (played if verdict is Grade.BEST else best).variation))
    return Verdict(str(parsed), verdict, line[0], proved, words, round(standing, 3), line)


def insight(view: Board, control: Control) -> Insight:
    from core.games.omok import engine

    if view.five:
        return Insight(-engine.PROVED_WIN, -1.0, Value.LOSS, ())
    if view.outcome:
        return Insight(0, 0.0, Value.DRAW, ())
    if view.black_seat is None and not view.choices:
        return Insight(0, 0.0, Value.UNKNOWN, ())
    found = analysis(view, control)
    score, value = found.score, found.value
    if view.choices:
        # Whoever chooses takes the better side.
        score, value = abs(score), Value.WIN if value is Value.LOSS else value
    return Insight(score, 2 * engine.win_chance(score) - 1, value, found.line)
