"""`parlour solve mastermind`: the best next guess, or a whole strategy."""

import json
import re
from random import Random
from typing import Annotated

import typer

from core.games.mastermind.pegs import Code, Row
from core.games.mastermind.reasoning.book import (
    MOST_CODES,
    TURN_WORK,
    Strategy,
    book_guess,
    stored_strategy,
)
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import GUESSES, Mastermind
from core.games.mastermind.spec import MASTERMIND
from core.model.game import Refusal
from core.model.text import counted, listed, quoted
from core.workers.thinking import Control
from tui.flags.common import Json
from tui.terminal.progress import wait_for_engine, with_progress

_BETWEEN_ROWS = re.compile(r"(?<=[\d)\]])[\s,;]+(?=[^\W\d])")
_TURNS_OF_WORK = 8
"""Someone who asks will wait longer than someone who plays."""


def solve(
    rows: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GUESS:EXACT,MISPLACED]...", help="The guesses so far, with their feedback."
        ),
    ] = None,
    pegs: Annotated[int, typer.Option(help="Pegs in a code, 2 to 8.")] = Mastermind.pegs,
    colors: Annotated[int, typer.Option(help="Colors, 2 to 10.")] = Mastermind.colors,
    no_repeats: Annotated[
        bool, typer.Option("--no-repeats", help="No color appears twice in a code or a guess.")
    ] = False,
    strategy: Annotated[
        bool, typer.Option("--strategy", help="Plan every guess, for every secret that fits.")
    ] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore the stored book.")] = False,
    as_json: Json = False,
) -> None:
    """Find the Mastermind guess that breaks the code soonest on average.

    \b
    Examples:
      parlour solve mastermind rrrr:1,0 orog:0,4
      parlour solve mastermind --pegs 5 --colors 8 --json rroyg:1,2
      parlour solve mastermind --colors 6 --strategy
    """
    rules = Mastermind(pegs, colors, repeats=not no_repeats)
    played = _read_rows(rules, " ".join(rows or ()))
    codes = _codes_that_fit(rules, played)
    if strategy:
        plan = _strategy(rules, played, fresh)
        print(json.dumps(plan) if as_json else _describe(plan, len(codes)))
        return
    guess, proved = _best_guess(rules, played, codes, fresh)
    if as_json:
        print(json.dumps({"guess": str(guess), "remaining": len(codes), "proved": proved}))
    else:
        print(f"Guess {guess} ({_quality(proved)}).")
        print(f"{counted(len(codes), 'code fits', 'codes fit')}.")


def _read_rows(rules: Mastermind, text: str) -> tuple[Row, ...]:
    pieces = _BETWEEN_ROWS.split(text) if text.strip() else []
    if len(pieces) > GUESSES[-1]:
        raise Refusal(f"A game has at most {GUESSES[-1]} guesses, not {len(pieces)}.")
    rows = []
    for piece in pieces:
        guess, colon, feedback = piece.partition(":")
        if not colon:
            raise Refusal(f"{quoted(piece)} is not a guess and its feedback, as in rroy:1,0.")
        rows.append(Row(rules.read_code(guess), rules.read_feedback(feedback)))
    return tuple(rows)


def _codes_that_fit(rules: Mastermind, rows: tuple[Row, ...]) -> CodeSet:
    if codes := all_codes(rules).fitting(*rows):
        return codes
    numbers = smallest_conflict(all_codes(rules), rows, Control())
    named = listed(f"{number} ({rows[number - 1]})" for number in numbers)
    if len(numbers) == 1:
        raise Refusal(f"No code fits guess {named}.")
    raise Refusal(f"No code fits guesses {named} together.")


def _best_guess(
    rules: Mastermind, rows: tuple[Row, ...], codes: CodeSet, fresh: bool
) -> tuple[Code, bool]:
    if not fresh and (guess := book_guess(rules, rows)):
        return guess, True
    wait_for_engine(MASTERMIND)
    from core.games.mastermind.engine.advisor import Advisor

    def search(control: Control) -> tuple[Code, bool]:
        advisor = Advisor(rules, rows, codes, Random(0), control)
        choice = advisor.quickest(_TURNS_OF_WORK * TURN_WORK)
        return choice.guess, choice.proved

    return with_progress("Searching", search)


def _strategy(rules: Mastermind, rows: tuple[Row, ...], fresh: bool) -> Strategy:
    if rules.code_count > MOST_CODES:
        raise Refusal(
            f"A strategy can cover a game of up to {MOST_CODES:,} codes, and this one has"
            f" {rules.code_count:,}. Without --strategy, any size gets its next guess."
        )
    if not fresh and not rows and (stored := stored_strategy(rules)):
        return stored
    wait_for_engine(MASTERMIND)
    from core.games.mastermind.engine.planning import plan

    return with_progress("Planning", lambda control: plan(rules, rows, control))


def _describe(plan: Strategy, secrets: int) -> str:
    total, tree = plan["total"], plan["tree"]
    lines = [
        f"{counted(total, 'guess', 'guesses')} for {counted(secrets, 'secret')}:"
        f" {total / secrets:.3f} on average, {plan['worst']} at worst"
        f" ({_quality(plan['proved'])}).",
        f"Guess {tree['guess']}.",
        *(f"  after {answer} guess {then['guess']}" for answer, then in tree["next"].items()),
    ]
    if any(then["next"] for then in tree["next"].values()):
        lines.append("Add --json for the whole tree.")
    return "\n".join(lines)


def _quality(proved: bool) -> str:
    return "proved best" if proved else "best found, not proved"
