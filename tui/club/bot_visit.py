"""A bot's visit: its lines on an SSH channel. It has no app or screen."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from core.catalog import GAMES
from core.club.bots.hosted import HostedBot
from core.club.bots.inbox import DEAF, FLOOD
from core.club.bots.lines import Bye, FromHost, Note
from core.club.bots.seek import Seek
from core.club.club import Club
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.text import printable
from tui.settings.preferences import PREFERENCES
from tui.ssh.channel import Channel
from tui.ssh.server import CLOSING, FLOODED

_OWN_KEY = (
    'Make one with "ssh-keygen -t ed25519 -f botkey", '
    'and give ssh "-i botkey -o IdentitiesOnly=yes".'
)
_NO_KEY = f"A bot needs an SSH key of its own, and none was given. {_OWN_KEY}"
_PERSONS_KEY = (
    "This key is a person's here, and their games and ratings stay their own. "
    f"A bot needs a key of its own. {_OWN_KEY}"
)
_MARKED = "This key is a bot's here from now on. To play as yourself, use another key."
_HUNG_UP = Bye("done", "The bot has closed its input.")
_REPLACED = "Another bot has connected with this key. Each bot needs a key of its own."


async def host_bot(
    club: Club,
    visitor: Visitor,
    seek: Seek,
    channel: Channel,
    admitted: Callable[[], AbstractContextManager[object]],
) -> Bye:
    """Returns its last line, which has been sent."""

    def send(line: FromHost) -> None:
        if channel.terminal.stalled:
            hosted.inbox.convict(DEAF)
        else:
            channel.terminal.write(line.encoded().decode())

    def on_end() -> None:
        visitor.cut_off = False  # No table is kept for a bot that was still waiting at it.
        if channel.ended == FLOODED:
            hosted.inbox.convict(FLOOD)
        is_final = channel.ended not in (CLOSING, "")
        hosted.part(Bye("refused" if is_final else "closing", channel.ended or "The line dropped."))

    async def enroll() -> None:
        await _require_bots_key(club, visitor)
        for window in club.people.windows_of(visitor.owner):
            if window.program and window is not visitor:
                window.program.send_away(_REPLACED)
        visitor.is_bot = True
        if not club.members.is_bot(visitor.owner):
            await club.members.update(visitor.owner, bot=True)
            await club.tournaments.note_new_bot(visitor.owner)
            send(Note(_MARKED))

    hosted = HostedBot(club, GAMES, visitor, seek, send)
    channel.on_end.append(on_end)
    channel.divert(lambda data: hosted.inbox.feed(data) if data else hosted.part(_HUNG_UP))
    try:
        await _require_bots_key(club, visitor)
        with admitted():
            bye = await hosted.run(enroll)
    except Refusal as refusal:
        bye = Bye("closing" if channel.ended == CLOSING else "refused", str(refusal))
    bye = Bye(bye.reason, printable(bye.text))
    channel.terminal.write(bye.encoded().decode())
    return bye


async def _require_bots_key(club: Club, visitor: Visitor) -> None:
    """Whoever has opened the app is a person."""
    store, owner = club.store, visitor.owner
    if visitor.is_guest:
        raise Refusal(_NO_KEY)
    if club.members.is_bot(owner):
        return
    has_past = await store.soon(
        lambda: store.read_note(owner, PREFERENCES) or store.count(owner, kind=None)
    )
    is_here = any(not window.program for window in club.people.windows_of(owner))
    if has_past or is_here or visitor.is_moderator or len(club.members[owner].keys) > 1:
        raise Refusal(_PERSONS_KEY)
