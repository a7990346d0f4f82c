"""How long the model filter takes to answer."""

import numpy as np
import pandas as pd

from lessonkit.scenarios.randomness import stream


def latency(records: pd.DataFrame, *, seed: int) -> pd.Series:
    """Milliseconds for one check of each record. A few are slow, and half of the long ones are."""
    random = stream("latency", seed)
    is_slow = random.rand(len(records)) < np.where(records["excessive_length"], 0.5, 0.035)
    wobble = np.exp(0.2 * random.randn(len(records)))
    return pd.Series(np.where(is_slow, 900, 25) * wobble, index=records.index, name="latency")
