"""The `parlour` command. Each command's module is imported only when that command is named."""

import importlib
import os
import sys

import typer

from core.game import BadOption, Refusal
from core.text import printable

# Command name -> "module:attribute", a function or a group. Help lists them in this order.
COMMANDS = {
    "solve": "solve:group",
    "arena": "arena:arena",
    "convert": "convert:convert",
}


def build(words: list[str]) -> typer.Typer:
    """The command line, with as many commands as `words` can need."""
    app = typer.Typer(name="parlour", pretty_exceptions_enable=False)
    app.callback()(lambda: None)
    for name in [words[0]] if words and words[0] in COMMANDS else COMMANDS:
        module, _, attribute = COMMANDS[name].partition(":")
        command = getattr(importlib.import_module(f"tui.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    try:
        sys.exit(build(sys.argv[1:])(standalone_mode=False))
    except Refusal as refusal:
        print(f"parlour: {printable(str(refusal))}", file=sys.stderr)
        sys.exit(2 if isinstance(refusal, BadOption) else 1)
    except BrokenPipeError:
        os._exit(1)
