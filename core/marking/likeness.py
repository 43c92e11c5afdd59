"""Finds hand-ins that are alike, whatever their names, comments, layout or order of functions.

A source becomes tokens, and each run of RUN tokens a fingerprint. Within a run, a name counts only
as the distance back to its last use, as in Baker's parameterized matching: `a = a + b` matches
`x = x + y`, but not `x = y + z`. Two hand-ins are alike if they share enough fingerprints that
aren't the starter's.
"""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Keyword, Name, Number, Operator, Punctuation

from core.bots.language import Language, read_source
from core.bots.own_files import own_files
from core.marking.finding import SourceFile, sources_in
from core.marking.students import Student

RUN = 16
ALIKE = ((60, 0.7), (110, 0.4), (400, 0.0))
"""So many shared fingerprints are enough, if they are such a share of the shorter program's.

A line has about seven. Short solutions are often alike by chance, and long ones in a few parts.
"""
MOST_CHARACTERS = 200_000
"""Of one hand-in's source."""

_FEWEST = ALIKE[0][0]
_IDLE = {*"(){},:;", "final", "static", "public", "private", "protected"}
"""Tokens that can come and go without a change to what the program does."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_GAP = 3
"""Passages that are at most this many lines apart, on both sides, are shown as one."""

Fingerprints = NDArray[np.uint64]


class Excerpt(NamedTuple):
    source: SourceFile
    first: int
    last: int

    @property
    def lines(self) -> list[tuple[int, str]]:
        return list(enumerate(self.source.text.split("\n")[self.first - 1 : self.last], self.first))


class _Runs(NamedTuple):
    prints: Fingerprints
    verbatim: Fingerprints
    """Of the same runs, with their names."""
    lines: NDArray[np.int32]
    """Of each token."""


class Fingerprinted:
    """Source files, with a fingerprint for the run that starts at each token."""

    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self.sources = sources
        parts = [_fingerprints(source) for source in sources]
        none = np.zeros(0, np.uint64)
        self.prints = np.concatenate([none, *(part.prints for part in parts)])
        self.verbatim = np.concatenate([none, *(part.verbatim for part in parts)])
        self._lines = [part.lines for part in parts]
        self._starts = np.cumsum([0, *(len(part.prints) for part in parts)])

    def excerpt(self, at: int) -> Excerpt:
        file = int(np.searchsorted(self._starts, at, "right")) - 1
        lines, start = self._lines[file], at - self._starts[file]
        return Excerpt(self.sources[file], int(lines[start]), int(lines[start + RUN - 1]))


class Overlap(NamedTuple):
    one: int
    other: int
    share: float
    """Of the fingerprints in the shorter that aren't the starter's."""


@dataclass(frozen=True)
class ClassLikeness:
    programs: Sequence[Fingerprinted]
    own: Sequence[Fingerprints]
    """For each program, its distinct fingerprints without the starter's."""
    overlaps: Sequence[Overlap]
    """The most alike first."""
    unchanged: Sequence[Sequence[int]]
    """Groups of equal programs that are only what the class shares: a starter that we don't have,
    or the original of many copies."""

    def passages(self, overlap: Overlap) -> list[tuple[Excerpt, Excerpt]]:
        """The matching lines, in the order of the first program."""
        one, other = self.programs[overlap.one], self.programs[overlap.other]
        shared = np.intersect1d(self.own[overlap.one], self.own[overlap.other])
        places = defaultdict(list)
        for at in np.flatnonzero(np.isin(other.prints, shared)).tolist():
            places[other.prints[at]].append(at)
        found: list[tuple[Excerpt, Excerpt]] = []
        there = 0
        for at in np.flatnonzero(np.isin(one.prints, shared)).tolist():
            # Code that repeats matches in several places. The next one keeps a passage whole.
            choices = places[one.prints[at]]
            there = choices[bisect_right(choices, there) % len(choices)]
            pair = one.excerpt(at), other.excerpt(there)
            if found and all(map(_continues, found[-1], pair)):
                left, right = found.pop()
                pair = left._replace(last=pair[0].last), right._replace(last=pair[1].last)
            found.append(pair)
        return found


def compare(
    programs: Sequence[Sequence[SourceFile]], starter: Sequence[SourceFile]
) -> ClassLikeness:
    """Each program is its source files, the main one first."""
    marked = [Fingerprinted(sources) for sources in programs]
    equal = defaultdict(list)
    for at, each in enumerate(marked):
        equal[np.unique(each.prints).tobytes()].append(at)
    # Equal programs count once, or enough copies of one would pass for the starter.
    distinct = [marked[group[0]] for group in equal.values()]
    known = np.unique(Fingerprinted(starter).prints)
    given = np.unique(np.concatenate([known, *_widely_shared(distinct)]))
    own = [np.unique(each.prints[~_within(given, each.prints)]) for each in marked]
    overlaps = sorted(_overlaps(own), key=lambda overlap: -overlap.share)
    unchanged = [
        [one, *others]
        for one, *others in equal.values()
        if others and len(own[one]) < _FEWEST <= len(np.setdiff1d(marked[one].prints, known))
    ]
    return ClassLikeness(marked, own, overlaps, unchanged)


