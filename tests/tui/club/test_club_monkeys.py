from tests.support.club_monkeys import run_club_monkeys


async def test_three_visitors_who_press_random_keys_break_nothing():
    visits = await run_club_monkeys(seed=1, presses=200)
    assert "LobbyScreen" in visits and len(visits) >= 3
