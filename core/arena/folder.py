"""What an arena keeps in its folder: enough to grade from, and to carry on after a stop."""

import csv
import hashlib
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from core.arena.plan import Fixture, GameResult, Plan
from core.arena.scoreboard import Scoreboard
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
        folder, lock = cls(path, plan), FileLock(path / ".lock", blocking=False)
        try:
            (path / "games").mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout as error:
            raise Refusal(f"Another arena is running in {path}.") from error
        except OSError as error:
            raise Refusal(f"Can't keep results in {path}: {error.strerror}.") from error
        try:
            folder._claim()
            yield folder
        finally:
            lock.release()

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
            _write(path, json.dumps(settings, indent=2) + "\n")
        elif (earlier := _read(path)) is None:
            raise Refusal(f"{self._path} holds games, but {path} is missing or damaged.")
        elif changed := [name for name, value in settings.items() if earlier.get(name) != value]:
            raise Refusal(
                f"{self._path} holds a run that differs in its {listed(changed)}."
                " Repeat that run's command to carry on, or name another folder."
            )

    def results(self) -> Iterator[GameResult]:
        """The games already played. One whose file is damaged is played again."""
        for fixture in self._plan.fixtures():
            game = _read(self._file(fixture, "json")) or {}
            winner, reason, moves = game.get("winner"), game.get("reason"), game.get("moves")
            finished = winner in (0, 1, None) and isinstance(reason, str)
            if finished and isinstance(moves, list):
                detail = str(game.get("detail", ""))
                yield GameResult(fixture, winner, str(reason), detail, tuple(map(str, moves)))

    def keep(self, fixture: Fixture, record: Record, log: list[str]) -> None:
        if log:
            _write(self._file(fixture, "log"), "\n".join(log) + "\n")
        _write(self._file(fixture, "json"), json.dumps(record.to_json()) + "\n")

    def _file(self, fixture: Fixture, extension: str) -> Path:
        return self._path / "games" / f"{fixture.number:05}.{extension}"

    def summarize(self, scores: Scoreboard) -> None:
        """Every label starts with its kind, such as `bot:`, so no cell can be read as a formula."""
        rows = scores.to_json()["standings"]
        columns = [name for name in rows[0] if name != "against"]
        header = ["rank", *columns, *(f"vs {row['player']}" for row in rows)]
        table = (
            [rank, *(row[name] for name in columns), *row["against"]]
            for rank, row in enumerate(rows, 1)
        )
        _write_csv(self._path / "standings.csv", header, table)
        seats = map(str.lower, self._plan.rules.seats)
        header = ["game", *seats, "winner", "reason", "moves", "record"]
        games = (self._game_row(result) for _, result in sorted(scores.results.items()))
        _write_csv(self._path / "games.csv", header, games)

    def _game_row(self, result: GameResult) -> list[Any]:
        fixture, labels = result.fixture, self._plan.labels(result.fixture)
        winner = "" if result.winner is None else labels[result.winner]
        record = str(self._file(fixture, "json").relative_to(self._path))
        return [fixture.number, *labels, winner, result.reason, len(result.moves), record]


def _read(path: Path) -> dict[str, Any] | None:
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(found := json.loads(path.read_bytes()), dict):
            return found
    return None


def _write(path: Path, text: str) -> None:
    """Whole or not at all, whenever the run is killed."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"Can't write {path}: {error.strerror}.") from error


def _write_csv(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *rows])
    # Without a byte order mark, Excel garbles names that aren't ASCII.
    _write(path, ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue())
