"""`parlour solve chomp`: who wins a position, and with which bites."""

import json
from concurrent.futures import CancelledError
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from core.games.chomp.reasoning.scoring import State
from core.games.chomp.reasoning.shapes import Shape
from core.games.chomp.reasoning.sizes import LONGEST_SIDE, require_solvable
from core.games.chomp.rules import POISON, Chomp
from core.games.chomp.set_up import checked_shape, read_lengths
from core.games.chomp.spec import CHOMP
from core.model.game import Refusal, require_range
from core.model.text import listed
from core.workers.thinking import Control, Value
from tui.flags.common import Json
from tui.terminal.answers import answer_lines
from tui.terminal.progress import wait_for_engine, with_progress

if TYPE_CHECKING:
    from core.games.chomp.engine.solver import Oracle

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


def solve(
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

    \b
    Examples:
      parlour solve chomp
      parlour solve chomp 5,3,3 --json
      parlour solve chomp --rows 12 --cols 24
      parlour solve chomp --rows 3 --cols 200
    """
    if rows is None:
        rows = LONGEST_SIDE if position else Chomp.rows
    if cols is None:
        cols = LONGEST_SIDE if position else Chomp.cols
    require_range("Rows", rows, _SIDES)
    require_range("Columns", cols, _SIDES)
    oracle: Oracle | None = None

    def answer(shape: Shape) -> str:
        nonlocal oracle
        if oracle is None:
            require_solvable(shape)  # A refusal shouldn't wait for the engine to load.
            oracle = _new_oracle(fresh)
        try:
            found = with_progress("Solving", partial(_search, shape, oracle))
        except MemoryError:
            raise Refusal("There isn't enough free memory to solve that cookie.") from None
        return found.as_json() if as_json else found.as_text()

    def read(text: str) -> Shape:
        return checked_shape(read_lengths(text), rows, cols)

    if position == ["-"]:
        answer_lines(lambda line: answer(read(line)), as_json)
    else:
        print(answer(read(" ".join(position)) if position else (cols,) * rows))


def _new_oracle(fresh: bool) -> "Oracle":
    wait_for_engine(CHOMP)
    from core.games.chomp.engine.solver import Oracle

    return Oracle(on_disk=not fresh)


def _search(shape: Shape, oracle: "Oracle", control: Control) -> Solution:
    knowledge = oracle.knowledge(shape, control)
    if knowledge is None:
        raise CancelledError
    winning = [str(bite) for bite, _ in sorted(knowledge.winning(State(shape)))]
    return Solution(winning[0] if winning else str(knowledge.best_try(State(shape)).bite), winning)
