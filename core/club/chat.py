"""What is said in the lobby, or at one table. It is kept in memory only."""

from collections import deque
from collections.abc import Container
from dataclasses import dataclass

from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.text import printable
from core.table.changes import Changes

MESSAGE_LIMIT = 200
LINES_KEPT = 50


@dataclass
class Remark:
    speaker: Visitor
    text: str
    for_watchers: bool = False
    """Hidden from the players, until their game ends."""


class Chat:
    def __init__(self) -> None:
        self.changes = Changes()
        self._remarks: deque[Remark] = deque(maxlen=LINES_KEPT)

    def say(self, speaker: Visitor, text: str, *, for_watchers: bool = False) -> None:
        text = " ".join(printable(" ".join(text.split())).split())
        if len(text) > MESSAGE_LIMIT:
            raise Refusal(f"A message can have at most {MESSAGE_LIMIT} characters.")
        if text:
            speaker.take_breath()
            self._remarks.append(Remark(speaker, text, for_watchers))
            self.changes.announce()

    def open_to_players(self) -> None:
        for remark in self._remarks:
            if remark.for_watchers:
                remark.for_watchers = False
                self.changes.announce()

    def heard_by(self, muted: Container[str], *, playing: bool = False) -> list[Remark]:
        return [
            remark
            for remark in self._remarks
            if remark.speaker.owner not in muted and not (playing and remark.for_watchers)
        ]
