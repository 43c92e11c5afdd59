"""Puzzles and lessons without a screen: solved line by line, or listed as JSON."""

import json
from collections.abc import AsyncIterator

from core.coaching.advice import Puzzle
from core.learning.lessons import Lesson
from core.learning.requests import DaysPuzzle, Lessons, PracticeRequest, SeriesRequest
from core.learning.series import Series, begin, sitting_for
from core.model.game import Refusal
from core.model.record import Record
from core.model.remark import Notated, Reader, Words, say, spaced
from core.model.text import folded, printable
from tui.game_ui import Narrator
from tui.plain.console import Console, explaining_failure
from tui.session import Session


async def by_line(session: Session, request: SeriesRequest, console: Console) -> None:
    """Until the puzzles end, or the input does."""
    if not request.game:
        await _list_lessons(session, console)
        return
    with explaining_failure():
        await _PlainSeries(session, await begin(session.learner, request), console).solve()


def _games_taught(session: Session, request: Lessons) -> list[str]:
    games = session.engines.games
    return [request.game] if request.game else [name for name in games if games[name].material]


async def _list_lessons(session: Session, console: Console) -> None:
    for game in _games_taught(session, Lessons()):
        progress = await session.learner.lessons(game)
        console.write(f"{game.title()}: {progress.summary}\n")
        for number, lesson in enumerate(progress.lessons, 1):
            done = " (done)" if progress.is_done(lesson) else ""
            console.write(f"{number:3}  {lesson.name:16}{lesson.title}{done}\n")
    console.write("Name a game to take its lessons, as in: learn omok --plain\n")


class _PlainSeries:
    def __init__(self, session: Session, series: Series, console: Console) -> None:
        self._series, self._console, self._ui = series, console, session.ui(series.game)
        self._letters = session.preferences.letters
        self._narrator = self._ui.narrator
        self._has_begun = False

    async def solve(self) -> None:
        series = self._series
        while await self._solve_one():
            if series.has_summary:
                self._say("", *(await series.summary()).lines)
            if not series.follows or series.setback:  # A streak's command ends with the streak.
                return
            self._say("")
            await series.advance()

    async def _solve_one(self) -> bool:
        series, puzzle = self._series, self._series.solving.puzzle
        self._say(f"{series.title}: {puzzle.goal}", *self._narrator.opening(puzzle.view))
        self._say(
            *self._narrator.picture(puzzle.view, self._reader),
            *filter(None, [series.solving.brief]),
        )
        if puzzle.marks:
            self._say(spaced("Marked:", *puzzle.marks))
        if series.preface and not self._has_begun:
            self._say(series.preface)
        self._has_begun = True
        last_resort = "show me" if series.teaches else "give up"
        while True:
            wanted = self._narrator.prompt(series.solving.left.view)
            prompt = say("{}, or hint, or {}:", wanted, last_resort).capitalized()
            typed = await self._console.read(self._reader.text(prompt), hidden=False)
            if typed is None or folded(typed) in ("quit", "exit", "q"):
                return False
            try:
                is_over = await self._handle(typed)
            except Refusal as refusal:
                self._say(refusal.words)
                continue
            if is_over:
                self._say(series.story, *(series.occasion or ()), *series.afterword.splitlines())
                return True

    async def _handle(self, typed: str) -> bool:
        solving = self._series.solving
        match folded(typed):
            case "hint":
                solving.take_hint()
                await self._series.keep()
                self._say(solving.hint or solving.left.hint)
                if self._series.setback:
                    return await self._handle("give up")
            case "give up" | "show me" if self._series.teaches:
                self._say(say("Try {}", Notated(solving.left.solutions[0])))
            case "give up":
                solving.give_up()
                await self._series.keep()
                self._say(say("The answer is {}.", Notated(solving.move)))
                return True
            case _:
                return await self._try(solving.read(self._narrator.read(solving.left.view, typed)))
        return False

    async def _try(self, move: str) -> bool:
        solving = self._series.solving
        is_right = await solving.answer(move)
        await self._series.keep()
        if not is_right and self._series.setback:
            self._say("Not that one.", (await solving.refutation(move)).reason)
            return await self._handle("give up")
        if not is_right:
            self._say("Not that one. Try again.", (await solving.refutation(move)).reason)
            return False
        self._say("Right.")
        if solving.left.turns == 1:
            return True
        await solving.go_on()
        self._say(solving.news, *self._narrator.picture(solving.left.view, self._reader))
        return False

    @property
    def _reader(self) -> Reader:
        return self._ui.reader(self._series.solving.puzzle.view, self._letters)

    def _say(self, *lines: Words) -> None:
        self._console.write("".join(f"{printable(self._reader.text(line))}\n" for line in lines))


async def json_lines(session: Session, request: SeriesRequest) -> AsyncIterator[str]:
    engines = session.engines
    match request:
        case DaysPuzzle(game, date):
            puzzle = puzzle_json(await engines.puzzle(game, date), session.ui(game).narrator)
            yield json.dumps({"game": game, "date": str(date), **puzzle})
        case Lessons(_, only):
            for game in _games_taught(session, request):
                progress = await session.learner.lessons(game)
                for lesson in [only] if only else progress.lessons:
                    about = {"game": game, "lesson": lesson.name, "title": lesson.title}
                    done, tasks = progress.is_done(lesson), await _tasks(session, game, lesson)
                    yield json.dumps({**about, "done": done, "tasks": tasks})
        case PracticeRequest(game):
            sitting = await sitting_for(session.learner, request)
            for number in range(request.count or 1):
                rated = sitting.new_puzzle(number)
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
