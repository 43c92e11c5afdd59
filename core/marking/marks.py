"""What the games add up to for each student, and the gradebook's table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET, Struct, UnsetType, to_builtins

from core.arena.files import write_csv
from core.arena.pairing import Fault, PlayedGame
from core.arena.scoreboard import mean_of, ranks
from core.bots.own_files import needs_hand_in
from core.bots.retry import try_command
from core.marking.folder import PAGES
from core.marking.scheme import Scheme
from core.marking.students import Student
from core.model.match import Match
from core.model.players import Bot


class OwnGame(NamedTuple):
    """A game, from one player's side."""

    game: PlayedGame
    seat: int

    @property
    def fault(self) -> Fault | None:
        return self.game.faults.get(self.seat)

    @property
    def points(self) -> float:
        return self.game.points(self.seat)

    @property
    def opponent(self) -> str:
        return self.game.pairing.players[1 - self.seat]

    @property
    def guesses(self) -> int | None:
        """How many the code took, or None if it wasn't broken."""
        return len(self.game.moves) if self.points else None


class StudentRow(Struct, kw_only=True):
    """What `--json` and the gradebook say of a student."""

    name: str
    id: str | None
    loaded: bool
    problem: str | None
    rank: int
    points: float
    games: int
    against: Mapping[str, float]
    solved: int | UnsetType
    mean: float | UnsetType | None
    forfeits: int
    late: bool
    bot: str | None
    notes: Sequence[str]


@dataclass(frozen=True)
class StudentMark:
    student: Student
    failure: Fault | None
    """Why the bot couldn't be loaded."""
    played: Sequence[OwnGame]
    """In the order of the scheme."""
    against: Mapping[str, float]
    games: int
    """What the points are out of."""
    rank: int = 0

    @property
    def loaded(self) -> bool:
        return bool(self.student.bot) and self.failure is None

    @property
    def points(self) -> float:
        return sum(self.against.values())

    @property
    def page(self) -> str:
        """Within the folder of results."""
        return f"{PAGES}/{self.student.slug}.html"

    @property
    def forfeits(self) -> list[OwnGame]:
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
        """For the student, as in "It crashed with KeyError (bot.py, line 3)."."""
        what = f"It {fault.phrase}" if fault.phrase else fault.detail
        return f"{what} ({fault.place})." if fault.place else f"{what}."

    def retry(self, scheme: Scheme, forfeit: OwnGame | None, folder: Path = Path()) -> str:
        """The command that repeats a forfeit, or else the loading, with the hand-in in `folder`."""
        fault = forfeit.fault if forfeit else self.failure
        assert self.student.bot and fault
        match = forfeit.game.match() if forfeit else Match.start(scheme.rules)
        bot = Bot(folder / self.student.bot)
        limits = scheme.seconds, scheme.megabytes
        hand_in = self.hand_in(scheme, folder)
        return try_command(bot, match, fault.reason, fault.detail, *limits, hand_in)

    def hand_in(self, scheme: Scheme, folder: Path = Path()) -> Path | None:
        """`folder`, if `parlour try` has to be told that all of it is the bot's own."""
        assert self.student.bot
        bot = self.student.folder / self.student.bot
        language = scheme.programs.bots.language_of(bot)
        return folder if needs_hand_in(self.student.folder, bot, language) else None

    def row(self, scheme: Scheme) -> StudentRow:
        student = self.student
        return StudentRow(
            name=student.name,
            id=student.id,
            loaded=self.loaded,
            problem=self.problem,
            rank=self.rank,
            points=self.points,
            games=self.games,
            against=self.against,
            solved=len(self.guesses) if scheme.is_solo else UNSET,
            mean=mean_of(self.guesses) if scheme.is_solo else UNSET,
            forfeits=len(self.forfeits),
            late=student.late,
            bot=student.bot.as_posix() if student.bot else None,
            notes=student.notes,
        )


def marks_for(
    scheme: Scheme,
    students: Sequence[Student],
    failures: Mapping[str, Fault],
    games: Iterable[PlayedGame],
) -> list[StudentMark]:
    """The best first. `failures` is by label."""
    played: dict[str, list[OwnGame]] = defaultdict(list)
    for game in games:
        for seat, player in enumerate(game.pairing.entrants):
            played[player.label].append(OwnGame(game, seat))
    opponents = [each.label for each in scheme.against]
    classmates = [each.label for each in students if each.label in played and scheme.round_robin]
    marks = []
    for student in students:
        own = played.get(student.label, [])
        rivals = opponents + [label for label in classmates if label != student.label and own]
        against = dict.fromkeys(rivals, 0.0)
        if scheme.is_solo:
            against |= {it: sum(map(_race, own, played[it]), 0.0) for it in rivals}
        else:
            for each in own:
                against[each.opponent] += each.points
        games_played = scheme.games * len(rivals) if own else 0
        marks.append(StudentMark(student, failures.get(student.label), own, against, games_played))
    marks.sort(key=lambda mark: (-mark.points, not mark.loaded))
    shared = ranks([mark.points for mark in marks])
    return [replace(mark, rank=rank) for mark, rank in zip(marks, shared, strict=True)]


def _race(own: OwnGame, other: OwnGame) -> float:
    """On one code: a point for fewer guesses, and half for as many. Not breaking it scores none."""
    if own.guesses is None:
        return 0.0
    if own.guesses == other.guesses:
        return 0.5
    return float(other.guesses is None or own.guesses < other.guesses)


def write_gradebook(path: Path, scheme: Scheme, marks: Sequence[StudentMark]) -> None:
    rows = []
    for mark in marks:
        row = to_builtins(mark.row(scheme))
        against, problem, notes = row.pop("against"), row.pop("problem"), row.pop("notes")
        versus = {f"vs {each.label}": against.pop(each.label) for each in scheme.against}
        versus |= {"vs class": sum(against.values(), 0.0)} if scheme.round_robin else {}
        row |= versus | {"problem": problem, "notes": " ".join(notes), "page": mark.page}
        rows.append({name: cell if name == "id" else _cell(cell) for name, cell in row.items()})
    write_csv(path, list(rows[0]), (list(row.values()) for row in rows))


def _cell(value: object) -> object:
    """An apostrophe in front stops a spreadsheet from reading text as a number or a formula."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and value:
        looks_like_words = value[0].isalpha() and value.lower() not in ("true", "false")
        return value if looks_like_words else f"'{value}"
    return value
