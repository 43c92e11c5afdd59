"""The commands for a member's keys, and for moderators. Each prints something and leaves."""

import json
import re
import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Literal

import typer

from core.club.club import Club
from core.club.moderation import Moderator
from core.club.visitor import Visitor
from core.model.game import BadOption
from tui.club import reports
from tui.club.errand import Errand
from tui.flags.common import Json

Word = Annotated[str, typer.Argument()]
Switch = Annotated[Literal["on", "off"], typer.Argument(metavar="on|off", case_sensitive=False)]
WITHOUT_HASH = "A shell drops a word that starts with #, so leave that off."
_ANNOUNCEMENT = re.compile(r"\s*(?:parlour\s+)?mod\s+say\s+(.*)", re.IGNORECASE | re.DOTALL)


def with_announcement_quoted(line: str) -> str:
    """The caller's shell has eaten the quotes, so an apostrophe in one would open a new one."""
    if not (found := _ANNOUNCEMENT.fullmatch(line)):
        return line
    text = found[1].strip()
    with suppress(ValueError):
        if text[:1] in ("'", '"') and len(words := shlex.split(text)) == 1:
            text = words[0]
    return f"mod say -- {shlex.quote(text)}"


def _link(code: Annotated[list[str] | None, typer.Argument()] = None) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        linking = club.linking
        return [await (linking.join(visitor, "".join(code)) if code else linking.new_code(visitor))]

    return Errand(run, at_the_door=bool(code))


def _keys(as_json: Json = False) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        keys = club.linking.keys_of(visitor)
        if as_json:
            return [json.dumps({"name": visitor.name, "tag": visitor.tag, "keys": keys})]
        listed = (f"  {key}{'  (this one)' if key == visitor.key else ''}" for key in keys)
        return [visitor.title, *listed]

    return Errand(run)


def _unlink(key: Word) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        return [await club.linking.drop(visitor, key)]

    return Errand(run)


def _act(act: Callable[[Moderator], Awaitable[str]]) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        return [await act(Moderator(club, visitor))]

    return Errand(run)


def _on_a_tag(act: Callable[[Moderator, str], Awaitable[str]]) -> Callable[..., Errand]:
    def command(tag: Annotated[list[str] | None, typer.Argument()] = None) -> Errand:
        if not tag:
            raise BadOption(f"Name a tag. {WITHOUT_HASH}")
        return _act(lambda moderator: act(moderator, " ".join(tag)))

    return command


def _say(text: Word) -> Errand:
    return _act(lambda moderator: moderator.say(text))


def _void(game: Word) -> Errand:
    return _act(lambda moderator: moderator.void(game))


def _invite() -> Errand:
    return _act(Moderator.invite)


def _guests(switch: Switch) -> Errand:
    return _act(lambda moderator: moderator.guests(switch == "on"))


def _newcomers(switch: Switch) -> Errand:
    return _act(lambda moderator: moderator.newcomers(switch == "on"))


def _results(tag: Word = "", as_json: Json = False) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        moderator, tag_of = Moderator(club, visitor), club.members.tag_of
        results = await moderator.results(tag)
        if as_json:
            rows = [
                {"id": each.id, "game": each.game, "time": each.time, "score": each.score}
                | {"player": tag_of(each.owner), "opponent": tag_of(each.rival)}
                for each in results
            ]
            return [json.dumps(rows)]
        lines = [
            f"{each.id}  {reports.when(each.time)}  {moderator.describe(each)}" for each in results
        ]
        return lines or ["No rated games yet."]

    return Errand(run)


def _members(as_json: Json = False) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        roll = Moderator(club, visitor).roll()
        if as_json:
            return [json.dumps([{"name": m.name, "tag": m.tag, "is": m.marks} for m in roll])]
        return [f"{m.tag:10}{m.name}  {', '.join(m.marks)}".rstrip() for m in roll]

    return Errand(run)


def _log(as_json: Json = False) -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        return reports.log(await Moderator(club, visitor).log(), as_json=as_json)

    return Errand(run)


def _status() -> Errand:
    async def run(club: Club, visitor: Visitor) -> list[str]:
        moderator = Moderator(club, visitor)
        return [*moderator.status(), *await moderator.largest()]

    return Errand(run)


_ON_A_TAG = {
    "mod kick": Moderator.kick,
    "mod ban": Moderator.ban,
    "mod unban": Moderator.unban,
    "mod erase": Moderator.erase,
    "mod link": Moderator.link,
}
COMMANDS: dict[str, Callable[..., Errand]] = {
    "link": _link,
    "keys": _keys,
    "unlink": _unlink,
    "mod say": _say,
    **{name: _on_a_tag(act) for name, act in _ON_A_TAG.items()},
    "mod invite": _invite,
    "mod guests": _guests,
    "mod newcomers": _newcomers,
    "mod void": _void,
    "mod games": _results,
    "mod members": _members,
    "mod log": _log,
    "mod status": _status,
}
ARGUMENTS = {
    "link": ["[CODE]"],
    "unlink": ["KEY"],
    "mod say": ["TEXT"],
    **{name: ["TAG"] for name in _ON_A_TAG},
    "mod guests": ["on|off"],
    "mod newcomers": ["on|off"],
    "mod void": ["GAME"],
    "mod games": ["[TAG]"],
}
