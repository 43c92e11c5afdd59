"""What a bot has come for: a tournament, one game in a room, or else challenges."""

from collections.abc import Collection
from dataclasses import asdict
from typing import NamedTuple, Self

from core.club.room import Terms
from core.club.visitor import read_room
from core.model.game import BadOption, Refusal, Rules
from core.table.clock import TimeControl


class Seek(NamedTuple):
    terms: Terms
    """For a room that it opens."""
    stated: frozenset[str] | None
    """The options that it insists on. None if it hasn't even named its game."""
    tournament: str = ""
    room: str = ""

    @classmethod
    def read(
        cls,
        rules: Rules,
        stated: Collection[str] | None,
        tournament: str | None,
        room: str | None,
        clock: str | None,
        *,
        casual: bool,
    ) -> Self:
        if tournament is not None and room is not None:
            raise BadOption("Give --tournament or --room, not both.")
        if room is None and (clock is not None or casual):
            raise BadOption("--clock and --casual go with --room.")
        if tournament is not None and not tournament.strip():
            raise BadOption("--tournament needs a name.")
        terms = Terms(rules, None if clock is None else TimeControl.read(clock), not casual)
        if stated is not None or (tournament, room) == (None, None):
            # One option can imply another, as an opening does its rule.
            implied = asdict(rules).items() - asdict(type(rules)()).items()
            stated = frozenset({*(stated or ()), *dict(implied)})
        return cls(terms, stated, tournament or "", "" if room is None else read_room(room))

    @property
    def repertoire(self) -> str:
        rules = self.terms.rules
        stated = (
            (name, value) for name, value in asdict(rules).items() if name in (self.stated or ())
        )
        about = ", ".join(_option_in_words(name, value) for name, value in stated if value != "")
        return f"{rules.name.title()} ({about})" if about else rules.name.title()

    def require_playable(self, rules: Rules, name: str) -> None:
        own = self.terms.rules
        if self.stated is not None and (
            rules.name != own.name or any(vars(rules)[k] != vars(own)[k] for k in self.stated)
        ):
            raise Refusal(f"{name} plays only {self.repertoire}.")


def _option_in_words(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return f"{name} {value}"
