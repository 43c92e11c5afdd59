"""What every screen has: a title bar, a key bar, and the keys that work everywhere."""

import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from core.model.game import Refusal
from tui.drawing.canvas import Canvas, Span
from tui.drawing.prose import wrapped
from tui.drawing.theme import THEMES, Look
from tui.games.face import Size
from tui.keys import ACTIONS, Key
from tui.session import Session
from tui.widgets.bars import KeyHint, key_bar, title_bar
from tui.widgets.painted import Painted

if TYPE_CHECKING:
    from tui.app import ParlourApp

SMALLEST = Size(60, 18)
_DOUBLE_TAP_SECONDS = 0.4


class Question(NamedTuple):
    text: str
    if_yes: Callable[[], Awaitable[object]]
    asked_at: float


class Page(Screen[None]):
    """An action from the key table is carried out by the method named `do_ACTION`, if any.

    A page keeps plain state and paints all of it after each change.
    """

    game = ""
    """The game that the page is about, for the help and the options."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.complaint = ""
        """Why the last key was refused. The next key clears it."""
        self.question: Question | None = None
        self._parts: list[Painted] = []
        self._painted_with = session.look

    @property
    def parlour(self) -> "ParlourApp":
        return cast("ParlourApp", self.app)

    @property
    def look(self) -> Look:
        return self.session.look

    # What a page fills in.

    def crumbs(self) -> tuple[str, ...]:
        return ()

    def details(self) -> tuple[str, ...]:
        return ()

    def key_hints(self) -> list[KeyHint]:
        return [self.key_hint("back")]

    def parts(self) -> Iterator[Painted]:
        yield Painted(self.paint, self.session, "body")

    def paint(self, width: int, height: int) -> Canvas:
        raise NotImplementedError

    async def press(self, key: Key) -> None:
        if action := self.action_for(key.action):
            await action()

    async def click(self, target: object, x: int, y: int) -> None:
        """`x` and `y` are within the part that was clicked."""

    async def prepare(self) -> None:
        """The page is about to open: read what it needs from the store."""

    async def leave(self) -> None:
        """The page is about to close."""

    def in_background(self, work: Callable[[], Awaitable[None]]) -> None:
        """Run `work` until it ends, the page closes, or the same work is started again."""
        self.run_worker(work, work.__name__, group=work.__name__, exclusive=True)

    @staticmethod
    def explain(failure: Exception) -> str:
        """Why an engine gave no answer. A fault of ours goes to the log."""
        if isinstance(failure, Refusal):
            return str(failure)
        logging.getLogger(__name__).error("An engine failed", exc_info=failure)
        return "The engine failed. `parlour doctor` may say why."

    # Input.

    def ask(self, question: str, if_yes: Callable[[], Awaitable[object]]) -> None:
        """The next key answers: y or Enter for yes, and anything else for no."""
        self.question = Question(f"{question} (y/n)", if_yes, time.monotonic())

    def action_for(self, name: str) -> Callable[[], Awaitable[None]] | None:
        return getattr(self, f"do_{name}", None)

    async def take_key(self, key: Key) -> None:
        if self.has_class("too-small") and key.action != "quit":
            return
        # Nothing that is being asked or typed may get in the way of these two.
        quits = key.name in ("ctrl+c", "ctrl+q") and key.action == "quit"
        question, self.question = self.question, None
        if quits or (question and key.action == "quit"):
            await self.do_quit()
        elif question is None:
            await self._carry_out(partial(self.press, key))
        elif key.name == "enter" and time.monotonic() - question.asked_at < _DOUBLE_TAP_SECONDS:
            self.question = question
        elif key.char.lower() == "y" or key.name == "enter":
            await self._carry_out(question.if_yes)
        else:
            self.repaint()

    async def take_click(self, x: int, y: int) -> None:
        for part in self._parts:
            if part.region.contains(x, y):
                x, y = x - part.region.x, y - part.region.y
                target = part.canvas.target_at(x, y)
                if isinstance(target, Key):
                    await self.take_key(target)
                elif target is not None:
                    self.question = None
                    await self._carry_out(partial(self.click, target, x, y))
                return

    async def _carry_out(self, act: Callable[[], Awaitable[object]]) -> None:
        self.complaint = ""
        try:
            await act()
        except Refusal as refusal:
            self.complaint = str(refusal)
        self.repaint()

    async def do_quit(self) -> None:
        await self.parlour.leave()

    async def do_back(self) -> None:
        await self.parlour.back()

    async def do_theme(self) -> None:
        names = list(THEMES)
        await self.session.choose(
            theme=names[names.index(self.session.preferences.theme) - len(names) + 1]
        )

    async def do_help(self) -> None:
        from tui.screens.reading import HelpPage

        await self.parlour.open(HelpPage(self.session, self))

    async def do_palette(self) -> None:
        from tui.screens.palette import PalettePage

        await self.parlour.open(PalettePage(self.session, self))

    async def do_settings(self) -> None:
        from tui.screens.options import OptionsPage

        await self.parlour.open(OptionsPage(self.session, self.game))

    # Drawing.

    def key_hint(self, action: str, label: str = "") -> KeyHint:
        shown = self.session.keymap.shown(action)
        return KeyHint(shown, label or ACTIONS[action].label, Key(action=action))

    def arrows_hint(self, arrows: str, label: str) -> KeyHint:
        return KeyHint(arrows if self.look.terminal.unicode else "Arrows", label)

    def compose(self) -> ComposeResult:
        self._parts = [
            Painted(self._paint_title, self.session, "title"),
            *self.parts(),
            Painted(self._paint_keys, self.session, "keys"),
            Painted(self._paint_too_small, self.session, "too-small", classes=""),
        ]
        self.lay_out(Size(*self.app.size))
        yield from self._parts

    def lay_out(self, size: Size) -> None:
        self.set_class(not SMALLEST.fits(*size), "too-small")

    def on_resize(self, event: events.Resize) -> None:
        self.lay_out(Size(*self.app.size))

    def on_screen_resume(self) -> None:
        if self._parts and self._parts[0].canvas.width:
            self.redraw()

    def redraw(self) -> None:
        """Paint and send everything."""
        self._painted_with = self.look
        self.lay_out(Size(*self.app.size))
        for part in self._parts:
            part.canvas = Canvas(0, 0)
        self.refresh()

    def repaint(self) -> None:
        """Send what has changed."""
        if not (self.is_attached and self.parlour.page is self):
            return
        if self.look != self._painted_with:
            self.redraw()
        else:
            self.parlour.send("".join(part.update() for part in self._parts))

    def _compositor_refresh(self) -> None:
        """Textual would also draw frames that it throws away, or is about to draw again."""
        if not (self.app._batch_count or self._repaint_required):
            super()._compositor_refresh()

    def _paint_title(self, width: int, height: int) -> Canvas:
        return title_bar(width, self.crumbs(), self.details(), self.look)

    def _paint_keys(self, width: int, height: int) -> Canvas:
        answers = [KeyHint("y", "yes", Key(char="y")), KeyHint("n", "no", Key(char="n"))]
        hints = (
            *(answers if self.question else self.key_hints()),
            self.key_hint("help"),
            self.key_hint("quit"),
        )
        return key_bar(width, hints, self.look)

    def _paint_too_small(self, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, self.look.theme.back)
        needed = f"{SMALLEST.width}x{SMALLEST.height}"
        lines = wrapped(f"Parlour needs {needed}. This window is {width}x{height}.", width)
        lines = lines if len(lines) <= height else (needed if width >= len(needed) else "!",)
        for y, line in enumerate(lines, (height - len(lines)) // 2):
            canvas.centered(y, [Span(line, self.look.theme.text)])
        return canvas
