from textual import events

from tui.ssh.intake import KEYS_WAITING, TOO_FAST, Intake

START, END = b"\x1b[200~", b"\x1b[201~"


def told(event):
    if isinstance(event, events.Paste):
        return len(event.text)
    return event.key if isinstance(event, events.Key) else event.reason


def taken(*chunks):
    intake = Intake(lambda *size: None)
    for chunk in chunks:
        intake.feed(chunk)
    intake.close()
    queued = [intake.events.get_nowait() for _ in range(intake.events.qsize())]
    return list(map(told, queued))


async def test_a_burst_is_dropped_before_it_is_parsed():
    assert taken(b"k", b"j" * 10_000) == ["k", TOO_FAST]


async def test_only_so_many_keys_wait():
    assert taken(b"j" * (KEYS_WAITING + 100)) == ["j"] * KEYS_WAITING + [TOO_FAST]


async def test_the_tail_of_a_huge_paste_is_never_taken_for_keys():
    chunks = b"x" * 5000 + START[:3], START[3:] + b"xy" * 9000, b"xy" + END
    flood, refusal = taken(*chunks)
    assert flood == TOO_FAST and "paste" in refusal


async def test_a_long_paste_costs_no_keys_but_many_are_a_flood():
    paste = [START + b"h" * 4000, *[b"h" * 4000] * 3, END + b"\r"]
    assert taken(b"/", *paste) == ["slash", 16_000, "enter"]
    assert taken(*paste * 4) == [16_000, "enter", 16_000, "enter", TOO_FAST]
