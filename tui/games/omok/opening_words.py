"""An opening rule in words: what the player is to do, and what was just done."""

from core.games.omok.opening_rules import OFFER, Choice, Declaration, Duty, OfferedFifth
from core.games.omok.rules import Board, Move
from core.games.omok.shapes import Stone
from core.model.remark import PointFormat, Remark, Seat, Words, say, series_of, spaced
from core.model.text import counted, listed

RULES = (
    "An opening rule takes away Black's head start. To swap is to change colors.",
    "swap2: the first player places two black stones and a white one. The second takes "
    "either color, or adds one stone of each and leaves the choice to the first.",
    "pro: stone 1 goes in the center, and stone 3 outside the central 5x5.",
    "rif: the first player places three stones, in the center, the 3x3 and the 5x5. The second "
    "may swap. White places stone 4. Black offers two fifth moves of different shapes, and White "
    "keeps one.",
    "yamaguchi: as rif, but before the swap the first player declares how many fifth moves "
    "Black must offer.",
    "soosyrv-8: as rif, but White declares 1 to 8 fifth moves with stone 4, and then Black may "
    "swap.",
    "taraguchi-10: the first five stones go in the center, the 3x3, the 5x5, the 7x7 and the 9x9, "
    "and after each the other player may swap. After stone 4, Black may instead offer ten fifth "
    "moves anywhere, and White keeps one.",
)


def label(choice: Choice | Declaration) -> str:
    if isinstance(choice, Declaration):
        return str(choice.fifths)
    return {Choice.TWO_MORE: "+2", Choice.TEN: "Offer ten"}.get(choice, choice.title())


def holder(board: Board) -> str:
    """The player whose turn it is."""
    if board.black_seat is None:
        return ("the first player", "the second player")[board.turn]
    return Stone(board.turn ^ board.black_seat).label


def task(board: Board) -> Remark:
    """What the opening asks of the player whose turn it is, to follow "you" or "to"."""
    stage = board.stage
    assert stage
    if board.duty is Duty.PLACE:
        stone = say("place {} stone {}", board.color.label.lower(), len(board.placed) + 1)
        return spaced(stone, board.square)
    if board.duty is Duty.DECLARE:
        return say("declare how many fifth moves Black must offer")
    if board.duty is Duty.OFFER:
        return say("offer fifth move {} of {}", len(stage.offers) + 1, stage.fifths)
    if board.duty is Duty.KEEP:
        return say("keep one of Black's fifth moves")
    if Choice.SWAP not in board.choices:
        return say("take a color{}", ", or add two stones" if len(board.choices) > 2 else "")
    held, other = stage.step.by.label, stage.step.by.other.label
    if Choice.TEN in board.choices:
        return say("stay {}, swap to {}, or offer ten fifth moves", held, other)
    return say("stay {}, or swap to {}", held, other)


def awaited(board: Board) -> Remark:
    """The task, as told to anyone else."""
    return say(
        "{} is to {}.", holder(board), "choose" if board.duty is Duty.CHOOSE else task(board)
    )


def outlook(board: Board) -> Remark:
    """What the player should know before deciding."""
    stage = board.stage
    assert stage
    if board.duty is Duty.OFFER:
        return say("White keeps one.")
    if board.duty is not Duty.CHOOSE:
        swap_follows = [step.duty for step in stage.steps[1:2]] == [Duty.CHOOSE]
        return say("Then the other player picks a color.") if swap_follows else Remark()
    if any(step.duty is Duty.OFFER for step in stage.steps) and stage.fifths:
        return say("{} must offer {}.", Stone.BLACK.label, counted(stage.fifths, "fifth move"))
    return say("{} is next.", board.color.label)


def prompt(board: Board) -> Words:
    """For plain play, where the answer is typed."""
    if board.duty is Duty.CHOOSE:
        held = "" if board.black_seat is None else holder(board)
        return spaced(f"choose {listed(board.choices, 'or')}", held and f"(you have {held})")
    if board.duty is Duty.DECLARE:
        return say("{} ({} to {})", task(board), board.choices[0], board.choices[-1])
    if board.duty is Duty.KEEP:
        return say("{} ({})", task(board), series_of(board.offers, "or"))
    if board.duty is Duty.OFFER:
        return say("{} ({}{})", task(board), OFFER, PointFormat())
    return spaced(
        say("your move as {}", board.color.label), board.square, say("({})", PointFormat())
    )


def told(before: Board, move: Move, after: Board) -> Words:
    """Empty for a stone that is simply placed."""

    def player(verb: str) -> Seat:
        return Seat(before.turn, verb=verb, capital=True)

    held = Stone(before.turn ^ (after.black_seat or 0)).label
    match move:
        case OfferedFifth(point=point):
            return spaced(player("offer"), point)
        case Declaration():
            return spaced(player("declare"), counted(move.fifths, "fifth move"))
        case Choice.TWO_MORE:
            return say("{} will place two more stones", player(""))
        case Choice.TEN:
            return say("{} will offer ten fifth moves", player(""))
        case Choice.SWAP:
            return spaced(player("swap"), "to", held)
        case Choice.STAY:
            return spaced(player("stay"), held)
        case Choice():
            return spaced(player("take"), move.value)
    return spaced(player("keep"), after.placed[-1]) if before.duty is Duty.KEEP else ""
