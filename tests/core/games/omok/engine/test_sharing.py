from core.games.omok.engine.layout import DECIDED, PLY
from core.games.omok.engine.search import search
from core.games.omok.engine.searcher import NO_LIMIT, Searcher
from core.games.omok.engine.setup import turns_of
from core.games.omok.engine.weights import shipped
from tests.core.games.omok.engine.positions import after


def searcher_after(moves):
    searcher = Searcher(15, "freestyle", shipped("freestyle"))
    searcher.forget(1 << 12)
    searcher.go_to(turns_of(after(moves)))
    return searcher


def claim(searcher, cell):
    """As another thread would."""
    searcher.play(cell)
    key = searcher.state["key"]
    searcher.claims[key % len(searcher.claims)] = key
    searcher.undo()


def test_a_claimed_move_is_put_off_to_the_end_but_not_left_out():
    def last_searched(claimed):
        searcher = searcher_after("4,4 5,6 3,8 7,5 6,6 6,7")
        moves = searcher.liked_moves(4)
        for rank in claimed:
            claim(searcher, moves[rank])
        searcher.state["root_width"] = len(moves)
        searcher.begin(NO_LIMIT, strict=False)
        search(searcher.state, searcher.stop, PLY, DECIDED - 1, DECIDED, 0)
        return moves.index(searcher.state["played"][len(searcher.cells)])

    assert [last_searched(claimed) for claimed in ([], [1], [2])] == [3, 1, 2]


def test_a_search_that_is_cut_short_leaves_no_claims():
    searcher = searcher_after("4,4 5,6 3,8 7,5 6,6 6,7")
    for nodes in range(100, 2000, 100):
        searcher.deepen(nodes)
        assert searcher.state["aborted"] and not searcher.claims.any()
