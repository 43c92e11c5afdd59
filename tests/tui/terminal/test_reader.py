import asyncio
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from tui.terminal.reader import Dropped, InputReader, Reply

START, END = "\x1b[200~", "\x1b[201~"
REPLIES = [
    "\x1b[?62;4;22c",
    "\x1b_Gi=31;OK\x1b\\",
    "\x1bP1$r0;48:2::1:2:3m\x1b\\",
    "\x1b]11;rgb:0000/0000/0000\x07",
    "\x1b[6;20;10t",
    "\x1b[24;80R",
    "\x1b[?2048;2$y",
    "\x1b[?1u",
    "\x1b[O",
    "\x1b[?64;1;2;6;9;15;16;17;18;21;22;28;29c",
]


def told(message):
    match message:
        case events.Key():
            return message.key
        case events.Paste():
            return ("text", message.text)
        case Reply():
            return ("reply", message.sequence)
    return type(message)


def read(text, step=1000, **options):
    messages, data = [], text.encode()
    reader = InputReader(messages.append, **options)
    for at in range(0, len(data), step):
        reader.feed(data[at : at + step])
    reader.close()
    return list(map(told, messages))


@pytest.mark.parametrize("step", [1, 1000])
@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ("q?\r\x7f\x03 ", ["q", "question_mark", "enter", "backspace", "ctrl+c", "space"]),
        ("\x1b[A\x1bOB\x1b[5~\x1b[1;5C\x1b[27u", ["up", "down", "pageup", "ctrl+right", "escape"]),
        ("７，９", ["7", "comma", "9"]),
        ("Qㅂй", ["q", "q", "q"]),
        ("\x1b[12618;5u\x1b[1089;5u\x1b[1488::99;5u\x1b[99;69u", ["ctrl+c"] * 4),
        ("\x1b[1081;;1081u\x1b[97;2;65u\x1b[13u\x1b[9;2u", ["q", "a", "enter", "shift+tab"]),
        ("\x1b[57441;2u\x1b[57358;65;65u", []),
        ("\x1b[0;;20116:23376:26827:39640:25163u", [("text", "五子棋高手")]),
        ("\x1b[0;;121u", [("text", "y")]),
        (f"x{START}yes\n\x1b[Ano{END}n", ["x", ("text", "yes no"), "n"]),
        ("\x1b2", ["escape", "2"]),
        ("\x1b\x1b[A", ["escape", "up"]),
        ("\x1b[<0;3;4M\x1b[<65;3;4M", [events.MouseDown, events.MouseScrollDown]),
    ],
)
async def test_input_is_read_the_same_however_it_is_cut(sent, meant, step):
    assert read(sent, step) == meant


@given(st.lists(st.sampled_from(REPLIES)), st.integers(1, 50))
async def test_no_reply_becomes_a_key(replies, step):
    expected = [each for reply in replies for each in (("reply", reply), "k")]
    assert read("".join(reply + "k" for reply in replies), step) == expected


async def test_a_text_field_gets_the_character_and_a_binding_the_key():
    keys = []
    InputReader(keys.append).feed("Й７".encode())
    assert [(key.key, key.character) for key in keys] == [("q", "Й"), ("7", "７")]


async def test_keys_that_the_player_has_bound_come_as_they_are():
    assert read("\x1bq\x1b[113;3uй", bound_keys={"alt+q", "й"}) == ["alt+q", "alt+q", "й"]


@pytest.mark.parametrize("step", [1, 2, 5, 7, 64, 10_000])
async def test_a_paste_comes_whole_or_not_at_all(step):
    def pasted(text):
        return read(f"a{START}{text}{END}b", step)

    assert pasted("q" * 16384) == ["a", ("text", "q" * 16384), "b"]
    assert pasted("q" * 16385) == pasted("한" * 5462) == pasted("xy" * 9000) == ["a", Dropped, "b"]


@pytest.mark.parametrize(
    ("start", "meant"), [("\x1b", ["escape"]), (START + "lost", [Dropped]), ("\x1b_Gi=31", [])]
)
async def test_silence_ends_what_was_begun(start, meant, monkeypatch):
    monkeypatch.setattr("tui.terminal.reader._LOST_END_SECONDS", 0)
    monkeypatch.setattr("tui.terminal.reader._STALLED_PASTE_SECONDS", 0)
    monkeypatch.setattr("tui.terminal.reader._LONE_ESCAPE_SECONDS", 0)
    messages, timers_ran = [], asyncio.Event()
    reader = InputReader(messages.append)
    reader.feed(start.encode())
    asyncio.get_running_loop().call_later(0.001, timers_ran.set)
    await timers_ran.wait()
    reader.feed(b"k")
    assert list(map(told, messages)) == [*meant, "k"]


@pytest.mark.parametrize("cut", [3, 6, 8, 14])
async def test_a_paste_that_stalls_is_still_a_paste(cut, monkeypatch):
    monkeypatch.setattr("tui.terminal.reader._LOST_END_SECONDS", 0)
    monkeypatch.setattr("tui.terminal.reader._STALLED_PASTE_SECONDS", 3600)
    messages, data = [], f"{START}x quit{END}k".encode()
    reader = InputReader(messages.append)
    reader.feed(data[:cut])
    await asyncio.sleep(0.001)
    reader.feed(data[cut:])
    assert list(map(told, messages)) == [("text", "x quit"), "k"]


async def test_pressing_keys_does_not_keep_a_paste_without_an_end_open(monkeypatch):
    now = 0
    monkeypatch.setattr("tui.terminal.reader.time", SimpleNamespace(monotonic=lambda: now))
    messages = []
    reader = InputReader(messages.append)
    reader.feed(f"{START}lost".encode())
    for now in (4, 8, 12, 16):  # noqa: B007
        reader.feed(b"k")
        await asyncio.sleep(0.001)
    assert list(map(told, messages)) == [Dropped, "k"]


async def test_ctrl_c_ends_a_paste_without_an_end_at_once():
    assert read(f"{START}lost\x03k", step=1) == [Dropped, "k"]


@given(st.lists(st.sampled_from(["\x1b[", "\x1b", "48;", "0;", "9" * 9, *":<tuMm~;\0é_GP"])))
async def test_keys_work_after_any_nonsense(pieces):
    assert read("".join(pieces) + "\r\r\r\x1b[A")[-1] == "up"
