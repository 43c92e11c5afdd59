"""Java bots: a class with one method that answers, compiled by the JDK.

Only the files that a bot needs are compiled, wherever a student has put them: the rest of a
hand-out, or an old copy, may not compile at all.
"""

import difflib
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar

from core.bots.child import ProgramFailed, cleaned
from core.bots.confinement import bare_environment, confined
from core.bots.family import Family
from core.bots.language import SOURCE_BYTES, read_source
from core.bots.meter import LOOK_SECONDS, TimeMeter
from core.bots.workspace import Workspace
from core.model.game import Refusal

MOST_SOURCES = 500

_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'\\?.'""", re.DOTALL)
_BRACE_OR_TYPE = re.compile(
    r"[{}]|\b(?P<public>public\s+(?:(?:abstract|final|sealed|strictfp)\s+)*@?)?"
    r"(?:class|interface|enum|record)\s+(?P<name>\w{1,100})"
)
COMPILE_SECONDS = 60

_RUNNER = Path(__file__).with_name("Runner.java")
_ERROR = re.compile(r"^.*\berror: .*$", re.MULTILINE)
# These make a short-lived JVM start sooner, and keep its collector off the opponent's core.
_SMALL_JVM = ("-XX:+UseSerialGC", "-XX:-UsePerfData")
_JAVAC = (
    *(f"-J{flag}" for flag in (*_SMALL_JVM, "-XX:TieredStopAtLevel=1", "-Xmx512m")),
    *("-J-Duser.language=en", "-J-Dfile.encoding=UTF-8", "-encoding", "UTF-8"),
    *("-g", "-nowarn", "-proc:none", "-Xmaxerrs", "5"),
    "-XDstringConcat=inline",  # Otherwise the first + of two strings is slow, at every load.
)


def bare(text: str) -> str:
    """Java source without its comments and strings."""
    return _NOT_CODE.sub(" ", text)


@dataclass(frozen=True)
class Source:
    label: str
    """The file's name in messages."""
    text: str

    @cached_property
    def code(self) -> str:
        return bare(self.text)

    @cached_property
    def package(self) -> str:
        found = re.match(r"\s*package\s+(\w{1,100}(\.\w{1,100}){0,9})\s*;", self.code)
        return found[1] if found else ""

    @cached_property
    def types(self) -> list[re.Match[str]]:
        """The declarations at the top level."""
        depth, found = 0, []
        for token in _BRACE_OR_TYPE.finditer(self.code):
            if not token["name"]:
                depth += 1 if token[0] == "{" else -1
            elif depth == 0:
                found.append(token)
        return found

    @property
    def proper_path(self) -> Path:
        public = [each for each in self.types if each["public"]]
        name = next((each["name"] for each in public or self.types), "Bot")
        return Path(*self.package.split("."), f"{name}.java")

    def class_with(self, method: str, usual: str) -> str:
        """The full name of the `usual` class, or else of the one that has the method."""
        found = _declaration_of(method).search(self.code)
        before = [each["name"] for each in self.types if not found or each.start() < found.start()]
        is_usual = not before or any(each["name"] == usual for each in self.types)
        return ".".join(filter(None, (self.package, usual if is_usual else before[-1])))

    def names_used(self) -> tuple[set[str], set[str]]:
        """Its words, and whatever in it could be the name of a package."""
        dotted = set(re.findall(r"[\w.]{1,300}", self.code))
        parts = [name.split(".") for name in dotted]
        packages = {".".join(each[:length]) for each in parts for length in range(1, len(each))}
        return {word for each in parts for word in each}, packages | {self.package}


def needed_by(
    path: Path, files: Iterable[Path], supplied: Callable[[str], Iterable[Source]]
) -> list[Source]:
    """The bot's own first. Of two files that declare one class, the nearer to the bot is used."""

    def read(file: Path) -> Source:
        return Source(os.path.relpath(file, path.parent), read_source(file))

    def distance(file: Path) -> tuple[bool, int, Path]:
        return not file.is_relative_to(path.parent), len(file.parts), file

    if path.is_file() and path.stat().st_size > SOURCE_BYTES:
        raise ProgramFailed(f"doesn't compile: {path.name} is over {SOURCE_BYTES >> 20} MB")
    bot, others = read(path), (file for file in files if file.suffix.lower() == ".java")
    neighbors = map(read, sorted(others, key=distance)[:MOST_SOURCES])
    declared: dict[tuple[str, str], Source] = {}
    for source in (bot, *neighbors, *supplied(bot.package)):
        for each in source.types:
            declared.setdefault((source.package, each["name"]), source)
    needed = [bot]
    for source in needed:  # It grows as we go.
        words, packages = source.names_used()
        for (package, name), other in declared.items():
            if name in words and package in packages and other not in needed:
                needed.append(other)
    return needed


