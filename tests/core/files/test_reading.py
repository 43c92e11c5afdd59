import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.catalog import GAMES
from core.files import reading
from core.files.reading import read_games
from core.files.text import codec_named, decoded
from core.games.omok.shapes import Stone
from core.model.game import BadOption
from core.model.text import printable
from tests.support.saved import WAYS_TO_SAVE, only_error, only_game, read, written

GAME = {"game": "omok", "players": ["Ada", "Bo"], "moves": ["8,8", "8,9", "7,7"]}
LINE = json.dumps(GAME)
SAMPLES = {
    "json": json.dumps(GAME, indent=2),
    "sgf": "(;GM[4]SZ[15]PB[Ada]PW[Bo]C[表 ソ 功 é]\n;B[hh]\n;W[ih]\n;B[gg])",
    "psq": "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,8,12\n7,7,5\nAda\nBo\n-1",
    "pos": "h8i8g9",
    "rec": "Ada\nBo\n7,7,0\n8,7,12\n6,6,5",
    "numbered": "1. h8 i8\n2. g9",
}


def moves_of(found):
    return [list(record.match.moves) for record in found.records]


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("form", SAMPLES)
def test_how_a_file_was_saved_changes_nothing(form, way):
    assert moves_of(read(WAYS_TO_SAVE[way](SAMPLES[form] + "\n"))) == [GAME["moves"]]


@pytest.mark.parametrize("form", SAMPLES)
@pytest.mark.parametrize("name", ["game", "game.txt", "game.SGF", "game.json"])
def test_the_content_tells_the_format(form, name, tmp_path):
    (tmp_path / name).write_text(SAMPLES[form].upper(), encoding="utf-8")
    assert moves_of(read_games(tmp_path / name, GAMES.formats())) == [GAME["moves"]]


@pytest.mark.parametrize("form", SAMPLES)
def test_files_joined_end_to_end_give_every_game(form):
    assert moves_of(read(WAYS_TO_SAVE["BOM"](SAMPLES[form] + "\n") * 3)) == [GAME["moves"]] * 3


def named(black, white, encoding, label=""):
    return f"(;{label}PB[{black}]PW[{white}]SZ[9];B[aa])".encode(encoding)


@pytest.mark.parametrize(
    ("black", "white", "encoding"),
    [
        ("王伟", "李娜", "gb18030"),
        ("林書玄", "陳科翰", "big5hkscs"),
        ("Иван", "Ольга", "cp1251"),
        ("김민준", "이서연", "cp949"),
        ("さくら", "中村茂", "cp932"),
        ("José", "Müller", "cp1252"),
    ],
)
def test_an_encoding_that_is_guessed_is_named(black, white, encoding):
    found = read(named(black, white, encoding) * 2)
    assert [record.players for record in found.records] == [(black, white)] * 2
    [warning] = found.warnings
    guess = re.fullmatch(r"standard input: .* guessed to be (\S+)\. .*--encoding\.", warning)[1]
    again = read(named(black, white, encoding), encoding=codec_named(guess))
    assert (again.records[0].players, again.warnings) == ((black, white), [])


@pytest.mark.parametrize(
    ("name", "encoding", "label"),
    [
        ("髙橋", "cp932", "CA[Shift_JIS]"),
        ("中村表", "cp932", "GM[4] ca [sjis]"),
        ("陶喆", "gbk", "CA[gb2312]"),
        ("똠방", "cp949", "CA[EUC-KR]"),
        ("許功", "big5", "CA[Big5]"),
        ("Иван", "koi8-r", "CA[KOI8-R]"),
        ("Šimon", "cp1252", "CA[ISO-8859-1]"),
        ("Åke", "cp850", "CA[cp850]"),
        ("José", "utf-8", ""),
        ("José", "utf-8", "CA[rot13]"),
        ("José", "utf-16", "CA[UTF-8]"),
        ("Jose", "ascii", "CA[UTF-16]"),
    ],
)
def test_an_encoding_that_is_stated_is_obeyed_without_a_word(name, encoding, label):
    found = read(named(name, "Bo", encoding, label))
    assert (found.records[0].players, found.warnings) == ((name, "Bo"), [])


def test_the_users_encoding_outranks_a_label():
    data = named("陶喆", "Bo", "gbk", "CA[ISO-8859-1]")
    assert read(data, encoding="gbk").records[0].players == ("陶喆", "Bo")


