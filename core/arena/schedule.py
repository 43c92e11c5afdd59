"""Plays games and keeps each as it ends, so that a later run plays only what is missing."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from core.arena.files import write_text
from core.arena.pairing import Fault, Pairing, PlayedGame
from core.arena.referee import Referee, RefereePool
from core.bots.retry import try_command
from core.model.game import Outcome, Refusal
from core.model.players import Computer
from core.model.record import Record, new_id


class _Marking(msgspec.Struct):
    fingerprint: str
    faults: dict[int, Fault]
    seconds: dict[int, float] = {}


class _GameFile(msgspec.Struct):
    """A record, with what the schedule needs under one more key."""

    moves: tuple[str, ...]
    winner: Literal[0, 1] | None
    reason: str
    detail: str = ""
    marking: _Marking | None = None


@dataclass
class Schedule:
    folder: Path | None
    """Without one, nothing is kept."""
    keeps_logs: bool = False
    first_programs: Collection[str] = ()
    """The digests of the programs that played any games which have no fingerprint."""
    games: dict[Pairing, PlayedGame] = field(default_factory=dict)
    """Those that have been found in the folder, or played."""
    outdated: set[Pairing] = field(default_factory=set)
    """Those that were found, but as played by a program that has since changed."""

    def resume(self, pairings: Iterable[Pairing]) -> list[Pairing]:
        """Take what the folder has of these into `games`, and return the rest."""
        missing = []
        for pairing in pairings:
            if game := self._kept(pairing):
                self.games[pairing] = game
            else:
                missing.append(pairing)
        return missing

    def play(self, pairings: Iterable[Pairing], referees: RefereePool) -> Iterator[PlayedGame]:
        """Each game as it ends. Those that end while the pool is closing are only in `games`."""
        return referees.each(partial(self.play_one, pairing) for pairing in pairings)

    def _kept(self, pairing: Pairing) -> PlayedGame | None:
        """None unless these very programs played it, and its file is whole."""
        if self.folder is None:
            return None
        with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError, Refusal):
            file = msgspec.json.decode((self.folder / pairing.file).read_bytes(), type=_GameFile)
            if file.marking:
                is_current = file.marking.fingerprint == pairing.fingerprint
            else:
                is_current = all(each.digest in self.first_programs for each in pairing.entrants)
            if is_current:
                outcome = Outcome(file.winner, file.reason, file.detail)
                seconds = file.marking.seconds if file.marking else {}
                game = PlayedGame(pairing, file.moves, outcome, _faults_in(file, pairing), seconds)
                game.match()
                return game
            self.outdated.add(pairing)
        return None

    async def play_one(self, pairing: Pairing, referee: Referee) -> PlayedGame:
        started = datetime.now(UTC)
        return self.keep(await referee.play(pairing), started, referee.printed)

    def keep(
        self, game: PlayedGame, started: datetime, printed: Iterable[tuple[int, str]]
    ) -> PlayedGame:
        pairing, when = game.pairing, started.isoformat(timespec="seconds")
        if self.folder:
            path = self.folder / pairing.file
            if self.keeps_logs:
                _write_log(path.with_suffix(".log"), game, printed)
            record = Record(game.match(), pairing.players, id=new_id(), started=when)
            facts = _Marking(pairing.fingerprint, dict(game.faults), dict(game.seconds))
            marking = msgspec.to_builtins(facts)
            write_text(path, json.dumps(record.to_json() | {"marking": marking}) + "\n")
        self.games[pairing] = game
        return game


def _faults_in(file: _GameFile, pairing: Pairing) -> dict[int, Fault]:
    """A fault that was stored without its phrase has it in its detail, after the name."""
    faults = dict(file.marking.faults) if file.marking else {}
    for seat, entrant in enumerate(pairing.entrants):
        name = f"{entrant.player.name} "
        if (fault := faults.get(seat)) and not fault.phrase and fault.detail.startswith(name):
            faults[seat] = msgspec.structs.replace(fault, phrase=fault.detail.removeprefix(name))
    return faults


def _write_log(path: Path, game: PlayedGame, printed: Iterable[tuple[int, str]]) -> None:
    lines = [f"{game.pairing.start.rules.seats[seat]}: {line}" for seat, line in printed]
    for seat, fault in game.faults.items():
        lines += [f"{fault.detail}.", evidence(game, seat)]
    path.unlink(missing_ok=True)
    if lines:
        write_text(path, "\n".join(lines) + "\n")


def evidence(game: PlayedGame, seat: int) -> str:
    """A forfeit's position and traceback, and the command that repeats it."""
    fault, pairing = game.faults[seat], game.pairing
    lines = [fault.diagram, fault.trace]
    if not isinstance(player := pairing.entrants[seat].player, Computer):
        command = try_command(player, game.match(), fault.reason, fault.detail, pairing.seconds)
        lines.append(f"To repeat it: {command}")
    return "\n".join(filter(None, lines))
