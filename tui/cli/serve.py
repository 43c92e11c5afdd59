"""The command that hosts a parlour over SSH."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from core.club.limits import Limits


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 2222,
    authorized_keys: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Let in only these public keys.")
    ] = None,
    banned_keys: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep out these keys or fingerprints.")
    ] = None,
    moderators: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The public keys of the moderators.")
    ] = None,
    motd: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A message of the day, shown on arrival.")
    ] = None,
    no_chat: Annotated[bool, typer.Option("--no-chat", help="Turn all chat off.")] = False,
    max_visitors: Annotated[
        int, typer.Option(min=1, metavar="N", help="Visitors at once.")
    ] = Limits.visitors,
    max_per_address: Annotated[
        int, typer.Option(min=1, metavar="N", help="Visitors at once from one address.")
    ] = Limits.per_address,
    max_store: Annotated[
        int, typer.Option(min=1, max=10**6, metavar="MB", help="The most that is ever stored.")
    ] = Limits.store_megabytes,
    show_log: Annotated[
        bool, typer.Option("--show-log", help="Print the moderators' log, and don't serve.")
    ] = False,
) -> None:
    """Host a parlour that anyone can reach with ssh.

    \b
    Examples:
      parlour serve
      parlour serve --host 0.0.0.0 --authorized-keys friends.pub
      parlour serve --host 0.0.0.0 --moderators ~/.ssh/id_ed25519.pub
    """
    with warnings.catch_warnings(action="ignore"):  # asyncssh names ciphers on their way out.
        from tui.club.host import print_log, run

    if show_log:
        print_log()
        return
    limits = Limits(max_visitors, max_per_address, store_megabytes=max_store)
    run(host, port, limits, authorized_keys, banned_keys, motd, moderators, chat=not no_chat)
