import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.club.glicko import Rating

RATINGS = st.builds(Rating, st.floats(100, 3000), st.floats(30, 350), st.floats(0.03, 0.1))


def test_the_worked_example_in_glickmans_paper():
    results = [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)]
    after = Rating(1500, 200, 0.06).after(results)
    assert (after.value, after.deviation) == pytest.approx((1464.06, 151.52), abs=0.01)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


@given(RATINGS, RATINGS)
def test_a_win_never_costs_and_a_loss_never_gains(mine, theirs):
    lost, drawn, won = (mine.after([(theirs, score)]).value for score in (0, 0.5, 1))
    assert lost <= mine.value <= won and lost < drawn < won


def test_rest_makes_a_rating_less_sure_up_to_a_newcomers():
    sure = Rating(1700, 60)
    assert (str(sure), str(sure.after_rest(100))) == ("1700", "1700?")
    assert sure.after_rest(1e6).deviation == Rating().deviation
