"""Other engines on the analysis board: mocks of our own, and `pbrain-parlour`."""

import asyncio
from functools import reduce
from random import Random

import pytest

from core.games.chomp.rules import Chomp
from core.games.omok.protocols import brain_analyst
from core.games.omok.protocols.brain_analyst import BrainAnalyst
from core.games.omok.protocols.yixin import BlockReader
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.match import Match
from core.model.players import Brain
from core.workers.thinking import Limit, Value
from tests.support.programs import after, heard_by, write_brain, write_yixin_brain

BOARD = after("8,8", "7,9", "3,4")
LONG = Limit(seconds=1000)
A_LINE = "block(0, 12, '0,0 1,1')"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pbrain-toy"


@pytest.fixture
async def analyst():
    made = []

    def make(program):
        made.append(BrainAnalyst(Brain(str(program)), Omok()))
        return made[-1]

    yield make
    for each in made:
        await each.close()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    for name in ("FIRST_LINE_SECONDS", "STOP_SECONDS", "ONE_MOVE_SECONDS"):
        monkeypatch.setattr(brain_analyst, name, 1000)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(brain_analyst, "FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(brain_analyst, "STOP_SECONDS", 0.1)


def assess(engine, board=BOARD, limit=LONG):
    return engine.assess(board, limit, lambda _: None)


async def first_report(engine, board=BOARD):
    """The search is then abandoned, as when the person steps on."""
    reports = asyncio.Queue()
    search = asyncio.create_task(engine.assess(board, LONG, reports.put_nowait))
    search.add_done_callback(reports.put_nowait)
    report = await reports.get()
    search.cancel()
    await asyncio.wait([search])
    return report.assessment


def shown(found):
    return [(" ".join(each.line), each.worth) for each in found.candidates]


async def test_lines_are_ranked_cut_at_an_illegal_move_and_never_proved(analyst, path):
    lines = """
for depth in range(200): block(0, 5, '9,9')
block(0, '-M8', '2,0', 0); block(1, '+M9', '4,1 5,1 7,7 6,6', 1); block(2, 30, '7,7')
block(3, 40, '3,0 99,1', 0.614); return '4,1'"""
    found = await assess(analyst(write_yixin_brain(path, lines)))
    assert shown(found) == [("2,5 2,6", "sees win in 5"), ("1,4", "61%"), ("1,3", "sees loss in 4")]
    assert (found.headline, found.standing, found.depth) == ("toy says White wins", -1, 9)
    assert {(c.proved, c.value, c.plies) for c in found.candidates} == {(False, Value.UNKNOWN, 0)}
    assert "|YXBOARD|7,7,2|8,6,1|3,2,2|DONE|YXNBEST 3" in "|".join(heard_by(path))


async def test_one_process_is_stopped_and_asked_again_until_the_rules_change(analyst, path):
    engine = analyst(write_yixin_brain(path, A_LINE))
    for board in (BOARD, after("8,8"), after("8,8", rule="renju")):
        assert shown(await first_report(engine, board)) == [("1,1 2,2", "50%")]
    rules = [line for line in heard_by(path) if line.startswith("INFO rule")]
    assert rules == ["INFO rule 0", "INFO rule 4"]


async def test_a_search_is_stopped_when_its_time_is_up(analyst, path):
    found = await assess(analyst(write_yixin_brain(path, A_LINE)), limit=Limit(seconds=0.01))
    assert shown(found) == [("1,1 2,2", "50%")]


@pytest.mark.parametrize(
    "special",
    [
        "pass",
        "if word.startswith('YX'): return ''",
        "if word.startswith('YX'): return 'ERROR what?'",
        "if word == 'YXBOARD': [line for line in sys.stdin]",
    ],
)
async def test_an_engine_that_knows_only_gomocup_gives_one_move(analyst, path, impatient, special):
    engine = analyst(write_brain(path, special))
    for board, move in ((after("1,1"), "1,2"), (after("5,5", "6,6"), "1,1")):
        found = await assess(engine, board)
        assert (shown(found), found.headline) == ([(move, "")], "toy's choice")
    assert heard_by(path).count("YXSHOWINFO") == 1


async def test_one_that_dies_of_the_dialect_is_then_asked_in_gomocup(analyst, path):
    engine = analyst(write_brain(path, "if word.startswith('YX'): sys.exit(2)"))
    with pytest.raises(Refusal, match="toy exited with status 2"):
        await assess(engine)
    assert shown(await assess(engine)) == [("1,1", "")]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (
            "sys.exit('no\\x1b[2J weights')",
            r'toy exited with status 1\. It last said "no.*weights"',
        ),
        ("return '7,7'", "toy made an illegal move, 7,7"),
        ("return '-4,99'", "toy made an illegal move, -4,99"),
        ("return 'ERROR too hard'", 'toy answered "ERROR too hard"'),
    ],
)
async def test_a_failure_is_reported_and_the_engine_starts_again(analyst, path, lines, words):
    engine = analyst(write_yixin_brain(path, lines))
    with pytest.raises(Refusal, match=words) as refusal:
        await assess(engine)
    assert "\x1b" not in str(refusal.value)
    write_yixin_brain(path, f"{A_LINE}; return '0,0'")
    assert shown(await assess(engine)) == [("1,1 2,2", "50%")]


