"""Screens of text that scrolls: the help, and the bots' log."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content

from tui.screens.page import Page
from tui.widgets.bindings import bind, shortcuts_of
from tui.widgets.form import Heading
from tui.widgets.lists import ScrollingText
from tui.widgets.text import Paragraph, lines

_KEY_COLUMN = 19


class HelpScreen(Page):
    """The rules of the game, and the keys of the screen underneath."""

    CSS_PATH = "reading.tcss"
    BINDINGS = [bind("help", "back"), bind("play", "back")]

    def __init__(self, under: Page) -> None:
        super().__init__()
        self.game = under.game
        self.name_it(under.title or "", "Rules and keys" if self.game else "Keys")
        self._keys_first = under.HELP_STARTS_WITH_KEYS
        self._keys = list(under.other_keys())
        commands = shortcuts_of(under)
        if self._keys_first:  # The board's own keys are known by then.
            commands.sort(key=lambda command: command.active.node is not under)
        for command in commands:
            keys = (command.binding.with_key(key) for key in command.keys)
            shown = ", ".join(map(self.app.get_key_display, keys))
            self._keys.append((shown, command.binding.tooltip))

    def body(self) -> ComposeResult:
        keys = Heading("Keys"), Paragraph(lines(*(_key_line(*each) for each in self._keys)))
        if not self.game:
            yield ScrollingText(*keys)
            return
        rules = Heading("Rules"), Paragraph("\n\n".join(self.session.ui(self.game).rules))
        yield ScrollingText(*keys, *rules) if self._keys_first else ScrollingText(*rules, *keys)


def _key_line(keys: str, meaning: str) -> Content:
    return Content.assemble((f"{keys} ".ljust(_KEY_COLUMN), "bold $primary"), meaning)


class LogScreen(Page):
    CSS_PATH = "reading.tcss"
    TITLE = "Log"
    BINDINGS = [
        bind("log", "back", help="Back"),
        bind("play", "back", help="Back"),
    ]

    def __init__(self, printed: Sequence[str]) -> None:
        super().__init__()
        self._printed = printed

    def body(self) -> ComposeResult:
        yield ScrollingText(Paragraph("\n".join(self._printed)))

    def on_mount(self) -> None:
        self.query_one(ScrollingText).scroll_end()
