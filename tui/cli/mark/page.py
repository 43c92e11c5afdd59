"""A student's page: one HTML file that needs no other, and that names no classmate."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from core.arena.rota import was_asked
from core.arena.scoreboard import mean_of
from core.bots.retry import try_command
from core.coaching.advice import Grade
from core.coaching.review import Review
from core.marking.marker import Reviewed
from core.marking.marks import OwnAnswer, OwnGame, StudentMark
from core.marking.scheme import Scheme
from core.model.players import Bot, Computer
from core.model.record import Record, options_json
from core.model.remark import spaced
from core.model.text import counted
from tui.words.review import better, grade_of, name_of

_PICTURES = 3
_CLASSMATE = "a classmate"


class ResultRow(NamedTuple):
    """A game in the table of results."""

    title: str
    seat: str
    result: str
    how: str


class Forfeited(NamedTuple):
    title: str
    what: str
    trace: str
    printed: str
    board: str
    command: str
    is_repeat: bool
    """Whether an earlier game was forfeited in the same way."""


class Missed(NamedTuple):
    """A position that the bot got wrong."""

    skill: str
    what: str
    trace: str
    board: str
    answer: str
    why: str
    command: str


class MoveComment(NamedTuple):
    name: str
    move: str
    grade: str
    words: str
    is_slip: bool
    board: str
    """Only for the few that matter most."""


class Coached(NamedTuple):
    title: str
    board: str
    comments: list[MoveComment]
    is_whole: bool
    download: str
    retry: str
    """The command that asks the bot about its worst move."""


def page_for(
    scheme: Scheme, mark: StudentMark, reviewed: Reviewed | None, class_size: int | None = None
) -> str:
    """It shows the student's rank only if it is given the size of the class."""
    mark = replace(mark, played=sorted(mark.played, key=lambda each: _order(scheme, each)))
    options = options_json(scheme.rules).items()
    return template("page.html").render(
        scheme=scheme,
        mark=mark,
        student=mark.student,
        class_size=class_size,
        against=_points_against(scheme, mark),
        options=", ".join(_option(*option) for option in options),
        mean=mean_of(mark.guesses),
        rows=[_row(scheme, each) for each in mark.played],
        missed=[
            _missed(scheme, mark, each) for each in mark.missed if was_asked(each.answer.fault)
        ],
        forfeits=_forfeits(scheme, mark),
        coached=reviewed and _coached(scheme, mark, *reviewed),
    )


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)


def _option(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return f"{name} {value}"


def _shown_as(scheme: Scheme, label: str) -> str:
    """A teacher's program goes without its path, which may lead through a student's folder."""
    player = next((each.player for each in scheme.against if each.label == label), None)
    if player is None:
        return _CLASSMATE
    return label if isinstance(player, Computer) else player.name


def _order(scheme: Scheme, played: OwnGame) -> tuple[object, ...]:
    """Games with classmates come last, and not in the order of the class list, which names them."""
    if scheme.is_solo or _shown_as(scheme, played.opponent) != _CLASSMATE:
        return ()
    return played.game.pairing.number, -played.points, played.game.moves


def _points_against(scheme: Scheme, mark: StudentMark) -> list[tuple[str, float, int]]:
    """Each opponent, the points, and what they are out of. The class is one opponent."""
    rows = [
        (_shown_as(scheme, each.label), mark.against[each.label], mark.games_with[each.label])
        for each in scheme.against
    ]
    points, games = (
        mark.points - sum(row[1] for row in rows),
        mark.games - sum(row[2] for row in rows),
    )
    return [*rows, ("the class", points, games)] if games else rows


def _title(scheme: Scheme, played: OwnGame) -> str:
    number = played.game.pairing.number
    if scheme.is_solo:
        return f"Code {number}"
    return f"Game {number} against {_shown_as(scheme, played.opponent)}"


def _row(scheme: Scheme, played: OwnGame) -> ResultRow:
    game, title = played.game, _title(scheme, played)
    start = game.pairing.start
    if not was_asked(played.fault):
        seat = start.moves[0] if scheme.is_solo else scheme.rules.seats[played.seat]
        return ResultRow(title, seat, "forfeited", "it wasn't asked")
    if scheme.is_solo:
        result = "forfeited" if played.fault else "solved" if played.points else "unsolved"
        return ResultRow(
            title, start.moves[0], result, counted(len(game.moves), "guess", "guesses")
        )
    result = "forfeited" if played.fault else {0: "lost", 0.5: "drawn", 1: "won"}[played.points]
    how = counted(len(game.moves), "move")
    if game.faults and not played.fault:
        how += ", when the opponent forfeited"
    return ResultRow(title, scheme.rules.seats[played.seat], result, how)


def _forfeits(scheme: Scheme, mark: StudentMark) -> list[Forfeited]:
    found: list[Forfeited] = []
    for played in mark.forfeits:
        fault = played.fault
        assert fault
        board = scheme.programs.svg(played.game.match().position.seen_by(played.seat), "", "")
        is_repeat = any(each.trace == fault.trace for each in found)
        story = _title(scheme, played), mark.told(fault), fault.trace, fault.printed
        found.append(Forfeited(*story, board, mark.retry(scheme, played), is_repeat))
    return found


def _missed(scheme: Scheme, mark: StudentMark, own: OwnAnswer) -> Missed:
    question, move, fault = own.question, own.answer.move, own.answer.fault
    position = question.match.position
    return Missed(
        skill=own.skill.title,
        what=mark.told(fault) if fault else f"Your bot answered {move}.",
        trace=fault.trace if fault else "",
        board=scheme.programs.svg(position.seen_by(position.turn), move or "", question.answer),
        answer=question.answer,
        why=question.why,
        command=mark.ask_again(scheme, question.match, fault),
    )


def _coached(scheme: Scheme, mark: StudentMark, played: OwnGame, review: Review) -> Coached:
    assert mark.student.bot
    match, draw = review.match, scheme.programs.svg
    slips, worst_last = review.judged(played.seat), list(Grade).index
    slips = {index: each for index, each in slips.items() if each.is_slip}
    pictured = sorted(slips, key=lambda index: worst_last(slips[index].verdict))[-_PICTURES:]
    comments = [
        MoveComment(
            name=name_of(review, index, capital=True),
            move=verdict.move,
            grade=grade_of(verdict),
            words=str(spaced(verdict.comment, better(verdict))),
            is_slip=verdict.is_slip,
            board=draw(match.positions[index], verdict.move, verdict.best)
            if index in pictured
            else "",
        )
        for index, verdict in review.judged(played.seat).items()
    ]
    first, second = (
        name if scheme.is_solo or seat == played.seat else _shown_as(scheme, name)
        for seat, name in enumerate(played.game.pairing.players)
    )
    record = json.dumps(Record(match, (first, second)).to_json())
    title, bot, hand_in = _title(scheme, played), Bot(mark.student.bot), mark.hand_in(scheme)
    return Coached(
        title=title if scheme.is_solo else f"{title}, as {scheme.rules.seats[played.seat]}",
        board=draw(match.position, "", ""),
        comments=comments,
        is_whole=not review.unjudged,
        download=f"data:application/json,{quote(record)}",
        retry=try_command(bot, match.rewound(pictured[-1]), hand_in=hand_in) if pictured else "",
    )
