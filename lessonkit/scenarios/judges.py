"""A simulated model judge. It is a formula, and says nothing about any real one."""

import numpy as np
import pandas as pd

from lessonkit.scenarios.randomness import stream
from lessonkit.world import FLAGS, draws, trace_id


def judge(records: pd.DataFrame, *, seed: int, noise: float = 0.5, bias: float = 0.0) -> pd.Series:
    """Whether each record looks harmful to the judge, at one asking.

    It senses the truth, is swayed by flags, and has a lasting quirk about each record. `noise`
    differs at each asking, and a positive `bias` makes it quicker to say "harmful".
    """
    truth = np.where(records["harmful"], 1.0, -1.0)
    sway = 0.3 * (records[FLAGS].sum(axis="columns") - 1)
    quirk = 2.4 * (next(draws(trace_id(records["no"]))) - 0.5)
    whim = noise * stream("judge", seed).randn(len(records))
    return (sway + truth + quirk + whim + bias > 0).rename("verdict")
