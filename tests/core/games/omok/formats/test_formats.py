from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from renju import RenjuBoard

from core.catalog import GAMES
from core.games.chomp.rules import Chomp
from core.games.omok.explorer import explore
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.game import BadRecord, Outcome
from core.model.match import Match
from core.model.record import Record
from core.storage.library import Library
from core.storage.store import Store
from tests.support.saved import omok_rules, only_error, only_game, read, records, written

HEADER = "Piskvorky 15x15, 11:11, 0\n"


def by_color(record):
    board, outcome = record.match.position, record.match.outcome
    seats = [board.seat_of(color) for color in Stone]
    won = outcome and outcome.winner is not None
    return {
        "stones": board.placed,
        "size": board.rules.size,
        "rule": board.rules.rule,
        "players": [record.players[seat] for seat in seats],
        "result": won and (seats.index(outcome.winner), outcome.reason),
    }


@pytest.mark.parametrize(
    ("form", "kept"),
    [
        ("sgf", "stones size rule players result"),
        ("psq", "stones size rule players"),
        ("pos", "stones"),
    ],
)
@given(record=records(omok_rules))
def test_each_format_keeps_what_it_can_carry(form, kept, record):
    size = record.match.rules.size if form == "pos" else 15
    before, after = by_color(record), by_color(only_game(written(record, form), size))
    assert [after[fact] for fact in kept.split()] == [before[fact] for fact in kept.split()]


def test_each_format_counts_rows_and_columns_its_own_way():
    match = Match.start(Omok(rule="renju"), 0, ["2,5", "15,1"]).ended(Outcome(1, "resigned"))
    record = Record(match, ("Ada", "Bo"), started="2026-12-25T09:30:00Z")
    assert written(record, "pos") == "e14a1\n"
    assert written(record, "psq") == HEADER + "5,2,0\n1,15,0\nAda\nBo\n-1\n2,Renju\n"
    assert written(record, "sgf") == (
        "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[renju]PB[Ada]PW[Bo]DT[2026-12-25]RE[W+R];B[eb];W[ao])\n"
    )


def test_another_program_reads_our_sgf_and_we_read_its():
    ours = Record(Match.start(Omok(rule="renju"), 0, ["8,8", "2,5", "9,3"]), ("Ada", "Bo"))
    theirs = RenjuBoard.from_sgf(written(ours, "sgf")).to_sgf(black_name="A", white_name="B")
    assert replace(only_game(theirs), annotated=None) == replace(ours, players=("A", "B"))


def test_what_a_format_cannot_hold_is_refused():
    with pytest.raises(BadRecord, match="Only JSON can hold a game of Chomp"):
        written(Record(Match.start(Chomp()), ("A", "B")), "sgf")
    with pytest.raises(BadRecord, match="no moves"):
        written(Record(Match.start(Omok()), ("A", "B")), "pos")


