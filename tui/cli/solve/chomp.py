"""`parlour solve chomp`: who wins a position, and with which bites."""

import json
from concurrent.futures import CancelledError
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from core.games.chomp.reasoning.scoring import State
from core.games.chomp.reasoning.shapes import Shape, shape_of
from core.games.chomp.reasoning.sizes import LONGEST_SIDE, require_solvable
from core.games.chomp.rules import POISON, Chomp
from core.games.chomp.set_up import read_lengths
from core.games.chomp.spec import CHOMP
from core.model.game import Refusal, require_range
from core.model.text import counted, listed
from core.workers.thinking import Control, Value
from tui.cli.progress import wait_for_engine, with_progress
from tui.cli.solve.lines import answer_lines
from tui.flags.common import Json

if TYPE_CHECKING:
    from core.games.chomp.engine.oracle import Oracle

EXAMPLES = """Examples:

parlour solve chomp

parlour solve chomp 5,3,3 --json

parlour solve chomp --rows 12 --cols 24

parlour solve chomp --rows 3 --cols 200
"""

_SIDES = range(1, LONGEST_SIDE + 1)


class Solution(NamedTuple):
    move: str
    winning_moves: list[str]

    def as_json(self) -> str:
        value = Value.WIN if self.winning_moves else Value.LOSS
        return json.dumps({"value": value, **self._asdict(), "proved": True})

    def as_text(self) -> str:
        if self.winning_moves:
            return (
                f"The player to move wins, by biting {listed(self.winning_moves, 'or')} (proved)."
            )
        if self.move == str(POISON):
            return "The player to move loses (proved): only the poison is left."
        return f"The player to move loses (proved). The best try is {self.move}."


def chomp(
    position: Annotated[
        list[str] | None,
        typer.Argument(
            help="Row lengths from the top, such as 5,3,3, or - to read one position a line. "
            "Without it, the whole cookie.",
            show_default=False,
        ),
    ] = None,
    rows: Annotated[int | None, typer.Option(help="The cookie's rows.", show_default="10")] = None,
    cols: Annotated[int | None, typer.Option(help="Its columns.", show_default="20")] = None,
    as_json: Json = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore stored tables.")] = False,
) -> None:
    """Say who wins a Chomp position, and list every winning bite.

    A cookie can be as large as free memory allows, up to 500 rows and 500 columns.
    """
    if rows is None:
        rows = LONGEST_SIDE if position else Chomp.rows
    if cols is None:
        cols = LONGEST_SIDE if position else Chomp.cols
    require_range("Rows", rows, _SIDES)
    require_range("Columns", cols, _SIDES)
    oracle = _LazyOracle(fresh)
    show = Solution.as_json if as_json else Solution.as_text
    if position == ["-"]:
        answer_lines(lambda line: show(oracle.ask(read_shape(line, rows, cols))), as_json)
    else:
        shape = read_shape(" ".join(position), rows, cols) if position else (cols,) * rows
        print(show(oracle.ask(shape)))


def read_shape(text: str, rows: int, cols: int) -> Shape:
    lengths = read_lengths(text)
    for row, (above, length) in enumerate(pairwise(lengths), 2):
        if length > above:
            cells = counted(length, "cell")
            raise Refusal(f"Row {row} has {cells}, more than the {above} above it.")
    if not (shape := shape_of(lengths)):
        raise Refusal("Nothing is left of that cookie: the game is over.")
    if len(shape) > rows or shape[0] > cols:
        size = f"{counted(len(shape), 'row')} and {counted(shape[0], 'column')}"
        raise Refusal(f"A position of {size} doesn't fit a {rows}x{cols} cookie.")
    return shape


class _LazyOracle:
    """Loads the engine only once a position has passed its checks."""

    def __init__(self, fresh: bool) -> None:
        self._fresh = fresh
        self._oracle: Oracle | None = None

    def ask(self, shape: Shape) -> Solution:
        if self._oracle is None:
            require_solvable(shape)
            wait_for_engine(CHOMP)
            from core.games.chomp.engine.oracle import Oracle

            self._oracle = Oracle(on_disk=not self._fresh)
        try:
            return with_progress("Solving", partial(_solve, shape, self._oracle))
        except MemoryError:
            raise Refusal("There isn't enough free memory to solve that cookie.") from None


def _solve(shape: Shape, oracle: "Oracle", control: Control) -> Solution:
    knowledge = oracle.knowledge(shape, control)
    if knowledge is None:
        raise CancelledError
    winning = [str(bite) for bite, _ in sorted(knowledge.winning(State(shape)))]
    return Solution(winning[0] if winning else str(knowledge.best_try(State(shape)).bite), winning)
