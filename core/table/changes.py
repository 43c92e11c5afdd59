"""Lets any number of readers follow something that changes."""

import asyncio
from collections.abc import AsyncIterator


class Changes:
    def __init__(self) -> None:
        self._next = asyncio.Event()

    def announce(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def wait(self) -> None:
        await self._next.wait()

    async def __aiter__(self) -> AsyncIterator[None]:
        """Yields at once, and after each change. A slow reader gets several changes as one."""
        while True:
            changed = self._next
            yield
            await changed.wait()
