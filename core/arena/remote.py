"""Has an arena's games refereed on other machines, and keeps their results on this one."""

import asyncio
import os
import re
import tempfile
from collections.abc import AsyncIterator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock, Timeout
from msgspec import structs

from core.arena.entrants import Entrant, digest_of
from core.arena.pairing import Pairing, PlayedGame
from core.arena.plan import ArenaPlan
from core.arena.referee import Referee, RefereePool
from core.arena.schedule import Schedule
from core.bots import confinement
from core.bots.commands import located
from core.bots.own_files import own_files
from core.bots.workspace import MOST_FILES
from core.model.game import Refusal
from core.model.players import Bot, Brain
from core.system import cores, private_temporary_folder, usable_cores

MOST_MEGABYTES_SENT = 100
_AHEAD = 1000
"""Games to hand out at once: enough for any cluster, and few enough for its scheduler."""
_GLANCE_SECONDS = 0.05
_SECONDS_TO_OUTLIVE = 2
_ENDED_FROM_OUTSIDE = re.compile("by a signal|status 143")  # Java turns SIGTERM into a status.


class _Refereed(NamedTuple):
    game: PlayedGame
    started: datetime
    printed: list[tuple[int, str]]


def play_remotely(
    pairings: Iterable[Pairing], schedule: Schedule, games: "RemoteGames", executor: Executor
) -> Iterator[PlayedGame]:
    """Each game as it ends."""
    waiting = iter(pairings)
    running: dict[Future[_Refereed], Pairing] = {}
    while True:
        # A few at a time, so that the first results needn't wait until all have been sent.
        for pairing in islice(waiting, min(50, _AHEAD - len(running))):
            seats = list(map(games.entrants.index, pairing.entrants))
            running[executor.submit(games, replace(pairing, entrants=()), seats)] = pairing
        if not running:
            return
        ended, _ = wait(running, _GLANCE_SECONDS, FIRST_COMPLETED)
        for job in sorted(ended, key=lambda job: running[job].number):
            game, started, printed = job.result()
            yield schedule.keep(replace(game, pairing=running.pop(job)), started, printed)


class _BotFiles(NamedTuple):
    root: str
    """The top of the bot's source tree, where it came from. The other paths are within it."""
    bot: str
    contents: dict[str, bytes]


class RemoteGames(AbstractContextManager["RemoteGames"]):
    """All that a worker needs to referee a plan's games. There it is entered, and then called."""

    def __init__(self, plan: ArenaPlan, *, confined: bool) -> None:
        self._spec, self._confined = plan.spec, confined
        self.entrants = list(plan.entrants)
        self._files: dict[int, _BotFiles] = {}
        self._room = MOST_MEGABYTES_SENT << 20
        self._programs = [located(each.player) for each in self.entrants]
        for number, entrant in enumerate(self.entrants):
            if isinstance(entrant.player, Bot):
                self._files[number] = self._packed(entrant, entrant.player)

    def _packed(self, entrant: Entrant, bot: Bot) -> _BotFiles:
        assert self._spec.programs
        language = self._spec.programs().bots.language_of(bot.path)
        files = own_files(bot.path, language, entrant.rivals, with_other_bots=not self._confined)
        root, contents = language.root_of(files[0]), {}
        for file in files:
            with suppress(OSError):  # The bot will miss it there, as it would here.
                self._room -= file.stat().st_size
                if self._room < 0 or len(files) > MOST_FILES:
                    raise Refusal(
                        f"{entrant.label} is too large to send. A cluster takes {MOST_FILES:,}"
                        f" files for a bot, and {MOST_MEGABYTES_SENT} MB for all of them."
                    )
                contents[file.relative_to(root).as_posix()] = file.read_bytes()
        return _BotFiles(f"{root}{os.sep}", files[0].relative_to(root).as_posix(), contents)

    def __enter__(self) -> Self:
        """Refuses if a player would forfeit for something that this machine lacks."""
        if self._files and self._confined and (reason := confinement.obstacle()):
            raise Refusal(f"It can't confine bots: {reason}. Add --unconfined if you trust them.")
        self._idle: list[RefereePool] = []
        self._is_open = True
        with ExitStack() as leaving:
            folder = leaving.enter_context(tempfile.TemporaryDirectory(prefix="parlour-"))
            self._folder = Path(folder).resolve()
            self.entrants = [self._unpacked(number) for number in range(len(self.entrants))]
            self._leaving = leaving.pop_all()
        return self

    def _unpacked(self, number: int) -> Entrant:
        entrant, player = self.entrants[number], self._programs[number]
        if isinstance(player, Brain):
            if digest_of(player, self._spec) != entrant.digest:
                raise Refusal(f"Its copy of {player} differs from the one here.")
            return replace(entrant, player=player)
        if isinstance(player, Bot):
            assert self._spec.programs
            self._spec.programs().bots.language_of(player.path).require_tools()
            root, files = self._folder / str(number), self._files[number]
            for name, content in files.contents.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(content)
            return replace(entrant, player=replace(player, path=root / files.bot), rivals=())
        return entrant

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        self._leaving.close()

    def __call__(self, pairing: Pairing, seats: list[int]) -> _Refereed:
        """Several threads may call at once, and each gets a referee to itself."""
        try:
            pool = self._idle.pop()
        except IndexError:
            pool = RefereePool(self._spec, 1, confined=self._confined)
            self._leaving.enter_context(closing(pool))
            if not self._is_open:
                self._leaving.close()
        try:
            return next(pool.each([partial(self._play, pairing, seats)]))
        finally:
            self._idle.append(pool)

    async def _play(self, pairing: Pairing, seats: list[int], referee: Referee) -> _Refereed:
        seated = replace(pairing, entrants=tuple(self.entrants[number] for number in seats))
        async with _core_to_itself():
            await referee.warm_up(seated)
            started = datetime.now(UTC)
            game = await referee.play(seated)
        if any(_ENDED_FROM_OUTSIDE.search(fault.phrase) for fault in game.faults.values()):
            # A machine that shuts down may end a player just before its worker. Then this forfeit
            # is lost with the worker, and the game is played again.
            await asyncio.sleep(_SECONDS_TO_OUTLIVE)

        def as_at_home(text: str) -> str:
            for number in self._files.keys() & seats:
                text = text.replace(
                    f"{self._folder / str(number)}{os.sep}", self._files[number].root
                )
            return text

        faults = {
            seat: type(fault)(*map(as_at_home, structs.astuple(fault)))
            for seat, fault in game.faults.items()
        }
        printed = [(seat, as_at_home(line)) for seat, line in referee.printed]
        return _Refereed(replace(game, pairing=pairing, faults=faults), started, printed)


@asynccontextmanager
async def _core_to_itself() -> AsyncIterator[None]:
    """However many workers and threads share a machine, it plays only one game for each core."""
    folder = private_temporary_folder("parlour-cores")
    with ExitStack() as held:
        # Without a queue, whoever has just finished a game would always be the first to ask.
        with await _first_free([folder / "queue"]):
            core = await _first_free([folder / str(each) for each in cores()[: usable_cores()]])
            held.enter_context(core)
        yield


async def _first_free(locks: list[Path]) -> AbstractContextManager[object]:
    while True:
        for path in locks:
            with suppress(Timeout):
                return FileLock(path).acquire(blocking=False)
        await asyncio.sleep(_GLANCE_SECONDS)
