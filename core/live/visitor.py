"""Someone at a hosted parlour, and the names that they may use."""

import unicodedata
from dataclasses import dataclass

from core.model.game import BadOption
from core.model.players import Computer, Person, Player, parse_player
from core.model.text import folded, printable
from core.storage.hosted import GUEST

NAME_LIMIT = 20
_RESERVED = ("you", "open seat")
"""The screens would seem to be speaking of someone else."""


@dataclass(eq=False)
class Visitor:
    """One connection. Two that proved the same key have the same owner."""

    owner: str
    name: str
    doing: str = ""
    """A few words for the lobby."""
    cut_off: bool = False
    """Whether the visit is ending without their asking."""

    @property
    def is_guest(self) -> bool:
        return self.owner.startswith(GUEST)


def read_name(text: str) -> str:
    """A name that a record will always read back as a person's."""
    name = _tidied(text, "A name")
    try:
        is_person = isinstance(parse_player(folded(name)), Person)
    except BadOption:
        is_person = False
    if not is_person or folded(name) in _RESERVED:
        raise BadOption("That name is reserved. Choose another.")
    return name


def name_from_login(user: str) -> str:
    try:
        return read_name(printable(user).strip()[:NAME_LIMIT])
    except BadOption:
        return "Visitor"


def read_room(text: str) -> str:
    """Friends needn't agree on letter case, and the name never needs quotes."""
    room = _tidied(folded(text), "A room's name").replace(" ", "-")
    if not all(char in "-_." or unicodedata.category(char)[0] in "LMN" for char in room):
        raise BadOption("A room's name is made of letters, digits, dots and dashes.")
    return room


def require_hostable(player: Player) -> None:
    """No file of the host's is ever run, and no engine gets more work than its level's."""
    if not isinstance(player, Person | Computer) or (isinstance(player, Computer) and player.nodes):
        raise BadOption("A player here is a name, computer, or computer:LEVEL from 1 to 8.")


def _tidied(text: str, what: str) -> str:
    tidy = " ".join(printable(text).split())
    if not any(unicodedata.category(char)[0] in "LNPS" for char in tidy):
        raise BadOption(f"{what} can't be empty.")
    if len(tidy) > NAME_LIMIT:
        raise BadOption(f"{what} can have at most {NAME_LIMIT} characters.")
    return tidy
