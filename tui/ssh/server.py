"""Listens for SSH, decides who may log in, and hands each session to a handler."""

import asyncio
import ipaddress
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import asyncssh

from core.model.game import Refusal
from core.model.record import new_id
from core.rate_limit import RateLimit
from core.system import network_fault
from tui.ssh import internals
from tui.ssh.channel import Channel, Handler, Login
from tui.ssh.keys import Access

FLOOD_BYTES, FLOOD_BYTES_PER_SECOND = 256 * 1024, 8 * 1024
_UNSENT_BYTES = 4 << 20
_CHANNELS_AT_ONCE = 4
_SECONDS_TO_SAY_GOODBYE, _SECONDS_TO_FINISH, _SECONDS_TO_HANG_UP = 2, 5, 1
_KEEPALIVE_SECONDS = 15
# Clients would choose ChaCha20, which costs asyncssh more than painting the key does.
_CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
CLOSING = "The parlour is closing."
FLOODED = "Sorry, that was far more input than this parlour takes."
_PRIVATE = "Sorry, this parlour is private. Ask its host to add your public key.\n"
_BANNED = "Sorry, the host of this parlour has banned your key.\n"
_log = logging.getLogger(__name__)


@dataclass
class SshServer:
    handler: Handler
    access: Access
    most_connections: int
    most_per_address: int
    login_seconds: float
    """How long a connection may stay open with no session."""
    connections: set["Connection"] = field(default_factory=set)
    closing: str = ""
    """What everyone is told, once the server has begun to close."""

    async def listen(self, address: str, port: int, key: asyncssh.SSHKey) -> int:
        """Returns the port, which the system chooses if `port` is 0."""
        self._listener = await listen(address, port, key, lambda: Connection(self))
        return self._listener.get_port()

    async def close(self, why: str) -> None:
        self.closing = why
        self._listener.close()
        channels = [each for connection in self.connections for each in connection.channels]
        for channel in channels:
            channel.end(why)
        if tasks := [channel.task for channel in channels if channel.task]:
            await asyncio.wait(tasks, timeout=_SECONDS_TO_FINISH)
        # A client hangs up once it has read the last words. Cut off sooner, it reports an error.
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_HANG_UP):
                for connection in list(self.connections):
                    await connection.ssh.wait_closed()


class Connection(asyncssh.SSHServer):
    """One client. It can open sessions only: asyncssh refuses forwarding unless told otherwise."""

    def __init__(self, server: SshServer) -> None:
        self._server = server
        self._loop = asyncio.get_running_loop()
        self._key: asyncssh.SSHKey | None = None
        self.channels: list[Channel] = []
        self._input = RateLimit(FLOOD_BYTES, FLOOD_BYTES_PER_SECOND)
        self._flooded = self._turned_away = self._banned = False

    def connection_made(self, connection: asyncssh.SSHServerConnection) -> None:
        self.ssh, server = connection, self._server
        self._peer = (connection.get_extra_info("peername") or ("0.0.0.0",))[0]
        self.address = address_of(self._peer)
        internals.screen_input(connection, self._admits)
        self._timer = self._loop.call_later(server.login_seconds, self._check_in_use)
        neighbors = sum(other.address == self.address for other in server.connections)
        if (
            len(server.connections) < server.most_connections
            and neighbors < server.most_per_address
        ):
            server.connections.add(self)
        else:
            self._loop.call_soon(self._refuse, "Sorry, too many are logging in. Try again soon.")

    def connection_lost(self, error: Exception | None) -> None:
        self._timer.cancel()
        self._server.connections.discard(self)

    # Logging in.

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """asyncssh also asks this about a key that is only offered, which anyone can do."""
        access = self._server.access
        self._banned = self._banned or access.bans(key)
        self._key = key if not self._banned and access.invites(key, self._peer) else None
        return self._key is not None

    def kbdint_auth_supported(self) -> bool:
        return not self._turned_away

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """A client tries this when it has no key that works. It gets in with no questions."""
        self._key = None
        if not (self._server.access.is_private or self._banned):
            return True
        self._turned_away = True
        self.ssh.send_auth_banner(_BANNED if self._banned else _PRIVATE)
        why = "banned" if self._banned else "not authorized"
        _log.info("%s is refused: its key is %s", self.address, why)
        return False

    def auth_completed(self) -> None:
        key, user = self._key, self.ssh.get_extra_info("username")
        is_moderator = key is not None and self._server.access.trusts(key, self._peer)
        fingerprint = key.get_fingerprint() if key else ""
        self._login = Login(user, self.address, fingerprint, new_id(), is_moderator)

    def session_requested(self) -> Channel | bool:
        self.channels = [channel for channel in self.channels if channel.ended is None]
        if len(self.channels) >= _CHANNELS_AT_ONCE:
            return False
        self.channels.append(channel := Channel(self._login, self._server.handler))
        if self._server.closing:
            channel.end(self._server.closing)
        return channel

    # Limits.

    def _check_in_use(self) -> None:
        seconds = self._server.login_seconds
        if any(channel.task and not channel.task.done() for channel in self.channels):
            self._timer = self._loop.call_later(seconds, self._check_in_use)
        else:
            self._refuse(f"Sorry, a visit must start within {seconds:g} seconds.")

    def _admits(self, size: int) -> bool:
        if self._flooded:
            return False
        if self._input.spend(size) or internals.unsent_bytes(self.ssh) > _UNSENT_BYTES:
            self._flooded = True
            for channel in self.channels:
                channel.end(FLOODED)
            self._loop.call_later(_SECONDS_TO_SAY_GOODBYE, self.ssh.abort)
        return not self._flooded

    def _refuse(self, words: str) -> None:
        _log.info("%s is refused: %s", self.address, words)
        self.ssh.disconnect(asyncssh.DISC_BY_APPLICATION, words)


def address_of(peer: str) -> str:
    """One IPv6 customer has a whole /64, so that counts as one address."""
    address = ipaddress.ip_address(peer.partition("%")[0])
    if isinstance(address, ipaddress.IPv4Address) or address.is_loopback:
        return str(address)
    return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))


async def listen(
    address: str, port: int, key: asyncssh.SSHKey, connection: Callable[[], asyncssh.SSHServer]
) -> asyncssh.SSHAcceptor:
    try:
        return await asyncssh.listen(
            address,
            port,
            server_factory=connection,
            server_host_keys=[key],
            server_version="Parlour",
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            gss_host=None,
            x509_trusted_certs=None,
            encryption_algs=_CIPHERS,
            # A small packet could unpack into a flood.
            compression_algs=["none"],
            login_timeout=0,  # Connection has a timeout of its own, which gives a message.
            max_startups=None,  # Connection counts logins too; asyncssh would drop them silently.
            keepalive_interval=_KEEPALIVE_SECONDS,
            backlog=512,
        )
    except (OSError, UnicodeError) as error:
        cause = network_fault(error)
        raise Refusal(f"Can't listen on {address}, port {port}: {cause}.") from error
