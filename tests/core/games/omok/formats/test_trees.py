"""Variations, notes, set-up stones and passes, in the formats that hold them."""

import re
from random import Random

import pytest
from hypothesis import given, settings

from core.catalog import GAMES
from core.files.reading import read_pasted
from core.games.omok.rules import Omok
from core.model.record import Record
from core.model.text import printable
from core.model.tree import MAX_NODES, Node
from tests.support.saved import only_error, only_game, read, written
from tests.support.trees import studies

LIB_HEADER = b"\xffRenLib\xff\x03\x00" + b"\xff" * 10
QUICK = settings(max_examples=60, derandomize=True, deadline=None)


def size_of(record):
    nodes = [node for _, node in record.tree.preorder()]
    return len(nodes) - 1, sum(not node.children for node in nodes)


@QUICK
@given(studies())
def test_sgf_holds_a_tree(record):
    reading = read(written(record, "sgf"))
    assert (reading.records, reading.warnings) == ([record], [])


@QUICK
@given(studies(Omok(), set_up=False, properties=False))
def test_lib_holds_a_tree(record):
    if record.tree.children and (first := record.tree.children[0].move) != "pass":
        root = record.tree
        record = record.with_tree(Node("", root.comment, {first: "A 雪"}, {}, root.children))
    assert only_game(written(record, "lib"), rule="freestyle") == record


@QUICK
@given(studies(Omok(), passes=False))
def test_a_format_for_one_line_keeps_that_and_says_what_it_loses(record):
    warnings = []
    assert only_game(written(record, "psq", warnings.append)).match.moves == record.match.moves
    has_variations = size_of(record)[1] > 1
    assert any("variations" in warning for warning in warnings) == has_variations


@pytest.mark.parametrize(
    ("text", "moves", "count"),
    [
        ("(;GM[4]SZ[15]AB[hh][ih]AW[hg][ig]PL[W])", "8,8 7,8 8,9 7,9 pass", 5),
        ("(;SZ[15]AB[hh][jj]AW[hj][jh];W[ii])", "8,8 10,8 10,10 8,10 pass 9,9", 5),
        ("(;SZ[15]AB[hh];B[ii])", "8,8 pass 9,9", 2),
        ("(;AB[hh][ih][jh]AW[aa]PL[W])", "8,8 1,1 8,9 pass 8,10", 5),
        ("(;AB[hh:jh])", "8,8 pass 8,9 pass 8,10", 5),
        ("(;AW[hh]PL[W])", "pass 8,8 pass", 3),
        ("(;;AB[hh][aa];AE[aa];W[ii])", "8,8 9,9", 1),
        ("(;W[hh])", "pass 8,8", 1),
        ("(;B[hh];W[];B[tt];W[ii])", "8,8 pass pass 9,9", 0),
        ("(;SZ[20];B[tt])", "20,20", 0),
    ],
)
def test_set_up_stones_and_passes_are_read_and_written_back(text, moves, count):
    record = only_game(text)
    assert (record.match.moves, record.match.given) == (tuple(moves.split()), count)
    assert only_game(written(record, "sgf")) == record


def test_a_foul_ends_a_game_of_renju():
    record = only_game("(;RU[Renju];B[hh];W[aa];B[ih];W[ac];B[jf];W[ae];B[jg];W[ag];B[jh])")
    assert (record.match.outcome.winner, record.match.outcome.reason) == (1, "foul")
    assert only_game(written(record, "sgf")) == only_game(written(record, "psq")) == record


def test_unknown_properties_and_nodes_without_a_move_are_kept():
    record = only_game("(;QPR[1500]QSLW[];B[hh]C[One];C[Two]TR[aa][bb];W[ii])")
    again = written(only_game(written(record, "json")), "sgf")
    assert again.endswith("QPR[1500]QSLW[];B[hh]TR[aa][bb]C[One\nTwo];W[ii])\n")


