"""Two small screens that the club's chores are made of: a list to choose from, and a question."""

from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content

from tui.screens.page import Page
from tui.screens.play.options import FormScreen
from tui.widgets.form import Heading
from tui.widgets.lists import Menu
from tui.widgets.text import Paragraph, TextField

Choices = list[tuple[Content | str, Callable[[], Awaitable[object]]]]
"""Each a line, and what Enter does on it."""


class ChoicesScreen(Page):
    CSS_PATH = "choices.tcss"

    def __init__(self) -> None:
        super().__init__()
        self._choices: Choices = []

    async def choices(self) -> Choices:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield Vertical(Paragraph(id="about"), Menu(), Paragraph(id="said"))

    async def on_screen_resume(self) -> None:
        await self.read_again()

    async def read_again(self) -> None:
        with self.parlour.complaining():
            self._choices = await self.choices()
        menu = self.query_one(Menu)
        lines = [Content.assemble(" ", line) for line, _ in self._choices]
        menu.show(lines, min(menu.highlighted or 0, len(lines) - 1) if lines else None)

    def introduce(self, words: Content | str) -> None:
        self.query_one("#about", Paragraph).show(words)

    async def say(self, words: Content | str) -> None:
        """What came of a choice. It stays, unlike a notice."""
        self.query_one("#said", Paragraph).show(words)
        await self.read_again()

    async def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        with self.parlour.complaining():
            await self._choices[event.option_index][1]()


class _AnswerField(TextField):
    BINDINGS = [Binding("enter", "submit", "done", tooltip="Done", id="answer")]


class QuestionScreen(FormScreen):
    DEFAULT_CSS = "QuestionScreen TextField { margin: 1 2; }"

    def __init__(
        self, question: str, enter_does: str, most: int, answer: Callable[[str], Awaitable[object]]
    ) -> None:
        super().__init__()
        self._question, self.enter_does, self._answer = question, enter_does, answer
        self._field = _AnswerField(max_length=most)
        self.name_it("Lobby", question)

    def rows(self) -> ComposeResult:
        yield from (Heading(self._question), self._field)

    def key_labels(self) -> dict[str, str]:
        return {"answer": self.enter_does}

    async def action_play(self) -> None:
        await self._answer(self._field.value)
        await self.parlour.back()
