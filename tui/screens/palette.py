"""The command palette: everything that the page underneath can do, found by typing."""

from functools import partial

from core.catalog import GAMES
from tui.drawing.canvas import BOLD, Canvas, Span
from tui.drawing.prose import clipped, padded
from tui.drawing.shapes import highlighted
from tui.keys import ACTIONS, Key
from tui.screens.home import Link
from tui.screens.page import Page
from tui.session import Session
from tui.widgets.bars import KeyHint

_WIDTH = 56


class PalettePage(Page):
    def __init__(self, session: Session, under: Page) -> None:
        super().__init__(session)
        self.game = under.game
        self._typed, self._chosen = "", 0
        self._commands = [
            (Link(action.help, partial(self._pass_on, under, name)), session.keymap.shown(name))
            for name, action in ACTIONS.items()
            if under.action_for(name) and name not in ("palette", "play")
        ]
        self._commands += [
            (Link(f"Play {game.title()}", partial(self._start, game)), "") for game in GAMES
        ]

    async def _start(self, game: str) -> None:
        await self.parlour.start(self.session.preferences.setup(game))

    def _matches(self) -> list[tuple[Link, str]]:
        words = self._typed.lower().split()
        return [each for each in self._commands if all(w in each[0].label.lower() for w in words)]

    async def press(self, key: Key) -> None:
        if key.char or key.name == "backspace":
            self._typed = (self._typed + key.char)[:_WIDTH] if key.char else self._typed[:-1]
            self._chosen = 0
        elif key.action in ("up", "down"):
            step = 1 if key.action == "down" else -1
            self._chosen = (self._chosen + step) % max(1, len(self._matches()))
        else:
            await super().press(key)

    async def click(self, target: object, x: int, y: int) -> None:
        if isinstance(target, int):
            self._chosen = target
            await self.do_play()

    async def do_play(self) -> None:
        for link, _ in self._matches()[self._chosen : self._chosen + 1]:
            await link.follow()

    async def _pass_on(self, under: Page, action: str) -> None:
        await self.parlour.close_page()
        await under.take_key(Key(action=action))

    async def do_palette(self) -> None:
        await self.do_back()

    def crumbs(self) -> tuple[str, ...]:
        return ("Commands",)

    def key_hints(self) -> list[KeyHint]:
        return [
            self.arrows_hint("↑↓", "choose"),
            self.key_hint("play", "do it"),
            self.key_hint("back"),
        ]

    def paint(self, width: int, height: int) -> Canvas:
        theme, x = self.look.theme, (width - _WIDTH) // 2
        canvas, matches, room = Canvas(width, height, theme.back), self._matches(), height - 4
        canvas.fill(x, 1, _WIDTH, 1, theme.raised)
        typed = Span(clipped(self._typed, _WIDTH - 5) + "_", theme.text, style=BOLD)
        hint = Span(" type to search" * (not self._typed), theme.muted)
        canvas.line(x, 1, [Span(" › ", theme.accent), typed, hint])
        first = max(0, self._chosen - room + 1)
        for index, (link, key) in list(enumerate(matches))[first : first + room]:
            y, label = 3 + index - first, f" {padded(link.label, _WIDTH - 10)}"
            line = [Span(label, theme.text), Span(f"{key:>8} ", theme.accent)]
            chosen = [highlighted(f"{label}{key:>8} ", theme.accent)]
            canvas.line(x, y, chosen if index == self._chosen else line)
            canvas.target(x, y, _WIDTH, 1, index)
        if not matches:
            canvas.text(x + 1, 3, "Nothing matches.", theme.muted)
        return canvas
