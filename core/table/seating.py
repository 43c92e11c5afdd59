"""Sits programs down at a table, and keeps them playing."""

import asyncio
import time
from collections.abc import Callable

from core.engines import Engines
from core.model.players import Agent, Bot, Brain, Computer, Forfeit, Person
from core.table.computer import ComputerAgent
from core.table.place import Place
from core.table.snapshot import Activity, Snapshot
from core.table.table import Table
from core.workers.thinking import Limit, Progress


def people_at(table: Table) -> list[int]:
    return [seat for seat, player in enumerate(table.players) if isinstance(player, Person)]


def seat_programs(table: Table, engines: Engines, *, pace: float = 0) -> None:
    """Start every player that isn't a person. `pace` is the least time that a move takes."""
    agents = {
        seat: make_agent(table, player, engines, seat)
        for seat, player in enumerate(table.players)
        if not isinstance(player, Person)
    }
    for seat, agent in agents.items():
        table.spawn(keep_playing(Place(table, [seat]), agent, pace))


def make_agent(
    table: Table, player: Computer | Bot | Brain, engines: Engines, seat: int = 0
) -> Agent:
    if isinstance(player, Computer):
        limit = Limit(player.level, nodes=player.nodes, repeatable=table.record.table.seeded)
        return ComputerAgent(engines, limit, lambda: table.match, _show_activity(table))
    from core.bots.child import Log
    from core.bots.seating import Conditions, agent_for, seed_for

    rules, programs = table.match.rules, engines.games[table.match.rules.name].programs
    rivals = tuple(each.path for each in table.players if isinstance(each, Bot))
    seed = seed_for(table.match, seat)
    conditions = Conditions(seed=seed, confined=engines.confines_bots, rivals=rivals)
    return agent_for(player, rules, programs, conditions, Log(lambda line: table.write_log([line])))


def _show_activity(table: Table) -> Callable[[Progress], None]:
    def show(progress: Progress) -> None:
        if table.activity:
            table.activity = table.activity._replace(progress=progress)
            table.publish()

    return show


async def keep_playing(place: Place, agent: Agent, pace: float = 0) -> None:
    """Answer each turn. Whatever changes the table meanwhile, such as undo, cancels the answer."""
    try:
        while True:
            asked = await place.until(lambda snapshot: snapshot.my_turn)
            async with asyncio.TaskGroup() as group:
                turn = group.create_task(_take_turn(place, agent, asked, pace))
                await _until_changed(place, asked)
                turn.cancel()
    finally:
        await agent.close()


async def _until_changed(place: Place, seen: Snapshot) -> None:
    await place.until(lambda snapshot: snapshot.revision != seen.revision)


async def _take_turn(place: Place, agent: Agent, asked: Snapshot, pace: float) -> None:
    table, began = place.table, time.monotonic()
    table.activity = Activity(Progress(""), began)
    table.publish()
    if table.clock:
        budget = table.clock.budget(asked.position.turn, began)
        pace = min(pace, budget)
        if isinstance(agent, ComputerAgent):
            agent.budget = budget
    try:
        move = await agent.choose(asked.position)
    except Forfeit as forfeit:
        table.write_log([_how_to_repeat(table), *forfeit.evidence.splitlines()])
        await place.forfeit(forfeit.reason, forfeit.detail)
        return
    await asyncio.sleep(began + pace - time.monotonic())
    remark = agent.remark if isinstance(agent, ComputerAgent) else ""
    await place.play(move, asked.revision, remark=remark)


def _how_to_repeat(table: Table) -> str:
    from core.bots.retry import try_command

    player = table.players[table.match.position.turn]
    return f"To repeat it: {try_command(player, table.match)}"
