"""The command palette: every screen, and all that the one underneath can do, found by typing."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterator
from functools import partial
from typing import cast

from textual import on
from textual.binding import Binding
from textual.command import CommandInput, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.types import IgnoreReturnCallbackType
from textual.widgets import Input, OptionList

from core.catalog import GAMES
from tui.screens.destinations import DESTINATIONS, ladder
from tui.screens.page import Page
from tui.session import Session
from tui.settings.keys import STEERING
from tui.terminal import internals
from tui.widgets.bindings import bind, shortcuts_of
from tui.widgets.lists import turn_page
from tui.widgets.text import spread, styled

_WIDTH = 52


class Commands(Provider):
    def _all(self) -> Iterator[tuple[str, str, IgnoreReturnCallbackType]]:
        """Each with its name and its key."""
        page = cast(Page, self.screen)
        for command in shortcuts_of(page):
            node, binding = command.active.node, command.binding
            if binding.id not in STEERING:
                run = partial(self.app.run_action, binding.action, node)
                yield binding.tooltip, self.app.get_key_display(binding.with_key(binding.key)), run
        for game in GAMES:
            yield f"Play {game.title()}", "", partial(_start, page, game)
            yield f"{game.title()} ladder: opponents", "", partial(_go, page, ladder, game)
        for name, screen in DESTINATIONS.items():
            yield name, "", partial(_go, page, screen, page.game or page.session.usual_game)
        yield "Home", "", page.parlour.go_home

    async def discover(self) -> Hits:
        for name, key, run in self._all():
            yield DiscoveryHit(_line(Content(name), key), run, name)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for name, key, run in self._all():
            if score := matcher.match(name):
                yield Hit(score, _line(matcher.highlight(name), key), run, name)


def _line(name: Content, key: str) -> Content:
    return spread(name, styled(key, "bold"), _WIDTH)


async def _start(page: Page, game: str) -> None:
    with page.parlour.complaining():
        await page.parlour.start(page.session.preferences.setup(game))


async def _go(page: Page, screen: Callable[[Session, str], Page], game: str) -> None:
    await page.parlour.go(screen(page.session, game))


class Palette(CommandPalette):
    CSS_PATH = "palette.tcss"
    BINDINGS = [
        bind("palette", "escape"),
        bind("quit", "app.quit"),
        Binding("pageup", "page('up')"),
        Binding("pagedown", "page('down')"),
    ]
    _NO_MATCHES_COUNTDOWN = 0.02  # type: ignore[misc]  # Textual would wait half a second.

    def __init__(self) -> None:
        super().__init__([Commands], placeholder="Type to find a command")

    def on_mount(self) -> None:
        self.query_one(CommandInput).cursor_blink = False

    async def _search_for(self, search_value: str) -> AsyncGenerator[DiscoveryHit | Hit, bool]:
        """Textual's own polls for slow providers, and takes 0.1 s to notice that nothing fits."""
        (commands,) = internals.providers_of(self)
        async for hit in commands.search(search_value) if search_value else commands.discover():
            if (yield hit):  # The palette sends back whether the search has been cancelled.
                return

    def action_page(self, direction: str) -> None:
        turn_page(self.query_one(OptionList), direction)

    @on(Input.Submitted)
    async def _wait_for_the_search(self) -> None:
        """An Enter typed ahead means the best match of all that was typed."""
        searches = (worker.wait() for worker in self.workers if worker.node is self)
        await asyncio.gather(*searches, return_exceptions=True)
