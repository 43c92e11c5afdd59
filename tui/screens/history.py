"""Stored games, to filter, carry on, replay, review and delete."""

import time
from functools import partial

from core.catalog import GAMES
from core.model.game import Refusal
from core.model.players import Computer, seated
from core.storage.store import StoredGame
from tui import announce
from tui.drawing.canvas import BOLD, Canvas, Line, Span
from tui.drawing.prose import clipped, padded
from tui.drawing.shapes import highlighted, tabs
from tui.keys import Key
from tui.screens.page import Page
from tui.screens.review import ReviewPage
from tui.session import Session
from tui.widgets.bars import KeyHint

_BATCH = 200
_WIDEST = 100
_RESULTS = {
    "": "any result",
    "win": "won",
    "loss": "lost",
    "draw": "drawn",
    "unfinished": "unfinished",
}


class HistoryPage(Page):
    """Reads a batch at a time, so that it opens as quickly with 10,000 games as with ten."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._result = ""
        self._entries: list[StoredGame] = []
        self._all_read = False
        self._chosen = self._first = 0
        self._room = 1

    async def prepare(self) -> None:
        await self._read_more()

    async def _read_more(self) -> None:
        store = self.session.store
        batch = await store.soon(
            store.entries,
            self.session.owner,
            game=self.game,
            result=self._result,
            limit=_BATCH,
            offset=len(self._entries),
        )
        self._entries += batch
        self._all_read = len(batch) < _BATCH

    async def _filter(self, game: str, result: str) -> None:
        self.game, self._result, self._entries, self._chosen = game, result, [], 0
        await self._read_more()

    async def _choose(self, index: int) -> None:
        while index + self._room >= len(self._entries) and not self._all_read:
            await self._read_more()
        self._chosen = max(0, min(index, len(self._entries) - 1))

    @property
    def _entry(self) -> StoredGame:
        if not self._entries:
            raise Refusal("There is no game here.")
        return self._entries[self._chosen]

    async def press(self, key: Key) -> None:
        steps = {"up": -1, "down": 1, "top": -self._room, "bottom": self._room}
        steps |= {"first": -self._chosen, "last": _BATCH * 1000}
        games = ["", *GAMES]
        if key.action in steps:
            await self._choose(self._chosen + steps[key.action])
        elif key.action in ("left", "right"):
            at = games.index(self.game) + (1 if key.action == "right" else -1)
            await self._filter(games[at % len(games)], self._result)
        elif key.name == "backspace":  # Many keyboards have no Delete key.
            await self.do_delete()
        elif key.name == "tab":
            results = list(_RESULTS)
            await self._filter(self.game, results[results.index(self._result) + 1 - len(results)])
        else:
            await super().press(key)

    async def click(self, target: object, x: int, y: int) -> None:
        if isinstance(target, str):
            await self._filter(target.lower() * (target.lower() in GAMES), self._result)
        elif target == self._chosen:
            await self.do_play()
        elif isinstance(target, int):
            await self._choose(target)

    async def do_play(self) -> None:
        if self._entry.result == "unfinished":
            await self.parlour.resume(self._entry)
        else:
            await self.do_review()

    async def do_review(self) -> None:
        if self._entry.result == "unfinished":
            raise Refusal("The review opens once the game is over.")
        await self.parlour.open(ReviewPage(self.session, self._entry.open()[0], self._entry.seat))

    async def do_delete(self) -> None:
        self.ask("Delete this game for good?", partial(self._delete, self._entry))

    async def _delete(self, entry: StoredGame) -> None:
        store = self.session.store
        await store.soon(store.delete, self.session.owner, entry.data["id"])
        self._entries.remove(entry)
        await self._choose(self._chosen)

    def crumbs(self) -> tuple[str, ...]:
        return ("History",)

    def key_hints(self) -> list[KeyHint]:
        unfinished = bool(self._entries) and self._entry.result == "unfinished"
        return [
            self.key_hint("play", "continue" if unfinished else "review"),
            self.arrows_hint("←→", "game"),
            KeyHint("Tab", "result"),
            self.key_hint("delete"),
            self.key_hint("back"),
        ]

    def paint(self, width: int, height: int) -> Canvas:
        theme, column = self.look.theme, min(_WIDEST, width - 2)
        canvas, x = Canvas(width, height, theme.back), (width - column) // 2
        tabs(canvas, x, 1, ["All", *map(str.title, GAMES)], self.game.title() or "All", self.look)
        label = f" {_RESULTS[self._result]} "
        canvas.text(x + column - len(label), 1, label, theme.text, theme.card)
        canvas.target(x + column - len(label), 1, len(label), 1, Key("tab"))
        header = _cells(("When", "Game", "Players", "Moves", "Result"), column)
        canvas.text(x, 3, "  " + "".join(header), theme.muted)
        self._room = max(1, height - 6)
        self._first = max(min(self._first, self._chosen), self._chosen - self._room + 1)
        for y, index in enumerate(range(self._first, len(self._entries))[: self._room], 4):
            canvas.line(x, y, self._line(self._entries[index], column, index == self._chosen))
            canvas.target(x, y, column, 1, index)
        if not self._entries:
            canvas.centered(height // 2, [Span("No games here yet.", theme.muted)])
        asked = self.question.text if self.question else self.complaint
        canvas.centered(height - 1, [Span(clipped(asked, width), theme.bad, style=BOLD)])
        return canvas

    def _line(self, entry: StoredGame, width: int, chosen: bool) -> Line:
        theme, data = self.look.theme, entry.data
        players = seated(data["players"][0]), seated(data["players"][1])
        names = [
            f"Computer {player.level}" if isinstance(player, Computer) else name or "nobody"
            for player, name in zip(players, announce.names_of(players), strict=True)
        ]
        result = _RESULTS.get(entry.result) or f"{names[data['winner']]} won"
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.saved_at))
        texts = (when, data["game"].title(), " v ".join(names), str(len(data["moves"])))
        cells = _cells((*texts, result + ", assisted" * data["assisted"]), width)
        if chosen:
            return [highlighted("▸ " + "".join(cells), theme.accent)]
        outcome = {"win": theme.good, "loss": theme.bad}.get(entry.result, theme.muted)
        colors = (theme.muted, theme.text, theme.text, theme.muted, outcome)
        return [Span("  "), *map(Span, cells, colors)]


def _cells(texts: tuple[str, ...], width: int) -> list[str]:
    when, result = (17, 21) if width >= 76 else (11, 11)
    widths = (when, 11, width - 2 - when - 11 - 6 - result, 6, result)
    texts = (texts[0][: when - 1], *texts[1:])
    return [padded(text, each - 1) + " " for text, each in zip(texts, widths, strict=True)]
