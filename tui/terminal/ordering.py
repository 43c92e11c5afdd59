"""Keeps input in order, so that keys typed ahead reach the screen that they were meant for.

Each widget has a message queue of its own. Left alone, a burst of keys is handed to whichever
widget has the focus now, before the first of them has opened the next screen.
"""

import asyncio
from typing import Any

from textual.app import App
from textual.events import Callback
from textual.message_pump import MessagePump

_CALM_ROUNDS = 2
"""In one round, the app may still hand the screen something that takes time."""


async def settle(app: App[Any]) -> None:
    """Wait until all that the last event set going has been dealt with. Workers don't count."""
    calm = 0
    while calm < _CALM_ROUNDS:
        screen, focused = app.screen, app.focused
        await _caught_up(screen, screen.task)
        await _caught_up(app)
        moved_on = (screen, focused) != (app.screen, app.focused)
        waiting = any(node.message_queue_size for node in (app, screen, *screen.walk_children()))
        calm = 0 if moved_on or waiting else calm + 1


async def _caught_up(node: MessagePump, *unless: asyncio.Future[Any]) -> None:
    """Until `node` has handled the messages that it has now. One that closes never will."""
    reached = asyncio.get_running_loop().create_future()
    # Not `call_later`, whose look at a built-in's signature costs a tenth of a key.
    if node.post_message(Callback(lambda: reached.set_result(None))):
        await asyncio.wait([reached, *unless], return_when=asyncio.FIRST_COMPLETED)
    else:
        await asyncio.sleep(0)
