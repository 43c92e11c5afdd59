from random import Random

import pytest

from core.games.omok.geometry import DIRECTIONS
from core.games.omok.opening_rules import Choice
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import RULE_SETS, Ban, Stone
from core.model.game import BadOption, IllegalMove, UnreadableMove
from core.model.grid import Point
from core.model.match import Match
from tests.core.games.omok.diagrams import crowded, drawn, marks

BLACK, WHITE = Stone


def for_color(diagram, color):
    return diagram if color is BLACK else diagram.translate(str.maketrans("XO", "OX"))


def result_of(diagram, rule, color):
    """What comes of X, as `color`, playing the star: "wins", "goes on" or a ban."""
    board = drawn(for_color(diagram, color), rule, color)
    [star] = marks(diagram, "*")
    if ban := board.forbidden.get(star):
        with pytest.raises(IllegalMove, match=f"forbidden to {color.label}: it makes {ban}"):
            board.play(star)
        return ban
    outcome = board.play(star).outcome
    assert outcome is None or outcome.winner == color
    return "wins" if outcome else "goes on"


@pytest.mark.parametrize("rule", RULE_SETS)
@pytest.mark.parametrize("color", Stone)
@pytest.mark.parametrize("row", ["*XXXX", "X*XXX", "XX*XX", "OXXXX*O", "X.XX*XX.X"])
def test_five_wins_wherever_its_last_stone_goes(row, color, rule):
    assert result_of(row, rule, color) == "wins"


@pytest.mark.parametrize("size", [7, 20])
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_five_wins_in_every_direction_up_to_the_edge(size, direction):
    down, across = direction
    end = Point(size, size if across > 0 else 1)
    five = [Point(end.row - down * n, end.col - across * n) for n in range(5)]
    white = [Point(1, col) for col in (2, 3, 4, 5)]
    moves = [str(point) for pair in zip(five, white, strict=False) for point in pair]
    match = Match.start(Omok(size), 0, moves)
    assert match.outcome is None
    match = match.play(str(five[-1]))
    assert (match.outcome.winner, match.outcome.reason) == (0, "five")
    assert set(match.position.five) == set(five)
    with pytest.raises(IllegalMove, match="over"):
        match.position.play(Point(2, 2))


def test_a_row_does_not_wrap_around_the_edge():
    moves = "1,5 7,1 1,6 7,3 1,7 7,5 2,1 7,7 2,2"
    assert Match.start(Omok(7), 0, moves.split()).outcome is None


SIX = "XXX*XX"
DOUBLE_THREE = "..X.. ..X.. XX*.."
DOUBLE_FOUR = "...X ...X ...X XXX*"
FREE = ("goes on", "goes on")


@pytest.mark.parametrize(
    ("diagram", "rule", "black_and_white"),
    [
        (SIX, "freestyle", ("wins", "wins")),
        (SIX, "exact", FREE),
        (SIX, "korean", FREE),
        (SIX, "renju", (Ban.OVERLINE, "wins")),
        (DOUBLE_THREE, "freestyle", FREE),
        (DOUBLE_THREE, "exact", FREE),
        (DOUBLE_THREE, "korean", (Ban.DOUBLE_THREE, Ban.DOUBLE_THREE)),
        (DOUBLE_THREE, "renju", (Ban.DOUBLE_THREE, "goes on")),
        (DOUBLE_FOUR, "freestyle", FREE),
        (DOUBLE_FOUR, "exact", FREE),
        (DOUBLE_FOUR, "korean", FREE),
        (DOUBLE_FOUR, "renju", (Ban.DOUBLE_FOUR, "goes on")),
    ],
)
def test_each_rule_set_has_its_own_bans_and_no_others(diagram, rule, black_and_white):
    assert tuple(result_of(diagram, rule, color) for color in Stone) == black_and_white


@pytest.mark.parametrize(
    ("diagram", "result"),
    [
        pytest.param("X.X*X.X", Ban.DOUBLE_FOUR, id="two fours on one line"),
        pytest.param("XX.*X.XX", Ban.DOUBLE_FOUR, id="two split fours on one line"),
        pytest.param("XXX.*.XXX", Ban.DOUBLE_FOUR, id="two fours that share only the move"),
        pytest.param("XX*X", "goes on", id="an open four is one four"),
        pytest.param("...X ...X XXX*", "goes on", id="a four and a three"),
        pytest.param("...X .... ...X XX.*", Ban.DOUBLE_THREE, id="split threes"),
        pytest.param("...X ...X OXX*", "goes on", id="a closed three is none"),
        pytest.param("....X.. ....X.. O.XX*.O", "goes on", id="no room for an open four"),
        pytest.param(".....X ......  .....X X..XX*..X", "goes on", id="it could only become six"),
        pytest.param("..X.X ..XX. XX*XX", "wins", id="five beats a double three"),
        pytest.param("..X.. ..X.. ..X.. XX*XX ..X.. ..X..", "wins", id="five beats six"),
    ],
)
def test_hard_cases_of_renju(diagram, result):
    assert result_of(diagram, "renju", BLACK) == result


