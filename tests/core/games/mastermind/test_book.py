"""The stored books, against the published totals and the plain definition of feedback."""

from dataclasses import replace
from random import Random

import pytest

from core.games.mastermind import coach, stand_in
from core.games.mastermind.pegs import Row
from core.games.mastermind.reasoning.book import book_guess, rated_by_book, stored_strategy
from core.games.mastermind.rules import EDITIONS, Mastermind, edition_of
from core.games.mastermind.spec import MASTERMIND
from core.workers.thinking import Control, Limit
from tests.core.games.mastermind import brute_force as brute

OPTIMAL = [
    (Mastermind(4, 6), 5_625),  # Koyama and Lai, 1993
    (Mastermind(4, 7), 11_228),  # Ville, 2013
    (Mastermind(4, 8), 20_471),  # This engine's own proof
    (Mastermind(4, 10, repeats=False), 26_274),  # Tanaka, 1996
]


@pytest.mark.parametrize(("rules", "total"), OPTIMAL, ids=["4x6", "4x7", "4x8", "Bulls and Cows"])
def test_level_8_takes_the_optimal_total_over_every_secret(rules, total):
    def lengths(rows, secrets):
        view = brute.kept_board(rules, rows)
        # The seed changes from turn to turn, and so does the book's mirror image.
        decision = stand_in.think(view, Limit(8), len(secrets), Control())
        assert decision.proved
        guess = view.parse(decision.move)
        for feedback, part in brute.parts(secrets, guess).items():
            won = part == (guess,)
            yield from [len(rows) + 1] if won else lengths((*rows, Row(guess, feedback)), part)

    found, book = list(lengths((), brute.every_code(rules))), stored_strategy(rules)
    assert (len(found), sum(found)) == (rules.code_count, total)
    assert (book["total"], book["worst"], book["proved"]) == (total, max(found), True)


def test_the_total_from_a_page_of_the_book_is_the_best_there_is():
    rules = Mastermind(4, 6)
    opening = book_guess(rules, (), Random(1))
    assert rated_by_book(rules, (), opening).total == 5625
    assert rated_by_book(rules, (), rules.read_code("rrrr")) is None
    for feedback, part in brute.parts(brute.every_code(rules), opening).items():
        if 1 < len(part) <= 5:
            rows = (Row(opening, feedback),)
            guess = book_guess(rules, rows, Random(2))
            assert rated_by_book(rules, rows, guess).total == brute.best_total(rules, part)


def test_the_coach_knows_the_book_where_a_proof_would_take_too_long():
    MASTERMIND.engine.load()
    rules = EDITIONS["Bulls and Cows"]
    view = brute.kept_board(rules, brute.read_rows(rules, "cpwv:0,1"))
    assert coach.hint(view, Control()).proved
    verdict = coach.judge(view, str(book_guess(rules, view.rows, Random(3))), Control())
    assert (verdict.verdict, verdict.proved) == ("best", True)


def test_a_book_is_only_for_its_own_game_and_its_own_guesses():
    rules = Mastermind()
    assert stored_strategy(Mastermind(guesses=3)) is not None
    assert stored_strategy(Mastermind(repeats=False)) is None
    assert stored_strategy(Mastermind(4, 10)) is None
    assert stored_strategy(Mastermind(5, 8)) is None
    assert book_guess(rules, brute.read_rows(rules, "vbvg:1,0")) is not None
    assert book_guess(rules, brute.read_rows(rules, "vbvb:1,0")) is None
    assert book_guess(rules, brute.read_rows(rules, "roro:1,0")) is None


@pytest.mark.parametrize("name", EDITIONS)
def test_an_edition_keeps_its_name_with_any_number_of_guesses(name):
    assert edition_of(replace(EDITIONS[name], guesses=12)) == name
    assert edition_of(replace(EDITIONS[name], pegs=3)) is None
