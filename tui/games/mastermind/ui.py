"""Mastermind's words: its rules, its options and its plain play."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from core.games.mastermind.rules import (
    COLOR_COUNTS,
    EDITIONS,
    GUESSES,
    PEGS,
    Mastermind,
    PegBoard,
    Phase,
    Word,
)
from core.model.record import Record
from core.model.remark import Notated, Reader, Seat, Words, say, spaced
from core.model.text import listed
from core.storage.store import Slot
from tui.game_ui import GameUI, Narrator, Option, Options
from tui.games.mastermind import thumbnail

if TYPE_CHECKING:
    from tui.games.mastermind.board import MastermindBoard
    from tui.games.mastermind.view import MastermindView
    from tui.screens.analysis.screen import AnalysisScreen


class MastermindNarrator(Narrator[PegBoard]):
    def opening(self, position: PegBoard) -> list[Words]:
        lines: list[Words] = [f"Colors: {position.rules.palette}. Type a code as their initials."]
        if position.secret:
            lines.append(f"The secret is {position.secret}.")
        for number, (guess, feedback) in enumerate(position.rows, 1):
            lines.append(f"Guess {number} was {guess}, marked {feedback}")
        if position.unmarked:
            lines.append(f"The latest guess is {position.unmarked}")
        return lines

    def picture(self, position: PegBoard, reader: Reader) -> list[str]:
        return []

    def told(self, before: PegBoard, move: str, after: PegBoard) -> list[Words]:
        guessed = spaced(Seat(before.turn, verb="guess", capital=True), Notated(move))
        if before.in_setup:
            shown = say("The secret is {}.", after.secret) if after.secret else ""
            return [spaced(Seat(before.turn, verb="have", capital=True), "chosen a code.", shown)]
        if after.phase is Phase.CORRECTING:
            rows = (f"row {number} ({after.rows[number - 1]})" for number in after.challenged)
            return [f"No code fits {listed(rows)}."]
        if after.phase is Phase.MARKING:
            return [guessed]
        if len(after.rows) > len(before.rows):
            exact, misplaced = after.rows[-1].feedback
            answer = f"{exact} exact, {misplaced} misplaced"
            return [answer] if before.unmarked else [guessed, answer]
        return []

    def clues(self, position: PegBoard) -> list[str]:
        return list(map(str, position.rows))

    def afterword(self, position: PegBoard) -> str:
        cut_short = position.secret and not position.outcome
        return f"; the secret was {position.secret}" if cut_short else ""

    def prompt(self, position: PegBoard) -> str:
        return {
            Phase.MAKING: "your secret code (or nothing, to keep it in your head)",
            Phase.GUESSING: f"guess {len(position.rows) + 1} of {position.rules.guesses}",
            Phase.MARKING: "your feedback (exact,misplaced)",
            Phase.CORRECTING: "correct a row (row:exact,misplaced)",
            Phase.CHECKING: f"type {Word.CONCEDE}",
        }[position.phase]

    def read(self, position: PegBoard, typed: str) -> str:
        return Word.KEEP if position.in_setup and not typed.strip() else typed


def _options(now: Mastermind) -> Options:
    pegs, colors = Option("Pegs", now.pegs, PEGS), Option("Colors", now.colors, COLOR_COUNTS)
    guesses = Option("Guesses", now.guesses, GUESSES)
    repeats = Option("Repeats", now.repeats, (True, False), "Whether a code may use a color twice.")
    return Options(
        (pegs, colors, guesses, repeats),
        lambda: Mastermind(pegs.value, colors.value, guesses.value, repeats.value),
        {
            name: {pegs: rules.pegs, colors: rules.colors, repeats: rules.repeats}
            for name, rules in EDITIONS.items()
        },
    )


def _view(position: PegBoard) -> "MastermindView":
    from tui.games.mastermind.view import MastermindView

    return MastermindView(position)


def _board(position: PegBoard) -> "MastermindBoard":
    from tui.games.mastermind.board import MastermindBoard

    return MastermindBoard(_view(position))


def _analysis(record: Record, slot: Slot | None, at: int | None) -> "AnalysisScreen":
    from tui.games.mastermind.analysis import MastermindAnalysis
    from tui.screens.analysis.screen import AnalysisScreen

    return AnalysisScreen(record, slot, at, MastermindAnalysis)


def _solve() -> Callable[..., None]:
    from tui.games.mastermind.solve import solve

    return solve


UI = GameUI(
    tagline="Break the secret code",
    rules=(
        "The maker hides a code of colored pegs, and the breaker has a few guesses to find it.",
        "Each guess gets a black key peg for each exact peg: the right color in the right place. "
        "It gets a white one for each misplaced peg: a right color in a wrong place. Without "
        "color, they are ● and ○. They don't say which pegs they mean.",
        "No peg is counted twice, and exact matches are counted first: if the code has one green, "
        "a guess with two greens earns one key peg for them.",
        "The title bar says whether a code may repeat a color.",
        "When the computer breaks your code, you can enter it, or keep it in mind and mark each "
        "guess yourself. If no code fits your marks, it shows which rows to look at again.",
    ),
    options=_options,
    view=_view,
    board=_board,
    analysis=_analysis,
    solve=_solve,
    picture=thumbnail.paint,
    narrator=MastermindNarrator(),
)
