"""From what a teacher has downloaded to a list of students, each with a folder and a bot."""

import hashlib
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import ZipFile

from core.arena.entrants import Entrant
from core.bots.language import Language
from core.files.text import decoded
from core.marking.finding import (
    ByGame,
    FoundBot,
    SourceFile,
    TeachersCode,
    chosen,
    sources_in,
    why_no_bot,
)
from core.marking.folder import holds_results
from core.marking.roster import HandIn, Platform, hand_ins
from core.marking.unpacking import BAD_ZIP, Decode, Unpacker, in_folder, in_zip
from core.model.game import BadOption, Refusal
from core.model.players import Bot
from core.model.text import quoted

MOST_STUDENTS = 2000
CLASS_GIGABYTES = 4

_SLUG_LENGTH = 40


@dataclass(frozen=True)
class Student:
    name: str
    id: str | None
    late: bool
    label: str
    """The name, made unique."""
    folder: Path
    """Holds the hand-in."""
    digest: str
    bot: Path | None
    """Within the folder."""
    problem: str
    """Why there is no bot."""
    notes: tuple[str, ...]
    platform: Platform | None = None
    return_as: str | None = None
    """The path in a zip by which the platform knows the student's page."""
    similar: tuple[str, ...] = ()
    """The labels of those whose hand-ins are like this one. For the teacher alone."""

    @property
    def slug(self) -> str:
        """Names the student's page and folders."""
        return self.folder.name

    @cached_property
    def entrant(self) -> Entrant:
        assert self.bot
        bot = Bot(self.folder / self.bot, author=self.label)
        return Entrant(self.label, bot, self.digest, self.folder)


@dataclass(frozen=True)
class Download:
    """A class's hand-ins, and what the teacher says of how to read them."""

    path: Path
    bot_names: Sequence[str] = ()
    """Each is `FILE` or `STUDENT=FILE`, and overrules the choice of a bot."""
    decode: Decode = decoded
    only: HandIn | None = None
    """One student's own files, which are taken in place of a class at `path`."""


def read_class(
    download: Download,
    folder: Path,
    languages: Sequence[Language],
    taken: Collection[str] = (),
    other_games: ByGame | None = None,
    teachers: TeachersCode | None = None,
) -> tuple[list[Student], list[str]]:
    """Unpacks into `folder`. Also returns the files that are nobody's. No label is in `taken`."""
    source, bot_names = download.path, download.bot_names
    suffixes = [language.suffix for language in languages]
    unpackers, size, copies = [], 0, Counter[int]()
    with _hand_ins(download, languages) as (found, strays):
        if not found:
            raise Refusal(f"{source} holds no hand-ins. Each is a folder, a zip or a bot's file.")
        if len(found) > MOST_STUDENTS:
            raise Refusal(f"A class can have {MOST_STUDENTS:,} students, not {len(found):,}.")
        slugs = unique([slug(f"{each.name} {each.id or ''}") for each in found], "-")
        for hand_in, name in zip(found, slugs, strict=True):
            shutil.rmtree(folder / name, ignore_errors=True)
            unpacker = Unpacker(folder / name, suffixes)
            unpacker.unpack(hand_in.entries)
            unpackers.append(unpacker)
            sources = sources_in(unpacker.folder, unpacker.written, languages)
            copies.update({source.identity for source in sources})
            if (size := size + unpacker.size) > CLASS_GIGABYTES << 30:
                raise Refusal(f"{source} unpacks to over {CLASS_GIGABYTES} GB. Mark it in parts.")
    students, unused = [], set(bot_names)
    for hand_in, label, unpacker in zip(found, _labels(found, taken), unpackers, strict=True):
        sources = sources_in(unpacker.folder, unpacker.written, languages)
        matches = {name: _named_by(name, (label, hand_in.id), sources) for name in bot_names}
        unused -= {name for name, files in matches.items() if files}
        for_this_student_first = sorted(matches, key=lambda name: "=" not in name)
        named = next(filter(None, map(matches.get, for_this_student_first)), [])
        if (bots := [source for source in sources if source.is_bot]) or named:
            finding = chosen(bots, copies, named, teachers or TeachersCode())
        else:
            finding = why_no_bot(sources, unpacker.seen, languages, other_games or {})
        students.append(_student(hand_in, label, unpacker, finding))
    if unused:
        raise BadOption(f"--bot {quoted(min(unused))} names no student's source file.")
    return students, strays


def _named_by(
    name: str, student: Collection[str | None], sources: list[SourceFile]
) -> list[SourceFile]:
    who, _, file = name.rpartition("=")
    if not file or (who and who not in student):
        return []
    ending = Path(file).parts
    whole_path = [source for source in sources if source.path.parts == ending]
    return whole_path or [it for it in sources if it.path.parts[-len(ending) :] == ending]


def slug(text: str) -> str:
    """For the name of a file."""
    short = text if len(text) <= _SLUG_LENGTH else f"{text[:28]} {text[-11:]}"
    return re.sub(r"[\s!-/:-@\[-`{-~]+", "-", short).strip("-").lower() or "student"


def unique(names: Sequence[str], joint: str, taken: Collection[str] = ()) -> list[str]:
    """A name that has come up before gets a number."""
    used, found = set(taken), []
    for name in names:
        numbered = (f"{name}{joint}{number}" for number in range(2, len(used) + 3))
        found.append(next(each for each in numbered if each not in used) if name in used else name)
        used.add(found[-1])
    return found


@contextmanager
def _hand_ins(
    download: Download, languages: Sequence[Language]
) -> Iterator[tuple[list[HandIn], list[str]]]:
    source, decode = download.path, download.decode
    if download.only:
        yield [download.only], []
        return
    if source.is_dir():
        yield hand_ins(in_folder(source, holds_results, decode), languages)
        return
    try:
        archive = ZipFile(source)
    except BAD_ZIP as error:
        raise Refusal(f"{source} is not a folder or a zip, or it is damaged.") from error
    with archive:
        yield hand_ins(in_zip(archive, decode), languages)


def _labels(found: Sequence[HandIn], taken: Collection[str]) -> list[str]:
    names = Counter(each.name for each in found)
    labels = [
        f"{each.name} ({each.id})" if each.id and names[each.name] > 1 else each.name
        for each in found
    ]
    return unique(labels, " #", taken)


def _student(hand_in: HandIn, label: str, unpacker: Unpacker, finding: FoundBot) -> Student:
    bot, words, is_usual = finding
    notes, problem, digest = unpacker.omissions, "", unpacker.digest
    if bot is None:
        # What was left out is likely to be the bot.
        notes, problem = [], " ".join(unpacker.omissions)
        problem = f"{problem} {words}".strip() if unpacker.written or not problem else problem
    elif words:
        notes.append(words)
    if bot and not is_usual:  # The same files are another program with another of them as the bot.
        digest = hashlib.sha256(f"{digest} {bot.as_posix()}".encode()).hexdigest()
    who = hand_in.name, hand_in.id, hand_in.late, label
    origin = hand_in.platform, hand_in.return_as
    return Student(*who, unpacker.folder, digest, bot, problem, tuple(notes), *origin)