def compare_class(
    students: Sequence[Student], languages: Sequence[Language], starter: Iterable[Path]
) -> ClassLikeness:
    """The starter is the files named, and those that they use."""
    given = [
        SourceFile(path, language, read_source(path))
        for file in starter
        for language in languages
        if file.suffix.lower() == language.suffix
        for path in own_files(file, language)
        if path.suffix.lower() == language.suffix
    ]
    return compare([_program_of(student, languages) for student in students], given)


def _program_of(student: Student, languages: Sequence[Language]) -> list[SourceFile]:
    """The bot and what it uses, as other files are often tests that the teacher gave out."""
    paths = [path.relative_to(student.folder) for path in student.folder.rglob("*")]
    unused = sources_in(student.folder, paths, languages)
    used = [source for source in unused if source.path == student.bot or not student.bot]
    for source in used:
        unused = [each for each in unused if each not in used]
        names = source.language.code_named_in(source.text) if unused else set()
        used += [each for each in unused if each.path.stem in names]
    program, room = [], MOST_CHARACTERS
    for source in used:
        program.append(source._replace(text=source.text[:room]))
        room -= len(program[-1].text)
    return program


def _widely_shared(programs: Sequence[Fingerprinted]) -> Iterator[Fingerprints]:
    """Runs that too many have for a ring of copiers, and so are an idiom or the teacher's.

    A starter keeps its names, so fewer are enough if those are the same too.
    """
    by_language = defaultdict(list)
    for each in programs:
        if each.sources:
            by_language[each.sources[0].language.name].append(each)
    writers = sum(map(len, by_language.values()))
    for group in by_language.values():
        largest_ring = 10 + len(group) // 10
        yield _held_by_over(largest_ring, [each.prints for each in group])
        most = 2 if writers == 3 else max(3, min(len(group) // 2, largest_ring))
        unchanged = _held_by_over(most, [each.verbatim for each in group])
        yield from (each.prints[_within(unchanged, each.verbatim)] for each in group)


def _held_by_over(most: int, programs: Sequence[Fingerprints]) -> Fingerprints:
    prints, counts = np.unique(np.concatenate([*map(np.unique, programs)]), return_counts=True)
    return prints[counts > most]


def _within(ordered: Fingerprints, prints: Fingerprints) -> NDArray[np.bool_]:
    return np.searchsorted(ordered, prints, "left") < np.searchsorted(ordered, prints, "right")


def _overlaps(own: Sequence[Fingerprints]) -> Iterator[Overlap]:
    """Looks each fingerprint up in one index, so that pairs that share nothing cost nothing."""
    sizes = np.array([len(prints) for prints in own])
    everything = np.concatenate(own)
    order = np.argsort(everything)
    index, owners = everything[order], np.repeat(np.arange(len(own)), sizes)[order]
    for one, prints in enumerate(own):
        starts = np.searchsorted(index, prints, "left")
        lengths = np.searchsorted(index, prints, "right") - starts
        # The ranges of the index from each start, end to end.
        places = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(
            lengths.sum()
        )
        shared = np.bincount(owners[places], minlength=len(own))
        shares = shared / np.minimum(sizes, sizes[one]).clip(1)
        is_alike = np.any([(shared >= count) & (shares >= share) for count, share in ALIKE], axis=0)
        for other in np.flatnonzero(is_alike).tolist():
            if other > one:
                yield Overlap(one, other, float(shares[other]))


def _continues(passage: Excerpt, run: Excerpt) -> bool:
    return run.source is passage.source and passage.first <= run.first <= passage.last + _GAP


def _fingerprints(source: SourceFile) -> _Runs:
    tokens, distances = list(_tokens(source)), []
    last_use: dict[str, int] = {}
    for at, (text, is_name, _) in enumerate(tokens):
        distances.append(at - last_use.get(text, at) if is_name else 0)
        last_use[text] = at
    codes = np.array([zlib.crc32(text.encode()) for text, _, _ in tokens], np.uint64)
    nameless = codes * np.array([not is_name for _, is_name, _ in tokens], np.uint64)
    back = np.array(distances, np.uint64)
    prints = verbatim = np.zeros(max(len(tokens) - RUN + 1, 0), np.uint64)
    for offset in range(RUN):
        window = slice(offset, offset + len(prints))
        # A use before the run's start doesn't count, so a run is the same wherever it is moved.
        prints = _mixed(
            prints + nameless[window] + np.where(back[window] <= offset, back[window], 0)
        )
        verbatim = _mixed(verbatim + codes[window])
    return _Runs(prints, verbatim, np.array([line for _, _, line in tokens], np.int32))


def _mixed(hashes: Fingerprints) -> Fingerprints:
    product: Fingerprints = hashes * _MIXER
    return product ^ (product >> np.uint64(32))


def _tokens(source: SourceFile) -> Iterator[tuple[str, bool, int]]:
    """Each with whether it is a name, and its line. Imports, comments and strings are left out."""
    line, import_line = 1, 0
    for _, kind, text in _lexer(source.language.name).get_tokens_unprocessed(source.text + "\n"):
        if kind in Keyword.Namespace:
            import_line = line
        if line != import_line and text not in _IDLE and kind not in Name.Decorator:
            if kind in Name:
                yield text, True, line
            elif kind in Keyword or kind in Operator or kind in Punctuation or kind in Number:
                yield text.strip(), False, line
        line += text.count("\n")


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language.lower())
