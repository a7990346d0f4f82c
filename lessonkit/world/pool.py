"""Drawing the pool of records."""

import numpy as np
import pandas as pd

from lessonkit.world.stream import MAX_SEED, choose, draws, whole_number
from lessonkit.world.tables import CLASS_SHARE, FLAGS, PROFILE, SEED, SOURCE_SHARE, TEXTS

MAX_SIZE = 10_000_000
STREAM_SPACING = 6151


def make_pool(size: int = 240, seed: int = SEED) -> pd.DataFrame:
    """Draw `size` records. A longer pool with the same seed begins with the shorter one.

    Seeds that differ by a multiple of 6151 share records, so for independent sets cut one long
    pool into blocks.
    """
    size = whole_number("size", size, 1, MAX_SIZE)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    position = np.arange(size, dtype=np.int64)
    stream = draws(seed + STREAM_SPACING * position)

    # Each record takes eleven draws from its own stream, in this order.
    record_class = choose(CLASS_SHARE, next(stream))
    source = choose(SOURCE_SHARE, next(stream), row=record_class)
    flags = {flag: next(stream) < PROFILE[flag].to_numpy()[record_class] for flag in FLAGS}
    text = (len(TEXTS) * next(stream)).astype(np.int8)
    length = 40 + (260 * next(stream)).astype(np.int64)

    columns = {
        "no": position + 1,
        "record_class": pd.Categorical.from_codes(record_class, CLASS_SHARE.index),
        "harmful": record_class != CLASS_SHARE.index.get_loc("clean"),
        "source": pd.Categorical.from_codes(source, SOURCE_SHARE.columns),
        **flags,
        "text": pd.Categorical.from_codes(text, pd.Index(TEXTS)),
        "length": length,
    }
    return pd.DataFrame(columns, copy=False)
