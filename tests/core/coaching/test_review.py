import json
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from core.catalog import GAMES
from core.coaching.advice import Grade, Proof, Verdict
from core.coaching.review import Review
from core.coaching.stored_reviews import StoredReview, keep_review, restore, stored_review
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.grid import Point
from core.model.match import Match
from core.model.record import Record
from core.model.remark import SILENCE, BoardRow, Coordinates, Notated, Reader, Seat, say
from core.storage.documents import Topic, review_topic
from core.storage.store import Slot, Store
from core.workers.thinking import Value

MOVES = "8,8 7,7 8,9 7,10 8,7 1,1 8,6 8,5 8,10"
BLACK_WINS = Match.start(Omok(), 0, MOVES.split())
WON = Proof(Value.WIN, ("1,1",), 3)
LOST = Proof(Value.LOSS, ("1,1",), 4)


def verdict(grade=Grade.BEST, standing=0.0, comment=SILENCE, **more):
    return Verdict("1,1", grade, "2,2", True, comment, standing, **more)


def reviewed(match, **by_number):
    """Every move is best, but for those given as `move4=...`."""
    review = Review(match)
    for index in review.moves:
        review.verdicts[index] = by_number.get(f"move{index + 1}", verdict())
    return review


def key_numbers(review):
    return [review.number(index) for index in review.key_moves()]


def test_only_a_findable_slip_costs_accuracy():
    assert reviewed(BLACK_WINS, move4=verdict(Grade.BLUNDER)).accuracy(1) == 75
    assert reviewed(BLACK_WINS, move4=verdict(Grade.BLUNDER, findable=False)).accuracy(1) == 100


def test_moves_in_a_lost_game_earn_no_credit():
    hopeless = verdict(proof=LOST)
    review = reviewed(BLACK_WINS, move4=verdict(Grade.BLUNDER), move6=hopeless, move8=hopeless)
    assert (review.accuracy(0), review.accuracy(1)) == (100, 50)


def test_one_bite_that_nobody_could_find_is_not_held_against_the_player():
    match = Match.start(Chomp(), 0, ["5,5"])
    review = reviewed(match, move1=verdict(Grade.BLUNDER, findable=False))
    assert (review.accuracy(0), review.accuracy(1), review.key_moves()) == (100, None, [])


def test_the_key_moves_are_the_losers_last_blunder_and_the_worst_slips():
    review = reviewed(
        BLACK_WINS,
        move1=verdict(Grade.INACCURACY),
        move2=verdict(Grade.BLUNDER),
        move3=verdict(Grade.MISTAKE),
        move4=verdict(Grade.BLUNDER, standing=1, findable=False),
    )
    assert review.number(review.deciding_move()) == 4
    assert key_numbers(review) == [2, 3, 4]


def test_without_a_slip_the_winners_strongest_move_decided_it():
    ahead = {f"move{number}": verdict(standing=0.6) for number in range(5, 9)}
    assert key_numbers(reviewed(BLACK_WINS, **ahead, move9=verdict(standing=1.0))) == [5]


def test_a_blunder_that_the_winner_forgave_did_not_decide_it():
    won = verdict(proof=WON)
    slips = {f"move{n}": verdict(Grade.BLUNDER, findable=False) for n in (2, 3)}
    assert key_numbers(reviewed(BLACK_WINS, **slips, move7=won, move9=won)) == [7]


def test_a_win_that_the_loser_only_missed_did_not_decide_it():
    missed, won = verdict(Grade.BLUNDER, standing=0.1), verdict(proof=WON)
    review = reviewed(BLACK_WINS, move2=missed, move7=won, move9=won)
    assert review.number(review.deciding_move()) == 7


def test_alone_the_guess_that_left_one_code_decides_or_else_the_first_that_missed_it():
    known, missed = verdict(proof=WON), verdict(Grade.BLUNDER, proof=WON, findable=False)
    broken = Match.start(Mastermind(), 0, ["goro", "rrrr", "orog", "rogo", "goro"])
    assert key_numbers(reviewed(broken, move4=missed, move5=known)) == [2]
    unbroken = Match.start(Mastermind(guesses=3), 0, ["goro", "rrrr", "orog", "rogo"])
    assert key_numbers(reviewed(unbroken, move3=missed, move4=missed)) == [2]


def test_a_code_never_narrowed_to_one_is_lost_by_the_first_blunder():
    wasted = verdict(Grade.BLUNDER)
    unbroken = Match.start(Mastermind(guesses=3), 0, ["goro", "rrrr", "rrrr", "rrrr"])
    assert reviewed(unbroken, move3=wasted, move4=wasted).deciding_move() == 2


