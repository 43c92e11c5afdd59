"""The marking scheme: which games every student plays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from random import Random

from core.arena.entrants import Entrant
from core.arena.pairing import MOST_GAMES, Pairing, is_solo, opened
from core.bots.seating import Programs
from core.marking.students import Student, slug, unique
from core.model.game import BadOption, Position, Rules
from core.model.match import Match
from core.spec import GameSpec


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
    _starts: dict[str, Match] = field(default_factory=dict, init=False)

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

    def _start(self, key: str) -> Match:
        """The same for every student."""
        if key not in self._starts:
            rng = Random(key)
            opening = self.programs.random_opening(self.rules.start(0), rng)
            self._starts[key] = opened(self.rules, rng.getrandbits(20), opening)
        return self._starts[key]
