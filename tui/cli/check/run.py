"""Takes one student's own files through a marking."""

# Path's own tests raise on a name that is too long, and `resolve` would follow a link.
# ruff: noqa: PTH100, PTH110, PTH112, PTH113

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from msgspec import structs

from core.bots import confinement
from core.bots.interface import BotInterface
from core.bots.own_files import is_bot, is_general, own_files
from core.catalog import GAMES
from core.files.text import decoded
from core.marking.assignment import FILE_NAME, Assignment, assignment_near, found_from
from core.marking.folder import holds_results
from core.marking.marks import StudentMark
from core.marking.roster import HandIn
from core.marking.scheme import Scheme
from core.marking.students import Download
from core.marking.unpacking import in_folder, on_disk
from core.model.game import BadOption, Refusal
from core.model.players import Bot, Brain
from core.model.text import listed
from tui.cli.mark.page import page_for
from tui.cli.mark.run import marking, unpacked
from tui.cli.mark.settings import scheme_from, settings_from
from tui.flags.rules import GameFlags
from tui.terminal.progress import say

_FILES_NAMED = 8


def located(typed: str) -> Path:
    """Other commands name a bot as bot:FILE, so that is taken too."""
    path = Path(typed if os.path.exists(typed) else typed.removeprefix("bot:"))
    if not (os.path.isfile(path) or os.path.isdir(path)):
        raise Refusal(f"There is no file or folder at {path}.")
    path = Path(os.path.abspath(path))
    if os.path.isdir(path) and is_general(path):
        raise Refusal(f"{path} holds more than a hand-in. Name your bot's file, or its own folder.")
    return path


def require_page(page: Path) -> None:
    if page.suffix.lower() not in (".html", ".htm"):
        raise BadOption(f"--page must end in .html, and {page} doesn't.")


def scheme_for(
    bot: Path, flags: GameFlags, named: Path | None, seed: int, *, confined: bool
) -> Scheme:
    file = named or assignment_near(bot)
    if not file:
        flags = replace(flags, game=flags.game or _game_of(bot))
        say(f"Found no {FILE_NAME}. Unless you give --assignment FILE, the settings are:")
    elif not named:
        say(f"Found {file}, with these settings:")
    settings = settings_from(flags, file)
    if file:
        settings = _with_opponents_at_hand(settings, file, is_trusted=bool(named))
    if settings.round_robin:
        say("In the marking your bot also plays your classmates', which it can't here.")
    if confined and (warning := confinement.warning()):
        confined = False
        say(warning)
    # No seed gives the openings and positions that `mark --seed` draws from the same one.
    own_seed = Random(f"check {seed}").getrandbits(63)
    return replace(scheme_from(settings, file), seed=own_seed, confined=confined, round_robin=False)


def _game_of(bot: Path) -> str | None:
    for name, spec in GAMES.items():
        if spec.programs and is_bot(bot, spec.programs().bots.language_of(bot)):
            return name
    return None


def _with_opponents_at_hand(settings: Assignment, file: Path, *, is_trusted: bool) -> Assignment:
    """A teacher's own bot may be secret."""
    at_hand = []
    for opponent in settings.opponents or ():
        player = found_from(file.parent, opponent)
        if isinstance(player, Brain) and not is_trusted:
            # It would run unconfined, and this file may have come with a stranger's hand-in.
            raise Refusal(f"{file} runs {opponent}. If you trust it, name it with --assignment.")
        if isinstance(player, Bot | Brain) and not _can_play(settings, opponent, file):
            say(f"The opponent {opponent} can't play here, so your real mark may differ from this.")
        else:
            at_hand.append(opponent)
    return structs.replace(settings, opponents=at_hand or None)


def _can_play(settings: Assignment, opponent: str, file: Path) -> bool:
    try:
        scheme_from(structs.replace(settings, opponents=[opponent]), file)
    except Refusal:
        return False
    return True


def checked(scheme: Scheme, bot: Path, jobs: int) -> tuple[StudentMark, str]:
    """The mark, and the page."""
    with tempfile.TemporaryDirectory(prefix="parlour-check-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (student,), _ = unpacked(scheme, _as_handed_in(bot, scheme.programs.bots), folder)
        if student.bot:
            scheme.programs.bots.language_of(student.bot).require_tools()
        with marking(scheme, folder, jobs, coaches=bool(student.bot)) as marker:
            ((mark, reviewed),) = marker.coach(marker.mark([student]))
        return mark, page_for(scheme, mark, reviewed)


def _as_handed_in(path: Path, bots: BotInterface) -> Download:
    """A source file brings the files that it uses."""
    language, root, files = bots.language_of(path), path.parent, [path]
    if os.path.isdir(path):
        entries = list(in_folder(path, holds_results, decoded))
        return Download(path, only=HandIn(path.name, None, entries=entries))
    if path.suffix.lower() == language.suffix:
        root = language.root_of(path)
        files = [each for each in own_files(path, language) if each.suffix != ".class"]
    entries = [on_disk(file, *file.relative_to(root).parts) for file in files]
    supplied = {file.name for file in bots.starter(language)}
    if helpers := [str(each.path) for each in entries[1:] if each.path.name not in supplied]:
        named = helpers[:_FILES_NAMED] + ["more"] * (len(helpers) > _FILES_NAMED)
        say(f"{path.name} uses {listed(named)}. Hand them in together.")
    return Download(path, only=HandIn(entries[0].stem, None, entries=entries))
