"""The sizes of Mastermind that people know by name. The number of guesses is free."""

from dataclasses import replace

from core.games.mastermind.rules import Mastermind

EDITIONS = {
    "Parlour": Mastermind(),
    "Classic": Mastermind(pegs=4, colors=6),
    "Eight colors": Mastermind(pegs=4, colors=8),
    "Bulls and Cows": Mastermind(pegs=4, colors=10, repeats=False),
    "Super Mastermind": Mastermind(pegs=5, colors=8),
}


def edition_of(rules: Mastermind) -> str | None:
    size = replace(rules, guesses=Mastermind.guesses)
    return next((name for name, edition in EDITIONS.items() if edition == size), None)
