"""Runs the app inside the test's own event loop, on a terminal that exists only in memory."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import pyte
from textual import events
from textual.driver import Driver
from textual.geometry import Size

from core.catalog import GAMES
from core.engines import Engines
from core.model.players import parse_player
from core.model.record import Record
from core.storage.store import Store
from tests.support.terminal import KEYS, UNKNOWN_TO_PYTE
from tui.app import ParlourApp
from tui.catalog import ui_of
from tui.drawing.terminal import Terminal
from tui.session import Session
from tui.settings.keys import Keymap
from tui.settings.preferences import Preferences
from tui.terminal.driver import ParlourDriver
from tui.terminal.reader import InputReader


class MemoryDriver(Driver):
    def write(self, data):
        self._app.written.append(data)

    def start_application_mode(self):
        size = Size(*self._size)
        self._app.post_message(events.Resize(size, size))

    def disable_input(self):
        pass

    def stop_application_mode(self):
        pass


class AnsweringDriver(MemoryDriver, ParlourDriver):
    """What is written goes straight to an Emulator, whose replies come back as input."""

    def write(self, data):
        super().write(data)
        person = self._app.person
        if replies := person.emulator.feed(data):
            person.replies += replies
            if person.answers_at_once:
                person.answer()

    def stop_application_mode(self):
        self.write(self.parting)


class Person:
    """Presses keys and reads the screen."""

    def __init__(self, app, size):
        self.app = app
        self.screen = pyte.Screen(*size)
        self._bytes_read = 0
        self._stream = pyte.Stream(self.screen)
        self._keys = InputReader(app.inputs.put_nowait, app.session.keymap.chosen_keys)

    @property
    def page(self):
        return self.app.page

    @property
    def moves(self):
        return [played.move for played in self.page.place.snapshot.moves]

    @property
    def text(self):
        output = "".join(self.app.written)
        self._bytes_read += len(output.encode())
        self._stream.feed(re.sub(UNKNOWN_TO_PYTE, "", output))
        self.app.written.clear()
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        columns = range(self.screen.columns)
        return "\n".join("".join(row[x].data for x in columns).rstrip() for row in rows)

    @property
    def words(self):
        """The panel's text, unwrapped. On a screen with no panel, all of it."""
        panels, _ = self.page.query("#panel"), self.text
        x, y, width, height = panels.first().region if panels else self.page.region
        rows = (self.screen.buffer[line] for line in range(y, y + height))
        return " ".join(
            " ".join("".join(r[c].data for c in range(x, x + width)) for r in rows).split()
        )

    async def press(self, *keys):
        """Each is the name of a key, or text to type. Returns once all have been dealt with."""
        await self.type_ahead(*keys)
        await self.painted()

    async def type_ahead(self, *keys):
        """Like `press`, without waiting for the screen to be drawn."""
        self._keys.feed("".join(KEYS.get(key, key) for key in keys).encode())
        await self._caught_up()

    async def bytes_for(self, key):
        await self.painted()
        before = self._bytes_read
        await self.press(key)
        return self._bytes_read - before

    async def click(self, x, y):
        await self.press(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    async def click_on(self, text, offset=0):
        rows = (await self.sees(text)).split("\n")
        await self.click(
            *next((r.index(text) + offset, y) for y, r in enumerate(rows) if text in r)
        )

    async def resize(self, width, height):
        self.screen.resize(height, width)
        self.app.post_message(events.Resize(Size(width, height), Size(width, height)))
        await self.until(lambda: self.app.screen.size == (width, height))

    async def until(self, condition, seconds=90, every=0.005):
        try:
            async with asyncio.timeout(seconds):
                while not condition():
                    if self.app.crashed:
                        raise AssertionError("The app crashed.") from self.app._exception
                    await asyncio.sleep(every)
        except TimeoutError:
            raise AssertionError(f"It never happened. The screen:\n{self.text}") from None

    async def sees(self, text):
        await self.until(lambda: text in self.text)
        return self.text

    async def reads(self, text):
        """Wait for a sentence in the panel, however it is wrapped."""
        await self.until(lambda: text in self.words)

    async def painted(self):
        """The screen, once Textual has nothing left to draw."""
        for _ in range(2):
            done = asyncio.Event()
            self.app.call_after_refresh(done.set)
            await self.until(lambda done=done: done.is_set() or self.app._exit)
        return self.text

    async def _caught_up(self):
        done = asyncio.Event()
        self.app.inputs.put_nowait(events.Callback(done.set))
        # With no delay between looks, a thousand keys take seconds rather than minutes.
        await self.until(lambda: done.is_set() or self.app._exit, every=0)


class Viewer(Person):
    """A person at a terminal that answers questions, and may show pictures."""

    def __init__(self, app, size, emulator, answers_at_once):
        super().__init__(app, size)
        self.emulator, self.answers_at_once, self.replies = emulator, answers_at_once, ""
        # The emulator has read it all already.
        self.screen, self._stream = emulator.screen, SimpleNamespace(feed=len)

    def answer(self):
        replies, self.replies = self.replies, ""
        self._keys.feed(replies.encode())

    async def painted(self):
        await self.until(lambda: self.app.terminal_display.pictures.driver)
        await self._caught_up()  # With the replies to its questions.
        await super().painted()
        await self.until(lambda: not any(w.group == "learning" for w in self.app.workers))
        await super().painted()
        await self.until(
            lambda: not self.app.terminal_display.pictures.out_of_date() or self.app._exit
        )
        return self.text


def game(rules, first="You", second="computer", moves=(), seed=1):
    """An opening for `running`: a game that has come as far as `moves`."""
    record = Record.begin(rules, (parse_player(first), parse_player(second)), seed)
    match = record.match
    for move in moves:
        match = match.play(move)
    return lambda app: app.play(replace(record, match=match))


@asynccontextmanager
async def running(
    pool,
    opening=None,
    *,
    size=(80, 24),
    terminal=None,
    keymap=None,
    emulator=None,
    answers_at_once=True,
    **preferences,
):
    store = Store(GAMES)
    chosen = Preferences(**{"animations": False, **preferences})
    session = Session(
        store, Engines(GAMES, pool, 2), ui_of, terminal or Terminal(), chosen, keymap or Keymap()
    )
    app = ParlourApp(
        session, asyncio.Queue(), opening, AnsweringDriver if emulator else MemoryDriver
    )
    app.written = []
    person = Viewer(app, size, emulator, answers_at_once) if emulator else Person(app, size)
    app.person = person
    task = asyncio.create_task(app.run_async(size=size))
    try:
        await person.until(lambda: app.page and app.page.is_mounted)
        await person.press()
        yield person
    finally:
        ParlourApp.exit(app)
        await task
        store.close()
    assert not app.crashed, app._exception
