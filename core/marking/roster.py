"""Works out whose each file is, from the names that Moodle, Canvas or a teacher gave them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from core.marking.entries import FOLDER, Entry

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
    notes: list[str] = field(default_factory=list)


def hand_ins(
    entries: Iterable[Entry], suffixes: Collection[str], could_be_bot: Callable[[Entry], bool]
) -> tuple[list[HandIn], list[str]]:
    """Also returns the files that are nobody's. A loose one with one of `suffixes` is a student."""
    tops = _by_top(entries)
    while len(tops) == 1 and (inner := _class_inside(tops, could_be_bot)):
        tops = inner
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


def natural(text: str) -> list[str]:
    """Sorts Student 2 before Student 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text.lower())]


def _by_top(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    tops = defaultdict(list)
    for entry in entries:
        if entry.parts != (FOLDER,):
            tops[entry.parts[0]].append(entry)
    return tops


def _within(entries: Iterable[Entry]) -> list[Entry]:
    return [entry.at(*entry.parts[1:]) for entry in entries if len(entry.parts) > 1]


def _class_inside(
    tops: dict[str, list[Entry]], could_be_bot: Callable[[Entry], bool]
) -> dict[str, list[Entry]]:
    """A lone folder is either wrapped around the class, or the only student's."""
    ((top, entries),) = tops.items()
    if _is_from_a_platform(top):
        return {}
    inner = _by_top(_within(entries))
    if len(inner) == 1 and _class_inside(inner, could_be_bot):
        return inner
    with_bots = (name for name, own in inner.items() if any(map(could_be_bot, own)))
    is_class = any(map(_is_from_a_platform, inner)) or len(list(islice(with_bots, 2))) == 2
    return inner if is_class else {}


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
            hand_in.notes.append(f"Took {uploaded}, as a later try than {file}.")
    hand_in.entries += [entry.at(*filter(None, [file]), *entry.parts[1:]) for entry in entries]
