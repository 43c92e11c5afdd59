"""The skills that an Omok bot is marked on.

A bot isn't told what a position is about, so a wrong answer must be wrong whatever it had in mind.
Here each one is illegal, or is proved to lose. To that end, a position that asks for a win also
holds a threat that can't be parried.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

from core.bots.syllabus import Skill, SkillPosition, Syllabus
from core.games.omok.opening_rules import Choice
from core.games.omok.puzzles.forced_wins import OutOfWork
from core.games.omok.rules import Board, Omok, Pass
from core.games.omok.shapes import RULE_SETS
from core.games.omok.skills.planting import Figure, backgrounds, planted
from core.games.omok.skills.reading import FoursReader, Lines
from core.games.omok.threats import threats
from core.model.game import Refusal, Rules
from core.model.grid import Point
from core.model.match import Match
from core.model.text import listed

_STEPS = 100
"""A position that takes more reading is passed over."""
_MOST_GAMES = 3000
_PLANTINGS = 8
_FORK, _LONG_WIN = range(3, 4), range(4, 7)
"""How many moves each takes, with the one that makes five."""

_FOURS = ("*MMMMT", "M*MMM", "MM*MM")
_THEIR_FOURS = ("*TTTTM", "T*TTT", "TT*TT")
_THREES = (".*MMM.", ".M*MM.")
_THEIR_THREES = (".*TTT..", ".T*TT.")


class AnswerKey(NamedTuple):
    is_right: Callable[[Point], bool]
    answer: Point
    why: str


class SkillMaker(NamedTuple):
    title: str
    solve: Callable[[Board], AnswerKey | None]
    """None unless the position is a fair test of the theme."""
    figures: Sequence[Sequence[Figure]] = ()
    """One of each group is planted."""
    grows_from: Callable[[Board], object] | None = None
    """Picks the positions of a game to plant in, where not just any will do."""
    least_size: int = 7


def _take_five(board: Board) -> AnswerKey | None:
    own, theirs = map(Lines.of(board).fives, (board.color, board.color.other))
    if len(own) != 1 or len(theirs) < 2:
        return None
    why = f"{own[0]} makes five. After any other move, {_other(board)} makes five first."
    return AnswerKey(own.__contains__, own[0], why)


def _block_four(board: Board) -> AnswerKey | None:
    own, theirs = map(Lines.of(board).fives, (board.color, board.color.other))
    if own or len(theirs) != 1 or not _holds(board, theirs[0], _STEPS):
        return None
    why = f"{_other(board)} has a four, and makes five at {theirs[0]} unless you play there."
    return AnswerKey(theirs.__contains__, theirs[0], why)


def _block_three(board: Board, *, broken: bool, banned: bool = False) -> AnswerKey | None:
    found = threats(board)
    if len(found) != 1 or found[0].is_four or _has_a_four_to_play(board):
        return None
    stones, lines, reader = found[0].stones, Lines.of(board), FoursReader(_STEPS)
    near = lines.gaps(board.color.other, 2)
    forbidden = [at for at in near if not board.allows(at)]
    is_broken = any(stones[0] < gap < stones[-1] for gap in found[0].gaps)
    if (is_broken, bool(forbidden)) != (broken, banned):
        return None
    blocks = [at for at in near if board.allows(at) and not reader.win(lines.play(at), 2)]
    sound = [at for at in blocks if _holds(board, at, _STEPS)]
    # Choosing among the blocks is a harder skill, and is asked only along with a ban.
    if not sound or (sound != blocks and not banned):
        return None
    why = (
        f"{_other(board)}'s three at {listed(stones)} is about to become an open four, which"
        f" can't be stopped. Block it at {listed(sound, 'or')}."
    )
    for at in forbidden:
        why += f" {at} is forbidden to you: it makes {board.forbidden[at]}."
    return AnswerKey(partial(_holds, board), sound[0], why)


def _stop_fours(board: Board) -> AnswerKey | None:
    if _has_a_four_to_play(board):
        return None
    line = FoursReader(_STEPS).quickest_win(Lines.of(board.replay(Pass.PASS)), _LONG_WIN[-1])
    if len(line[::2]) < 3:
        return None
    if (answer := next((at for at in line if _holds(board, at, _STEPS)), None)) is None:
        return None
    why = (
        f"{_other(board)} threatens to win by making one four after another: {_told(line)}."
        f" After {answer} there is no such win."
    )
    return AnswerKey(partial(_holds, board), answer, why)


def _win(lengths: range, board: Board) -> AnswerKey | None:
    lines, reader = Lines.of(board), FoursReader(_STEPS)
    if not (line := _win_of(lengths, board)):
        return None
    winning = reader.winning_fours(lines)
    # Where every four wins, a bot that makes any four would pass for one that reads ahead.
    has_decoy = len(winning) < len(lines.gaps(board.color, 2))
    if not has_decoy or not reader.all_lose(lines, but=winning):
        return None
    why = (
        f"{line[0]} wins by force, as each of your moves threatens five: {_told(line)}."
        f" You have no time for less, as {_other(board)} has more threes than you can block."
    )
    return AnswerKey(winning.__contains__, line[0], why)


def _win_of(lengths: range, board: Board) -> tuple[Point, ...]:
    """The quickest win by fours, if it takes so many moves."""
    line = FoursReader(_STEPS).quickest_win(Lines.of(board), lengths[-1])
    return line if len(line[::2]) in lengths else ()


def _holds(board: Board, point: Point, steps: int | None = None) -> bool:
    return board.allows(point) and not FoursReader(steps).win(Lines.of(board).play(point))


def _has_a_four_to_play(board: Board) -> bool:
    """A four only puts a threat off, and is neither a right answer to it nor a wrong one."""
    return bool(Lines.of(board).gaps(board.color, 2))


def _other(board: Board) -> str:
    return board.color.other.label


def _told(line: Sequence[Point]) -> str:
    forced = [
        f"{four} (answered at {reply})" for four, reply in zip(line[::2], line[1::2], strict=False)
    ]
    return ", ".join([*forced, f"and then {line[-1]}"])


def _lines(*lines: str) -> list[Figure]:
    return [(line,) for line in lines]


_UNSTOPPABLE = [_lines(*_THEIR_THREES)] * 2
_THEMES = {
    "take-five": SkillMaker("Taking a five", _take_five, [_lines(*_FOURS), _lines("*TTTT.")]),
    "block-four": SkillMaker("Blocking a four", _block_four, [_lines(*_THEIR_FOURS)]),
    "block-three": SkillMaker(
        "Blocking an open three", partial(_block_three, broken=False), [_lines(_THEIR_THREES[0])]
    ),
    "broken-three": SkillMaker(
        "Blocking a broken three", partial(_block_three, broken=True), [_lines(_THEIR_THREES[1])]
    ),
    "open-four": SkillMaker(
        "Making an open four",
        partial(_win, range(2, 3)),
        [_lines(*_THREES), *_UNSTOPPABLE],
        None,
        9,
    ),
    "fork": SkillMaker(
        "Winning by a fork", partial(_win, _FORK), _UNSTOPPABLE, partial(_win_of, _FORK), 11
    ),
    "win-by-fours": SkillMaker(
        "Winning by fours", partial(_win, _LONG_WIN), _UNSTOPPABLE, partial(_win_of, _LONG_WIN), 11
    ),
    "stop-fours": SkillMaker("Stopping a win by fours", _stop_fours, (), _stop_fours, 9),
}
_FORBIDDEN = SkillMaker(
    "Minding forbidden points",
    partial(_block_three, broken=True, banned=True),
    [list(product((".T.TT*", "*T.TT."), *[("..*MM.", "..M*M.", ".*.MM.")] * 2))],
)


def _questions(theme: SkillMaker, rules: Omok, rng: Random) -> Iterator[SkillPosition]:
    """At most one from each game, so that no two are alike."""
    for _ in range(_MOST_GAMES):
        with suppress(OutOfWork, Refusal):
            boards = backgrounds(rules, rng, whole_game=theme.grows_from is not None)
            if not (background := next(filter(theme.grows_from, boards), None)):
                continue
            for _ in range(_PLANTINGS):
                board = planted(background, map(rng.choice, theme.figures), rng)
                if board and (solution := theme.solve(board)):
                    yield _question(rules, board, solution)
                    break


def _question(rules: Omok, board: Board, solution: AnswerKey) -> SkillPosition:
    """Refuses a position whose stones can't have been played in their order."""
    match = Match.start(rules)
    for point in board.placed:
        if isinstance(match.position, Board) and match.position.choices:
            match = match.play(Choice.WHITE)
        match = match.play(str(point))
    if match.outcome:
        raise Refusal("The game is over.")
    return SkillPosition(
        match,
        lambda move: solution.is_right(rules.read_point(move)),
        str(solution.answer),
        f"You are {board.color.label}. {solution.why}",
    )


def syllabus(rules: Rules) -> Syllabus:
    assert isinstance(rules, Omok)
    has_bans = any(color.bans for color in RULE_SETS[rules.rule])
    skills = [
        Skill(name, theme.title, partial(_questions, theme, rules))
        for name, theme in (_THEMES | ({"forbidden": _FORBIDDEN} if has_bans else {})).items()
        if rules.size >= theme.least_size
    ]
    return Syllabus(skills, 8, ("computer:1", "computer:2", "computer:3", "computer:5"), 10)
