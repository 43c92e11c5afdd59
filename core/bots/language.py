"""The languages that bots are written in. Each has a runner, and all runners speak alike.

A runner reads lines of JSON and answers each with one. Every request has `seconds`. The first loads
the bot, and is answered `{}`. The others have `arguments`, as a Python literal, and are answered
`{"move": ...}`. Any may be answered `{"fault": ..., "what": ..., "trace": ...}` instead.
"""

import difflib
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

_RUNNER = Path(__file__).with_name("bot_runner.py")


class CompileError(Exception):
    """The message is the first error, and `listing` is all that the compiler said."""

    def __init__(self, first: str, listing: str = "") -> None:
        super().__init__(first)
        self.listing = listing


class Language(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def suffix(self) -> str: ...

    @property
    def usual_file(self) -> str: ...

    @property
    def signature(self) -> str:
        """What a bot has to define."""

    @property
    def caps_own_memory(self) -> bool:
        """Whether `command` keeps to its `megabytes`. If not, the operating system is asked to."""

    def defines_bot(self, file_name: str, source: str) -> bool:
        """By a look at the text, which need not compile."""

    def near_miss(self, source: str) -> str:
        """For a file that defines no bot: a phrase on what it has instead, if that is close."""

    def require_tools(self) -> None:
        """Refuse if this machine can't run the language."""

    def command(self, path: Path, megabytes: int | None) -> list[str]:
        """Starts the runner. Finding this out may take a while, and may raise CompileError."""

    def debug_command(self, path: Path, requests: Path) -> list[str]:
        """Runs a file of requests under a debugger, which stops in the bot's function."""


@dataclass(frozen=True)
class Python:
    function: str
    parameters: str

    name = "Python"
    suffix = ".py"
    usual_file = "bot.py"
    caps_own_memory = False

    @property
    def signature(self) -> str:
        return f"{self.function}({self.parameters})"

    def defines_bot(self, file_name: str, source: str) -> bool:
        name = self.function
        # Another file that imports it is more likely to be a test, or to run a game of its own.
        is_imported = re.search(rf"^from\s.*\simport\s.*\b{name}\b", source, re.MULTILINE)
        if is_imported and file_name == self.usual_file:
            return True
        binding = rf"^(def\s+{name}\b|{name}\s*=|from\s.*\simport\s.*\sas\s+{name}\b)"
        # One that is indented may be under an `if` or a `try`, unless it takes `self`.
        indented = rf"^[ \t]+def\s+{name}\s*\((?!\s*(self|cls)\b)"
        return bool(re.search(f"{binding}|{indented}", source, re.MULTILINE))

    def near_miss(self, source: str) -> str:
        names = re.findall(r"\bdef\s+(\w{1,80})", source)
        if self.function in names:
            return "has it inside a class: move it to the top level, without self"
        spellings = {name.lower(): name for name in names}
        close = difflib.get_close_matches(self.function, spellings, n=1, cutoff=0.7)
        return f"has {spellings[close[0]]}: rename it" if close else ""

    def require_tools(self) -> None:
        """A bot runs on Parlour's own Python."""

    def command(self, path: Path, megabytes: int | None) -> list[str]:
        return [sys.executable, "-P", "-B", str(_RUNNER), str(path), self.signature]

    def debug_command(self, path: Path, requests: Path) -> list[str]:
        return [*self.command(path, None), str(requests)]
