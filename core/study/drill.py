"""A drill on a book's branch: it plays the other side, and brings back what the player missed."""

import datetime
from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from typing import Any

from msgspec import Struct

from core.model.game import Refusal, Rules
from core.model.match import replayed
from core.model.tree import Node, Route
from core.storage.documents import Topic
from core.study.branches import route_to
from core.study.study import Study

Recommended = Callable[[Any, Node], Mapping[str, int]]
"""Takes a position and its node. Gives the right moves, each with the index of its child."""

_DAYS_UNTIL_AGAIN = (1, 3, 7, 21)
"""After each right answer in a row. One more, and the miss is forgotten."""
_MOST_MISSES = 300


class Miss(Struct, frozen=True):
    due: datetime.date
    streak: int = 0


Misses = dict[str, Miss]
"""By the moves that lead to the position, the latest last."""


def misses_topic(rules: Rules) -> Topic[Misses]:
    return Topic(f"drill {rules.name} {' '.join(rules.describe())}", Misses)


def answered(misses: Misses | None, place: str, is_right: bool, today: datetime.date) -> Misses:
    """A right answer counts only once the miss is due."""
    misses = dict(misses or {})
    if not is_right:
        misses.pop(place, None)
        misses[place] = Miss(today)
    elif place in misses and misses[place].due <= today:
        streak = misses.pop(place).streak
        if streak < len(_DAYS_UNTIL_AGAIN):
            misses[place] = Miss(today + datetime.timedelta(_DAYS_UNTIL_AGAIN[streak]), streak + 1)
    return dict(list(misses.items())[-_MOST_MISSES:])


class Drill:
    """The player has the `seat`'s moves of the branch at `start`."""

    def __init__(self, start: Study, seat: int, recommended: Recommended, rng: Random) -> None:
        self.start, self.study, self.seat = start, start, seat
        self._recommended, self._rng = recommended, rng
        self._visits: dict[Route, int] = {}
        self._found: dict[str, Study | None] = {}
        self.is_review = False
        """Whether the position is one that was missed before."""

    @property
    def place(self) -> str:
        return " ".join(self.study.match.moves)

    @property
    def answers(self) -> Mapping[str, int]:
        """Empty once the line is over."""
        study = self.study
        return self._recommended(study.position, study.node) if self._is_mine() else {}

    def due(self, misses: Misses, today: datetime.date) -> list[Route]:
        """Those of this branch and this side, the oldest first."""
        found = (self._find(place) for place, miss in misses.items() if miss.due <= today)
        return [study.route for study in found if study and study.position.turn == self.seat]

    def _find(self, place: str) -> Study | None:
        """The position, if it is in this branch and the book still has a move there."""
        if place not in self._found:
            before, moves = self.start.match.moves, tuple(place.split())
            self._found[place] = None
            if moves[: len(before)] == before:
                study = self.start.at(route_to(self.start, moves[len(before) :]))
                if study.match.moves == moves and self._recommended(study.position, study.node):
                    self._found[place] = study
        return self._found[place]

    def begin(self, due: list[Route]) -> None:
        """At the first miss that is due, or else at the start."""
        self.is_review = bool(due)
        self.study = self.start.at(due[0]) if due else self.start
        self._reply()

    def play(self, move: str) -> str | None:
        """A right move is played and answered, and returned as the book has it.

        Raises a Refusal if the move is illegal.
        """
        move, _ = replayed(self.study.position, move)
        if (step := self.answers.get(move)) is None:
            return None
        self.study, self.is_review = self.study.at((*self.study.route, step)), False
        in_book = self.study.node.move
        self._reply()
        return in_book

    def _is_mine(self) -> bool:
        return not self.study.position.outcome and self.study.position.turn == self.seat

    def _reply(self) -> None:
        """The book's least played move so far, and if it can, one that it has an answer to."""
        while not self._is_mine() and (steps := self._legal_steps()):
            node, route = self.study.node, self.study.route
            steps = [step for step in steps if node.children[step].children] or steps
            self._rng.shuffle(steps)
            chosen = min(((*route, step) for step in steps), key=lambda r: self._visits.get(r, 0))
            self._visits[chosen] = self._visits.get(chosen, 0) + 1
            self.study = self.study.at(chosen)

    def _legal_steps(self) -> list[int]:
        steps = []
        for step, child in enumerate(self.study.node.children):
            with suppress(Refusal):
                replayed(self.study.position, child.move)
                steps.append(step)
        return steps
