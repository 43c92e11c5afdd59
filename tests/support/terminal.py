"""Runs a program on a real pseudo-terminal, and reads its screen with pyte."""

import codecs
import os
import re
import select
import signal
import struct
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pyte
import pytest

if sys.platform != "win32":
    import fcntl
    import pty
    import termios

PARLOUR = str(Path(sys.executable).with_name("parlour"))
KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "delete": "\x1b[3~",
    "f2": "\x1bOQ",
    "enter": "\r",
    "tab": "\t",
    "space": " ",
    "escape": "\x1b[27u",  # Unlike a bare Esc, this can't join up with the next key.
    "backspace": "\x7f",
    **{f"ctrl+{letter}": chr(ord(letter) & 0x1F) for letter in "cpqtyz"},
}
# pyte doesn't know the keyboard protocol's switches, our questions or pictures: it prints them.
UNKNOWN_TO_PYTE = r"\x1b\[[<>][0-9]*[uq]|\x1b[_P][^\x1b]*\x1b\\"


class Terminal:
    def __init__(self, command, size=(80, 24), env=None, emulator=None, **options):
        """With an `emulator`, it answers questions and shows pictures."""
        if sys.platform == "win32":
            pytest.skip("needs a pseudo-terminal")
        self.emulator = emulator
        self.screen = emulator.screen if emulator else pyte.Screen(*size)
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)
        self.master, self.slave = pty.openpty()
        self.modes_before = termios.tcgetattr(self.slave)
        self._set_size(*size)
        settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        unset = dict.fromkeys(
            (
                "NO_COLOR",
                "LC_ALL",
                "LC_CTYPE",
                "COLUMNS",
                "LINES",
                "STY",
                "TMUX",
                "VTE_VERSION",
                "ALACRITTY_WINDOW_ID",
            )
        )
        merged = {**os.environ, **unset, **settings, **(env or {})}
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={name: str(value) for name, value in merged.items() if value is not None},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **options,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    def send(self, text):
        os.write(self.master, text if isinstance(text, bytes) else text.encode())

    def press(self, *keys):
        """Each is the name of a key, or text to type."""
        self.send("".join(KEYS.get(key, key) for key in keys))

    def click(self, x, y):
        self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def find(self, text):
        """The column and line where `text` starts."""
        return next(
            (row.index(text), y) for y, row in enumerate(self.text.split("\n")) if text in row
        )

    def resize(self, width, height):
        self.screen.resize(height, width)
        self._set_size(width, height)
        self.process.send_signal(signal.SIGWINCH)

    def read(self, seconds=0.05):
        """Take in what arrives within `seconds`. Returns how many bytes that was."""
        if not select.select([self.master], [], [], seconds)[0]:
            return 0
        return self.take(os.read(self.master, 1 << 16))

    def take(self, data):
        self.output += data
        if self.emulator:
            self.send(self.emulator.feed(self._decode(data)))
        else:
            self._stream.feed(re.sub(UNKNOWN_TO_PYTE.encode(), b"", data))
        return len(data)

    def until(self, wanted, seconds=90):
        """Wait for text on the screen, or for a function of that text to be true."""
        holds = wanted if callable(wanted) else lambda text: wanted in text
        give_up = time.monotonic() + seconds
        while self.read(0) or not holds(self.text):
            ended = self.process.poll() is not None and not self.read()
            if (ended and not holds(self.text)) or time.monotonic() > give_up:
                raise AssertionError(f"Never saw {wanted!r}. The screen:\n{self.text}")
            self.read()
        return self.text

    def settle(self, quiet=0.3):
        """Read until nothing has come for a while. For pictures and benchmarks, not for tests."""
        while self.read(quiet):
            pass

    def wait(self):
        """The exit status."""
        self.until(lambda _: self.process.poll() is not None)
        self.settle(0)
        return self.process.returncode

    def hang_up(self):
        for descriptor in (self.master, self.slave):
            with suppress(OSError):
                os.close(descriptor)
        self.master = self.slave = -1

    def is_restored(self):
        """Whether echo, the cursor, the mouse and the main screen are as they were."""

        def last(mode):
            return re.findall(rb"\x1b\[\?%d([hl])" % mode, self.output)[-1]

        switched_off = all(last(mode) == b"l" for mode in (1049, 1000, 1003, 2004))
        return (
            switched_off
            and last(25) == b"h"
            and termios.tcgetattr(self.master) == self.modes_before
        )

    def _set_size(self, width, height):
        across, down = self.emulator.cell if self.emulator else (0, 0)
        size = struct.pack("HHHH", height, width, width * across, height * down)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, size)


def parlour(*words, **options):
    return Terminal([PARLOUR, *map(str, words)], **options)


def run(*words, typed="", **options):
    """Run `parlour` with no terminal."""
    command = [PARLOUR, *map(str, words)]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, timeout=240, **options
    )
