"""Results, streaks and the rating, one game at a time."""

from core.catalog import GAMES
from core.learning.stats import Stats
from core.model.players import LEVELS, Computer, Person, Player
from core.model.text import counted
from tui.drawing.canvas import BOLD, Canvas, Line, Span
from tui.drawing.prose import clipped
from tui.drawing.shapes import heading, tabs
from tui.screens.page import Page
from tui.session import Session
from tui.widgets.bars import KeyHint
from tui.widgets.graph import bar, columns

_WIDEST = 104
_TALLEST = 27


class StatsPage(Page):
    def __init__(self, session: Session, game: str) -> None:
        super().__init__(session)
        self.game = game
        self._stats = Stats()

    async def prepare(self) -> None:
        await self._read(self.game)

    async def _read(self, game: str) -> None:
        store, owner = self.session.store, self.session.owner
        self._stats = await store.soon(
            lambda: GAMES[game].stats.of(store.entries(owner, game=game))
        )
        self.game = game

    async def do_right(self) -> None:
        games = list(GAMES)
        await self._read(games[games.index(self.game) + 1 - len(games)])

    async def do_left(self) -> None:
        games = list(GAMES)
        await self._read(games[games.index(self.game) - 1])

    async def click(self, target: object, x: int, y: int) -> None:
        await self._read(str(target).lower())

    async def do_play(self) -> None:
        preferences, rival = self.session.preferences, Computer(self._stats.suggested_level)
        me, setup = Person(preferences.name), preferences.setup(self.game)
        players: tuple[Player, Player] = (rival, me) if self._breaks_codes else (me, rival)
        await self.parlour.start(setup._replace(players=players))

    @property
    def _breaks_codes(self) -> bool:
        return bool(GAMES[self.game].rules().start(0).in_setup)

    def crumbs(self) -> tuple[str, ...]:
        return ("Stats",)

    def key_hints(self) -> list[KeyHint]:
        level = f" level {self._stats.suggested_level}"
        return [
            self.arrows_hint("←→", "game"),
            self.key_hint("play", f"play{level}"),
            self.key_hint("back"),
        ]

    def paint(self, width: int, height: int) -> Canvas:
        look, stats = self.look, self._stats
        canvas = Canvas(min(_WIDEST, width - 4), min(_TALLEST, height), look.theme.back)
        tabs(canvas, 0, 1, list(map(str.title, GAMES)), self.game.title(), look)
        self._paint_tiles(canvas, 3)
        half, room = (canvas.width - 4) // 2, canvas.height - 10
        left = self._guesses(half, room) if self._breaks_codes else self._levels(half, room)
        for x, lines in ((0, left), (half + 4, self._rating(half, room))):
            for y, line in enumerate(lines[: room + 1], 7):
                canvas.line(x, y, line)
        advice = f"Try level {stats.suggested_level} next."
        if self._breaks_codes:
            advice = (
                f"Your pace is near level {stats.suggested_level}. See how it does on your code."
            )
        if not stats.ratings:
            advice = "Finish a game without hints, aids or undo to get a rating."
        note = Span(clipped(self.complaint or advice, canvas.width), look.theme.info)
        canvas.centered(canvas.height - 1, [note])
        page = Canvas(width, height, look.theme.back)
        page.paste((width - canvas.width) // 2, (height - canvas.height) // 3, canvas)
        return page

    def _paint_tiles(self, canvas: Canvas, y: int) -> None:
        stats, theme = self._stats, self.look.theme
        decided = stats.results.total()
        tiles = {
            "played": f"{stats.played:,}",
            "won": f"{stats.results['win'] / decided:.0%}" if decided else "-",
            "streak": str(stats.streak),
            "best streak": str(stats.best_streak),
            "rating": str(stats.rating) if stats.ratings else "-",
        }
        step = (canvas.width + 1) / len(tiles)
        for index, (label, value) in enumerate(tiles.items()):
            x = round(index * step)
            tile = Canvas(round((index + 1) * step) - x - 1, 2, theme.card)
            tile.centered(0, [Span(value, theme.accent, style=BOLD)])
            tile.centered(1, [Span(label, theme.muted)])
            canvas.paste(x, y, tile)

    def _levels(self, width: int, room: int) -> list[Line]:
        theme, by_level = self.look.theme, self._stats.by_level
        most = max((results.total() for results in by_level.values()), default=1)
        parts = (("win", theme.good, "▆"), ("draw", theme.muted, "▄"), ("loss", theme.bad, "▂"))
        lines = [heading("Won-drawn-lost by level", width, self.look)]
        for level in LEVELS if room >= len(LEVELS) else sorted(by_level):
            line = [Span(f"{level}  ", theme.muted)]
            if results := by_level.get(level):
                line += [
                    bar(results[r] / most, width - 16, color, glyph) for r, color, glyph in parts
                ]
                line.append(Span(" " + "-".join(str(results[r]) for r, _, _ in parts), theme.text))
            lines += [[]] * (room >= 2 * len(LEVELS)) + [line]
        return lines

    def _guesses(self, width: int, room: int) -> list[Line]:
        theme, guesses = self.look.theme, self._stats.guesses
        mean = sum(n * times for n, times in guesses.items()) / max(1, guesses.total())
        lines = [heading("Guesses" + f", mean {mean:.1f}" * bool(guesses), width, self.look)]
        last = min(room, max([10, *guesses]))
        counts = [guesses[n] for n in range(1, last)]
        counts.append(sum(times for n, times in guesses.items() if n >= last))
        for number, times in enumerate(counts, 1):
            label = Span(
                f"{number:2}{'+' if number == last and max(guesses, default=0) > last else ' '} ",
                theme.muted,
            )
            tail = Span(f" {times}" * bool(times), theme.text)
            lines.append([label, bar(times / max(1, *counts), width - 10, theme.good, "▆"), tail])
        return lines

    def _rating(self, width: int, room: int) -> list[Line]:
        ratings, look = self._stats.ratings[-(width - 5) :], self.look
        lines = [
            heading(
                f"Rating over {counted(len(ratings), 'game')}" if ratings else "Rating", width, look
            )
        ]
        if not ratings:
            return lines
        low, high = min(ratings) - 50, max(ratings) + 50
        each = min(4, (width - 5) // len(ratings))
        heights = [(rating - low) / (high - low) for rating in ratings for _ in range(each)]
        chart = columns(heights, [look.theme.info] * len(heights), room)
        labels = {0: high, room - 1: low}
        return lines + [
            [Span(f"{labels.get(row, ''):>4} ", look.theme.muted), *line]
            for row, line in enumerate(chart)
        ]
