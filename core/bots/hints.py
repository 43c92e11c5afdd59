"""Tells a bot's author what the confinement has kept from the bot, and what to do about it."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from core.bots.confinement import PACKAGES
from core.bots.language import Language, read_source
from core.bots.own_files import is_bot, is_general, may_pack_bots, owner_by_name, unnamed_files

_OFFLINE = re.compile(r"gaierror|URLError|UnknownHost|SocketException")
_DENIED = re.compile(r"PermissionError|AccessDenied|Permission denied|Operation not permitted")
_NO_MODULE = re.compile(r"No module named '([\w.]+)'")
_NO_FILE = re.compile(r"(?:FileNotFound|NoSuchFile)\w*: (?:.*?: )?'?(.+?)(?:'| \(No | not found|$)")
_LISTS_FILES = re.compile(r"\b([ir]?glob|listdir|scandir|iterdir|os\.walk|listFiles|Files\.list)\(")
_OR_UNCONFINED = "or add --unconfined if you trust it"


def why_stopped(error: str, bot: Path, language: Language, *, is_hand_in: bool) -> str:
    """A phrase on what the confinement may have to do with an error, or nothing."""
    if _OFFLINE.search(error):
        return "a bot is confined, and has no network"
    if _DENIED.search(error):
        return (
            "a bot is confined: it can't reach other files or processes, use the network, or"
            " change a file's mode or times"
        )
    if missing := _NO_FILE.search(error):
        if is_hand_in:
            return "a bot is confined: its data must be in its hand-in"
        return _about(Path(os.path.normpath(bot.parent / missing[1])), bot, language)
    if not (missing := _NO_MODULE.search(error)):
        return ""
    if (module := missing[1].split("."))[0] in PACKAGES:
        return "a bot is confined, and can't import Parlour's code"
    name = "/".join(part for part in module if part != "__bot__")
    places = (folder / each for folder in bot.parents[:2] for each in (f"{name}.py", name))
    if is_hand_in or not (found := next(filter(os.path.lexists, places), None)):
        return ""
    if not found.is_relative_to(bot.parent):
        return f"a bot is confined to its folder: move {found.name} there, {_OR_UNCONFINED}"
    if is_bot(found, language):
        function = language.signature.partition("(")[0]
        return (
            f"a bot is confined, and sees no other bot: if {found.name} is your helper, rename its"
            f" {function}, {_OR_UNCONFINED}"
        )
    return (
        "a bot is confined to the modules that it imports by name, and sees no other bot: write"
        f" `import {found.stem}` in it, {_OR_UNCONFINED}"
    )


def _about(file: Path, bot: Path, language: Language) -> str:
    """Why a bot didn't find a file. If it isn't there, the error has said it all."""
    if not os.path.lexists(file):
        return ""
    if not file.is_relative_to(bot.parent) or is_general(bot.parent):
        advice = f"keep it and {file.name} side by side, in a folder of their own"
    elif is_bot(file, language) or owner_by_name(file, bot, language):
        return f"a bot is confined, and {file.name} is another bot's"
    elif may_pack_bots(file):
        advice = f"{file.name} might hold other bots, so unpack what it needs"
    elif (name := file.relative_to(bot.parent).parts[0]).startswith(".") or file.is_symlink():
        advice = f"it gets no hidden file or link, so make {name} a plain file"
    else:
        advice = f'its data must be named in its source, so write "{name}" there'
    return f"a bot is confined: {advice}, {_OR_UNCONFINED}"


def about_listing(bot: Path, language: Language, own: Collection[Path]) -> str:
    """A bot that searches its folder for data would find none, and might play on without a word."""
    sources = (file for file in own if file.suffix.lower() == language.suffix)
    if not any(_LISTS_FILES.search(read_source(file)) for file in sources):
        return ""
    if is_general(bot.parent):
        return "(It won't find the files beside it: give it and its data a folder of their own)"
    if not (names := [file.name for file in unnamed_files(bot, language, own)]):
        return ""
    shown = ", ".join(names[:3]) + (" and others" if names[3:] else "")
    return f"(It won't find {shown}: a bot has only the files and folders that its source names)"
