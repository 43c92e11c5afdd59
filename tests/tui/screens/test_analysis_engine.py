"""`parlour analyze --engine`."""

import pytest

from core.games.omok.protocols.brain_analyst import BrainAnalyst
from core.games.omok.rules import Omok
from core.model.players import Brain
from tests.support.app import running
from tests.support.programs import write_yixin_brain
from tests.support.terminal import run
from tests.tui.screens.test_analysis import board, saved

WINS_THEN_DIES = """
if (0, 0) in taken: sys.exit(3)
block(0, '+M3', '0,0 1,0 2,0', 1)"""


async def test_its_lines_are_shown_and_its_death_loses_nothing(pool, store, tmp_path):
    program = write_yixin_brain(tmp_path / "pbrain-toy", WINS_THEN_DIES)
    engine = BrainAnalyst(Brain(str(program)), Omok())

    async def opening(app):
        app.session.other_engine = engine
        await board(Omok(), "8,8")(app)

    async with running(pool, opening) as you:
        await you.sees("sees win in 2")
        await you.sees("toy says White wins")
        assert "proved" not in you.words
        await you.press("t")
        await you.sees("toy exited with status 3.")
        await you.press("9,9", "enter")
    await engine.close()
    assert saved(store)[0].match.moves == ("8,8", "1,1", "9,9")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("omok --engine rapfi", "--engine takes pbrain:PATH"),
        ("omok --engine pbrain:no-such-engine", "There is no engine at no-such-engine."),
        ("omok --rule korean --engine pbrain:pbrain-parlour", "can't play korean"),
        ("chomp --engine pbrain:pbrain-parlour", "Chomp has no protocol for other engines."),
    ],
)
def test_an_engine_that_cannot_be_used_is_refused_at_once(words, message):
    done = run("analyze", *words.split())
    assert (done.returncode > 0, message in done.stderr) == (True, True)
