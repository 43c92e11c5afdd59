"""RenjuNet's database, PlayOK's records, links, offered fifths and diagrams."""

import gzip
import io
from random import Random

import pytest
from PIL import Image

from core.games.omok.formats import diagram, rif
from core.games.omok.formats.known import write_link
from tests.support.saved import only_error, only_game, read, written

TABLES = """<rules><rule id="7" name="Soosõrv-8"><info>Eight</info></rule>
<rule id="1" name="Gomoku - Swap2"/></rules>
<players><player id="1" name="Ada" surname="Õun &amp; Co"/><player id="2" surname="Bo"/></players>
<tournaments><tournament id="3" name="Cup" start="2019-05-01" rule="7"/></tournaments>
"""
GAMES = """<games>
<game id="1" tournament="3" round="2" black="1" white="2" bresult="0" alt="g7,g9" swap="R-">
<move>h8 h9 j10</move></game>
<game id="2" tournament="3" rule="1" black="2" white="9" bresult="0.5"><move/></game>
</games>
"""
DATABASE = f'<?xml version="1.0"?>\n<database>\n{TABLES}{GAMES}</database>\n'
PLAYOK = '[Black "ada"]\n[White "bo"]\n[Date "2026.06.22"]\n[Result "1-0"]\n[GameType "61,15"]\n\n'
LINKS = [
    "https://www.gomocalc.com/#/h8i9j10",
    "<gomocalc.com/#/h8i9j10>",
    "https://renju-note.com/#g:H8I9J10,c:2",
    "https://renju-note.com/#gid:5,g%3AH8I9J10",
    "https://www.playok.com/p/?g=gm+h8i9j10#2",
]
LOOSE = "https://renju-note.com/#g:H8I9,c:1,o:i,b:A1A2,w:O15"
FIFTHS = "1. h8 h9 2. j10 i9 3. g9 (g7, i7) j9 4. a1"


@pytest.mark.parametrize(
    "data",
    [
        DATABASE.encode(),
        gzip.compress(DATABASE.encode()),
        DATABASE.encode("utf-16"),
        f"\n{DATABASE}".replace("\n", "\r\n").encode(),
        f"<database>{GAMES}{TABLES}</database>".encode("utf-8-sig"),
    ],
    ids=["plain", "gzipped", "UTF-16", "CRLF", "games first"],
)
def test_a_database_gives_each_game_its_players_date_and_rule(data):
    reading = read(data)
    assert reading.errors == reading.warnings == []
    first, second = (record.to_json() for record in reading.records)
    assert (first["players"], first["winner"]) == (["Ada Õun & Co", "Bo"], 1)
    assert (first["moves"], first["started"]) == (["8,8", "7,8", "6,10"], "2019-05-01")
    assert first["notes"][0]["comment"].splitlines() == [
        *("Tournament: Cup", "Round: 2", "Rule: Soosõrv-8", "Swaps: R-", "Other fifths: g7,g9")
    ]
    assert (first["options"]["rule"], second["options"]["rule"]) == ("renju", "exact")
    assert (second["moves"], second["winner"], second["reason"]) == ([], None, "recorded")


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (DATABASE.replace("j10", "h8"), "game 1, move 3 (h8): 8,8 is already taken"),
        (DATABASE.replace("j10", "--"), '"--" is not a point'),
        (DATABASE[: DATABASE.index("<move/>")], "cut short"),
    ],
)
def test_a_bad_game_or_a_torn_end_leaves_the_rest_of_a_database(data, why):
    reading = read(data)
    assert len(reading.records) == len(reading.errors) == 1
    assert why in reading.errors[0]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ('<!DOCTYPE d [<!ENTITY a "b">]><database>&a;</database>', "declares entities"),
        ('<!DOCTYPE d [<!ENTITY a SYSTEM "a.txt">]><database>&a;</database>', "declares entities"),
        ("<database>" + "<a>" * 99, "nests more"),
        ('<database><a b="' + "c" * 2**21, "over 1 MB"),
        ("<database>" + "<a/>" * 2**20, "Only the first 3 MB"),
        ('<?xml version="1.0" encoding="gbk"?><database/>', "--encoding"),
        ("h8i9", "unpack it first"),
    ],
    ids=range(7),
)
def test_a_hostile_database_is_refused(data, why, monkeypatch):
    monkeypatch.setattr(rif, "MAX_BYTES", 3 * 2**20)
    assert why in only_error(gzip.compress(data.encode(), 1))


