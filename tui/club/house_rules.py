"""What the host has decided: who may come, whether they may chat, and what they are told."""

import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import asyncssh

from core.files.text import decoded, read_at_most
from core.model.game import Refusal
from core.model.text import printable
from tui.ssh.keys import KeyFile

MOTD_BYTES = 1024
_log = logging.getLogger(__name__)


@dataclass
class HouseRules:
    """Its files are read again for each visitor."""

    authorized_keys: Path | None = None
    banned_keys: Path | None = None
    motd_file: Path | None = None
    chat: bool = True

    @cached_property
    def invited(self) -> KeyFile | None:
        """None when anyone may come."""
        return KeyFile(self.authorized_keys) if self.authorized_keys else None

    @cached_property
    def _banned(self) -> KeyFile | None:
        return KeyFile(self.banned_keys) if self.banned_keys else None

    def check(self) -> None:
        """Before the parlour opens, so that a mistake stops it with the cause."""
        if self.invited is not None and not self.invited:
            raise Refusal(f"{self.authorized_keys} holds no public key, so nobody could come.")
        if self.banned_keys:
            KeyFile(self.banned_keys)
        self._read_motd()

    def invites(self, key: asyncssh.SSHKey, address: str) -> bool:
        try:
            return self.invited is None or self.invited.holds(key, address)
        except (OSError, Refusal) as error:
            _log.error("Nobody can come in: %s", error)
            return False

    def bans(self, key: asyncssh.SSHKey) -> bool:
        try:
            return self._banned is not None and self._banned.names(key)
        except (OSError, Refusal) as error:
            _log.error("No key is banned: %s", error)
            return False

    def motd(self) -> str:
        try:
            return self._read_motd()
        except (OSError, Refusal) as error:
            _log.error("There is no message of the day: %s", error)
            return ""

    def _read_motd(self) -> str:
        text = decoded(read_at_most(self.motd_file, MOTD_BYTES)) if self.motd_file else ""
        return "\n".join(printable(line.expandtabs()) for line in text.strip().split("\n"))
