from itertools import product
from random import Random

import pytest

from core.catalog import GAMES
from core.games.omok.opening_rules import OPENING_RULES, twins
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.game import BadOption, IllegalMove
from core.model.grid import Point
from core.model.match import Match
from core.model.record import Record, read_options

THREE = "8,8 7,8 7,9"
FOUR = "8,8 stay 7,8 stay 7,9 stay 9,9"
TEN = " ".join(f"offer:1,{col}" for col in range(1, 11))


def played(opening, moves):
    return Match.start(Omok(opening=opening), 0, moves.split())


@pytest.mark.parametrize(
    ("opening", "moves", "turns", "black_seat"),
    [
        ("taraguchi-10", "8,8 stay 7,8 swap 7,9 stay 9,9 stay 6,10 stay 6,6", "011010011001", 1),
        ("taraguchi-10", f"{FOUR} swap 4,4 swap 1,1", "011001101010", 0),
        ("taraguchi-10", f"{FOUR} ten {TEN} 1,3 6,6", "01100110" + "0" * 10 + "110", 0),
        (
            "soosyrv-8",
            f"{THREE} stay 9,9 fifths:2 swap offer:6,10 offer:9,7 9,7 6,6",
            "000111011001",
            1,
        ),
        ("yamaguchi", f"{THREE} fifths:2 stay 9,9 offer:6,10 offer:9,7 9,7 6,6", "00001100110", 0),
        ("rif", f"{THREE} swap 1,1 offer:6,10 offer:9,7 6,10 6,6", "0001011001", 1),
        ("pro", "8,8 1,1 5,8 8,9", "01010", 0),
    ],
)
def test_each_step_goes_to_the_right_seat(opening, moves, turns, black_seat):
    match = played(opening, moves)
    assert "".join(str(board.turn) for board in match.positions) == turns
    assert match.position.seat_of(Stone.BLACK) == black_seat
    assert (match.position.stage, match.position.offers) == (None, ())


@pytest.mark.parametrize(
    ("opening", "moves", "refused", "words"),
    [
        ("rif", "", "8,9", "Stone 1 must go on 8,8"),
        ("rif", "8,8", "8,10", "inside the central 3x3"),
        ("rif", "8,8 7,8", "5,8", "inside the central 5x5"),
        ("rif", "8,8", "swap", "Place a stone"),
        ("rif", THREE, "9,9", "Choose stay or swap"),
        ("rif", THREE, "ten", "Choose stay or swap"),
        ("rif", f"{THREE} stay", "offer:1,1", "Place a stone"),
        ("rif", f"{THREE} stay 9,9", "6,10", "as in offer:6,10"),
        ("rif", f"{THREE} stay 9,9", "offer:9,9", "already taken"),
        ("rif", f"{THREE} stay 9,9", "offer:16,1", "off the board"),
        ("rif", f"{THREE} stay 9,9 offer:1,1", "offer:1,1", "already on offer"),
        ("rif", f"{THREE} stay 9,9 offer:1,1", "1,1", "Offer a fifth move"),
        ("rif", f"{THREE} stay 9,9 offer:1,1 offer:1,2", "1,3", "on offer: 1,1 and 1,2"),
        ("rif", "h8 h9 h7 stay h6 offer:g7", "offer:i8", "same shape as 9,7"),
        ("yamaguchi", THREE, "fifths:13", "fifths:1 to fifths:12"),
        ("yamaguchi", THREE, "fifths:0", "fifths:1 to fifths:12"),
        ("soosyrv-8", f"{THREE} stay 9,9", "fifths:9", "fifths:1 to fifths:8"),
        ("taraguchi-10", "8,8", "ten", "Choose stay or swap"),
        ("taraguchi-10", FOUR.removesuffix("9,9"), "4,8", "inside the central 7x7"),
        ("taraguchi-10", f"{FOUR} stay", "3,8", "inside the central 9x9"),
        ("taraguchi-10", f"{FOUR} ten {TEN} 1,1", "swap", "Place a stone"),
        ("pro", "8,8 1,1", "6,10", "outside the central 5x5"),
    ],
)
def test_a_step_out_of_order_is_refused_with_what_to_do(opening, moves, refused, words):
    with pytest.raises(IllegalMove, match=words):
        played(opening, moves).play(refused)