def _declaration_of(method: str) -> re.Pattern[str]:
    return re.compile(rf"\bString\s+{method}\s*\(")


@dataclass(frozen=True)
class Java:
    usual_class: str
    method: str
    parameters: str
    """Each is an int, a String, a nested enum, or an array of them."""
    arrange: Callable[..., Iterable[object]] = lambda *arguments: arguments
    """Turns the game's arguments into the method's, where Java has no plain type for one."""
    supplied: Callable[[str], Iterable[Source]] = lambda package: ()
    """The classes that a bot in this package may use without handing them in."""

    name: ClassVar = "Java"
    suffix: ClassVar = ".java"
    caps_own_memory: ClassVar = True

    @property
    def usual_file(self) -> str:
        return self.usual_class + self.suffix

    @property
    def signature(self) -> str:
        return f"String {self.method}({self.parameters})"

    def passed(self, arguments: list[object]) -> list[object]:
        return list(self.arrange(*arguments))

    def defines_bot(self, file_name: str, source: str) -> bool:
        return bool(_declaration_of(self.method).search(bare(source)))

    def is_wrapper(self, source: str) -> bool:
        return False

    def near_miss(self, source: str) -> str:
        code = bare(source)
        declared = re.findall(r"[\w\]>]\s+(\w{1,80})\s*\([^(){};]*\)[\w\s,.]{0,200}\{", code)
        spellings = {name.lower(): name for name in declared}
        if self.method in spellings.values():
            return f"has a {self.method} that doesn't return a String"
        if close := difflib.get_close_matches(self.method.lower(), spellings, n=1, cutoff=0.7):
            return f"has {spellings[close[0]]}: rename it"
        if re.search(rf"\bclass\s+{self.usual_class}\b", code):
            return f"has the class {self.usual_class}: check its method's name and type"
        return ""

    def root_of(self, bot: Path) -> Path:
        parts = tuple(Source(bot.name, read_source(bot)).package.split("."))
        return bot.parents[len(parts)] if bot.parent.parts[-len(parts) :] == parts else bot.parent

    def code_named_in(self, source: str) -> set[str]:
        words, packages = Source("", source).names_used()
        return words | {f"{package.rpartition('.')[2]}/" for package in packages}

    def names_of(self, entry: Path) -> set[str]:
        if entry.suffix.lower() != self.suffix:
            return {f"{entry.name}/"} if os.path.isdir(entry) else set()  # noqa: PTH112
        return {each["name"] for each in Source(entry.name, read_source(entry)).types}

    def require_tools(self) -> None:
        if not shutil.which("javac"):
            raise Refusal("A Java bot needs a JDK, and there is no javac on the PATH. Install one.")

    def command(self, workspace: Workspace, megabytes: int | None) -> list[str]:
        classes, bot = _built(workspace, self)
        options = [*_SMALL_JVM, *([f"-Xmx{megabytes}m"] if megabytes else [])]
        if workspace.confined:
            options += [f"-D{name}={workspace.scratch}" for name in ("user.home", "java.io.tmpdir")]
        words = [
            _tool("java"),
            *options,
            "-cp",
            str(classes),
            "parlour.Runner",
            bot,
            self.signature,
        ]
        return workspace.command(words, [*_jdk_files(), classes])

    def debug_command(self, workspace: Workspace, requests: Path) -> list[str]:
        classes, bot = _built(workspace, self)
        home = workspace.scratch  # jdb begins with the commands in its home's .jdbrc.
        (home / ".jdbrc").write_text(f"stop in {bot}.{self.method}\nrun\n")
        folders = os.pathsep.join(map(str, classes.parent.glob("sources/*")))
        options = [f"-J-Duser.home={home}", "-sourcepath", folders, "-classpath", str(classes)]
        return [_tool("jdb"), *options, "parlour.Runner", bot, self.signature, str(requests)]


