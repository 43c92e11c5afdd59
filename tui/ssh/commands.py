"""Reads what a visitor typed after `ssh -t HOST`. Whatever isn't listed here is refused.

A game's options are the fields of its rules, so a new game needs nothing added.
"""

import re
import shlex
from dataclasses import dataclass, fields, replace

from core.catalog import GAMES
from core.live.room import TimeControl
from core.live.visitor import read_room, require_hostable
from core.model.game import BadOption, Refusal, Rules
from core.model.match import Match
from core.model.players import parse_player
from core.model.record import Record
from core.model.text import folded, listed, quoted
from tui.cli.play import choose_players

LENGTH_LIMIT = 500
NOT_PLAIN = "A game in a room needs the full screen, so leave out --plain."
_PLACES = ("resume", "lobby")
_ASKS_FOR_HELP = {"help", "--help", "-h"}
_SWITCH = ""


@dataclass(frozen=True)
class Command:
    name: str = ""
    """A game, "resume", "lobby" or "help". Empty for the home screen."""
    ascii: bool = False
    plain: bool = False
    rules: Rules | None = None
    room: str = ""
    clock: TimeControl | None = None
    players: tuple[str | None, str | None] = (None, None)
    seed: int | None = None
    setup: tuple[str, ...] = ()
    sees_all: bool = False

    def begin(self, name: str) -> Record:
        """The game that it asks for outside a room, for a visitor called `name`."""
        assert self.rules
        record = Record.begin(self.rules, choose_players(self.players, name), self.seed)
        if self.setup:
            return replace(record, match=Match.start(self.rules, record.match.seed, self.setup))
        return record


def read_command(line: str) -> Command:
    if len(line) > LENGTH_LIMIT:
        raise BadOption(f"A command can have at most {LENGTH_LIMIT} characters.")
    try:
        words = shlex.split(line)
    except ValueError:
        raise BadOption("The command has a quote or a backslash that is never closed.") from None
    words = words[1:] if words[:1] == ["parlour"] else words
    name = folded(words[0]) if words else ""
    if name in _ASKS_FOR_HELP:
        return Command("help")
    if name not in (*GAMES, *_PLACES):
        if words and words != ["--ascii"]:
            choices = listed((*GAMES, *_PLACES, "help"), "or")
            raise BadOption(f"There is no command {quoted(words[0])} here. Try {choices}.")
        return Command(ascii=bool(words))
    if _ASKS_FOR_HELP.intersection(words) - {"help"}:
        return Command("help")
    given = _read_options(name, words[1:])
    command = Command(name, ascii="--ascii" in given, plain="--plain" in given)
    return _with_game(command, given) if name in GAMES else command


def usage() -> list[str]:
    lines = ["With no command, you get the home screen. The commands:"]
    for name in (*GAMES, *_PLACES):
        options = (f"[{flag} {value}".rstrip() + "]" for flag, value in _options(name).items())
        lines.append(f"  {name} {' '.join(options)}")
    return lines


def _flag(option: str, default: object) -> str:
    return f"--{'no-' * (default is True)}{option.replace('_', '-')}"


def _seat_flags(game: str) -> list[str]:
    return [f"--{seat.lower()}" for seat in GAMES[game].rules.seats]


def _options(name: str) -> dict[str, str]:
    """Each flag of a command, with a word for its value."""
    if name == "lobby":
        return {"--ascii": _SWITCH}
    drawing = {"--ascii": _SWITCH, "--plain": _SWITCH}
    if name == "resume":
        return drawing
    values: dict[type, str] = {bool: _SWITCH, int: "N", str: "WORD"}
    options = {_flag(f.name, f.default): values[type(f.default)] for f in fields(GAMES[name].rules)}
    options |= dict.fromkeys(_seat_flags(name), "PLAYER")
    if GAMES[name].rules().start(0).in_setup:
        options |= {"--secret": "CODE", "--show-secret": _SWITCH}
    return options | {"--room": "NAME", "--clock": "5+3", "--seed": "N"} | drawing


def _read_options(name: str, words: list[str]) -> dict[str, str]:
    known, given, rest = _options(name), {}, iter(words)
    for word in rest:
        flag, equals, value = word.partition("=")
        if flag not in known:
            raise BadOption(f"{name} has no option {quoted(flag)} here. Try {listed(known, 'or')}.")
        if known[flag] == _SWITCH and equals:
            raise BadOption(f"{flag} takes no value.")
        if known[flag] != _SWITCH and not equals:
            value = next(rest, "--")
            if value.startswith("--"):
                raise BadOption(f"{flag} needs a value, as in {flag} {known[flag]}.")
        given[flag] = value
    return given


def _with_game(command: Command, given: dict[str, str]) -> Command:
    rules, seats = _rules(command.name, given), _seat_flags(command.name)
    if "--room" in given:
        if command.plain:
            raise BadOption(NOT_PLAIN)
        for flag in ("--secret", "--show-secret", "--seed", *seats):
            if flag in given:
                raise BadOption(f"{flag} can't be used in a room.")
        clock = TimeControl.read(given["--clock"]) if "--clock" in given else None
        return replace(command, rules=rules, room=read_room(given["--room"]), clock=clock)
    if "--clock" in given:
        raise BadOption("--clock is for a game between visitors. Add --room NAME.")
    for flag in given.keys() & seats:
        require_hostable(parse_player(given[flag]))
    return replace(
        command,
        rules=rules,
        players=(given.get(seats[0]), given.get(seats[1])),
        seed=_number("--seed", given["--seed"]) if "--seed" in given else None,
        setup=_secret(rules, given["--secret"]) if "--secret" in given else (),
        sees_all="--show-secret" in given,
    )


def _rules(game: str, given: dict[str, str]) -> Rules:
    options: dict[str, object] = {}
    for option in fields(GAMES[game].rules):
        if (flag := _flag(option.name, option.default)) not in given:
            continue
        if isinstance(option.default, bool):
            options[option.name] = not option.default
        elif isinstance(option.default, int):
            options[option.name] = _number(flag, given[flag])
        else:
            options[option.name] = folded(given[flag])
    return GAMES.rules_for(game, options)


def _number(flag: str, text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,20}", folded(text)):
        raise BadOption(f"{flag} must be a whole number, not {quoted(text)}.")
    return int(folded(text))


def _secret(rules: Rules, text: str) -> tuple[str, ...]:
    try:
        match = Match.start(rules, moves=[text])
    except Refusal as refusal:
        raise BadOption(f"--secret: {refusal}") from refusal
    if match.position.seen_by(None) == match.position:
        raise BadOption(f"--secret: {quoted(text)} is not a code.")
    return match.moves