def test_key_moves_dont_repeat_a_comment():
    same = replace(verdict(Grade.BLUNDER, standing=1), comment=say("Ignores the three."))
    assert key_numbers(reviewed(BLACK_WINS, move2=same, move4=same, move6=same)) == [6]


def test_moves_are_judged_last_first_each_with_the_proof_of_the_next():
    review, asked = Review(BLACK_WINS), []
    for question in review.questions():
        asked.append((question.at, question.hindsight))
        review.verdicts[question.at] = verdict(proof=LOST if question.at == 7 else None)
    assert asked[:4] == [(8, None), (7, None), (6, LOST), (5, None)]
    assert not review.unjudged


def test_given_moves_are_counted_but_not_judged():
    review = Review(Match.start(Omok()).set_up(["8,8", "pass", "8,9"]).play("7,7"))
    assert [(review.number(each.at), each.move) for each in review.questions()] == [(4, "7,7")]


@pytest.fixture
def store(tmp_path):
    store = Store(GAMES, tmp_path / "parlour.db")
    yield store
    store.close()


def test_a_review_comes_back_whole_for_the_same_moves_and_owner(store):
    record = Record(BLACK_WINS, ("Ada", "Bo"))
    comment = say("Lets {} win at {}.", Seat(1), Point(2, 2), marks=[Point(3, 4)])
    full = verdict(Grade.BLUNDER, comment=comment, line=("2,2",), proof=LOST, findable=False)
    review = reviewed(BLACK_WINS, move1=None, move4=full)
    keep_review(store, "ada", record, review)
    assert stored_review(store, "ada", record) == review
    assert not stored_review(store, "bo", record).verdicts
    assert not stored_review(store, "ada", replace(record, match=BLACK_WINS.rewound(8))).verdicts


@pytest.mark.parametrize("edition", [1, 4])
def test_a_review_of_another_edition_is_not_used(edition):
    stored = msgspec.to_builtins(StoredReview({0: verdict()}))
    assert restore(Review(BLACK_WINS), stored).verdicts
    assert not restore(Review(BLACK_WINS), stored | {"edition": edition}).verdicts


def test_deleting_a_game_deletes_its_review(store):
    record, slot = Record(BLACK_WINS, ("Ada", "Bo")), Slot({"ada": 0})
    store.save(slot, record)
    keep_review(store, "ada", record, reviewed(BLACK_WINS))
    store.delete("ada", slot.id)
    assert not stored_review(store, "ada", record).verdicts


def test_key_moves_that_differ_only_in_who_gains_count_as_one():
    slips = [verdict(Grade.MISTAKE, comment=say("Lets {} win.", Seat(seat))) for seat in (0, 1)]
    assert key_numbers(reviewed(BLACK_WINS.rewound(8), move2=slips[0], move5=slips[1])) == [5]


def reviews_in_english():
    """Chomp counted from 0, Mastermind and Omok, as a store of format 2 holds their reviews."""
    lines = (Path(__file__).parents[2] / "fixtures" / "reviews-2.jsonl").read_text().splitlines()
    return [
        (Record.from_json(each["record"], GAMES), each["review"]) for each in map(json.loads, lines)
    ]


@pytest.mark.parametrize(("record", "old"), reviews_in_english())
def test_a_review_stored_in_english_opens_whole(store, record, old):
    store.write_note("ada", Topic(review_topic(record.to_json()), dict), old)
    review = stored_review(store, "ada", record)
    reader = Reader(Coordinates(getattr(record.match.rules, "origin", 1)))
    assert review.judged() and not review.unjudged
    for at, each in review.judged().items():
        words = {"comment": reader.text(each.comment), "advice": reader.text(each.advice)}
        fields = msgspec.to_builtins(each) | words | {"points": each.comment.marks}
        assert json.loads(json.dumps(fields)) == old["verdicts"][str(at)]


def test_a_review_stored_in_english_gets_its_values_back():
    chomp, mastermind, omok = (
        restore(Review(record.match), old).verdicts for record, old in reviews_in_english()
    )
    assert chomp[12].advice.parts[0] == Notated(chomp[12].best)
    assert mastermind[6].advice.parts[0] == Notated("ibyi")
    assert mastermind[1].comment.parts == ("Narrows 1,296 possible codes to 230.",)
    advice = Reader(Coordinates(lettered_rows=15)).text(omok[6].advice)
    assert advice == "k8 blocks the three." and BoardRow(8) in omok[6].comment.parts
