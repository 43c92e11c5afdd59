"""People's text keeps its meaning, and can't steer a terminal."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from core.club.chat import Chat
from core.club.visitor import Visitor, looks_like_another
from core.model.text import folded, printable
from tui.club.host import message_of_the_day


def tags(text):
    return "".join(chr(0xE0000 + ord(char)) for char in text)


SCOTLAND = "\U0001f3f4" + tags("gbsct\x7f")


def said(text):
    chat = Chat()
    chat.say(Visitor("key", "Ada"), text)
    return chat.heard_by(())[0].text


@pytest.mark.parametrize(
    "text",
    [
        f"from {SCOTLAND}{SCOTLAND}!",
        "\u05e9\u05dc\u05d5\u05dd!\u200f h8\u200e",
        "\U0001f469\U0001f3fd\u200d\U0001f4bb \U0001f3f3\ufe0f\u200d\U0001f308",
        "\u0dc1\u0dca\u200d\u0dbb\u0dd3 \u0645\u06cc\u200c\u0631\u0648\u0645",
    ],
)
def test_flags_direction_marks_and_joiners_are_kept(text):
    assert printable(text) == said(text) == text


@pytest.mark.parametrize(
    "noise",
    [
        "\x1b[1;32m",
        "\x1b[38:2::1:2:3m",
        "\x9b2J",
        "\x1b(B",
        "\x1b]0;title\x07",
        "\x1b]8;;https://example.org\x1b\\",
        "\x1b_Ga=d\x1b\\",
        "\u202e",
        "\u2067",
        tags("hidden\x7f"),
    ],
)
def test_escape_sequences_overrides_and_hidden_text_are_dropped_whole(noise):
    assert printable(f"a{noise}b{noise}") == "ab"


@given(st.text("\x1b\x9b\x07[]\\0m;a\u202e\u200f" + SCOTLAND))
def test_cleaning_once_is_enough(text):
    assert printable(printable(text)) == printable(text)
    assert not set(printable(text)) & set("\x1b\x9b\x07\u202e")


def test_a_message_stays_in_its_own_cells():
    assert cell_len(said("\u200d".join("wide" * 10))) == 40
    assert len(said("z" + "\u0301\u200e" * 90).replace("\u200e", "")) == 7


def test_an_invisible_character_makes_no_new_name_or_move():
    for mark in "\u200f\u200d":
        assert looks_like_another(Visitor("one", f"Ada{mark}"), [Visitor("other", "Ada")])
    assert folded("\u200eH8\u200f") == "h8"


def test_the_message_of_the_day_loses_its_colors_and_keeps_its_columns(tmp_path):
    (tmp_path / "motd").write_bytes(b"\n  \x1b[32mWelcome\x1b(B\x1b[m\r\n\x1b[1mMon\x1b[0m\t7 pm\n")
    assert message_of_the_day(tmp_path / "motd") == "  Welcome\nMon     7 pm"
