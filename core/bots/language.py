"""The languages that bots are written in. Each has a runner, and all speak one protocol.

A runner reads lines of JSON and answers each with one. Every request has `seconds`. The first loads
the bot, and is answered `{}`. The others have `arguments`, as a Python literal, and are answered
`{"move": ...}`. Any may be answered `{"fault": ..., "what": ..., "trace": ...}` instead.
"""

import ast
import difflib
import json
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from typing import ClassVar, Protocol
from warnings import catch_warnings, simplefilter

from core.bots import confinement
from core.bots.workspace import Workspace
from core.files.text import decoded

SOURCE_BYTES = 1 << 20
"""Only this much of a source file is read."""

_RUNNER = Path(__file__).with_name("bot_runner.py")


def read_source(path: Path) -> str:
    """Its text, or nothing if it can't be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return decoded(file.read(SOURCE_BYTES))
    return ""


class Language(Protocol):
    name: ClassVar[str]
    suffix: ClassVar[str]
    caps_own_memory: ClassVar[bool]
    """Whether `command` keeps to its `megabytes`. If not, the operating system is asked to."""

    @property
    def usual_file(self) -> str: ...

    @property
    def signature(self) -> str:
        """What a bot has to define."""

    def passed(self, arguments: list[object]) -> list[object]:
        """The game's arguments, as the signature takes them."""

    def defines_bot(self, file_name: str, source: str) -> bool:
        """Judged from the text alone, which need not compile."""

    def is_wrapper(self, source: str) -> bool:
        """Whether it only imports the function that another file defines."""

    def near_miss(self, source: str) -> str:
        """For a file that defines no bot: a phrase on what it has instead, if that is close."""

    def root_of(self, bot: Path) -> Path:
        """The bot's folder, or the one above its packages if it is in any."""

    def code_named_in(self, source: str) -> set[str]:
        """The names of the modules, classes or packages that a source may be using."""

    def names_of(self, entry: Path) -> set[str]:
        """The names by which a source would use this file or folder."""

    def require_tools(self) -> None:
        """Refuse if this machine can't run the language."""

    def command(self, workspace: Workspace, megabytes: int | None) -> list[str]:
        """The command that starts the runner. It may compile first, and raise ProgramFailed."""

    def debug_command(self, workspace: Workspace, requests: Path) -> list[str]:
        """The command that runs a file of requests, and stops in the bot's function."""


@dataclass(frozen=True)
class Python:
    function: str
    parameters: str

    name: ClassVar = "Python"
    suffix: ClassVar = ".py"
    usual_file: ClassVar = "bot.py"
    caps_own_memory: ClassVar = False

    @property
    def signature(self) -> str:
        return f"{self.function}({self.parameters})"

    def passed(self, arguments: list[object]) -> list[object]:
        return arguments

    def defines_bot(self, file_name: str, source: str) -> bool:
        name = self.function
        # Another file that imports it is more likely to be a test, or to run a game of its own.
        if file_name == self.usual_file and self.is_wrapper(source):
            return True
        binding = rf"^(def\s+{name}\b|{name}\s*=|from\s.*\simport\s.*\sas\s+{name}\b)"
        # One that is indented may be under an `if` or a `try`, unless it takes `self`.
        indented = rf"^[ \t]+def\s+{name}\s*\((?!\s*(self|cls)\b)"
        return bool(re.search(f"{binding}|{indented}", source, re.MULTILINE))

    def is_wrapper(self, source: str) -> bool:
        imported = rf"^from\s.*\simport\s+(\([^)]*|.*)\b{self.function}\b(?!\s+as\b)"
        defined = rf"^def\s+{self.function}\b"
        return bool(re.search(f"(?m){imported}", source)) and not re.search(
            f"(?m){defined}", source
        )

    def near_miss(self, source: str) -> str:
        names = re.findall(r"\bdef\s+(\w{1,80})", source)
        if self.function in names:
            return "has it inside a class: move it to the top level, without self"
        spellings = {name.lower(): name for name in names}
        close = difflib.get_close_matches(self.function, spellings, n=1, cutoff=0.7)
        return f"has {spellings[close[0]]}: rename it" if close else ""

    def root_of(self, bot: Path) -> Path:
        root = bot.parent
        while os.path.isfile(root / "__init__.py") and root != root.parent:  # noqa: PTH113
            root = root.parent
        return root

    def code_named_in(self, source: str) -> set[str]:
        names = ["__init__"]
        # A source that doesn't parse won't get as far as its imports.
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), catch_warnings():
            simplefilter("ignore")
            imports_by_text = "import_module" in source or "__import__" in source
            for node in ast.walk(ast.parse(source)):
                match node:
                    case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
                        names += name.split(".")
                    case ast.Constant(value=str(name)) if imports_by_text:
                        names += name.split(".")
        return set(names)

    def names_of(self, entry: Path) -> set[str]:
        is_code = entry.suffix in (".py", ".so") or os.path.isdir(entry)  # noqa: PTH112
        return {entry.name.partition(".")[0]} if is_code else set()

    def require_tools(self) -> None:
        """A bot runs on Parlour's own Python."""

    def command(self, workspace: Workspace, megabytes: int | None) -> list[str]:
        sources = (
            file for file in workspace.files if file.suffix == ".py" or file == workspace.bot
        )
        setup = {
            "bot": str(workspace.bot),
            "root": str(workspace.root),
            "signature": self.signature,
            "confined": workspace.confined,
            "texts": {str(file): text for file in sources if (text := _text_for_python(file))},
        }
        (file := workspace.scratch / ".setup.json").write_text(json.dumps(setup))
        words = [sys.executable, "-P", "-B", str(_RUNNER), str(file)]
        return workspace.command(words, [*confinement.python_files(), _RUNNER])

    def debug_command(self, workspace: Workspace, requests: Path) -> list[str]:
        return [*self.command(workspace, None), str(requests)]


def _text_for_python(file: Path) -> str:
    """Its text, if Notepad saved it in an encoding that Python can't tell. Otherwise nothing."""
    try:
        data = file.read_bytes()
    except OSError:
        return ""
    with suppress(SyntaxError, UnicodeDecodeError):
        if "\0" not in decode_source(data):
            return ""
    return decoded(data)
