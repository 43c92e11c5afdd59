"""Large trees, transpositions and merging, against plain Python that shares no code with them."""

import lzma
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from core.catalog import GAMES
from core.games.omok.book import Book, on_taken_points
from core.games.omok.merge import merged
from core.games.omok.rules import Omok
from core.model.game import BadRecord, Refusal
from core.model.packed import PackedTree
from core.model.record import Record
from core.model.tree import LARGE, Node
from core.storage.documents import Kind, encode
from core.storage.store import HOME, Slot, Store
from core.study.search import in_comments, next_hit
from core.study.study import Study, empty_board
from tests.support.saved import only_game, read, written

HEADER = b"\xffRenLib\xff\x03\x00" + b"\xff" * 10
NEAR = [f"{row},{col}" for row in (7, 8, 9) for col in (7, 8, 9)]
RENJU = empty_board(Omok(rule="renju"))


def random_tree(rng, depth=5, taken=(), move="", *, legal=True):
    free = [point for point in NEAR if point not in taken or not legal]
    moves = rng.sample(free, rng.randint(not taken, 3)) if depth else []
    children = tuple(random_tree(rng, depth - 1, (*taken, m), m, legal=legal) for m in moves)
    labels = {point: rng.choice("ab雪") for point in rng.sample(free, rng.choice([0, 0, 1, 2]))}
    comment = f"note {rng.randrange(1000)}" if rng.random() < 0.2 else ""
    return Node(move, comment, labels, {}, children)


def lines(node, route=(), moves=()):
    yield route, moves, node
    for step, child in enumerate(node.children):
        yield from lines(child, (*route, step), (*moves, child.move))


def images(moves):
    """The line, turned by quarters and mirrored."""
    points = [tuple(map(int, move.split(","))) for move in moves]
    for _ in range(4):
        points = [(col, 16 - row) for row, col in points]
        yield points
        yield [(row, 16 - col) for row, col in points]


def shape(moves):
    return min((*sorted(line[::2]), *sorted(line[1::2])) for line in images(moves))


def plainly_read(data):
    """The depth and point of each node of a library that has no texts."""
    found, depth, forks = [], 1, []
    for point, flags in zip(data[20::2], data[21::2], strict=True):
        found.append((depth, f"{point // 16 + 1},{point % 16}"))
        if flags & 0x80:
            forks.append(depth)
        depth = (forks.pop() if forks else 0) if flags & 0x40 else depth + 1
    return found


@pytest.fixture(scope="module")
def large():
    """After h8, every pair of 150 points: so some are taken."""
    points = [row * 16 + col for row in range(10) for col in range(1, 16)]
    replies = b"".join(bytes([at, 0x40 if at == points[-1] else 0xC0]) for at in points)
    seconds = (bytes([at, 0 if at == points[-1] else 0x80]) + replies for at in points)
    return HEADER + b"\x78\x00" + b"".join(seconds)


@pytest.mark.parametrize("seed", range(12))
def test_a_packed_tree_is_edited_like_a_plain_one(seed):
    rng = Random(seed)
    plain = random_tree(rng)
    packed = PackedTree.from_compressed(PackedTree.of(plain).compressed).root
    for _ in range(6):
        assert packed == plain == PackedTree.of(packed).root
        assert packed.size == len(list(lines(plain))) - 1
        route = rng.choice(list(lines(plain)))[0]
        edits = [
            lambda tree, at: tree.commented(at, "changed"),
            lambda tree, at: tree.promoted(at)[0],
            lambda tree, at: tree.without(at) if at else tree,
            lambda tree, at: tree.replaced(at, replace(tree.at(at), labels={"7,7": "Z"})),
        ]
        edit = rng.choice(edits)
        plain, packed = edit(plain, route), edit(packed, route)


