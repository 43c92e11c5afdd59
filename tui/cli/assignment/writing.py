"""Writes a hand-out's files.

The instructions state nothing that assignment.toml sets, so that they stay true when it is edited.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from core.arena.entrants import Entrant
from core.arena.files import write_text
from core.bots.language import Language
from core.marking import unpacking
from core.marking.assignment import FILE_NAME
from core.marking.scheme import Scheme
from core.model.game import BadOption, Refusal
from core.model.players import Bot, Brain
from core.model.record import options_json
from core.model.text import folded, listed, quoted

INSTRUCTIONS = "instructions.html"


def write_handout(folder: Path, scheme: Scheme, language_names: Sequence[str]) -> list[Path]:
    """Writes nothing if any of its files is there already."""
    bots = scheme.programs.bots
    languages = _named(language_names, bots.languages)
    templates = Environment(
        loader=FileSystemLoader([Path(__file__).parent, bots.handout]),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["toml"] = _toml
    texts = {
        INSTRUCTIONS: templates.get_template(INSTRUCTIONS).render(
            game=scheme.rules.name,
            is_solo=scheme.is_solo,
            languages={each.name: each for each in languages},
            limits=unpacking,
        ),
        FILE_NAME: templates.get_template(FILE_NAME).render(
            scheme=scheme,
            options=options_json(scheme.rules),
            usual=options_json(type(scheme.rules)()),
            opponents=[_named_from(folder, each) for each in scheme.against],
        ),
    }
    for language in languages:
        texts |= {file.name: file.read_text(encoding="utf-8") for file in bots.starter(language)}
    if taken := [name for name in texts if os.path.lexists(folder / name)]:
        raise Refusal(f"{folder} has {listed(taken)} already. Name another folder.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise Refusal(f"{folder} is a file. Name a folder.")
    for name, text in texts.items():
        write_text(folder / name, text)
    return [folder / name for name in texts]


def opponents_within(folder: Path, scheme: Scheme) -> list[Path]:
    bots = (each.player.path for each in scheme.against if isinstance(each.player, Bot))
    return [bot for bot in bots if bot.resolve().is_relative_to(folder.resolve())]


def _named(names: Sequence[str], languages: Sequence[Language]) -> Sequence[Language]:
    known = {each.name.lower(): each for each in languages}
    for name in names:
        if folded(name) not in known:
            raise BadOption(f"--language must be {listed(known, 'or')}, not {quoted(name)}.")
    return [known[name] for name in map(folded, names)] or languages[:1]


def _named_from(folder: Path, opponent: Entrant) -> str:
    """With its path from the hand-out, which is where assignment.toml's paths start."""
    match opponent.player:
        case Bot(path=path):
            return f"bot:{_path_from(folder, path)}"
        case Brain(command=command, nodes=nodes) if os.path.lexists(command):
            return str(Brain(_path_from(folder, Path(command)), nodes))
    return opponent.label


def _path_from(folder: Path, path: Path) -> str:
    path = path.parent.resolve() / path.name
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        path = Path(os.path.relpath(path, folder.resolve()))
    return path.as_posix()


def _toml(value: object) -> str:
    """For numbers, texts and lists of them, JSON is TOML too."""
    is_whole = isinstance(value, float) and value.is_integer()
    return f"{value:.0f}" if is_whole else json.dumps(value, ensure_ascii=False)
