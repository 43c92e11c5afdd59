"""Where a bot runs for one game: its scratch space, with a copy of its own files."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from core.bots import confinement
from core.bots.child import ProgramFailed

MOST_FILES, MOST_MEGABYTES = 5000, 500

_COPIED_AT = 10**9
"""Every copy is given this time, so any other shows that the bot wrote the file."""


class Workspace:
    def __init__(
        self, bot: Path, root: Path, files: Sequence[Path], *, is_hand_in: bool, confined: bool
    ) -> None:
        """`root` is the top of the bot's source tree. A named bot that is unconfined runs there."""
        self._original_root, self._is_hand_in = root, is_hand_in
        self._folder = tempfile.TemporaryDirectory(prefix="parlour-", ignore_cleanup_errors=True)
        self.confined, self.originals = confined, files
        self.scratch = Path(self._folder.name).resolve()
        self.root = self.scratch / "own-files" if confined or is_hand_in else root
        self.bot = self.root / bot.relative_to(root)
        self.files = [self.root / file.relative_to(root) for file in files]
        try:
            if self.root != root:
                _copy(files, self.files)
        except ProgramFailed:
            self._folder.cleanup()
            raise

    def command(self, words: list[str], readable: Iterable[Path]) -> list[str]:
        return confinement.confined(words, readable, self.scratch) if self.confined else words

    def in_own_terms(self, text: str) -> str:
        """Its author knows a file by its real path, or by its path within the hand-in."""
        known = "" if self._is_hand_in else f"{self._original_root}{os.sep}"
        return text.replace(f"{self.root}{os.sep}", known)

    def close(self) -> str:
        """Delete it. Returns a line for the log if a named bot wrote a file that is now lost."""
        lost = self.confined and not self._is_hand_in and self._written()
        self._folder.cleanup()
        return f"({lost} isn't kept: a bot writes in a copy, unless --unconfined)" if lost else ""

    def _written(self) -> str:
        with suppress(OSError):
            for path in islice(self.root.rglob("*"), 2 * MOST_FILES):
                is_cache = "__pycache__" in path.parts
                if path.is_file() and path.stat().st_mtime != _COPIED_AT and not is_cache:
                    return path.name
        return ""


def _copy(files: Sequence[Path], copies: Sequence[Path]) -> None:
    try:
        megabytes = sum(file.stat().st_size for file in files) >> 20
        if len(files) > MOST_FILES or megabytes > MOST_MEGABYTES:
            raise ProgramFailed(
                f"has more than {MOST_FILES:,} files or {MOST_MEGABYTES} MB of its own"
            )
        for file, copy in zip(files, copies, strict=True):
            copy.parent.mkdir(parents=True, exist_ok=True)
            if file.is_dir():
                copy.mkdir(exist_ok=True)
            else:
                shutil.copy(file, copy)
            os.utime(copy, (_COPIED_AT, _COPIED_AT))
    except OSError as error:
        raise ProgramFailed(f"could not be copied to its scratch space ({error})") from error
