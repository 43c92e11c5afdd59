"""`--game` and every game's options, for the commands that serve any game."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import wraps
from typing import Annotated, Any, TypeVar

import typer

from core.bots.retry import flag_of
from core.catalog import GAMES, USUAL_GAME
from core.model.game import BadOption, Rules
from core.model.text import folded, listed

_LONGEST_MOVE = 3600

Result = TypeVar("Result")
Options = Mapping[str, Any]
"""Only those that were given, by their names in a record."""


@dataclass(frozen=True)
class GameFlags:
    """`--game` and the options, as they were typed: not yet checked against each other."""

    game: str | None
    options: Options

    @property
    def stated(self) -> Options | None:
        """None if nothing at all was said about the game."""
        return self.options if self.game or self.options else None

    def rules(self) -> Rules:
        spec = GAMES.named(folded(self.game or USUAL_GAME))
        if spec.programs is None:
            raise spec.lacks("bots")
        return rules_with(spec.name, self.options)


def rules_with(game: str, options: Options) -> Rules:
    own = {option.name for option in fields(GAMES[game].rules)}
    for other, name, default in _options():
        if name in options and name not in own:
            raise BadOption(f"{flag_of(name, default)} is for {other}, not {game}.")
    return GAMES.rules_for(game, options)


def with_options(command: Callable[..., Result]) -> Callable[..., Result]:
    """Gives a command every game's options, and hands them to its first parameter."""
    return _flagged(command, command)


def with_game_flags(command: Callable[..., Result]) -> Callable[..., Result]:
    """The same with `--game` too, and as GameFlags."""

    def run(options: Options, game: str | None, **given: Any) -> Result:
        return command(GameFlags(game, options), **given)

    flag = typer.Option(
        "--game", metavar="GAME", help=f"{listed(GAMES, 'or')}: {USUAL_GAME} unless given."
    )
    return _flagged(command, run, _parameter("game", str, flag))


def _flagged(
    command: Callable[..., Result], run: Callable[..., Result], *more: inspect.Parameter
) -> Callable[..., Result]:
    @wraps(command)
    def with_flags(**given: Any) -> Result:
        options = {}
        for name, default in {name: default for _, name, default in _options()}.items():
            if (value := given.pop(f"option_{name}")) is not None:
                options[name] = _option_value(value, default)
        return run(options, **given)

    _, *own = inspect.signature(command).parameters.values()
    parameters = {each.name: each for each in (*own, *more, *_parameters())}
    with_flags.__annotations__ = {name: each.annotation for name, each in parameters.items()}
    with_flags.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
    return with_flags


def require_seconds(option: str, seconds: float) -> None:
    if not 0 < seconds <= _LONGEST_MOVE:
        raise BadOption(f"{option} must be above 0 and at most {_LONGEST_MOVE}, not {seconds:g}.")


def _options() -> Iterator[tuple[str, str, object]]:
    for spec in GAMES.values():
        yield from ((spec.name, option.name, option.default) for option in fields(spec.rules))


def _option_value(given: object, default: object) -> object:
    if isinstance(default, bool):
        return not default
    return folded(given) if isinstance(given, str) else given


def _parameters() -> Iterator[inspect.Parameter]:
    for game, name, default in _options():
        usual = "" if isinstance(default, bool) or default == "" else f": {default} unless given"
        flag = typer.Option(flag_of(name, default), help=f"As in parlour {game}{usual}.")
        yield _parameter(f"option_{name}", type(default), flag)


def _parameter(name: str, kind: type, flag: object) -> inspect.Parameter:
    annotation = Annotated[kind | None, flag]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
