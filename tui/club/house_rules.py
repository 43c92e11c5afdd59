"""What the host has decided: who may come, whether they may chat, and what they are told."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

import asyncssh

from core.files.text import decoded, read_at_most
from core.model.game import Refusal
from core.model.text import prose
from tui.ssh.keys import SIZE_LIMIT, AuthorizedKeys, lists

MOTD_BYTES = 1024
_log = logging.getLogger(__name__)


@dataclass
class HouseRules:
    """Its files are read again for each visitor."""

    authorized_keys: Path | None = None
    banned_keys: Path | None = None
    motd_file: Path | None = None
    chat: bool = True
    _invited: AuthorizedKeys | None = field(default=None, init=False)

    def check(self) -> None:
        """Before the parlour opens, so that a mistake stops it with the cause."""
        if self.authorized_keys:
            self._invited = AuthorizedKeys(self.authorized_keys)
        if self.banned_keys:
            read_at_most(self.banned_keys, SIZE_LIMIT)
        self._read_motd()

    def invites(self, key: asyncssh.SSHKey, address: str) -> bool:
        if not self.authorized_keys:
            return True
        try:
            self._invited = self._invited or AuthorizedKeys(self.authorized_keys)
            return self._invited.admit(key, address)
        except (OSError, Refusal) as error:
            _log.error("Nobody can come in: %s", error)
            return False

    def bans(self, key: asyncssh.SSHKey) -> bool:
        try:
            return self.banned_keys is not None and lists(self.banned_keys, key)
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
        # Tabs are expanded last, since color codes would throw their columns out.
        return "\t".join(map(prose, text.split("\t"))).expandtabs().rstrip().lstrip("\n")
