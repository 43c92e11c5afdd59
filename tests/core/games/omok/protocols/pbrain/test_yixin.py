"""`pbrain-parlour` in Yixin Board's dialect."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from core.games.omok.protocols.pbrain.dialogue import LARGEST_HASH
from core.model.text import printable
from tests.core.games.omok.protocols.pbrain.test_dialogue import LINE, NUMBER, FirstFree, replies
from tests.core.games.omok.protocols.pbrain.test_main import QUIET, started

TWO_TWOS = "7,7,1|0,0,2|7,8,1|0,2,2|8,9,1|0,4,2|9,9,1"
OPEN_THREE = "yxboard|7,7,1|0,0,2|7,8,1|0,2,2|7,9,1|0,4,2|done"
FOREVER = "INFO timeout_turn 1000000|INFO max_depth 0"


def test_without_yxshowinfo_the_dialect_is_unknown():
    script = "START 15|YXBOARD|YXNBEST 2|YXSTOP|YXSHOWFORBID|INFO rule 2|BEGIN|START 15 15"
    words = [reply.split()[0] for reply in replies(script)]
    assert words == ["OK", *["UNKNOWN"] * 4, "ERROR", "ERROR"]


def test_the_board_introduces_itself_and_keeps_its_clock_through_start():
    chooser = FirstFree()
    script = "yxshowinfo|INFO time_left 900|yxhashclear|yxstop|start 15 15|start 15 20"
    limits, ok, refused = replies(script, chooser)
    assert re.fullmatch(r"MESSAGE INFO MAX_THREAD_NUM \d+\nMESSAGE INFO MAX_HASH_SIZE \d+", limits)
    assert (ok, "square" in refused, chooser.settings.time_left) == ("OK", True, 900)


def test_forbidden_points_are_blacks_under_renju():
    def forbidden(rule, stones):
        script = f"yxshowinfo|INFO rule {rule}|start 15|yxboard|{stones}|done|yxshowforbid"
        return replies(script)[2:]

    assert (
        forbidden(2, f"{TWO_TWOS}|0,9,2") == forbidden(4, f"{TWO_TWOS}|0,9,2") == ["FORBID 0709."]
    )
    assert forbidden(0, f"{TWO_TWOS}|0,9,2") == forbidden(2, TWO_TWOS) == ["FORBID ."]


def test_forbidden_points_follow_the_engines_own_move_as_white():
    stones = "7,7,2|0,1,1|7,8,2|0,3,1|8,9,2|0,5,1|9,9,2"
    script = f"yxshowinfo|INFO rule 2|start 15|board|{stones}|done|yxshowforbid"
    assert replies(script)[2:] == ["0,0", "FORBID 0709."]


YIXIN = st.sampled_from(["yxboard", "done", "yxshowforbid", "yxstop", "start 7 7", "info rule 2"])
STONE = st.builds("{},{},{}".format, st.integers(0, 6), st.integers(0, 6), st.integers(1, 2))


@settings(max_examples=100, derandomize=True)
@given(st.lists(YIXIN | STONE | LINE | NUMBER.map("yxnbest {}".format) | st.text(max_size=5)))
def test_any_lines_get_well_formed_replies(lines):
    for reply in replies("|".join(["yxshowinfo", "START 7", *lines]))[1:]:
        assert re.fullmatch(r"OK|SWAP|(ERROR|UNKNOWN) .+|\d,\d( \d,\d)*|FORBID (\d{4})*\.", reply)
        assert reply == printable(reply)


def until_a_move(brain):
    lines = [brain.process.stdout.readline().strip()]
    while not re.fullmatch(r"\d+,\d+|", lines[-1]):
        lines.append(brain.process.stdout.readline().strip())
    return lines


def test_lines_are_told_and_a_search_stops_when_asked(compiled):
    with started() as brain:
        brain.wait_for_engine()
        assert brain.ask("yxshowinfo|yxstop|INFO hash_size 4096|start 15") == "OK"
        brain.send(f"{FOREVER}|{OPEN_THREE}|yxnbest 2")
        *_, pv, _, value, chance, line, done, move = until_a_move(brain)
        assert (pv, value, chance) == ("INFO PV 1", "INFO EVAL +M3", "INFO WINRATE 1.0000")
        assert (done, {move, line.split()[2]}) == ("INFO PV DONE", {"7,6", "7,10"})

        assert brain.ask(f"yx{QUIET}|yxnbest 3") == "INFO PV 0"
        brain.send("yxstop")
        assert until_a_move(brain)[-2] == "INFO PV DONE"
        assert re.fullmatch(r"\d+,\d+", brain.ask(f"yxhashclear|{QUIET}|yxstop"))

        brain.send(f"info show_detail 1|INFO max_depth 2|yx{QUIET}|yxnbest 2")
        *told, move = until_a_move(brain)
        assert all(each.startswith("MESSAGE (") for each in told)
        assert re.match(rf"MESSAGE \(1\) depth 2 score -?\d+ line {move}", told[-2])


def test_the_largest_hash_on_offer_holds_the_largest_table(compiled):
    from core.games.omok.engine.team import BYTES_PER_ENTRY, entries_for

    assert 2 ** (LARGEST_HASH - 1) < entries_for(10**12) * BYTES_PER_ENTRY / 1024 <= 2**LARGEST_HASH
