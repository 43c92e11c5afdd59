"""What the games and the answers add up to for each student, and the gradebook's table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from msgspec import UNSET, Struct, UnsetType, to_builtins

from core.arena.files import write_csv
from core.arena.pairing import Answer, Fault, PlayedGame
from core.arena.rota import NOT_ASKED, NOT_REACHED, round_of, was_asked
from core.arena.scoreboard import mean_of, ranks
from core.bots.own_files import needs_hand_in
from core.bots.retry import try_command
from core.bots.syllabus import Skill, SkillPosition
from core.marking.folder import PAGES
from core.marking.margin import Scores, margin_of
from core.marking.scheme import Scheme
from core.marking.students import Student
from core.model.match import Match
from core.model.players import Bot
from core.model.text import counted, listed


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


class OwnAnswer(NamedTuple):
    skill: Skill
    question: SkillPosition
    answer: Answer

    @property
    def is_right(self) -> bool:
        return self.answer.move is not None and self.question.is_right(self.answer.move)


class Part(NamedTuple):
    """The games, or one skill."""

    worth: float
    """Its share of the 100 marks."""
    score: float
    of: int

    @property
    def earned(self) -> float:
        return self.worth * self.score / self.of if self.of else 0.0


class SkillCount(Struct):
    solved: int
    of: int


class StudentRow(Struct, kw_only=True):
    """What `--json` and the gradebook say of a student."""

    name: str
    id: str | None
    mark: float
    margin: float
    loaded: bool
    problem: str | None
    rank: int
    points: float
    games: int
    against: Mapping[str, float]
    skills: Mapping[str, SkillCount]
    solved: int | UnsetType
    mean: float | UnsetType | None
    forfeits: int
    late: bool
    bot: str | None
    notes: Sequence[str]
    similar: Sequence[str]


@dataclass(frozen=True)
class StudentMark:
    student: Student
    failure: Fault | None
    """Why the bot couldn't be loaded."""
    played: Sequence[OwnGame]
    """In the order of the scheme."""
    against: Mapping[str, float]
    games_with: Counter[str]
    """What each of those is out of."""
    games_worth: float
    skills: Mapping[Skill, Part]
    missed: Sequence[OwnAnswer]
    margin: float
    """Half of the mark's 95% interval."""
    rank: int = 0
    """By the games alone."""
    left_out: int = 0
    """The games and positions that don't count, as its time in all had run out."""

    @property
    def games(self) -> int:
        return self.games_with.total()

    @property
    def games_part(self) -> Part:
        return Part(self.games_worth, self.points, self.games)

    @property
    def asked(self) -> int:
        """How many positions."""
        return sum(part.of for part in self.skills.values())

    @property
    def solved(self) -> int:
        return int(sum(part.score for part in self.skills.values()))

    @property
    def mark(self) -> float:
        """To a tenth. Halves are common, and go up, where `round` would take 81.25 down."""
        earned = sum(part.earned for part in (self.games_part, *self.skills.values()))
        return floor(round(10 * earned, 6) + 0.5) / 10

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
        """Those that it was there for."""
        return [each for each in self.played if each.fault and was_asked(each.fault)]

    @property
    def forfeit_count(self) -> int:
        return sum(each.fault is not None for each in self.played)

    @property
    def guesses(self) -> list[int]:
        return [each.guesses for each in self.played if each.guesses]

    @property
    def problem(self) -> str | None:
        if self.failure:
            return f"The bot didn't load. {self.told(self.failure)}"
        if dropped := self._why_dropped():
            return dropped
        if faults := [each.fault for each in self.played if each.fault]:
            return f"Forfeited {len(faults)} of {len(self.played)} games. {self.told(faults[0])}"
        if faults := [each.answer.fault for each in self.missed if each.answer.fault]:
            what = f"Gave no legal move in {len(faults)} of {self.asked} positions."
            return f"{what} {self.told(faults[0])}"
        return self.student.problem or None

    def _why_dropped(self) -> str:
        games = [each.fault for each in self.played if each.fault]
        positions = [each.answer.fault for each in self.missed if each.answer.fault]
        lost = [sum(not was_asked(fault) for fault in kind) for kind in (games, positions)]
        if not any(lost):
            return ""
        rest = [counted(*each) for each in zip(lost, ("game", "position"), strict=True) if each[0]]
        if any(each.phrase == NOT_REACHED for each in games + positions):
            return f"It {NOT_REACHED} before its first round ended, which lost it {listed(rest)}."
        late = (each for each in games + positions if each.reason == "timeout" and was_asked(each))
        return f"It {NOT_ASKED}, which lost it {listed(rest)}. {self.told(next(late))}"

    @property
    def notes(self) -> list[str]:
        cut = (
            f"It used up the time that one bot may have in all, so {self.left_out:,} of its games"
            " and positions were left out. The mark comes from the others."
        )
        return [*self.student.notes, *([cut] if self.left_out else [])]

    def told(self, fault: Fault) -> str:
        """For the student, as in "It crashed with KeyError (bot.py, line 3)."."""
        what = f"It {fault.phrase}" if fault.phrase else fault.detail
        return f"{what} ({fault.place})." if fault.place else f"{what}."

    def retry(self, scheme: Scheme, forfeit: OwnGame | None, folder: Path = Path()) -> str:
        """The command that repeats a forfeit, or else the loading, with the hand-in in `folder`."""
        fault = forfeit.fault if forfeit else self.failure
        match = forfeit.game.match() if forfeit else Match.start(scheme.rules)
        return self.ask_again(scheme, match, fault, folder)

    def ask_again(
        self, scheme: Scheme, match: Match, fault: Fault | None, folder: Path = Path()
    ) -> str:
        assert self.student.bot
        bot, limits = Bot(folder / self.student.bot), (scheme.seconds, scheme.megabytes)
        cause = (fault.reason, fault.detail) if fault else ("", "")
        return try_command(bot, match, *cause, *limits, self.hand_in(scheme, folder))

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
            mark=self.mark,
            margin=self.margin,
            loaded=self.loaded,
            problem=self.problem,
            rank=self.rank,
            points=self.points,
            games=self.games,
            against=self.against,
            skills={
                skill.theme: SkillCount(int(part.score), part.of)
                for skill, part in self.skills.items()
            },
            solved=len(self.guesses) if scheme.is_solo else UNSET,
            mean=mean_of(self.guesses) if scheme.is_solo else UNSET,
            forfeits=self.forfeit_count,
            late=student.late,
            bot=student.bot.as_posix() if student.bot else None,
            notes=self.notes,
            similar=student.similar,
        )


