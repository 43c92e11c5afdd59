from dataclasses import replace
from itertools import pairwise, product

from core.games.mastermind.ladder import LADDER
from core.games.mastermind.rating import guesses_dared, par
from core.games.mastermind.rules import COLOR_COUNTS, PEGS, Mastermind
from core.model.players import LEVELS
from tests.bench import dares

RELEASED_OVER_PAR = {1: 5, 2: 4, 3: 3, 4: 2, 5: 1, 6: 0, 7: 0, 8: -1}


def test_a_game_that_met_a_released_dare_still_meets_it():
    for pegs, colors, level in product(PEGS, COLOR_COUNTS, LEVELS):
        rules = Mastermind(pegs, colors, guesses=20)
        for each in (rules, replace(rules, repeats=colors < pegs)):
            released = min(each.guesses, round(par(each)) + RELEASED_OVER_PAR[level])
            assert guesses_dared(each, level) >= released


def test_each_level_has_more_codes_and_no_more_guesses_than_the_last():
    sizes = {level: Mastermind(**LADDER.options[level]) for level in LEVELS}
    for lower, higher in pairwise(LEVELS):
        assert sizes[lower].code_count < sizes[higher].code_count
        assert guesses_dared(sizes[lower], lower) >= guesses_dared(sizes[higher], higher)


def test_a_player_with_lapses_finds_the_ladder_ever_harder():
    shares = [dares.share_met(dares.with_lapses, level, 100) for level in (1, 4, 6, 8)]
    assert shares[0] > 0.9 and all(easier > harder for easier, harder in pairwise(shares))
