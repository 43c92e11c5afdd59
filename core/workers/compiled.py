"""Where an engine's compiled code is kept, and whether it is there yet.

This module doesn't import Numba, so the screen's process can ask too.
"""

import hashlib
import importlib.util
import json
import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from core.storage.paths import cache_dir

Module = TypeVar("Module", covariant=True)

_READY = "ready"
_UNUSED_AFTER_SECONDS = 30 * 24 * 3600


@cache
def folder_for(package: str) -> Path:
    """Named after the engine's sources: Numba doesn't notice a change in a neighboring file."""
    sources = sorted(_file_of(package).parent.glob("engine/**/*.py"))
    digest = hashlib.sha256(sys.version.encode())
    for path in (*sources, Path(__file__).with_name("jit.py"), _file_of("numba")):
        # Numba's own index goes by path and date, so those are part of the name too.
        digest.update(f"{path} {path.stat().st_mtime_ns}".encode() + path.read_bytes())
    return cache_dir() / "engines" / f"{package.rpartition('.')[2]}-{digest.hexdigest()[:16]}"


def _file_of(module: str) -> Path:
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(module)
    return Path(spec.origin)


@dataclass(frozen=True)
class Compiled(Generic[Module]):
    """An engine that compiles when it is imported."""

    import_it: Callable[[], Module]
    """Stands in a module beside the `engine` package."""

    @property
    def folder(self) -> Path:
        return folder_for(self.import_it.__module__.rpartition(".")[0])

    def is_compiled(self) -> bool:
        """Whether a compile has finished, and its files are still the size that they were then."""
        try:
            sizes = json.loads((self.folder / _READY).read_text())
            return all((self.folder / name).stat().st_size == size for name, size in sizes.items())
        except (OSError, ValueError, AttributeError):
            return False

    def load(self) -> Module:
        """Import the engine, compiling it first if need be. That can take most of a minute."""
        _compile_once(self)
        return self.import_it()


@cache
def _compile_once(engine: Compiled[object]) -> None:
    folder = engine.folder
    if not engine.is_compiled():
        from filelock import FileLock

        _remove_unused(folder.parent)
        folder.mkdir(parents=True, exist_ok=True)
        # Whoever comes second waits, and then loads what the first one compiled.
        with FileLock(folder / "lock"):
            engine.import_it()
            _mark_ready(folder)
    with suppress(OSError):
        os.utime(folder / _READY)


def _mark_ready(folder: Path) -> None:
    with suppress(OSError):
        files = folder.glob("*/*.nb[ci]")
        sizes = {str(path.relative_to(folder)): path.stat().st_size for path in files}
        (folder / "marking").write_text(json.dumps(sizes))
        (folder / "marking").replace(folder / _READY)


def _remove_unused(engines: Path) -> None:
    for marker in engines.glob(f"*/{_READY}"):
        with suppress(OSError):
            if time.time() - marker.stat().st_mtime > _UNUSED_AFTER_SECONDS:
                shutil.rmtree(marker.parent)
