"""The host's own key, and files of visitors' keys."""

import logging
import os
import re
import tempfile
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path

import asyncssh

from core.files.text import decoded, read_at_most
from core.model.game import Refusal
from core.model.text import quoted

SIZE_LIMIT = 1 << 20
_MOST_WARNINGS = 10
_FEWEST_RSA_BITS = 1024

_OPTION = re.compile(r'([^\s,="]+)(="(?>(?:\\"|[^"])*)"|=[^\s,"]*)?')
_LINE = re.compile(
    rf"(?:(?P<options>{_OPTION.pattern}(?:,{_OPTION.pattern})*)[ \t]+)??"
    r"(?P<type>ssh-rsa|ssh-ed25519|ecdsa-sha2-\w+|sk-[\w-]+@openssh\.com)"
    r"[ \t]+(?P<key>[A-Za-z0-9+/=]+)(?![^ \t])"
)
_HOST = r"!?[\w.:*?-]+(?:/\d+)?"
_PORT = r"(?:\*|[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])"
_TARGET = r"(?:[\w.*-]+|\[[\w:.]+\])"
# The options of sshd(8). Those that take a value are given with the form that it must have.
_ENFORCED = {"from": f"{_HOST}(?:,{_HOST})*", "expiry-time": r"\d+Z?"}
_NOT_ENFORCEABLE = ("cert-authority", "command", "principals", "verify-required")
# These are about shells and forwarding, which no visitor gets, or ask for no more than is usual.
_HARMLESS_SETTINGS = {
    "environment": r"\w+=.*",
    "permitlisten": f"(?:{_TARGET}:)?{_PORT}",
    "permitopen": f"{_TARGET}:{_PORT}",
    "tunnel": r"\d{1,9}|any",
}
_PERMISSIONS = [
    "agent-forwarding",
    "port-forwarding",
    "pty",
    "touch-required",
    "user-rc",
    "x11-forwarding",
]
_HARMLESS_FLAGS = {"restrict", "no-verify-required", *_PERMISSIONS}
_HARMLESS_FLAGS |= {f"no-{permission}" for permission in _PERMISSIONS}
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


class Access:
    """Which keys may log in, and which are moderators'. The files are read again for each login."""

    def __init__(
        self,
        authorized: Path | None = None,
        banned: Path | None = None,
        moderators: Path | None = None,
    ) -> None:
        """Raises if a file can't be used, so that a mistake stops the server from starting."""
        self._authorized = AuthorizedKeys(authorized) if authorized else None
        self._moderators = AuthorizedKeys(moderators) if moderators else None
        self._banned = banned
        self.is_private = authorized is not None
        if banned:
            _read(banned)

    def invites(self, key: asyncssh.SSHKey, address: str) -> bool:
        try:
            return self._authorized is None or self._authorized.admit(key, address)
        except (OSError, Refusal) as error:
            _log.error("Nobody can come in: %s", error)
            return False

    def trusts(self, key: asyncssh.SSHKey, address: str) -> bool:
        try:
            return self._moderators is not None and self._moderators.admit(key, address)
        except (OSError, Refusal) as error:
            _log.error("Nobody is a moderator: %s", error)
            return False

    def moderators_keys(self) -> set[str]:
        """Their fingerprints."""
        return self._moderators.fingerprints() if self._moderators else set()

    def bans(self, key: asyncssh.SSHKey) -> bool:
        try:
            return self._banned is not None and _is_named(key, _read(self._banned))
        except (OSError, Refusal) as error:
            _log.error("No key is banned: %s", error)
            return False


