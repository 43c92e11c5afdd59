from pathlib import Path
from random import Random

import pytest

from core.games.omok.spec import OMOK
from core.marking.finding import SourceFile
from core.marking.likeness import compare, compare_class
from core.marking.students import Download, read_class
from tests.support.classroom import bot, write_files
from tests.support.disguises import disguised
from tests.support.programs import EXAMPLES

BOTS = OMOK.programs().bots
WINDOWS, THREATS, JAVA = (
    (EXAMPLES / name).read_text() for name in ("windows.py", "threats.py", "OmokAI.java")
)


def program(text, suffix=".py"):
    return [SourceFile(Path(f"bot{suffix}"), BOTS.language_of(Path(f"bot{suffix}")), text)]


def own_work(seed, lines=20):
    rng = Random(seed)
    sums = (
        f"    a = a {rng.choice('+-*')} {rng.randrange(99)} * b[{rng.randrange(9)}]\n"
        for _ in range(lines)
    )
    return f"\ndef score(a, b):\n{''.join(sums)}"


def pairs(texts, starter=()):
    return {overlap[:2] for overlap in compare([program(it) for it in texts], starter).overlaps}


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize(
    ("text", "suffix"), [(THREATS, ".py"), (JAVA, ".java")], ids=["py", "java"]
)
def test_a_disguised_copy_is_found_in_a_class_of_two_or_three(text, suffix, padded):
    both = [program(text, suffix), program(disguised(text, suffix, 1, padded), suffix)]
    for programs in (both, [*both, program(own_work(0))]):
        assert [overlap[:2] for overlap in compare(programs, []).overlaps] == [(0, 1)]


def test_the_passages_are_the_lines_that_match():
    before, shared = own_work(1, 5), own_work(2, 30)
    comparison = compare([program(shared), program(f"{before}\n\n\n{shared}")], [])
    ((one, other),) = comparison.passages(*comparison.overlaps)
    assert (one.first, one.last, other.first) == (2, 32, 12)
    assert [line for _, line in one.lines] == [line for _, line in other.lines]


def test_a_known_starter_does_not_count_but_what_is_added_to_it_does():
    texts = [THREATS, THREATS, THREATS + own_work(1), THREATS + own_work(2)]
    for two in (texts[:2], texts[2:]):
        assert pairs(two) and not pairs(two, program(THREATS))
    assert pairs([texts[2], disguised(texts[2], ".py")], program(THREATS))


@pytest.mark.parametrize("size", [2, 3, 11])
def test_a_starter_that_the_class_shares_does_not_count(size):
    built_on = [WINDOWS + own_work(it) for it in range(size)]
    assert not pairs([WINDOWS, *built_on])
    programs = [program(it) for it in (WINDOWS, WINDOWS, *built_on)]
    comparison = compare(programs, [])
    assert (comparison.overlaps, comparison.unchanged) == ([], [[0, 1]])
    assert not compare(programs, program(WINDOWS)).unchanged


@pytest.mark.parametrize(("copies", "others"), [(3, 0), (5, 2), (30, 4)])
def test_copies_are_found_however_much_of_the_class_they_are(copies, others):
    texts = [f"# By number {it}\n{WINDOWS}" for it in range(copies)]
    found = pairs([*texts, *map(own_work, range(others))])
    assert found == {(one, other) for other in range(copies) for one in range(other)}


@pytest.mark.parametrize(("renames", "others"), [(False, 6), (True, 2)])
def test_a_ring_is_found_on_top_of_a_starter_that_the_class_shares(renames, others):
    work = own_work(99)
    ring = [WINDOWS + (disguised(work, ".py", seed) if renames else work) for seed in range(6)]
    found = pairs([*ring, *(WINDOWS + own_work(it) for it in range(others))])
    assert found == {(one, other) for other in range(6) for one in range(other)}


@pytest.mark.parametrize("text", [bot(), "", "'''never closed\n\0", "def ("])
def test_a_few_lines_are_never_alike(text):
    assert not pairs([text, text])


def test_helpers_count_but_files_that_the_bot_does_not_use_do_not(tmp_path):
    files = {
        "ada/bot.py": bot(top="from lib.search import score"),
        "ada/lib/search.py": own_work(1),
        "bo/bot.py": bot() + own_work(1),
        "cy/bot.py": bot(),
        "cy/tests.py": own_work(1),
        "di/notes.txt": "",
    }
    download = Download(write_files(tmp_path / "class", files))
    students, _ = read_class(download, tmp_path / "unpacked", BOTS.languages)
    assert [it[:2] for it in compare_class(students, BOTS.languages, []).overlaps] == [(0, 1)]


def test_the_helpers_of_the_teachers_starter_do_not_count(tmp_path):
    given = {"bot.py": bot(top="import board"), "board.py": own_work(1)}
    files = {f"{name}/{file}": text for name in ("ada", "bo") for file, text in given.items()}
    download = Download(write_files(tmp_path / "class", files))
    students, _ = read_class(download, tmp_path / "unpacked", BOTS.languages)
    starter = write_files(tmp_path / "homework", given) / "bot.py"
    assert compare_class(students, BOTS.languages, []).overlaps
    assert not compare_class(students, BOTS.languages, [starter]).overlaps
