"""Where Parlour keeps things. The XDG variables move them."""

import os
import stat
import tempfile
from pathlib import Path

import platformdirs

_APP = "parlour"


def data_dir() -> Path:
    return platformdirs.user_data_path(_APP, appauthor=False)


def settings_path() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "settings.toml"


def cache_dir() -> Path:
    """A folder that exists and takes files: a temporary one when the home is read-only."""
    usual = platformdirs.user_cache_path(_APP, appauthor=False)
    return usual if is_writable(usual) else _temporary_cache()


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"x")
    except OSError:
        return False
    return True


def _temporary_cache() -> Path:
    folder = Path(tempfile.gettempdir(), f"{_APP}-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    # Compiled code is loaded from here, so nobody else may be able to write to it.
    if found.st_uid == os.getuid() and stat.S_ISDIR(found.st_mode) and not found.st_mode & 0o022:
        return folder
    return Path(tempfile.mkdtemp(prefix=f"{_APP}-"))