@pytest.mark.parametrize("seed", range(8))
def test_a_library_keeps_its_illegal_moves_in_every_format(seed):
    tree = random_tree(Random(seed), legal=False)
    repeats = [route for route, moves, _ in lines(tree) if moves and moves[-1] in moves[:-1]]
    packed = PackedTree.of(tree)
    assert [packed.route_to(place) for place in on_taken_points(packed)] == repeats
    data = written(RENJU.with_tree(tree), "lib")
    record = only_game(data)
    assert replace(record.tree, properties={}) == tree
    for by_way_of in ("lib", "sgf", "json"):
        assert written(only_game(written(record, by_way_of)), "lib") == data
    for route in repeats[:3]:
        study = Study.of(record).at(route)
        assert "is already taken" in str(study.fault) and study.route == route
        with pytest.raises(Refusal, match="Step back"):
            study.played(["1,1"])
        assert study.pruned().tree.size < tree.size


def test_a_large_library_is_read_node_for_node_and_written_back_byte_for_byte(large):
    reading = read(large)
    (record,) = reading.records
    assert record.tree.is_packed and record.tree.size > LARGE
    assert [(at, node.move) for at, node in record.tree.preorder()][1:] == plainly_read(large)
    assert "It has 300 moves on taken points" in reading.warnings[0]
    assert written(record, "lib") == large
    edited = Study.of(record).at((0, 149, 148)).commented("Hi").record
    assert written(edited, "lib") == large[:-3] + b"\xc8\bHi\0" + large[-2:]


def test_nodes_may_straddle_the_pieces_that_a_file_is_read_in(monkeypatch):
    data = written(RENJU.with_tree(random_tree(Random(3))), "lib")
    whole = only_game(data)
    for size in (24, 26, 40):
        monkeypatch.setattr("core.games.omok.formats.renlib_nodes._CHUNK", size)
        assert only_game(data) == whole


@pytest.mark.parametrize("is_large", [False, True])
def test_a_damaged_library_is_refused_or_comes_back_as_it_was_read(is_large, monkeypatch):
    if is_large:
        for module in ("renlib", "transcript"):
            monkeypatch.setattr(f"core.games.omok.formats.{module}.LARGE", 1)
    rng, opened = Random(is_large), 0
    for _ in range(150):
        data = bytearray(written(RENJU.with_tree(random_tree(rng, 3)), "lib"))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(20, len(data))
            data[at : at + rng.choice([1, 1, 1, 2])] = rng.randbytes(rng.choice([1, 1, 1, 2]))
        reading = read(bytes(data), encoding="utf-8")
        assert reading.records or reading.errors
        for record in reading.records:
            opened += 1
            again = read(written(record, "lib"), encoding="utf-8").records[0]
            moves = [[moves for _, moves, _ in lines(each.tree)] for each in (record, again)]
            assert moves[0] == moves[1]
            assert only_game(written(record, "json")).tree == record.tree
            assert merged([record, record], print).tree.size <= record.tree.size
            study = Study.of(record).at(rng.choice(list(lines(record.tree)))[0])
            assert all(each.route != study.route for each in Book().transpositions(study))
    assert opened > 50


@pytest.mark.parametrize("seed", range(4))
def test_a_position_is_found_by_any_order_and_in_any_mirror_image(seed):
    rng, book, found = Random(seed), Book(), 0
    study = Study.of(RENJU.with_tree(PackedTree.of(random_tree(rng)).root))
    for _ in range(12):
        _, moves, _ = rng.choice([each for each in lines(study.tree) if each[0]])
        line = [f"{row},{col}" for row, col in rng.choice(list(images(moves)))]
        line[::2] = rng.sample(line[::2], len(line[::2]))
        study = study.at(()).played(line)
        expected = {
            route: node
            for route, there, node in lines(study.tree)
            if shape(there) == shape(line) and route != study.route
            if node.children or node.labels or node.comment
        }
        transpositions = book.transpositions(study)
        assert [each.route for each in transpositions] == sorted(expected)
        for each in transpositions:
            there = study.at(each.route).match.moves
            after = [shape([*there, child.move]) for child in expected[each.route].children]
            assert [shape([*line, move]) for move in each.moves] == after
            found += 1
        if rng.random() < 0.3 and study.depth > 2:
            study = study.pruned()
    assert found


