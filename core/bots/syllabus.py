"""What a game brings to a marking: the skills that it tests a bot on, and its usual games."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from core.model.match import Match


class SkillPosition(NamedTuple):
    """A position whose answers are proved."""

    match: Match
    is_right: Callable[[str], bool]
    """Judges any legal move."""
    answer: str
    """One of the right ones."""
    why: str
    """What makes that answer right, in a sentence or two."""


class Skill(NamedTuple):
    theme: str
    """Its name in files, such as "block-four"."""
    title: str
    draw: Callable[[Random], Iterator[SkillPosition]]
    """Goes on for as long as it can find questions. Some may repeat."""


class Syllabus(NamedTuple):
    """For one game with its options."""

    skills: Sequence[Skill]
    """Those that apply, the easiest first."""
    positions: int
    """For each skill."""
    opponents: Sequence[str]
    games: int
    """Against each opponent."""
