"""The `tournament` commands. But for `join` on a terminal, each prints something and leaves."""

import json
from collections.abc import Callable
from typing import Annotated

import typer

from core.catalog import GAMES
from core.club.club import Club
from core.club.room import Terms
from core.club.tournaments.desk import USUAL_CLOCK, read_tournament_name
from core.club.tournaments.placings import placings
from core.club.tournaments.tournament import (
    Decided,
    OpenTo,
    PairingSystem,
    Tournament,
    TournamentState,
)
from core.club.visitor import Visitor, marked
from core.model.game import BadOption, Refusal
from core.model.text import counted, folded, quoted
from core.table.clock import TimeControl
from tui.club.errand import Errand
from tui.flags.common import Json
from tui.flags.rules import Options, rules_with, with_options

Word = Annotated[str, typer.Argument()]
_SCORES = {"1": 1, "0.5": 0.5, "1/2": 0.5, "½": 0.5, "0": 0, "none": None}


@with_options
def new(
    options: Options,
    name: Word,
    game: Word,
    system: Annotated[
        PairingSystem, typer.Option(metavar="swiss|round-robin", case_sensitive=False)
    ] = PairingSystem.SWISS,
    rounds: int | None = None,
    control: Annotated[str, typer.Option("--clock", metavar="5+3|none")] = str(USUAL_CLOCK),
    open_to: Annotated[
        OpenTo, typer.Option("--for", metavar="people|bots|both", case_sensitive=False)
    ] = OpenTo.BOTH,
    games: Annotated[int | None, typer.Option(metavar="1|2", min=1, max=2)] = None,
    unrated: Annotated[bool, typer.Option("--casual")] = False,
) -> Errand:
    rules = rules_with(GAMES.named(folded(game)).name, options)
    terms = Terms(
        rules, None if folded(control) == "none" else TimeControl.read(control), not unrated
    )
    both_sides = None if games is None else games == 2

    async def run(club: Club, visitor: Visitor) -> list[str]:
        made = await club.tournaments.create(
            visitor, name, terms, system, rounds=rounds, open_to=open_to, both_sides=both_sides
        )
        return [
            *_heading(club, made),
            f"To play, each player gives this, with ssh -t: tournament join {made.name}",
            f"Once they have joined, you give: tournament start {made.name}",
        ]

    return Errand(run)


def sign_up(name: str) -> Errand:
    """What `join` does without a terminal."""

    async def run(club: Club, visitor: Visitor) -> list[str]:
        if visitor.is_guest:
            raise Refusal("A guest has to stay to play, so connect with ssh -t.")
        await club.tournaments.join(visitor, name)
        return [f"You are in {name}. To play your games, give this command again with ssh -t."]

    return Errand(run)


def leave(name: Word) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        return [f"You have left {(await club.tournaments.leave(visitor, name)).name}."]

    return Errand(run)


def start(name: Word) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        started = await club.tournaments.start(visitor, name)
        players, rounds = counted(len(started.competitors), "player"), started.round_count
        return [f"{started.name} has begun, with {players} and {counted(rounds, 'round')}."]

    return Errand(run)


def end(name: Word) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        ending = await club.tournaments.end(visitor, name)
        return [f"{ending.name} ends with round {len(ending.rounds)}."]

    return Errand(run)


def cancel(name: Word) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        await club.tournaments.cancel(visitor, name)
        return [f"{read_tournament_name(name)} is cancelled."]

    return Errand(run)


def correct(
    name: Word, number: Annotated[int, typer.Argument(metavar="ROUND")], tag: Word, score: Word
) -> Errand:
    if folded(score) not in _SCORES:
        raise BadOption(f"A player's score is 1, 0.5, 0 or none, not {quoted(score)}.")

    async def run(club: Club, visitor: Visitor) -> list[str]:
        visitor.require_moderator()
        tournament = club.tournaments.named(name)
        owners = {each.tag: each.owner for each in tournament.competitors}
        if (owner := owners.get(f"#{folded(tag).removeprefix('#')}")) is None:
            raise Refusal(f"Nobody in {tournament.name} has the tag {quoted(tag)}.")
        corrected = await club.tournaments.correct(
            visitor, name, number, owner, _SCORES[folded(score)]
        )
        return _round(corrected, number)

    return Errand(run)


