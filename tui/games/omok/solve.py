"""`parlour solve omok`: the best move in a position, and whether it wins."""

import json
import re
from dataclasses import asdict
from functools import partial
from random import Random
from typing import Annotated

import typer

from core.games.omok.rules import SIZES, Board, Omok, Pass
from core.games.omok.spec import OMOK
from core.model.game import BadOption, Refusal, require_range
from core.model.text import counted, folded, listed, quoted
from core.system import usable_cores
from core.workers.thinking import THREADS, Control, Decision, Limit
from tui.flags.common import Json
from tui.flags.games import OmokOpening, OmokRule, omok_rules
from tui.games.omok.opening_words import holder
from tui.terminal.answers import answer_lines
from tui.terminal.progress import wait_for_engine, with_progress

_USUAL_SECONDS, _MOST_SECONDS, _MOST_NODES = 2.0, 86_400, 10**15
_LINES = range(1, SIZES[-1] ** 2 + 1)
_NUMBER = r"[+-]?[0-9]+"
_MOVE = re.compile(
    rf"(?:offer:)?(?:[a-z]\s*[0-9]+|{_NUMBER}(?:\s*,\s*|\s+){_NUMBER})|[^\s,;()\[\]\"]+"
)


def solve(
    moves: Annotated[
        list[str] | None,
        typer.Argument(
            help="The moves so far, such as 8,8 8,9 or pass; or - to read one position a line.",
            show_default=False,
        ),
    ] = None,
    size: Annotated[int, typer.Option(help="The side of the board, from 7 to 20.")] = Omok.size,
    rule: OmokRule = None,
    opening: OmokOpening = "",
    seconds: Annotated[
        float | None, typer.Option("--time", help="Seconds for a position.", show_default="2")
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(help="Nodes for a position, for the same answer on every run.")
    ] = None,
    lines: Annotated[int, typer.Option(help="How many of the best moves to show.")] = 1,
    threads: Annotated[
        int, typer.Option(help="Threads to search on, up to one a core. --nodes keeps to one.")
    ] = 1,
    as_json: Json = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Omok has no tables to ignore.")] = False,
) -> None:
    """Find the best move in an Omok position, and prove a win or loss if there is one in reach.

    \b
    Examples:
      parlour solve omok 8,8 8,9 7,7
      parlour solve omok --rule renju --nodes 100000 --json h8 i9 j10
      parlour solve omok --lines 3 --threads 2 8,8 pass 8,9
      parlour solve omok --opening rif --lines 12 h8 h9 i9 stay i7
    """
    rules = omok_rules(size, rule, opening)
    if seconds is not None and nodes is not None:
        raise BadOption("Give --time or --nodes, not both.")
    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise BadOption(f"--time must be above 0 and at most {_MOST_SECONDS:,} seconds.")
    if nodes is not None and not 0 < nodes <= _MOST_NODES:
        raise BadOption(f"--nodes must be from 1 to {_MOST_NODES:,}.")
    require_range("--lines", lines, _LINES)
    require_range("--threads", threads, THREADS)
    threads = min(threads, usable_cores())  # More would starve the one whose answer counts.
    limit = (
        Limit(nodes=nodes) if nodes else Limit(seconds=seconds or _USUAL_SECONDS, threads=threads)
    )

    def answer(text: str) -> str:
        board = read_board(text, rules)
        wait_for_engine(OMOK)
        found = with_progress("Thinking", partial(_search, board, limit, lines))
        return (_as_json if as_json else _as_text)(board, found)

    if moves == ["-"]:
        answer_lines(answer, as_json)
    else:
        print(answer(" ".join(moves or [])))


def read_board(text: str, rules: Omok) -> Board:
    board = rules.start(0)
    for number, move in enumerate(_MOVE.finditer(folded(text)), 1):
        try:
            turn = board.parse(move[0])
            board = board.replay(turn) if turn is Pass.PASS else board.play(turn)
        except Refusal as refusal:
            raise Refusal(f"Move {number}: {refusal}") from refusal
    if board.outcome:
        raise Refusal(f"The game {quoted(text)} is over: {board.outcome.detail}.")
    return board


def _search(board: Board, limit: Limit, count: int, control: Control) -> list[Decision]:
    from core.games.omok.engine import analyse, best_lines, decision_of, opening_search

    nodes = limit.nodes or _MOST_NODES
    analyse(board.free, 1, control)  # Builds this rule set's tables before the clock starts.
    with control.deadline(limit.seconds):
        if board.stage:
            with opening_search(board, control) as search:
                moves = search.candidates(board, Random(0), count)
                *_, ranked = search.rankings(board, moves, nodes, count)
            return [
                Decision(str(move), score=score, line=(str(move),), nodes=search.nodes)
                for move, score in ranked[:count]
            ]
        if count == 1:
            return [decision_of(analyse(board, nodes, control, limit.threads))]
        return list(map(decision_of, best_lines(board, count, nodes, control, limit.threads)))


def _as_json(board: Board, found: list[Decision]) -> str:
    keys = ("move", "value", "score", "proved", "line")
    lines = [{key: asdict(decision)[key] for key in keys} for decision in found]
    effort = {"depth": found[0].depth, "nodes": found[0].nodes}
    forbidden = [str(point) for point in board.forbidden]
    return json.dumps(lines[0] | effort | {"forbidden": forbidden, "lines": lines})


def _as_text(board: Board, found: list[Decision]) -> str:
    best, *others = found
    effort = f"depth {best.depth}, {counted(best.nodes, 'node')}"
    if board.stage:  # Each line is searched to a depth of its own.
        effort = counted(best.nodes, "node")
    sentences = [
        f"{holder(board).capitalize()} plays {best.move}: {_outlook(best)} ({effort}).",
        _line(best),
    ]
    if board.forbidden:
        sentences.append(f"Forbidden: {listed(board.forbidden)}.")
    alternatives = (f"Or {other.move}: {_outlook(other)}. {_line(other)}" for other in others)
    return "\n".join([" ".join(sentences), *alternatives])


def _outlook(found: Decision) -> str:
    from core.games.omok.engine import win_chance

    if found.proved:
        return f"a proved {found.value}"
    return f"score {found.score:+}, about {win_chance(found.score):.0%} to win"


def _line(found: Decision) -> str:
    return f"Line: {' '.join(found.line)}."
