"""Where an engine's compiled code is kept, and whether it is there yet, and sound.

This module doesn't import Numba, so the screen's process can ask too.
"""

import hashlib
import importlib.util
import json
import os
import shutil
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct

from core.storage.paths import cache_dir
from core.system import processor

Module = TypeVar("Module", covariant=True)

_READY = "ready"
_SEAL = ".crc"
_UNUSED_AFTER_SECONDS = 30 * 24 * 3600


@cache
def folder_for(package: str) -> Path:
    """Named after the engine's sources and the processor, as several may share one home.

    Numba by itself doesn't notice a change in a neighboring file.
    """
    sources = sorted(_file_of(package).parent.glob("engine/**/*.py"))
    target = [os.environ.get(name) for name in ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")]
    digest = hashlib.sha256(f"{sys.version} {processor()} {target}".encode())
    for path in (*sources, Path(__file__).with_name("jit.py"), _file_of("numba")):
        # Numba's own index goes by path and date, so those are part of the name too.
        digest.update(os.fsencode(f"{path} {path.stat().st_mtime_ns}") + path.read_bytes())
    return cache_dir() / "engines" / f"{package.rpartition('.')[2]}-{digest.hexdigest()[:16]}"


def _file_of(module: str) -> Path:
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(module)
    return Path(spec.origin)


class CachedKernel(Struct, frozen=True):
    """Numba's files for one function, and our checksum of them: it would run damaged code."""

    folder: Path
    name: str
    """As the files' names start: `search.search`."""

    def is_sound(self) -> bool:
        try:
            return self._seal.read_bytes() == self._checksum()
        except OSError:
            return False

    def seal(self) -> None:
        if self._files():
            with suppress(OSError):
                self._seal.write_bytes(self._checksum())

    def forget(self) -> None:
        for path in (self._seal, *self._files()):
            with suppress(OSError):
                path.unlink()

    @property
    def _seal(self) -> Path:
        return self.folder / f"{self.name}{_SEAL}"

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob(f"*/{self.name}-*.nb[ci]"))

    def _checksum(self) -> bytes:
        return b"%d" % zlib.crc32(b"".join(path.read_bytes() for path in self._files()))


class Compiled(Struct, Generic[Module], frozen=True):
    """An engine that compiles when it is imported."""

    import_it: Callable[[], Module]
    """Must be defined in a module beside the `engine` package, as that is how it is found."""

    @property
    def folder(self) -> Path:
        return folder_for(self.import_it.__module__.rpartition(".")[0])

    def is_compiled(self) -> bool:
        """Whether a compile has finished, and its files are still as they were then."""
        try:
            names = json.loads((self.folder / _READY).read_bytes())
            return all(CachedKernel(self.folder, name).is_sound() for name in names)
        except (OSError, ValueError, TypeError):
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
        # The engine's own kernels are all sound by now. A damaged one is training's, and left out.
        kernels = (CachedKernel(folder, seal.stem) for seal in folder.glob(f"*{_SEAL}"))
        names = [kernel.name for kernel in kernels if kernel.is_sound()]
        (folder / "marking").write_bytes(json.dumps(names).encode())
        (folder / "marking").replace(folder / _READY)


def _remove_unused(engines: Path) -> None:
    for marker in engines.glob(f"*/{_READY}"):
        with suppress(OSError):
            if time.time() - marker.stat().st_mtime > _UNUSED_AFTER_SECONDS:
                shutil.rmtree(marker.parent)
