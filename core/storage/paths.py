"""Where Parlour keeps things. The XDG variables move them, on every system."""

import os
from pathlib import Path

import platformdirs

from core.system import private_temporary_folder

_APP = "parlour"


def data_dir() -> Path:
    return _moved_by("XDG_DATA_HOME") or platformdirs.user_data_path(_APP, appauthor=False)


def store_path() -> Path:
    return data_dir() / "parlour.db"


def settings_path() -> Path:
    folder = _moved_by("XDG_CONFIG_HOME") or platformdirs.user_config_path(_APP, appauthor=False)
    return folder / "settings.toml"


def cache_dir() -> Path:
    """A folder that exists and takes files: a temporary one when the home is read-only."""
    usual = _moved_by("XDG_CACHE_HOME") or platformdirs.user_cache_path(_APP, appauthor=False)
    # Compiled code is loaded from here, so nobody else may be able to write to it.
    return usual if is_writable(usual) else private_temporary_folder(_APP)


def _moved_by(variable: str) -> Path | None:
    """platformdirs would ignore it on Windows."""
    folder = Path(os.environ.get(variable, ""))
    return folder / _APP if folder.is_absolute() else None


def is_writable(folder: Path) -> bool:
    # Not with tempfile, which on Windows meets a refusal by trying billions of other names.
    probe = folder / f"probe-{os.urandom(8).hex()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            probe.write_bytes(b"x")
        finally:
            probe.unlink()
    except OSError:
        return False
    return True
