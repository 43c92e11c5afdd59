"""`parlour solve`: ask an engine about a position."""

import typer

from tui.cli.solve import chomp, mastermind, omok

group = typer.Typer(
    help="Ask an engine about a position.",
    epilog="Example:\n\nparlour solve chomp --rows 4 --cols 7",
)
group.command(epilog=mastermind.EXAMPLES)(mastermind.mastermind)
group.command(epilog=chomp.EXAMPLES)(chomp.chomp)
group.command(epilog=omok.EXAMPLES)(omok.omok)
