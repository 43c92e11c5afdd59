"""Chomp solved by playing out every game through the rules, and cookies small enough for that."""

from hypothesis import strategies as st

from core.games.chomp.rules import Chomp, Cookie

_solved = {}


def lead(cookie):
    return cookie.scores[cookie.turn] - cookie.scores[1 - cookie.turn]


def result(cookie):
    """With best play: whether the mover wins, and by how many points."""
    if cookie.outcome:
        return cookie.outcome.winner == cookie.turn, lead(cookie)
    key = (tuple(filter(None, cookie.lengths)), cookie.scattered, lead(cookie))
    if key not in _solved:
        results = (result(cookie.play(bite)) for bite in cookie.cells())
        _solved[key] = max((not won, -points) for won, points in results)
    return _solved[key]


def wins(cookie):
    return result(cookie)[0]


def winning_bites(cookie):
    return [bite for bite in cookie.cells() if not wins(cookie.play(bite))]


def losing_bites(cookie):
    return [bite for bite in cookie.cells() if wins(cookie.play(bite))]


def plain(*lengths, origin=1):
    return Cookie(Chomp(len(lengths), lengths[0], origin=origin), lengths)


def shapes_in(rows, cols):
    """Every position of a box, but for the empty one."""
    for top in range(1, cols + 1):
        yield (top,)
        if rows > 1:
            yield from ((top, *rest) for rest in shapes_in(rows - 1, top))


@st.composite
def cookies(draw, treats=(False, True), origins=(1,)):
    """A game in progress."""
    treats = draw(st.sampled_from(treats))
    sizes = [(4, 5), (5, 4), (3, 6), (7, 2), (2, 8), (1, 6), (5, 1), (3, 3), (1, 1)]
    rows, cols = draw(st.sampled_from(sizes if treats else [(5, 7), (6, 6), (8, 4), *sizes]))
    cookie = Chomp(rows, cols, treats, draw(st.sampled_from(origins))).start(
        draw(st.integers(0, 5))
    )
    for _ in range(draw(st.integers(0, 4))):
        if bites := cookie.cells()[:0:-1]:
            cookie = cookie.play(draw(st.sampled_from(bites)))
    return cookie
