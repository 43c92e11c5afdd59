from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model.game import BadOption
from core.model.players import Bot, Brain, Computer, Person, parse_player, seated


@pytest.mark.parametrize(
    ("text", "player"),
    [
        ("Ada", Person("Ada")),
        (" A\x1b[31md\x07a\u202e ", Person("Ada")),
        ("[bold]Ada", Person("[bold]Ada")),
        ("computer", Computer(4)),
        ("Computer:8", Computer(8)),
        ("computer:8,nodes=500", Computer(8, 500)),
        ("Computer Club", Person("Computer Club")),
        ("bot:my bot.py", Bot(Path("my bot.py"))),
        ("pbrain:a,b/engine,nodes=10000", Brain("a,b/engine", 10000)),
        ("pbrain:python ./engine.py -v", Brain("python ./engine.py -v")),
    ],
)
def test_reads_a_player(text, player):
    assert parse_player(text) == player


@pytest.mark.parametrize(
    "text",
    ["", "\x07", "x" * 41, "computer:0", "computer:9", "computer:", "bot:", "computer:8,nodes=0"],
)
def test_refuses(text):
    with pytest.raises(BadOption):
        parse_player(text)


@pytest.mark.parametrize("file", ["windows.py", "src/OmokAI.java", "BOT.PY"])
def test_a_file_without_its_prefix_is_not_a_person_unless_it_was_stored_as_one(file):
    with pytest.raises(BadOption, match=f"Did you mean bot:{file}"):
        parse_player(file)
    assert seated(file) == Person(file)


@given(st.text(max_size=30))
def test_a_stored_player_reads_back_as_itself(text):
    try:
        player = parse_player(text)
    except BadOption:
        return
    assert seated(str(player)) == player
