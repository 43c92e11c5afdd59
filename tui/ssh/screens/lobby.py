"""The lobby: its tables, who is here, and the chosen table's board as it is played."""

from enum import Enum

from core.live.room import Room
from core.model.game import Refusal
from tui.drawing.canvas import Canvas, Span
from tui.drawing.prose import wrapped
from tui.drawing.shapes import button, heading
from tui.keys import Key
from tui.ssh.screens import lobby_art
from tui.ssh.screens.hosted import HostedPage
from tui.ssh.screens.new_table import NewTablePage
from tui.ssh.screens.rename import RenamePage
from tui.ssh.session import VisitorSession
from tui.widgets.bars import KeyHint

_LIST_WIDTHS = range(38, 53)
_PREVIEW_FROM_WIDTH = 76
_FAR = 1_000_000


class _Button(Enum):
    NEW = "New table"
    NAME = "Change name"


class LobbyPage(HostedPage):
    def __init__(self, session: VisitorSession) -> None:
        super().__init__(session)
        self._chosen: Room | _Button = next(iter(self._rooms()), _Button.NEW)
        self._first = 0
        self._room_for = 1

    def on_mount(self) -> None:
        self.in_background(self._follow)

    async def _follow(self) -> None:
        async for _ in self.news():
            self.repaint()

    def _rooms(self) -> list[Room]:
        """Yours first, then those with an open seat, then games to watch."""
        return sorted(
            self.lobby.rooms, key=lambda room: lobby_art.WAYS_IN.index(self._way_in(room))
        )

    def _way_in(self, room: Room) -> str:
        return lobby_art.way_in(room, self.session.owner)

    @property
    def _room(self) -> Room | None:
        if isinstance(self._chosen, Room) and self._chosen not in self.lobby.rooms:
            self._chosen = _Button.NEW
        return self._chosen if isinstance(self._chosen, Room) else None

    # Keys.

    async def press(self, key: Key) -> None:
        steps = {"up": -1, "down": 1, "top": -self._room_for, "bottom": self._room_for}
        steps |= {"first": -_FAR, "last": _FAR}
        if key.action in steps:
            stops: list[Room | _Button] = [_Button.NEW, *self._rooms()]
            at = stops.index(self._room or _Button.NEW) + steps[key.action]
            self._chosen = stops[min(max(at, 0), len(stops) - 1)]
        elif key.action in ("left", "right"):
            self._chosen = _Button.NEW if key.action == "left" else _Button.NAME
        elif key.char.lower() == "w":
            await self.do_watch()
        elif key.name == "tab":
            await self.do_back()
        else:
            await super().press(key)

    async def click(self, target: object, x: int, y: int) -> None:
        if isinstance(target, Room | _Button):
            again, self._chosen = target is self._chosen, target
            if again or isinstance(target, _Button):
                await self.do_play()

    async def do_play(self) -> None:
        if isinstance(self._chosen, Room):
            await self.parlour.sit(await self.lobby.join(self.session.visitor, self._chosen))
        elif self._chosen is _Button.NAME:
            await self.parlour.open(RenamePage(self.session))
        else:
            await self.do_new()

    async def do_watch(self) -> None:
        if (room := self._room) is None:
            raise Refusal("Choose a table to watch.")
        await self.parlour.sit(await self.lobby.join(self.session.visitor, room, watching=True))

    async def do_new(self) -> None:
        await self.parlour.open(NewTablePage(self.session))

    # Drawing.

    def crumbs(self) -> tuple[str, ...]:
        return ("Lobby",)

    def key_hints(self) -> list[KeyHint]:
        way_in = self._way_in(self._room) if self._room else "open"
        return [
            self.arrows_hint("←↑↓→", "choose"),
            self.key_hint("play", way_in),
            *[KeyHint("w", "watch", Key(action="watch"))] * (way_in == "join"),
            self.key_hint("new", "new table"),
            self.key_hint("back", "home"),
        ]

    def paint(self, width: int, height: int) -> Canvas:
        look, room = self.look, self._room
        canvas = Canvas(width, height, look.theme.back)
        column = min(max(width * 3 // 8, _LIST_WIDTHS[0]), _LIST_WIDTHS[-1])
        if width < _PREVIEW_FROM_WIDTH:
            column = width - 2
        else:
            size = (width - column - 3, height)
            shown = room or next(iter(self._rooms()), None)
            canvas.paste(column + 2, 0, lobby_art.preview(shown, *size, look, chosen=bool(room)))
        canvas.paste(1, 1, self._paint_lists(column, height - 1))
        return canvas

    def _paint_lists(self, width: int, height: int) -> Canvas:
        look = self.look
        canvas, x = Canvas(width, height, look.theme.back), 0
        for each in _Button:
            span = button(each.value, each is self._chosen, look)
            canvas.target(x, 0, len(span.text), 1, each)
            x = canvas.line(x, 0, [span]) + 2
        notes = wrapped(self.complaint, width) if self.complaint else ()
        people = lobby_art.people(self.lobby, self.session.visitor, width, height // 4, look)
        below = [*people, *([Span(note, look.theme.bad)] for note in notes)]
        end = self._paint_tables(canvas, 2, height - 2 - len(below))
        for y, line in enumerate(below, end):
            canvas.line(0, y, line)
        return canvas

    def _paint_tables(self, canvas: Canvas, top: int, height: int) -> int:
        """Returns the line after them."""
        look, rooms, step = self.look, self._rooms(), lobby_art.TABLE_LINES + 1
        count = self._room_for = max(1, (height - 1) // step)
        at = rooms.index(self._room) if self._room else 0
        first = self._first = max(0, min(self._first, at, len(rooms) - count), at - count + 1)
        some = f" {first + 1}-{first + count} of {len(rooms)}" * (len(rooms) > count)
        canvas.line(0, top, heading(f"Tables{some}", canvas.width, look))
        if not rooms:
            canvas.text(0, top + 1, "None yet. Open the first one.", look.theme.muted)
            return top + 3
        y = top + 1
        for room in rooms[first : first + count]:
            chosen = room is self._chosen
            canvas.paste(
                0, y, lobby_art.table(room, self._way_in(room), canvas.width, chosen, look)
            )
            canvas.target(0, y, canvas.width, lobby_art.TABLE_LINES, room)
            y += step
        return y
