"""A worker process: runs one job at a time, and exits when its parent goes away.

Messages are pickled, each after its length. In come a `Job` or `STOP`; out go any number of
`Progress` and `HEARTBEAT`, and then one `Done` or `Failed`.
"""

import os
import pickle
import queue
import struct
import threading
import time
import traceback
from typing import Any, BinaryIO, NamedTuple

from core.model.game import Refusal
from core.model.remark import Words
from core.system import lower_priority, take_input
from core.workers.compiled import Compiled
from core.workers.thinking import Control, Job, Progress

LENGTH = struct.Struct("!I")
STOP, HEARTBEAT = "stop", "alive"
_SECONDS_BETWEEN_HEARTBEATS = 1
_SECONDS_BETWEEN_REPORTS = 0.2


class Done(NamedTuple):
    result: Any


class Failed(NamedTuple):
    text: Words
    refused: bool


def framed(message: object) -> bytes:
    body = pickle.dumps(message)
    return LENGTH.pack(len(body)) + body


def load(engine: Compiled[object], control: Control) -> None:
    """The job that gets an engine ready."""
    engine.load()


class _Replies:
    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()
        self._last_report = 0.0

    def send(self, message: object) -> None:
        with self._lock:
            self._pipe.write(framed(message))
            self._pipe.flush()

    def report(self, progress: Progress) -> None:
        if time.monotonic() - self._last_report >= _SECONDS_BETWEEN_REPORTS:
            self._last_report = time.monotonic()
            self.send(progress)


def _listen(
    pipe: BinaryIO, jobs: "queue.SimpleQueue[tuple[bytes, Control]]", replies: _Replies
) -> None:
    control, stop = Control(), pickle.dumps(STOP)
    while len(header := pipe.read(LENGTH.size)) == LENGTH.size:
        message = pipe.read(*LENGTH.unpack(header))
        if message == stop:
            control.cancel()
        else:
            control = Control(replies.report)
            jobs.put((message, control))
    os._exit(0)


def _beat(at_work: threading.Event, replies: _Replies) -> None:
    while at_work.wait():
        time.sleep(_SECONDS_BETWEEN_HEARTBEATS)
        replies.send(HEARTBEAT)


def _run(message: bytes, control: Control) -> Done | Failed:
    try:
        job: Job[object] = pickle.loads(message)
        return Done(job(control))
    except Refusal as refusal:
        return Failed(refusal.words, refused=True)
    except Exception:
        return Failed(traceback.format_exc(), refused=False)


def main(niceness: int) -> None:
    lower_priority(niceness)
    replies = _Replies(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # A stray print must not land among the replies.
    jobs: queue.SimpleQueue[tuple[bytes, Control]] = queue.SimpleQueue()
    requests = os.fdopen(take_input(), "rb")
    threading.Thread(target=_listen, args=(requests, jobs, replies), daemon=True).start()
    at_work = threading.Event()
    threading.Thread(target=_beat, args=(at_work, replies), daemon=True).start()
    while True:
        message, control = jobs.get()
        at_work.set()
        replies.send(_run(message, control))
        at_work.clear()