def show(name: Word, as_json: Json = False) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        tournament = club.tournaments.named(name)
        if as_json:
            return [json.dumps(_to_json(tournament))]
        lines = [*_heading(club, tournament), *standings_lines(tournament)]
        for number in range(1, len(tournament.rounds) + 1):
            lines += _round(tournament, number)
        return lines

    return Errand(run)


def list_all(as_json: Json = False) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        every = club.tournaments.all
        if as_json:
            rows = [{"name": each.name, "game": each.game, "state": each.state} for each in every]
            return [json.dumps(rows)]
        lines = [line for each in every for line in _heading(club, each)]
        return lines or ["There are no tournaments yet."]

    return Errand(run)


COMMANDS: dict[str, Callable[..., Errand]] = {
    "tournament new": new,
    "tournament leave": leave,
    "tournament start": start,
    "tournament show": show,
    "tournament list": list_all,
    "tournament end": end,
    "tournament cancel": cancel,
    "tournament correct": correct,
}


def _to_json(tournament: Tournament) -> dict[str, object]:
    tags = {each.owner: each.tag for each in tournament.competitors}
    standings = [
        {"name": who.name, "tag": who.tag, "points": _plain(points), "rank": rank}
        for rank, who, points, *_ in placings(tournament)
    ]
    rounds = [
        [
            {
                "first": tags[each.first],
                "second": each.second and tags[each.second],
                "result": None if each.result is None else _plain(each.result),
            }
            | ({"annulled": True} if each.decided is Decided.ANNULLED else {})
            for each in played
        ]
        for played in tournament.rounds
    ]
    state = tournament.state
    return {"name": tournament.name, "state": state, "standings": standings, "rounds": rounds}


def _plain(points: float) -> float:
    return int(points) if points == int(points) else points


def _heading(club: Club, tournament: Tournament) -> list[str]:
    played, rounds = len(tournament.rounds), tournament.round_count
    progress = {
        TournamentState.OPEN: "open",
        TournamentState.PLAYING: f"round {played} of {rounds}",
        TournamentState.FINISHED: f"finished after {counted(played, 'round')}",
    }[tournament.state]
    about = ["Swiss" if tournament.system is PairingSystem.SWISS else "Round robin"]
    if tournament.state is TournamentState.OPEN and tournament.rounds_asked:
        about.append(counted(tournament.rounds_asked, "round"))
    if tournament.open_to is not OpenTo.BOTH:
        about.append(f"for {tournament.open_to}")
    if tournament.both_sides:
        about.append("two games a pairing")
    return [
        f"{tournament.name}: {progress}, {counted(len(tournament.competitors), 'player')}",
        f"  {', '.join(about)}. {club.tournaments.terms_of(tournament)}.",
    ]


def _labels(tournament: Tournament) -> dict[str, str]:
    return {
        each.owner: f"{marked(each.name, each.is_bot)} {each.tag}"
        for each in tournament.competitors
    }


def standings_lines(tournament: Tournament) -> list[str]:
    """Names come last, so that wide letters don't push the columns out."""
    labels = _labels(tournament)
    if tournament.state is TournamentState.OPEN:
        return [f"  {label}" for label in labels.values()] or ["Nobody has joined yet."]
    is_swiss = tournament.system is PairingSystem.SWISS
    lines = [f"Rank  Points{'  Buchholz' * is_swiss}  Sonneborn-Berger  Player"]
    for rank, who, points, buchholz, berger in placings(tournament):
        ties = f"{buchholz:10g}" * is_swiss + f"{berger:18g}"
        lines.append(
            f"{rank:4}{points:8g}{ties}  {labels[who.owner]}{', withdrawn' * who.withdrawn}"
        )
    return lines


def _round(tournament: Tournament, number: int) -> list[str]:
    labels, lines = _labels(tournament), [f"Round {number}"]
    for each in tournament.rounds[number - 1]:
        how = "" if each.decided in (None, Decided.PLAYED) else f", {each.decided}"
        score = each.score if each.decided else "playing"
        lines.append(f"{score:>9}  {' v '.join(labels[owner] for owner in each.owners)}{how}")
    return lines
