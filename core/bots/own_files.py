"""Works out which of the files around a bot are its own.

They are the ones that its source asks for by name, and those that these ask for in turn. A source
can ask for anything, so it never gets another bot, or what `_is_foreign` finds.
"""

# Path's own tests raise where permission is denied or a name is too long; those of os.path don't.
# ruff: noqa: PTH100, PTH110, PTH111, PTH112, PTH113, PTH114

import os
import re
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

import platformdirs

from core.bots.confinement import OWN_CODE
from core.bots.language import SOURCE_BYTES, Language, read_source
from core.bots.workspace import MOST_FILES
from core.model.game import Refusal
from core.storage.paths import data_dir

_RUN_FILES = ("arena.json", "marking.json")
_RESULTS = (*_RUN_FILES, "games", "games.csv", "standings.csv", "marks.csv", "students", "unpacked")

_SETTINGS = (".json", ".toml")
_PICKLES = (".pkl", ".pickle", ".joblib")
_TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_HANDED_IN = (".py", ".java", ".zip", *_TARS)
_STRING = re.compile(r"""(["'])((?:(?!\1)[^\n]){1,300})\1""")
# What is filled in as the bot runs: a part between two strings, a field, or a % format.
_JOINED = re.compile(r"""["']\s*\+[^"'\n]{1,80}\+\s*["']""")
_FIELD = re.compile(r"\{[^{}]*\}|%[-\d.]*[ds]")
_PATTERN = re.compile(r"\w\w[\w *.-]*\.\w+")
"""A name with a gap must have a fixed start and suffix, so that it can't sweep a folder."""


def own_files(
    bot: Path, language: Language, rivals: Collection[Path] = (), *, with_other_bots: bool = False
) -> list[Path]:
    """The bot's file comes first. The search stops once there are more than MOST_FILES.

    `rivals` are the other bots that take part.
    """
    bot = Path(os.path.abspath(bot))  # `resolve` would follow a link to the bot.
    root = language.root_of(bot)
    folders = [folder for folder in bot.parents if folder.is_relative_to(root)]
    takes_data = not is_general(bot.parent)
    wrapped = _wrapped_by(bot, language, rivals)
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
        holds_one = any(is_bot(path, language) for path in paths if path != wrapped)
        holds_one |= any(may_pack_bots(path) for path in paths if path.stem != bot.stem)
        return holds_one or owner_by_name(paths[0], bot, language) not in (None, wrapped)

    while len(own) <= MOST_FILES:
        while unread:
            if (file := unread.pop()).suffix in _PICKLES:
                code |= _words_in(
                    file
                )  # Loading one imports the modules that its classes are from.
                continue
            source = read_source(file)
            code |= set() if file.suffix in _SETTINGS else language.code_named_in(source)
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
                unread += [entry] if entry.suffix in (*_SETTINGS, *_PICKLES) and files else []
    return own


def hand_in_files(folder: Path) -> list[Path]:
    """Its files and folders, without a virtual environment that its author works in."""
    return list(islice(_walk(folder), MOST_FILES + 1))


def require_hand_in(folder: Path, bot: Path) -> None:
    if not Path(os.path.abspath(bot)).is_relative_to(os.path.abspath(folder)):
        raise Refusal(
            f"--hand-in names the folder that holds the bot, and {bot} isn't in {folder}."
        )
    if is_general(folder):
        raise Refusal(
            f"{os.path.abspath(folder)} holds more than a hand-in. Put the files that you hand in"
            " into a folder of their own, and run this there."
        )


def needs_hand_in(folder: Path, bot: Path, language: Language) -> bool:
    """Whether the bot would have fewer files if it were only named."""
    files = {Path(os.path.abspath(path)) for path in hand_in_files(folder) if os.path.isfile(path)}
    return not files <= set(own_files(bot, language))


def unnamed_files(bot: Path, language: Language, own: Collection[Path]) -> list[Path]:
    """The data beside a bot that it would have if its source named it."""
    return [
        entry
        for entry in ([] if is_general(bot.parent) else _entries(bot.parent))
        if entry not in own and os.path.isfile(entry) and entry.suffix.lower() != language.suffix
        if not (_is_foreign(entry) or owner_by_name(entry, bot, language))
    ]


def _wrapped_by(bot: Path, language: Language, rivals: Collection[Path]) -> Path | None:
    """The file that bot.py takes its function from, unless they are two of the bots in a folder.

    Bots that share a folder are named for their authors, or are more than two, or play each other.
    """
    if bot.name != language.usual_file or not language.is_wrapper(read_source(bot)):
        return None
    nearby = hand_in_files(bot.parent)
    if len(nearby) > MOST_FILES or is_general(bot.parent):
        return None
    others = (path for path in nearby if path != bot and is_bot(path, language))
    found = list(islice(others, 2))
    is_playing = {Path(os.path.realpath(path)) for path in found} & set(map(Path.resolve, rivals))
    return found[0] if len(found) == 1 and not is_playing else None


def _words_in(file: Path) -> set[str]:
    with suppress(OSError), file.open("rb") as opened:
        return set(map(bytes.decode, re.findall(rb"[A-Za-z_]\w+", opened.read(SOURCE_BYTES))))
    return set()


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
    return os.path.isdir(path) and (path.resolve() in places or is_general(path))


def is_bot(path: Path, language: Language) -> bool:
    is_source = path.suffix.lower() == language.suffix
    return is_source and language.defines_bot(path.name, read_source(path))


def may_pack_bots(path: Path) -> bool:
    """Whether it could be the download that a class was unpacked from."""
    if path.suffix.lower() == ".zip" and os.path.isfile(path):
        with suppress(OSError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return any(name.lower().endswith(_HANDED_IN) for name in archive.namelist())
    return path.name.lower().endswith(_TARS)  # To list a tar, it would have to be unpacked.


def owner_by_name(entry: Path, bot: Path, language: Language) -> Path | None:
    """Beside the bot bob.py, `bob_book.txt` is Bob's, unless this bot's name fits it better."""
    starts = [entry.name[: gap.start()] for gap in re.finditer(r"[-_. ]|$", entry.name)]
    for start in reversed(starts):
        if start == bot.stem:
            break
        if is_bot(other := entry.parent / f"{start}{language.suffix}", language):
            return other
    return None


def is_general(folder: Path) -> bool:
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
    is_pythons = entry.name == "__pycache__" or os.path.exists(entry / "pyvenv.cfg")
    return entry.name.startswith(".") or is_pythons or os.path.islink(entry)


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(entry for entry in folder.iterdir() if not _is_hidden(entry))
    return []


def _walk(folder: Path) -> Iterator[Path]:
    for entry in _entries(folder):
        yield entry
        yield from _walk(entry)
