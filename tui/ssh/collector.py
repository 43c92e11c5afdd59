"""Chooses when to collect garbage, since a full collection stops every visitor's screen."""

import asyncio
import gc
import sys
import time
from collections.abc import Sized

_YOUNG_OBJECTS, _YOUNG_COLLECTIONS, _NEVER = 2000, 10, 1_000_000
_QUIET_SHARE_OF_A_CORE = 0.03
_VISITORS_PER_COLLECTION, _OBJECTS_A_VISITOR = 3, 9000
"""A busy server puts a full collection off until the middle generation has been collected once
for every so many visitors, and it holds twice the objects that they usually need. By then, the
garbage may take as much memory as the visitors do."""


def take_over() -> None:
    """Turns automatic full collections off, and exempts everything that is loaded by now."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, _YOUNG_COLLECTIONS, _NEVER)


async def collect_when_quiet(visitors: Sized) -> None:
    at_start = sys.getallocatedblocks()
    while True:
        before = time.process_time()
        await asyncio.sleep(1)
        quiet = time.process_time() - before < _QUIET_SHARE_OF_A_CORE
        middle_collections = gc.get_count()[2]
        is_due = middle_collections > (0 if quiet else len(visitors) // _VISITORS_PER_COLLECTION)
        needed = len(visitors) * _OBJECTS_A_VISITOR
        if is_due and (quiet or sys.getallocatedblocks() - at_start > 2 * needed):
            gc.collect()