class AuthorizedKeys:
    """A file in the form of OpenSSH's authorized_keys. An edit counts from the next login.

    asyncssh passes over options that it doesn't know, so each line is checked here first. A line
    admits nobody if sshd would reject it, or if it has a restriction that can't be enforced here.
    """

    def __init__(self, path: Path) -> None:
        """Raises a Refusal if the file admits nobody."""
        self._path = path
        skipped = self._parse(_read(path))
        if not self._entries:
            why = f" {skipped[0]}" if skipped else ""
            raise Refusal(f"{path} holds no public key that can be used.{why}")
        self._warn(skipped)

    def admit(self, key: asyncssh.SSHKey, address: str) -> bool:
        """Raises OSError or a Refusal if the file can no longer be read."""
        self._refresh()
        if _is_named(key, self._revoked):
            return False
        return any(each.validate(key, address, address) is not None for each in self._entries)

    def fingerprints(self) -> set[str]:
        with suppress(OSError, Refusal):
            self._refresh()
        return {key.get_fingerprint() for key in self._keys if not _is_named(key, self._revoked)}

    def _refresh(self) -> None:
        if (text := _read(self._path)) != self._text:
            self._warn(self._parse(text))

    def _parse(self, text: str) -> list[str]:
        """Returns a sentence for each line that it skips."""
        self._text, self._revoked, skipped = text, "", []
        self._entries: list[asyncssh.SSHAuthorizedKeys] = []
        self._keys: list[asyncssh.SSHKey] = []
        for number, raw in enumerate(text.split("\n"), 1):
            line = raw.strip(" \t\r")
            if line.lower().startswith("@revoked"):
                self._revoked += f"{line}\n"
            elif line and not line.startswith("#"):
                try:
                    key, entry = _entry(line)
                    self._keys.append(key)
                    self._entries.append(entry)
                except Refusal as refusal:
                    skipped.append(f"Line {number} is skipped: {refusal}.")
        return skipped

    def _warn(self, skipped: list[str]) -> None:
        for sentence in skipped[:_MOST_WARNINGS]:
            _log.warning("%s: %s", self._path, sentence)


def _entry(line: str) -> tuple[asyncssh.SSHKey, asyncssh.SSHAuthorizedKeys]:
    if not (parts := _LINE.match(line)):
        raise Refusal("it is not a public key")
    options = _OPTION.findall(parts["options"] or "")
    for name, value in options:
        _check_option(name.lower(), value)
    if [name.lower() for name, _ in options].count("from") > 1:
        raise Refusal("it has from= twice")
    written = f"{parts['type']} {parts['key']}"
    try:
        key = asyncssh.import_public_key(written)
    except ValueError:
        raise Refusal("it is not a public key") from None
    if getattr(key.pyca_key, "key_size", 0) < _FEWEST_RSA_BITS and parts["type"] == "ssh-rsa":
        raise Refusal(f"an RSA key needs at least {_FEWEST_RSA_BITS} bits")
    limits = ",".join(name.lower() + value for name, value in options if name.lower() in _ENFORCED)
    try:
        return key, asyncssh.import_authorized_keys(f"{limits} {written}".strip())
    except ValueError:
        raise Refusal(f"{limits} can't be read") from None


def _check_option(name: str, value: str) -> None:
    """`value` has its equals sign and quotes, and is empty for a flag."""
    if name.removeprefix("@") in _NOT_ENFORCEABLE:
        raise Refusal(f"Parlour can't honor {name}")
    if name in _HARMLESS_FLAGS and not value:
        return
    if not (form := (_ENFORCED | _HARMLESS_SETTINGS).get(name)):
        raise Refusal(f"{quoted(name + value)} is not an option")
    if not re.fullmatch(f'="(?:{form})"', value, re.ASCII):
        raise Refusal(f"{quoted(name + value)} can't be read")
    if name == "from":
        for excluded in re.findall(r'!([^,"]+)', value):
            _require_address(excluded)


def _require_address(pattern: str) -> None:
    """No host's name is looked up, so an exclusion by name would keep nobody out."""
    if not re.fullmatch(
        r"[\d.*?]*[*?][\d.*?]*|[\da-fA-F]*:[\da-fA-F:]*[*?][\da-fA-F:*?]*", pattern
    ):
        try:
            ip_network(pattern)
        except ValueError:
            raise Refusal(f"{quoted(pattern)} is not an address") from None


def _is_named(key: asyncssh.SSHKey, text: str) -> bool:
    """Whether any line has the key, or its fingerprint as the log prints it."""
    words = {word for line in text.split("\n") for word in line.partition("#")[0].split()}
    return key.get_fingerprint() in words or key.export_public_key().split()[1].decode() in words


def _read(path: Path) -> str:
    return decoded(read_at_most(path, SIZE_LIMIT))