@cache
def _jdk() -> Path:
    """Its folder. The `javac` on the PATH may be a script that chooses one, so it is asked."""
    ask = [shutil.which("javac") or "javac", "-J-XshowSettings:properties", "-version"]
    said = subprocess.run(ask, stdin=subprocess.DEVNULL, capture_output=True).stderr
    if not (found := re.search(rb"java\.home = (.*)", said)):
        raise Refusal("A Java bot needs a JDK, and the javac on the PATH doesn't run.")
    home = Path(os.fsdecode(found[1].strip()))
    return home.parent if home.name == "jre" else home  # Java 8 names the runtime within it.


@cache
def _jdk_files() -> list[Path]:
    """A distribution keeps some of them elsewhere, such as in /etc, behind links."""
    return [_jdk(), *(path for path in _jdk().rglob("*") if path.is_symlink() and path.is_file())]


def _tool(name: str) -> str:
    if found := shutil.which(name, path=_jdk() / "bin"):
        return found
    raise Refusal(f"The JDK in {_jdk()} has no {name}.")


@cache
def _builds() -> tempfile.TemporaryDirectory[str]:
    """Holds what has been compiled until we exit, so that a bot is compiled once for all games."""
    return tempfile.TemporaryDirectory(prefix="parlour-java-", ignore_cleanup_errors=True)


def _built(workspace: Workspace, java: Java) -> tuple[Path, str]:
    """The folder of compiled classes, and the full name of the bot's."""
    root = java.root_of(workspace.bot)
    in_tree = (file for file in workspace.files if file.is_relative_to(root))
    sources = needed_by(workspace.bot, in_tree, java.supplied)
    digest = hashlib.sha256(repr([(each.label, each.text) for each in sources]).encode())
    build = Path(_builds().name, digest.hexdigest()[:32])
    if not build.exists():
        with tempfile.TemporaryDirectory(dir=_builds().name) as folder:
            draft = Path(folder, "build")
            _compile(sources, draft, confine=workspace.confined)
            try:
                draft.rename(build)
            except OSError:
                if not build.exists():  # Otherwise another game has just compiled the same.
                    raise
    return build / "classes", sources[0].class_with(java.method, java.usual_class)


def _compile(sources: Sequence[Source], build: Path, *, confine: bool) -> None:
    """Compile copies, each in UTF-8 and under the name and folder that Java wants for it."""
    labels = {}
    for number, source in enumerate(sources):
        copy = Path("sources", str(number), source.proper_path)
        (build / copy).parent.mkdir(parents=True)
        (build / copy).write_text(source.text, encoding="utf-8")
        labels[str(copy)] = source.label
    (build / "classes").mkdir()
    command = [_tool("javac"), *_JAVAC, "-cp", "classes", "-d", "classes", *labels, str(_RUNNER)]
    family = Family(tagged=False)
    with subprocess.Popen(
        confined(command, [*_jdk_files(), _RUNNER], build) if confine else command,
        cwd=build,
        env=bare_environment(build) if confine else None,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,  # A Ctrl+C that ended it would look like the bot's fault.
    ) as javac:
        family.adopt(javac.pid, lambda pid: False)
        try:
            listing = _output_of(javac, TimeMeter(family))
        finally:
            family.end_all()
    if javac.returncode:
        for copy_name, label in labels.items():
            listing = listing.replace(copy_name, label)
        first = found[0] if (found := _ERROR.search(listing)) else listing.partition("\n")[0]
        raise ProgramFailed(f"doesn't compile: {cleaned(first)}", trace=listing)


def _output_of(javac: subprocess.Popen[bytes], meter: TimeMeter) -> str:
    """It is timed as a bot is in a marking, so that a busy machine fails nobody's code."""
    meter.start()
    while not meter.usage.exceeds(COMPILE_SECONDS):
        try:
            return javac.communicate(timeout=LOOK_SECONDS)[0].decode(errors="replace").strip()
        except subprocess.TimeoutExpired:
            meter.look()
    raise ProgramFailed(f"doesn't compile: javac took more than {COMPILE_SECONDS} s")
