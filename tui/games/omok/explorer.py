"""What the library's games played from the position on the analysis board."""

from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate, pairwise

from textual import work
from textual.content import Content

from core.catalog import GAMES
from core.games.omok.explorer import Continuation, explore, filter_text, games_through
from core.games.omok.opening_rules import OFFER
from core.games.omok.rules import Board
from core.model.record import Record
from core.storage.database import StoreTrouble
from core.storage.library import EVERY_GAME, GameFilter, Library
from core.storage.store import Store
from tui.widgets.lists import Menu
from tui.widgets.text import styled

_COLUMNS = styled("move  games results", "$text-muted")
_SIDES = ("B", "#f0f0f0 on #101010"), ("=", "#101010 on #909090"), ("W", "#101010 on #f0f0f0")


class Explorer(Menu, can_focus=False):
    """It takes no room until the library has had something to say."""

    BORDER_TITLE = "Library (g: games)"

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._library = Library(store, GAMES.indexed_moves)
        self.only = EVERY_GAME
        self._board: Board | None = None
        self._found: list[Continuation] = []
        self.display = self.auto_links = False

    def explore(self, board: Board, label: Callable[[str], str]) -> None:
        self._label = label
        if board != self._board:
            self._board, self._found = board, []
            self._ask(board)
        else:
            self._show_found()

    def narrow(self, only: GameFilter) -> None:
        self.only, self.display = only, True
        if self._board:
            self._ask(self._board)

    async def games(self, board: Board) -> list[Record]:
        return await self._store.soon(games_through, self._library, board, self.only)

    @work(exclusive=True)
    async def _ask(self, board: Board) -> None:
        with suppress(StoreTrouble):  # The screen already says what is wrong with the store.
            self._found = await self._store.soon(explore, self._library, board, self.only)
        self._show_found()

    def on_resize(self) -> None:
        self._show_found()

    def _show_found(self) -> None:
        self.display = self.display or bool(self._found)
        head = _COLUMNS if self._found else styled("No games from here", "$text-muted")
        only = [styled(f"Only {text}", "$secondary")] if (text := filter_text(self.only)) else []
        self.show([*only, head, *map(self._row, self._found)], None)

    def _row(self, found: Continuation) -> Content:
        move, games = styled(f"{self._label(found.move):5}", "bold"), f"{found.games:6} "
        row = Content.assemble(move, games, _results(found, max(0, self.size.width - 12)))
        played = OFFER + found.move if self._board and self._board.offers_due else found.move
        return row.stylize(f"@click=screen.submit({played!r})")


def _results(found: Continuation, width: int) -> Content:
    """Black's wins, the draws and White's wins: each a stretch of one bar, named if it fits."""
    counts = found.black_won, found.drawn, found.white_won
    if not (decided := sum(counts)):
        return Content()
    ends = [0, *(round(width * so_far / decided) for so_far in accumulate(counts))]
    bar = Content()
    for count, (start, end), (letter, style) in zip(counts, pairwise(ends), _SIDES, strict=True):
        share, room = f"{count / decided:.0%}", end - start
        words = next(each for each in (f"{letter} {share}", letter, "") if len(each) <= room)
        bar += styled(words.center(room), style)
    return bar
