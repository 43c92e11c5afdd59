import sys

import pytest

from core.bots.child import Log
from core.bots.commands import located
from core.bots.seating import Conditions, agent_for
from core.games.omok.protocols import brain as brain_module
from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.model.game import BadOption, Refusal
from core.model.players import Brain, Forfeit
from tests.support.programs import after, heard_by, write_brain

OFFER = ("8,8", "8,9", "9,9")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pbrain-toy"


@pytest.fixture
def brain(path, seat):
    return lambda special="pass", nodes=None, seconds=None: seat(
        Brain(str(write_brain(path, special)), nodes), seconds
    )


def commands(path):
    return [line for line in heard_by(path) if not line.startswith(("INFO", "ABOUT"))]


async def test_points_go_column_first_from_zero(brain, path):
    agent = brain()
    assert await agent.choose(after()) == "1,1"
    assert await agent.choose(after("1,1", "2,5")) == "1,2"
    await agent.close()
    assert commands(path) == ["START 15", "BEGIN", "TURN 4,1", "END"]


async def test_after_an_undo_the_same_process_gets_the_whole_board(brain, path):
    agent = brain()
    await agent.choose(after("5,5"))
    assert await agent.choose(after("3,4", "1,1")) == "1,2"
    assert commands(path)[2:] == ["RESTART", "BOARD", "3,2,1", "0,0,2", "DONE"]
    assert heard_by(path).count("ABOUT") == 1


async def test_an_engine_that_clears_its_board_only_on_restart_plays_on(brain, path):
    agent = brain("if word == 'START' and taken: return 'OK'")
    for opening in (("5,5", "6,6"), ("7,7", "8,8"), ()):
        await agent.get_ready(after(*opening))
        assert await agent.choose(after(*opening)) == "1,1"
    assert [line for line in commands(path) if "START" in line] == ["START 15", *["RESTART"] * 2]


@pytest.mark.parametrize("answer", ["UNKNOWN", "ERROR no", ""])
async def test_an_engine_that_cannot_restart_is_started_anew(brain, path, monkeypatch, answer):
    monkeypatch.setattr(brain_module, "_RESTART_SECONDS", 0.5)
    agent = brain(f"if word == 'RESTART': return {answer!r}")
    assert [await agent.choose(after()) for _ in range(3)] == ["1,1"] * 3
    assert (heard_by(path).count("ABOUT"), heard_by(path).count("START 15")) == (3, 3)


async def test_a_command_takes_double_quotes_on_every_system(tmp_path, seat):
    script = write_brain(tmp_path / "my engine.py", "if word == 'BEGIN': return f'{sys.argv[1]},0'")
    assert await seat(Brain(f'"{sys.executable}" -x "{script}" 4')).choose(after()) == "1,5"


