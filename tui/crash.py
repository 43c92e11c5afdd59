"""Where faults of our own are written down."""

import logging
from contextlib import suppress
from pathlib import Path

from core.storage.paths import cache_dir

_SIZE_LIMIT = 1 << 20


class Crashed(Exception):
    """The screen crashed, and has logged why."""


def log_path() -> Path:
    """In the cache, which has a fallback for when the home is read-only."""
    return cache_dir() / "parlour.log"


class _LogFile(logging.Handler):
    """Touches the disk only when there is something to write."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            path = log_path()
            if path.exists() and path.stat().st_size > _SIZE_LIMIT:
                path.replace(path.with_suffix(".old.log"))
            with path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                print(self.format(record), file=file)


def log_to_file() -> None:
    handler = _LogFile(logging.WARNING)
    handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
