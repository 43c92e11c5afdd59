"""What the keys put together in Mastermind: a code, pencil marks, or a row's feedback."""

from core.games.mastermind.pegs import INITIALS, Code, Feedback
from core.games.mastermind.pencil import WHOLE_CODE, Pencil
from core.games.mastermind.rules import Correction, Mastermind, PegBoard, Phase
from core.model.game import IllegalMove, UnreadableMove

DIGITS = "1234567890"
"""The keys of the colors, in order."""


def _color_of(key: str, rules: Mastermind) -> int:
    """`key` is a color's initial or its digit."""
    color = DIGITS.index(key) if key in DIGITS else INITIALS.index(key)
    if color >= rules.colors:
        raise UnreadableMove(f"That color isn't in this game: {rules.palette}.")
    return color


class CodeEditor:
    def __init__(self, rules: Mastermind) -> None:
        self._rules = rules
        self.colors: list[int | None] = [None] * rules.pegs
        self.held: set[int] = set()
        self.slot = 0

    @property
    def code(self) -> Code | None:
        filled = [color for color in self.colors if color is not None]
        return Code(filled) if len(filled) == len(self.colors) else None

    def next_row(self, *, keep_held: bool) -> None:
        self.held = self.held if keep_held else set()
        self.colors = [c if slot in self.held else None for slot, c in enumerate(self.colors)]
        self.slot = self._free_slot_from(0, otherwise=0)

    def step(self, slots: int) -> None:
        self.slot = min(max(self.slot + slots, 0), len(self.colors) - 1)

    def hold(self) -> None:
        if self.colors[self.slot] is not None:
            self.held ^= {self.slot}

    def type(self, key: str) -> None:
        self.colors[self.slot] = _color_of(key, self._rules)
        self.slot = self._free_slot_from(self.slot + 1, otherwise=self.slot)

    def turn(self, step: int) -> None:
        now = self.colors[self.slot]
        self.colors[self.slot] = (min(step, 0) if now is None else now + step) % self._rules.colors

    def turn_to_end(self, step: int) -> None:
        self.colors[self.slot] = 0 if step > 0 else self._rules.colors - 1

    def finish(self) -> str:
        if self.code is None:
            self.slot = self.colors.index(None)
            raise IllegalMove(f"Fill all {len(self.colors)} slots first.")
        return str(self.code)

    def erase(self, *, step_back: bool) -> None:
        if step_back and self.colors[self.slot] is None:
            self.slot = max(0, self.slot - 1)
        self.colors[self.slot] = None
        self.held.discard(self.slot)

    def _free_slot_from(self, first: int, otherwise: int) -> int:
        return next((s for s in range(first, len(self.colors)) if s not in self.held), otherwise)


class PencilEditor:
    """Its slot may also be the whole code, which comes before the first."""

    def __init__(self, pencil: Pencil) -> None:
        self.pencil, self.slot = pencil, WHOLE_CODE

    def step(self, slots: int) -> None:
        self.slot = min(max(self.slot + slots, WHOLE_CODE), self.pencil.places[-1])

    def turn(self, step: int) -> None:
        self.step(-step)

    def turn_to_end(self, step: int) -> None:
        self.turn(step * len(self.pencil.places))

    def type(self, key: str) -> None:
        self.pencil.turn(self.slot, _color_of(key, self.pencil.rules))


class FeedbackEditor:
    """Marks the latest guess, or corrects an earlier one."""

    ROW = -1
    """As `field`: the arrows pick the row to correct."""

    def __init__(self, board: PegBoard) -> None:
        self._board = board
        self._correcting = board.phase is Phase.CORRECTING
        self.field = self.ROW if len(board.challenged) > 1 else 0
        self.index = len(board.rows)
        self.feedback = Feedback(0, 0)
        if self._correcting:
            self.pick_row(board.challenged[0] - 1)

    def pick_row(self, index: int) -> None:
        if self._correcting and 0 <= index < len(self._board.rows):
            self.index, self.feedback = index, self._board.rows[index].feedback

    def step(self, fields: int) -> None:
        self.field = min(max(self.field + fields, self.ROW if self._correcting else 0), 1)

    def turn(self, step: int) -> None:
        if self.field == self.ROW:
            self.pick_row(self.index - step)
        else:
            self.set_count(self.feedback[self.field] + step)

    turn_to_end = turn

    def type(self, key: str) -> None:
        if key in DIGITS:
            self.field = max(0, self.field)
            self.set_count(int(key))
            self.field = 1 - self.field

    def finish(self) -> str:
        return str(Correction(self.index + 1, self.feedback) if self._correcting else self.feedback)

    def set_count(self, count: int) -> None:
        counts = list(self.feedback)
        counts[self.field] = min(max(count, 0), self._board.rules.pegs)
        self.feedback = Feedback(*counts)
