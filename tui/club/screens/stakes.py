"""What a hosted table adds to a game's panel: the stakes, and the score so far."""

from contextlib import suppress

from textual import work
from textual.content import Content

from core.club.club import Club
from core.club.ratings import Standing
from core.club.room import Room, goes_on
from core.storage.database import StoreTrouble
from core.storage.store import GUEST
from core.table import contest
from core.table.place import Place
from tui.widgets.text import Paragraph, lines, styled

_VERSUS = styled(" v ", "$text-muted")


class Stakes(Paragraph):
    def __init__(self, club: Club, room: Room, place: Place) -> None:
        super().__init__()
        self._club, self._room, self._place = club, room, place

    def on_mount(self) -> None:
        self._follow()

    @work()
    async def _follow(self) -> None:
        shown = None
        async for seen in self._place.updates():
            room = self._room
            owners = sorted(room.slot.owners, key=lambda owner: room.slot.owners[owner] or 0)
            if shown != (now := (owners, room.terms.rated, room.slot.id, seen.outcome)):
                shown = now
                with suppress(StoreTrouble):
                    self.show(await self._told(owners))

    async def _told(self, owners: list[str]) -> Content:
        store, terms = self._club.store, self._room.terms
        game, stakes, score = terms.rules.name, styled("Casual", "$text-muted"), ""
        if contest.is_aborted(self._room.record):
            stakes = styled("Not rated: it ended before both had moved", "$text-muted")
        elif terms.rated:
            standings = [await store.soon(store.standing, owner, game) for owner in owners]
            ratings = (Content(str(each.rating)) for each in standings)
            stakes = styled("Rated ", "$text-muted") + _VERSUS.join(ratings)
            if not goes_on(self._room.record):
                stakes = lines(
                    stakes, Content(" " * 6) + Content(" " * 4).join(map(_change, standings))
                )
        if len(owners) == 2 and not any(owner.startswith(GUEST) for owner in owners):
            points = await store.soon(store.head_to_head, owners[0], owners[1], game)
            score = f"Head to head {points[0]:g}-{points[1]:g}" if any(points) else ""
        return lines(stakes, styled(score, "$text-muted"), styled(self._who(owners), "$text-muted"))

    def _who(self, owners: list[str]) -> str:
        """Where the names alone could mislead: that one is a guest's, or else the tags."""
        members, names = self._club.members, [*filter(None, self._room.record.players)]
        seated = list(zip(names, owners, strict=False))
        guests = [name for name, owner in seated if owner.startswith(GUEST)]
        if guests and len(seated) == 2:
            return f"{guests[0]} is a guest" if len(guests) == 1 else "Both are guests"
        if any(members.has_namesake(name, owner) for name, owner in seated):
            return " v ".join(map(self._club.tag_of, owners))
        return ""


def _change(standing: Standing) -> Content:
    return styled(f"{standing.change:<+4.0f}", "$success" if standing.change > 0 else "$error")
