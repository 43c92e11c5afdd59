"""Paints the lobby's parts: a table in the list, the people, and a table's live board."""

from collections.abc import Hashable
from functools import lru_cache
from typing import cast

from core.catalog import GAMES
from core.live.lobby import Lobby
from core.live.room import Room
from core.live.snapshot import Presence, Snapshot
from core.live.visitor import Visitor
from tui import announce
from tui.drawing.canvas import BOLD, Canvas, Line, Span, width_of
from tui.drawing.prose import clipped, padded
from tui.drawing.shapes import card, heading, highlighted
from tui.drawing.theme import Look
from tui.games import face_of

WAYS_IN = ("return", "join", "watch")
TABLE_LINES = 2
_PERSON_WIDTH = 19


def way_in(room: Room, owner: str) -> str:
    if owner in room.slot.owners:
        return "return"
    return "watch" if room.vacant_seat is None else "join"


def table(room: Room, way: str, width: int, chosen: bool, look: Look) -> Canvas:
    theme, rules = look.theme, room.match.rules
    canvas = Canvas(width, TABLE_LINES, theme.raised if chosen else theme.card)
    color = {"return": theme.accent, "join": theme.good, "watch": theme.info}[way]
    for y in range(TABLE_LINES if look.sculpted else 0):
        canvas.put(0, y, "▌", theme.accent if chosen else color if way != "watch" else theme.faint)
    label = f" {way} "
    tag = highlighted(label, color) if chosen else Span(label, color)
    who = clipped(_who(room), width - len(label) - 4)
    canvas.line(
        1, 0, [Span("▸ " if chosen else "  ", theme.accent), Span(who, theme.text, style=BOLD)]
    )
    canvas.line(width - len(label), 0, [tag])
    game, progress = rules.name.title(), _progress(room)
    about = " · ".join(("", *[str(room.time_control)] * bool(room.clock), *rules.describe()))
    about = _whole_items(about, width - len(game) - len(progress) - 5)
    canvas.line(3, 1, [Span(game, theme.text), Span(about, theme.muted)])
    canvas.text(width - len(progress) - 1, 1, progress, theme.muted)
    return canvas


def _who(room: Room) -> str:
    names = [name for name in announce.names_of(room.players) if name]
    return " v ".join(names) if len(names) > 1 else f"{names[0]} is waiting"


def _progress(room: Room) -> str:
    match = room.match
    if room.vacant_seat is not None:
        return ""
    return "over" if match.outcome else f"move {len(match.moves) - match.setup_length + 1}"


def _whole_items(text: str, width: int) -> str:
    while len(text) > max(0, width):
        text = text.rpartition(" · ")[0]
    return text


def people(lobby: Lobby, me: Visitor, width: int, height: int, look: Look) -> list[Line]:
    """One a line with what they are doing, or in columns when there are too many for that."""
    theme = look.theme
    others = {each.owner: each for each in lobby.visitors if each.owner != me.owner}
    everyone = [me, *others.values()]
    across = 1 if len(everyone) <= height else width // _PERSON_WIDTH
    shown = everyone if len(everyone) <= across * height else everyone[: across * height - 1]
    cells = [_person(each, each is me, width // across, look) for each in shown]
    if len(shown) < len(everyone):
        cells.append([Span(f"  and {len(everyone) - len(shown)} more", theme.muted)])
    rows = (cells[first : first + across] for first in range(0, len(cells), across))
    return [heading("Here", width, look), *([span for c in row for span in c] for row in rows)]


def _person(visitor: Visitor, is_me: bool, width: int, look: Look) -> Line:
    theme = look.theme
    mark = Span("○ ", theme.muted) if visitor.doing else Span("● ", theme.good)
    name = Span(clipped(visitor.name, width - 3), theme.accent if is_me else theme.text)
    notes = ["you"] * is_me + ["guest"] * visitor.is_guest + [visitor.doing]
    note = " " + ", ".join(filter(None, notes))
    left = width - width_of([mark, name])
    if len(note) >= left:
        note = note.rpartition(",")[0] or note.rpartition(" ")[0]
    return [mark, name, Span(padded(note * (len(note) < left), left), theme.muted)]


def preview(room: Room | None, width: int, height: int, look: Look, *, chosen: bool) -> Canvas:
    """Only what a watcher may see, even of the visitor's own table."""
    theme = look.theme
    canvas = Canvas(width, height, theme.back)
    card(canvas, 0, 0, width, height, theme.muted if chosen else theme.faint, theme.back)
    if room is None:
        canvas.paste(1, 1, _welcome(width - 2, height - 2, look))
        return canvas
    snapshot = room.snapshot(frozenset())
    game, position = snapshot.rules.name, cast(Hashable, snapshot.position)
    canvas.paste(1, 1, _board(game, position, width - 2, height - 3, look))
    canvas.line(2, 0, [Span(" Room ", theme.muted), Span(f"{room.name} ", theme.text, style=BOLD)])
    canvas.centered(height - 2, [Span(clipped(_state(snapshot), width - 4), theme.text)])
    if snapshot.watchers:
        watching = f" {snapshot.watchers} watching "
        canvas.text(width - len(watching) - 2, height - 1, watching, theme.muted)
    canvas.target(0, 0, width, height, room)
    return canvas


def _state(snapshot: Snapshot) -> str:
    names = announce.names_of(snapshot.players)
    if snapshot.outcome:
        return announce.headline(snapshot.outcome, names)
    if Presence.VACANT in snapshot.presence:
        return f"Open seat: {snapshot.rules.seats[snapshot.presence.index(Presence.VACANT)]}"
    if Presence.AWAY in snapshot.presence:
        return f"{names[snapshot.presence.index(Presence.AWAY)]} is away"
    return f"{names[snapshot.position.turn]} to move"


@lru_cache(16)
def _board(game: str, position: Hashable, width: int, height: int, look: Look) -> Canvas:
    """Everyone in the lobby shares the painting."""
    view = face_of(game).view(position)
    view.steerable = view.my_turn = False
    return view.paint(width, height, look)


@lru_cache(4)
def _welcome(width: int, height: int, look: Look) -> Canvas:
    theme = look.theme
    canvas = Canvas(width, height, theme.back)
    example = f"ssh -t HOST {list(GAMES)[-1]} --room tea"
    lines = [
        Span("Open a table and wait for company,", theme.text),
        Span("or meet a friend. You both type:", theme.text),
        Span(example, theme.accent, style=BOLD),
    ]
    tall, wide = min(15, height - len(lines) - 4), min(48, width - 4)
    top = (height - tall - len(lines) - 1) // 2
    canvas.paste((width - wide) // 2, top, face_of(list(GAMES)[-1]).picture(wide, tall, look))
    for y, line in enumerate(lines, top + tall + 1):
        canvas.centered(y, [line])
    return canvas
