"""The ways into and out of the analysis board: pasted text, the clipboard and files."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from core.catalog import GAMES
from core.files.format import PictureFormat, write_game
from core.files.reading import Reading, read_games, read_pasted
from core.model.game import Refusal
from core.model.record import Record
from core.model.text import single_line
from core.storage.store import Slot
from core.study.study import Study
from tui.screens.analysis.editor import Editor
from tui.screens.analysis.parts import AnalysisParts
from tui.screens.analysis.prompt import Prompt
from tui.screens.board import BoardScreen
from tui.screens.history.file_games import FileGamesScreen


class Exchange:
    def __init__(
        self, page: BoardScreen, editor: Editor, parts: AnalysisParts, prompt: Prompt
    ) -> None:
        self._page, self._editor, self._parts, self._prompt = page, editor, parts, prompt
        self._last_saved: tuple[Slot | None, str] = None, ""
        """Which analysis was last written to a file, and the file's name."""

    async def enter(self, text: str) -> None:
        """Moves, or a whole record."""
        view = self._page.view
        try:
            moves = self._parts.read_moves(view, single_line(text))
        except Refusal:
            reading = await asyncio.to_thread(read_pasted, text, self._parts.formats(view.position))
            if reading.is_something_else:
                raise
            await self._take(reading, "Pasted games")
        else:
            view.point_at(moves[-1])
            await self._page.submit(*moves)

    async def start_from(self, record: Record) -> None:
        await self._editor.change(await asyncio.to_thread(Study.of, self._parts.prepared(record)))

    def copy(self) -> None:
        if not (text := self._parts.position_text(self._page.view, self._editor.study.match)):
            raise Refusal("There are no moves to copy yet.")
        self._page.session.share(text)
        self._page.copy(text)

    def copy_link(self) -> None:
        link = self._parts.link(self._editor.study.match, self._page.parlour.complain)
        self._page.session.share(link)
        self._page.copy(link)

    def open(self) -> None:
        async def read(name: str) -> None:
            path, formats = _path(name), self._parts.formats(self._page.view.position)
            await self._take(await asyncio.to_thread(read_games, path, formats), path.name)

        self._prompt.ask("Open the file", "", read)

    async def save(self) -> None:
        """Into the history, and at home into a file too."""
        page, editor = self._page, self._editor
        await editor.save(editor.study, editor.slot)
        page.redraw()
        if page.session.is_at_home:
            name = self._file or f"{page.game}.{self._parts.suffix(editor.study)}"
            self._prompt.ask("Save as", name, self._save_as)
        elif not editor.unsaved:
            page.notify("Saved in your history.")

    async def _take(self, reading: Reading, name: str) -> None:
        parlour = self._page.parlour
        if not (records := reading.records):
            raise Refusal(reading.errors[0])
        if records[1:]:
            await parlour.open(FileGamesScreen(name, records, parlour.analysis))
        elif records[0].match.rules.name != self._page.game:
            await parlour.open(parlour.analysis(records[0]))
        else:
            await self.start_from(records[0])
        for remark in (*reading.errors, *reading.warnings)[:1]:
            parlour.complain(remark)

    @property
    def _file(self) -> str:
        """Where this analysis was last written. One that was opened or pasted since has no file."""
        slot, name = self._last_saved
        return name if slot is self._editor.slot else ""

    async def _save_as(self, name: str) -> None:
        async def write() -> None:
            study, formats = self._editor.study, GAMES.formats()
            pictures = [f".{form.name}" for form in formats if isinstance(form, PictureFormat)]
            is_picture = path.suffix.lower() in pictures
            record = Record(study.match, study.record.players) if is_picture else study.record
            losses = await asyncio.to_thread(write_game, path, record, formats)
            if not is_picture:  # The next one is of another position, so it mustn't replace this.
                self._last_saved = self._editor.slot, name
            self._page.notify(" ".join([f"Saved as {path.name}.", *losses]), markup=False)

        path = _path(name)
        if name != self._file and await asyncio.to_thread(os.path.lexists, path):
            self._page.call_later(self._page.ask, f"Replace {path.name}?", write)
        else:
            await write()


def _path(typed: str) -> Path:
    """A file dropped on a terminal comes in quotes. A bare `-` would mean standard input."""
    if not (name := typed.strip().strip("'\"")):
        raise Refusal("Type the file's name.")
    with suppress(RuntimeError):  # There is no such user.
        return Path(name).expanduser().absolute()
    return Path(name).absolute()
