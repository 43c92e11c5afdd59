"""Finds the bot among a student's files, or says what to hand in instead."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from core.bots.language import Language, read_source
from core.model.text import listed

_NAMED_AT_MOST = 4
_SET_ASIDE = re.compile(r"(?<![a-z])(old|backup|copy|tests?|examples?|samples?|template)(?![a-z])")
_FINAL = re.compile(r"(?<![a-z])final(?![a-z])")
_UPLOAD_NUMBER = re.compile(r"-(\d{1,2})(?=\.\w+$)")
_ADVICE = {
    (".rar", ".7z", ".gz", ".alz", ".egg"): "is not a zip: hand in a .zip",
    (".class", ".jar", ".pyc", ".exe"): "is compiled: hand in its source",
    (".ipynb",): "is a notebook: save its code as a .py file",
    (".py.txt", ".java.txt"): "ends in .txt: rename it",
}


ByGame = Mapping[str, Sequence[Language]]


class FoundBot(NamedTuple):
    bot: Path | None
    words: str = ""
    """Why there is no bot, or which of several was taken."""
    is_usual: bool = True
    """Whether the files' names alone lead to this bot."""


class TeachersCode(NamedTuple):
    """The texts of bots that a student may have been given."""

    starters: Collection[str] = ()
    opponents: Collection[str] = ()


class SourceFile(NamedTuple):
    path: Path
    """Within the hand-in."""
    language: Language
    text: str

    @property
    def is_bot(self) -> bool:
        return self.language.defines_bot(self.path.name, self.text)

    @property
    def identity(self) -> int:
        """The same for two copies of a file, whatever an editor did to its white space."""
        return hash((first_name_of(self.path.name), "".join(self.text.split())))

    def is_among(self, texts: Collection[str]) -> bool:
        return self.text.split() in (text.split() for text in texts)


def first_name_of(file_name: str) -> str:
    """Without the number that Canvas adds to a name which it has seen before."""
    return _UPLOAD_NUMBER.sub("", file_name)


def natural(text: str) -> list[str]:
    """Sorts Student 2 before Student 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text.lower())]


def sources_in(
    folder: Path, paths: Sequence[Path], languages: Sequence[Language]
) -> list[SourceFile]:
    return [
        SourceFile(path, language, read_source(folder / path))
        for language in languages
        for path in sorted(paths)
        if path.suffix.lower() == language.suffix
    ]


def chosen(
    bots: Sequence[SourceFile],
    copies: Counter[int],
    named: Sequence[SourceFile],
    teachers: TeachersCode,
) -> FoundBot:
    """`copies` counts each identity in the class: a file that many hand in is the teacher's too.

    Between equals it takes the last by name, since bot_v2 comes after bot_v1.
    """

    def by_name(bot: SourceFile) -> tuple[bool, bool, int]:
        is_set_aside = bool(_SET_ASIDE.search(str(bot.path).lower()))
        return is_set_aside, bot.path.name != bot.language.usual_file, len(bot.path.parts)

    def by_all(entry: SourceFile) -> tuple[object, ...]:
        bot = _wrapped_by(entry, bots) or entry
        is_set_aside, is_final = by_name(bot)[0], bool(_FINAL.search(bot.path.stem.lower()))
        is_replaced = any(_is_later_upload(other.path, bot.path) for other in bots)
        is_given = bot.is_among(teachers.opponents), bot.is_among(teachers.starters)
        commonness = *is_given, copies[bot.identity]
        return _is_stub(bot.text), is_set_aside, is_replaced, commonness, not is_final

    ordered = sorted(bots, key=lambda bot: natural(str(bot.path)), reverse=True)
    ordered.sort(key=by_name)
    best = min(named or ordered, key=by_all)
    others = [bot.path for bot in ordered if bot != best]
    name = _named([best.path])
    words = [f"Took {name} as the bot, and not {_named(others, 'or')}."] if others else []
    if best.is_among(teachers.starters):
        words.append(f"{name} is the starter, unchanged.")
    elif best.is_among(teachers.opponents):
        words.append(f"{name} is the same as an opponent.")
    return FoundBot(best.path, " ".join(words), ordered[:1] == [best])


def _wrapped_by(wrapper: SourceFile, bots: Sequence[SourceFile]) -> SourceFile | None:
    """A file that only imports the function is judged by the file that defines it."""
    language = wrapper.language
    names = language.code_named_in(wrapper.text) if language.is_wrapper(wrapper.text) else set()
    return next((bot for bot in bots if bot != wrapper and bot.path.stem in names), None)


def _is_later_upload(one: Path, other: Path) -> bool:
    first, second = (path.with_name(first_name_of(path.name)) for path in (one, other))
    return first == second and natural(one.stem) > natural(other.stem)


def _is_stub(source: str) -> bool:
    """Whether it is Python whose functions all have yet to be written."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        functions = [it for it in ast.walk(ast.parse(source)) if isinstance(it, ast.FunctionDef)]
        return bool(functions) and all(
            _is_placeholder(it) for each in functions for it in each.body
        )
    return False


def _is_placeholder(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Return | ast.Expr):
        return statement.value is None or isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Pass | ast.Raise)


def why_no_bot(
    sources: Sequence[SourceFile],
    seen: Sequence[PurePath],
    languages: Sequence[Language],
    other_games: ByGame,
) -> FoundBot:
    for path, language, text in sources:
        if instead := _game_of(path, text, other_games) or language.near_miss(text):
            return FoundBot(
                None, f"No file defines {language.signature}. {_named([path])} {instead}."
            )
    if sources:
        language, paths = sources[0][1], [path for path, _, _ in sources]
        return FoundBot(None, f"No file defines {language.signature}. Looked in {_named(paths)}.")
    return FoundBot(None, _without_sources(seen, languages))


def _game_of(path: Path, source: str, games: ByGame) -> str:
    """Notices a bot for another game, which may mean that the teacher forgot `--game`."""
    for game, languages in games.items():
        for language in languages:
            if path.suffix.lower() == language.suffix and language.defines_bot(path.name, source):
                return f"is a bot for {game.title()}"
    return ""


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