@pytest.mark.parametrize(
    ("black", "white", "encoding"),
    [("王伟", "李娜", "gbk"), ("Иван", "Ольга", "cp1251"), ("José", "Müller", "cp1252")],
)
def test_a_label_that_would_lose_the_text_gives_way_to_a_guess(black, white, encoding):
    found = read(named(black, white, encoding, "CA[UTF-8]"))
    assert found.records[0].players == (black, white)
    [warning] = found.warnings
    assert "labelled utf-8, but isn't. Its encoding is guessed to be" in warning


def test_a_real_file_with_a_wrong_label_keeps_its_text(outside_data):
    data = (outside_data / "data" / "games" / "gbk_bytes_declared_utf8.sgf").read_bytes()
    assert only_game(data).tree.labels == {"8,8": "天元"}


def test_a_damaged_letter_is_told_of_and_costs_no_other():
    found = read(named("髙橋さくら", "中村?", "cp932", "CA[sjis]").replace(b"?", b"\x81 "))
    assert found.records[0].players[0] == "髙橋さくら"
    assert "is not cp932, and is lost. Give --encoding" in found.warnings[0]


def test_a_label_is_obeyed_if_its_text_is_also_utf8_by_chance():
    found = read(named("郑伟", "叶茂", "gbk", "CA[GBK]"))
    assert found.records[0].players == ("郑伟", "叶茂")
    assert "could be utf-8" in found.warnings[0]


@given(
    st.lists(
        st.sampled_from(
            [
                ("髙橋", "能", "cp932", "CA[Shift_JIS]"),
                ("王伟", "李娜", "gbk", "GM[4]FF[4]CA[gb2312]"),
                ("許功", "Bo", "big5", "EV[Open]\nCA[Big5]"),
                ("Кожин", "Jö", "utf-8-sig", "CA[UTF-8]"),
                ("민준", "Bo", "utf-8", "GM[4]"),
            ]
        ),
        min_size=2,
        max_size=6,
    )
)
def test_joined_files_each_keep_their_own_encoding(games):
    found = read(b"\r\n".join(named(*game) for game in games))
    assert [record.players for record in found.records] == [game[:2] for game in games]
    assert found.warnings == []


def test_a_file_saved_again_as_unicode_is_read_in_spite_of_its_old_label():
    found = read(named("祁观人", "Bo", "utf-8", "CA[gb2312]"))
    assert found.records[0].players == ("祁观人", "Bo")
    assert "labelled gbk, but was saved as utf-8" in found.warnings[0]


