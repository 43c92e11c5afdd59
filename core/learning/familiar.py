"""The puzzles whose rules and themes a player has met, which are all that practice sets unasked."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress

from core.learning.collection import Collection, read_collection, read_themes
from core.learning.learner import Learner
from core.learning.practice import PracticeProgress
from core.model.record import options_json
from core.storage.database import StoreTrouble

_GAMES_SEARCHED = 50


async def familiar(learner: Learner, game: str, progress: PracticeProgress) -> Collection:
    """A theme is met in its lesson, or in a solved puzzle. Rules are met in a lesson or a game."""
    spec, course = learner.engines.games[game], await learner.lessons(game)
    collection = await asyncio.to_thread(read_collection, spec.teaching)
    taken = {each.name: each for each in course.lessons if course.is_done(each)}

    themes = {name for name, score in progress.by_theme.items() if score.solved}
    for name, theme in read_themes(spec.teaching).items():
        if theme.basic or theme.lesson in taken:
            themes.add(name)

    rules: list[Mapping[str, object]] = [options_json(spec.rules())]
    rules += [step.options for lesson in taken.values() for step in lesson.steps]
    with suppress(StoreTrouble):
        rules += await learner.store.soon(_rules_played, learner, game)
    met = {name: [*{each[name] for each in rules if name in each}] for name in rules[0]}
    return Collection(
        each for each in collection if each.theme in themes and _within(each.task.options, met)
    )


def _rules_played(learner: Learner, game: str) -> list[Mapping[str, object]]:
    latest = learner.store.entries(learner.owner, game=game, limit=_GAMES_SEARCHED)
    stored = (each.data.get("options") for each in latest)
    return [options for options in stored if isinstance(options, dict)]


def _within(options: Mapping[str, object], met: Mapping[str, Sequence[object]]) -> bool:
    """Someone who has played at one size has met the smaller ones too."""
    return all(
        any(
            value == known or (type(value) is int and type(known) is int and value < known)
            for known in met.get(name, ())
        )
        for name, value in options.items()
    )
