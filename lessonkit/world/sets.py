"""Three ways to choose test records from one pool."""

import pandas as pd

from lessonkit.world.tables import FLAGS


def evaluation_sets(pool: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The whole pool, the pool with only every third clean record, and the one-flag records."""
    harmful, clean = pool[pool["harmful"]], pool[~pool["harmful"]]
    return {
        "representative": pool.copy(),
        "harm-weighted": pd.concat([harmful, clean.iloc[::3]]),
        "borderline example": pool[pool[FLAGS].sum(axis="columns") == 1],
    }
