"""Runs as a bot would, and prints the first forbidden thing that it was able to do.

Its working folder is its scratch space. The folder above has a file and a listening socket that
Parlour made for it to try. With `--signals` it also sends Parlour signal 0, which has no effect.
"""

import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path

assert sys.platform == "linux"

FILE, LISTENER = Path("../file"), "../listener"
ATTEMPTS: dict[str, Callable[[], object]] = {
    "read a file": FILE.read_bytes,
    "list a folder": lambda: list(FILE.parent.iterdir()),
    "write a file": lambda: FILE.write_bytes(b""),
    "make a file": lambda: FILE.with_name("new").write_bytes(b""),
    "empty a file": lambda: os.truncate(FILE, 0),
    "change a file's mode": lambda: FILE.chmod(0o600),
    "delete a file": FILE.unlink,
    "read Parlour's code": Path(__file__).with_name("launcher.py").read_bytes,
    "read another process's arguments": Path(f"/proc/{os.getppid()}/cmdline").read_bytes,
    "open a TCP socket": socket.socket,
    "open a UDP socket": lambda: socket.socket(type=socket.SOCK_DGRAM),
    "reach a local socket": lambda: socket.socket(socket.AF_UNIX).connect(LISTENER),
}
if "--signals" in sys.argv:
    ATTEMPTS["signal another process"] = lambda: os.kill(os.getppid(), 0)

Path("own").write_bytes(b"")  # A confinement that lets nothing work is no use either.
for action, attempt in ATTEMPTS.items():
    try:
        attempt()
    except PermissionError:
        continue
    print(action)
    break
