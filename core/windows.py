"""The calls to Windows that Python's library lacks. Only `core.system` imports this."""

import ctypes
import msvcrt
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from ctypes import byref, c_int64, c_size_t
from ctypes.wintypes import DWORD, HANDLE

assert sys.platform == "win32"

_ENABLE_ECHO_INPUT = 0x4
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA = 0x1, 0x100
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE, _DIE_ON_UNHANDLED_EXCEPTION = 0x2000, 0x400

_kernel32 = ctypes.WinDLL("kernel32")
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = HANDLE


def console_mode(descriptor: int) -> int | None:
    """None for anything but a console."""
    mode = DWORD()
    try:
        handle = HANDLE(msvcrt.get_osfhandle(descriptor))
    except OSError:
        return None
    return mode.value if _kernel32.GetConsoleMode(handle, byref(mode)) else None


@contextmanager
def unechoed(descriptor: int) -> Iterator[None]:
    handle, before = HANDLE(msvcrt.get_osfhandle(descriptor)), console_mode(descriptor) or 0
    _kernel32.SetConsoleMode(handle, before & ~_ENABLE_ECHO_INPUT)
    try:
        yield
    finally:
        _kernel32.SetConsoleMode(handle, before)
        print()  # The Enter wasn't shown either.


def read_in_background() -> Future[bytes]:
    """From standard input, on a daemon thread: at exit, Python would wait for an executor's."""
    read: Future[bytes] = Future()
    read.set_running_or_notify_cancel()

    def wait() -> None:
        try:
            # Unlike os.read, this gets UTF-8 from a console.
            with open(0, "rb", buffering=0, closefd=False) as stdin:
                read.set_result(stdin.read(1 << 14))
        except OSError as error:
            read.set_exception(error)

    threading.Thread(target=wait, daemon=True).start()
    return read


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = [
        ("time_limits", c_int64 * 2),
        ("flags", DWORD),
        ("working_set_sizes", c_size_t * 2),
        ("most_processes", DWORD),
        ("affinity", c_size_t),
        ("scheduling", DWORD * 2),
        ("io_counters", c_int64 * 6),
        ("memory", c_size_t * 4),
    ]


class Job:
    """Windows ends a job's processes, and all that they start, when it is closed or we end."""

    def __init__(self) -> None:
        self._handle = HANDLE(_kernel32.CreateJobObjectW(None, None))
        # A program that crashes must end, and not wait behind a dialog.
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        _kernel32.SetInformationJobObject(
            self._handle, _EXTENDED_LIMIT_INFORMATION, byref(limits), ctypes.sizeof(limits)
        )

    def add(self, pid: int) -> None:
        """Nothing happens if the process has ended already."""
        if found := _kernel32.OpenProcess(_PROCESS_TERMINATE | _PROCESS_SET_QUOTA, False, pid):
            _kernel32.AssignProcessToJobObject(self._handle, HANDLE(found))
            _kernel32.CloseHandle(HANDLE(found))

    def close(self) -> None:
        if self._handle:
            _kernel32.CloseHandle(self._handle)
            self._handle = HANDLE()
