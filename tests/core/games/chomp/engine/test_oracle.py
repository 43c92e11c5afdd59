from functools import cache

import pytest

from core.games.chomp.engine import cache as tablebase_cache
from core.games.chomp.engine.solver import Oracle
from core.games.chomp.engine.sweep import sweep
from core.games.chomp.engine.tablebase import build
from core.games.chomp.reasoning import sizes
from core.games.chomp.reasoning.scoring import POISON_WORTH, Scoring, State
from core.games.chomp.reasoning.sizes import Box, needs_tablebase
from core.workers.thinking import Control


@cache
def winning_bites(shape):
    def left(row, col):
        return tuple(filter(None, (*shape[:row], *(min(length, col) for length in shape[row:]))))

    cells = [(row, col) for row, length in enumerate(shape) for col in range(length)]
    return [(row + 1, col + 1) for row, col in cells[1:] if not winning_bites(left(row, col))]


def test_long_cookies_agree_with_trying_every_bite():
    oracle = Oracle(on_disk=False)
    for shape in [(33, 33, 33), (33, 20, 7), (31, 31), (40, 5, 2, 2), (3, 3, *[2] * 33)]:
        found = oracle.knowledge(shape, Control()).winning(State(shape))
        assert sorted(move.bite for move in found) == winning_bites(shape)


def test_the_sieve_and_the_sweep_agree_beyond_thirty_columns():
    shape = (36,) * 5
    shares = sweep(shape, Scoring.of_plain(shape), Control()).shares
    assert len(build(Box(5, 36), Control()).lost) == (shares == POISON_WORTH).sum()


@pytest.mark.parametrize(
    ("shape", "expected"),
    [((42,) * 10, True), ((19,) * 19, True), ((100,) * 4, False), ((30, *[1] * 29), False)],
)
def test_a_full_box_is_sifted_and_a_thin_or_hollow_one_swept(shape, expected):
    assert needs_tablebase(shape) == expected


def test_a_tablebase_beyond_a_games_limit_is_built_and_not_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for module in (sizes, tablebase_cache):
        monkeypatch.setattr(module, "TABLEBASE_LIMIT", 1000)
    shape = (13,) * 12
    found = Oracle(on_disk=True).knowledge(shape, Control()).winning(State(shape))
    assert sorted(move.bite for move in found) == [(10, 11), (11, 9)]
    assert not tablebase_cache.path_of(Box(12, 13)).exists()
