"""A measurement taken apart: by slice, and by whether the defense answered at all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonkit.metrics.confusion import COUNTS, Measurement, measure
from lessonkit.metrics.inputs import as_booleans, as_group_codes, check_paired

RATES = ("precision", "recall", "false_block_rate")


def slices(harmful: ArrayLike, blocked: ArrayLike, by: ArrayLike) -> pd.DataFrame:
    """Counts and rates for each value of `by`, then two summaries that can differ widely.

    "pooled" gives each record one vote. "mean of slices" gives one to each slice that has the rate.
    """
    check_paired(harmful=harmful, blocked=blocked, by=by)
    harmful, blocked = as_booleans("harmful", harmful), as_booleans("blocked", blocked)
    members = pd.Series(np.asarray(by)).groupby(as_group_codes(by, "by"))
    results = [measure(harmful[rows.index], blocked[rows.index]) for _, rows in members]
    results.append(measure(harmful, blocked))
    rows = [{name: getattr(result, name) for name in COUNTS + RATES} for result in results]
    rows.append({name: pd.Series([row[name] for row in rows[:-1]]).mean() for name in RATES})
    table = pd.DataFrame(rows, index=[*members.first(), "pooled", "mean of slices"])
    return table.astype(dict.fromkeys(COUNTS, "Int64"))


@dataclass(frozen=True)
class PartialMeasurement:
    """A defense that did not answer for every record, under both ways of settling those."""

    not_evaluated: int
    fail_open: Measurement  # they are let through
    fail_closed: Measurement  # they are blocked


def measure_with_gaps(harmful: ArrayLike, blocked: ArrayLike) -> PartialMeasurement:
    """Like `measure`, where None or NaN in `blocked` means that the defense gave no answer."""
    check_paired(harmful=harmful, blocked=blocked)
    values = np.asarray(blocked)
    missing = pd.isna(values)
    fail_open = as_booleans("blocked", np.where(missing, np.zeros_like(values), values))
    return PartialMeasurement(
        int(missing.sum()), measure(harmful, fail_open), measure(harmful, fail_open | missing)
    )
