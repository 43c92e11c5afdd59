from textual import events

from tui.ssh.intake import KEYS_WAITING, TOO_FAST, Intake

START, END = b"\x1b[200~", b"\x1b[201~"


def taken(*chunks):
    intake = Intake(lambda *size: None)
    for chunk in chunks:
        intake.feed(chunk)
    intake.close()
    queued = [intake.events.get_nowait() for _ in range(intake.events.qsize())]
    return [each.key if isinstance(each, events.Key) else each.reason for each in queued]


async def test_a_burst_is_dropped_before_it_is_parsed():
    assert taken(b"k", b"j" * 10_000) == ["k", TOO_FAST]


async def test_only_so_many_keys_wait():
    assert taken(b"j" * (KEYS_WAITING + 100)) == ["j"] * KEYS_WAITING + [TOO_FAST]


async def test_the_tail_of_a_huge_paste_is_never_taken_for_keys(monkeypatch):
    debts = iter([1, 1, 0])
    monkeypatch.setattr("core.live.allowance.Allowance.spend", lambda *_: next(debts))
    *_, refusal, key = said = taken(b"x" + START[:3], START[3:] + b"xy" * 500, b"xy" + END + b"k")
    assert (len(said), key) == (3, "k") and "paste" in refusal
