"""Whoever thinks about Omok takes positions that were set up, with either side to move."""

import pytest

from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.games.omok.threats import threats
from core.model.game import IllegalMove
from core.model.match import Match
from core.workers.thinking import Control, Limit

WHITE_HAS_FOUR = "pass 8,1 pass 8,2 pass 8,3 pass 8,4"


@pytest.fixture(params=[WHITE_HAS_FOUR, WHITE_HAS_FOUR + " pass"], ids=["black", "white"])
def board(request):
    return Match.start(Omok(rule="renju")).set_up(request.param.split()).position


def test_the_stand_in_and_the_engine_both_go_to_the_fifth_point(board):
    for think in (OMOK.think_uncompiled, OMOK.think):
        assert think(board, Limit(5, nodes=2000), 1, Control()).move == "8,5"


def test_the_coach_sees_whose_four_it_is(board):
    assert [(threat.color.label, threat.kind) for threat in threats(board)] == [("White", "four")]
    assert OMOK.hint(board, Control()).move == "8,5"
    assert OMOK.judge(board, "8,5", Control()).verdict == "best"


def test_nobody_passes_in_live_play():
    with pytest.raises(IllegalMove, match="can't pass"):
        Match.start(Omok()).play("pass")
