"""Players that are programs: the computer, a bot file, a Gomocup engine."""

from typing import Any, Protocol

from core.model.game import Position


class Forfeit(Exception):
    """An agent has lost by its own fault."""

    def __init__(self, reason: str, detail: str, evidence: str = "") -> None:
        super().__init__(reason, detail, evidence)
        self.reason = reason
        """A stable word: "crash", "timeout", "illegal" or "disconnect"."""
        self.detail = detail
        """One phrase that names the agent and what it did."""
        self.evidence = evidence
        """Lines for its author: the traceback and the position."""


class Agent(Protocol):
    async def choose(self, position: Position[Any]) -> str:
        """A legal move, or raise Forfeit. May be cancelled, and then asked about any position."""

    async def close(self) -> None: ...
