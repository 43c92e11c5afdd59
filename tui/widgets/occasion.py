"""A banner for something worth celebrating, such as a first win or a finished course."""

import asyncio

from textual import work
from textual.geometry import Size

from tui.drawing.canvas import Canvas
from tui.drawing.prose import paragraph
from tui.drawing.shapes import STAR, highlighted, noise
from tui.drawing.theme import Look
from tui.widgets.painted import Painted

_CONFETTI = "★•*·▴+"
_FRAMES, _FRAME_SECONDS = 8, 0.1


class Occasion(Painted):
    """A title in gold between two lines of confetti, and a few words. It goes on a panel."""

    HOLDS_PICTURES = False
    DEFAULT_CSS = "Occasion { height: auto; }"

    def __init__(
        self, title: str, words: str = "", *, animated: bool, is_flat: bool = False
    ) -> None:
        """Where lines are scarce it `is_flat`, and goes without the confetti."""
        super().__init__(self._paint)
        self._title, self._words = title, words
        self._frame = 0 if animated and not is_flat else _FRAMES
        self._banner_height = 1 if is_flat else 3

    def on_mount(self) -> None:
        self._throw_confetti()

    @work()
    async def _throw_confetti(self) -> None:
        while self._frame < _FRAMES:
            await asyncio.sleep(_FRAME_SECONDS)
            self._frame += 1
            self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._banner_height + len(paragraph(self._words, width, None))

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        theme, canvas = look.theme, Canvas(width, height, look.theme.card)
        colors = theme.accent, theme.good, theme.info, theme.bad
        middle = self._banner_height // 2
        for y in (0, 2) if middle else ():
            for x in range(y // 2, width, 2):
                if (pick := int(noise(x, y, self._frame) * 1000)) % 5:
                    canvas.put(x, y, _CONFETTI[pick // 5 % len(_CONFETTI)], colors[pick // 30 % 4])
        starred = f"{STAR} {self._title} {STAR}"
        title = starred if len(starred) <= width else self._title
        canvas.line(0, middle, [highlighted(title.center(width), theme.accent)])
        for y, line in enumerate(paragraph(self._words, width, theme.accent), self._banner_height):
            canvas.centered(y, line)
        return canvas
