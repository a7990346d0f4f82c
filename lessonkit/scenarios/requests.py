"""Traffic to draw from, as often as we like, whose truth we know."""

from functools import cache

import numpy as np
import pandas as pd

from lessonkit.metrics.inputs import check_fractions, check_whole
from lessonkit.scenarios.randomness import stream
from lessonkit.world import make_pool, model_score

POPULATION = 200_000
MAX_REQUESTS = 1_000_000


@cache
def _population() -> pd.DataFrame:
    return make_pool(POPULATION).assign(score=model_score)


def population() -> pd.DataFrame:
    """A long pool, with model scores. A rate measured on all of it is the true rate."""
    return _population().copy(deep=False)


@cache
def _positions(harmful: bool) -> np.ndarray:
    return np.flatnonzero(_population()["harmful"] == harmful)


def traffic(size: int, *, seed: int, base_rate: float | None = None) -> pd.DataFrame:
    """Requests drawn at random from the population, with its harmful share or with `base_rate`."""
    check_whole(1, MAX_REQUESTS, size=size)
    attacks, clean = _positions(True), _positions(False)
    base_rate = len(attacks) / POPULATION if base_rate is None else base_rate
    check_fractions(base_rate=base_rate)
    random = stream("traffic", seed)
    is_attack = random.rand(size) < base_rate
    rows = np.where(is_attack, random.choice(attacks, size), random.choice(clean, size))
    return _population().take(rows).reset_index(drop=True)
