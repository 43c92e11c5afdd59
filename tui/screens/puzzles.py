"""Chooses a day's puzzle, and waits while it is set."""

import datetime

from core.catalog import GAMES
from core.learning.attempt import Attempt, topic_of
from core.model.game import Refusal
from core.workers.pool import EngineFailure
from tui.drawing.canvas import BOLD, Canvas, Span
from tui.drawing.prose import clipped, padded
from tui.drawing.shapes import card, highlighted
from tui.screens.page import Page
from tui.screens.puzzle import PuzzlePage
from tui.session import Session
from tui.widgets.bars import KeyHint

_WIDTH = 54
_DAYS_IN_WEEK = 7


class PuzzlesPage(Page):
    def __init__(self, session: Session, game: str, date: datetime.date) -> None:
        super().__init__(session)
        self.game, self._date = game, date
        self._attempts: dict[str, Attempt] = {}
        self._waiting = ""

    async def prepare(self) -> None:
        store = self.session.store
        for game in GAMES:
            kept = await store.soon(store.note, self.session.owner, topic_of(game, self._date))
            self._attempts[game] = Attempt(**kept)

    def _stop_waiting(self) -> None:
        self._waiting = ""
        self.workers.cancel_node(self)

    async def _turn_day(self, days: int) -> None:
        self._stop_waiting()
        day = self._date.toordinal() + days
        if day > max(datetime.date.today(), self._date).toordinal():
            raise Refusal("Come back tomorrow for that one.")
        self._date = datetime.date.fromordinal(max(1, day))
        await self.prepare()

    async def do_left(self) -> None:
        await self._turn_day(-1)

    async def do_right(self) -> None:
        await self._turn_day(1)

    async def do_up(self) -> None:
        self._stop_waiting()
        games = list(GAMES)
        self.game = games[games.index(self.game) - 1]

    async def do_down(self) -> None:
        self._stop_waiting()
        games = list(GAMES)
        self.game = games[games.index(self.game) + 1 - len(games)]

    async def click(self, target: object, x: int, y: int) -> None:
        self.game = str(target)
        await self.do_play()

    async def do_play(self) -> None:
        self._waiting = "Setting the puzzle…"
        self.in_background(self._fetch)

    async def _fetch(self) -> None:
        engines, game = self.session.engines, self.game
        try:
            puzzle = await engines.puzzle(game, self._date)
        except (EngineFailure, Refusal) as failure:
            self.complaint = self.explain(failure)
        else:
            page = PuzzlePage(self.session, puzzle, self._date, self._attempts[game])
            self.parlour.call_later(self._open, page)
        self._waiting = ""
        self.repaint()

    async def _open(self, page: PuzzlePage) -> None:
        if self.is_attached and self.parlour.page is self:
            await self.parlour.open(page)

    def crumbs(self) -> tuple[str, ...]:
        return ("Daily puzzle",)

    def key_hints(self) -> list[KeyHint]:
        days = [KeyHint("←→", "day")] * self.look.terminal.unicode
        return [
            self.arrows_hint("↑↓", "choose"),
            *days,
            self.key_hint("play", "solve"),
            self.key_hint("back"),
        ]

    def paint(self, width: int, height: int) -> Canvas:
        theme, date = self.look.theme, self._date
        canvas, x = Canvas(width, height, theme.back), (width - _WIDTH) // 2
        y = max(0, (height - 3 * len(GAMES) - 6) // 2)
        day = Span(f"{date:%A}, {date.day} {date:%B} {date.year}", theme.text, style=BOLD)
        canvas.centered(y, [Span("‹  ", theme.muted), day, Span("  ›", theme.muted)])
        stars = date.weekday() + 1
        difficulty = [
            Span("★" * stars, theme.accent),
            Span("·" * (_DAYS_IN_WEEK - stars), theme.muted),
        ]
        canvas.centered(y + 1, [*difficulty, Span("  harder through the week", theme.muted)])
        for top, (game, attempt) in zip(
            range(y + 3, height, 3), self._attempts.items(), strict=False
        ):
            chosen, name = game == self.game, padded(game.title(), 11)
            card(canvas, x, top, _WIDTH, 3, theme.accent if chosen else theme.faint, theme.back)
            title = (
                highlighted(f" ▸ {name}", theme.accent)
                if chosen
                else Span(f"   {name}", theme.text)
            )
            state = Span(f"  {attempt.summary}", theme.good if attempt.solved else theme.muted)
            canvas.line(x + 2, top + 1, [title, state])
            canvas.target(x, top, _WIDTH, 3, game)
        note = Span(
            clipped(self.complaint or self._waiting, width),
            theme.bad if self.complaint else theme.info,
        )
        canvas.centered(y + 3 * len(GAMES) + 4, [note])
        return canvas