@pytest.mark.parametrize(
    ("moves", "black"),
    [
        ("1. d11 e13 2. e14 white 3. -- d10 4. e9", "ada"),
        ("1. d11 e13 2. e14\nwhite 3.\n-- d10 4. e9 1-0", "ada"),
        ("1. d11 e13 2. e14 black 3. d10 e9 1-0", "bo"),
        ("1. d11 e13 2. e14 d10 3. e9 -- 4. white", "bo"),
        ("1. d11 e13 2. e14 d10 3. e9 -- 4. black", "ada"),
        ("1. d11 e13 2. e14 d10 3. e9", "ada"),
    ],
)
def test_playok_names_who_opened_and_the_choice_gives_the_colors(moves, black):
    game = only_game(PLAYOK + moves)
    assert game.match.moves == ("5,4", "3,5", "2,5", "6,4", "7,5")
    assert (game.players[0], game.players[game.match.outcome.winner]) == (black, "ada")
    assert (game.started, game.match.rules.rule) == ("2026-06-22", "exact")


def test_playok_gives_the_size_and_its_other_games_are_refused():
    assert only_game(PLAYOK.replace(",15", ",19") + "1. a19").match.moves == ("1,1",)
    assert "Gomoku is 61" in only_error(PLAYOK.replace("61,15", "20") + "1. e4 e5")


@pytest.mark.parametrize("link", LINKS)
def test_a_link_gives_its_moves(link):
    game = only_game(link)
    assert game.match.moves == ("8,8", "7,9", "6,10")
    assert (game.match.rules.rule == "renju") == ("renju" in link)
    assert write_link(game, print).decode().strip() == LINKS[0]


def test_a_link_with_loose_stones_is_set_up_and_one_without_moves_says_so():
    board = only_game("https://renju-note.com/#g:H8I9,c:1,b:A1A2,w:O15").match.position
    assert board.stones == {(15, 1): 0, (14, 1): 0, (8, 8): 0, (1, 15): 1}
    assert board.color == 1
    source = "https://www.playok.com/p/?g=gm123\n"
    assert "fetches nothing" in only_error(source)
    assert only_game(f"{source}1. h8").match.moves == ("8,8",)


@pytest.mark.parametrize("text", [FIFTHS, "1.h8 2.h9 3.j10 4.i9 5.g9[g9 9,7 i7] 6.j9 7.a1"])
def test_offered_fifths_are_labels_and_not_moves(text):
    game = only_game(text)
    assert (game.match.moves[4:], game.match.rules.rule) == (("7,7", "7,10", "15,1"), "renju")
    assert game.tree.at((0,) * 4).labels == {"7,7": "A", "9,7": "B", "9,9": "C"}
    assert "empty points" in only_error(text.replace("i7", "h8"))
    assert "is not a point" in only_error("1. h8 (h9) i9")


def test_a_diagram_has_each_stone_in_its_place_and_numbers_only_those_played():
    game = only_game("(;AB[aa]AW[ba];B[ch];W[oo])")
    image = Image.open(io.BytesIO(written(game, "png")))

    def shades(row, col):
        x, y = ((each - 1 + diagram.MARGIN) * diagram.CELL for each in (col, row))
        face = image.crop((x - 15, y - 15, x + 15, y + 15))
        darkest, lightest = face.getextrema()
        return face.getpixel((0, 0)), lightest - darkest > 200

    found = [shades(*at) for at in [(1, 1), (1, 2), (8, 3), (15, 15)]]
    assert found == [(0, False), (255, False), (0, True), (255, True)]


@pytest.mark.parametrize(
    "sample",
    [DATABASE, PLAYOK + "1. d11 e13 2. e14 black 3. d10 -- 1-0", FIFTHS, "\n".join(LINKS), LOOSE],
    ids=["rif", "PlayOK", "fifths", "links", "loose stones"],
)
def test_damage_gives_games_or_reasons_and_never_a_crash(sample):
    rng, whole = Random(25), sample.encode()
    for attempt in range(300):
        is_packed = sample is DATABASE and attempt % 4 == 0
        data = bytearray(gzip.compress(whole, mtime=0) if is_packed else whole)
        for _ in range(rng.randint(1, 4)):
            at, source = rng.randrange(len(data) + 1), rng.randrange(len(whole))
            pieces = b"", rng.randbytes(1), whole[source : source + 9], b"99", b"pass", b"\x1b[2J"
            data[at : at + rng.randint(0, 4)] = rng.choice(pieces)
        reading = read(bytes(data), encoding=None if attempt % 9 == 0 else "utf-8")
        assert reading.records or reading.errors
        assert "\x1b" not in "".join(reading.errors + reading.warnings)
        for record in reading.records:
            assert only_game(written(record, "json")).match == record.match
