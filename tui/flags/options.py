"""Every game's options as flags, for a command that learns the game from somewhere else."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any

import typer

from core.bots.retry import flag_of
from core.catalog import GAMES
from core.model.game import BadOption, Rules
from core.model.text import folded

Options = Mapping[str, Any]
"""Only those that were given, by their names in a record."""


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the flags, and hands the Options to its first parameter."""
    defaults = {name: default for _, name, default in _every_option()}

    @wraps(command)
    def with_flags(**given: Any) -> None:
        values = {name: given.pop(f"option_{name}") for name in defaults}
        asked = {name: value for name, value in values.items() if value is not None}
        command({name: _read(value, defaults[name]) for name, value in asked.items()}, **given)

    _, *own = inspect.signature(command).parameters.values()
    parameters = {each.name: each for each in (*own, *_parameters())}
    with_flags.__annotations__ = {name: each.annotation for name, each in parameters.items()}
    vars(with_flags)["__signature__"] = inspect.Signature(list(parameters.values()))
    return with_flags


def rules_with(game: str, options: Options) -> Rules:
    own = {option.name for option in fields(GAMES.named(game).rules)}
    for other, name, default in _every_option():
        if name in options and name not in own:
            raise BadOption(f"{flag_of(name, default)} is for {other}, not {game}.")
    return GAMES.rules_for(game, options)


def _every_option() -> Iterator[tuple[str, str, object]]:
    for spec in GAMES.values():
        yield from ((spec.name, option.name, option.default) for option in fields(spec.rules))


def _read(given: object, default: object) -> object:
    if isinstance(default, bool):
        return not default
    return folded(given) if isinstance(given, str) else given


def _parameters() -> Iterator[inspect.Parameter]:
    for game, name, default in _every_option():
        usual = "" if isinstance(default, bool) else f": {default} unless given"
        flag = typer.Option(
            flag_of(name, default),
            metavar="N" if type(default) is int else None,
            help=f"As in parlour {game}{usual}.",
        )
        annotation = Annotated[type(default) | None, flag]  # type: ignore[valid-type]
        yield inspect.Parameter(
            f"option_{name}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
        )
