from itertools import product

from core.games.chomp.reasoning.sizes import Box
from core.games.chomp.rules import SIDES


def test_a_cookie_whose_tablebase_fits_still_fits_as_it_shrinks():
    fitting = [box for box in {Box.of(*sides) for sides in product(SIDES, SIDES)} if box.fits]
    assert {Box(11, 30), Box(12, 24), Box(18, 18)} < set(fitting)
    for rows, cols in fitting:
        assert Box.of(max(1, rows - 1), cols).fits
        assert Box.of(rows, max(1, cols - 1)).fits
