"""All that differs between operating systems, besides Textual's terminal driver.

psutil, asyncio and socket are imported where they are used, as a launch or a worker may need none.
"""

import errno
import io
import math
import os
import select
import shlex
import signal
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

if sys.platform == "win32":
    import ctypes

    from core import windows

CAN_KEEP_TO_A_CORE = sys.platform != "darwin"
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
"""The variables that keep NumPy from starting a thread for each core."""

_STDIN = 0
# The guard leads a process group and holds a pipe from us. However we end, even by SIGKILL, the
# pipe closes, and the guard kills the group.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
_NETWORK_DISKS = ("nfs", "cifs", "smb", "afs", "afp", "ceph", "lustre", "gpfs", "fuse.sshfs")
_OWN_CONTROL_GROUP, _CONTROL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_PROCESSOR_FACTS = ("model", "flags", "CPU part", "Features")


def spare_the_cores() -> None:
    """Call before NumPy is imported. Its idle threads would spin on cores that players need."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)


def usable_cores() -> int:
    """The cores that this process may run on, which can be fewer than the machine has."""
    if (given := os.environ.get("PYTHON_CPU_COUNT", "")).isdecimal():  # As Python 3.13 does.
        return max(1, int(given))
    if sys.platform == "linux":
        return min([len(os.sched_getaffinity(0)), *_core_quotas()])
    if sys.platform == "win32":
        import psutil

        return len(psutil.Process().cpu_affinity())
    return os.cpu_count() or 1


def free_memory() -> int:
    """The bytes that are free, on the machine and within any container's limit."""
    import psutil

    room = [psutil.virtual_memory().available]
    for group in _control_groups():
        with suppress(OSError, ValueError):  # No file, or "max".
            stats = (group / "memory.stat").read_bytes().split()
            # Cached files are left out of what is in use, as the kernel would drop them.
            in_use = int(stats[stats.index(b"anon") + 1])
            room.append(max(0, int((group / "memory.max").read_bytes()) - in_use))
    return min(room)


def _core_quotas() -> Iterator[int]:
    for group in _control_groups():
        with suppress(OSError, ValueError):  # No file, or "max".
            quota, period = map(int, (group / "cpu.max").read_bytes().split())
            yield math.ceil(quota / period)


def _control_groups() -> Iterator[Path]:
    """Ours and those above it, where a container or a systemd unit sets its limits."""
    with suppress(OSError):
        group = Path(os.fsdecode(_OWN_CONTROL_GROUP.read_bytes()).rpartition("0::/")[2].strip())
        yield from (_CONTROL_GROUPS / each for each in (group, *group.parents))


def processor() -> str:
    """Tells apart the processors that compiled code would differ for."""
    if sys.platform == "win32":
        return os.environ.get("PROCESSOR_IDENTIFIER", "")
    with suppress(OSError):
        if sys.platform == "darwin":
            name = ("/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string")
            return f"{os.uname().machine} {subprocess.run(name, capture_output=True).stdout!r}"
        with Path("/proc/cpuinfo").open(encoding="latin-1") as lines:
            first_core = takewhile(str.strip, lines)
            return "".join(line for line in first_core if line.startswith(_PROCESSOR_FACTS))
    return os.uname().machine


def free_cores() -> int:
    """How many of the usable cores are idle, and at least one. It watches them for a moment."""
    import psutil

    busy = sum(psutil.cpu_percent(interval=0.05, percpu=True)) / 100
    return max(1, min(usable_cores(), round((os.cpu_count() or 1) - busy)))


def is_on_network_disk(path: Path) -> bool:
    path = path.resolve()
    if sys.platform == "win32":
        return path.drive.startswith("\\\\")  # Resolving has turned a mapped drive into its share.
    if sys.platform == "linux" and os.major(path.parent.stat().st_dev):
        return False  # Only a local disk has a device of its own, and psutil is slow to import.
    import psutil

    disks = [disk for disk in psutil.disk_partitions(True) if path.is_relative_to(disk.mountpoint)]
    # Of two that are mounted on one folder, the later is the one in use.
    disk = max(reversed(disks), key=lambda disk: len(disk.mountpoint), default=None)
    return disk is not None and disk.fstype.startswith(_NETWORK_DISKS)


