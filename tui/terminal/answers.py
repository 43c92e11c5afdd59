"""Answers positions from standard input, one a line."""

import json
import sys
from collections.abc import Callable

import typer

from core.model.game import Refusal
from core.model.text import folded
from tui.terminal.progress import warn


def answer_lines(answer: Callable[[str], str], as_json: bool) -> None:
    """A refused line gets a line of output too, so that the nth answer is to the nth position."""
    refused = False
    lines = (part for chunk in sys.stdin.buffer for part in chunk.splitlines())  # Lone CRs too.
    for number, raw in enumerate(lines, 1):
        line = raw.decode(errors="replace")
        if not folded(line):
            continue
        try:
            print(answer(line), flush=True)
        except Refusal as refusal:
            refused = True
            print(json.dumps({"error": str(refusal)}) if as_json else "Refused.", flush=True)
            warn(f"line {number}: {refusal}")
    if refused:
        raise typer.Exit(1)
