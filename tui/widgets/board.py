"""A board on screen. Each game's own adds the keys that steer on it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from textual import events, on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from typing_extensions import TypeVar

from core.model.game import Refusal
from core.model.remark import NO_NAMES, Notated, Words, spaced
from core.table.place import Place
from tui.drawing.boards.grid import GridView
from tui.drawing.boards.view import BoardView
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.painted import Painted, PaintedLines
from tui.widgets.text import from_span

ViewT = TypeVar("ViewT", bound=BoardView[Any], default=BoardView)
GridT = TypeVar("GridT", bound=GridView[Any])

_MOVE_FRAMES, _ENDING_FRAMES, _FRAME_SECONDS = 4, 15, 0.05
_FAR = 99


@dataclass
class Moved(Message):
    """The player has put a move together."""

    move: str


@dataclass
class StartedTyping(Message):
    text: str


@dataclass
class Refused(Message):
    reason: Refusal


class BoardWidget(Painted, Generic[ViewT], can_focus=True):
    OTHER_KEYS: ClassVar[tuple[tuple[str, str], ...]] = ()
    """For the help: what steers here, besides the bindings."""

    def __init__(self, view: ViewT) -> None:
        super().__init__(lambda *room: self.view.paint(*room))
        self.view = view
        self.readout = PaintedLines(lambda *room: self.view.status(*room), id="readout")
        """What is under the cursor, and the aids. The screen puts it on its panel."""
        self.turn_wheel: Callable[[int], None] = self._steer_by_wheel

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A board that is only looked at leaves its keys to the screen."""
        return self.view.steerable

    def join(self, place: Place) -> ComposeResult:
        """The board is about to show a live game. Returns any controls to go under the readout."""
        return ()

    @property
    def cursor_is_free(self) -> bool:
        """Whether a move leaves the cursor where it is, so that it can go on during the save."""
        return False

    def worded(self, words: Words, style: str = "", names: tuple[str, str] = NO_NAMES) -> Content:
        """For the panel beside this board: points in its coordinates, and codes as its pegs."""
        reader, shown = self.view.reader(names), []
        for part in spaced(words).parts:
            pieces = self.view.pieces(part.move, self.look) if isinstance(part, Notated) else []
            shown += [*map(from_span, pieces)] or [Content(reader.word(part))]
        return Content().join(shown).stylize_before(style)

    def changes(self) -> str:
        return super().changes() + self.readout.changes()

    def send(self, move: str | None) -> None:
        """Show what a key has done, and pass on the move if it has completed one."""
        self.redraw()
        if move:
            self.post_message(Moved(move))

    @on(events.Focus)
    @on(events.Blur)
    def _look_the_same(self, event: events.Focus | events.Blur) -> None:
        """Textual would style the board again, and send all of it, for each typed move."""
        event.prevent_default()
        self.set_reactive(BoardWidget.has_focus, isinstance(event, events.Focus))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        target = self.canvas.target_at(event.x, event.y)
        if event.button == 1 and self.view.steerable and target is not None:
            # A mouse that reports only the cell is taken to be in its middle.
            x, y = (at if at % 1 else at + 0.5 for at in (event.pointer_x, event.pointer_y))
            try:
                self.send(self.view.click(target, x, y))
            except Refusal as refusal:
                self.post_message(Refused(refusal))

    def _steer_by_wheel(self, step: int) -> None:
        self.app.simulate_key("up" if step < 0 else "down")

    def on_mouse_scroll_up(self) -> None:
        self.turn_wheel(-1)

    def on_mouse_scroll_down(self) -> None:
        self.turn_wheel(1)

    def animate_arrival(self) -> None:
        self.view.arrival = 0
        self._step_arrival()

    def skip_arrival(self) -> None:
        if self.view.arrival < 1:
            self.workers.cancel_node(self)
            self.view.arrival = 1
            self.redraw()

    @work(exclusive=True)
    async def _step_arrival(self) -> None:
        frames = _ENDING_FRAMES if self.view.position.outcome else _MOVE_FRAMES
        for frame in range(1, frames + 1):
            await asyncio.sleep(_FRAME_SECONDS)
            self.view.arrival = frame / frames
            self.redraw()


class GridBoard(BoardWidget[GridT]):
    """A cursor on rows and columns."""

    BINDINGS = [
        bind("up", "step(-1, 0)", "move", shown=ARROWS),
        bind("down", "step(1, 0)"),
        bind("left", "step(0, -1)"),
        bind("right", "step(0, 1)"),
        bind("first", f"step(0, -{_FAR})", help="Jump to the left edge"),
        bind("last", f"step(0, {_FAR})", help="Jump to the right edge"),
        bind("top", f"step(-{_FAR}, 0)", help="Jump to the top"),
        bind("bottom", f"step({_FAR}, 0)", help="Jump to the bottom"),
        bind("play", label="play"),
    ]
    OTHER_KEYS = (("digits", "Type row,col, then Enter"), ("click", "Move there; again to play"))

    def action_step(self, down: int, across: int) -> None:
        self.view.step(down, across)
        self.redraw()

    def action_play(self) -> None:
        self.send(str(self.view.cursor))

    def on_key(self, event: events.Key) -> None:
        starts_a_move = event.key.isdigit() or event.key in ("minus", "left_parenthesis")
        if starts_a_move and self.view.steerable and event.key not in self.screen.active_bindings:
            event.stop()
            self.post_message(StartedTyping(event.character or event.key))
