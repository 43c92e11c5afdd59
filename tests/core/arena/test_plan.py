import os
from collections import Counter
from itertools import combinations

import pytest

from core.arena.entrants import entrants_from
from core.arena.pairing import PlayedGame
from core.arena.plan import ArenaPlan
from core.arena.scoreboard import Scoreboard
from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.model.game import Outcome


def plan(players, games):
    return ArenaPlan(
        entrants_from(["computer:1"] * players, OMOK, Omok())[0], OMOK, Omok(), games, 1.0
    )


@pytest.mark.parametrize("players", [2, 3, 4, 39, 40])
@pytest.mark.parametrize("games", [1, 2, 3])
def test_every_pair_meets_and_nobody_has_black_more_than_once_too_often(players, games):
    arena = plan(players, games)
    seats = [tuple(map(arena.entrants.index, each.entrants)) for each in arena.pairings]
    pairs = Counter(tuple(sorted(each)) for each in seats)
    assert pairs == dict.fromkeys(combinations(range(players), 2), games)
    black, white = (Counter(color) for color in zip(*seats, strict=True))
    assert all(abs(black[place] - white[place]) <= 1 for place in range(players))


def test_all_players_advance_together():
    early = plan(40, 2).pairings[:200]
    played = Counter(entrant for pairing in early for entrant in pairing.entrants)
    assert len(played) == 40
    assert max(played.values()) <= 12


def test_a_pair_that_has_not_met_has_no_score_rather_than_zero():
    scores = Scoreboard(plan(3, 2))
    scores.add(PlayedGame(scores.plan.pairings[0], (), Outcome(0, "five"), {}))
    rows = [row.against for row in scores.standings()]
    assert rows == [[None, None, 1], [None, None, None], [0, None, None]]


def test_file_names_in_another_encoding_stay_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    try:
        for name in "김이":
            (tmp_path / os.fsdecode(f"{name}.py".encode("cp949"))).touch()
    except (OSError, UnicodeError):
        pytest.skip("This file system takes only UTF-8 names.")
    labels = [entrant.label for entrant in entrants_from(["."], OMOK, Omok())[0]]
    assert labels == [r"bot:\xb1\xe8.py", r"bot:\xc0\xcc.py"]
