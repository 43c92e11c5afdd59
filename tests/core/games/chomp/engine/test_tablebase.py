import subprocess
from random import Random

import pytest

from core.games.chomp.engine.sweep import sweep
from core.games.chomp.engine.tablebase import build
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import POISON_WORTH, Scoring, State
from core.games.chomp.reasoning.sizes import Box
from core.workers.thinking import Control
from tests.core.games.chomp import brute

PUBLISHED = [
    (2, 5, "2,5", 5),
    (3, 4, "2,3", 7),
    (4, 7, "3,4", 30),
    (5, 5, "2,2", 23),
    (6, 13, "4,12 5,9", 895),
    (8, 10, "4,9 5,6", 1_000),
    (9, 10, "7,8 9,5", 1_739),
    (10, 14, "5,13 7,9", 25_648),
    (12, 13, "10,11 11,9", 56_196),
    (10, 20, "7,11", 367_859),
    (15, 15, "2,2", 829_383),
]


def winning_bites(tablebase, shape):
    knowledge = Knowledge(
        Scoring.of(brute.plain(*shape)),
        lambda left: POISON_WORTH if tablebase.is_p_position(left) else None,
    )
    return " ".join(str(bite) for bite, _ in sorted(knowledge.winning(State(shape))))


@pytest.mark.parametrize(("rows", "cols", "bites", "lost"), PUBLISHED)
def test_the_published_figures(rows, cols, bites, lost):
    tablebase = build(Box(rows, cols), Control())
    assert winning_bites(tablebase, (cols,) * rows) == bites
    assert len(tablebase.lost) == lost <= tablebase.box.expected_lost


@pytest.mark.parametrize("box", [Box(1, 9), Box(3, 3), Box(2, 30), Box(3, 12), Box(6, 7)], ids=str)
def test_every_position_agrees_with_brute_force(box):
    tablebase = build(box, Control(), threads=3)
    for shape in brute.shapes_in(*box):
        assert tablebase.is_p_position(shape) != brute.wins(brute.plain(*shape))


def test_a_tablebase_reads_a_turned_cookie_and_knows_where_it_ends():
    tablebase = build(Box(3, 6), Control())
    assert tablebase.is_p_position((2, 2, 2, 2, 2, 1))
    assert [tablebase.is_p_position(shape) for shape in [(7,), (1,) * 7, (4, 1, 1, 1)]] == [
        None
    ] * 3


@pytest.mark.parametrize("box", [Box(5, 30), Box(9, 14)], ids=str)
def test_the_sieve_and_the_sweep_find_the_same_number_lost(box):
    cookie = brute.plain(*[box.cols] * box.rows)
    shares = sweep(cookie.lengths, Scoring.of(cookie), Control()).shares
    assert len(build(box, Control()).lost) == (shares == POISON_WORTH).sum()


def test_progress_rises_to_the_whole_and_a_stop_ends_it():
    seen = []
    build(Box(8, 9), Control(lambda step: seen.append(step.fraction)))
    assert seen == sorted(seen) and seen[-1] == 1
    control = Control(lambda _: control.cancel())
    assert build(Box(12, 24), control) is None


def test_random_positions_agree_with_a_solver_in_c(outside_data, tmp_path):
    program = tmp_path / "sieve"
    source = outside_data / "baselines" / "chomp_sieve.c"
    try:
        subprocess.run(["gcc", "-O2", "-o", program, source], check=True)
    except FileNotFoundError:
        pytest.skip("gcc is absent")
    rng = Random(1)
    shapes = [
        tuple(sorted((rng.randint(1, 20) for _ in range(rng.randint(1, 10))), reverse=True))
        for _ in range(1000)
    ]
    lines = "\n".join(",".join(map(str, shape)) for shape in shapes)
    theirs = subprocess.check_output([program, "10", "20", "-"], input=lines, text=True)
    tablebase = build(Box(10, 20), Control())
    assert [winning_bites(tablebase, shape) or "none" for shape in shapes] == theirs.splitlines()
