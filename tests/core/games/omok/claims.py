"""Reads the coach's sentences back, and checks each claim by putting stones on the board."""

import re

from core.games.omok.geometry import DIRECTIONS
from core.games.omok.shapes import RULE_SETS, Shapes, Stone
from core.model.grid import Point

POINT = r"\d+,\d+"
PLACE = rf"on row \d+|in column \d+|from {POINT} to {POINT}|on the {POINT}-{POINT} diagonal"
KIND = "open three|open four|four"
THREATS = rf"an? (?:{KIND}) (?:{PLACE})(?: and an? (?:{KIND}) (?:{PLACE}))?"


def point(text):
    return Point(*map(int, text.split(",")))


def line_at(place, rules):
    """The whole line that a phrase such as "on row 7" names, and its direction."""
    numbers = [int(number) for number in re.findall(r"\d+", place)]
    if len(numbers) == 4:
        through, direction = numbers[:2], (1, 1 if numbers[3] > numbers[1] else -1)
    else:
        through, direction = numbers * 2, DIRECTIONS["column" in place]
    (row, col), (down, across) = through, direction
    line = [p for p in rules.points() if (p.row - row) * across == (p.col - col) * down]
    return line, direction


def holds(kind, place, stones, color, rules):
    """Whether `color` has such a threat on that line."""
    line, direction = line_at(place, rules)
    empty = [index for index, p in enumerate(line) if p not in stones]
    shapes = Shapes(stones, rules.size, color, RULE_SETS[rules.rule][color])
    if kind == "open three":
        allowed = (line[index] for index in empty if not shapes.ban(line[index]))
        return any(holds("open four", place, {**stones, p: color}, color, rules) for p in allowed)
    fives = [index for index in empty if shapes.wins(shapes.run(line[index], direction))]
    return any(index + 5 in fives for index in fives) if kind == "open four" else bool(fives)


def all_hold(phrase, stones, color, rules):
    found = re.findall(rf"({KIND}) ({PLACE})", phrase)
    return all(holds(kind, place, stones, color, rules) for kind, place in found)


def check_claims(sentence, board, move):
    """Assert what `sentence` says of `move` in `board`. Returns the kinds of claim it held."""
    own, enemy, rules = board.color, board.color.other, board.rules
    before, after = board.stones, board.play(move).stones
    empty = [p for p in rules.points() if p not in before]

    def is_stopped(kind, place):
        still = holds("four" if "four" in kind else kind, place, after, enemy, rules)
        return holds(kind, place, before, enemy, rules) and not still

    def shares_a_way(color, stone):
        stone = point(stone)
        ways = (
            [
                Point(move.row + down * (first + n), move.col + across * (first + n))
                for n in range(5)
            ]
            for down, across in DIRECTIONS
            for first in range(-4, 1)
        )
        open_ways = (way for way in ways if color.other not in map(before.get, way))
        return before.get(stone) is color and any(stone in way for way in open_ways)

    def forks(stones, color, at):
        """Whether a stone there leaves threats on two lines through it, or two ways to five."""
        stones = {**stones, at: color}
        (row, col), restrictions = at, RULE_SETS[rules.rule][color]
        lines = [f"on row {row}", f"in column {col}"]
        lines += [f"from {at} to {row + 1},{col + step}" for step in (1, -1)]
        threatened = sum(
            any(holds(kind, line, stones, color, rules) for kind in ("four", "open three"))
            for line in lines
        )
        fives = [
            p
            for p in empty
            if p not in stones and Shapes(stones, rules.size, color, restrictions).five(p)
        ]
        return threatened > 1 or len(fives) > 1

    def stands(color, kind, place):
        return holds(kind, place, before, Stone[color.upper()], rules)

    checks = {
        rf"(?:[Mm]akes|Start with) ({THREATS})": lambda made: all_hold(made, after, own, rules),
        rf"[Ss]tops {enemy.label}'s ({KIND}) ({PLACE})": is_stopped,
        rf"(Black|White)(?:'s| has an?) ({KIND}) ({PLACE})": stands,
        rf"{enemy.label} threatens an open four ({PLACE})": lambda place: stands(
            enemy.label, "open three", place
        ),
        rf"Make your three ({PLACE}) an open four": lambda place: holds(
            "open four", place, after, own, rules
        ),
        rf"could make ({THREATS})": lambda made: any(
            all_hold(made, {**before, p: enemy}, enemy, rules) for p in empty
        ),
        r"has (\d) points that make five": lambda count: (
            int(count) == sum(bool(board.shapes(enemy).five(p)) for p in empty)
        ),
        r"([Mm]akes five|need just one more|win with this move)": lambda _: board.play(move).five,
        r"(threatens to make five)": lambda _: any(map(board.shapes(enemy).five, empty)),
        r"(no open three or four to answer)": lambda _: (
            not any(
                board.shapes(enemy).five(p) or board.shapes(enemy).opens_four(p, direction)
                for p in empty
                for direction in DIRECTIONS
            )
        ),
        rf"lines up with \S+ stone at ({POINT})": lambda stone: shares_a_way(own, stone),
        rf"cuts a line through \S+ stone at ({POINT})": lambda stone: shares_a_way(enemy, stone),
        rf"[Ss]ets up ({POINT})": lambda at: forks(after, own, point(at)),
        r"point where \w+ would make (\D+)": lambda _: forks(before, enemy, move),
        rf"the three ({PLACE}) could have become an open four": lambda place: stands(
            own.label, "open three", place
        ),
        r"(one stone would have made)": lambda _: any(forks(before, own, p) for p in empty),
        rf"[Kk]eeps \w+ from making \D+ at ({POINT})": lambda at: forks(before, enemy, point(at)),
        rf"Allows \w+ to make (?:two|an? [a-z ]+ and) \D+ at ({POINT})": lambda at: forks(
            after, enemy, point(at)
        ),
        rf"only block, ({POINT}), is forbidden: ": lambda at: not board.allows(point(at)),
    }
    assert sentence.isascii() and len(sentence) <= 110, sentence
    held = set()
    for number, (pattern, is_true) in enumerate(checks.items()):
        for claim in re.finditer(pattern, sentence):
            assert is_true(*claim.groups()), (claim[0], rules, board.placed, move)
            held.add(number)
    return held


KINDS_OF_CLAIM = 12
"""That a few careless games can be counted on to bring up."""
