"""Who is at a hosted parlour, what it remembers of them, and the names that they may use."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from core.club.members import Members, outline
from core.model.game import BadOption, Refusal, Rules
from core.model.players import Computer, Person, Player, parse_player
from core.model.text import folded, printable
from core.rate_limit import RateLimit
from core.storage.store import GUEST

NAME_LIMIT = 20
_RESERVED = ("you", "open seat")
"""The screens use these words, so a visitor with such a name would confuse the others."""
_SAID_AT_ONCE, _SAID_PER_SECOND = 5, 0.5
_BLANKS = dict.fromkeys((0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, 0x1D159), " ")
"""Characters that Unicode counts as letters or symbols, but that are drawn as nothing."""
_ALIKE_SCRIPTS = {"LATIN", "CYRILLIC", "GREEK"}
_MUTED_LIMIT = 200
_LIKE_A_TAG = set("#♯⌗⋕")
GUEST_MARK = "(guest)"


class RemoteBot(Protocol):
    """A program that plays from its owner's machine."""

    @property
    def rules(self) -> Rules:
        """Some that it plays by."""

    def consider(self, rules: Rules) -> None:
        """Raises a Refusal if it wouldn't take up such a challenge now."""

    def send_away(self, why: str) -> None: ...


def marked(name: str, is_bot: bool) -> str:
    """A name as it stands wherever there is no other place to say that it is a bot's."""
    return f"{name} (bot)" if is_bot else name


@dataclass(eq=False)
class Visitor:
    """One connection. Two whose keys are one member's have the same owner."""

    owner: str
    name: str
    address: str = ""
    key: str = ""
    """The fingerprint of the key that they proved."""
    is_moderator: bool = False
    """It goes by the key and not by the member, so only the host can make a moderator."""
    tag: str = ""
    """Goes after the name, which anyone can choose. It is given on arrival, and is theirs alone."""
    is_bot: bool = False
    """Whether the key is a bot's. Its owner may look round with it too, with no `program`."""
    program: RemoteBot | None = None
    doing: str = ""
    """What the lobby says that they are doing, as in "playing Omok"."""
    cut_off: bool = False
    """Whether the connection dropped or was ended by the host, and not by the visitor."""
    muted: set[str] = field(default_factory=set)
    """The owners whose words and challenges don't reach this visitor."""
    chat_limit: RateLimit = field(
        default_factory=partial(RateLimit, _SAID_AT_ONCE, _SAID_PER_SECOND)
    )
    tell: Callable[[str], object] = lambda news: None
    """Shows news on whichever screen they have open."""
    mention: Callable[[str], object] = lambda news: None
    """Shows a notice that needs no answer, without ringing the bell."""

    hear: Callable[[str, str], object] = lambda speaker, text: None
    """Shows an announcement, in a way that nothing else is shown."""
    dismiss: Callable[[str], object] = lambda why: None
    """Ends the visit."""

    @property
    def title(self) -> str:
        return f"{self.name} {self.tag}"

    def require_moderator(self) -> None:
        if not self.is_moderator:
            raise Refusal("Only a moderator can do that.")

    def count_message(self) -> None:
        """Call before a message or a challenge. It refuses if there have been too many."""
        if not self.chat_limit.try_spend(1):
            raise Refusal("That is too much at once. Wait a moment.")

    @property
    def is_guest(self) -> bool:
        return self.owner.startswith(GUEST)


def looks_like_another(visitor: Visitor, everyone: Iterable[Visitor]) -> bool:
    """Whether the name could pass for someone else's: as the same, or in a script like Latin."""
    names = (_as_seen(other.name) for other in everyone if other.owner != visitor.owner)
    return bool(_alike_scripts(visitor.name) - {"LATIN"}) or _as_seen(visitor.name) in names


def _as_seen(name: str) -> str:
    """Without joiners and tags, which could make a copy of a name differ invisibly."""
    return "".join(filter(str.isprintable, folded(name)))


def _alike_scripts(text: str) -> set[str]:
    return {unicodedata.name(char, "").partition(" ")[0] for char in folded(text)} & _ALIKE_SCRIPTS


def read_name(text: str) -> str:
    """A name that a record will always read back as a person's."""
    name = _tidied(text, "A name")
    try:
        is_person = isinstance(parse_player(folded(name)), Person)
    except BadOption:
        is_person = False
    if not _LIKE_A_TAG.isdisjoint(folded(name)):
        raise BadOption("A name can't have a #, which starts a tag.")
    if not is_person or folded(name) in _RESERVED or "moderator" in outline(name):
        raise BadOption("That name is reserved. Choose another.")
    if any(len(_alike_scripts(word)) > 1 for word in name.split()):
        raise BadOption("A word in a name can't mix Latin, Cyrillic and Greek letters.")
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
    tidy = " ".join(printable(text).translate(_BLANKS).split())
    if not any(unicodedata.category(char)[0] in "LNPS" for char in tidy):
        raise BadOption(f"{what} can't be empty.")
    if len(tidy) > NAME_LIMIT:
        raise BadOption(f"{what} can have at most {NAME_LIMIT} characters.")
    return tidy


class People:
    def __init__(self, members: Members) -> None:
        self._members = members
        self.here: list[Visitor] = []
        """One for each open window."""

    def is_bot(self, owner: str) -> bool:
        return self._members.is_bot(owner)

    def windows_of(self, owner: str) -> list[Visitor]:
        return [visitor for visitor in self.here if visitor.owner == owner]

    @property
    def owners(self) -> set[str]:
        return {visitor.owner for visitor in self.here}

    def can_return(self, owner: str) -> bool:
        if owner.startswith(GUEST):
            return bool(self.windows_of(owner))
        return not self._members.is_banned(owner)

    def name_for(self, visitor: Visitor, name: str) -> str:
        """A guest may have a name that looks like a member's only with a mark."""
        if visitor.is_guest and self._members.has_namesake(name, visitor.owner):
            return f"{name[: NAME_LIMIT - len(GUEST_MARK) - 1].rstrip()} {GUEST_MARK}"
        return name

    def needs_tag(self, visitor: Visitor) -> bool:
        """Whether their name alone could mislead."""
        return (
            visitor.is_guest
            or visitor.is_moderator
            or self._members.has_namesake(visitor.name, visitor.owner)
            or looks_like_another(visitor, self.here)
        )

    def dismiss(self, owner: str, why: str) -> bool:
        """Returns whether they were here."""
        for window in (windows := self.windows_of(owner)):
            window.dismiss(why)
        return bool(windows)

    def welcome(self, visitor: Visitor) -> None:
        """All of a member's windows share the list of the muted, and the rate limit for chat."""
        first = next(iter(self.windows_of(visitor.owner)), visitor)
        visitor.muted, visitor.chat_limit = first.muted, first.chat_limit
        visitor.muted.update(self._members[visitor.owner].muted)
        self.here.append(visitor)

    async def remember(self, visitor: Visitor) -> None:
        if not visitor.is_guest:
            muted = tuple(sorted(visitor.muted))
            await self._members.update(visitor.owner, name=visitor.name, muted=muted)

    async def mute(self, visitor: Visitor, owner: str, *, muted: bool) -> None:
        """A muted key is not heard in any chat, and its challenges don't arrive."""
        if not muted:
            visitor.muted.discard(owner)
        elif len(visitor.muted) >= _MUTED_LIMIT:
            raise Refusal(f"You can mute at most {_MUTED_LIMIT} people.")
        else:
            visitor.muted.add(owner)
        await self.remember(visitor)
