"""Starts `parlour serve` on a free loopback port, and visits it with OpenSSH's own client."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.terminal import PARLOUR, Terminal

_WITH_LIMITS = """
import json, sys, warnings
warnings.simplefilter("ignore")
from core.club.limits import Limits
from tui.crash import log_to_file
from tui.club.host import run
log_to_file()
exec(sys.argv[2])
run("127.0.0.1", 0, Limits(**json.loads(sys.argv[1])))
"""


def wait_for(condition, seconds=90):
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.02)
    return found


class _Window(Terminal):
    """An ssh whose screen isn't read soon blocks, so reading one window reads them all."""

    def __init__(self, windows, *arguments):
        super().__init__(*arguments)
        self._windows = windows
        windows.append(self)

    def read(self, seconds=0.05):
        for other in self._windows:
            if other is not self and other.master >= 0:
                Terminal.read(other, 0)
        return super().read(seconds)


class Server:
    """All that it keeps, and its visitors' keys, are in `folder`."""

    def __init__(self, folder, *flags, limits=None, patch="", env=None, command=None):
        """`limits` are fields of `Limits`. `patch` is Python to run in the server first."""
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._command = command or [PARLOUR, "serve", "--port", "0", *map(str, flags)]
        if limits or patch:
            self._command = [sys.executable, "-c", _WITH_LIMITS, json.dumps(limits or {}), patch]
        # As bare as under systemd: no TERM, COLORTERM, locale or HOME.
        cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        self.env = {"XDG_DATA_HOME": self.folder / "data", "XDG_CACHE_HOME": cache, **(env or {})}
        self._visitors = ExitStack()
        self._windows = []
        self.start()

    def start(self):
        self._log = self.folder / "server.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self.env
            )
        invitation = re.compile(r"ssh -p (\d+) 127\.0\.0\.1\n")
        wait_for(lambda: invitation.search(self.log) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.port = int(invitation.search(self.log)[1])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.dismiss()
        self.kill()

    def dismiss(self):
        """Cut off every visitor so far."""
        self._visitors.close()
        self._windows.clear()

    @property
    def log(self):
        return self._log.read_text()

    def key(self, name):
        """The path of the private key called `name`, made on first use."""
        path = self.folder / f"{name}.key"
        if not path.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path

    def client_options(self, key):
        """`key` is a key's name, a path, or None for a guest."""
        settings = {
            "Port": self.port,
            "UserKnownHostsFile": self.folder / "known_hosts",
            "HostKeyAlias": "parlour",
            "StrictHostKeyChecking": "accept-new",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "IdentityFile": self.key(key) if isinstance(key, str) else key or "none",
            "SendEnv": "COLORTERM NO_COLOR LANG",
            "KexAlgorithms": "curve25519-sha256",  # The default costs the client 0.1 s.
        }
        return ["-F", "/dev/null", *(f"-o{name}={value}" for name, value in settings.items())]

    def ssh(self, user, *flags, key=...):
        """The start of a command line. A visitor's key is named after them, unless given."""
        options = self.client_options(user if key is ... else key)
        return ["ssh", *options, "-l", user, *flags, "127.0.0.1"]

    def visit(self, user, command="", *, key=..., size=(80, 24), env=None, flags=(), emulator=None):
        """A Terminal that runs `ssh -t`. It is closed with the server."""
        words = [*self.ssh(user, "-t", *flags, key=key), *filter(None, [command])]
        return self._visitors.enter_context(_Window(self._windows, words, size, env, emulator))

    def games(self):
        """What `parlour export` prints."""
        printed = subprocess.check_output([PARLOUR, "export"], env=self.env)
        return [json.loads(line) for line in printed.splitlines()]


def take_turns(first, second, moves):
    """Type `moves` in turn, each once its player has seen the one before."""
    for number, move in enumerate(moves):
        mover, other = (second, first) if number % 2 else (first, second)
        mover.until("Your move")
        other.until(lambda text: "Your move" not in text)
        mover.press(move, "enter")
