"""Results, streaks and the rating, one game at a time."""

from collections import Counter

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Tabs

from core.catalog import GAMES
from core.model.players import LEVELS
from core.model.text import counted
from core.progress.ladder import OPPONENTS
from core.progress.stats import Stats
from tui.drawing.canvas import Canvas, Line, Span
from tui.drawing.charts import bar, columns
from tui.drawing.shapes import heading
from tui.drawing.theme import Look
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.painted import Painted
from tui.widgets.tabs import GameTabs
from tui.widgets.text import Paragraph, lines, styled


class StatsScreen(Page):
    CSS_PATH = "stats.tcss"
    TITLE = "Stats"
    BINDINGS = [
        bind("left", "game(-1)", "game", help="Show another game", shown="←→"),
        bind("right", "game(1)", help="Show another game"),
        bind("play", label="play", help="Play the next opponent on the ladder"),
    ]

    def __init__(self, game: str) -> None:
        super().__init__()
        self.game = game
        self._stats = Stats()

    def body(self) -> ComposeResult:
        with Vertical():
            yield GameTabs(list(GAMES), self.game)
            yield Horizontal(*(Paragraph() for _ in _tiles(self._stats)), id="tiles")
            yield Horizontal(Painted(self._paint_results), Painted(self._paint_rating), id="charts")
            yield Paragraph(id="advice")

    @on(Tabs.TabActivated)
    async def _read(self) -> None:
        game = self.query_one(GameTabs).game
        with self.parlour.complaining():
            await self.session.climb()
            self._stats = await self.session.stats(game)
            self.game = game
            self.redraw()

    def redraw(self) -> None:
        tiles = self.query("#tiles Paragraph").results(Paragraph)
        for tile, (label, value) in zip(tiles, _tiles(self._stats).items(), strict=True):
            tile.show(lines(styled(value, "bold $primary"), label))
        for chart in self.query(Painted):
            chart.redraw()
        self.query_one("#advice", Paragraph).show(self._advice())
        self.refresh_bindings()

    def _advice(self) -> str:
        level = self.session.preferences.next_level(self.game)
        unrated = "" if self._stats.ratings else " A game with no hints, aids or undo is rated."
        return f"Next on the ladder: {OPPONENTS[level]}, level {level}.{unrated}"

    @property
    def _breaks_codes(self) -> bool:
        return bool(GAMES[self.game].rules().start(0).in_setup)

    def key_labels(self) -> dict[str, str]:
        return {"play": f"play level {self.session.preferences.next_level(self.game)}"}

    def action_game(self, step: int) -> None:
        self.query_one(GameTabs).turn(step)

    async def action_play(self) -> None:
        await self.parlour.start(self.session.preferences.next_on_ladder(self.game))

    def _paint_results(self, width: int, height: int, look: Look) -> Canvas:
        chart = _guesses if self._breaks_codes else _levels
        return Canvas.of(
            chart(self._stats, width, height - 1, look), width, height, look.theme.back
        )

    def _paint_rating(self, width: int, height: int, look: Look) -> Canvas:
        chart = rating_chart(self._stats, width, height - 1, look)
        return Canvas.of(chart, width, height, look.theme.back)


def _tiles(stats: Stats) -> dict[str, str]:
    decided = stats.results.total
    return {
        "played": f"{stats.played:,}",
        "won": f"{stats.results.wins / decided:.0%}" if decided else "-",
        "streak": str(stats.streak),
        "best streak": str(stats.best_streak),
        "rating": str(stats.rating) if stats.ratings else "-",
    }


def _levels(stats: Stats, width: int, room: int, look: Look) -> list[Line]:
    theme, by_level = look.theme, stats.by_level
    most = max((results.total for results in by_level.values()), default=1)
    parts = ((theme.good, "▆"), (theme.muted, "▄"), (theme.bad, "▂"))
    rows = [heading("Won-drawn-lost by level", width, look)]
    for level in LEVELS if room >= len(LEVELS) else sorted(by_level):
        row = [Span(f"{level} {OPPONENTS[level].name:8}", theme.muted)]
        if results := by_level.get(level):
            counts = results.wins, results.draws, results.losses
            row += [bar(n / most, width - 22, *part) for n, part in zip(counts, parts, strict=True)]
            row.append(Span(" " + "-".join(map(str, counts)), theme.text))
        rows += [[], row] if room >= 2 * len(LEVELS) else [row]
    return rows


def _guesses(stats: Stats, width: int, room: int, look: Look) -> list[Line]:
    theme, guesses = look.theme, Counter(stats.guesses)
    mean = sum(n * times for n, times in guesses.items()) / max(1, guesses.total())
    rows = [heading(f"Guesses, mean {mean:.1f}" if guesses else "Guesses", width, look)]
    last = min(room, max([10, *guesses]))
    counts = [guesses[n] for n in range(1, last)]
    counts.append(sum(times for n, times in guesses.items() if n >= last))
    for number, times in enumerate(counts, 1):
        more = "+" if number == last and max(guesses, default=0) > last else " "
        length = bar(times / max(1, *counts), width - 10, theme.good, "▆")
        count = Span(f" {times or ''}", theme.text)
        rows.append([Span(f"{number:2}{more} ", theme.muted), length, count])
    return rows


def rating_chart(stats: Stats, width: int, room: int, look: Look) -> list[Line]:
    ratings = stats.ratings[-(width - 5) :]
    if not ratings:
        return [heading("Rating", width, look)]
    low, high = min(ratings), max(ratings)
    each = min(4, (width - 5) // len(ratings))
    # The lowest rating fills the bottom row and the highest every row, so each label is a rating.
    shares = [(rating - low) / max(1, high - low) for rating in ratings for _ in range(each)]
    heights = [(1 + share * (room - 1)) / max(1, room) for share in shares]
    labels = {0: high, room - 1: low} if high > low else {room - 1: low}
    return [
        heading(f"Rating over {counted(len(ratings), 'game')}", width, look),
        *(
            [Span(f"{labels.get(number, ''):>4} ", look.theme.muted), *row]
            for number, row in enumerate(columns(heights, [look.theme.info] * len(heights), room))
        ),
    ]
