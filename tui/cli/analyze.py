"""`parlour analyze`: the analysis board, empty or on the games of a file."""

from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    pass

command = typer.Typer(rich_markup_mode=None)
