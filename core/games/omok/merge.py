"""Joins games and libraries into one tree.

It goes down a level at a time. Moves from one position are joined if their least Zobrist keys are
equal, which makes them the same move or mirror images. The first keeps its point, and whatever
follows the others is turned to match it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from msgspec import structs

from core.files.format import Warn
from core.games.omok.book import keyed_levels
from core.games.omok.formats.transcript import Transcript, point_of
from core.games.omok.geometry import turned_move
from core.games.omok.rules import Omok
from core.model.game import BadRecord
from core.model.match import Match
from core.model.packed import Entry, Numbers, PackedTree
from core.model.record import Record
from core.model.text import listed
from core.model.tree import UNCHECKED, Node, check_size

_OF_THE_FILE = ("CA", UNCHECKED)
_OF_ONE_GAME = ("DT", "RE", "RU")
_MARKUP = ("AR", "CR", "LN", "MA", "SL", "SQ", "TR")
"""The SGF properties whose values are points."""


class _Joined(NamedTuple):
    """One level. Its joined nodes are in the order of the merged tree."""

    places: Numbers
    owners: Numbers
    """For each place, the joined node that it is part of."""
    turns: Numbers
    """For each place, the symmetry that lays its position on that node's."""
    parents: Numbers
    """For each joined node, its parent in the level above."""
    firsts: Numbers
    """For each joined node, the place whose point it keeps."""


def merged(records: Sequence[Record], warn: Warn) -> Record:
    """Under the first one's rule, with its main line first. Raises BadRecord."""
    games = [Transcript.of(record, warn) for record in records]
    rules = Omok(games[0].size, games[0].rule or Omok.rule)
    if len(sizes := {game.size for game in games}) > 1:
        raise BadRecord(f"Boards of sizes {listed(sorted(sizes))} can't be merged.")
    if is_mixed := any(game.rule != rules.rule for game in games):
        warn(f"The games have different rules. The first one's is used: {rules.rule}.")
    roots = [game.tree for game in games]
    properties = {n: v for r in roots[::-1] for n, v in r.properties.items() if n in _OF_THE_FILE}
    if is_mixed or any(game.given for game in games):
        properties[UNCHECKED] = ("1",)
    trees = [_bare(root).after(game.given) for root, game in zip(roots, games, strict=True)]
    root = _merged(PackedTree.of(Node(children=trees)), rules).root
    check_size(root.size, 0)
    root = replace(root, properties={**root.properties, **properties})
    return Record(Match.start(rules), rules.seats).with_tree(root)


def _bare(root: Node) -> Node:
    left_out = (*_OF_THE_FILE, *_OF_ONE_GAME)
    return replace(root, properties={n: v for n, v in root.properties.items() if n not in left_out})


def _merged(forest: PackedTree, rules: Omok) -> PackedTree:
    """The forest's first level is the roots of the trees."""
    levels = list(_joined_levels(forest, rules))
    places = _in_preorder([level.parents for level in levels])
    depths = np.empty(sum(map(len, places)), np.uint16)
    firsts = np.empty(len(depths), np.uint32)
    owners, turned = np.zeros((2, len(forest.depths)), np.uint32)
    for depth, (level, own) in enumerate(zip(levels, places, strict=True)):
        depths[own], firsts[own] = depth, level.firsts
        owners[level.places] = own[level.owners]
        turned[level.places] = forest.kinds[level.places].astype(np.uint32) * 8 + level.turns
    del levels, places

    numbers: defaultdict[Entry, int] = defaultdict(count().__next__)
    table = np.zeros(len(forest.entries) * 8, np.uint32)
    for each in np.unique(turned).tolist():
        table[each] = numbers[_turned(forest.entries[each // 8], each % 8, rules.size)]
    owners, members, entries = owners[1:], table[turned[1:]], list(numbers)
    kinds = table[turned[firsts]]

    @cache
    def joined(kinds: tuple[int, ...]) -> int:
        return numbers[_joined([entries[kind] for kind in kinds])]

    differing, others = members != kinds[owners], defaultdict[int, list[int]](list)
    for owner, kind in zip(owners[differing].tolist(), members[differing].tolist(), strict=True):
        others[owner].append(kind)
    for owner, more in others.items():
        kinds[owner] = joined((int(kinds[owner]), *more))
    return PackedTree(list(numbers), depths, kinds)


def _joined_levels(forest: PackedTree, rules: Omok) -> Iterator[_Joined]:
    owners, turns = np.zeros((2, 1), np.int32)
    is_label = forest.each([not entry.is_move for entry in forest.entries])
    for places, parents, keys in keyed_levels(forest, rules.start(0)):
        above, inherited, least = owners[parents], turns[parents], keys.min(axis=1)
        order = np.lexsort((is_label[places], least, above))
        is_first = np.append(True, (np.diff(above[order]) != 0) | (np.diff(least[order]) != 0))
        firsts = order[is_first]
        # Siblings keep the order in which they first appear.
        ranking = np.lexsort((firsts, above[firsts]))
        owners = np.empty(len(places), np.int32)
        owners[order] = np.argsort(ranking)[np.cumsum(is_first) - 1]
        firsts = firsts[ranking]
        fits = keys == keys[firsts, inherited[firsts]][owners, None]
        stays = fits[np.arange(len(places)), inherited]
        turns = np.where(stays, inherited, fits.argmax(axis=1)).astype(np.uint8)
        yield _Joined(places, owners, turns, above[firsts], places[firsts])


def _in_preorder(parents: list[Numbers]) -> list[Numbers]:
    """From the parents of each level's nodes, their places."""
    sizes: list[Numbers] = [np.ones(len(level), np.int64) for level in parents]
    for depth in range(len(parents) - 1, 0, -1):
        np.add.at(sizes[depth - 1], parents[depth], sizes[depth])
    places: list[Numbers] = [np.zeros(1, np.int64)]
    for above, own in zip(parents[1:], sizes[1:], strict=True):
        before = np.cumsum(own) - own
        places.append(places[-1][above] + 1 + before - before[np.searchsorted(above, above)])
    return places


def _turned(entry: Entry, symmetry: int, size: int) -> Entry:
    def letters(found: re.Match[str]) -> str:
        col, row = (ascii_lowercase.index(letter) + 1 for letter in found[0])
        row, col = point_of(turned_move(f"{row},{col}", symmetry, size))
        return ascii_lowercase[col - 1] + ascii_lowercase[row - 1]

    properties = tuple(
        (name, tuple(re.sub("[a-z]{2}", letters, v) if name in _MARKUP else v for v in values))
        for name, values in entry.properties
    )
    move = turned_move(entry.move, symmetry, size)
    return structs.replace(entry, move=move, properties=properties, spelling=b"")


def _joined(entries: list[Entry]) -> Entry:
    """Comments and labels that differ are all kept. Of a property, the first value is."""
    labels = (part for entry in entries for part in entry.label.split("/"))
    comments = list(dict.fromkeys(entry.comment for entry in entries if entry.comment))
    # A file may have been merged with this one before.
    new = (each for each in comments[1:] if f"\n{each}\n" not in f"\n{comments[0]}\n")
    return Entry(
        entries[0].move,
        "/".join(dict.fromkeys(filter(None, labels))),
        "\n".join([*comments[:1], *new]),
        tuple(dict(each for entry in entries[::-1] for each in entry.properties).items()),
        any(entry.is_move for entry in entries),
    )