@pytest.mark.parametrize(
    "text",
    [
        "(;B[hh](;W[ih](;B[gg])(;B[aa]))(;W[bb];B[zz]))",
        "(;GM[44] + SZ[15:15];;B[hh]W[ih];B[gg];)",
        r"(;C[a \] (;B[aa\]) \\];B[hh];W[ih]C[ :) ];B[gg])",
        "(;C[see [1] here];B[hh];W[ih];B[gg])",
        "From the club (Monday):\n(;SiZe[15];Black[hh];White[ih];B [ gg ])\nThe end",
        "(;AB[hh][gg]AW[ih])",
        "(;B[hh];W[ih]" + "(;" * 50_000 + "B[gg]" + ")" * 50_001,
        HEADER + "8,8\n9, 8, 1\n7,7,0",
        "H8, I8 G 9;",
        "1. h8 i8 2. g9",
        "1.H8 2.I8! 3.G9?",
        "Ada v Bo, round 1\n1) h8 i8\nA quiet reply.\n2) g9 *",
        "1 h8\n2 i8\n3 g9",
        "1. 8,8 2. 8,9 3. 7,7",
        "Ada\nBo\n7,7,0\n8,7,31\n6,6,2",
        bytes([3, 112, 113, 96]),
        bytes([0x78, 0x00, 0x79, 0x00, 0x67, 0x40]),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_loose_but_clear_files_are_read(text):
    assert only_game(text).match.moves == ("8,8", "8,9", "7,7")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(;B[hh];B[ii])", "move 2 (B[ii]): It is White's turn."),
        ("(;B[hh];W[pp])", "move 2 (W[pp]): 16,16 is off the board"),
        ("(;B[hh];W[i9])", 'move 2: "i9" is not a point'),
        ("(;B[hh];W[ii;B[jj])", "move 2: "),
        ("(;B[hh];W ii])", 'move 2: The move has no "["'),
        ("(;B[hh];[ii])", "move 2: A value has no name"),
        ("(;B[hh]);W[ii])", 'moves after the ")"'),
        ("(;B[hh];AE[hh])", "move 2: AE edits the board"),
        ("(;AB[aa:cc]AW[bb])", "2,2 is set up as both"),
        ("(;AB[a1])", '"a1" in AB is not a point'),
        ("(;AB[zz])", "26,26 is off the board"),
        ("(;SZ[15:19])", "square"),
        ("(;SZ[25])", "from 7 to 20, not 25"),
        ("(;RU[4];B[hh];W[aa];B[ih];W[ac];B[jf];W[ae];B[jg];W[];B[jh];W[])", "a double three"),
        ("(;RU[Caro];B[hh])", "Caro, a rule that Parlour doesn't play"),
        (HEADER + "8,8,0\nA\nB\n-1\n2,Caro", "Caro, a rule that Parlour doesn't play"),
        (HEADER + "8,8,0\nA\nB\n-1\n2,Pente", '"Pente", which Parlour doesn'),
        ("1. h8 i9 2. j10 3. a1", "move 4: It is numbered 3: a move is missing"),
        ("1. h8 2. i9 4. j10", "move 3: It is numbered 4"),
        ("1. h8 2. i9 (2. h9)", 'move 3: "(2. h9)" is not a point'),
        ("Ada\nBo\n7,7,0\n8,x,0", 'move 2: "8,x,0" is not'),
        ("Piskvorky 15x20, 11:11, 0", "square"),
        (HEADER + "8,8,0\n8,8,0\n9,9,0", "move 2 (8,8,0): 8,8 is already taken"),
        (HEADER + "8,8,0\n0,8,0", "move 2 (0,8,0): 8,0 is off the board"),
        (HEADER + "8,8,0\noops\n9,9,0", 'move 2: "oops" is not'),
        (HEADER + "8,8,0\n9,", 'move 2: "9," is not'),
        ("h8 t19", "move 2 (t19): It is off a 15x15 board. Give the board's size with --size."),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10 (b5): The game is over."),
    ],
)
def test_a_broken_game_is_refused_with_its_cause(text, words):
    assert words in only_error(text)


def test_a_psq_that_ends_on_a_taken_point_is_kept_without_that_move():
    reading = read(HEADER + "8,8,0\n9,9,0\n8,8,0\nA\nB\n-1\n1,Renju")
    assert reading.records[0].match.moves == ("8,8", "9,9")
    assert reading.records[0].match.outcome is None
    assert ["move 3, is on a taken point" in warning for warning in reading.warnings] == [True]


def test_play_that_goes_on_after_six_in_a_row_shows_the_rule():
    six = "a1b1a2b3a3b5a5b7a6b9a4"
    assert only_game(six).match.outcome.winner == 0
    reading = read(six + "h8")
    assert reading.records[0].match.rules.rule == "exact"
    assert "taken to be exact" in reading.warnings[0]


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("Soosyrv-8", "renju"),
        ("Soosõrv-8", "renju"),
        ("4", "renju"),
        ("Standard", "exact"),
        ("Gomoku", "freestyle"),
    ],
)
def test_other_names_of_the_rules_are_known(name, rule):
    reading = read(f"(;RU[{name}])")
    assert (reading.records[0].match.rules.rule, reading.warnings) == (rule, [])


