"""Values, proofs, a book's holes and drills, as a person uses them."""

import datetime

from core.games.omok.rules import Omok
from core.model.match import Match
from core.storage.store import HOME
from core.study.drill import Miss, misses_topic
from core.study.study import Study, unnamed
from tests.core.games.omok.proof_checker import check_proof
from tests.support.app import running

LOST_FOR_WHITE = "8,8 2,2 8,9 2,3 6,10 2,4 7,10 15,15 2,1 15,1 8,10"


def board(start, *lines):
    study = Study.of(unnamed(Match.start(Omok(), 0, start.split())))
    for line in lines:
        study = study.played(line.split()).at(study.route)
    return lambda app: app.go(app.analysis(study.record, at=study.depth))


async def test_one_key_puts_a_value_on_every_point(pool):
    # The three is on the edge, so that blocking it is never proved to lose as well.
    async with running(pool, board("1,7 15,1 1,8 15,3 1,9")) as you:
        await you.press("%")
        await you.reads("lose: 218 proved")
        labels = {str(mark.point): mark.label for mark in you.page.view.marks}
        assert len(labels) == 220 and labels["2,2"] == "×" and labels["1,6"].isdigit()
        await you.press("/", "15,15", "enter")
        await you.reads("W win: 1,")
        await you.press("%")
        assert "W win" not in you.words and len(you.page.view.marks) <= 3


async def test_a_proof_is_added_and_saved_and_its_hole_is_found(pool, store):
    async with running(pool, board(LOST_FOR_WHITE)) as you:
        await you.press("e", ":")
        await you.reads("Added the proof")
        (entry,) = store.entries(HOME, kind=None)
        proof = entry.open()[0].tree.at((0,) * 11)
        check_proof(15, "freestyle", LOST_FOR_WHITE.split(), proof, winner=0)
        await you.press("&")
        await you.reads("Black's win: no holes")
        await you.press("/", "2,5", "enter", "-", "&")
        await you.reads("12. lacks 2,5, still won")
        await you.press("{", ")")
        assert you.page.study.depth == 11
        await you.reads("Black is proved to win anyway")
        await you.press("{")
        await you.click_on("lacks 2,5")
        assert you.page.study.depth == 11


async def test_a_check_can_be_stopped(pool):
    lines = (f"1,{col} 15,{col}" for col in range(1, 16))
    async with running(pool, board("8,8 7,7 6,9", *lines)) as you:
        await you.press("e", "&")
        await you.reads("& stops")
        await you.press("&")
        await you.reads("Stopped at")


async def test_a_drill_brings_back_a_miss_on_another_day(pool, store):
    book, topic = board("8,8 7,8", "7,9 6,10 9,7 6,6 5,5"), misses_topic(Omok())
    async with running(pool, book) as you:
        await you.press("e", "$", "/", "7,9", "enter")
        await you.reads("Right.")
        await you.press("/", "1,1", "enter")
        await you.reads("The book plays 9,7.")
        await you.press("/", "9,7", "enter", "/", "5,5", "enter")
        await you.reads("2 of 3 right")
        assert "The end of the line" in you.words
    (place,) = store.read_note(HOME, topic)
    today = datetime.date.today()
    store.write_note(HOME, topic, {place: Miss(today - datetime.timedelta(2))})
    async with running(pool, book) as you:
        await you.press("e", "$")
        await you.reads("You missed this one before")
        await you.press("/", "9,7", "enter")
        await you.reads("1 of 1 right")
    assert store.read_note(HOME, topic)[place].due > today


async def test_a_drill_and_a_set_up_keep_the_board_turned(pool):
    async with running(pool, board("8,8 7,8", "7,9 6,10")) as you:
        await you.press("e", "|")
        mirrored = you.page.view.symmetry
        await you.press("$", "/", "7,7", "enter")
        await you.reads("Right. The book has its mirror image, 7,9.")
        assert you.page.view.symmetry == mirrored != 0
        await you.press("escape", "*")
        await you.reads("Tab changes the side to move")
        assert you.page.view.symmetry == mirrored


async def test_a_drill_and_a_check_find_the_branch_from_its_mirror_image(pool):
    async with running(pool, board("8,8 7,8", "7,9 6,10 9,7", "7,7")) as you:
        await you.press("e", "/", "7,7", "enter")
        await you.reads("as a mirror image")
        await you.press("$")
        await you.reads("Your move, as White")
        assert you.page.drill.study.match.moves[-1] == "7,9" and you.page.view.symmetry
        await you.press("escape", ",", "/", "7,7", "enter")
        await you.reads("as a mirror image")
        await you.press("&")
        await you.reads("'s win:")
