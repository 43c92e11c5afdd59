"""The marking scheme: what every student is asked, and what each part is worth."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from random import Random

from msgspec import Struct

from core.arena.entrants import Entrant, entrant_from
from core.arena.pairing import MOST_GAMES, Pairing, is_solo, opened
from core.bots.meter import MARKING_SECONDS
from core.bots.seating import Programs
from core.bots.syllabus import Skill, SkillPosition, Syllabus
from core.marking.students import Student, slug, unique
from core.model.game import BadOption, Position, Rules, require_range
from core.model.match import Match
from core.model.text import listed, quoted
from core.spec import GameSpec

USUAL_SECONDS, USUAL_MEGABYTES = MARKING_SECONDS, 512
ALLOWED_SECONDS = 12 * 60
MOST_POSITIONS = 100
ANSWERS = "answers.jsonl"
_MOST_WEIGHT = 1_000_000
_NO_SYLLABUS = Syllabus((), 0, ("computer:1", "computer:2", "computer:3"), 2)


class Weights(Struct, frozen=True, forbid_unknown_fields=True):
    """What the parts of a mark are worth. Only the ratios matter, and 0 leaves a part out."""

    games: float = 50
    skills: float = 50
    themes: dict[str, float] = {}
    """Within the skills. A theme that isn't named has 1."""


