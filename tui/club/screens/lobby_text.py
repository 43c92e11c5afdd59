"""What the lobby says of its tables and its people."""

from textual.content import Content

from core.catalog import GAMES
from core.club.room import Room
from core.club.visitor import Visitor
from core.model.remark import Reader
from core.table.snapshot import Presence, Snapshot
from tui.widgets.text import lines, spread, styled
from tui.words import announce

WAYS_IN = ("accept", "your move", "return", "join", "watch")


def way_in(room: Room, visitor: Visitor) -> str:
    if visitor.owner in room.slot.owners:
        return "your move" if room.owner_to_move == visitor.owner else "return"
    if not room.would_seat(visitor):
        return "watch"
    return "accept" if room.challenged and visitor.muted.isdisjoint(room.slot.owners) else "join"


def table(room: Room, way: str, width: int) -> Content:
    rules, names = room.match.rules, [name for name in announce.names_of(room.players) if name]
    who = (
        " v ".join(names)
        if len(names) > 1
        else f"{names[0]} {'challenges you' if way == 'accept' else 'is waiting'}"
    )
    _, clock, rated = room.terms
    stakes = "rated" if rated else ""
    about = filter(None, (rules.name.title(), str(clock or ""), stakes, *rules.describe()))
    return lines(
        spread(styled(f" {who}", "bold"), Content(way), width),
        spread(Content(" " + " · ".join(about)), Content(_progress(room)), width),
    )


def _progress(room: Room) -> str:
    match = room.match
    if room.vacant_seat is not None:
        return ""
    return "over" if match.outcome else f"move {len(match.moves) - match.setup_length + 1}"


def person(visitor: Visitor, me: Visitor, width: int) -> Content:
    notes = (
        "you" if visitor is me else "",
        "guest" if visitor.is_guest else "",
        "muted" if visitor.owner in me.muted else "",
        visitor.doing,
    )
    mark = " ○ " if visitor.doing else " ● "
    who = Content.assemble(mark, (visitor.name, "bold"), (f" {visitor.tag}", "dim"))
    return spread(who, Content(", ".join(filter(None, notes))), width)


def caption(room: Room | None) -> Content:
    if room is None:
        example = styled(f"-t {list(GAMES)[-1]} --room tea", "bold $primary")
        return lines(
            "Open a table and wait for company,", "or with a friend, add this to ssh:", example
        )
    seen = room.snapshot(frozenset())
    watching = f" · {seen.watchers} watching" if seen.watchers else ""
    name = Content.assemble(
        ("Room ", "$text-muted"), (room.name, "bold"), (watching, "$text-muted")
    )
    return lines(name, _state(seen))


def _state(snapshot: Snapshot) -> str:
    names = announce.names_of(snapshot.players)
    if snapshot.outcome:
        return Reader(names=names).text(announce.headline(snapshot.outcome))
    if Presence.VACANT in snapshot.presence:
        return f"Open seat: {snapshot.rules.seats[snapshot.presence.index(Presence.VACANT)]}"
    if Presence.AWAY in snapshot.presence:
        return f"{names[snapshot.presence.index(Presence.AWAY)]} is away"
    return f"{names[snapshot.position.turn]} to move"
