"""`parlour explore`: what the library's games of Omok played from a position."""

import json
from typing import Annotated

import typer

from core.catalog import GAMES
from core.games.omok import explorer
from core.games.omok.explorer import Continuation
from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.model.game import BadOption
from core.model.text import folded, quoted
from core.storage.library import GameFilter, Library
from tui.cli.stored import open_store
from tui.flags.common import Json
from tui.flags.games import omok_rules
from tui.games.omok.solve import read_board


def explore(
    moves: Annotated[
        list[str] | None,
        typer.Argument(help="The moves so far, such as 8,8 7,8 or h8 h9.", show_default=False),
    ] = None,
    size: Annotated[int, typer.Option(help="The side of the board, from 7 to 20.")] = Omok.size,
    rule: Annotated[
        str | None,
        typer.Option(
            help="freestyle, renju, exact or korean: by default, the first that has games.",
            autocompletion=lambda: [*RULE_SETS],
        ),
    ] = None,
    player: Annotated[
        str, typer.Option(metavar="NAME", help="Only this player's games: a name, or words of it.")
    ] = "",
    color: Annotated[
        str | None,
        typer.Option(metavar="black|white", help="Only those where --player had this color."),
    ] = None,
    since: Annotated[
        int | None,
        typer.Option(min=1, max=9999, metavar="YEAR", help="Only games of this year or later."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List the moves that your library's games played from an Omok position, and how they ended.

    \b
    Examples:
      parlour explore h8 h9 --rule renju
      parlour explore 8,8 --player Ada --color white --since 2020 --json
    """
    if color is not None and folded(color) not in explorer.COLORS:
        raise BadOption(f"--color must be black or white, not {quoted(color)}.")
    if color and not player.strip():
        raise BadOption("--color goes with --player.")
    only = GameFilter(player, explorer.COLORS.get(folded(color or "")), since)
    rules = omok_rules(size, rule, "")
    with open_store() as store:
        library = Library(store, GAMES.indexed_moves)
        if rule is None:
            rules = explorer.usual_rules(library, size)
        found = explorer.explore(library, read_board(" ".join(moves or []), rules), only)
    if as_json:
        print(json.dumps({"moves": list(map(_row, found))}))
    elif found:
        print(f"Games of {rules.rule} on {size}x{size}:")
        print(*(f"{heading:>7}" for heading in _row(found[0])))
        for each in found:
            print(*(f"{cell:>7}" for cell in _row(each).values()))
    else:
        print(f"No such game of {rules.rule} on {size}x{size} in your library went on from here.")


def _row(found: Continuation) -> dict[str, str | int]:
    results = {"black": found.black_won, "draws": found.drawn, "white": found.white_won}
    return {"move": found.move, "games": found.games, **results}
