"""Times the search for hand-ins that are alike: `python -m tests.bench.likeness [CLASS...]`.

The hand-ins that are timed are installed modules of 5 to 20 kB, and the baseline is the time that
Pygments takes to read them. Each CLASS is a folder with a folder for each author, whose programs
were written independently. For those it counts false alarms and misses instead.
"""

import sys
import sysconfig
import time
from itertools import islice
from pathlib import Path

from pygments.lexers import get_lexer_by_name

from core.games.omok.spec import OMOK
from core.marking.finding import SourceFile, sources_in
from core.marking.likeness import compare
from tests.support.disguises import disguised

LANGUAGES = OMOK.programs().bots.languages


def timed(count):
    files = sorted(Path(sysconfig.get_path("purelib")).rglob("*.py"))
    files = islice((file for file in files if 5000 < file.stat().st_size < 20_000), count)
    programs = [[SourceFile(file, LANGUAGES[0], file.read_text("utf-8"))] for file in files]
    began = time.process_time()
    for (source,) in programs:
        list(get_lexer_by_name("python").get_tokens_unprocessed(source.text))
    read = time.process_time()
    compare(programs, [])
    taken = time.process_time() - read
    print(f"{len(programs):,} hand-ins: {taken:.1f} s, {taken / (read - began):.1f} times Pygments")


def judged(folder):
    authors = sorted(folder.iterdir())
    programs = [sources_in(it, [Path(f.name) for f in it.iterdir()], LANGUAGES) for it in authors]
    pairs = len(programs) * (len(programs) - 1) // 2
    alarms = compare(programs, []).overlaps
    print(f"{folder.name}: {len(alarms)} of {pairs} pairs are pointed out")
    for one, other, share in alarms:
        print(f"  {authors[one].name} and {authors[other].name}: {share:.0%}")
    for padded in (False, True):
        missed = []
        for at, sources in enumerate(programs):
            copy = [
                it._replace(text=disguised(it.text, it.path.suffix, at, padded)) for it in sources
            ]
            found = {overlap[:2] for overlap in compare([*programs, copy], []).overlaps}
            missed += [] if (at, len(programs)) in found else [authors[at].name]
        kind = "padded" if padded else "disguised"
        print(f"  {len(missed)} of {len(programs)} {kind} copies are missed", *missed)


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        judged(Path(folder))
    for count in () if sys.argv[1:] else (100, 1000):
        timed(count)
