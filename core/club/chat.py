"""What is said in the lobby, or at one table. It is kept in memory only."""

import unicodedata
from collections import deque
from collections.abc import Container
from dataclasses import dataclass

from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.text import printable
from core.table.changes import Changes

MESSAGE_LIMIT = 200
LINES_KEPT = 50
_MOST_MARKS_ON_A_LETTER = 6
_JOINER, _VIRAMA_CLASS = "\u200d", 9


@dataclass
class ChatLine:
    speaker: Visitor
    text: str
    for_watchers: bool = False
    """Hidden from the players, until their game ends."""
    is_announcement: bool = False
    """Nobody can mute it."""


class Chat:
    def __init__(self) -> None:
        self.changes = Changes()
        self._remarks: deque[ChatLine] = deque(maxlen=LINES_KEPT)

    def say(self, speaker: Visitor, text: str, *, for_watchers: bool = False) -> None:
        if text := tidied(text):
            speaker.count_message()
            self._remarks.append(ChatLine(speaker, text, for_watchers))
            self.changes.announce()

    def announce(self, moderator: Visitor, text: str) -> None:
        self._remarks.append(ChatLine(moderator, text, is_announcement=True))
        self.changes.announce()

    def forget(self, owner: str) -> None:
        others = (remark for remark in self._remarks if remark.speaker.owner != owner)
        self._remarks = deque(others, maxlen=LINES_KEPT)
        self.changes.announce()

    def open_to_players(self) -> None:
        for remark in self._remarks:
            if remark.for_watchers:
                remark.for_watchers = False
                self.changes.announce()

    def heard_by(self, muted: Container[str], *, playing: bool = False) -> list[ChatLine]:
        return [
            remark
            for remark in self._remarks
            if remark.is_announcement or remark.speaker.owner not in muted
            if not (playing and remark.for_watchers)
        ]


def tidied(text: str) -> str:
    text = " ".join(_contained(printable(" ".join(text.split()))).split())
    if len(text) > MESSAGE_LIMIT:
        raise Refusal(f"A message can have at most {MESSAGE_LIMIT} characters.")
    return text


def _contained(text: str) -> str:
    """Without what would spill out of the message's own cells on other people's screens.

    A tall stack of accents covers the lines above. What follows a joiner is laid out as if it had
    no width, so a joiner stays only where it does join: in an emoji, or an Indic conjunct.
    """
    kept, marks = "", 0
    for char, following in zip(text, f"{text} "[1:], strict=True):
        if unicodedata.category(char)[0] == "M":
            marks += 1
        elif char.isprintable():
            marks = 0
        if marks <= _MOST_MARKS_ON_A_LETTER and (char != _JOINER or _joins(kept[-1:], following)):
            kept += char
    return kept


def _joins(before: str, after: str) -> bool:
    if not before or before.isascii() or after.isascii():
        return False
    is_emoji = unicodedata.category(after) in ("So", "Sm", "Cn") and not before.isalpha()
    return is_emoji or unicodedata.combining(before) == _VIRAMA_CLASS
