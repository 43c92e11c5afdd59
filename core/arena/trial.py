"""One program on one position, under the conditions of a game: what `parlour try` does."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from core.bots.child import Log, ProgramFailed
from core.bots.meter import CLOCK_FACTOR, GRACE_SECONDS, Usage
from core.bots.retry import earlier_turns
from core.bots.seating import BotAgent, Conditions, agent_for, seed_for
from core.model.game import BadOption, Position, Refusal
from core.model.match import Match
from core.model.players import Bot, Brain, Computer, Forfeit, Program
from core.spec import GameSpec
from core.system import cores
from core.workers.thinking import Control, Limit

MOST_LINES = 100_000


class TrialResult(NamedTuple):
    move: str | None
    seconds: float
    forfeit: Forfeit | None = None
    usage: Usage = Usage()
    """A bot's time for the move, as a marking measures it."""


@dataclass(frozen=True)
class Trial:
    spec: GameSpec
    player: Computer | Bot | Brain
    match: Match
    replay_after: int | None
    """The bot is first asked about its turns after this move, as it may remember them."""
    seconds: float
    megabytes: int | None
    confined: bool
    hand_in: Path | None = None
    core: int | None = None
    """With one, the bot is on processor time."""

    @property
    def diagram(self) -> str:
        assert self.spec.programs
        return self.spec.programs().bots.diagram(self._views[-1])

    async def ask(self, show: Callable[[str], None]) -> TrialResult:
        """`show` gets what it prints as it starts, and about this position."""
        *earlier, view = self._views
        if isinstance(self.player, Computer):
            return self._think(self.player, view)
        is_replaying, began = False, time.monotonic()
        log = Log(lambda line: None if is_replaying else show(line), MOST_LINES)
        agent = self._agent(self.player, log)
        try:
            await agent.get_ready(view)
            is_replaying = True
            for each in earlier:
                await agent.choose(each)
            is_replaying, began = False, time.monotonic()
            move = await agent.choose(view)
            usage = agent.latest if isinstance(agent, BotAgent) else Usage()
            return TrialResult(move, _since(began), usage=usage)
        except Forfeit as lost:
            return TrialResult(None, _since(began), _on_the_way(lost) if is_replaying else lost)
        finally:
            await agent.close()

    async def lateness(self, result: TrialResult, limit: float, source: str) -> str:
        """A sentence, if the move would have been late in a marking. `source` sets its limit."""
        usage = result.usage
        if not usage.exceeds(limit):
            return ""
        if result.seconds <= limit + GRACE_SECONDS:
            # It used several cores. On a marking's one, a bot that watches the clock is in time.
            marked = replace(self, seconds=limit, core=cores()[0])
            lost = (await marked.ask(lambda line: None)).forfeit
            if not (lost and lost.reason == "timeout"):
                return ""
        if usage.exceeds_processor(limit):
            took = f"{usage.processor:.2f} s of processor time"
        else:
            took, limit = f"{result.seconds:.2f} s by the clock", CLOCK_FACTOR * limit
        return (
            f"That move would have been late in `parlour mark`: it took {took}, and {source}"
            f" is {limit:g} s."
        )

    def debug(self) -> bool:
        """Hands the terminal to a debugger. Returns whether the bot came to no harm."""
        if not isinstance(self.player, Bot):
            raise BadOption("--debug is for a bot:FILE.")
        agent = self._agent(self.player, Log(print))
        assert isinstance(agent, BotAgent)
        if self.confined:
            print("Under --debug a bot is not confined, and has your permissions.", flush=True)
        try:
            return agent.debug(self._views) == 0
        except ProgramFailed as failure:
            raise Refusal(f"{self.player.name} {failure}.") from failure

    @property
    def _views(self) -> list[Position]:
        match, after = self.match, self.replay_after
        earlier = [] if after is None else earlier_turns(match, match.setup_length + after)
        return [*earlier, match.position.seen_by(match.position.turn)]

    def _agent(self, player: Bot | Brain, log: Log) -> Program:
        seed = seed_for(self.match, self.match.position.turn)
        conditions = Conditions(
            self.seconds, seed, self.megabytes, self.hand_in, self.confined, core=self.core
        )
        return agent_for(player, self.match.rules, self.spec.programs, conditions, log)

    def _think(self, player: Computer, view: Position) -> TrialResult:
        engine = self.spec.engine.load()
        limit, began = Limit(player.level, nodes=player.nodes), time.monotonic()
        return TrialResult(
            engine.think(view, limit, self.match.seed, Control()).move, _since(began)
        )


def _since(began: float) -> float:
    return round(time.monotonic() - began, 3)


def _on_the_way(lost: Forfeit) -> Forfeit:
    """A forfeit at an earlier turn than the one asked about, with that turn's position."""
    return Forfeit(
        lost.reason, lost.name, f"{lost.phrase}, at an earlier turn", trace=lost.evidence
    )