def test_a_three_counts_only_if_its_open_four_may_be_played():
    # The row becomes an open four only at the plus, which would make six in its column.
    diagram = "X.X.. X.X.. *X+X. ..X.. ..X.. ..X.."
    assert result_of("X.... X.... *X+X.", "renju", BLACK) == Ban.DOUBLE_THREE
    assert result_of(diagram, "renju", BLACK) == "goes on"


def test_korean_bans_are_the_same_for_both_colors():
    rng = Random(1)
    found = 0
    for _ in range(30):
        board = crowded(rng, "korean", 15, 30)
        black, white = board.placed[::2], board.placed[1::2]
        swapped = [point for pair in zip(white, black, strict=True) for point in pair]
        # A stone that is off the board passes the turn.
        assert Board(board.rules, (*swapped, Point(99, 99))).forbidden == board.forbidden
        assert set(board.forbidden.values()) <= {Ban.DOUBLE_THREE}
        found += len(board.forbidden)
    assert found > 20


def test_a_full_board_is_a_draw():
    points = Omok(7).points()
    black = [point for point in points if (point.col // 2 + point.row) % 2]
    white = [point for point in points if point not in black]
    black, white = sorted((black, white), key=len, reverse=True)
    points[::2], points[1::2] = black, white
    outcome = Match.start(Omok(7), 0, map(str, points)).outcome
    assert (outcome.winner, outcome.reason) == (None, "full")


def test_a_player_with_only_forbidden_points_draws():
    diagram = "XXX.XXO OOXXOOX XXOOXXO OOXXOOX XXOOXXO OOXXOOX OXOOXOO"
    black, white = (marks(diagram, mark, Point(1, 1)) for mark in "XO")
    placed = tuple(point for pair in zip(black, white, strict=True) for point in pair)
    assert Board(Omok(7, "exact"), placed).outcome is None
    outcome = Board(Omok(7, "renju"), placed).outcome
    assert (outcome.winner, outcome.reason) == (None, "blocked")


@pytest.mark.parametrize("text", ["2,5", " 2 , 5 ", "(2, 5)", "2 5", "e14", "E 14", "２，５"])
def test_a_point_is_read_as_people_type_it(text):
    assert Omok().start(0).parse(text) == Point(2, 5)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("8,8", IllegalMove, "already taken"),
        ("0,3", IllegalMove, "off the board, which runs from 1,1 to 15,15"),
        ("3,16", IllegalMove, "off the board"),
        ("-1,3", IllegalMove, "off the board"),
        ("z1", IllegalMove, "off the board"),
        ("", UnreadableMove, "not a point"),
        ("1,2,3", UnreadableMove, "not a point"),
        ("1.5,2", UnreadableMove, "not a point"),
        ("white", UnreadableMove, "not a point"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(text, error, words):
    with pytest.raises(error, match=words):
        Match.start(Omok(), 0, ["8,8"]).play(text)


@pytest.mark.parametrize("options", [{"size": 6}, {"size": 21}, {"rule": "caro"}])
def test_bad_options_are_refused(options):
    with pytest.raises(BadOption):
        Omok(**options)


OFFER = "8,8 8,9 9,9"


@pytest.mark.parametrize(
    ("moves", "turns", "black_seat"),
    [
        (f"{OFFER} white 1,1", "000110", 0),
        (f"{OFFER} black 1,1", "000101", 1),
        (f"{OFFER} two-more 7,7 6,6 black 1,1", "000111010", 0),
        (f"{OFFER} two-more 7,7 6,6 white 1,1", "000111001", 1),
    ],
)
def test_swap2_gives_each_step_to_the_right_seat(moves, turns, black_seat):
    match = Match.start(Omok(swap2=True), 0, moves.split())
    assert "".join(str(board.turn) for board in match.positions) == turns
    assert match.position.seat_of(BLACK) == black_seat
    assert match.position.stones[Point(1, 1)] is WHITE


def test_after_a_swap_the_win_goes_to_the_seat_that_holds_the_color():
    moves = "1,1 5,5 1,2 black 7,7 1,3 9,5 1,4 3,9 1,5"
    assert Match.start(Omok(swap2=True), 0, moves.split()).outcome.winner == 1


@pytest.mark.parametrize(
    ("moves", "refused", "words"),
    [
        ("8,8", "black", "Place a stone"),
        (OFFER, "1,1", "Choose black, white or two-more first"),
        (f"{OFFER} two-more", "white", "Place a stone"),
        (f"{OFFER} two-more 7,7 6,6", "two-more", "Choose black or white first"),
        (f"{OFFER} white", "black", "Place a stone"),
    ],
)
def test_swap2_refuses_a_step_out_of_order(moves, refused, words):
    with pytest.raises(IllegalMove, match=words):
        Match.start(Omok(swap2=True), 0, moves.split()).play(refused)


@pytest.mark.parametrize("text", ["two-more", "Two More", " TWO_MORE "])
def test_a_choice_is_read_in_any_case_and_spacing(text):
    assert Match.start(Omok(swap2=True), 0, OFFER.split()).position.parse(text) is Choice.TWO_MORE
