import json
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.catalog import GAMES
from core.coaching.advice import Grade, Proof, Verdict
from core.coaching.review import DECISIVE, Retry, Review
from core.coaching.stored_reviews import StoredReview, keep_review, restore, stored_review
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.grid import Point
from core.model.match import Match
from core.model.record import Record
from core.model.remark import SILENCE, Seat, say
from core.storage.documents import Topic, review_topic
from core.storage.store import Slot, Store
from core.workers.thinking import Value

MOVES = "8,8 7,7 8,9 7,10 8,7 1,1 8,6 8,5 8,10"
BLACK_WINS = Match.start(Omok(), 0, MOVES.split())
WON = Proof(Value.WIN, ("1,1",), 3)
LOST = Proof(Value.LOSS, ("1,1",), 4)


def verdict(grade=Grade.BEST, standing=0.0, comment=SILENCE, **more):
    more.setdefault("cost", {Grade.BLUNDER: 1, Grade.MISTAKE: 0.5}.get(grade, 0))
    return Verdict("1,1", grade, "2,2", True, comment, standing, **more)


def reviewed(match, **by_number):
    """Every move is best, but for those given as `move4=...`."""
    review = Review(match)
    for index in review.moves:
        review.verdicts[index] = by_number.get(f"move{index + 1}", verdict())
    return review


def key_numbers(review):
    return [review.number(index) for index in review.key_moves()]


def decided_by(review):
    return review.number(review.deciding_move())


def black_leads(by, since):
    return {f"move{number}": verdict(standing=by) for number in range(since, 10)}


@pytest.mark.parametrize("findable", [True, False])
def test_a_slip_costs_what_it_gave_away_however_hard_it_was_to_see(findable):
    for cost, accuracy in [(1, 75), (0.6, 85)]:
        slip = verdict(Grade.BLUNDER, cost=cost, findable=findable)
        assert reviewed(BLACK_WINS, move4=slip).accuracy(1) == accuracy


def test_a_slip_that_left_the_chances_high_still_counts():
    assert reviewed(BLACK_WINS, move4=verdict(Grade.INACCURACY, cost=0)).accuracy(1) == 96


def test_moves_in_a_lost_game_are_left_out_and_with_no_others_there_is_no_accuracy():
    hopeless = verdict(proof=LOST, cost=None)
    review = reviewed(BLACK_WINS, move4=verdict(Grade.BLUNDER), move6=hopeless, move8=hopeless)
    assert (review.accuracy(0), review.accuracy(1)) == (100, 50)
    assert reviewed(BLACK_WINS, **{f"move{n}": hopeless for n in (2, 4, 6, 8)}).accuracy(1) is None


def test_the_slip_that_sank_the_graph_decides_and_not_a_later_one_that_was_proved():
    slips = {"move4": verdict(Grade.MISTAKE, 0.9), "move8": verdict(Grade.BLUNDER, 1)}
    review = reviewed(BLACK_WINS, **black_leads(0.9, since=4) | slips)
    assert (decided_by(review), key_numbers(review)) == (4, [4, 8])


def test_a_blunder_that_the_winner_forgave_did_not_decide_it():
    slips = {"move2": verdict(Grade.BLUNDER, 1), "move3": verdict(Grade.BLUNDER, -0.1)}
    assert decided_by(reviewed(BLACK_WINS, **slips, **black_leads(1, since=7))) == 7


def test_no_move_decides_a_game_that_was_given_up_on_even_terms():
    resigned = BLACK_WINS.rewound(2).ended(BLACK_WINS.outcome)
    assert reviewed(resigned).deciding_move() is None


def test_a_slip_that_is_beyond_a_person_or_was_the_opponents_is_to_be_punished():
    def first_retry(seat, findable):
        slip = verdict(Grade.BLUNDER, 1, findable=findable, punishment=("3,3",))
        return reviewed(BLACK_WINS, **black_leads(1, since=4) | {"move4": slip}).retries(seat)[0]

    assert first_retry(1, findable=True) == Retry(3, punish=False)
    assert first_retry(1, findable=False) == first_retry(0, findable=True) == Retry(3, punish=True)


any_verdict = st.builds(
    verdict,
    st.sampled_from(Grade),
    st.floats(-1, 1) | st.sampled_from([0.8, 1]),
    cost=st.floats(0, 1),
    findable=st.booleans(),
)


@given(st.lists(any_verdict, min_size=8, max_size=8), st.sampled_from([None, 0, 1]))
def test_the_summary_the_graph_and_the_retry_agree_on_the_deciding_move(verdicts, seat):
    review = Review(BLACK_WINS, dict(enumerate([*verdicts, verdict(standing=1)])))
    deciding, graph = review.deciding_move(), [each.standing for each in review.judged().values()]
    assert deciding in review.key_moves() and review.retries(seat)[0].at == deciding
    assert min(graph[deciding:]) > 0, "the loser was never ahead again"
    assert not deciding or min(graph[deciding - 1 :]) < DECISIVE, "it was not over before"
    for side in (0, 1):
        assert 0 <= review.accuracy(side) <= (99 if review.slips(side) else 100)


def test_alone_the_guess_that_gained_most_decides_or_else_the_first_that_missed_the_code():
    broken = Match.start(Mastermind(), 0, ["goro", "rrrr", "orog", "rogo", "goro"])
    gains = {f"move{n}": verdict(standing=lead) for n, lead in enumerate([0.1, 0.4, 0.5, 1], 2)}
    assert decided_by(reviewed(broken, **gains)) == 2
    wasted, missed = verdict(Grade.BLUNDER), verdict(Grade.BLUNDER, proof=WON, findable=False)
    unbroken = Match.start(Mastermind(guesses=3), 0, ["goro", "rrrr", "orog", "rogo"])
    assert decided_by(reviewed(unbroken, move2=wasted, move3=missed, move4=missed)) == 2
    assert decided_by(reviewed(unbroken, move3=wasted, move4=wasted)) == 2


def test_key_moves_dont_repeat_a_comment():
    same = verdict(Grade.BLUNDER, standing=1, comment=say("Ignores the three."))
    slips = dict.fromkeys(["move2", "move4", "move6"], same)
    assert key_numbers(reviewed(BLACK_WINS, **black_leads(1, since=2) | slips)) == [2]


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


@pytest.mark.parametrize("edition", [1, 3, 99])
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
def test_a_review_that_forgave_slips_is_judged_again(store, record, old):
    store.write_note("ada", Topic(review_topic(record.to_json()), dict), old)
    review = stored_review(store, "ada", record)
    assert review.unjudged == len(review.moves) > 0
    assert (review.accuracy(0), review.accuracy(1)) == (None, None)
