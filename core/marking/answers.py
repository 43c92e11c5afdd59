"""Asks bots about positions and keeps each answer, so that a later run asks only the rest."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec

from core.arena.files import write_text
from core.arena.pairing import Answer, Pairing
from core.arena.referee import Referee
from core.model.game import Refusal


class _Line(msgspec.Struct):
    fingerprint: str
    answer: Answer


class AnswerSheets:
    """A sheet is the file that one bot's pairings name, with a line of JSON for each answer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lines: dict[str, list[str]] = defaultdict(list)
        self._writing = Lock()
        self.answers: dict[Pairing, Answer] = {}

    def resume(self, pairings: Iterable[Pairing]) -> list[Pairing]:
        """Take what the folder has of these into `answers`, and return the rest."""
        wanted = {each.fingerprint: each for each in pairings}
        for file in {each.file for each in wanted.values()}:
            for line in self._read(file):
                with suppress(ValueError, msgspec.DecodeError, RecursionError, KeyError, Refusal):
                    kept = msgspec.convert(json.loads(line), _Line)
                    pairing = wanted[kept.fingerprint]
                    if not kept.answer.fault:
                        pairing.start.play(kept.answer.move or "")
                    self.answers[pairing] = kept.answer
                    self._lines[file].append(line)
        return [each for each in wanted.values() if each not in self.answers]

    async def ask(self, pairing: Pairing, referee: Referee) -> Answer:
        answer = await referee.answer(pairing)
        self.keep(pairing, answer)
        return answer

    def keep(self, pairing: Pairing, answer: Answer) -> None:
        with self._writing:
            self.answers[pairing] = answer
            lines = self._lines[pairing.file]
            lines.append(json.dumps(msgspec.to_builtins(_Line(pairing.fingerprint, answer))))
            write_text(self._folder / pairing.file, "\n".join([*lines, ""]))

    def _read(self, file: str) -> list[str]:
        try:
            return (self._folder / file).read_text("ascii", "replace").splitlines()
        except OSError:
            return []
