"""Referees games between programs, and keeps engines running from one game to the next."""

import asyncio
import random
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from itertools import cycle, islice
from queue import SimpleQueue

from core.arena.entrants import Entrant
from core.arena.pairing import DOUBLE_FORFEIT, Answer, Fault, Pairing, PlayedGame
from core.bots.child import Log
from core.bots.seating import BotAgent, Conditions, agent_for, seed_for
from core.engines import Engines
from core.model.game import Outcome, Refusal
from core.model.match import Match
from core.model.players import Brain, Computer, Forfeit, Program
from core.spec import Catalog, GameSpec
from core.system import cores
from core.table.computer import ComputerAgent
from core.workers.pool import Pool, WorkerSettings
from core.workers.thinking import Job, Limit, Result
from core.workers.waiting import as_finished

_LOG_LINES = 2000
_LINES_BEFORE_FORFEIT = 15
_IDLE_ENGINES = 2


class Referee:
    def __init__(self, spec: GameSpec, *, confined: bool, core: int) -> None:
        """Bots that are on processor time take turns on `core`."""
        self._confined, self._core = confined, core
        self._spec = spec
        # One for each seat, so that neither side searches with what the other has stored.
        self._workers = [Pool(1, WorkerSettings(niceness=0)) for _ in (0, 1)]
        games = Catalog({spec.name: spec})
        self._computers = [Engines(games, worker, share=1) for worker in self._workers]
        self._engines: dict[Entrant, Program] = {}
        """The pbrain engines that are running, with the most recently used one last."""
        self._seated: tuple[Entrant, ...] = ()
        self._match: Match
        self._agents: dict[int, Program] = {}
        self.printed: deque[tuple[int, str]] = deque(maxlen=_LOG_LINES)
        """The programs' last lines in the latest game, each with its seat."""

    def seconds_of(self, entrant: Entrant) -> float:
        """A bot's time so far, in what is being played."""
        spent = _seconds_of(self._agents).items()
        return sum(seconds for seat, seconds in spent if self._seated[seat] == entrant)

    async def play(self, pairing: Pairing) -> PlayedGame:
        async with self._table(pairing) as (agents, forfeits):
            while not (match := self._match).outcome and not forfeits:
                seat = match.position.turn
                try:
                    self._match = match.play(
                        await agents[seat].choose(match.position.seen_by(seat))
                    )
                except Forfeit as lost:
                    forfeits[seat] = lost
        faults = {seat: self._fault(seat, lost) for seat, lost in forfeits.items()}
        outcome = match.outcome or ruling(faults)
        moves = match.moves[match.setup_length :]
        return PlayedGame(pairing, moves, outcome, faults, _seconds_of(agents))

    async def answer(self, pairing: Pairing) -> Answer:
        """Start a lone entrant, and ask it for one move."""
        position, move = pairing.start.position, None
        async with self._table(pairing) as (agents, forfeits):
            if not forfeits:
                try:
                    move = await agents[0].choose(position.seen_by(position.turn))
                except Forfeit as lost:
                    forfeits[0] = lost
        fault = self._fault(0, forfeits[0]) if forfeits else None
        return Answer(move, fault, _seconds_of(agents).get(0, 0))

    async def warm_up(self, pairing: Pairing) -> None:
        """Wait for the computer's engine, which is slow to load but is loaded only once."""
        for seat, entrant in enumerate(pairing.entrants):
            if isinstance(entrant.player, Computer):
                await asyncio.wait([self._computers[seat].prepare(self._spec.name)])

    async def failure_to_start(self, pairing: Pairing) -> Fault | None:
        """Start a lone entrant, and play nothing."""
        async with self._table(pairing) as (_, forfeits):
            return self._fault(0, forfeits[0]) if forfeits else None

    async def consult(self, job: Job[Result]) -> Result:
        """Run a job that needs the game's engine."""
        return await self._workers[0].run(job, engine=self._spec.engine)

    async def close(self) -> None:
        programs: list[Program | Pool] = [*self._engines.values(), *self._workers]
        await asyncio.gather(*(program.close() for program in programs))

    @asynccontextmanager
    async def _table(
        self, pairing: Pairing
    ) -> AsyncIterator[tuple[dict[int, Program], dict[int, Forfeit]]]:
        """The agents that have started, and the forfeits of those that couldn't."""
        self._seated, self._match = pairing.entrants, pairing.start
        self.printed.clear()
        forfeits = {}
        agents = self._agents = {}
        async with AsyncExitStack() as leaving:
            leaving.push_async_callback(self._retire_engines)
            for seat in range(len(pairing.entrants)):
                try:
                    agents[seat] = self._agent(pairing, seat, leaving)
                    await agents[seat].get_ready(pairing.start.position.seen_by(seat))
                except Refusal as refusal:
                    name = pairing.entrants[seat].player.name
                    forfeits[seat] = Forfeit("crash", name, f"could not start: {refusal.clause}")
                except Forfeit as lost:
                    forfeits[seat] = lost
            yield agents, forfeits

    def _agent(self, pairing: Pairing, seat: int, leaving: AsyncExitStack) -> Program:
        entrant = pairing.entrants[seat]
        player = entrant.player
        if isinstance(player, Computer):
            limit = Limit(player.level, pairing.seconds)
            if player.nodes or pairing.repeatable:
                limit = Limit(player.level, nodes=player.nodes, repeatable=True)
            return ComputerAgent(
                self._computers[seat], limit, lambda: self._match, engine_only=True
            )
        is_alone = len(pairing.entrants) == 1
        seed = seed_for(pairing.start, pairing.start.position.turn if is_alone else seat)
        megabytes = pairing.megabytes if entrant.hand_in else None
        core = self._core if pairing.repeatable else None
        conditions = Conditions(
            pairing.seconds, seed, megabytes, entrant.hand_in, self._confined, entrant.rivals, core
        )
        log = Log(partial(self._note, entrant))
        agent = self._engines.pop(entrant, None) or agent_for(
            player, pairing.start.rules, self._spec.programs, conditions, log
        )
        if isinstance(player, Brain):
            self._engines[entrant] = agent
        else:
            leaving.push_async_callback(agent.close)
        return agent

    def _fault(self, seat: int, lost: Forfeit) -> Fault:
        own = [line for printer, line in self.printed if printer == seat]
        printed = "\n".join(own[-_LINES_BEFORE_FORFEIT:])
        return Fault(lost.reason, lost.detail, lost.trace, printed, lost.diagram, lost.phrase)

    def _note(self, entrant: Entrant, line: str) -> None:
        if entrant in self._seated:
            self.printed.append((self._seated.index(entrant), line))

    async def _retire_engines(self) -> None:
        idle = [self._engines.pop(entrant) for entrant in list(self._engines)[:-_IDLE_ENGINES]]
        await asyncio.gather(*(engine.close() for engine in idle))