def network_fault(error: OSError | UnicodeError) -> str:
    """Why an address couldn't be used, without asyncio's wrapping."""
    import socket

    if isinstance(error, socket.gaierror | UnicodeError):
        return "no such host"
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, ConnectionRefusedError) or not error.errno:
        return "connection refused"
    if error.errno == errno.EADDRINUSE:
        return "address already in use"
    if sys.platform == "win32":  # Its C library has no words for a socket's errors.
        return ctypes.FormatError(error.winerror or error.errno).rstrip(".").lower()
    return os.strerror(error.errno).lower()


def lower_priority(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)


def allow_many_open_files() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def limit_process(pid: int, *, data_bytes: int | None, file_bytes: int) -> None:
    """Make a process's larger allocations and writes fail. Only Linux can do that from outside."""
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_DATA: data_bytes,
            resource.RLIMIT_FSIZE: file_bytes,
            resource.RLIMIT_CORE: 0,
        }
        for kind, most in limits.items():
            if most is not None:
                with suppress(OSError):  # It has ended, or its limit is lower already.
                    resource.prlimit(pid, kind, (most, most))


def cores() -> list[int]:
    """The numbers of those that this process may run on."""
    if sys.platform == "darwin":
        return list(range(usable_cores()))
    import psutil

    return psutil.Process().cpu_affinity()


def keep_to_core(pid: int, core: int) -> None:
    """Run a process, and the threads and processes that it starts, on one core. macOS can't."""
    if sys.platform == "linux":
        for thread in _threads_of(pid):
            with suppress(OSError):
                os.sched_setaffinity(int(thread.name), [core])
    elif sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            psutil.Process(pid).cpu_affinity([core])


def processor_seconds(pid: int) -> tuple[float, float]:
    """Of all a process's threads, and of the children that it has waited for, if that is known."""
    import psutil

    times = psutil.Process(pid).cpu_times()
    own = times.user + times.system
    if sys.platform == "linux":
        # Those are in hundredths. This is the process's clock, as clock_getcpuclockid names it.
        own = time.clock_gettime(~pid << 3 | 2)
    return own, times.children_user + times.children_system


def is_runnable(pid: int) -> bool:
    """Whether one of its threads is on a core, or is waiting for one. Only Linux tells."""
    for thread in _threads_of(pid):
        with suppress(OSError):
            if (thread / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R"):
                return True
    return False


def _threads_of(pid: int) -> list[Path]:
    with suppress(OSError):
        return list(Path(f"/proc/{pid}/task").iterdir())
    return []


def peak_memory(pid: int) -> int:
    """The most bytes that a process has ever held. Only Linux tells, and elsewhere it is 0."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{pid}/status").read_bytes()
        return int(status.partition(b"\nVmHWM:")[2].split()[0]) << 10
    return 0


def nameless_files(pid: int) -> dict[int, int]:
    """By inode, the sizes of the deleted files that a process holds open. Only Linux tells."""
    sizes = {}
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if (found := descriptor.stat()).st_nlink == 0:
                    sizes[found.st_ino] = found.st_size
    return sizes


def split_command(text: str) -> list[str]:
    """A command's words, as this system's shell quotes them. Raises ValueError."""
    if sys.platform == "win32":
        return [word.strip('"') for word in shlex.split(text, posix=False)]
    return shlex.split(text)


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def on_request_to_stop(stop: Callable[[], object]) -> None:
    """Call `stop` on the running loop for each signal that asks us to end and isn't ignored."""
    import asyncio

    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            if signal.getsignal(number) is not signal.SIG_IGN:
                loop.add_signal_handler(number, stop)


def is_terminal(descriptor: int) -> bool:
    """Like `os.isatty`, which on Windows also says yes to NUL."""
    if sys.platform == "win32":
        return windows.console_mode(descriptor) is not None
    return os.isatty(descriptor)


def terminal_environment() -> Mapping[str, str]:
    """The variables that tell of this machine's terminal. A Windows console sets none."""
    return {"COLORTERM": "truecolor", **os.environ} if sys.platform == "win32" else os.environ


def write_any_text() -> None:
    """Make any character printable. Windows would write to a file in a legacy code page."""
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")


def take_input() -> int:
    """Standard input under a number of its own, for a thread to wait on.

    On Windows, a library that loads looks at standard input, and would wait behind that thread.
    """
    taken = os.dup(_STDIN)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), _STDIN)
    return taken