def test_a_bad_variation_is_cut_short_with_a_warning():
    reading = read("(;B[hh](;W[ii])(;W[ih];B[hh];W[aa])(;W[jj]))")
    assert size_of(reading.records[0]) == (4, 3)
    assert "lose 2 moves that can't be played. At move 3 (B[hh])" in reading.warnings[0]


def test_a_swap2_tree_loses_only_its_choices():
    moves = ["8,8", "8,9", "7,7", "white", "1,1"]
    data = {"game": "omok", "options": {"swap2": True}, "moves": moves}
    data["variations"] = [{"after": 3, "moves": ["black", "2,2"]}]
    record = Record.from_json(data, GAMES)
    assert written(record, "sgf").endswith(";B[gg](;W[aa])(;W[bb]))\n")


@pytest.mark.parametrize("name", ["sgf", "lib"])
def test_the_choices_of_a_renju_opening_become_comments(name):
    moves = [
        "8,8",
        "7,8",
        "7,9",
        "stay",
        "9,9",
        "fifths:2",
        "swap",
        "offer:6,10",
        "offer:9,7",
        "9,7",
        "6,6",
    ]
    data = {"game": "omok", "options": {"opening": "soosyrv-8"}, "moves": moves}
    [record] = read(written(Record.from_json(data, GAMES), name)).records
    assert record.match.moves == ("8,8", "7,8", "7,9", "9,9", "9,7", "6,6")
    assert record.match.rules.rule == "renju"
    assert [node.comment for node in record.tree.main_line()][3:] == [
        *("soosyrv-8: stay", "soosyrv-8: fifths:2 swap offer:j10 offer:g7", "")
    ]


def test_renlib_texts_are_read_in_their_own_encoding():
    comment = "花月\b黑棋在这个开局中必胜\r\n白棋没有防守的方法。".encode("gbk")
    data = LIB_HEADER + b"\x78\x00\x68\x59\x00\x01" + comment + b"\0A\0"
    reading = read(data)
    root = reading.records[0].tree
    assert root.at((0,)).labels == {"7,8": "A"}
    assert root.at((0, 0)).comment == "花月\n黑棋在这个开局中必胜\n白棋没有防守的方法。"
    assert ["guessed to be gb18030" in warning for warning in reading.warnings] == [True]
    assert read(data, encoding="gbk").warnings == []
    assert written(reading.records[0], "lib").endswith(data[len(LIB_HEADER) :])


def library(nodes):
    return only_game(LIB_HEADER + bytes.fromhex(nodes))


@pytest.mark.parametrize(
    ("text", "comment"), [("47 6F 6F E4", "Good"), ("42 61 E4 00", "Bad"), ("50 FD", "På")]
)
def test_an_old_comment_ends_at_the_first_byte_with_its_high_bit_set(text, comment):
    record = library(f"78 00 68 20 {text} 69 00 79 00 5A 40")
    assert record.match.moves == ("8,8", "7,8", "7,9", "8,9", "6,10")
    assert record.tree.at((0, 0)).comment == comment


def test_a_node_that_is_no_move_is_a_label():
    record = library("78 00 5A C3 00 01 41 00 69 40")
    assert (record.match.moves, size_of(record)) == (("8,8", "7,9"), (2, 1))
    assert record.tree.at((0,)).labels == {"6,10": "A"}


@pytest.mark.parametrize(
    "nodes",
    [
        "78 00 5A C3 00 01 41 00 69 40",
        "78 00 5A 43 00 01 41 00",
        "78 08 53 75 72 65 20 77 69 6E 00 00 69 54",
        "78 48 08 41 41 00",
        "78 48 41 08 42 0D 0A 43 00 00",
    ],
)
@pytest.mark.parametrize("by_way_of", ["lib", "sgf", "json"])
def test_a_library_is_written_back_node_for_node(nodes, by_way_of):
    warnings = []
    data = written(only_game(written(library(nodes), by_way_of)), "lib", warnings.append)
    assert (data[len(LIB_HEADER) :], warnings) == (bytes.fromhex(f"00 00 {nodes}"), [])


