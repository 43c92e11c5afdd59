"""The computer's level as an opponent: its face, its name, and what it has to say."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from textual import work
from textual.geometry import Size

from core.catalog import GAMES
from core.model.game import Refusal
from core.model.players import Computer
from core.progress.ladder import OPPONENTS
from core.table.snapshot import Snapshot
from tui.drawing import portraits
from tui.drawing.canvas import BOLD, Canvas, Span
from tui.drawing.color import Color
from tui.drawing.portraits import Mood
from tui.drawing.prose import paragraph
from tui.drawing.theme import Look
from tui.screens.page import Page
from tui.settings.preferences import Setup
from tui.widgets.painted import Painted

if TYPE_CHECKING:
    from tui.words.voices import Voice

_BESIDE = portraits.WIDTH + 2
_USUAL_WIDTH = 54
_SPEECH = Size(20, 3)
"""Any line fits. With less room than this beside the face, the words go under it."""
_MOVES_IN_MIND = 6
"""A remark stays for so many moves. No other interrupts it in the first half of them."""


def falls_short(snapshot: Snapshot) -> bool:
    """Whether the player has won, but not as well as the opponent dared them to."""
    won = snapshot.outcome and snapshot.seats == {snapshot.outcome.winner}
    moves = [played.move for played in snapshot.moves]
    return bool(won) and Setup(snapshot.rules, snapshot.players).misses_dare(moves)


class Appearance(NamedTuple):
    level: int
    words: str
    is_speech: bool = False
    mood: Mood = Mood.CALM

    def paint(self, width: int, height: int, back: Color, look: Look) -> Canvas:
        """As room runs out, the name goes first, and then the face."""
        canvas, theme, opponent = Canvas(width, height, back), look.theme, OPPONENTS[self.level]
        words = f'"{self.words}"' if self.is_speech else self.words
        color = theme.text if self.is_speech else theme.muted
        name = Span(opponent.name, theme.accent, style=BOLD)
        kind = Span(f" the {opponent.animal}", theme.muted)
        beside, under = (paragraph(words, room, color) for room in (width - _BESIDE, width))
        if _height_for(width) == portraits.HEIGHT <= height:
            beside, under = [[name, kind], *beside], []
        elif portraits.HEIGHT + len(under) <= height and width > _BESIDE:
            beside = [[], [name], [kind._replace(text=kind.text.strip())]]
        elif max(portraits.HEIGHT, len(beside)) <= height:
            under = []
        else:
            said = paragraph(f"{opponent.name}: {words}", width, color)
            return Canvas.of(said if words and len(said) <= height else [], width, height, back)
        canvas.paste(0, 0, portraits.portrait(opponent.animal, back, look, self.mood))
        for y, line in enumerate(beside):
            canvas.line(_BESIDE, y, line)
        for y, line in enumerate(under, portraits.HEIGHT):
            canvas.line(0, y, line)
        return canvas


def _height_for(width: int) -> int:
    return portraits.HEIGHT + (0 if width - _BESIDE >= _SPEECH.width else _SPEECH.height)


class OpponentBox(Painted):
    """It speaks at the start, at one good moment of each side, and at the end."""

    HOLDS_PICTURES = False

    def __init__(self, page: Page, snapshot: Snapshot, *, off_ladder: bool) -> None:
        super().__init__(self._paint)
        self._off_ladder = off_ladder
        self._page, self._snapshot = page, snapshot
        self._setup = Setup(snapshot.rules, snapshot.players)
        self._seat = int(isinstance(snapshot.players[1], Computer))
        self._voice: Voice | None = None
        self._meetings = 0
        """The games played against it. They pick its lines, so that each is heard in turn."""
        self._was_defeated = True
        self._highlights: dict[int, int] = {}
        """By seat: how many moves had been played at its first good moment."""

    def on_mount(self) -> None:
        self._find_voice()

    @work()
    async def _find_voice(self) -> None:
        await self._page.drawn.wait()
        from tui.words.voices import voices

        level = self._setup.level
        with suppress(Refusal):  # The screen already says when the store is in trouble.
            for game in GAMES:
                stats = await self._page.session.stats(game)
                self._meetings += stats.against(level).total
                if game == self._setup.rules.name:
                    self._was_defeated = level in stats.defeated
        self._voice = (await asyncio.to_thread(voices))[level]
        self.redraw()

    def follow(self, now: Snapshot) -> None:
        before, self._snapshot = self._snapshot, now
        highlight, moves = GAMES[now.rules.name].ladder.highlight, len(now.moves)
        self._highlights = {seat: at for seat, at in self._highlights.items() if at <= moves}
        has_just_spoken = any(moves - at < _MOVES_IN_MIND / 2 for at in self._highlights.values())
        if highlight and moves == len(before.moves) + 1 > 2 and not has_just_spoken:
            seat = highlight(before.position, now.position)
            if seat is not None:
                self._highlights.setdefault(seat, moves)
        self.redraw()

    def _reaction(self, voice: "Voice") -> tuple[Mood, list[str]]:
        snapshot = self._snapshot
        if outcome := snapshot.outcome:
            if outcome.winner is None:
                return Mood.CALM, voice.drew
            if outcome.winner == self._seat:
                return Mood.GLAD, voice.won
            if snapshot.assisted or self._off_ladder:
                return Mood.SAD, voice.lost
            if falls_short(snapshot):
                return Mood.GLAD, voice.held_out
            return (Mood.SAD, voice.lost) if self._was_defeated else (Mood.STARTLED, voice.outdone)
        for seat, at in reversed(self._highlights.items()):
            if len(snapshot.moves) - at < _MOVES_IN_MIND:
                is_own = seat == self._seat
                return (Mood.GLAD, voice.pleased) if is_own else (Mood.STARTLED, voice.rattled)
        return Mood.CALM, voice.greeting if len(snapshot.moves) < _MOVES_IN_MIND else []

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        appearance = Appearance(self._setup.level, "")
        if self._voice:
            mood, lines = self._reaction(self._voice)
            words = lines[self._meetings % len(lines)] if lines else self._voice.about
            appearance = Appearance(self._setup.level, words, bool(lines), mood)
        return appearance.paint(width, height, look.theme.card, look)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return _height_for(width)


def paint_centered(setup: Setup, width: int, height: int, look: Look) -> Canvas:
    """For the home screen. Only one person against the computer has an opponent."""
    canvas, across = Canvas(width, height, look.theme.back), min(width, _USUAL_WIDTH)
    if setup.level:
        appearance = Appearance(setup.level, setup.manner)
        canvas.paste(
            (width - across) // 2, 0, appearance.paint(across, height, look.theme.back, look)
        )
    return canvas
