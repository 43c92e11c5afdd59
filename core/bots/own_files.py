"""Works out which of the files around a bot are its own.

They are the ones that its source asks for by name, and those that these ask for in turn. A source
can ask for anything, so it never gets another bot, or what `_is_foreign` finds.
"""

# Path's own tests raise where permission is denied or a name is too long; those of os.path don't.
# ruff: noqa: PTH100, PTH110, PTH111, PTH112, PTH113, PTH114

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

import platformdirs

from core.bots.confinement import OWN_CODE
from core.bots.language import Language, read_source
from core.bots.workspace import MOST_FILES
from core.storage.paths import data_dir

_RUN_FILES = ("arena.json", "marking.json")
_RESULTS = (*_RUN_FILES, "games", "games.csv", "standings.csv", "marks.csv", "students", "unpacked")

_STRING = re.compile(r"""(["'])((?:(?!\1)[^\n]){1,300})\1""")
# What is filled in as the bot runs: a part between two strings, a field, or a % format.
_JOINED = re.compile(r"""["']\s*\+[^"'\n]{1,80}\+\s*["']""")
_FIELD = re.compile(r"\{[^{}]*\}|%[-\d.]*[ds]")
_PATTERN = re.compile(r"\w\w[\w *.-]*\.\w+")
"""A name with a gap must have a fixed start and suffix, so that it can't sweep a folder."""


def own_files(bot: Path, language: Language, *, with_other_bots: bool = False) -> list[Path]:
    """The bot's file comes first. The search stops once there are more than MOST_FILES."""
    bot = Path(os.path.abspath(bot))  # `resolve` would follow a link to the bot.
    root = language.root_of(bot)
    folders = [folder for folder in bot.parents if folder.is_relative_to(root)]
    takes_data = not _is_general(bot.parent)
    own, unread, code, data = [bot], [bot], set[str](), set[str]()
    candidates = {
        entry: language.names_of(entry)
        for folder in folders
        for entry in _entries(folder)
        if entry not in (bot, *folders)
    }

    def is_data(entry: Path) -> bool:
        is_named = entry.name in data or any(fnmatchcase(entry.name, each) for each in patterns)
        is_namesake = entry.stem == bot.stem and os.path.isfile(entry)
        return entry.parent == bot.parent and ((takes_data and is_named) or is_namesake)

    def is_other_bots(paths: list[Path]) -> bool:
        holds_one = any(_is_bot(path, language) for path in paths)
        return holds_one or _is_named_after_another(paths[0], bot, language)

    while len(own) <= MOST_FILES:
        while unread:
            source = read_source(unread.pop())
            code |= language.code_named_in(source)
            data.update(_files_named_in(source))
        patterns = [name for name in data if "*" in name]
        wanted = [entry for entry, names in candidates.items() if names & code or is_data(entry)]
        if not wanted:
            break
        for entry in wanted:
            del candidates[entry]
            paths = [entry, *islice(_walk(entry), MOST_FILES + 1)]
            if any(map(_is_foreign, paths)) or (is_other_bots(paths) and not with_other_bots):
                continue
            is_whole = (takes_data and entry.parent == bot.parent) or _is_package(entry)
            if os.path.isdir(entry) and not is_whole:
                candidates |= {inner: language.names_of(inner) for inner in _entries(entry)}
            else:
                own += (files := list(filter(os.path.isfile, paths)))
                unread += [file for file in files if file.suffix.lower() == language.suffix]
    return own


def _files_named_in(source: str) -> Iterator[str]:
    """Each string's first step as a path, with * for what is filled in later."""
    for _, text in _STRING.findall(_JOINED.sub("*", source)):
        steps = re.split(r"[/\\]", _FIELD.sub("*", text))
        name = next((step for step in steps if step not in ("", ".", "*")), "")
        if "*" not in name or _PATTERN.fullmatch(name):
            yield name


def _is_foreign(path: Path) -> bool:
    """Parlour's code and data, the results of an arena or a marking, or the user's own folders."""
    if path.name in _RESULTS and any(os.path.exists(path.parent / name) for name in _RUN_FILES):
        return True
    places = *OWN_CODE, data_dir().resolve()
    return os.path.isdir(path) and (path.resolve() in places or _is_general(path))


def _is_bot(path: Path, language: Language) -> bool:
    is_source = path.suffix.lower() == language.suffix
    return is_source and language.defines_bot(path.name, read_source(path))


def _is_named_after_another(entry: Path, bot: Path, language: Language) -> bool:
    """Beside the bot bob.py, `bob_book.txt` is Bob's, unless this bot's name fits it better."""
    starts = [entry.name[: gap.start()] for gap in re.finditer(r"[-_. ]|$", entry.name)]
    for start in reversed(starts):
        if start == bot.stem:
            break
        if _is_bot(entry.parent / f"{start}{language.suffix}", language):
            return True
    return False


def _is_general(folder: Path) -> bool:
    """Whether it holds files of all kinds, which a bot doesn't get just by naming them."""
    places = (
        Path(os.path.expanduser("~")),
        Path(tempfile.gettempdir()),
        platformdirs.user_desktop_path(),
        platformdirs.user_documents_path(),
        platformdirs.user_downloads_path(),
    )
    return any(place.resolve().is_relative_to(folder.resolve()) for place in places)


def _is_package(entry: Path) -> bool:
    return os.path.isfile(entry / "__init__.py")


def _is_hidden(entry: Path) -> bool:
    return entry.name.startswith(".") or entry.name == "__pycache__" or os.path.islink(entry)


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(entry for entry in folder.iterdir() if not _is_hidden(entry))
    return []


def _walk(folder: Path) -> Iterator[Path]:
    for entry in _entries(folder):
        yield entry
        yield from _walk(entry)