def test_a_library_is_renju_unless_its_moves_or_the_user_say_otherwise():
    data = LIB_HEADER + bytes.fromhex("78 40")
    assert only_game(data).match.rules.rule == "renju"
    assert only_game(data, rule="freestyle").match.rules.rule == "freestyle"
    after_double_three = read(written(only_game("h8a15i8a13j10a11j9a9j8a7"), "lib"))
    assert after_double_three.records[0].match.rules.rule == "freestyle"
    assert "after a move that Renju forbids" in after_double_three.warnings[0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("(" + "B[]" * 200_002 + ")", "at most 2,000 moves"),
        ("(" + ";B[];W[]" * 1001 + ")", "at most 2,000 moves"),
        (LIB_HEADER + b"\x78\xc0" * (MAX_NODES + 2), "at most 20,000,000 moves in all"),
        (LIB_HEADER + b"\x78\x00" * 2000 + b"\x78\x40", "at most 2,000 moves"),
        (LIB_HEADER + b"\x78\x00\x68", "cut short"),
        (LIB_HEADER + b"\x78\x48no end", "cut short"),
        (bytes([2, 112, 230]), "16,6 is off the board"),
    ],
    ids=range(7),
)
def test_too_much_or_too_little_is_refused(data, words):
    assert words in only_error(data)


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_give_a_record_or_a_clear_refusal(seed):
    rng = Random(seed)
    sound = written(only_game("(;C[é]LB[hh:A];B[hh](;W[ii]C[Odd];B[])(;W[hg]HO[1]))"), "lib")
    records = 0
    for _ in range(150):
        noise, damaged = rng.randbytes(rng.randrange(40)), bytearray(sound)
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        counted = bytes([len(noise)]) + noise
        for data in (LIB_HEADER + noise, b"\x78\x00" + noise, counted, bytes(damaged)):
            reading = read(data)
            assert reading.records or reading.errors
            assert all(each == printable(each) for each in reading.errors + reading.warnings)
            for record in reading.records:
                assert only_game(written(record, "json")) == record
                records += 1
    assert records > 50


@pytest.mark.parametrize(
    ("name", "size", "ends"),
    [
        ("renlib_four_lines.lib", (21, 4), ("8,8", "6,10")),
        ("renlib_comments.lib", (13, 4), ("8,8", "9,9")),
        ("renlib_two_top_rows.pos", (30, 1), ("1,1", "2,15")),
        ("gomocup2005.rec", (30, 1), ("11,11", "8,10")),
    ],
)
def test_real_files_of_other_programs(name, size, ends, outside_data):
    record = only_game((outside_data / "data" / "study" / name).read_bytes())
    assert (size_of(record), (record.match.moves[0], record.match.moves[-1])) == (size, ends)


def test_a_real_opening_book_comes_back_whole(outside_data):
    data = (outside_data / "data" / "study" / "opening_book.sgf").read_bytes()
    record = only_game(data)
    moves = re.compile(r";[BW]\[..\]")
    assert moves.findall(written(record, "sgf")) == moves.findall(data.decode())
    assert sum(len(node.labels) for _, node in record.tree.preorder()) == data.count(b"LB[")


def test_each_problem_of_a_collection_is_a_game():
    text = "(;SZ[9]DT[2026-05-03](;AB[aa]C[One];W[bb](;B[cc])(;B[dd]))(;AW[ee]PL[W]))"
    reading = read_pasted(text, GAMES.formats())
    one, two = reading.records
    assert (one.match.moves, two.match.moves) == (("1,1", "2,2", "3,3"), ("pass", "5,5", "pass"))
    assert (one.tree.comment, len(one.tree.at((0,)).children)) == ("One", 2)
    assert one.started == two.started == "2026-05-03" and not reading.warnings


def test_a_start_that_is_no_date_is_pointed_out():
    reading = read_pasted('{"game": "omok", "started": "03/05/2026"}', GAMES.formats())
    assert reading.records and '"started" is no date' in reading.warnings[0]
