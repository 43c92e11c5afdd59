"""What an arena keeps in its folder: enough to grade from, and to carry on after a stop."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from core.arena.files import locked, read_json, require_free, write_csv, write_text
from core.arena.plan import Fixture, GameResult, Plan
from core.arena.scoreboard import Scores
from core.model.game import Refusal
from core.model.record import Record, options_json
from core.model.text import listed

FORMAT = 1


class ArenaFolder:
    def __init__(self, path: Path, plan: Plan) -> None:
        self._path = path
        self._plan = plan

    @classmethod
    @contextmanager
    def opened(cls, path: Path, plan: Plan) -> Iterator[Self]:
        if "players" not in (read_json(path / "arena.json") or {}):
            require_free(path, "arena.json", "standings.csv", "games.csv", "games")
        with locked(path, "games"):
            folder = cls(path, plan)
            folder._claim()
            yield folder

    def _claim(self) -> None:
        """Note the settings, unless the folder holds games that were played under others."""
        plan, path = self._plan, self._path / "arena.json"
        digest = hashlib.sha256(json.dumps(plan.openings).encode()).hexdigest()[:16]
        settings = {
            "format": FORMAT,
            "players": [entrant.label for entrant in plan.entrants],
            **options_json(plan.rules),
            "time": plan.seconds,
            "openings": "random" if plan.random_opening else digest if plan.openings else None,
            "seed": plan.seed,
        }
        if not any(self._path.glob("games/*.json")):
            write_text(path, json.dumps(settings, indent=2) + "\n")
        elif (earlier := read_json(path)) is None:
            raise Refusal(f"{self._path} holds games, but {path} is missing or damaged.")
        elif changed := [name for name, value in settings.items() if earlier.get(name) != value]:
            raise Refusal(
                f"{self._path} holds a run that differs in its {listed(changed)}."
                " Repeat that run's command to carry on, or name another folder."
            )

    def results(self) -> Iterator[GameResult]:
        """The games already played. One whose file is damaged is played again."""
        for fixture in self._plan.fixtures():
            game = read_json(self._file(fixture, "json")) or {}
            winner, reason, moves = game.get("winner"), game.get("reason"), game.get("moves")
            finished = winner in (0, 1, None) and isinstance(reason, str)
            if finished and isinstance(moves, list):
                detail = str(game.get("detail", ""))
                yield GameResult(fixture, winner, str(reason), detail, tuple(map(str, moves)))

    def keep(self, fixture: Fixture, record: Record, log: list[str]) -> None:
        if log:
            write_text(self._file(fixture, "log"), "\n".join(log) + "\n")
        write_text(self._file(fixture, "json"), json.dumps(record.to_json()) + "\n")

    def _file(self, fixture: Fixture, extension: str) -> Path:
        return self._path / "games" / f"{fixture.number:05}.{extension}"

    def summarize(self, scores: Scores) -> None:
        """Every label starts with its kind, such as `bot:`, so no cell can be read as a formula."""
        rows = scores.to_json()["standings"]
        columns = ["rank", *(name for name in rows[0] if name not in ("rank", "against"))]
        header = [*columns, *(f"vs {row['player']}" for row in rows if "against" in row)]
        table = ([*(row[name] for name in columns), *row.get("against", ())] for row in rows)
        write_csv(self._path / "standings.csv", header, table)
        seats = map(str.lower, self._plan.rules.seats)
        header = ["game", *seats, "winner", "reason", "moves", "record"]
        games = (self._game_row(result) for _, result in sorted(scores.results.items()))
        write_csv(self._path / "games.csv", header, games)

    def _game_row(self, result: GameResult) -> list[Any]:
        fixture = result.fixture
        labels = [each.label for each in self._plan.seated(result.fixture)]
        winner = "" if result.winner is None else labels[result.winner]
        record = self._file(fixture, "json").relative_to(self._path).as_posix()
        return [fixture.number, *labels, winner, result.reason, len(result.moves), record]


def earlier_players(path: Path) -> list[str]:
    """The labels of the run whose games a folder holds, if it holds any."""
    settings = read_json(path / "arena.json") or {}
    players = settings.get("players")
    return players if isinstance(players, list) and any(path.glob("games/*.json")) else []