def marks_for(
    scheme: Scheme,
    students: Sequence[Student],
    failures: Mapping[str, Fault],
    games: Iterable[PlayedGame],
    answers: Mapping[str, Sequence[OwnAnswer]],
) -> list[StudentMark]:
    """In order of rank, and then of mark. `failures` and `answers` are by label."""
    played: dict[str, list[OwnGame]] = defaultdict(list)
    for game in games:
        for seat, player in enumerate(game.pairing.entrants):
            played[player.label].append(OwnGame(game, seat))
    marks = [
        _mark_of(scheme, each, failures.get(each.label), played, answers.get(each.label))
        for each in students
    ]
    marks.sort(key=lambda mark: (-_share_of_points(mark), not mark.loaded, -mark.mark))
    shared = ranks(list(map(_share_of_points, marks)))
    return [replace(mark, rank=rank) for mark, rank in zip(marks, shared, strict=True)]


def _share_of_points(mark: StudentMark) -> float:
    return mark.points / (mark.games or 1)


class _Scored(NamedTuple):
    """The points from one game."""

    rival: str
    points: float
    luck: tuple[str, int]
    """Games that share this began alike, and so count as one in the margin."""


def _mark_of(
    scheme: Scheme,
    student: Student,
    failure: Fault | None,
    played: Mapping[str, Sequence[OwnGame]],
    answers: Sequence[OwnAnswer] | None,
) -> StudentMark:
    """A bot that didn't load has no `answers`. Its mark is 0, and there is no chance in that."""
    own = played.get(student.label, [])
    scored = list(_scored(scheme, own, played))
    against = dict.fromkeys((each.label for each in scheme.against), 0.0)
    for each in scored:
        against[each.rival] = against.get(each.rival, 0.0) + each.points
    results: dict[Skill, list[bool]] = defaultdict(list)
    missed = []
    for answer in answers or ():
        results[answer.skill].append(is_right := answer.is_right)
        missed += [] if is_right else [answer]
    if answers is None:
        results = {skill: [False] * len(asked) for skill, asked in scheme.questions.items()}
    games_worth, worths = scheme.worths(results)
    skills = {it: Part(worths[it], sum(rights), len(rights)) for it, rights in results.items()}
    by_skill = [Scores(worths[skill], rights) for skill, rights in results.items()]
    margin = 0.0 if answers is None else margin_of(_samples(scheme, scored, games_worth) + by_skill)
    return StudentMark(
        student,
        failure,
        own,
        against,
        Counter(each.rival for each in scored),
        games_worth,
        skills,
        missed,
        ceil(10 * margin) / 10,
    )


def _scored(
    scheme: Scheme, own: Sequence[OwnGame], played: Mapping[str, Sequence[OwnGame]]
) -> Iterator[_Scored]:
    if not scheme.is_solo:
        for each in own:
            opening = round_of(each.game.pairing)
            yield _Scored(each.opponent, each.points, (each.opponent, opening))
        return
    for rival in played if scheme.round_robin else [each.label for each in scheme.against]:
        theirs = {each.game.pairing.number: each for each in played.get(rival, ())}
        for each in own:
            if (other := theirs.get(code := each.game.pairing.number)) and other is not each:
                yield _Scored(rival, _race(each, other), ("", code))


def _samples(scheme: Scheme, scored: Sequence[_Scored], worth: float) -> list[Scores]:
    """One for each opponent, and one for all the codes or all the classmates."""
    opponents = {each.label for each in scheme.against}
    groups: dict[str, dict[object, list[float]]] = defaultdict(lambda: defaultdict(list))
    for each in scored:
        rival, _ = each.luck
        groups[rival if rival in opponents else ""][each.luck].append(each.points)
    return [
        Scores(worth * sum(map(len, alike)) / len(scored), list(map(fmean, alike)))
        for alike in (group.values() for group in groups.values())
    ]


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
        solved = {skill.theme: part.score for skill, part in mark.skills.items()}
        del row["skills"]
        row["similar"] = "; ".join(mark.student.similar)
        row |= versus
        row |= {f"skill {each.theme}": solved.get(each.theme, 0) for each in scheme.questions}
        row |= {"problem": problem, "notes": " ".join(notes), "page": mark.page}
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
