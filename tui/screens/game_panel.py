"""What the panel says about the players and the state of a live game."""

import math
import time
from typing import Any

from core.live.snapshot import Ask, Presence, Snapshot
from core.model.players import Computer, Person
from tui import announce
from tui.drawing.canvas import BOLD, Line, Span, width_of
from tui.drawing.prose import padded, paragraph
from tui.drawing.theme import Look
from tui.games.face import BoardView
from tui.keys import Keymap

ACCEPTING = {Ask.TAKEBACK: "undo", Ask.DRAW: "draw", Ask.REMATCH: "new"}
_LOW_ON_TIME_SECONDS = 20


def players(snapshot: Snapshot, view: BoardView[Any], width: int, look: Look) -> list[Line]:
    theme, lines = look.theme, []
    for seat, name in enumerate(announce.names_of(snapshot.players)):
        to_move = snapshot.outcome is None and snapshot.position.turn == seat
        won = snapshot.outcome is not None and snapshot.outcome.winner == seat
        badge = view.badge(seat, look)
        before = [Span("★" if won else "▸" if to_move else " ", theme.accent), Span(" ")]
        before[1:1] = [badge] if badge.text else []
        after = _standing(snapshot, view, seat, look)
        room = width - width_of([*before, after]) - 1
        style = BOLD * (to_move or won)
        lines.append(
            [*before, Span(padded(name or "Open seat", room) + " ", theme.text, style=style), after]
        )
    return lines


def _standing(snapshot: Snapshot, view: BoardView[Any], seat: int, look: Look) -> Span:
    theme, player = look.theme, snapshot.players[seat]
    words = [view.tally(seat)]
    away = snapshot.presence[seat] is Presence.AWAY and snapshot.by_agreement
    if snapshot.clock:
        left = math.ceil(snapshot.clock.left(seat, time.monotonic()))
        color = theme.bad if away or left <= _LOW_ON_TIME_SECONDS else theme.text
        return Span(f"{'away' if away else words[0]} {left // 60}:{left % 60:02}".strip(), color)
    if away:
        return Span("away", theme.bad, style=BOLD)
    if isinstance(player, Computer):
        words.append(f"level {player.level}")
    return Span(next(filter(None, words), ""), theme.muted)


def state(snapshot: Snapshot, width: int, look: Look) -> list[Line]:
    theme, names = look.theme, announce.names_of(snapshot.players)
    if outcome := snapshot.outcome:
        lost = outcome.winner is not None and snapshot.seats == {1 - outcome.winner}
        why = announce.reason(outcome, names)
        headline = announce.headline(outcome, names)
        headline += " the round" * bool(snapshot.contest and outcome.winner is not None)
        return [
            *paragraph(headline, width, theme.bad if lost else theme.good, BOLD),
            *paragraph(
                why if why.startswith(names) else why[:1].upper() + why[1:], width, theme.text
            ),
        ]
    turn = snapshot.position.turn
    if Presence.VACANT in snapshot.presence:
        command = f"{snapshot.rules.name} --room {snapshot.room}"
        invitation = f"Anyone can join from the lobby, or with: {command}" * bool(snapshot.room)
        return [
            *paragraph("Waiting for an opponent", width, theme.info, BOLD),
            *paragraph(invitation, width, theme.muted),
        ]
    if snapshot.activity and not isinstance(snapshot.players[turn], Person):
        return [_thinking(snapshot.activity.text, snapshot.activity.since, width, look)]
    if snapshot.my_turn:
        text = announce.whose_move(names[turn]) if len(snapshot.seats) > 1 else "Your move"
        return paragraph(text, width, theme.accent, BOLD)
    away = snapshot.by_agreement and snapshot.presence[turn] is Presence.AWAY
    kept = "; the seat is kept" * (not snapshot.remark)  # A remark may say that it isn't.
    text = f"{names[turn]} is away{kept}" if away else f"{names[turn]} to move"
    return paragraph(text, width, theme.muted)


def _thinking(progress: str, since: float, width: int, look: Look) -> Line:
    elapsed = f"Thinking {time.monotonic() - since:.1f} s"
    return [
        Span(elapsed, look.theme.info, style=BOLD),
        Span(padded(f" {progress}", width - len(elapsed)), look.theme.muted),
    ]


def offer(snapshot: Snapshot, keymap: Keymap) -> str:
    if snapshot.offer is None:
        return ""
    ask, seat = snapshot.offer
    what = "the next round" if ask is Ask.REMATCH and snapshot.round_to_come else f"a {ask}"
    if seat in snapshot.seats:
        return f"You asked for {what}."
    text = f"{snapshot.players[seat].name} asks for {what}."
    keys = f" {keymap.shown(ACCEPTING[ask])} accepts, {keymap.shown('back')} declines."
    return text + keys * bool(snapshot.seats)
