from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.omok.openings import FILE_LIMIT, read_openings
from core.games.omok.rules import Omok
from core.model.game import Refusal


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (tmp_path / "book.txt").write_bytes(data)
        return read_openings(tmp_path / "book.txt", Omok(**options))

    return read


@pytest.mark.parametrize(
    "data",
    [
        b"0,0, 2.0,-1\n-7,7\n",
        b"\xef\xbb\xbf0,0, 2,-1\r\n\r\n-7,7",
        b"# caf\xe9\r0, 0,+2, -1,,\r(-7, 7)  # a corner\r",
        "0;0;2;\u22121\n-7\t7\n".encode("utf-16"),
    ],
)
def test_x_is_the_column_however_the_file_was_saved(read, data):
    assert read(data) == [("8,8", "7,10"), ("15,1",)]


def test_the_center_of_an_even_board_is_gomocups(read):
    assert read(b"0,0, -10,9", size=20) == [("11,11", "20,1")]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"0,0\n0,0, 0,0", "line 2: The offset 0,0 .* already taken"),
        (b"8,0", "line 1: .* off the board"),
        (b"0,0, 1", "no y"),
        (b"h8h8", "already taken"),
        (b"0,0, 1,(1)", "not a whole number"),
        (b"0,0\n#DIV/0!,1", "line 2: .* not a whole number"),
        (b"\n", "no openings"),
        (b"0,0 0,1 1,0 1,1 2,0 2,1 3,0 3,1 4,0", "over before"),
        pytest.param(b" " * (FILE_LIMIT + 1), "too large", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(read, data, words):
    with pytest.raises(Refusal, match=words):
        read(data)


@given(st.binary() | st.text("0123456789,- \n#").map(str.encode))
def test_any_file_is_read_or_refused(read, data):
    with suppress(Refusal):
        assert all(read(data))


def test_real_openings_are_read(outside_data):
    book = read_openings(outside_data / "data" / "openings.txt", Omok())
    assert (len(book), {len(opening) for opening in book}) == (200, {4, 5, 6, 7})


def test_an_opening_can_be_in_pos(tmp_path):
    (tmp_path / "openings").write_text("d3e5  # low\n0,0\nT20 a1\n")
    expected = [("18,4", "16,5"), ("11,11",), ("1,20", "20,1")]
    assert read_openings(tmp_path / "openings", Omok(20)) == expected