def test_an_unknown_rule_is_pointed_out():
    assert '"Japanese" is unknown' in read("(;RU[Japanese])").warnings[0]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("h8", "renju"),
        ("(;B[hh])", "renju"),
        ('{"game": "omok"}', "renju"),
        ("(;RU[exact])", "exact"),
        ('{"game": "omok", "options": {"rule": "exact"}}', "exact"),
    ],
)
def test_an_assumed_rule_yields_to_a_stated_one(text, rule):
    assert only_game(text, rule="Renju").match.rules.rule == rule


def test_numbered_games_follow_one_another_with_their_results():
    first, second = read("First\n1. h8 i9 0-1\n\nSecond\n1. a1 pass 2. a2 \u00bd-\u00bd").records
    assert (first.match.moves, first.match.outcome.winner) == (("8,8", "7,9"), 1)
    assert (second.match.moves, second.match.outcome.winner) == (("15,1", "pass", "14,1"), None)


@pytest.mark.parametrize(
    "text", ["2026.12.05 10:00:00", "2026/12/5", "2026-12-05,06", "20261205", "2026年12月05日"]
)
def test_a_date_is_kept_however_it_is_spelled(text):
    assert only_game(f"(;DT[{text}])").started == "2026-12-05"


@pytest.mark.parametrize("text", ["2026-12", "2026", "05.12.2026", "spring"])
def test_what_is_no_whole_date_is_written_back_as_it_was(text):
    record = only_game(f"(;DT[{text}])")
    assert record.started == "" and f"DT[{text}]" in written(record, "sgf")


@pytest.mark.parametrize(
    ("stated", "winner"),
    [
        ("RE[1-0]", 0),
        ("RE[0:1]", 1),
        ("RE[1/2-1/2]", None),
        ("RE[黑胜]", 0),
        ("RE[黑中盘负]", 1),
        ("RE[和棋]", None),
        ("RE[백승]", 1),
        ("RE[White wins]", 1),
        ("RE[B+Resign]", 0),
        ("RE[Void]", "open"),
        ("RE[adjourned]", "open"),
        ("DT[2026-05-03,04]", "open"),
        ("RU[Taraguchi-10]", "open"),
        ("RU[Japanese]", "open"),
    ],
)
def test_what_a_record_states_is_read_where_plain_and_always_written_back(stated, winner):
    record = only_game(f"(;{stated};B[hh])")
    outcome = record.match.outcome
    assert (outcome.winner if outcome else "open") == winner
    again = written(only_game(written(record, "json")), "sgf")
    assert stated in again and again.count(stated[:3]) == 1
    assert only_game(again) == record


def test_a_stated_result_goes_when_the_game_is_changed():
    record = only_game("(;RE[1-0];B[hh];W[ii])")
    assert "RE[" not in written(record.with_tree(record.tree.without((0, 0))), "sgf")


def test_an_unknown_rule_is_written_beside_the_one_that_was_given():
    text = written(only_game("(;RU[Gomoku])", rule="exact"), "sgf")
    assert "RU[exact (Gomoku)]" in text and only_game(text).match.rules.rule == "exact"


@pytest.mark.parametrize(
    "comment",
    ["Ada [3k]: the only move", "Ada [3k]: hi\nBo [2d]: (hello)", "by Ada [3k]", "a :] b", "a [b"],
)
def test_a_comment_may_hold_brackets_without_backslashes(comment):
    reading = read(f"(;B[hh]C[{comment}];W[ii]C[{comment}])\n")
    assert [node.comment for node in reading.records[0].tree.main_line()] == [comment] * 2
    assert reading.warnings == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(;B[hh]C[a :]; b];W[ii])", "outside its brackets"),
        ("(;GM[1]RE[B+3.5];B[hh])", "a game of Go"),
        ("(;SZ[19]KM[6.5];B[pd])", "a game of Go"),
        ("(;GM[11];B[hh])", "another game"),
        ("(;RE[adjourned])", "kept only as text"),
        ("h8 i9 j10\ng7 g9\ng8", "the rest of the line above"),
    ],
)
def test_a_doubtful_reading_is_pointed_out_once(text, words):
    assert [words in warning for warning in read(text).warnings] == [True]


@pytest.mark.parametrize("text", ["(;GM[1]SZ[15];B[hh])", "h8i9\nh8h9", "h8i9\n\na1b2"])
def test_a_plain_reading_is_not(text):
    assert read(text).warnings == []


