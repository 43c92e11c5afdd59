import threading

from core.games.omok.rules import Omok
from tests.support.app import game, running


async def test_the_cursor_moves_while_the_disk_takes_a_move_and_other_keys_keep_their_turn(pool):
    async with running(pool, game(Omok(), "Ada", "Bo")) as ada:
        free = threading.Event()
        ada.app.session.store.database._writer.set_trace_callback(lambda _: free.wait(60))
        try:
            ada._keys.feed(b"\r\x1b[C\x1b[C\r\x1b[B")
            await ada.until(lambda: str(ada.page.view.cursor) == "8,10")
            assert ada.moves == []
        finally:
            free.set()
        await ada.press("enter")
        assert ada.moves == ["8,8", "8,10", "9,10"]
