"""Lessons and puzzles as JSON, a line for each."""

import json
from collections.abc import AsyncIterator

from core.coaching.advice import Puzzle
from core.learning.lessons import Lesson
from core.learning.requests import DaysPuzzle, Drill, Lessons, SeriesRequest
from core.learning.series import sitting_for
from core.model.record import Record
from tui.game_ui import Narrator
from tui.plain.puzzles import games_taught
from tui.session import Session


async def json_lines(session: Session, request: SeriesRequest) -> AsyncIterator[str]:
    engines = session.engines
    match request:
        case DaysPuzzle(game, date):
            puzzle = puzzle_json(await engines.puzzle(game, date), session.ui(game).narrator)
            yield json.dumps({"game": game, "date": str(date), **puzzle})
        case Lessons(_, only):
            for game in games_taught(session, request):
                progress = await session.learner.lessons(game)
                for lesson in [only] if only else progress.lessons:
                    about = {"game": game, "lesson": lesson.name, "title": lesson.title}
                    done, tasks = progress.is_done(lesson), await _tasks(session, game, lesson)
                    yield json.dumps({**about, "done": done, "tasks": tasks})
        case Drill(game):
            sitting = await sitting_for(session.learner, request)
            for _ in range(request.count or 1):
                rated = sitting.new_puzzle()
                puzzle = puzzle_json(
                    await engines.pose(game, rated.task), session.ui(game).narrator
                )
                yield json.dumps(
                    {"game": game, **puzzle, "rating": rated.rating, "theme": rated.theme}
                )


async def _tasks(session: Session, game: str, lesson: Lesson) -> list[dict[str, object]]:
    puzzles = [step.retold(await session.engines.pose(game, step.task)) for step in lesson.steps]
    return [
        puzzle_json(each, session.ui(game).narrator) | {"text": str(each.brief)} for each in puzzles
    ]


def puzzle_json(puzzle: Puzzle, narrator: Narrator) -> dict[str, object]:
    record = Record(puzzle.match, ("", "")).to_json()
    told = narrator.clues(puzzle.match.position)
    return {
        "options": record["options"],
        **({"setup": record["setup"]} if puzzle.face_up else {}),
        "moves": told or record["moves"],
        "goal": puzzle.goal,
        "solutions": puzzle.solutions,
        "explanation": str(puzzle.explanation),
        "line": puzzle.line,
    }
