"""The course's Java bots: a class `OmokAI` with a method `getNextMove`, compiled by the JDK."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from core.bots.language import CompileError
from core.games.omok.protocols.java.sources import Source, bare, needed_by
from core.model.game import Refusal

COMPILE_SECONDS = 60

_RUNNER = Path(__file__).with_name("Runner.java")
_METHOD = re.compile(r"\bString\s+getNextMove\s*\(")
_ERROR = re.compile(r"^.*\berror: .*$", re.MULTILINE)
# These make a short-lived JVM start sooner, and keep its collector off the opponent's core.
_SMALL_JVM = ("-XX:+UseSerialGC", "-XX:-UsePerfData")
_JAVAC = (
    *(f"-J{flag}" for flag in (*_SMALL_JVM, "-XX:TieredStopAtLevel=1", "-Xmx512m")),
    *("-J-Duser.language=en", "-J-Dfile.encoding=UTF-8", "-encoding", "UTF-8"),
    *("-g", "-nowarn", "-proc:none", "-Xmaxerrs", "5"),
)


class Java:
    name = "Java"
    suffix = ".java"
    usual_file = "OmokAI.java"
    signature = "String getNextMove(GameBoard.DollType[][] board, GameBoard.DollType myDollType)"
    caps_own_memory = True

    def defines_bot(self, file_name: str, source: str) -> bool:
        return bool(_METHOD.search(bare(source)))

    def near_miss(self, source: str) -> str:
        is_the_class = re.search(r"\bclass\s+OmokAI\b", bare(source))
        return "has the class OmokAI: check its method's name and type" if is_the_class else ""

    def require_tools(self) -> None:
        _tool("javac")
        _tool("java")

    def command(self, path: Path, megabytes: int | None) -> list[str]:
        classes, bot = _built(path)
        heap = [f"-Xmx{megabytes}m"] if megabytes else []
        return [_tool("java"), *_SMALL_JVM, *heap, "-cp", str(classes), "parlour.Runner", bot]

    def debug_command(self, path: Path, requests: Path) -> list[str]:
        classes, bot = _built(path)
        home = requests.parent  # jdb begins with the commands in its home's .jdbrc.
        (home / ".jdbrc").write_text(f"stop in {bot}.getNextMove\nrun\n")
        folders = os.pathsep.join(map(str, classes.parent.glob("sources/*")))
        options = [f"-J-Duser.home={home}", "-sourcepath", folders, "-classpath", str(classes)]
        return [_tool("jdb"), *options, "parlour.Runner", bot, str(requests)]


def _tool(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise Refusal(f"A Java bot needs a JDK, and there is no {name} on the PATH. Install one.")


@cache
def _workshop() -> tempfile.TemporaryDirectory[str]:
    """Holds what has been compiled until we exit, so that a bot is compiled once for all games."""
    return tempfile.TemporaryDirectory(prefix="parlour-java-", ignore_cleanup_errors=True)


def _built(path: Path) -> tuple[Path, str]:
    """The folder of compiled classes, and the full name of the bot's."""
    sources = needed_by(path)
    digest = hashlib.sha256(repr([(each.label, each.text) for each in sources]).encode())
    build = Path(_workshop().name, digest.hexdigest()[:32])
    if not build.exists():
        with tempfile.TemporaryDirectory(dir=_workshop().name) as folder:
            draft = Path(folder, "build")
            _compile(sources, draft)
            try:
                draft.rename(build)
            except OSError:
                if not build.exists():  # Otherwise another game has just compiled the same.
                    raise
    return build / "classes", sources[0].class_with(_METHOD)


def _compile(sources: Sequence[Source], build: Path) -> None:
    """From copies, each in UTF-8 and under the name and folder that Java wants for it."""
    labels = {}
    for number, source in enumerate(sources):
        copy = Path("sources", str(number), source.proper_path)
        (build / copy).parent.mkdir(parents=True)
        (build / copy).write_text(source.text, encoding="utf-8")
        labels[str(copy)] = source.label
    (build / "classes").mkdir()
    command = [_tool("javac"), *_JAVAC, "-cp", "classes", "-d", "classes", *labels, str(_RUNNER)]
    try:
        done = subprocess.run(
            command,
            cwd=build,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=COMPILE_SECONDS,
            start_new_session=True,  # A Ctrl+C that ended it would look like the bot's fault.
        )
    except subprocess.TimeoutExpired:
        raise CompileError(f"javac took more than {COMPILE_SECONDS} s") from None
    if done.returncode:
        listing = (done.stdout + done.stderr).decode(errors="replace").strip()
        for copy_name, label in labels.items():
            listing = listing.replace(copy_name, label)
        first = _ERROR.search(listing)
        raise CompileError(first[0] if first else listing.partition("\n")[0], listing)