def test_choices_are_read_as_people_type_them():
    match = played("yamaguchi", THREE)
    for typed in ("Fifths: 1", " STAY", "i7", "Offer G7"):
        match = match.play(typed)
    assert match.moves[3:] == ("fifths:1", "stay", "9,9", "offer:9,7")


def test_a_record_may_offer_twins():
    match = played("rif", "h8 h9 h7 stay h6 offer:g7").replay("offer:i8")
    assert len(match.position.offers) == 2


def twins_by_brute_force(point, placed):
    turns = [m for m in product((-1, 0, 1), repeat=4) if abs(m[0] * m[3] - m[1] * m[2]) == 1]
    turns = [m for m in turns if sum(map(abs, m)) == 2]
    black, white = set(placed[::2]), set(placed[1::2])
    found = set()
    for (a, b, c, d), down, across in product(turns, range(-8, 9), range(-8, 9)):
        images = [(a * y + b * x + down, c * y + d * x + across) for y, x in (*placed, point)]
        if set(images[:4:2]) == black and set(images[1:4:2]) == white:
            found.add(images[4])
    return found


def test_twins_are_those_that_a_brute_force_finds():
    rng, near = Random(1), [Point(*at) for at in product(range(-1, 3), range(-1, 2))]
    counts = set()
    for _ in range(150):
        *placed, point = rng.sample(near, 5)
        assert twins(point, placed) == twins_by_brute_force(point, placed)
        counts.add(len(twins(point, placed)))
    assert counts == {1, 2, 4}


def test_twins_go_by_shape_and_not_by_the_board():
    points = list(map(Omok().read_point, ["h8", "h9", "h7", "h6", "g7", "g8", "i7", "i8"]))
    assert twins(points[4], points[:4]) == set(points[4:])


@pytest.mark.parametrize("opening", OPENING_RULES)
def test_the_listed_moves_are_the_legal_ones_and_a_record_keeps_them(opening):
    rng, match = Random(opening), played(opening, "")
    words = ["swap", "stay", "ten", "black", "white", "two-more"]
    words += [f"fifths:{count}" for count in range(14)]
    words += [f"{word}{point}" for word in ("", "offer:") for point in Omok().points()]

    def is_legal(move):
        try:
            return bool(match.play(move))
        except IllegalMove:
            return False

    while match.position.stage:
        assert set(map(str, match.position.opening_moves())) == set(filter(is_legal, words))
        match = match.play(str(match.position.random_move(rng)))
    record = Record(match, ("Ada", "Grace"))
    assert Record.from_json(record.to_json(), GAMES).match.position == match.position
    assert match.rewound(0).set_up(match.moves).position == match.position


@pytest.mark.parametrize(
    ("opening", "options"),
    [
        ("", {"rule": "freestyle"}),
        ("swap2", {"rule": "freestyle", "swap2": True}),
        ("pro", {"rule": "freestyle", "opening": "pro"}),
        ("rif", {"rule": "renju", "opening": "rif"}),
    ],
)
def test_a_record_names_the_opening(opening, options):
    record = Record(played(opening, ""), ("Ada", "Grace"))
    assert record.to_json()["options"] == {"size": 15, **options}


@pytest.mark.parametrize(
    "options",
    [
        {"opening": "sakata"},
        {"opening": "rif", "size": 19},
        {"opening": "rif", "rule": "exact"},
        {"opening": "rif", "rule": "freestyle"},
        {"opening": "pro", "swap2": True},
    ],
)
def test_options_that_contradict_the_opening_are_refused(options):
    with pytest.raises(BadOption):
        read_options(Omok, options)
