"""Helpers for tests of the record formats."""

import codecs
import io
import sys
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import strategies as st

from core.catalog import GAMES
from core.files.reading import read_games
from core.files.text import STDIN
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.model.game import Outcome
from core.model.match import Match
from core.model.record import Record, player_name

WAYS_TO_SAVE = {
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "GBK": lambda text: text.encode("gbk", "replace"),
    "Shift JIS": lambda text: text.encode("cp932", "replace"),
    "Big5": lambda text: text.encode("big5", "replace"),
    "Windows-1252": lambda text: text.encode("cp1252", "replace"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n") + "\n\n").encode(),
    "indented": lambda text: ("  " + text.replace("\n", " \n\t")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "DOS end mark": lambda text: text.encode() + b"\x1a",
    "lower case": lambda text: text.lower().encode(),
}


def read(data, size=15, rule=None, encoding=None):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    with patch.object(sys, "stdin", SimpleNamespace(buffer=stream)):
        return read_games(STDIN, GAMES.formats(size, rule), encoding)


def written(record, name, warn=lambda warning: None):
    [form] = [form for form in GAMES.formats() if form.write and form.name.lower() == name]
    data = form.write(record, warn)
    return data if name in ("lib", "png") else data.decode()


def only_game(data, size=15, rule=None):
    reading = read(data, size, rule)
    assert reading.errors == []
    [record] = reading.records
    return record


def only_error(data):
    reading = read(data)
    assert reading.records == []
    [error] = reading.errors
    return error


omok_rules = st.builds(Omok, st.integers(7, 20), st.sampled_from(list(RULE_SETS)), st.booleans())
any_rules = st.one_of(
    omok_rules,
    st.builds(Chomp, st.integers(1, 9), st.integers(1, 9), st.booleans(), st.integers(0, 1)),
    st.builds(Mastermind, st.integers(2, 4), st.integers(4, 10), st.integers(1, 9), st.booleans()),
)
_AWKWARD = ("-1", "1,2,3", "1,Renju", '"', '"a"', "Piskvorky 9x9", "a]\\", "(;GM[4", "{", "h8")
names = (st.text(max_size=12).map(player_name) | st.sampled_from(_AWKWARD)).filter(bool)
rulings = st.sampled_from([None, Outcome(0, "resigned"), Outcome(1, "timeout", "on time")])


@st.composite
def records(draw, rules=any_rules):
    seed = draw(st.integers(0, 2**48))
    match, rng = Match.start(draw(rules), seed), Random(seed)
    for _ in range(draw(st.integers(1, 49))):
        if not match.outcome:
            match = match.play(str(match.position.random_move(rng)))
    if not match.outcome and (ruling := draw(rulings)):
        match = match.ended(ruling)
    return Record(match, (draw(names), draw(names)), assisted=draw(st.booleans()))
