import shutil

import pytest

from core.arena.entrants import entrants_from
from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.model.game import Refusal
from tests.support.programs import FIRST_EMPTY, write_bot


def test_a_folder_enters_its_java_bots_without_their_helpers(tmp_path, monkeypatch):
    for starter in OMOK.programs().bots.handout.glob("*.java"):
        shutil.copy(starter, tmp_path)
    write_bot(tmp_path / "row.py", FIRST_EMPTY)
    assert (tmp_path / "GameBoard.java").exists()
    monkeypatch.setattr(shutil, "which", lambda name: name)
    entrants, _ = entrants_from([str(tmp_path)], OMOK, Omok())
    assert {each.player.path.name for each in entrants} == {"OmokAI.java", "row.py"}
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(Refusal, match="needs a JDK"):
        entrants_from([str(tmp_path)], OMOK, Omok())
