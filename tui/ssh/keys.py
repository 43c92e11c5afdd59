"""The host's own key, and files of visitors' keys."""

import logging
import os
import re
import tempfile
from pathlib import Path

import asyncssh

from core.files.text import decoded, read_at_most
from core.model.game import Refusal

SIZE_LIMIT = 1 << 20
_AUTHORITY = re.compile(r"@?(\S*,)?cert-authority\b", re.IGNORECASE)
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


class KeyFile:
    """In the form of OpenSSH's authorized_keys. An edit counts from the next login."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = self._read()
        self._keys = self._parse()

    def __len__(self) -> int:
        return len(self._keys)

    def holds(self, key: asyncssh.SSHKey, address: str) -> bool:
        """Raises OSError or a Refusal if the file can no longer be read."""
        self._catch_up()
        return any(each.validate(key, address, address) is not None for each in self._keys)

    def names(self, key: asyncssh.SSHKey) -> bool:
        """As a key, whatever its options, or by its fingerprint, which is what the log has."""
        self._catch_up()
        words = {word for line in self._text.split("\n") for word in line.partition("#")[0].split()}
        return not words.isdisjoint(
            (key.get_fingerprint(), key.export_public_key().split()[1].decode())
        )

    def _catch_up(self) -> None:
        if (text := self._read()) != self._text:
            self._text = text
            self._keys = self._parse()

    def _read(self) -> str:
        return decoded(read_at_most(self._path, SIZE_LIMIT))

    def _parse(self) -> list[asyncssh.SSHAuthorizedKeys]:
        keys, bad = [], []
        for number, line in enumerate(self._text.split("\n"), 1):
            # asyncssh would turn down a good key for an accent in its comment.
            line = re.sub(r"[^!-~]", " ", line).strip()
            try:
                if _AUTHORITY.match(line):
                    _log.warning(
                        "%s, line %d: a certificate authority, which is not honored.",
                        self._path,
                        number,
                    )
                elif line and not line.startswith(("#", "SHA256:")):
                    keys.append(asyncssh.import_authorized_keys(line))
            except ValueError:
                bad.append(number)
        for number in bad[:10] if keys else ():
            _log.warning("%s, line %d: not a public key, so it is skipped.", self._path, number)
        return keys
