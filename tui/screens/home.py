"""The home screen: a card for each game, and the way to everything else."""

import asyncio
import datetime
from collections.abc import Awaitable, Callable
from functools import lru_cache, partial
from typing import NamedTuple

from core.catalog import GAMES
from core.model.players import Computer, Person, seated
from core.model.text import counted
from core.storage.store import StoredGame
from tui import announce
from tui.drawing.canvas import BOLD, Canvas, Span, width_of
from tui.drawing.lettering import wordmark
from tui.drawing.prose import clipped, wrapped
from tui.drawing.shapes import button, card, highlighted
from tui.drawing.theme import Look
from tui.games import face_of
from tui.keys import Key
from tui.screens.page import Page
from tui.session import Session
from tui.widgets.bars import KeyHint

_CAPTION_LINES = 3


class Link(NamedTuple):
    label: str
    follow: Callable[[], Awaitable[None]]


class _Spot(NamedTuple):
    row: int
    column: int


class HomePage(Page):
    def __init__(self, session: Session, unfinished: StoredGame | None) -> None:
        super().__init__(session)
        self._unfinished = unfinished
        self._warnings, session.warnings = session.warnings, []
        self._compiling = ""
        self._row = 0 if unfinished else 1
        last = session.preferences.last_game
        self.game = last if last in GAMES else next(iter(GAMES))
        self._columns = [0, list(GAMES).index(self.game), 0]

    def on_mount(self) -> None:
        self.call_after_refresh(self.in_background, self._compile_engines)

    async def _compile_engines(self) -> None:
        engines = self.session.engines
        for game in GAMES:
            if not await engines.is_ready(game):
                self._compiling = game
                self.repaint()
                await asyncio.wait([engines.compiled(game)])
        self._compiling = ""
        self.repaint()

    def links(self) -> list[Link]:
        return [
            Link("Daily puzzle", self._open_puzzle),
            Link("History", self._open_history),
            Link("Stats", self._open_stats),
            Link("Options", self.do_settings),
        ]

    def _rows(self) -> list[list[Link]]:
        resume = (
            [Link("Continue", partial(self.parlour.resume, self._unfinished))]
            if self._unfinished
            else []
        )
        return [resume, [Link(game, partial(self._start, game)) for game in GAMES], self.links()]

    async def _start(self, game: str) -> None:
        await self.parlour.start(self.session.preferences.setup(game))

    async def _open_puzzle(self) -> None:
        from tui.screens.puzzles import PuzzlesPage

        await self.parlour.open(PuzzlesPage(self.session, self.game, datetime.date.today()))

    async def _open_history(self) -> None:
        from tui.screens.history import HistoryPage

        await self.parlour.go(HistoryPage(self.session))

    async def _open_stats(self) -> None:
        from tui.screens.stats import StatsPage

        await self.parlour.open(StatsPage(self.session, self.game))

    async def press(self, key: Key) -> None:
        rows = self._rows()
        width, column = len(rows[self._row]), self._columns[self._row]
        columns = {"left": column - 1, "right": column + 1, "first": 0, "last": width - 1}
        jumps = {"up": self._row - 1, "down": self._row + 1, "top": 0, "bottom": 2}
        if key.char in map(str, range(1, len(GAMES) + 1)):
            await rows[1][int(key.char) - 1].follow()
        elif key.action in columns and self._row:
            self._focus(self._row, columns[key.action] % width)
        elif key.action in columns:
            self._row = 1
        elif key.action in jumps:
            self._row = min(max(jumps[key.action], 0 if self._unfinished else 1), 2)
        elif key.action == "play":
            await rows[self._row][column].follow()
        elif key.action != "back":
            await super().press(key)

    async def click(self, target: object, x: int, y: int) -> None:
        if isinstance(target, _Spot):
            self._focus(*target)
            await self._rows()[target.row][target.column].follow()

    def _focus(self, row: int, column: int) -> None:
        self._row, self._columns[row] = row, column
        self.game = list(GAMES)[self._columns[1]]

    def details(self) -> tuple[str, ...]:
        return (f"compiling the {self._compiling.title()} engine, just this once",) * bool(
            self._compiling
        )

    def key_hints(self) -> list[KeyHint]:
        label = ("continue", "play", "open")[self._row]
        return [
            self.arrows_hint("←↑↓→", "choose"),
            self.key_hint("play", label),
            self.key_hint("settings"),
        ]

    def paint(self, width: int, height: int) -> Canvas:
        look = self.look
        canvas = Canvas(width, height, look.theme.back)
        trouble = self.session.store.database.trouble
        said = " ".join(
            [self.complaint, f"Not saving: {trouble}." * bool(trouble), *self._warnings]
        )
        notes = wrapped(said.strip(), width - 4)[:3] if said.strip() else ()
        around = 2 + 2 * bool(self._unfinished) + len(notes)
        mark = wordmark(look, large=height >= 34) if height - around >= 18 else Canvas(0, 0)
        around += mark.height + 2 * bool(mark.height)
        card_height = min(height - around, 21 if width >= 110 else 15)
        y = (height - around - card_height + 1) // 2 + bool(mark.height) * (height >= 26)
        canvas.paste((width - mark.width) // 2, y, mark)
        y += mark.height + bool(mark.height)
        if self._unfinished:
            self._paint_continue(canvas, y, self._unfinished)
            y += 2
        self._paint_cards(canvas, y, card_height)
        self._paint_links(canvas, y + card_height + (y + card_height + 1 + len(notes) < height))
        for line, note in enumerate(notes, height - len(notes)):
            canvas.centered(line, [Span(note, look.theme.bad)])
        return canvas

    def _paint_continue(self, canvas: Canvas, y: int, entry: StoredGame) -> None:
        data, theme = entry.data, self.look.theme
        names = announce.names_of((seated(data["players"][0]), seated(data["players"][1])))
        about = f"{data['game'].title()} · {' v '.join(filter(None, names))}"
        about += f" · {counted(len(data['moves']), 'move')}"
        line = [
            button("Continue", self._row == 0, self.look),
            Span("  " + clipped(about, canvas.width - 20), theme.muted),
        ]
        canvas.centered(y, line)
        canvas.target((canvas.width - width_of(line)) // 2, y, width_of(line), 1, _Spot(0, 0))

    def _paint_cards(self, canvas: Canvas, y: int, height: int) -> None:
        count, gap = len(GAMES), 2 if canvas.width >= 110 else 1
        width = min(37, (canvas.width - gap * (count + 1)) // count)
        x = (canvas.width - count * (width + gap) + gap) // 2
        for column, game in enumerate(GAMES):
            canvas.paste(x, y, self._card(game, width, height))
            canvas.target(x, y, width, height, _Spot(1, column))
            x += width + gap

    def _card(self, game: str, width: int, height: int) -> Canvas:
        theme, focused = self.look.theme, self._row == 1 and game == self.game
        canvas = Canvas(width, height, theme.back)
        edge = theme.accent if focused else theme.muted if game == self.game else theme.faint
        card(canvas, 0, 0, width, height, edge, theme.back)
        inset, tall = 2 if width >= 24 else 1, height - 2 - _CAPTION_LINES - (height > 15)
        canvas.paste(inset, 1, _picture(game, width - 2 * inset, tall, self.look))
        top, title = height - 1 - _CAPTION_LINES, Span(game.title(), theme.text, style=BOLD)
        canvas.centered(top, [highlighted(f" ▸ {title.text} ", theme.accent) if focused else title])
        # On a narrow card the tagline takes both lines.
        words = (*wrapped(face_of(game).tagline, width - 2), self._last_used(game))
        for y, text in enumerate(words[: _CAPTION_LINES - 1], top + 1):
            canvas.centered(y, [Span(clipped(text, width - 2), theme.muted)])
        return canvas

    def _last_used(self, game: str) -> str:
        rules, players = self.session.preferences.setup(game)
        rival = next((player for player in players if not isinstance(player, Person)), None)
        company = (
            f"level {rival.level}"
            if isinstance(rival, Computer)
            else rival.name
            if rival
            else "2 people"
        )
        return f"{rules.describe()[0]} · {company}"

    def _paint_links(self, canvas: Canvas, y: int) -> None:
        buttons = [
            button(link.label, (self._row, self._columns[2]) == (2, column), self.look)
            for column, link in enumerate(self.links())
        ]
        gap = 2 if canvas.width >= 80 else 0
        x = (canvas.width - width_of(buttons) - gap * (len(buttons) - 1)) // 2
        for column, span in enumerate(buttons):
            canvas.target(x, y, len(span.text), 1, _Spot(2, column))
            x = canvas.line(x, y, [span]) + gap


@lru_cache(12)
def _picture(game: str, width: int, height: int, look: Look) -> Canvas:
    return face_of(game).picture(width, height, look)
