"""A command that does something in the club, prints the answer and leaves. It needs no terminal."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from core.club.club import Club
from core.club.visitor import Visitor


class Errand(NamedTuple):
    run: Callable[[Club, Visitor], Awaitable[list[str]]]
    """Returns the lines to print, or raises a Refusal."""
    at_the_door: bool = False
    """Whether it is run without letting the visitor in, and so does its own checks."""
