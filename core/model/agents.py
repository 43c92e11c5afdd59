"""Players that are programs: the computer, a bot file, a Gomocup engine."""

from typing import Protocol

from core.model.game import Position


class Forfeit(Exception):
    """An agent has lost by its own fault."""

    def __init__(self, reason: str, detail: str, diagram: str = "", trace: str = "") -> None:
        super().__init__(reason, detail, diagram, trace)
        self.reason = reason
        """A stable word: "crash", "timeout", "illegal" or "disconnect"."""
        self.detail = detail
        """One phrase that names the agent and what it did."""
        self.diagram = diagram
        self.trace = trace.rstrip()
        """A traceback, or else advice."""
        # The traceback comes last, because a short log shows only its end.
        self.evidence = f"{diagram}\n{trace}".strip("\n")
        """Lines for its author: the position and the traceback."""


class Agent(Protocol):
    async def choose(self, position: Position) -> str:
        """A legal move, or raise Forfeit. May be cancelled, and then asked about any position."""

    async def close(self) -> None: ...


class Program(Agent, Protocol):
    """Someone else's, in a process of its own."""

    async def get_ready(self, position: Position) -> None:
        """Start before the first `choose` would, or raise Forfeit."""
