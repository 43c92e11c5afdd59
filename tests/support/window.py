"""A real kitty or xterm on a virtual display, to photograph. Needs Xvfb, kitty and xterm."""

import codecs
import fcntl
import os
import re
import select
import struct
import subprocess
import tempfile
import termios
import time
import tty
from contextlib import ExitStack
from pathlib import Path

import pyte
from PIL import ImageGrab

from tests.support.hosting import wait_for
from tests.support.terminal import UNKNOWN_TO_PYTE

_FONT = "DejaVu Sans Mono"
_UNFINISHED = re.compile(r"\x1b(?:[_P][^\x1b]*\x1b?|\[[ -?]*)?\Z")
_WHAT_ARE_YOU, _IDENTITY = "\x1b[c", re.compile(r"\x1b\[\?[\d;]+c")


def _command(kind, columns, lines):
    if kind == "kitty":
        settings = {
            "font_family": _FONT,
            "font_size": 12,
            "adjust_line_height": 1,  # As tall as xterm's.
            "remember_window_size": "no",
            "initial_window_width": f"{columns}c",
            "initial_window_height": f"{lines}c",
        }
        return [
            "kitty",
            "--config=NONE",
            *(f"--override={key}={value}" for key, value in settings.items()),
        ]
    xterm = ["xterm", "-fa", _FONT, "-fs", "12", "-b", "0", "-bw", "0"]
    sixel = ["-ti", "vt340"] if kind == "sixel" else []
    return [*xterm, *sixel, "-geometry", f"{columns}x{lines}+0+0", "-e"]


class Window:
    """Stands in for a Terminal's emulator: it passes the program's output on, and the replies back.

    `kind` is "kitty", "sixel" (xterm with pictures) or "xterm".
    """

    def __init__(self, kind, size):
        self.screen = pyte.Screen(*size)
        self._stream, self._unread = pyte.Stream(self.screen), ""
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        with ExitStack() as stack:
            self._display = self._start_display(stack)
            self._tty = self._start_terminal(stack, _command(kind, *size))
            self._close = stack.pop_all().close
        wait_for(lambda: self._size()[:2] == size[::-1])
        lines, columns, width, height = self._size()
        self.cell = width // columns, height // lines

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._close()

    def feed(self, codes):
        data = codes.encode()
        while data:
            data = data[os.write(self._tty, data) :]
        codes = self._unread + codes
        rest = _UNFINISHED.search(codes)
        self._unread = rest[0] if rest else ""
        whole = codes[: len(codes) - len(self._unread)]
        self._stream.feed(re.sub(UNKNOWN_TO_PYTE, "", whole))
        return self._replies() if _WHAT_ARE_YOU in whole else ""

    def photograph(self):
        """Once the terminal has stopped drawing."""
        size = self.screen.columns * self.cell[0], self.screen.lines * self.cell[1]
        shots = []
        while len(shots) < 3 or not shots[-1] == shots[-2] == shots[-3]:
            time.sleep(0.2)
            shots.append(ImageGrab.grab((0, 0, *size), xdisplay=self._display))
        return shots[-1]

    def _replies(self):
        replies = ""
        while not _IDENTITY.search(replies):
            assert select.select([self._tty], [], [], 60)[0], "The terminal doesn't answer."
            replies += self._decode(os.read(self._tty, 4096))
        return replies

    def _size(self):
        return struct.unpack("4H", fcntl.ioctl(self._tty, termios.TIOCGWINSZ, bytes(8)))

    def _start_display(self, stack):
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "2100x1200x24"]
        server = _started(stack, command, stdout=subprocess.PIPE)
        return f":{server.stdout.readline().decode().strip()}"

    def _start_terminal(self, stack, command):
        """Its own program only tells where its terminal is, and waits."""
        note = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "tty"
        settings = {"DISPLAY": self._display, "LIBGL_ALWAYS_SOFTWARE": "1", "LANG": "C.UTF-8"}
        waiting = ["sh", "-c", 'tty > "$0"; exec sleep 3600', note]
        _started(stack, [*command, *waiting], env=os.environ | settings)
        path = wait_for(lambda: note.exists() and note.read_text().strip())
        descriptor = os.open(path, os.O_RDWR | os.O_NOCTTY)
        stack.callback(os.close, descriptor)
        tty.setraw(descriptor)
        return descriptor


def _started(stack, command, **options):
    process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
    stack.callback(process.terminate)
    return process
