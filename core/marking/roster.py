"""Works out whose each file is, from the names that Moodle, Canvas or a teacher gave them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from core.bots.language import SOURCE_BYTES, Language
from core.files.text import decoded
from core.marking.finding import first_name_of, natural
from core.marking.unpacking import FOLDER, FileEntry, Unreadable

# Moodle's default group, for students who are in no other, has no number.
_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")
# Canvas writes NAME_[LATE_]ID_ATTACHMENT_FILE, or [LATE_]anon_ID_ATTACHMENT_FILE.
_CANVAS_FILE = r"_((?P<attachment>[1-9]\d*)_|(?=(text|link)\.html))(?P<file>.+)"
_CANVAS_AFTER_NAME = re.compile(r"_(?P<late>(?i:LATE)_)?(?P<id>[1-9]\d*)" + _CANVAS_FILE)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))" + _CANVAS_FILE
)
_DATED = re.compile(r"\D*\d?_20\d\d_\d\d?_")
_FEEDBACK = "feedback.html"

Platform = Literal["Moodle", "Canvas"]


@dataclass
class HandIn:
    name: str
    id: str | None
    late: bool = False
    entries: list[FileEntry] = field(default_factory=list)
    """By their paths within the hand-in."""
    platform: Platform | None = None
    return_as: str | None = None
    """The path in a zip by which the platform knows a page for this hand-in."""


class _Upload(NamedTuple):
    """What the name of a file or folder from Moodle or Canvas says."""

    platform: Platform
    name: str
    id: str | None
    file: str
    late: bool = False
    attachment: str | None = None
    """Canvas's number for the file."""

    def return_as(self, top: str) -> str | None:
        """Neither platform takes a page back without its numbers."""
        if self.platform == "Moodle":
            return self.id and moodle_page(top.removesuffix(self.file))
        # Canvas takes the first two numbers between underscores for the student and the file.
        name = re.sub(r"(^|_)(\d+)(?=_|$)", r"-\2", self.name)
        return self.attachment and f"{name}_{self.id}_{self.attachment}_{_FEEDBACK}"


def moodle_page(folder: str) -> str:
    return f"{folder}/{_FEEDBACK}"


def hand_ins(
    entries: Iterable[FileEntry], languages: Sequence[Language]
) -> tuple[list[HandIn], list[str]]:
    """Also returns the files that are nobody's. A loose source file or archive is a student."""
    suffixes = [language.suffix for language in languages]
    tops = _by_top(entries)
    if len(tops) == 1:
        tops = _class_inside(tops, languages) or tops
    uploads = _from_canvas(tops, languages) | _from_moodle(tops)
    found: dict[tuple[str, str | None], HandIn] = {}
    loose = []
    for top, own in tops.items():
        if upload := uploads.get(top):
            hand_in = found.setdefault((upload.name, upload.id), HandIn(upload.name, upload.id))
            hand_in.late |= upload.late
            hand_in.platform = upload.platform
            hand_in.return_as = hand_in.return_as or upload.return_as(top)
            hand_in.entries += [it.at(*filter(None, [upload.file]), *it.parts[1:]) for it in own]
        elif len(own[0].parts) > 1 and top != "..":
            found.setdefault((top, None), HandIn(top, None)).entries += _within(own)
        else:
            loose += own
    for key in {(each.name, each.id) for each in uploads.values() if each.attachment}:
        found[key].entries = list(_with_first_names(found[key].entries, suffixes))
    owned = [entry for entry in loose if entry.is_archive or entry.suffix in suffixes]
    for entry in (entry for entry in owned if len(entry.parts) == 1):
        found.setdefault((entry.stem, None), HandIn(entry.stem, None))
    strays = []
    for entry in loose:
        if len(entry.parts) == 1 and (entry.stem, None) in found:
            found[entry.stem, None].entries.append(entry)
        else:
            strays.append(str(entry.path))
    return sorted(found.values(), key=lambda each: natural(f"{each.name} {each.id}")), strays


def _by_top(entries: Iterable[FileEntry]) -> dict[str, list[FileEntry]]:
    tops = defaultdict(list)
    for entry in entries:
        if entry.parts != (FOLDER,):
            tops[entry.parts[0]].append(entry)
    return tops


