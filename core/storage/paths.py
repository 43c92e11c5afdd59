"""Where Parlour keeps things. The XDG variables move them."""

import tempfile
from pathlib import Path

import platformdirs

from core.system import private_temporary_folder

_APP = "parlour"


def data_dir() -> Path:
    return platformdirs.user_data_path(_APP, appauthor=False)


def settings_path() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "settings.toml"


def cache_dir() -> Path:
    """A folder that exists and takes files: a temporary one when the home is read-only."""
    usual = platformdirs.user_cache_path(_APP, appauthor=False)
    # Compiled code is loaded from here, so nobody else may be able to write to it.
    return usual if is_writable(usual) else private_temporary_folder(_APP)


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"x")
    except OSError:
        return False
    return True
