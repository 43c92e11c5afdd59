"""Finds the bot among a student's files, or says what to hand in instead."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from core.bots.language import Language
from core.files.text import decoded
from core.model.text import listed

SOURCE_BYTES = 1 << 20
"""So much of a file is looked at."""

_NAMED_AT_MOST = 4
_SET_ASIDE = re.compile(r"(?<![a-z])(old|backup|copy|tests?|examples?|samples?|template)(?![a-z])")
_ADVICE = {
    (".rar", ".7z", ".gz", ".tgz", ".tar", ".alz", ".egg"): "is not a zip: hand in a .zip",
    (".class", ".jar", ".pyc", ".exe"): "is compiled: hand in its source",
    (".ipynb",): "is a notebook: save its code as a .py file",
    (".py.txt", ".java.txt"): "ends in .txt: rename it",
}


ByGame = Mapping[str, Sequence[Language]]


class Finding(NamedTuple):
    bot: Path | None
    words: str = ""
    """Why there is none, or which of several it is."""


def source_text(data: bytes) -> str:
    return decoded(data[:SOURCE_BYTES])


def natural(text: str) -> list[str]:
    """Sorts Student 2 before Student 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text.lower())]


def find_bot(
    folder: Path,
    written: Sequence[Path],
    seen: Sequence[PurePath],
    languages: Sequence[Language],
    other_games: ByGame,
) -> Finding:
    """Of the files that were `seen`, those that were `written` are in `folder`."""
    sources = [
        (path, language, source_text((folder / path).read_bytes()))
        for language in languages
        for path in sorted(written)
        if path.suffix.lower() == language.suffix
    ]
    bots = [path for path, language, text in sources if language.defines_bot(path.name, text)]
    if bots:
        return _choice(bots, [language.usual_file for language in languages])
    for path, language, text in sources:
        if instead := _game_of(path, text, other_games) or language.near_miss(text):
            return Finding(
                None, f"No file defines {language.signature}. {_named([path])} {instead}."
            )
    if sources:
        language, paths = sources[0][1], [path for path, _, _ in sources]
        return Finding(None, f"No file defines {language.signature}. Looked in {_named(paths)}.")
    return Finding(None, _without_sources(seen, languages))


def _game_of(path: Path, source: str, games: ByGame) -> str:
    """As when the teacher forgets `--game`. Renaming the function would be no remedy."""
    for game, languages in games.items():
        for language in languages:
            if path.suffix.lower() == language.suffix and language.defines_bot(path.name, source):
                return f"is a bot for {game.title()}"
    return ""


def _choice(bots: list[Path], usual: list[str]) -> Finding:
    """Between equals, the last by name: bot_v2 comes after bot_v1."""

    def doubts(path: Path) -> tuple[bool, bool, int]:
        return bool(_SET_ASIDE.search(str(path).lower())), path.name not in usual, len(path.parts)

    by_name = sorted(bots, key=lambda path: natural(str(path)), reverse=True)
    best, *others = sorted(by_name, key=doubts)
    if not others:
        return Finding(best)
    return Finding(best, f"Took {_named([best])} as the bot, and not {_named(others, 'or')}.")


def _without_sources(seen: Sequence[PurePath], languages: Sequence[Language]) -> str:
    wanted = listed((language.suffix for language in languages), "or")
    for endings, advice in _ADVICE.items():
        if paths := [path for path in seen if path.name.lower().endswith(endings)]:
            return f"There is no {wanted} file. {_named(paths[:1])} {advice}."
    if not seen:
        return f"There are no files. Hand in your bot as a {wanted} file."
    return f"There is only {_named(seen)}. Hand in your bot as a {wanted} file."


def _named(paths: Sequence[PurePath], joint: str = "and") -> str:
    names = [path.as_posix() for path in paths[:_NAMED_AT_MOST]]
    more = [f"{len(paths) - len(names):,} more"] if len(paths) > len(names) else []
    return listed([*names, *more], joint)
