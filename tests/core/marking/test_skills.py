"""Every legal move of some drawn positions, judged again by brute force and the rules alone."""

from dataclasses import replace
from functools import cache
from itertools import product
from random import Random
from statistics import fmean

import pytest

from core.catalog import GAMES
from core.games.mastermind.pegs import Code, score
from core.games.omok.geometry import all_fives
from core.marking.scheme import Weights, usual_scheme
from core.model.game import BadOption
from core.model.match import Match


def scheme_for(game, positions, seed=1, **options):
    scheme = usual_scheme(GAMES[game], GAMES.rules_for(game, options))
    return replace(scheme, positions=positions, seed=seed)


def drawn(scheme):
    """Each position is reached by legal moves under the scheme's own options."""
    assert list(scheme.questions) == list(scheme.syllabus.skills)
    for skill, questions in scheme.questions.items():
        for question in questions:
            match = question.match
            assert Match.start(scheme.rules, match.seed, match.moves).position == match.position
            assert not match.outcome and question.is_right(question.answer)
            assert question.answer in question.why
            yield skill.theme, question, match.position


def in_line(board, color, stones):
    """The empty points of each row of five that holds so many stones of a color, and no other."""
    own, other = (set(board.stones_of(each)) for each in (color, color.other))
    rows = (row for row in rows_of_five(board.rules.size) if len(row & own) >= stones)
    return sorted({at for row in rows if row.isdisjoint(other) for at in row - own})


@cache
def rows_of_five(size):
    return list(map(frozenset, all_fives(size)))


def five_points(board, color):
    return list(filter(board.shapes(color).five, in_line(board, color, 4)))


def wins_by_fours(board, moves):
    if five_points(board, board.color):
        return True
    tries = filter(board.allows, in_line(board, board.color, 3) if moves > 1 else ())
    return any(wins_with(board, point, moves) for point in tries)


def wins_with(board, point, moves):
    after = board.play(point)
    if after.five:
        return True
    if not (ends := five_points(after, board.color)) or five_points(after, after.color):
        return False
    return all(wins_by_fours(after.play(end), moves - 1) for end in filter(after.allows, ends))


def loses_with(board, point, moves):
    """A four gets its forced reply, and then every move is tried again."""
    after = board.play(point)
    ends = five_points(after, board.color)
    if five_points(after, after.color) or not ends:
        return not after.five and any(wins_by_fours(after, n) for n in range(1, moves + 1))
    if len(ends) > 1 or not after.allows(ends[0]):
        return False
    board = after.play(ends[0])
    # Trying every far point again would take minutes. The last empty one stands for them.
    near = {*in_line(board, board.color, 3), *in_line(board, after.color, 3)}
    far = [at for at in board.rules.points() if board.allows(at) and at not in near][-1]
    return all(loses_with(board, at, moves) for at in filter(board.allows, [*near, far]))


@pytest.mark.parametrize(
    "options", [{"size": 11, "rule": "renju", "swap2": True}, {"size": 7, "rule": "exact"}]
)
def test_in_omok_each_wrong_answer_loses_and_no_right_one_does(options, positions=1, seed=1):
    for theme, question, board in drawn(scheme_for("omok", positions, seed, **options)):
        legal = list(filter(board.allows, board.rules.points()))
        right = [at for at in legal if question.is_right(str(at))]
        is_attack = theme in ("take-five", "open-four", "fork", "win-by-fours")
        assert right == [at for at in legal if not loses_with(board, at, 2 if is_attack else 9)]
        assert not is_attack or all(wins_with(board, at, 12) for at in right)
        assert theme != "forbidden" or board.forbidden


@pytest.mark.parametrize(
    "options", [{}, {"rows": 5, "cols": 3}, {"rows": 4, "cols": 5, "treats": True}]
)
def test_in_chomp_the_right_answers_are_the_winning_bites(options):
    @cache
    def loses(cookie):
        if cookie.outcome:
            return cookie.outcome.winner != cookie.turn
        return not any(loses(bitten(cookie, cell)) for cell in cookie.cells())

    def bitten(cookie, cell):
        return replace(cookie.play(cell), last_bite=None, lengths_before=())

    for _, question, cookie in drawn(scheme_for("chomp", 2, **options)):
        for cell in cookie.cells():
            assert question.is_right(str(cell)) == loses(bitten(cookie, cell))


@pytest.mark.parametrize("options", [{"colors": 5}, {"colors": 7, "repeats": False, "guesses": 5}])
def test_in_mastermind_no_wrong_answer_is_as_good_as_the_best(options):
    scheme = scheme_for("mastermind", 2, **options)
    codes = map(Code, product(range(scheme.rules.colors), repeat=4))
    codes = [code for code in codes if scheme.rules.repeats or len(set(code)) == 4]
    for _, question, board in drawn(scheme):
        left = [code for code in codes if not board.contradicted_row(code)]
        at_worst, in_all = {}, {}
        for guess in codes:
            # At best, the next guess finds one code of a part, and the one after finds any other.
            parts = [score(code, guess) for code in left]
            needed = [
                1 if code == guess else 2 + (parts[n] in parts[:n]) for n, code in enumerate(left)
            ]
            at_worst[guess], in_all[guess] = max(needed), sum(needed)
        fewest, least = min(at_worst.values()), min(in_all.values())
        assert fewest <= min(2, board.guesses_left) or len(left) == 2
        for guess in codes:
            is_best = in_all[guess] == least if len(left) <= 2 else at_worst[guess] == fewest
            assert question.is_right(str(guess)) == is_best
            assert is_best or in_all[guess] > least


@pytest.mark.parametrize(
    ("game", "options", "most"),
    [("omok", {"size": 10}, 0.07), ("chomp", {}, 0.12), ("mastermind", {"colors": 6}, 0.05)],
)
def test_a_random_move_is_seldom_right(game, options, most):
    rng = Random(0)
    rights = [
        question.is_right(str(position.random_move(rng)))
        for _, question, position in drawn(scheme_for(game, 2, **options))
        for _ in range(20)
    ]
    assert fmean(rights) < most


@pytest.mark.parametrize(
    ("game", "options"),
    [("omok", {"size": 8}), ("chomp", {"rows": 6}), ("mastermind", {"pegs": 3, "colors": 5})],
)
def test_the_seed_decides_the_positions(game, options):
    def matches(seed):
        return [each.match for _, each, _ in drawn(scheme_for(game, 2, seed, **options))]

    assert matches(1) == matches(1)
    assert len(set(matches(1)) & set(matches(2))) <= 1


def test_a_game_too_small_for_any_skill_is_marked_on_games():
    scheme = scheme_for("chomp", 5, rows=1, cols=9)
    assert scheme.worths(scheme.questions) == (100, {})
    with pytest.raises(BadOption, match="Nothing would count"):
        replace(scheme, weights=Weights(games=0))