def _within(entries: Iterable[FileEntry]) -> list[FileEntry]:
    return [entry.at(*entry.parts[1:]) for entry in entries if len(entry.parts) > 1]


def _class_inside(
    tops: dict[str, list[FileEntry]], languages: Sequence[Language]
) -> dict[str, list[FileEntry]]:
    """A lone folder is either wrapped around the class, or the only student's."""
    ((top, entries),) = tops.items()
    inner = _by_top(_within(entries))
    if _is_from_a_platform(top) or any(language.usual_file in inner for language in languages):
        return {}
    if any(map(_is_from_a_platform, inner)):
        return inner
    if len(inner) == 1:
        return _class_inside(inner, languages)
    with_bots = (own for own in inner.values() if any(_may_hold_bot(it, languages) for it in own))
    return inner if len(list(islice(with_bots, 2))) == 2 else {}


def _may_hold_bot(entry: FileEntry, languages: Sequence[Language]) -> bool:
    for language in languages:
        if entry.suffix == language.suffix and entry.size <= SOURCE_BYTES:
            with suppress(Unreadable):
                return language.defines_bot(entry.path.name, decoded(entry.read()))
    return entry.is_archive


def _is_from_a_platform(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or any(_canvas_readings(name)))


def _from_moodle(tops: Iterable[str]) -> dict[str, _Upload]:
    return {
        top: _Upload("Moodle", " ".join(found["name"].split()), found["id"], found["file"] or "")
        for top in tops
        if (found := _MOODLE.fullmatch(top))
    }


def _from_canvas(
    tops: Mapping[str, list[FileEntry]], languages: Sequence[Language]
) -> dict[str, _Upload]:
    """A name can have two readings: `group_3_1045_88234_bot.py` may be student 3's or 1045's.

    No two files have the same attachment number, so the reading that gives its student the most
    attachments is taken. Between equals, a number of one or two digits belongs to the name.
    """
    readings = {top: found for top in tops if (found := list(_canvas_readings(top)))}
    attachments = {(it.name, it.id, it.attachment) for each in readings.values() for it in each}
    counts = Counter((name, id_) for name, id_, _ in attachments)
    uploads = {
        top: max(found, key=lambda it: (counts[it.name, it.id], len(it.id or "") > 2))
        for top, found in readings.items()
    }
    if len({upload.name for upload in uploads.values()}) > 1:
        return uploads
    # Bots with different names behind one prefix, as in `hw3_1_207_ada.py`, are a plain class.
    bots = {
        first_name_of(upload.file)
        for top, upload in uploads.items()
        if any(_may_hold_bot(entry, languages) for entry in tops[top])
    }
    has_usual_file = any(language.usual_file in bots for language in languages)
    return uploads if len(bots) < 2 or has_usual_file else {}


def _canvas_readings(name: str) -> Iterator[_Upload]:
    if found := _CANVAS_ANONYMOUS.fullmatch(name):
        readings = [(found["name"], found)]
    elif _DATED.match(name):
        readings = []
    else:
        ends = [at for at, letter in enumerate(name) if at and letter == "_"]
        rests = ((name[:end], _CANVAS_AFTER_NAME.fullmatch(name, end)) for end in ends)
        readings = [(student, rest) for student, rest in rests if rest]
    for student, rest in readings:
        is_late = bool(rest["late"])
        yield _Upload("Canvas", student, rest["id"], rest["file"], is_late, rest["attachment"])


def _with_first_names(entries: Sequence[FileEntry], suffixes: Sequence[str]) -> Iterator[FileEntry]:
    """Canvas calls a second upload of `helper.py` `helper-1.py`, which no import would find.

    It zips only the current files, so two with the same first name both keep the names they have.
    A data file gets both names, as its number may be the student's own.
    """
    firsts = [entry.at(*entry.parts[:-1], first_name_of(entry.parts[-1])) for entry in entries]
    counts = Counter(first.parts for first in firsts)
    for entry, first in zip(entries, firsts, strict=True):
        if first == entry or counts[first.parts] > 1 or len(entry.parts) > 1:
            yield entry
        elif entry.is_archive or entry.suffix in suffixes:
            yield first
        else:
            yield from (entry, first)
