"""Takes the repetition out of the frames that Textual draws.

After a change of layout it sends the same lines twice over, and it sets and resets the colors for
each scrap of text. On a table, that is three quarters of the bytes.
"""

import re

from tui.drawing.picture import UNDER_PICTURE

_RESET = "\x1b[0m"
_MOVE_TO_ROW = re.compile(r"\x1b\[([0-9]+);[0-9]+H")
_PICTURE = re.compile(f"{UNDER_PICTURE}+")
_RUN_OF_ONE_STYLE = re.compile(
    r"(\x1b\[[0-9;]+m)([^\x1b]*+(?:\x1b\[0m(?:\x1b\[[0-9;]+H)*\1[^\x1b]*+)+)"
)


class Frames:
    """Remembers the last thing that was sent to each row of one terminal."""

    def __init__(self) -> None:
        self._sent: dict[str, str] = {}

    def tidied(self, frame: str) -> str:
        """Each line of a frame starts by moving to its row."""
        fresh = []
        for line in frame.split("\n"):
            if moved := _MOVE_TO_ROW.match(line):
                if self._sent.get(moved[1]) == line:
                    continue
                self._sent[moved[1]] = line
            fresh.append(line)
        codes = _RUN_OF_ONE_STYLE.sub(_styled_once, "".join(fresh))
        return _PICTURE.sub(lambda cells: f"\x1b[{len(cells[0])}C", codes)

    def overwritten(self, codes: str) -> None:
        """`codes` have gone to the terminal some other way."""
        for row in _MOVE_TO_ROW.findall(codes):
            self._sent.pop(row, None)

    def forget(self) -> None:
        """The terminal may show anything."""
        self._sent.clear()


def _styled_once(run: re.Match[str]) -> str:
    return run[1] + run[2].replace(_RESET, "").replace(run[1], "")
