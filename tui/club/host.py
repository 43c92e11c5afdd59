"""Opens the parlour, keeps it open until a signal comes, and closes it."""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path

from core.catalog import GAMES
from core.club.club import Club
from core.club.fair_share import Lanes
from core.club.limits import Limits
from core.club.log import ClubLog
from core.club.standings import ClubStore
from core.files.text import decoded, read_at_most
from core.model.game import Refusal
from core.model.text import printable, prose
from core.storage.paths import data_dir
from core.system import allow_many_open_files, on_request_to_stop, usable_cores
from core.workers.pool import Pool
from tui.catalog import ui_of
from tui.club import reports
from tui.club.visit import Visit
from tui.crash import log_path
from tui.ssh import collector
from tui.ssh.keys import Access, host_key
from tui.ssh.server import CLOSING, SshServer
from tui.terminal import internals

_SSH_PORT = 22
_MOTD_BYTES = 1024
_EXTRA_LOGINS = 200
"""There are more connections than places, so that a visitor can be told that it is full."""
_log = logging.getLogger(__name__)


def run(
    address: str,
    port: int,
    limits: Limits,
    authorized_keys: Path | None = None,
    banned_keys: Path | None = None,
    motd: Path | None = None,
    moderators: Path | None = None,
    *,
    chat: bool = True,
) -> None:
    _log_to_stderr()
    access = Access(authorized_keys, banned_keys, moderators)
    _read_motd(motd)  # A mistake in it stops the start, with the cause.
    key = host_key(data_dir() / "ssh_host_ed25519_key")
    _prepare_process()

    async def serve() -> None:
        stop = asyncio.Event()
        on_request_to_stop(stop.set)
        async with open_club(limits, usable_cores(), chat=chat) as (club, lanes):
            server = server_for(club, lanes, access, motd)
            chosen_port = await server.listen(address, port, key)
            lanes.quick.in_background(_compile_engines(lanes.quick))
            lanes.quick.in_background(collector.collect_when_quiet(club.people.here))
            print(f"Host key: {key.get_algorithm()} {key.get_fingerprint()}")
            _invite(address, chosen_port, private=access.is_private)
            await stop.wait()
            await server.close(CLOSING)
        _log.info("The parlour is closed.")

    asyncio.run(serve())


@asynccontextmanager
async def open_club(limits: Limits, cores: int, *, chat: bool) -> AsyncIterator[tuple[Club, Lanes]]:
    with closing(ClubStore(GAMES)) as store:
        if store.database.trouble:
            _log.error("Not saving to %s: %s", store.database.path, store.database.trouble)
        if store.database.news:
            _log.warning("%s", store.database.news)
        club, lanes = Club(store, limits, chat=chat), Lanes(GAMES, cores)
        try:
            await club.forget_guests()
            await club.tournaments.resume()
            yield club, lanes
        finally:
            await club.close()
            await club.tournaments.close()
            await lanes.close()


def server_for(club: Club, lanes: Lanes, access: Access, motd: Path | None = None) -> SshServer:
    limits, club.moderators_keys = club.limits, access.moderators_keys
    return SshServer(
        lambda channel: Visit(club, lanes, partial(message_of_the_day, motd), channel).run(),
        access,
        most_connections=limits.visitors + _EXTRA_LOGINS,
        most_per_address=2 * limits.per_address + limits.logins_per_address,
        login_seconds=limits.login_seconds,
    )


def print_log() -> None:
    with closing(ClubStore(GAMES)) as store:
        entries = asyncio.run(ClubLog(store, Limits.log_entries).entries())
    print(*map(printable, reports.log(entries)), sep="\n")


def message_of_the_day(path: Path | None) -> str:
    try:
        return _read_motd(path)
    except (OSError, Refusal) as error:
        _log.error("There is no message of the day: %s", error)
        return ""


def _read_motd(path: Path | None) -> str:
    text = decoded(read_at_most(path, _MOTD_BYTES)) if path else ""
    # Tabs are expanded last, since color codes would throw their columns out.
    return "\t".join(map(prose, text.split("\t"))).expandtabs().rstrip().lstrip("\n")


async def _compile_engines(pool: Pool) -> None:
    for spec in GAMES.values():
        await asyncio.wait([pool.compiled(spec.engine)])


def _invite(address: str, port: int, *, private: bool) -> None:
    name = socket.gethostname() if address in ("", "0.0.0.0", "::") else address
    who = "those with an authorized key" if private else "anyone who can reach it"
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
    for package in ("core.club", "tui.club", "tui.ssh"):
        logging.getLogger(package).setLevel(logging.INFO)
