"""One SSH connection: who it is, and how much it may ask. It can ask only for a visit."""

import asyncio
import ipaddress
import logging

import asyncssh

from core.club.allowance import Allowance
from core.club.visitor import Visitor, name_from_login
from core.model.record import new_id
from core.storage.hosted import GUEST
from tui.club.host import Host
from tui.club.visit import Visit
from tui.ssh import internals

FLOOD_BYTES, FLOOD_BYTES_PER_SECOND = 256 * 1024, 8 * 1024
_UNSENT_BYTES = 4 << 20
_VISITS_AT_ONCE = 4
_SECONDS_TO_SAY_GOODBYE = 2
_FLOODED = "Sorry, that was far more input than this parlour takes."
_PRIVATE = "Sorry, this parlour is private. Ask its host to add your public key.\n"
_BANNED = "Sorry, the host of this parlour has banned your key.\n"
_log = logging.getLogger(__name__)


class Connection(asyncssh.SSHServer):
    """Forwarding of every kind is refused because nothing here allows it."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._loop = asyncio.get_running_loop()
        self._candidate: asyncssh.SSHKey | None = None
        self._owner = ""
        self._visits: list[Visit] = []
        self._input = Allowance(FLOOD_BYTES, FLOOD_BYTES_PER_SECOND)
        self._flooded = self._turned_away = self._banned = False

    def connection_made(self, connection: asyncssh.SSHServerConnection) -> None:
        self._connection = connection
        self._peer = (connection.get_extra_info("peername") or ("0.0.0.0",))[0]
        self.address = address_of(self._peer)
        internals.screen_input(connection, self._admits)
        self._timer = self._loop.call_later(self._host.limits.login_seconds, self._check_in_use)
        if not self._host.accepts(self):
            self._loop.call_soon(self._refuse, "Sorry, too many are logging in. Try again soon.")

    def connection_lost(self, error: Exception | None) -> None:
        self._timer.cancel()
        self._host.logins.discard(self)

    async def until_closed(self) -> None:
        await self._connection.wait_closed()

    # Logging in.

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Also asked about a key that is only offered, which anyone can do with anyone's key."""
        rules = self._host.rules
        self._banned = self._banned or rules.bans(key)
        self._candidate = key if not self._banned and rules.invites(key, self._peer) else None
        return self._candidate is not None

    def kbdint_auth_supported(self) -> bool:
        return not self._turned_away

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """A client tries this when it has no key that works. With no questions, it is a guest."""
        self._candidate = None
        if not self._host.rules.authorized_keys and not self._banned:
            return True
        self._turned_away = True
        self._connection.send_auth_banner(_BANNED if self._banned else _PRIVATE)
        _log.info(
            "%s is refused: its key is %s",
            self.address,
            "banned" if self._banned else "not authorized",
        )
        return False

    def auth_completed(self) -> None:
        self._owner = self._candidate.get_fingerprint() if self._candidate else GUEST + new_id()

    def session_requested(self) -> Visit | bool:
        self._visits = [visit for visit in self._visits if not visit.visitor.cut_off]
        if len(self._visits) >= _VISITS_AT_ONCE:
            return False
        name = name_from_login(self._connection.get_extra_info("username"))
        self._visits.append(Visit(self._host, Visitor(self._owner, name), self.address))
        return self._visits[-1]

    # Limits.

    def _check_in_use(self) -> None:
        seconds = self._host.limits.login_seconds
        if any(visit.task and not visit.task.done() for visit in self._visits):
            self._timer = self._loop.call_later(seconds, self._check_in_use)
        else:
            self._refuse(f"Sorry, a visit must start within {seconds:g} seconds.")

    def _admits(self, size: int) -> bool:
        if self._flooded:
            return False
        if self._input.spend(size) or internals.unsent_bytes(self._connection) > _UNSENT_BYTES:
            self._flooded = True
            for visit in self._visits:
                visit.end(_FLOODED)
            self._loop.call_later(_SECONDS_TO_SAY_GOODBYE, self._connection.abort)
        return not self._flooded

    def _refuse(self, words: str) -> None:
        _log.info("%s is refused: %s", self.address, words)
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, words)


def address_of(peer: str) -> str:
    """One IPv6 customer has a whole /64, so that counts as one address."""
    address = ipaddress.ip_address(peer.partition("%")[0])
    if isinstance(address, ipaddress.IPv4Address) or address.is_loopback:
        return str(address)
    return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
