import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from tui.ssh.intake import PASTE_BYTES, TOO_FAST, TOO_LONG, Intake

START, END = b"\x1b[200~", b"\x1b[201~"


def taken(*chunks):
    messages, refusals = [], set()
    intake = Intake(messages.append, refusals.add)
    for chunk in chunks:
        intake.feed(chunk)
    intake.close()
    typed = [m.key if isinstance(m, events.Key) else getattr(m, "text", m) for m in messages]
    return typed, refusals


@pytest.mark.parametrize("step", [1, 2, 5, 7, 64, 10_000])
async def test_a_paste_comes_whole_or_not_at_all_however_it_is_cut(step):
    def cut(text):
        data = b"a" + START + text + END + b"b"
        return (data[at : at + step] for at in range(0, len(data), step))

    assert taken(*cut(b"q" * PASTE_BYTES)) == (["a", "q" * PASTE_BYTES, "b"], set())
    assert taken(*cut(b"q" * (PASTE_BYTES + 1))) == (["a", "b"], {TOO_LONG})
    assert taken(*cut(b"xy" * 3000)) == (["a", "b"], {TOO_LONG})


async def test_a_paste_that_never_ends_does_not_swallow_later_keys(monkeypatch):
    monkeypatch.setattr("tui.ssh.intake._PASTE_SILENCE_SECONDS", -1)
    assert taken(START + b"lost", b"k") == (["k"], set())


async def test_a_burst_is_dropped_before_it_is_parsed():
    assert taken(b"k", b"j" * 10_000) == (["k"], {TOO_FAST})


@pytest.mark.parametrize(
    "nonsense", [b"\x1b[99999999999u", b"\x1b[48;0;0;0;0t\x1b[<0;5;5M", b"\x1b[97;1;9999999u"]
)
async def test_keys_still_work_after_a_senseless_sequence(nonsense):
    assert taken(nonsense, b"k")[0][-1] == "k"


@given(
    st.lists(
        st.sampled_from(
            [b"\x1b[", b"48;", b"0;", b"9" * 9, b":", b"<", *(bytes([c]) for c in b"tuMm~;\xff")]
        )
    )
)
async def test_no_input_raises(pieces):
    assert taken(b"".join(pieces), b"\x1b", b"\x1b[A")[0][-1] == "up"
