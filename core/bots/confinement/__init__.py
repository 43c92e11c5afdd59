"""Runs a command so that it sees only what it is granted, and proves that this works here."""

import os
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from core.model.game import Refusal

if sys.platform == "linux":
    from core.bots.confinement import launcher

PACKAGES = ("core", "tui")
OWN_CODE = [Path(__file__).resolve().parents[3] / name for name in PACKAGES]

_HERE = Path(__file__).parent
_PROBE_SECONDS = 60
_INHERITED = ("PATH", "LANG", "LC_ALL", "JAVA_HOME", "LD_LIBRARY_PATH", "SYSTEMROOT")
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
_SYSTEM_FILES = (
    *("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo"),
    *("/dev/random", "/dev/urandom", "/dev/zero"),
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def require_confinement() -> None:
    if reason := obstacle():
        raise Refusal(
            f"Bots can't be confined here: {reason}. They could read and change your files. Run"
            " this on Linux 5.13 or later, or add --unconfined if you trust them or this machine"
            " holds nothing else."
        )


def warning() -> str:
    """The line to show before a bot that the user has named plays, if it can't be confined."""
    reason = obstacle()
    return reason and f"Bots are not confined here, and have your permissions: {reason}."


@cache
def obstacle() -> str:
    """Why bots can't be confined on this machine, or nothing if the probe has shown they can."""
    if sys.platform == "linux":
        if os.uname().machine not in launcher.AUDIT_ARCHES or sys.maxsize < 2**32:
            return "that needs a 64-bit Python on x86-64 or Arm"
        if not landlock_abi():
            return "this kernel has no Landlock, or it is turned off"
        return _probes_finding(["--signals"] if landlock_abi() >= launcher.SIGNALS_ABI else [])
    return "Parlour can do that only on Linux"


def _probes_finding(arguments: list[str]) -> str:
    try:
        done = _probe(arguments)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"a test bot couldn't run ({getattr(error, 'strerror', 'it took too long')})"
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        return f"a test bot couldn't run ({last_line or f'status {done.returncode}'})"
    return done.stdout and f"a test bot was able to {done.stdout.strip()}"


def _probe(arguments: list[str]) -> subprocess.CompletedProcess[str]:
    if sys.platform != "linux":
        raise NotImplementedError
    with tempfile.TemporaryDirectory() as name, socket.socket(socket.AF_UNIX) as listener:
        scratch, script = Path(name, "scratch"), _HERE / "probe.py"
        scratch.mkdir()
        Path(name, "file").touch()
        # A socket's path can have only 107 bytes, so the folder is named by a descriptor.
        folder = os.open(name, os.O_RDONLY)
        try:
            listener.bind(f"/proc/self/fd/{folder}/listener")
        finally:
            os.close(folder)
        listener.listen()
        words = [sys.executable, "-I", "-S", str(script), *arguments]
        return subprocess.run(
            confined(words, [*python_files(), script], scratch),
            cwd=scratch,
            env=bare_environment(scratch),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_PROBE_SECONDS,
            start_new_session=True,
        )


def landlock_abi() -> int:
    if sys.platform == "linux":
        return launcher.landlock_abi()
    return 0


def confined(words: Sequence[str], readable: Iterable[Path], scratch: Path) -> list[str]:
    """A command that runs `words`, seeing only the system's libraries, `readable` and `scratch`."""
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    wanted = [
        *readable,
        *_library_folders(_SYSTEM_PREFIXES),
        *(path for path in map(Path, libraries) if path.is_absolute() and "lib" in path.name),
    ]
    whole: list[Path] = []
    listed: list[Path] = []
    for path in dict.fromkeys(each.resolve() for each in wanted):
        _grant(path, whole, listed)
    start = [sys.executable, "-I", "-S", _HERE / "launcher.py", landlock_abi()]
    grants = [*_SYSTEM_FILES, *whole, "--list", *listed, "--write", os.devnull, scratch]
    return list(map(str, [*start, *grants, "--run", *words]))


def _grant(path: Path, whole: list[Path], listed: list[Path]) -> None:
    """Landlock has no exceptions, so a folder that holds Parlour is granted entry by entry."""
    if path in _installations():
        return
    if not any(hidden.is_relative_to(path) for hidden in _installations()):
        whole.append(path)
        return
    listed.append(path)
    with suppress(OSError):
        for entry in path.iterdir():
            if not entry.is_symlink():
                _grant(entry, whole, listed)


@cache
def _installations() -> frozenset[Path]:
    """The packages of this Parlour, and of any other among the libraries that a bot can read."""
    libraries = _library_folders([sys.prefix, sys.base_prefix, *_SYSTEM_PREFIXES])
    sites = [*_site_folders(), *(site for lib in libraries for site in lib.glob("py*/*-packages"))]
    others = (site for site in sites if os.path.isdir(site / "core" / "games"))  # noqa: PTH112
    return frozenset([*OWN_CODE, *(site.resolve() / name for site in others for name in PACKAGES)])


def python_files() -> list[Path]:
    """Parlour's own Python, with the libraries that are installed for it."""
    standard = Path(sysconfig.get_path("stdlib"))
    prefixes = _library_folders([sys.prefix, sys.base_prefix])
    # Debian's sitecustomize.py is a link into /etc.
    settings = Path(sys.prefix, "pyvenv.cfg"), standard / "sitecustomize.py"
    return [Path(sys.executable), *settings, standard, *prefixes, *_site_folders()]


def _site_folders() -> list[Path]:
    users = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(folder) for folder in (*site.getsitepackages(), *users)]


def _library_folders(prefixes: Iterable[str]) -> Iterator[Path]:
    return (Path(prefix, name) for prefix in prefixes for name in ("lib", "lib64"))


def bare_environment(home: Path) -> dict[str, str]:
    """A bot inherits only a few of our variables, as the others may hold passwords."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    folders = dict.fromkeys(("HOME", "TMPDIR", "TEMP"), str(home))
    users_libraries = {"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {}
    return inherited | folders | users_libraries
