"""What the games add up to for each student, and the gradebook's table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from core.arena.files import write_csv
from core.arena.scoreboard import mean_of, ranks
from core.bots.retry import try_command
from core.marking.ledger import Fault, Game
from core.marking.scheme import Scheme
from core.marking.students import Student
from core.model.match import Match
from core.model.players import Bot


class Played(NamedTuple):
    """A game, from one player's side."""

    game: Game
    seat: int

    @property
    def fault(self) -> Fault | None:
        return self.game.faults.get(self.seat)

    @property
    def points(self) -> float:
        return self.game.points(self.seat)

    @property
    def opponent(self) -> str:
        return self.game.bout.pairing.entrants[1 - self.seat].label

    @property
    def guesses(self) -> int | None:
        """That a code took, if it was broken."""
        return len(self.game.moves) if self.points else None


@dataclass(frozen=True)
class Mark:
    student: Student
    failure: Fault | None
    """Of a bot that could not be loaded."""
    played: Sequence[Played]
    """In the order of the scheme."""
    against: Mapping[str, float]
    games: int
    """That the points are out of."""
    rank: int = 0

    @property
    def loaded(self) -> bool:
        return bool(self.student.bot) and self.failure is None

    @property
    def points(self) -> float:
        return sum(self.against.values())

    @property
    def forfeits(self) -> list[Played]:
        return [each for each in self.played if each.fault]

    @property
    def guesses(self) -> list[int]:
        return [each.guesses for each in self.played if each.guesses]

    @property
    def problem(self) -> str | None:
        if self.failure:
            return f"The bot didn't load. {self.told(self.failure)}"
        if faults := [each.fault for each in self.played if each.fault]:
            return f"Forfeited {len(faults)} of {len(self.played)} games. {self.told(faults[0])}"
        return self.student.problem or None

    def told(self, fault: Fault) -> str:
        """As a sentence that has no need of the student's name."""
        name = f"{self.student.label} "
        detail = fault.detail.rstrip(".") + (f" ({fault.place})" if fault.place else "")
        return f"It {detail.removeprefix(name)}." if detail.startswith(name) else f"{detail}."

    def retry(self, scheme: Scheme, forfeit: Played | None, folder: Path = Path()) -> str:
        """The command that repeats a forfeit, or else the loading, with the hand-in in `folder`."""
        fault = forfeit.fault if forfeit else self.failure
        assert self.student.bot and fault
        match = forfeit.game.match() if forfeit else Match.start(scheme.rules)
        bot = Bot(folder / self.student.bot)
        return try_command(bot, match, fault.reason, fault.detail, scheme.seconds, scheme.megabytes)

    def to_json(self, scheme: Scheme) -> dict[str, Any]:
        student = self.student
        codes = {"solved": len(self.guesses), "mean": mean_of(self.guesses)}
        return {
            "name": student.name,
            "id": student.id,
            "loaded": self.loaded,
            "problem": self.problem,
            "rank": self.rank,
            "points": self.points,
            "games": self.games,
            "against": dict(self.against),
            **(codes if scheme.is_solo else {}),
            "forfeits": len(self.forfeits),
            "late": student.late,
            "bot": student.bot and student.bot.as_posix(),
            "notes": list(student.notes),
        }


def marks_for(
    scheme: Scheme,
    students: Sequence[Student],
    failures: Mapping[str, Fault],
    games: Iterable[Game],
) -> list[Mark]:
    """The best first. `failures` is by label."""
    played: dict[str, list[Played]] = defaultdict(list)
    for game in games:
        for seat, player in enumerate(game.bout.players):
            played[player.label].append(Played(game, seat))
    panel = [each.label for each in scheme.opponents]
    classmates = [each.label for each in students if each.label in played and scheme.round_robin]
    marks = []
    for student in students:
        own = played.get(student.label, [])
        rivals = panel + [label for label in classmates if label != student.label and own]
        against = dict.fromkeys(rivals, 0.0)
        if scheme.is_solo:
            against |= {it: sum(map(_race, own, played[it]), 0.0) for it in rivals}
        else:
            for each in own:
                against[each.opponent] += each.points
        games_played = scheme.games * len(rivals) if own else 0
        marks.append(Mark(student, failures.get(student.label), own, against, games_played))
    marks.sort(key=lambda mark: (-mark.points, not mark.loaded))
    shared = ranks([mark.points for mark in marks])
    return [replace(mark, rank=rank) for mark, rank in zip(marks, shared, strict=True)]


def _race(own: Played, other: Played) -> float:
    """On one code: a point for fewer guesses, and half for as many. Not breaking it scores none."""
    if own.guesses is None:
        return 0.0
    if own.guesses == other.guesses:
        return 0.5
    return float(other.guesses is None or own.guesses < other.guesses)


def write_gradebook(path: Path, scheme: Scheme, marks: Sequence[Mark], pages: Path) -> None:
    rows = []
    for mark in marks:
        row = mark.to_json(scheme)
        against, problem, notes = row.pop("against"), row.pop("problem"), row.pop("notes")
        versus = {f"vs {each.label}": against.pop(each.label) for each in scheme.opponents}
        versus |= {"vs class": sum(against.values(), 0.0)} if scheme.round_robin else {}
        page = (pages / f"{mark.student.folder.name}.html").as_posix()
        row |= versus | {"problem": problem, "notes": " ".join(notes), "page": page}
        rows.append({name: cell if name == "id" else _cell(cell) for name, cell in row.items()})
    write_csv(path, list(rows[0]), (list(row.values()) for row in rows))


def _cell(value: object) -> object:
    """A spreadsheet takes text that starts with an apostrophe as text, whatever follows."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and value:
        looks_like_words = value[0].isalpha() and value.lower() not in ("true", "false")
        return value if looks_like_words else f"'{value}"
    return value
