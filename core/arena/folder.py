"""What an arena keeps in its folder: enough to grade from, and to carry on after a stop."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from core.arena.files import GAMES, locked, read_settings, require_free, write_csv, write_settings
from core.arena.pairing import PlayedGame
from core.arena.plan import ArenaPlan
from core.arena.schedule import Schedule
from core.arena.scoreboard import Scores
from core.model.game import Refusal
from core.model.record import options_json
from core.model.text import listed

FORMAT = 2
_SETTINGS, _STANDINGS, _LIST = "arena.json", "standings.csv", "games.csv"

Options = dict[str, bool | int | str]


class ArenaSettings(msgspec.Struct, omit_defaults=True):
    format: int
    players: list[str]
    time: float
    openings: str | None
    seed: int
    options: Options = {}
    first_programs: list[str] = []
    """The digests of the programs that played any games which have no fingerprint."""


def earlier_run(path: Path) -> ArenaSettings | None:
    """The settings of the games that a folder holds, if it holds any."""
    settings = read_settings(path / _SETTINGS, ArenaSettings, FORMAT)
    return settings if settings and any(path.glob(f"{GAMES}/*.json")) else None


@contextmanager
def kept_in(path: Path, scores: Scores) -> Iterator[Schedule]:
    """Refuses a folder whose games had other settings. Writes the tables at the end."""
    if not read_settings(path / _SETTINGS, ArenaSettings, FORMAT):
        require_free(path, _STANDINGS, _LIST, GAMES)
    with locked(path):
        settings = _settings_of(scores.plan)
        if earlier := earlier_run(path):
            if earlier.format == 1:
                earlier = _from_format_1(path / _SETTINGS, earlier, scores.plan)
            settings.first_programs = earlier.first_programs
            _require_same(path, settings, earlier)
        write_settings(path / _SETTINGS, settings)
        try:
            yield Schedule(path / GAMES, keeps_logs=True, first_programs=settings.first_programs)
        finally:
            _write_tables(path, scores)


def _settings_of(plan: ArenaPlan) -> ArenaSettings:
    digest = hashlib.sha256(json.dumps(plan.openings).encode()).hexdigest()[:16]
    openings = "random" if plan.random_opening else digest if plan.openings else None
    players = [entrant.label for entrant in plan.entrants]
    options = options_json(plan.rules)
    return ArenaSettings(FORMAT, players, plan.seconds, openings, plan.seed, options)


def _from_format_1(file: Path, earlier: ArenaSettings, plan: ArenaPlan) -> ArenaSettings:
    """Format 1 has the game's options at the top, and doesn't say which versions of the programs
    played, so they are taken to be those of its next run.
    """
    fields = json.loads(file.read_bytes())
    options = {name: value for name, value in fields.items() if name not in asdict(earlier)}
    digests = [entrant.digest for entrant in plan.entrants]
    return msgspec.structs.replace(earlier, format=FORMAT, options=options, first_programs=digests)


def _require_same(path: Path, settings: ArenaSettings, earlier: ArenaSettings) -> None:
    now, then = (asdict(each) | each.options | {"options": None} for each in (settings, earlier))
    if changed := [name for name in now | then if now.get(name) != then.get(name)]:
        raise Refusal(
            f"{path} holds a run that differs in its {listed(changed)}."
            " Repeat that run's command to carry on, or name another folder."
        )


def _write_tables(path: Path, scores: Scores) -> None:
    """Every label starts with its kind, such as `bot:`, so no cell can be read as a formula."""
    rows = [asdict(row) for row in scores.standings()]
    columns = ["rank", *(name for name in rows[0] if name not in ("rank", "against"))]
    header = [*columns, *(f"vs {row['player']}" for row in rows if "against" in row)]
    table = ([*(row[name] for name in columns), *row.get("against", ())] for row in rows)
    write_csv(path / _STANDINGS, header, table)
    seats = map(str.lower, scores.plan.rules.seats)
    games = (_game_row(game) for _, game in sorted(scores.games.items()))
    write_csv(path / _LIST, ["game", *seats, "winner", "reason", "moves", "record"], games)


def _game_row(game: PlayedGame) -> list[object]:
    pairing, outcome = game.pairing, game.outcome
    winner = "" if outcome.winner is None else pairing.players[outcome.winner]
    record = f"{GAMES}/{pairing.file}"
    return [pairing.number, *pairing.players, winner, outcome.reason, len(game.moves), record]
