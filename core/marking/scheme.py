"""The marking scheme: which games every student plays."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any

from core.arena.entrants import Confinement, Entrant
from core.arena.plan import HOUSE, MOST_GAMES, Pairing, drawn_opening, is_solo, opened
from core.bots.commands import find_command
from core.bots.seating import Programs
from core.marking.students import Student, slug, unique
from core.model.game import BadOption, Rules
from core.model.match import Match
from core.model.players import Bot, Brain
from core.model.record import options_json
from core.spec import GameSpec


@dataclass(frozen=True)
class Contestant:
    """A student's bot, or one of the opponents."""

    entrant: Entrant
    slug: str
    digest: str
    """Changes when the program does."""

    @property
    def label(self) -> str:
        return self.entrant.label


@dataclass(frozen=True)
class Bout:
    """One game to be played."""

    players: tuple[Contestant, ...]
    """By seat. A code is broken by one alone."""
    number: int
    """From 1, among the games of these players."""
    pairing: Pairing
    file: Path
    """Within the folder of games."""
    fingerprint: str
    """Of all that the game depends on."""


@dataclass(frozen=True)
class Scheme:
    spec: GameSpec[Any]
    rules: Rules
    against: tuple[Entrant, ...]
    round_robin: bool
    games: int
    """Against each opponent."""
    seconds: float
    megabytes: int
    seed: int

    @property
    def programs(self) -> Programs[Any]:
        assert self.spec.programs
        return self.spec.programs()

    @cached_property
    def is_solo(self) -> bool:
        return is_solo(self.rules)

    @cached_property
    def opponents(self) -> list[Contestant]:
        slugs = unique([slug(each.label) for each in self.against], "-")
        return list(map(Contestant, self.against, slugs, map(_digest_of, self.against)))

    def contestant(self, student: Student) -> Contestant:
        assert student.bot
        bot = Bot(student.folder / student.bot, author=student.label)
        entrant = Entrant(student.label, bot, Confinement(student.folder, self.megabytes))
        return Contestant(entrant, student.folder.name, student.digest)

    def loading(self, player: Contestant) -> Pairing:
        return Pairing((player.entrant, HOUSE), Match.start(self.rules), self.seconds)

    def own_bouts(self, student: Contestant) -> list[Bout]:
        """Those that don't depend on who else is in the class."""
        folder = Path(student.slug)
        if self.is_solo:
            return list(self._bouts((student,), folder / "code"))
        duels = (self._bouts((student, it), folder / it.slug, it.label) for it in self.opponents)
        return [bout for bouts in duels for bout in bouts]

    def shared_bouts(self, students: Sequence[Contestant]) -> Iterator[Bout]:
        """The opponents' tries at the codes, or else any round robin."""
        if self.is_solo:
            for opponent in self.opponents:
                yield from self._bouts((opponent,), Path("_opponents", opponent.slug))
        elif self.round_robin:
            if (total := self.games * len(students) * (len(students) - 1) // 2) > MOST_GAMES:
                raise BadOption(f"A round robin has at most {MOST_GAMES:,} games, not {total:,}.")
            for one, other in combinations(students, 2):
                yield from self._bouts((one, other), Path("_class", f"{one.slug}_{other.slug}"))

    def _bouts(self, players: tuple[Contestant, ...], stem: Path, draw: str = "") -> Iterator[Bout]:
        """In a duel, each opening is played twice, with the seats exchanged."""
        for game in range(self.games):
            round_, is_return = divmod(game, len(players))
            seated = players[::-1] if is_return else players
            first, second, *_ = (*(each.entrant for each in seated), HOUSE)
            start = self._start(draw, round_)
            pairing = Pairing((first, second), start, self.seconds, repeatable=True)
            file = stem.with_name(f"{stem.name}-{game + 1}.json")
            yield Bout(seated, game + 1, pairing, file, self._fingerprint(seated, start))

    @cached_property
    def _starts(self) -> dict[str, Match]:
        return {}

    def _start(self, draw: str, round_: int) -> Match:
        """The same for every student."""
        if (key := f"{self.seed} {draw} {round_}") not in self._starts:
            rng = Random(key)
            opening = drawn_opening(self.spec, self.rules, rng)
            self._starts[key] = opened(self.rules, rng.getrandbits(20), opening)
        return self._starts[key]

    def _fingerprint(self, players: Sequence[Contestant], start: Match) -> str:
        programs = [(each.label, each.digest) for each in players]
        game = self.rules.name, options_json(self.rules), start.seed, start.moves
        facts = json.dumps([programs, game, self.seconds, self.megabytes])
        return hashlib.sha256(facts.encode()).hexdigest()[:32]


def _digest_of(opponent: Entrant) -> str:
    """Of the files that it names."""
    player, digest = opponent.player, hashlib.sha256()
    if isinstance(player, Bot):
        words = [str(player.path)]
    elif isinstance(player, Brain):
        words = find_command(player.command).words
    else:
        return version("parlour")
    for word in filter(os.path.isfile, words):
        with Path(word).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
