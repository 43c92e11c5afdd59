"""Parlour's name in large letters, for the home screen."""

from functools import lru_cache

from tui.drawing.canvas import SAME, Canvas
from tui.drawing.color import blend
from tui.drawing.theme import Look

_SMALL = """
╭─╮ ╭─╮ ╭─╮ ╷   ╭─╮ ╷ ╷ ╭─╮
├─╯ ├─┤ ├┬╯ │   │ │ │ │ ├┬╯
╵   ╵ ╵ ╵╰─ ╰─╴ ╰─╯ ╰─╯ ╵╰─
"""
_LARGE = """
██▀▀█▄                 ▀██
██  ██   ▄▄▄▄   ▄▄ ▄▄   ██    ▄▄▄▄   ▄▄  ▄▄  ▄▄ ▄▄
██▀▀▀    ▄▄▄██  ██▀ ▀▀  ██   ██  ██  ██  ██  ██▀ ▀▀
██      ██  ██  ██      ██   ██  ██  ██  ██  ██
▀▀       ▀▀▀▀▀  ▀▀     ▀▀▀▀   ▀▀▀▀    ▀▀▀▀▀  ▀▀
"""


@lru_cache(4)
def wordmark(look: Look, *, large: bool) -> Canvas:
    art = (_LARGE if large else _SMALL) if look.terminal.unicode else "P A R L O U R"
    lines, theme = art.strip("\n").splitlines(), look.theme
    canvas = Canvas(max(map(len, lines)), len(lines), theme.back)
    for y, line in enumerate(lines):
        color = blend(theme.accent, 0xA96A28, y / 9) if look.textured else theme.accent
        for x, char in enumerate(line):
            # A font's full block may leave a seam, and a background never does.
            canvas.put(x, y, char, color, color if char == "█" else SAME)
    return canvas