@pytest.mark.parametrize("lines", ["time.sleep(999)", "while True: print('INFO PV x' * 500)"])
async def test_a_hang_is_reported(analyst, path, impatient, lines):
    with pytest.raises(Refusal, match="toy stopped answering"):
        await assess(analyst(write_yixin_brain(path, lines)))


async def test_a_hang_in_an_abandoned_search_is_mentioned_with_the_next(analyst, path, monkeypatch):
    monkeypatch.setattr(brain_analyst, "STOP_SECONDS", 0.1)
    engine = analyst(write_yixin_brain(path, A_LINE, on_stop="time.sleep(999)"))
    assert not (await first_report(engine)).caption
    assert (await first_report(engine)).caption == "toy stopped answering, and was started again."


async def test_it_takes_only_what_the_protocol_can_describe(analyst, path):
    def studied(moves):
        return reduce(Match.replay, moves.split(), Match.start(Omok())).position

    engine = analyst(write_yixin_brain(path, "return '0,0'"))
    others = after(rule="korean"), after(opening="rif"), studied("8,8 pass"), Chomp().start(0)
    assert not any(map(engine.takes, others))
    board = studied("pass 8,8 9,9 pass")
    assert engine.takes(board)
    await assess(engine, board)
    assert "|YXBOARD|8,8,1|7,7,2|DONE|" in "|".join(heard_by(path))


async def test_our_own_engine_on_the_other_end(analyst, compiled):
    board = after("8,4", "8,3", "8,5", "1,1", "8,6", "1,3", "8,7", "1,9", rule="renju")
    found = await assess(analyst("pbrain-parlour"), board, Limit(seconds=10))
    assert (shown(found)[0], found.candidates[0].proved) == (("8,8", "sees win in 1"), False)


def test_a_new_depth_keeps_the_moves_that_it_has_yet_to_reach():
    reader = BlockReader()
    for index, score, point in ((0, 9, "1,0"), (1, 5, "2,0"), (2, 1, "3,0"), (0, -7, "2,0")):
        for field in (f"PV {index}", f"EVAL {score}", f"BESTLINE {point}", "PV DONE"):
            reader.read(f"INFO {field}")
    assert [(line.points[0].col, line.score) for line in reader.lines] == [(3, -7), (2, 9), (4, 1)]


async def test_any_output_gives_lines_that_can_be_played(analyst, path):
    rng, engine = Random(25), analyst(write_brain(path))
    odd = ["", "nan", "1e999", "-", "+M", "+M*", "-M0", "²", "9" * 5000, "7,7,7", "-1,-1", "\0"]
    usual = {
        "PV": lambda: rng.choice(["0", "1", "DONE", "DONE"]),
        "DEPTH": lambda: rng.randrange(2000),
        "EVAL": lambda: rng.choice(["", "-", "+M", "-M"]) + str(rng.randrange(50)),
        "WINRATE": lambda: rng.random() ** rng.choice([-1, 1, 30]),
        "BESTLINE": lambda: " ".join(f"{rng.randrange(5, 17)},7" for _ in range(rng.randrange(6))),
    }
    listed = 0
    for _ in range(100):
        reader = BlockReader()
        for key in rng.choices([*usual, "PV", "BESTLINE"], k=80):
            reader.read(f"INFO {key} {rng.choice(odd) if rng.random() < 0.2 else usual[key]()}")
        found = engine._assessment(BOARD, reader.lines)
        assert -1 <= (found.standing or 0) <= 1
        for each in found.candidates:
            assert after("8,8", "7,9", "3,4", *each.line).placed[3:]
            assert (len(each.worth) <= 16, each.proved) == (True, False)
            listed += 1
    assert listed > 50