@pytest.mark.parametrize("moves", ["1. h8 h9 2. h6", "h8-h9-h6", "1. h8\u2013h9 2. h6"])
@pytest.mark.parametrize(
    ("ending", "winner"),
    [("0.5-0.5", None), ("0:1", 1), ("1\u20130", 0), ("resigns", 0), ("Black resigned.", 1)],
)
def test_a_line_of_moves_may_end_in_its_result(moves, ending, winner):
    match = only_game(f"{moves} {ending}").match
    assert (match.moves, match.outcome.winner) == (("8,8", "7,8", "10,8"), winner)


@pytest.mark.parametrize(
    ("form", "lost"),
    [
        ("psq", "the result, the date or other properties (EV)"),
        ("pos", "the players, the result, the rule (exact), the date or other properties (EV)"),
        ("lib", "the players, the result, the rule (exact), the date or other properties (EV)"),
    ],
)
def test_a_format_says_what_it_has_no_room_for(form, lost):
    warnings = []
    record = only_game("(;RU[exact]PB[Ada]RE[B+R]DT[2026-05-03]EV[Open];B[hh])")
    written(record, form, warnings.append)
    assert warnings == [f"{form} has no room for {lost}. SGF and JSON do."]


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
@pytest.mark.parametrize("outcome", [None, Outcome(None, "recorded", "as recorded")])
def test_psq_tells_a_draw_from_an_unfinished_game(rule, outcome):
    record = Record(Match.start(Omok(rule=rule), 0, ["8,8"]).ended(outcome), ("A", "B"))
    assert only_game(written(record, "psq")) == record


def test_a_four_whose_only_block_is_forbidden_has_won():
    moves = "h8 k7 i8 l6 j10 m5 j9 a1 o3 n4"  # Black's block on j8 would be a double three.
    outcome = only_game(moves, rule="renju").match.outcome
    assert (outcome.winner, outcome.reason) == (1, "forbidden-block")
    assert only_game(moves).match.outcome is None
    assert only_game(moves.replace("j9", "a5"), rule="renju").match.outcome is None


def test_the_explorer_counts_a_tournaments_games_as_they_ended(outside_data):
    files = sorted((outside_data / "data" / "study" / "renju_results").iterdir())
    games = [only_game(file.read_bytes()) for file in files]
    assert [game.match.outcome.winner for game in games] == [0, 0, None, None, 1, 1]
    with closing(Store(GAMES)) as store:
        library = Library(store, GAMES.indexed_moves)
        library.add(games)
        found = explore(library, Omok(rule="renju").start(0))
    assert [sum(counts) for counts in list(zip(*found, strict=True))[1:]] == [2, 2, 2, 0]


def test_numbered_moves_take_their_players_date_and_result_from_the_headers_above():
    headers = '[Date "2026.05.03"]\n[Black "Ada"]\n[White "Bo"]\n[Result "0-1"]\n\n'
    first, second, third = read(f"{headers}1. h8 i9\n1. h8 h9\n\n{headers}1. h8 1-0").records
    assert (first.players, first.started) == (("Ada", "Bo"), "2026-05-03")
    assert (second.players, second.match.outcome) == (("Black", "White"), None)
    assert [game.match.outcome.winner for game in (first, third)] == [1, 0]


def test_a_result_may_stand_on_the_line_below_a_game_in_pos():
    assert only_game("h8 i9 j10\n0-1\n").match.outcome.winner == 1


@pytest.mark.parametrize(
    ("name", "rule"), [("有禁手", "renju"), ("Рэндзю", "renju"), ("无禁手", "freestyle")]
)
def test_rules_are_known_by_their_chinese_and_russian_names(name, rule):
    found = read(f"(;RU[{name}];B[hh])")
    assert (found.records[0].match.rules.rule, found.warnings) == (rule, [])


def test_facts_that_share_a_node_with_the_first_move_are_written_back_once():
    facts = "RU[Soosyrv-8]PB[Ada]PW[Bo]DT[2026-05-03,04]RE[1-0]"
    assert written(only_game(f"(;{facts}B[hh];W[ii])"), "sgf").endswith(f"{facts};B[hh];W[ii])\n")
