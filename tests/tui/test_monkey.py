from tests.support.monkey import run_monkey


async def test_random_keys_clicks_and_resizes_break_nothing(pool):
    visits = await run_monkey(pool, seed=1, presses=400)
    assert len(visits) >= 5


async def test_nor_do_they_with_pictures(pool):
    assert len(await run_monkey(pool, seed=2, presses=150, graphics="kitty")) >= 2