@dataclass(frozen=True)
class Scheme:
    spec: GameSpec
    rules: Rules
    against: tuple[Entrant, ...]
    round_robin: bool
    games: int
    """Against each opponent."""
    seconds: float
    megabytes: int
    seed: int
    confined: bool = True
    positions: int = 0
    """For each theme."""
    weights: Weights = field(default_factory=Weights)
    _starts: dict[str, Match] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        weights, themes = self.weights, [each.theme for each in self.syllabus.skills]
        require_range("The number of positions", self.positions, range(MOST_POSITIONS + 1))
        for theme in weights.themes:
            if theme not in themes:
                known = f"They are {listed(themes)}." if themes else "It has none."
                raise BadOption(f"{quoted(theme)} is no theme of this game and options. {known}")
        for weight in (weights.games, weights.skills, *weights.themes.values()):
            if not 0 <= weight <= _MOST_WEIGHT:
                raise BadOption(f"A weight must be from 0 to {_MOST_WEIGHT:,}, not {weight:g}.")
        if not weights.games and not self.skills:
            raise BadOption("Nothing would count: give the games or some skill a weight.")

    @cached_property
    def syllabus(self) -> Syllabus:
        return _syllabus(self.spec, self.rules)

    @cached_property
    def skills(self) -> dict[Skill, float]:
        """Those that count, each with its weight among them."""
        if not self.positions or not self.weights.skills:
            return {}
        weighed = ((each, self.weights.themes.get(each.theme, 1)) for each in self.syllabus.skills)
        return {skill: weight for skill, weight in weighed if weight}

    @property
    def allowance(self) -> float:
        """A bot's seconds in all. There are more if it has more time, games or positions."""
        usual, opponents = self.syllabus, len(self.against) / len(self.syllabus.opponents)
        games = self.games / usual.games * (1 if self.is_solo else opponents)
        size = max(1, games, self.positions / max(1, usual.positions))
        return ALLOWED_SECONDS * size * max(1, self.seconds / USUAL_SECONDS)

    @property
    def programs(self) -> Programs[Position]:
        assert self.spec.programs
        return self.spec.programs()

    @cached_property
    def is_solo(self) -> bool:
        return is_solo(self.rules)

    @cached_property
    def _slugs(self) -> dict[Entrant, str]:
        slugs = unique([slug(each.label) for each in self.against], "-")
        return dict(zip(self.against, slugs, strict=True))

    @cached_property
    def questions(self) -> dict[Skill, list[SkillPosition]]:
        """The same for every student. A small game may have too few for a theme, or none."""
        drawn = {skill: self._drawn(skill) for skill in self.skills}
        return {skill: questions for skill, questions in drawn.items() if questions}

    def worths(self, asked: Collection[Skill]) -> tuple[float, dict[Skill, float]]:
        """How the 100 marks are shared between the games and the skills that were asked."""
        games, total = self.weights.games, sum(self.skills[each] for each in asked)
        games = 100 * games / (games + self.weights.skills) if asked else 100
        return games, {each: (100 - games) * self.skills[each] / total for each in asked}

    def own_questions(self, student: Student) -> dict[Pairing, tuple[Skill, SkillPosition]]:
        asked, file = {}, f"{student.slug}/{ANSWERS}"
        for skill, questions in self.questions.items():
            for number, question in enumerate(questions, 1):
                limits = self.seconds, number, file, self.megabytes
                pairing = Pairing(
                    (student.entrant,), question.match, *limits, repeatable=True, is_question=True
                )
                asked[pairing] = skill, question
        return asked

    def own_games(self, student: Student) -> Iterator[Pairing]:
        """Those that don't depend on who else is in the class."""
        if self.is_solo:
            yield from self._series((student.entrant,), f"{student.slug}/code")
            return
        for rival, name in self._slugs.items():
            yield from self._series((student.entrant, rival), f"{student.slug}/{name}", rival.label)

    def shared_games(self, students: Sequence[Student]) -> Iterator[Pairing]:
        """The opponents' own games in Mastermind, or else the round robin, if there is one."""
        if self.is_solo:
            for rival, name in self._slugs.items():
                yield from self._series((rival,), f"_opponents/{name}")
        elif self.round_robin:
            if (total := self.games * len(students) * (len(students) - 1) // 2) > MOST_GAMES:
                raise BadOption(f"A round robin has at most {MOST_GAMES:,} games, not {total:,}.")
            for one, other in combinations(students, 2):
                stem = f"_class/{one.slug}_{other.slug}"
                yield from self._series((one.entrant, other.entrant), stem)

    def _series(
        self, players: tuple[Entrant, ...], stem: str, rival: str = ""
    ) -> Iterator[Pairing]:
        """In a duel, each opening is played twice, with the seats exchanged."""
        for number in range(1, self.games + 1):
            round_, is_return = divmod(number - 1, len(players))
            seated = players[::-1] if is_return else players
            start, file = self._start(f"{self.seed} {rival} {round_}"), f"{stem}-{number}.json"
            yield Pairing(
                seated, start, self.seconds, number, file, self.megabytes, repeatable=True
            )

    def _drawn(self, skill: Skill) -> list[SkillPosition]:
        """No two look the same to a bot. All their moves are given, so that none is its own."""
        drawn: dict[str, SkillPosition] = {}
        for question in skill.draw(Random(f"{self.seed} {skill.theme}")):
            match = question.match
            match = replace(match, given=len(match.moves) - match.setup_length)
            seen = repr(self.programs.bots.arguments(match.position))
            drawn.setdefault(seen, question._replace(match=match))
            if len(drawn) == self.positions:
                break
        return list(drawn.values())

    def _start(self, key: str) -> Match:
        """The same for every student."""
        if key not in self._starts:
            rng = Random(key)
            opening = self.programs.random_opening(self.rules.start(0), rng)
            self._starts[key] = opened(self.rules, rng.getrandbits(20), opening)
        return self._starts[key]


def usual_scheme(spec: GameSpec, rules: Rules, against: Sequence[str] = ()) -> Scheme:
    """The defaults, but for any opponents that are named."""
    syllabus = _syllabus(spec, rules)
    entrants = (entrant_from(each, spec, rules) for each in against or syllabus.opponents)
    opponents = tuple({each.label: each for each in entrants}.values())
    limits = USUAL_SECONDS, USUAL_MEGABYTES
    return Scheme(
        spec, rules, opponents, False, syllabus.games, *limits, 0, positions=syllabus.positions
    )


def _syllabus(spec: GameSpec, rules: Rules) -> Syllabus:
    return spec.syllabus(rules) if spec.syllabus else _NO_SYLLABUS
