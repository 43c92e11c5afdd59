"""Chooses when to collect garbage, since a full collection stops every visitor's screen."""

import asyncio
import gc
import sys
import time
from collections.abc import Sized

_YOUNG_OBJECTS, _YOUNG_COLLECTIONS, _NEVER = 2000, 10, 1_000_000
_QUIET_SHARE_OF_A_CORE = 0.03
_VISITORS_PER_COLLECTION = 3
"""A busy server puts a full collection off until the middle generation has been collected once
for every so many visitors, and the objects for each visitor have doubled. By then, the garbage may
take as much memory as the visitors do."""


def take_over() -> None:
    """Turns automatic full collections off, and exempts everything that is loaded by now."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, _YOUNG_COLLECTIONS, _NEVER)


async def collect_when_quiet(visitors: Sized) -> None:
    at_start, in_use = sys.getallocatedblocks(), 0.0

    def objects_each() -> float:
        return (sys.getallocatedblocks() - at_start) / max(1, len(visitors))

    while True:
        before = time.process_time()
        await asyncio.sleep(1)
        quiet = time.process_time() - before < _QUIET_SHARE_OF_A_CORE
        middle_collections = gc.get_count()[2]
        is_due = middle_collections > (0 if quiet else len(visitors) // _VISITORS_PER_COLLECTION)
        if is_due and (quiet or objects_each() > 2 * in_use):
            gc.collect()
            in_use = objects_each()
