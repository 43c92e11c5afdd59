"""The host's own key, and the keys of those who are invited."""

import logging
import os
import re
import tempfile
from pathlib import Path

import asyncssh

from core.files.text import decoded, read_at_most
from core.model.game import Refusal

SIZE_LIMIT = 1 << 20
_log = logging.getLogger(__name__)


def host_key(path: Path) -> asyncssh.SSHKey:
    """Made on first start. It is never replaced: visitors would be warned of an impostor."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A temporary file is its owner's alone from the start, and appears whole or not at all.
        with tempfile.NamedTemporaryFile(dir=path.parent, buffering=0) as file:
            file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            os.fsync(file.fileno())
            path.hardlink_to(file.name)
    if path.stat().st_mode & 0o077:
        path.chmod(0o600)
    try:
        return asyncssh.import_private_key(decoded(path.read_bytes()))
    except ValueError:
        raise Refusal(f"{path} is not a private key. Restore it, or move it away.") from None


class Invited:
    """A file in the form of OpenSSH's authorized_keys. An edit counts from the next login."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = self._read()
        self._keys = self._parse()
        if not self._keys:
            raise Refusal(f"{path} holds no public key, so nobody could come.")

    def holds(self, key: asyncssh.SSHKey, address: str) -> bool:
        try:
            if (text := self._read()) != self._text:
                self._text = text
                self._keys = self._parse()
        except (OSError, Refusal) as error:
            _log.error("Nobody can come in: %s", error)
            return False
        return any(each.validate(key, address, address) is not None for each in self._keys)

    def _read(self) -> str:
        return decoded(read_at_most(self._path, SIZE_LIMIT))

    def _parse(self) -> list[asyncssh.SSHAuthorizedKeys]:
        keys, bad = [], []
        for number, line in enumerate(self._text.split("\n"), 1):
            # asyncssh would turn down a good key for an accent in its comment.
            line = re.sub(r"[^!-~]", " ", line).strip()
            try:
                if line and not line.startswith("#"):
                    keys.append(asyncssh.import_authorized_keys(line))
            except ValueError:
                bad.append(number)
        for number in bad[:10] if keys else ():
            _log.warning("%s, line %d: not a public key, so it is skipped.", self._path, number)
        return keys
