"""Makes a record of a transcript, by playing all of it through the rules."""

from dataclasses import replace

from core.files.format import Warn
from core.games.omok.formats.transcript import FORBIDDEN_BLOCK, FlatNode, Transcript
from core.games.omok.geometry import FIVE
from core.games.omok.rules import Board, Omok
from core.games.omok.threats import threats
from core.model.game import BadOption, BadRecord, Outcome, Position, Refusal
from core.model.match import Match, replayed
from core.model.record import Record, player_name
from core.model.text import counted
from core.model.tree import assembled, check_size


class _PlayAfterOverline(BadRecord):
    """The record goes on after six in a row, so that didn't win under its rule."""


class _PlayAfterFoul(BadRecord):
    """The record goes on after a forbidden move, so its rule allowed that move."""


def record_of(game: Transcript, assumed_rule: str | None, warn: Warn) -> Record:
    """Raises BadRecord for a fault in the main line. A variation is only cut short by one."""
    check_size(len(game.steps) - 1, len(game.given) + max(step.depth for step in game.steps))
    if game.rule and assumed_rule and game.rule != assumed_rule:
        warn(f"The file says that the rule is {game.rule}, so --rule is not used.")
    rule = game.rule or assumed_rule
    match = _main_line(game, rule) if rule else _under_a_rule_that_fits(game, warn)
    if game.result and not match.outcome:
        match = match.ended(game.result)
    elif game.result and match.outcome and game.result.winner != match.outcome.winner:
        warn("The result that the file gives is not the one on the board, which is kept.")
    elif not match.outcome and "RE" not in game.steps[0].node.properties:
        match = replace(match, ruling=_forbidden_block(match))
    names = zip(map(player_name, game.players), Omok.seats, strict=True)
    black, white = (name or seat for name, seat in names)
    record = Record(match, (black, white), started=game.date)
    main_length = len(match.moves) - match.given + 1
    if len(game.steps) == main_length and not any(step.node.has_notes for step in game.steps):
        return record
    steps = [*game.steps[:main_length], *_variations(game, match, warn)]
    return record.with_tree(assembled((step.depth, step.node) for step in steps))


def _under_a_rule_that_fits(game: Transcript, warn: Warn) -> Match:
    rule, why = game.usual_rule, ""
    while True:
        try:
            match = _main_line(game, rule)
            break
        except _PlayAfterFoul:
            rule, why = "freestyle", "a move that Renju forbids"
        except _PlayAfterOverline:
            rule, why = "exact", "six in a row"
    if why:
        warn(f"Play goes on after {why}, so the rule is taken to be {rule}.")
    return match


def _forbidden_block(match: Match) -> Outcome | None:
    """A record usually stops at a four whose only block is forbidden, as that has won."""
    board = match.position
    assert isinstance(board, Board)
    if not board.has_bans or len(match.moves) == match.given:
        return None
    fours = [threat for threat in threats(board) if threat.is_four]
    if any(four.color == board.color for four in fours):
        return None
    for block in (gap for four in fours for gap in four.gaps):
        if not board.allows(block):
            detail = f"the only block, {block}, is forbidden to {board.color.label}"
            return Outcome(int(board.color.other), FORBIDDEN_BLOCK, detail)
    return None


def _main_line(game: Transcript, rule: str) -> Match:
    try:
        start = Match.start(Omok(game.size, rule)).set_up(game.given)
    except BadOption as refusal:
        raise BadRecord(str(refusal)) from refusal
    positions, moves = list(start.positions), list(start.moves)
    for step in game.main_line:
        positions.append(_after(positions[-1], step, start.given))
        moves.append(step.node.move)
    return replace(start, positions=tuple(positions), moves=tuple(moves))


def _variations(game: Transcript, match: Match, warn: Warn) -> list[FlatNode]:
    positions = list(match.positions[match.given :])
    steps, kept, faults = game.steps[len(positions) :], [], []
    for step in steps:
        if step.depth > len(positions):  # It follows a move that was left out.
            continue
        del positions[step.depth :]
        try:
            positions.append(_after(positions[-1], step, match.given))
            kept.append(step)
        except BadRecord as fault:
            faults.append(fault)
    if faults:
        lost = counted(len(steps) - len(kept), "move")
        warn(f"The variations lose {lost} that can't be played. {faults[0]}")
    return kept


def _after(position: Position, step: FlatNode, given: int) -> Position:
    if step.fault:
        raise BadRecord(step.fault, given + step.depth, step.spelled)
    try:
        return replayed(position, step.node.move)[1]
    except Refusal as refusal:
        fault = BadRecord
        if isinstance(position, Board) and position.foul:
            fault = _PlayAfterFoul
        elif isinstance(position, Board) and len(position.five) > FIVE:
            fault = _PlayAfterOverline
        raise fault(str(refusal), given + step.depth, step.spelled) from refusal
