"""`parlour solve omok`: the best move in a position, and whether it wins."""

import json
import re
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from core.games.omok.rules import Board, Omok
from core.games.omok.spec import OMOK
from core.model.game import BadOption, Refusal
from core.model.text import counted, folded, listed, quoted
from core.workers.thinking import Control, Decision
from tui.cli.progress import wait_for_engine, with_progress
from tui.cli.solve.lines import answer_lines
from tui.flags.common import Json

EXAMPLES = """Examples:

parlour solve omok 8,8 8,9 7,7

parlour solve omok --rule renju --nodes 100000 --json h8 i9 j10
"""

_USUAL_SECONDS, _MOST_SECONDS, _MOST_NODES = 2.0, 86_400, 10**15
_NUMBER = r"[+-]?[0-9]+"
_MOVE = re.compile(rf"[a-z]\s*[0-9]+|{_NUMBER}(?:\s*,\s*|\s+){_NUMBER}|[^\s,;()\[\]\"]+")


def omok(
    moves: Annotated[
        list[str] | None,
        typer.Argument(
            help="The moves so far, such as 8,8 8,9; or - to read one position a line.",
            show_default=False,
        ),
    ] = None,
    size: Annotated[int, typer.Option(help="The side of the board, from 7 to 20.")] = Omok.size,
    rule: Annotated[str, typer.Option(help="freestyle, exact, korean or renju.")] = Omok.rule,
    seconds: Annotated[
        float | None, typer.Option("--time", help="Seconds for a position.", show_default="2")
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(help="Nodes for a position, for the same answer on every run.")
    ] = None,
    as_json: Json = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Omok has no tables to ignore.")] = False,
) -> None:
    """Find the best move in an Omok position, and prove a win or loss if there is one in reach."""
    rules = Omok(size, folded(rule))
    if seconds is not None and nodes is not None:
        raise BadOption("Give --time or --nodes, not both.")
    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise BadOption(f"--time must be above 0 and at most {_MOST_SECONDS:,} seconds.")
    if nodes is not None and not 0 < nodes <= _MOST_NODES:
        raise BadOption(f"--nodes must be from 1 to {_MOST_NODES:,}.")

    def answer(text: str) -> str:
        board = read_board(text, rules)
        wait_for_engine(OMOK)
        found = with_progress("Thinking", partial(_solve, board, seconds, nodes))
        return (_as_json if as_json else _as_text)(board, found)

    if moves == ["-"]:
        answer_lines(answer, as_json)
    else:
        print(answer(" ".join(moves or [])))


def read_board(text: str, rules: Omok) -> Board:
    board = rules.start(0)
    for number, move in enumerate(_MOVE.finditer(folded(text)), 1):
        try:
            board = board.play(board.parse(move[0]))
        except Refusal as refusal:
            raise Refusal(f"Move {number}: {refusal}") from refusal
    if board.outcome:
        raise Refusal(f"The game {quoted(text)} is over: {board.outcome.detail}.")
    return board


def _solve(board: Board, seconds: float | None, nodes: int | None, control: Control) -> Decision:
    from core.games.omok.engine import analyse, decision_of

    analyse(board, 1, control)  # Builds this rule set's tables before the clock starts.
    with control.deadline(None if nodes else seconds or _USUAL_SECONDS):
        return decision_of(analyse(board, nodes or _MOST_NODES, control))


def _as_json(board: Board, found: Decision) -> str:
    keys = ("move", "value", "score", "proved", "line", "depth", "nodes")
    answer = {key: asdict(found)[key] for key in keys}
    return json.dumps(answer | {"forbidden": [str(point) for point in board.forbidden]})


def _as_text(board: Board, found: Decision) -> str:
    from core.games.omok.engine import win_chance

    if found.proved:
        outlook = f"a proved {found.value}"
    else:
        outlook = f"score {found.score:+}, about {win_chance(found.score):.0%} to win"
    effort = f"depth {found.depth}, {counted(found.nodes, 'node')}"
    sentences = [f"{board.color.label} plays {found.move}: {outlook} ({effort})."]
    sentences.append(f"Line: {' '.join(found.line)}.")
    if board.forbidden:
        sentences.append(f"Forbidden: {listed(board.forbidden)}.")
    return " ".join(sentences)
