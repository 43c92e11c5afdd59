"""The settings of a marking, as flags, as an assignment's file, or as both."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec import structs

from core.catalog import GAMES
from core.model.game import BadOption, Refusal
from core.model.text import counted, folded, listed
from tui.flags.rules import GameFlags, require_seconds, rules_with
from tui.terminal.progress import say

if TYPE_CHECKING:
    from core.marking.assignment import Assignment
    from core.marking.scheme import Scheme

AssignmentFile = Annotated[
    Path | None,
    typer.Option(
        "--assignment",
        metavar="FILE",
        readable=False,
        help="The assignment.toml with the game, opponents, limits and weights.",
    ),
]
Against = Annotated[
    list[str] | None,
    typer.Option(metavar="PLAYER", help="An opponent; repeat it for more. Else the game's usual."),
]
RoundRobin = Annotated[
    bool | None, typer.Option("--round-robin", help="The students meet each other as well.")
]
GamesEach = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, max=1000, help="Games with each opponent. In Mastermind, codes."
    ),
]
Positions = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, max=100, help="For each skill. With 0, only games count."),
]
MarkedTime = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The time for a move: 1 unless given.")
]


def settings_from(
    flags: GameFlags, file: Path | None, *, time: float | None = None, **given: object
) -> "Assignment":
    """The file's settings, if there is one. Each flag that was `given` overrules its own."""
    from core.marking.assignment import Assignment, read_assignment

    if time is not None:
        require_seconds("--time", time)
    settings = read_assignment(file, GAMES) if file else Assignment(flags.rules().name)
    game = folded(settings.game)
    if flags.game and folded(flags.game) != game:
        raise BadOption(f"{file} is an assignment in {game.title()}. Leave out --game.")
    options = {**settings.options, **flags.options}
    if flags.options.keys() - settings.options.keys():
        rules_with(game, options)  # Names the game that a stray flag is for.
    changes = {name: value for name, value in (given | {"time": time}).items() if value is not None}
    overruled = structs.replace(settings, options=options, **changes)
    if file and overruled != settings:
        say(f"The flags overrule {file}, so these aren't the settings that students check by.")
    return overruled


def scheme_from(settings: "Assignment", file: Path | None) -> "Scheme":
    """`file` is the one that names the opponents, if flags don't."""
    try:
        return settings.scheme(GAMES, file.parent if file else Path())
    except Refusal as refusal:
        if file and not isinstance(refusal, BadOption):
            raise Refusal(f"{file} names an opponent that can't play. {refusal}") from refusal
        raise


def in_words(scheme: "Scheme") -> list[str]:
    """The settings, with the share of the mark that the weights come to."""
    rules, weights = scheme.rules, scheme.weights
    rivals = [each.label for each in scheme.against] + ["classmates"] * scheme.round_robin
    games = counted(scheme.games, "code" if scheme.is_solo else "game")
    share = weights.games / (weights.games + weights.skills) if scheme.skills else 1
    lines = [
        f"{rules.name.title()} ({', '.join(rules.describe())}), with {scheme.seconds:g} s a move"
        f" and {scheme.megabytes} MB.",
        f"Games are {share:.0%} of the mark: {games} against {listed(rivals, 'and')}"
        + (", each." if len(rivals) > 1 else "."),
    ]
    if scheme.skills:
        skills = counted(len(scheme.skills), "skill")
        positions = counted(scheme.positions, "position")
        lines.append(f"Skills are {1 - share:.0%}: {skills}, with {positions} for each.")
        if (total := weights.games + weights.skills) not in (1, 100):
            lines.append(f"(The weights add up to {total:g}, and count in proportion.)")
    return lines