@pytest.mark.parametrize("name", ["klingon", "rot13", "hex", "idna", "", "a\0"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(BadOption, match="is not an encoding such as gbk"):
        codec_named(name)


@pytest.mark.parametrize(
    "text",
    [
        f"{LINE}\n{LINE}",
        f"{LINE}{LINE}",
        json.dumps([GAME, GAME]),
        json.dumps([GAME, GAME], indent=0),
        json.dumps([GAME, GAME], indent=4, sort_keys=True),
        json.dumps(GAME, indent=2) * 2,
        f"```json\n// exported\n{LINE}\n{LINE}\n```",
        json.dumps([{**GAME, "format": 1.0, "options": {"size": 15.0}}] * 2),
    ],
)
def test_json_is_read_in_any_layout(text):
    found = read(text)
    assert (moves_of(found), found.errors) == ([GAME["moves"]] * 2, [])


@pytest.mark.parametrize(
    ("form", "bad", "message"),
    [
        ("json", LINE.replace("7,7", "8,8"), "game 2, move 3: 8,8 is already taken."),
        ("json", LINE[:-4], "game 2: The JSON is cut short."),
        ("json", LINE[:-1], "game 2: The JSON is cut short."),
        ("json", LINE.replace(":", "", 1), "game 2: The JSON is broken at"),
        ("json", "hello", 'game 2: A game must be a JSON object, not "hello".'),
        ("json", '{"a":' * 10**5, "game 2: The JSON nests more than 32 deep."),
        ("json", '{"seed": 1' + "0" * 5000 + "}", "game 2: The JSON holds a number"),
        ("json", '{"table": {"clock": NaN}}', "game 2: The JSON holds a number"),
        ("sgf", "(;GM[4];B[hh];W[hh])", "game 2, move 2 (W[hh]): 8,8 is already taken."),
        ("sgf", "(;GM[4];B[hh];W[ii]", "game 2, move 2: The game is cut short"),
        ("sgf", "(;GM[4];B[hh];W[i", "game 2, move 2: The game is cut short"),
        ("psq", "Piskvorky 15x15\n1,1,0\n1,x,0\n2,2,0", 'game 2, move 2: "1,x,0" is not'),
        ("pos", "h8h8", "game 2, move 2 (h8): 8,8 is already taken."),
        ("pos", "h8?9", 'game 2, move 2: "?9" is not a point'),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_game_is_named_and_the_others_are_kept(form, bad, message, tmp_path):
    path = tmp_path / "games"
    path.write_text("\n".join([SAMPLES[form], bad, SAMPLES[form]]), encoding="utf-8")
    found = read_games(path, GAMES.formats())
    assert moves_of(found) == [GAME["moves"]] * 2
    [error] = found.errors
    assert error.startswith(f"{path}, {message}")


def test_an_array_that_is_cut_short_gives_what_it_has():
    found = read(f"[{LINE},")
    assert moves_of(found) == [GAME["moves"]]
    assert "cut short" in found.errors[0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "holds no games"),
        (b"\xef\xbb\xbf \r\n", "holds no games"),
        (b"[]", "holds no games"),
        (b"Dear diary", "not a record in any format that Parlour reads: JSON, SGF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a record"),
    ],
)
def test_a_file_with_no_game_says_so(data, words):
    assert words in only_error(data)


def test_a_file_that_cannot_be_opened_is_named(tmp_path):
    assert read_games(tmp_path, GAMES.formats()).errors == [f"{tmp_path}: Is a directory."]
    assert read_games(Path("no\x07.sgf"), GAMES.formats()).errors == [
        "no.sgf: No such file or directory."
    ]


@pytest.mark.posix
def test_an_endless_file_is_refused():
    assert "at most 16 MB" in read_games(Path("/dev/zero"), GAMES.formats()).errors[0]


@pytest.mark.parametrize(("limit", "kept"), [("MAX_GAMES", 5), ("MAX_MOVES_HELD", 2)])
def test_beyond_a_limit_the_first_games_are_kept(limit, kept, monkeypatch):
    monkeypatch.setattr(reading, limit, 5)
    found = read("h8i8g9\n" * 9)
    assert len(found.records) == kept
    assert [f"game {kept + 1}: Only" in error for error in found.errors] == [True]


fragments = st.sampled_from(
    [*(char.encode() for char in '()[]{};:,"\\\n\0-09BWh '), b"\xff", b"AB[aa]", b"SZ[", b"(;"]
)


@settings(max_examples=500)
@given(
    st.sampled_from(list(SAMPLES.values())),
    st.lists(st.tuples(st.integers(0, 130), st.integers(0, 4), fragments), max_size=4),
)
def test_a_damaged_file_is_read_or_refused_in_printable_words(sample, edits):
    data = bytearray(sample.encode())
    for at, length, fragment in edits:
        at %= len(data) + 1
        data[at : at + length] = fragment
    found = read(bytes(data))
    assert found.records or found.errors
    assert all(message == printable(message) for message in found.errors + found.warnings)
    for record in found.records:
        assert only_game(written(record, "json")) == record


def summary(record):
    board = record.match.position
    five = Stone(1 - board.color).name.lower() if board.five else "none"
    moves = record.match.moves
    return [str(board.rules.size), str(len(moves)), moves[0], moves[-1], five]


@pytest.mark.parametrize("way", ["as it is", "upper case", *WAYS_TO_SAVE])
def test_real_files_read_as_expected_however_they_are_saved(way, outside_data):
    folder = outside_data / "data" / "games"
    expected = {}
    with (folder / "expected.tsv").open() as table:
        for name, _, *facts in list(csv.reader(table, delimiter="\t"))[1:]:
            expected.setdefault(name, []).append(facts)
    save = {**WAYS_TO_SAVE, "upper case": lambda text: text.upper().encode()}.get(way)
    for name, games in expected.items():
        data = (folder / name).read_bytes()
        found = read(save(decoded(data)) if save else data)
        assert ([summary(record) for record in found.records], found.errors) == (games, []), name
