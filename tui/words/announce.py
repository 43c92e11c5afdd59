"""Players and results in words, for the screens and for plain play."""

import math

from core.model.game import CALLED_OFF, Outcome
from core.model.players import Computer, Person, Player
from core.model.remark import YOU, Remark, Seat, Words, say, spaced
from core.progress.ladder import OPPONENTS

ENGINE_FAILED = "The engine failed. `parlour doctor` may say why."
_WAYS_TO_LOSE = {"resigned": "resigned", "abandoned": "left"}
"""By an outcome's reason: what the loser did."""


def names_of(players: tuple[Player, Player]) -> tuple[str, str]:
    """Two players with one name are told apart."""
    first, second = players
    if first.name != second.name or not first.name:
        return first.name, second.name
    if isinstance(first, Computer) and isinstance(second, Computer) and first != second:
        return str(first), str(second)
    return f"{first.name} (1)", f"{second.name} (2)"


def names_at_table(players: tuple[Player, Player]) -> tuple[str, str]:
    """Beside a board, the computer goes by the name of its level's opponent."""
    first, second = (
        Person(OPPONENTS[each.level].name) if isinstance(each, Computer) else each
        for each in players
    )
    return names_of((first, second))


def addressing(seat: int | None, names: tuple[str, str]) -> tuple[str, str]:
    """The names for words that are spoken to the player in that seat."""
    return YOU if seat == 0 else names[0], YOU if seat == 1 else names[1]


def headline(outcome: Outcome) -> Remark:
    if outcome.winner is None:
        return say("No result") if outcome.reason == CALLED_OFF else say("A draw")
    return say("{}", Seat(outcome.winner, verb="win", capital=True))


def reason(outcome: Outcome) -> Words:
    """A plain string is a record's own text, which may start with a name."""
    if outcome.winner is not None and (did := _WAYS_TO_LOSE.get(outcome.reason)):
        return spaced(Seat(1 - outcome.winner), did)
    if outcome.reason == "agreed":
        return say("by agreement")
    return outcome.detail or outcome.reason


def result(outcome: Outcome) -> Remark:
    """As in "Ada wins: five in a row"."""
    return say("{}: {}", headline(outcome), reason(outcome))


def reason_alone(outcome: Outcome) -> Words:
    """For a line of its own."""
    why = reason(outcome)
    return why.capitalized() if isinstance(why, Remark) else why


def score(names: tuple[str, str], wins: tuple[int, int]) -> str:
    """As in "Ada 3, Bo 2"."""
    return f"{names[0]} {wins[0]}, {names[1]} {wins[1]}"


def steps_climbed(beaten: int) -> str:
    """The ladder in eight characters."""
    return "★" * beaten + "·" * (len(OPPONENTS) - beaten)


def whose_move(name: str) -> str:
    return "Your move" if name == YOU else f"{name} to move"


def compiling(seeded: bool) -> str:
    meanwhile = "A seeded game waits for it." if seeded else "A stand-in plays meanwhile."
    return f"The engine is compiling, just this once. {meanwhile}"


def time_left(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"
