"""The ways into and out of the analysis board: pasted text, the clipboard and files."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from core.catalog import GAMES
from core.files.format import Format
from core.files.reading import Reading, read_games, read_pasted
from core.files.writing import write_game
from core.model.game import Refusal
from core.model.text import single_line
from core.storage.store import Slot
from tui.screens.analysis.editing import TreeScreen
from tui.screens.history.file_games import FileGamesScreen
from tui.widgets.bindings import bind


class ExchangeScreen(TreeScreen):
    SUFFIX: ClassVar[str] = "json"
    """Of the file that it offers to write."""
    TAKES_RECORDS = True
    BINDINGS = [bind("copy"), bind("save"), bind("open")]

    _last_saved: tuple[Slot, str] | None = None
    """Which analysis was last written to a file, and the file's name."""

    # What a game may do in its own way.

    def read_moves(self, text: str) -> list[str]:
        return self.view.read_line(text)

    def position_text(self) -> str:
        """What `enter` takes back."""
        match = self.study.match
        return " ".join(map(self.view.label, match.moves[match.setup_length :]))

    def formats(self) -> Sequence[Format]:
        return GAMES.formats()

    # Text.

    @property
    def takes_text(self) -> bool:
        """Also once the game is over. What is pasted into a prompt is the prompt's."""
        return not self.prompt.display

    def takes_paste(self, text: str) -> bool:
        return bool(text)

    async def enter(self, text: str) -> None:
        """Moves, or a whole record."""
        try:
            moves = self.read_moves(single_line(text))
        except Refusal:
            reading = await asyncio.to_thread(read_pasted, text, self.formats())
            if reading.is_something_else:
                raise
            await self._take(reading, "Pasted games")
        else:
            self.view.point_at(moves[-1])
            await self.submit(*moves)

    def action_copy(self) -> None:
        if not (text := self.position_text()):
            raise Refusal("There are no moves to copy yet.")
        self.app.copy_to_clipboard(text)
        self.session.share(text)
        self.notify("Sent to the clipboard, and printed when you quit.")

    async def _take(self, reading: Reading, name: str) -> None:
        if not (records := reading.records):
            raise Refusal(reading.errors[0])
        if records[1:]:
            await self.parlour.open(FileGamesScreen(name, records, self.parlour.analysis))
        elif records[0].match.rules.name != self.game:
            await self.parlour.open(self.parlour.analysis(records[0]))
        else:
            await self.start_from(records[0])
        for remark in (*reading.errors, *reading.warnings)[:1]:
            self.parlour.complain(remark)

    # Files, which only this machine's own user is offered.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open" and not self.session.is_at_home:
            return False
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        async def read(name: str) -> None:
            path = _path(name)
            await self._take(await asyncio.to_thread(read_games, path, self.formats()), path.name)

        self.prompt.ask("Open the file", "", read)

    @property
    def _file(self) -> str:
        """This analysis's own. One that is opened, pasted or set up doesn't inherit it."""
        slot, name = self._last_saved or (None, "")
        return name if slot is self.slot else ""

    async def action_save(self) -> None:
        """Into the history, and at home into a file too."""
        await self.keep(self.study, self.slot)
        self.redraw()
        if self.session.is_at_home:
            name = self._file or f"{self.game}.{self.SUFFIX}"
            self.prompt.ask("Save as", name, self._save_as)
        elif not self.unsaved:
            self.notify("Saved in your history.")

    async def _save_as(self, name: str) -> None:
        async def write() -> None:
            losses = await asyncio.to_thread(write_game, path, self.study.record, GAMES.formats())
            self._last_saved = self.slot, name
            self.notify(" ".join([f"Saved as {path.name}.", *losses]), markup=False)

        path = _path(name)
        if name != self._file and await asyncio.to_thread(os.path.lexists, path):
            self.call_later(self.ask, f"Replace {path.name}?", write)
        else:
            await write()


def _path(typed: str) -> Path:
    """A file dropped on a terminal comes in quotes. The path is absolute, as `-` is no file."""
    if not (name := typed.strip().strip("'\"")):
        raise Refusal("Type the file's name.")
    with suppress(RuntimeError):  # There is no such user.
        return Path(name).expanduser().absolute()
    return Path(name).absolute()