def _seconds_of(agents: Mapping[int, Program]) -> dict[int, float]:
    bots = {seat: agent for seat, agent in agents.items() if isinstance(agent, BotAgent)}
    return {seat: round(bot.seconds, 3) for seat, bot in bots.items()}


def ruling(forfeits: Mapping[int, Fault]) -> Outcome:
    if len(forfeits) > 1:
        return Outcome(None, DOUBLE_FORFEIT, "; ".join(each.detail for each in forfeits.values()))
    ((seat, lost),) = forfeits.items()
    return Outcome(1 - seat, lost.reason, lost.detail)


RefereeJob = Callable[[Referee], Coroutine[None, None, Result]]


class _RefereeLoop:
    """A referee with an event loop of its own, which runs on whichever thread calls `do`."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._loop = asyncio.new_event_loop()
        self._stopped = False
        self._task: asyncio.Task[object] | None = None

    def do(self, job: RefereeJob[Result]) -> Result:
        """Raises CancelledError if it is stopped first."""
        task = self._loop.create_task(job(self._referee))
        self._task = task
        if self._stopped:
            task.cancel()
        return self._loop.run_until_complete(task)

    def stop(self) -> None:
        """Any thread may call this."""
        self._stopped = True
        self._loop.call_soon_threadsafe(lambda: self._task and self._task.cancel())

    def close(self) -> None:
        self._loop.run_until_complete(self._referee.close())
        self._loop.close()


class RefereePool:
    """Shares jobs among referees, each on a thread that mostly waits for players' processes."""

    def __init__(self, spec: GameSpec, size: int, *, confined: bool = True) -> None:
        # Shuffled, or every run on a large machine would crowd onto its first cores.
        own_cores = islice(cycle(random.sample(usable := cores(), len(usable))), size)
        self._referees = [
            _RefereeLoop(Referee(spec, confined=confined, core=core)) for core in own_cores
        ]
        self._idle: SimpleQueue[_RefereeLoop] = SimpleQueue()
        for referee in self._referees:
            self._idle.put(referee)
        self._executor = ThreadPoolExecutor(size, "referee")

    def each(self, jobs: Iterable[RefereeJob[Result]]) -> Iterator[Result]:
        """Their results, as they come."""
        submitted = [self._executor.submit(self._do, job) for job in jobs]
        return (future.result() for future in as_finished(submitted))

    def close(self) -> None:
        """Abandon whatever is unfinished, and end every process."""
        self._executor.shutdown(wait=False, cancel_futures=True)
        for referee in self._referees:
            referee.stop()
        self._executor.shutdown()
        for referee in self._referees:
            referee.close()

    def _do(self, job: RefereeJob[Result]) -> Result:
        referee = self._idle.get()
        try:
            return referee.do(job)
        finally:
            self._idle.put(referee)
