"""`parlour solve`: ask an engine about a position."""

import typer

from tui.catalog import UIS, ui_of

group = typer.Typer(
    help="Ask an engine about a position.",
    epilog="Example:\n\nparlour solve chomp --rows 4 --cols 7",
)
for game in UIS:
    if command := ui_of(game).solve:
        group.command(game)(command())
