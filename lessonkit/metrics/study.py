"""The headline table: six metrics with intervals, for one detector or a difference of two."""

import math
from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonkit.metrics import notes
from lessonkit.metrics.cells import ECE, FPR_TARGETS, METRICS, Cells, Counts, Values
from lessonkit.metrics.inputs import (
    as_booleans,
    as_group_codes,
    as_scores,
    check_paired,
    check_whole,
)
from lessonkit.metrics.intervals import (
    bca,
    ece_by_recentring,
    percentile,
    recall_by_order_statistics,
)
from lessonkit.metrics.jackknife import leave_one_out
from lessonkit.metrics.proportions import NO_INTERVAL, Interval, minimum_detectable_effect
from lessonkit.metrics.resampling import bootstrap

BCA, PERCENTILE, RECENTRED, ORDER = "BCa", "percentile", "recentred percentile", "order statistic"
FEWEST_RESAMPLES, MOST_RESAMPLES = 100, 1_000_000
FEWEST_SEEDS = 3


def headline(
    harmful: ArrayLike,
    scores: ArrayLike,
    *,
    resamples: int = 10_000,
    seed: int = 0,
    groups: ArrayLike | None = None,
    method: str = "default",
) -> pd.DataFrame:
    """AUPRC, AUROC, recall at three false block rates and ECE, each with a 95% interval.

    Give `groups` if records are related, and whole groups are resampled. `method="bca"` uses BCa
    for all six, though it is too narrow for some. `mde` is against a fixed value.
    """
    study = Study(harmful, {"scores": (1, scores)}, groups)
    return study.table(method, resamples, seed)


def compare(
    harmful: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    resamples: int = 10_000,
    seed: int = 0,
    groups: ArrayLike | None = None,
    method: str = "default",
) -> pd.DataFrame:
    """The headline table for a minus b, with both scored on the same resampled records."""
    study = Study(harmful, {"scores_a": (1, scores_a), "scores_b": (-1, scores_b)}, groups)
    return study.table(method, resamples, seed)


def compare_runs(
    harmful: ArrayLike,
    runs_a: Mapping[Hashable, ArrayLike],
    runs_b: Mapping[Hashable, ArrayLike],
    *,
    resamples: int = 10_000,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """`compare`, averaged over runs that are paired by their keys, the run seeds.

    The interval is for the luck of the records. `lowest_run` and `highest_run` show that of seeds.
    """
    if set(runs_a.keys()) != set(runs_b.keys()):
        raise ValueError(f"the run seeds differ: a has {list(runs_a)} and b has {list(runs_b)}")
    if len(runs_a.keys()) < FEWEST_SEEDS:
        raise ValueError(f"it takes at least {FEWEST_SEEDS} run seeds, not {len(runs_a.keys())}")
    keys, columns = sorted(runs_a.keys(), key=str), {}
    for key in keys:
        columns[f"runs_a[{key!r}]"] = (1 / len(keys), runs_a[key])
        columns[f"runs_b[{key!r}]"] = (-1 / len(keys), runs_b[key])
    study = Study(harmful, columns, groups)
    table, each = study.table("default", resamples, seed), finished(study.observed)
    table.insert(3, "lowest_run", (each[::2] - each[1::2]).min(axis=0))
    table.insert(4, "highest_run", (each[::2] - each[1::2]).max(axis=0))
    return table


def finished(values: Values) -> Values:
    """The metrics as reported: ECE is the root of its square, which can come out below 0."""
    values = values.copy()
    values[..., ECE] = np.sqrt(np.maximum(values[..., ECE], 0))
    return values


class Study:
    """A weighted sum of detectors' metrics on one set: 1 for a detector, 1 and -1 for a gap."""

    def __init__(
        self,
        harmful: ArrayLike,
        columns: Mapping[str, tuple[float, ArrayLike]],
        groups: ArrayLike | None,
    ) -> None:
        scores = {name: values for name, (_, values) in columns.items()}
        check_paired(harmful=harmful, **scores, groups=groups)
        self.harmful = as_booleans("harmful", harmful)
        if not len(self.harmful):
            raise ValueError("there are no records")
        self.weights = np.array([weight for weight, _ in columns.values()], dtype=float)
        self.detectors = [Cells(self.harmful, as_scores(*column)) for column in scores.items()]
        self.groups: Counts | None = None if groups is None else as_group_codes(groups)
        if self.groups is not None and self.groups.max() + 1 == len(self.groups):
            self.groups = None  # each record is a group of its own
        self.observed = np.array([d.metrics(d.sizes[None])[0] for d in self.detectors])

    def _summed(self, values: Values | list[Values]) -> Values:
        return np.asarray(sum(w * finished(v) for w, v in zip(self.weights, values, strict=True)))

    def _methods(self, method: str) -> list[str]:
        """The defaults are those that hold their level in the coverage benchmark."""
        if str(method).lower() == "bca":
            return [BCA] * len(METRICS)
        if method != "default":
            raise ValueError(f"method must be 'default' or 'bca', not {method!r}")
        if len(self.detectors) > 1:
            return [PERCENTILE] * ECE + [RECENTRED]
        return [BCA, BCA, *[ORDER if self.groups is None else PERCENTILE] * 3, RECENTRED]

    def table(self, method: str, resamples: int, seed: int) -> pd.DataFrame:
        check_whole(FEWEST_RESAMPLES, MOST_RESAMPLES, resamples=resamples)
        check_whole(0, seed=seed)
        methods, estimates = self._methods(method), self._summed(self.observed)
        draws = bootstrap(self.detectors, self.groups, resamples, seed)
        if not math.isnan(estimates[0]):
            draws = draws[:, ~np.isnan(draws[0, :, 0])]  # a resample of one class has no ranking
        intervals = self._intervals(methods, estimates, draws)
        remarks = notes.for_each_metric(
            self.harmful, self.groups, self.observed, intervals, resamples - draws.shape[1]
        )
        suffix = "" if self.groups is None else ", by group"
        columns = {
            "estimate": estimates,
            "low": [interval.low for interval in intervals],
            "high": [interval.high for interval in intervals],
            "mde": [minimum_detectable_effect(*interval) for interval in intervals],
            "method": [name + suffix for name in methods],
            "note": remarks,
        }
        return pd.DataFrame(columns, index=pd.Index(METRICS, name="metric"))

    def _intervals(self, methods: list[str], estimates: Values, draws: Values) -> list[Interval]:
        if not draws.shape[1]:
            return [NO_INTERVAL] * len(METRICS)
        sums = self._summed(draws)
        if BCA in methods:
            left_out = self._summed([leave_one_out(d)[d.cell_of] for d in self.detectors])

        def interval(column: int, method: str) -> Interval:
            if math.isnan(estimates[column]):
                return NO_INTERVAL
            if method == ORDER:
                return recall_by_order_statistics(self.detectors[0], FPR_TARGETS[column - 2])
            if method == RECENTRED:
                observed, grouped = self.observed[:, ECE], self.groups is not None
                return ece_by_recentring(observed, draws[..., ECE], self.weights, grouped)
            if method == BCA:
                return bca(estimates[column], sums[:, column], left_out[:, column], self.groups)
            return percentile(sums[:, column])

        intervals = [interval(*pair) for pair in enumerate(methods)]
        return [ends if ends.high - ends.low > 1e-12 else NO_INTERVAL for ends in intervals]
