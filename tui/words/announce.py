"""Players and results in words, for the screens and for plain play."""

import math

from core.model.game import Outcome
from core.model.players import Computer, Person, Player
from core.progress.ladder import OPPONENTS
from tui.settings.preferences import DEFAULT_NAME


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
    return DEFAULT_NAME if seat == 0 else names[0], DEFAULT_NAME if seat == 1 else names[1]


def possessive(name: str) -> str:
    return "your" if name == DEFAULT_NAME else f"{name}'s"


def headline(outcome: Outcome, names: tuple[str, str]) -> str:
    if outcome.winner is None:
        return "A draw"
    winner = names[outcome.winner]
    return f"{winner} win" if winner == DEFAULT_NAME else f"{winner} wins"


def reason(outcome: Outcome, names: tuple[str, str]) -> str:
    detail = outcome.detail or outcome.reason
    if outcome.winner is None:
        return detail
    loser = names[1 - outcome.winner]
    return detail.replace("the other player", "you" if loser == DEFAULT_NAME else loser)


def whose_move(name: str) -> str:
    return "Your move" if name == DEFAULT_NAME else f"{name} to move"


def compiling(seeded: bool) -> str:
    meanwhile = "A seeded game waits for it." if seeded else "A stand-in plays meanwhile."
    return f"The engine is compiling, just this once. {meanwhile}"


def time_left(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"
