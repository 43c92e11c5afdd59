"""Opens the parlour, keeps it open until a signal comes, and closes it."""

import asyncio
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack

import asyncssh

from core.catalog import GAMES
from core.club.club import Club
from core.club.fair_share import Lanes
from core.club.limits import Limits
from core.club.standings import ClubStore
from core.model.game import Refusal
from core.model.text import printable
from core.storage.paths import data_dir
from core.system import allow_many_open_files, network_fault, on_request_to_stop, usable_cores
from core.workers.pool import Pool
from tui.catalog import ui_of
from tui.club.connection import Connection
from tui.club.host import Host
from tui.club.house_rules import HouseRules
from tui.crash import log_path
from tui.ssh import collector
from tui.ssh.keys import host_key
from tui.terminal import internals

_SSH_PORT = 22
_KEEPALIVE_SECONDS = 15
# Clients would choose ChaCha20, which costs asyncssh more than painting the key does.
_CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
_log = logging.getLogger(__name__)


def run(address: str, port: int, rules: HouseRules, limits: Limits) -> None:
    _log_to_stderr()
    rules.check()
    key = host_key(data_dir() / "ssh_host_ed25519_key")
    _prepare_process()
    asyncio.run(_serve(address, port, key, rules, limits))


async def _serve(
    address: str, port: int, key: asyncssh.SSHKey, rules: HouseRules, limits: Limits
) -> None:
    stop = asyncio.Event()
    on_request_to_stop(stop.set)
    async with AsyncExitStack() as closing:
        store, lanes = ClubStore(GAMES), Lanes(usable_cores())
        closing.callback(store.close)
        closing.push_async_callback(lanes.close)
        if store.database.trouble:
            _log.error("Not saving to %s: %s", store.database.path, store.database.trouble)
        if store.database.news:
            _log.warning("%s", store.database.news)
        host = Host(Club(store, limits, chat=rules.chat), lanes, rules)
        await host.lobby.forget_guests()
        listener = await listen(address, port, key, lambda: Connection(host))
        closing.push_async_callback(host.close)
        closing.callback(listener.close)
        lanes.quick.in_background(_compile_engines(lanes.quick))
        lanes.quick.in_background(collector.collect_when_quiet(host.lobby.visitors))
        _invite(address, listener.get_port(), key, private=bool(rules.authorized_keys))
        await stop.wait()
    _log.info("The parlour is closed.")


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
            login_timeout=0,  # A connection has its own, with a message.
            max_startups=None,  # Likewise: this one drops logins at random, and says nothing.
            keepalive_interval=_KEEPALIVE_SECONDS,
            backlog=512,
        )
    except (OSError, UnicodeError) as error:
        cause = network_fault(error)
        raise Refusal(f"Can't listen on {address}, port {port}: {cause}.") from error


async def _compile_engines(pool: Pool) -> None:
    for spec in GAMES.values():
        await asyncio.wait([pool.compiled(spec.engine)])


def _invite(address: str, port: int, key: asyncssh.SSHKey, *, private: bool) -> None:
    name = socket.gethostname() if address in ("", "0.0.0.0", "::") else address
    who = "those with an authorized key" if private else "anyone who can reach it"
    print(f"Host key: {key.get_algorithm()} {key.get_fingerprint()}")
    print(f"The parlour is open on {address or name}, port {port}, to {who}. Visitors type:")
    print(f"  ssh {name}" if port == _SSH_PORT else f"  ssh -p {port} {name}", flush=True)


def _prepare_process() -> None:
    internals.leave_standard_streams_alone()
    for game in GAMES:
        ui_of(game)
    allow_many_open_files()
    collector.take_over()


class _OneLine(logging.Formatter):
    """Tracebacks go to the log file."""

    def format(self, record: logging.LogRecord) -> str:
        line = record.getMessage().partition("\n")[0]
        if record.exc_info and (error := record.exc_info[1]):
            line += f": {type(error).__name__}. The details are in {log_path()}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {printable(line)}"


def _log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_OneLine())
    logging.getLogger().addHandler(handler)
    logging.getLogger(__package__).setLevel(logging.INFO)
