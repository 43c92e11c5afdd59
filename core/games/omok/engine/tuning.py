"""The search's margins. Self-play tunes them, and their values are stored with the weights.

Depths are in hundredths of a ply, scores in the evaluation's points, and the policy's
preferences in 64ths of a nat.
"""

from typing import NamedTuple


class Knob(NamedTuple):
    start: int
    """Where a new run begins: near where tuning tends to end."""
    nudge: int
    """How far a trial moves it."""
    least: int = 0


FULL_STRENGTH_KNOBS = {
    "elder_killer_bonus": Knob(20, 12),
    "local_history_weight": Knob(130, 25),
    "reply_history_weight": Knob(90, 20),
    "correction_weight": Knob(65, 12),
    "cutoff_doubt": Knob(75, 12),
}
"""At 0, each turns off a part of the search that the lower levels do without."""

KNOBS = {
    # The depth that a move uses up.
    "quiet_step": Knob(75, 15, least=30),
    "parry_step": Knob(20, 20, least=5),
    "guard_step": Knob(70, 20, least=20),
    "four_step": Knob(45, 25, least=10),
    "step_by_doubt": Knob(35, 15),
    "step_by_swing": Knob(80, 80, least=-200),
    "unknown_step": Knob(0, 25, least=-100),
    # The depth that a later move loses on top of that.
    "reduce_base": Knob(-20, 25, least=-200),
    "reduce_by_gap": Knob(60, 15),
    "reduce_by_rank": Knob(25, 12),
    "reduce_in_parry": Knob(25, 30, least=-200),
    "reduce_when_behind": Knob(50, 10),
    "reduce_a_four": Knob(0, 35, least=-200),
    "spare_main_line": Knob(95, 30),
    # When later moves aren't tried at all.
    "width_base": Knob(175, 80, least=100),
    "width_by_depth": Knob(165, 45, least=20),
    "overdraft": Knob(0, 45, least=-300),
    "give_up_after": Knob(16, 4, least=4),
    # When the evaluation is trusted in place of a search.
    "ahead_base": Knob(85, 30),
    "ahead_by_depth": Knob(70, 20, least=10),
    "ahead_in_danger": Knob(75, 40),
    "ahead_by_fall": Knob(80, 50),
    "behind_base": Knob(205, 60),
    "behind_by_depth": Knob(135, 35, least=10),
    "behind_by_rise": Knob(120, 70),
    # When one move stands out, and how much deeper it is searched.
    "singular_depth": Knob(570, 100, least=200),
    "singular_margin": Knob(30, 30, least=10),
    "singular_bonus": Knob(40, 25),
    "table_slack": Knob(0, 25),
    "table_trust": Knob(55, 35),
    "counter_bonus": Knob(45, 25),
    "killer_bonus": Knob(55, 30),
    "history_weight": Knob(105, 20),
    "fours_budget": Knob(45, 14, least=6),
    **FULL_STRENGTH_KNOBS,
}

LONG_SEARCH_MARGINS = {"reduce_by_gap": 60, "reduce_by_rank": 12}
"""Self-play's short searches tune these higher than suits level 8's long ones, except in Renju."""