async def read_input() -> bytes:
    """What comes next on standard input, without blocking the loop. Empty at its end."""
    import asyncio

    with suppress(OSError):
        if sys.platform == "win32":
            return await asyncio.wrap_future(windows.read_in_background())
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        # A file is always ready, and the event loop refuses to watch one.
        if not select.select([_STDIN], [], [], 0)[0]:
            loop.add_reader(_STDIN, ready.set)
            try:
                await ready.wait()
            finally:
                loop.remove_reader(_STDIN)
        return os.read(_STDIN, 1 << 16)
    return b""


@contextmanager
def unechoed(descriptor: int) -> Iterator[None]:
    """Keep what is typed off the terminal, if there is one."""
    if not is_terminal(descriptor):
        yield
    elif sys.platform == "win32":
        with windows.unechoed(descriptor):
            yield
    else:
        import termios

        before = termios.tcgetattr(descriptor)
        quiet = [*before[:3], (before[3] & ~termios.ECHO) | termios.ECHONL, *before[4:]]
        termios.tcsetattr(descriptor, termios.TCSANOW, quiet)
        try:
            yield
        finally:
            termios.tcsetattr(descriptor, termios.TCSANOW, before)


def private_temporary_folder(name: str) -> Path:
    """A folder that nobody else can write to, and if possible the same one each time."""
    if sys.platform == "win32":
        folder = Path(tempfile.gettempdir(), name)  # Each user has their own temporary folder.
        folder.mkdir(exist_ok=True)
        return folder
    folder = Path(tempfile.gettempdir(), f"{name}-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    is_ours = found.st_uid == os.getuid() and stat.S_ISDIR(found.st_mode)
    others_can_write = found.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    if is_ours and not others_can_write:
        return folder
    return Path(tempfile.mkdtemp(prefix=f"{name}-"))


def memory_of(pid: int) -> int:
    """The bytes that a process holds, or 0 if it is gone."""
    import psutil

    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:
        return 0


def kill_tree(pid: int) -> None:
    """End a process, and those of its descendants that can still be traced to it."""
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()


class ProcessGroup:
    """Processes that end together, never outlive us, and don't hear our Ctrl+C.

    Start the first with `options`, and then `adopt` it.
    """

    options: dict[str, Any]

    def __init__(self) -> None:
        if sys.platform == "win32":
            self._job = windows.Job()
            self.options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        else:
            nowhere = subprocess.DEVNULL
            self._guard = subprocess.Popen(
                _GUARD, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, process_group=0
            )
            self.options = {"process_group": self._guard.pid}

    def adopt(self, pid: int) -> None:
        if sys.platform == "win32":
            self._job.add(pid)

    def has(self, pid: int) -> bool:
        if sys.platform != "win32":
            with suppress(OSError):
                return os.getpgid(pid) == self._guard.pid != pid
        return False

    def pause(self) -> None:
        """Stop every process, until `resume`. Windows has no such thing."""
        if sys.platform != "win32" and self._signal(signal.SIGSTOP):
            # The guard has to stay awake. If we are killed just before this, the system wakes it,
            # as it does any stopped group that has lost its parent.
            os.kill(self._guard.pid, signal.SIGCONT)

    def resume(self) -> None:
        if sys.platform != "win32":
            self._signal(signal.SIGCONT)

    def kill(self) -> None:
        if sys.platform == "win32":
            self._job.close()
        elif self._signal(signal.SIGKILL):
            self._guard.communicate()

    def _signal(self, number: int) -> bool:
        """Returns False once the group has been killed, as its number may then be another's."""
        if sys.platform != "win32" and self._guard.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, number)
            return True
        return False