@pytest.mark.posix
async def test_a_command_is_split_unless_it_is_a_path(tmp_path, seat, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_brain(tmp_path / "my engine.py", "if word == 'BEGIN': return f'{len(sys.argv)},0'")
    alone, command = Brain("my engine.py"), Brain(f"{sys.executable} 'my engine.py' -x a//b")
    saved = located(command)
    assert (alone.name, await seat(alone).choose(after())) == ("my engine", "1,2")
    assert (command.name, await seat(command).choose(after())) == ("my engine", "1,4")
    monkeypatch.chdir("/")
    assert await seat(saved).choose(after()) == "1,4"


async def test_limits_are_passed_on_and_nodes_replace_the_clock(brain, path):
    await brain(seconds=0.25).choose(after(rule="renju"))
    assert {"INFO rule 4", "INFO timeout_turn 250"} <= set(heard_by(path))
    await brain(seconds=0.25, nodes=500).choose(after(rule="exact"))
    assert {"INFO rule 1", "INFO max_node 500", "INFO timeout_turn 60000"} <= set(heard_by(path))


async def test_chatter_goes_to_the_log_whatever_ends_its_lines(brain, printed):
    agent = brain(r"if word == 'BEGIN': return 'MESSAGE 1,1\rDEBUG x\r\nhello\n\n 6, 2 \r'")
    assert await agent.choose(after()) == "3,7"
    assert printed == ["MESSAGE 1,1", "DEBUG x", "hello"]


async def test_a_suggestion_is_played(brain, path):
    agent = brain("return {'BEGIN': 'SUGGEST 2,3', 'PLAY': '2,3'}.get(word)")
    assert await agent.choose(after()) == "4,3"
    assert commands(path)[-1] == "PLAY 2,3"


async def test_an_engine_that_is_deaf_just_after_its_move_misses_nothing(brain):
    special = """
    global deaf
    if word == "BEGIN":
        deaf = 2
    elif globals().get("deaf"):
        deaf -= 1
        return ""
    if word == "ABOUT": return 'name="toy"'
    """
    agent = brain(special)
    await agent.choose(after())
    assert await agent.choose(after("1,1", "1,2")) == "1,3"


@pytest.mark.parametrize(
    ("special", "reason", "words"),
    [
        ("if word == 'START': return 'ERROR too small'", "crash", "ERROR too small"),
        ("if word == 'TURN': return 'ERROR no renju'", "crash", "ERROR no renju"),
        pytest.param(
            "if word == 'TURN': sys.exit(5)", "crash", "status 5", marks=pytest.mark.posix
        ),
        ("if word == 'TURN': return '2,1'", "illegal", "2,3 is already taken"),
        ("if word == 'TURN': return '-1,99'", "illegal", "off the board"),
        ("if word == 'TURN': return 'SWAP'", "illegal", "not a move"),
        ("if word == 'TURN': time.sleep(60)", "timeout", "0.01 s to move"),
        ("while word == 'TURN': print('MESSAGE busy')", "timeout", "0.01 s to move"),
    ],
)
async def test_each_fault_forfeits_with_its_cause(brain, monkeypatch, special, reason, words):
    if reason == "timeout":
        monkeypatch.setattr(brain_module, "GRACE_SECONDS", 0.1)
    with pytest.raises(Forfeit) as caught:
        await brain(special, seconds=0.01).choose(after("2,3"))
    assert (caught.value.reason, words in caught.value.detail) == (reason, True)
    assert "Moves: 2,3" in caught.value.evidence


@pytest.mark.parametrize(
    ("before", "reply", "moves"),
    [
        ((), "7,7 8,7 8,8", list(OFFER)),
        (OFFER, "SWAP", ["black"]),
        (OFFER, "0,1", ["white", "2,1"]),
        (OFFER, "0,1 0,2", ["two-more", "2,1", "3,1"]),
        (OFFER, "UNKNOWN", ["white"]),
        ((*OFFER, "two-more", "2,1", "3,1"), "5,5", ["white", "6,6"]),
    ],
)
async def test_one_swap2_answer_becomes_our_moves(brain, before, reply, moves):
    agent = brain(f"return {{'SWAP2BOARD': '', 'DONE': '{reply}'}}.get(word)")
    played = []
    for _ in moves:
        played.append(await agent.choose(after(*before, *played, swap2=True)))
    assert played == moves


async def test_a_file_that_is_not_a_program_forfeits(path, seat):
    path.write_bytes(b"MZ\x00")
    path.chmod(0o755)
    with pytest.raises(Forfeit, match="could not be started"):
        await seat(Brain(str(path))).choose(after())


@pytest.mark.posix
def test_what_cannot_be_played_is_refused_at_once(path):
    with pytest.raises(Refusal, match="no engine"):
        agent_for(Brain(str(path)), Omok(), OMOK.programs, Conditions(), Log(print))
    path.touch()
    with pytest.raises(Refusal, match="chmod"):
        agent_for(Brain(str(path)), Omok(), OMOK.programs, Conditions(), Log(print))
    with pytest.raises(BadOption, match="korean"):
        agent_for(Brain(str(path)), Omok(rule="korean"), OMOK.programs, Conditions(), Log(print))
