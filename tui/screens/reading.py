"""Pages of text that scroll: the help, and the bots' log."""

from collections.abc import Sequence

from tui.drawing.canvas import BOLD, Canvas, Line, Span
from tui.drawing.prose import padded, paragraph
from tui.drawing.shapes import heading
from tui.games import face_of
from tui.keys import ACTIONS, STEERING, Key, shown
from tui.screens.page import Page
from tui.session import Session
from tui.widgets.bars import KeyHint

_FAR = 1_000_000
_KEY_COLUMN = 19


class ReadingPage(Page):
    widest = 76

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.first_line = 0
        self._room = 1

    def lines(self, width: int) -> list[Line]:
        raise NotImplementedError

    async def press(self, key: Key) -> None:
        steps = {"up": -1, "down": 1, "top": -self._room, "bottom": self._room}
        steps |= {"first": -_FAR, "last": _FAR}
        if key.action in steps:
            self.first_line += steps[key.action]
        else:
            await super().press(key)

    async def do_play(self) -> None:
        await self.do_back()

    def key_hints(self) -> list[KeyHint]:
        return [self.arrows_hint("↑↓", "scroll"), self.key_hint("back")]

    def paint(self, width: int, height: int) -> Canvas:
        theme, column = self.look.theme, min(self.widest, width - 4)
        canvas, lines = Canvas(width, height, theme.back), self.lines(column)
        self._room = height - 2
        self.first_line = max(0, min(self.first_line, len(lines) - self._room))
        for y, line in enumerate(lines[self.first_line :][: self._room], 1):
            canvas.line((width - column) // 2, y, line)
        if self.first_line + self._room < len(lines):
            canvas.centered(height - 1, [Span("↓ more", theme.accent)])
        return canvas


class HelpPage(ReadingPage):
    def __init__(self, session: Session, under: Page) -> None:
        super().__init__(session)
        self.game = under.game
        self._actions = [name for name in ACTIONS if name in STEERING or under.action_for(name)]

    async def do_help(self) -> None:
        await self.do_back()

    def crumbs(self) -> tuple[str, ...]:
        return (*[self.game.title()] * bool(self.game), "Rules and keys")

    def lines(self, width: int) -> list[Line]:
        look, lines = self.look, []
        keys: list[tuple[str, str]] = []
        if self.game:
            face = face_of(self.game)
            keys += face.keys
            lines.append(heading("Rules", width, look))
            for text in face.rules:
                lines += [*paragraph(text, width, look.theme.text), []]
        for name in self._actions:
            keys.append((", ".join(map(shown, self.session.keymap.keys[name])), ACTIONS[name].help))
        lines.append(heading("Keys", width, look))
        for key, meaning in keys:
            label = Span(padded(key, _KEY_COLUMN), look.theme.accent, style=BOLD)
            lines.append([label, Span(meaning, look.theme.text)])
        return lines


class LogPage(ReadingPage):
    widest = 200

    def __init__(self, session: Session, log: Sequence[str]) -> None:
        super().__init__(session)
        self._printed = log
        self.first_line = _FAR

    async def do_log(self) -> None:
        await self.do_back()

    def crumbs(self) -> tuple[str, ...]:
        return ("Log",)

    def lines(self, width: int) -> list[Line]:
        color = self.look.theme.text
        return [line for text in self._printed for line in paragraph(text or " ", width, color)]
