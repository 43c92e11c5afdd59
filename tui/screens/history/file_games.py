"""The games of a file, to choose one from."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.screen import Screen

from core.model.game import CALLED_OFF
from core.model.record import Record
from tui.screens.history.game_list import BATCH, GameListScreen, GameRow, shown_names


class FileGamesScreen(GameListScreen):
    def __init__(
        self, name: str, records: Sequence[Record], opened: Callable[[Record], Screen[None]]
    ) -> None:
        """`opened` makes the screen for a chosen game, from which Esc leads back here."""
        super().__init__()
        self.name_it(name)
        self._records, self._opened = records, opened

    def body(self) -> ComposeResult:
        yield self.table

    async def on_mount(self) -> None:
        await self.read(0)

    def key_labels(self) -> dict[str, str]:
        return {"play": "open"}

    async def count(self) -> int:
        return len(self._records)

    async def rows_from(self, first: int) -> list[GameRow]:
        return list(map(_row, self._records[first : first + BATCH]))

    async def on_data_table_row_selected(self) -> None:
        with self.parlour.complaining():
            await self.parlour.open(self._opened(self._records[self.index]))


def screen_for(
    name: str, records: Sequence[Record], opened: Callable[[Record], Screen[None]]
) -> Screen[None]:
    """A file's only game, or else the list of them."""
    return FileGamesScreen(name, records, opened) if records[1:] else opened(records[0])


def _row(record: Record) -> GameRow:
    match, names = record.match, shown_names(*record.players)
    if match.outcome is None:
        result = "unfinished"
    elif match.outcome.reason == CALLED_OFF:
        result = "called off"
    else:
        result = "drawn" if match.outcome.winner is None else f"{names[match.outcome.winner]} won"
    date, moves = record.started.partition("T")[0], match.last_number()
    return GameRow(date, match.rules.name.title(), " v ".join(names), str(moves), result)
