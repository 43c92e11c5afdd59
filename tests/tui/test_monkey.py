from tests.support.monkey import run_monkey


async def test_random_keys_clicks_and_resizes_break_nothing(pool):
    visits = await run_monkey(pool, seed=1, presses=600)
    assert {"HomeScreen", "OmokScreen", "OptionsScreen", "HelpScreen"} <= visits.keys()