@pytest.mark.parametrize("seed", range(12))
def test_merging_joins_mirror_images_and_loses_no_line_or_comment(seed):
    def notes(*trees):
        found = defaultdict(set)
        for _, moves, node in (each for tree in trees for each in lines(tree)):
            shapes = tuple(shape(moves[:length]) for length in range(len(moves) + 1))
            found[shapes] |= set(node.comment.splitlines())
        return found

    rng = Random(seed)
    trees = [random_tree(rng) for _ in range(3)]
    record = merged([RENJU.with_tree(tree) for tree in trees], pytest.fail)
    expected = notes(*trees)
    for shapes, comments in notes(record.tree).items():
        assert expected.pop(shapes) == comments
    assert not expected and record.tree.size == len(notes(*trees)) - 1
    first = [node.move for node in trees[0].main_line()]
    assert list(record.match.moves[: len(first)]) == first
    assert merged([record, record], pytest.fail).tree == record.tree


def test_merging_turns_labels_and_markup_with_their_line():
    one = only_game("(;B[hh]LB[hg:A];W[hg];B[ig])")
    other = only_game("(;B[hh]LB[hi:B];W[hi];B[ii]LB[jj:C]TR[ii];W[ji])")
    text = written(merged([one, other], pytest.fail), "sgf")
    assert text.endswith(";B[hh]LB[hg:A/B];W[hg];B[ig]TR[ig]LB[jf:C];W[jg])\n")
    with pytest.raises(BadRecord, match="sizes 15 and 20"):
        merged([one, only_game("(;SZ[20];B[hh])")], print)


def test_a_search_visits_each_comment_in_turn():
    tree = random_tree(Random(1))
    routes = [route for route, _, node in lines(tree) if "1" in node.comment and route]
    study = Study.of(RENJU.with_tree(PackedTree.of(replace(tree, comment="")).root)).at(())
    assert len(routes) > 1 and next_hit(study, in_comments("nowhere")) is None
    for number, route in [*enumerate(routes, 1), (1, routes[0])]:
        assert next_hit(study, in_comments("1 NOTE")) == (route, number, len(routes))
        study = study.at(route)


def test_the_store_keeps_a_large_tree_once_and_then_only_the_changes(large, tmp_path):
    def notes(store):
        return store.database.run(lambda db: db.execute("SELECT count(*) FROM notes").fetchone()[0])

    study = Study.of(only_game(large)).at((0, 5, 7)).played(["15,15"]).commented("Mine")
    expected, path = written(study.record, "lib"), tmp_path / "parlour.db"
    slots = [Slot({HOME: None}, kind=Kind.ANALYSIS) for _ in range(2)]
    with closing(Store(GAMES, path)) as store:
        assert [store.save(slot, study.record) for slot in slots] == ["", ""]
        assert notes(store) == 1
        assert len(encode(store.find(HOME, slots[0].id).document)) < 10_000
    size = study.tree.size
    # Damage to the file's header sends it through salvage.
    path.write_bytes(b"damaged" + path.read_bytes()[7:])
    with pytest.MonkeyPatch.context() as patch, closing(Store(GAMES, path)) as store:
        patch.setattr("core.storage.packed_trees._in_memory", {})
        assert "Recovered 2 games" in store.database.news
        store.delete(HOME, slots[0].id)
        (entry,) = store.entries(HOME, kind=None)
        assert (written(entry.open()[0], "lib"), entry.summary.all_moves) == (expected, size)
        (exported,) = store.everything()
        assert written(Record.from_json(exported, GAMES), "lib")[22:] == expected[20:]
        store.delete(HOME, entry.id)
        assert notes(store) == 0


@pytest.mark.parametrize(
    ("name", "moves", "taken"), [("kagetsu", 1_371_455, 427), ("kansei_kosei_labels", 1_819_713, 0)]
)
def test_real_libraries_come_back_byte_for_byte(name, moves, taken, outside_data):
    data = lzma.decompress((outside_data / "data" / "study" / f"{name}.lib.xz").read_bytes())
    record = only_game(data)
    assert (record.tree.size, len(on_taken_points(PackedTree.of(record.tree)))) == (moves, taken)
    assert written(record, "lib") == data
