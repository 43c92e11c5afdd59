"""`parlour solve`: ask an engine about a position."""

import typer

group = typer.Typer(help="Ask an engine about a position.")
