"""`parlour solve omok`: the best move in a position, and whether it wins."""

import json
import re
from dataclasses import asdict
from functools import partial, reduce
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from core.games.omok.proofs import jobs
from core.games.omok.rules import SIZES, Board, Omok, Pass
from core.games.omok.spec import OMOK
from core.model.game import BadOption, Refusal, require_range
from core.model.match import Match
from core.model.text import counted, folded, listed, quoted
from core.system import usable_cores
from core.workers.thinking import THREADS, Control, Decision, Limit, Value
from tui.flags.common import Json
from tui.flags.games import OmokOpening, OmokRule, omok_rules
from tui.games.omok.opening_words import holder
from tui.terminal.answers import answer_lines
from tui.terminal.progress import say, wait_for_engine, warn, with_progress

_USUAL_SECONDS, _MOST_SECONDS, _MOST_NODES = 2.0, 86_400, 10**15
_PROOF_SECONDS, _PROOF_NODES = 60.0, 100_000_000
"""The least that writing a proof out is allowed, once the win has been found."""
_GROUPS = {
    Value.WIN: "Proved to win",
    Value.DRAW: "Proved to draw",
    Value.UNKNOWN: "Holding so far, best first",
    Value.LOSS: "Proved to lose",
}
_LINES = range(1, SIZES[-1] ** 2 + 1)
_NUMBER = r"[+-]?[0-9]+"
_MOVE = re.compile(
    rf"(?:offer:)?(?:[a-z]\s*[0-9]+|{_NUMBER}(?:\s*,\s*|\s+){_NUMBER})|[^\s,;()\[\]\"]+"
)


def solve(
    moves: Annotated[
        list[str] | None,
        typer.Argument(
            help="The moves so far: row,column from the top left, such as 8,9; or i8, or pass."
            " Give - to read one position a line.",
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
    every_move: Annotated[
        bool, typer.Option("--every-move", help="Give a value for each legal point too.")
    ] = False,
    proof: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a proved win as a tree: .sgf, .lib or .json."),
    ] = None,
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
      parlour solve omok --every-move 8,8 1,1 8,9 1,3 8,10
      parlour solve omok --proof win.sgf 8,8 1,1 8,9 1,3 9,9 1,5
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

    if proof and moves == ["-"]:
        raise BadOption("--proof takes one position, so give its moves in place of -.")
    if proof and proof.suffix.lower() not in (".sgf", ".lib", ".json"):
        raise BadOption("--proof needs a file that holds variations: .sgf, .lib or .json.")

    def answer(text: str) -> str:
        board = read_board(text, rules)
        if proof:
            jobs.require_free(board)
        if every_move:
            jobs.require_values(board)
        wait_for_engine(OMOK)
        found = with_progress("Thinking", partial(_search, board, limit, lines, every_move))
        if proof:
            _write_proof(proof, text, rules, found[0], limit)
        values = found if every_move else []
        return (_as_json if as_json else _as_text)(board, found[:lines], values)

    if moves == ["-"]:
        answer_lines(answer, as_json)
    else:
        print(answer(" ".join(moves or [])))


def _write_proof(path: Path, text: str, rules: Omok, found: Decision, limit: Limit) -> None:
    from core.catalog import GAMES
    from core.files.format import write_game
    from core.study.study import unnamed

    moves = (move[0] for move in _MOVE.finditer(folded(text)))
    match, board = reduce(Match.replay, moves, Match.start(rules)), read_board(text, rules)
    if limit.nodes:
        limit = Limit(nodes=max(limit.nodes, _PROOF_NODES))
    else:
        limit = Limit(seconds=max(limit.seconds or 0, _PROOF_SECONDS))
    tree = with_progress("Writing the proof", partial(jobs.whole_proof, board, limit, found=found))
    record = unnamed(match).with_tree(tree.after(match.moves))
    for loss in write_game(path, record, GAMES.formats()):
        warn(loss)
    winner = board.color if found.value is Value.WIN else board.color.other
    say(f"Wrote {winner.label}'s win to {path}: {counted(tree.size, 'move')}.")


def read_board(text: str, rules: Omok) -> Board:
    board, number = rules.start(0), 1
    for move in _MOVE.finditer(folded(text)):
        try:
            turn = board.parse(move[0])
            board = board.replay(turn) if turn is Pass.PASS else board.play(turn)
        except Refusal as refusal:
            raise Refusal(f"Move {number}: {refusal}") from refusal
        number += board.is_numbered(str(turn))
    if board.outcome:
        raise Refusal(f"The game {quoted(text)} is over: {board.outcome.detail}.")
    return board


def _search(
    board: Board, limit: Limit, count: int, every_move: bool, control: Control
) -> list[Decision]:
    from core.games.omok.engine import analyse, best_lines, decision_of, opening_search

    nodes = limit.nodes or _MOST_NODES
    analyse(board.free, 1, control)  # Builds this rule set's tables before the clock starts.
    if every_move:
        return jobs.every_move(board, limit, control)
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


def _as_json(board: Board, found: list[Decision], values: list[Decision]) -> str:
    keys: tuple[str, ...] = ("move", "value", "score", "proved", "line")
    lines = [{key: asdict(decision)[key] for key in keys} for decision in found]
    effort = {"depth": found[0].depth, "nodes": found[0].nodes}
    forbidden = [str(point) for point in board.forbidden]
    answer = lines[0] | effort | {"forbidden": forbidden, "lines": lines}
    if values:
        keys = ("move", "value", "proved", "score")
        answer["every_move"] = [{key: asdict(each)[key] for key in keys} for each in values]
    return json.dumps(answer)


def _as_text(board: Board, found: list[Decision], values: list[Decision]) -> str:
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
    groups = (
        f"{title} ({len(moves)}): {' '.join(moves)}"
        for value, title in _GROUPS.items()
        if (moves := [each.move for each in values if each.value is value])
    )
    return "\n".join([" ".join(sentences), *alternatives, *groups])


def _outlook(found: Decision) -> str:
    from core.games.omok.engine import win_chance

    if found.proved:
        return f"a proved {found.value}"
    return f"score {found.score:+}, about {win_chance(found.score):.0%} to win"


def _line(found: Decision) -> str:
    return f"Line: {' '.join(found.line)}."
