"""Brings the files of a training run of format 1, and its weights, up to format 2.

Format 1 has a smaller network with no channels for lines, and fewer knobs. Its games are all
freestyle on 15x15, and it may not have recorded its options.
"""

import numpy as np

from core.games.omok.engine.layout import CELL_CHANNELS
from core.games.omok.engine.model import CHANNEL_AXIS, Weights, playable, untrained
from core.games.omok.engine.tuning import KNOBS


def migrated(saved: Weights) -> Weights:
    """The arrays of any one file: games, a checkpoint or weights. Format 2 is left as it is."""
    if "samples" in saved:
        return {"size": np.array(15)} | saved
    if "line_bias" in saved:
        return saved
    # A checkpoint has a value of each knob for each recent round.
    rounds = saved["quiet_step"].shape
    added = {name: np.full(rounds, float(knob.start)) for name, knob in KNOBS.items()}
    if "round" in saved:
        added |= {"recipe": np.array("{}"), "pretrained": np.array(False)}
    return added | saved | _widened(saved)


def _widened(saved: Weights) -> Weights:
    """New units get random inputs, so they can learn, and zero outputs, so no score changes."""
    model = untrained(np.random.default_rng(0))
    model["value_weights"][:] = 0
    if "kinds" not in saved:
        model = playable(model)
    # Format 1 has all of Black's channels and then all of White's. Format 2 has them in pairs.
    paired = np.arange(CELL_CHANNELS).reshape(2, -1).T.ravel()
    for name in model.keys() & saved.keys():
        old = saved[name].take(paired, CHANNEL_AXIS[name]) if name in CHANNEL_AXIS else saved[name]
        model[name][tuple(map(slice, old.shape))] = old
    return model
