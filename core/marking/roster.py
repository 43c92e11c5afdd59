"""Works out whose each file is, from the names that Moodle, Canvas or a teacher gave them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from core.bots.language import Language
from core.marking.entries import FOLDER, Entry, Unreadable
from core.marking.finding import SOURCE_BYTES, natural, source_text

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>(?i:LATE)_)?(?P<id>\d+)_(\d+_|(?=(text|link)\.html))(?P<file>.+)"
)
_TRY = re.compile(r"-(\d{1,2})(?=\.\w+$)")


@dataclass
class HandIn:
    name: str
    id: str | None
    late: bool = False
    entries: list[Entry] = field(default_factory=list)
    """By their paths within the hand-in."""
    retried: dict[str, str] = field(default_factory=dict)
    """For each file that came more than once, the name of its last try."""

    @property
    def notes(self) -> list[str]:
        return [f"Took {last}, the last try at {file}." for file, last in self.retried.items()]


def hand_ins(
    entries: Iterable[Entry], languages: Sequence[Language]
) -> tuple[list[HandIn], list[str]]:
    """Also returns the files that are nobody's. A loose source file or zip is a student."""
    suffixes = [".zip", *(language.suffix for language in languages)]
    tops = _by_top(entries)
    if len(tops) == 1:
        tops = _class_inside(tops, languages) or tops
    found: dict[tuple[str, str | None], HandIn] = {}
    loose = []
    for top in sorted(tops, key=_try_number):
        if named := _MOODLE.fullmatch(top) or _CANVAS.fullmatch(top):
            key = " ".join(named["name"].split()), named["id"]
            _add_upload(found.setdefault(key, HandIn(*key)), named, tops[top])
        elif len(tops[top][0].parts) > 1 and top != "..":
            found.setdefault((top, None), HandIn(top, None)).entries += _within(tops[top])
        else:
            loose += tops[top]
    strays = []
    for entry in sorted(loose, key=lambda entry: entry.suffix not in suffixes):
        key = entry.path.stem, None
        if len(entry.parts) == 1 and (entry.suffix in suffixes or key in found):
            found.setdefault(key, HandIn(*key)).entries.append(entry)
        else:
            strays.append(str(entry.path))
    return sorted(found.values(), key=lambda each: natural(f"{each.name} {each.id}")), strays


def _by_top(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    tops = defaultdict(list)
    for entry in entries:
        if entry.parts != (FOLDER,):
            tops[entry.parts[0]].append(entry)
    return tops


def _within(entries: Iterable[Entry]) -> list[Entry]:
    return [entry.at(*entry.parts[1:]) for entry in entries if len(entry.parts) > 1]


def _class_inside(
    tops: dict[str, list[Entry]], languages: Sequence[Language]
) -> dict[str, list[Entry]]:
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


def _may_hold_bot(entry: Entry, languages: Sequence[Language]) -> bool:
    for language in languages:
        if entry.suffix == language.suffix and entry.size <= SOURCE_BYTES:
            with suppress(Unreadable):
                return language.defines_bot(entry.path.name, source_text(entry.read()))
    return entry.suffix == ".zip"


def _is_from_a_platform(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _try_number(name: str) -> int:
    return int(found[1]) if (found := _TRY.search(name)) else 0


def _add_upload(hand_in: HandIn, named: re.Match[str], entries: list[Entry]) -> None:
    """Uploads come in the order of their tries. Canvas numbers a name that it has seen before."""
    file = named["file"] or ""
    if named.re is _CANVAS:
        hand_in.late |= bool(named["late"])
        uploaded, file = file, _TRY.sub("", file)
        if earlier := [each for each in hand_in.entries if each.path == PurePosixPath(file)]:
            hand_in.entries.remove(earlier[0])
            hand_in.retried[file] = uploaded
    hand_in.entries += [entry.at(*filter(None, [file]), *entry.parts[1:]) for entry in entries]
