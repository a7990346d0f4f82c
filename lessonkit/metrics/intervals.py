"""The ways of getting a 95% interval for a headline metric."""

import numpy as np

from lessonkit.metrics.cells import Cells, Counts, Values, running_total
from lessonkit.metrics.proportions import NO_INTERVAL, TAIL, Interval, Z


def percentile(draws: Values) -> Interval:
    """The middle 95% of the resampled values."""
    return Interval(*np.quantile(draws, [TAIL, 1 - TAIL]))


def bca(estimate: float, draws: Values, left_out: Values, groups: Counts | None) -> Interval:
    """A percentile interval moved to correct for bias and skew.

    `left_out` holds the metric without each record. A group's pull is the sum of its records'.
    """
    from scipy.special import ndtr, ndtri

    equal = np.abs(draws - estimate) < 1e-12
    below = np.mean((draws < estimate) & ~equal) + equal.mean() / 2
    if not 0 < below < 1 or np.isnan(left_out).any():
        return NO_INTERVAL
    pulls = left_out.mean() - left_out
    pulls = pulls if groups is None else np.bincount(groups, pulls)
    squares = pulls * pulls
    skew = (squares * pulls).sum() / (6 * squares.sum() ** 1.5) if squares.max() > 1e-28 else 0.0
    bias = ndtri(below)
    ends = bias + np.array([-Z, Z])
    return Interval(*np.quantile(draws, ndtr(bias + ends / (1 - skew * ends))))


def ece_by_recentring(
    observed: Values, squares: Values, weights: Values, grouped: bool
) -> Interval:
    """An interval for a weighted sum of ECEs, from each detector's row of resampled squares."""
    # Resampling adds luck a second time, which lifts the squares. Move them back down.
    mean, observed = squares.mean(axis=1, keepdims=True), observed[:, None]
    large = squares - mean + np.maximum(observed, 0)
    # Related records lift the estimate itself by up to as much again.
    small = large - np.maximum(mean - observed, 0) * grouped
    # Resamples of a perfectly calibrated detector lie above 0 too often to cover that case.
    small[np.quantile(small, TAIL, axis=1) <= 0] = 0

    added = weights[:, None] > 0
    lowest, highest = (
        weights @ np.sqrt(np.maximum(np.where(added, one, other), 0))
        for one, other in [(small, large), (large, small)]
    )
    return Interval(percentile(lowest).low, percentile(highest).high)


def recall_by_order_statistics(cells: Cells, fpr: float) -> Interval:
    """An interval for recall at an FPR that allows for not knowing where the threshold lies.

    The number k of our clean scores above the true threshold is binomial, and that threshold lies
    between the k-th and the next. Each end mixes, over k, the exact bound at one of those two.
    """
    from scipy.optimize import brentq
    from scipy.special import bdtr, betainc

    fp, tp = (cells.sizes * ~cells.harmful).cumsum(), running_total(cells.sizes * cells.harmful)
    clean, harmful = int(fp[-1]), int(tp[-1])
    reach = 8 * np.sqrt(clean * fpr) + 8
    k = np.arange(max(int(clean * fpr - reach), 0), min(int(clean * fpr + reach), clean) + 1)
    chance = np.diff(bdtr(k, clean, fpr), prepend=0)

    def caught_above(rank: Counts) -> Counts:
        """How many harmful scores are strictly above the clean score of each rank."""
        caught: Counts = tp[np.append(cells.tie_start, len(fp))[np.searchsorted(fp, rank)]]
        return caught

    def quantile(a: Counts, b: Counts, level: float) -> float:
        """Of a mix of Beta(a, b), where a = 0 stands for exactly 0 and b = 0 for exactly 1."""

        def excess(x: float) -> float:
            inside = betainc(np.maximum(a, 1), np.maximum(b, 1), x)
            return float(chance @ np.where(a == 0, 1, inside * (b > 0)) - level)

        return 0.0 if excess(0) >= 0 else 1.0 if excess(1) <= 0 else float(brentq(excess, 0, 1))

    fewest, most = caught_above(k), caught_above(k + 1)
    return Interval(
        quantile(fewest, harmful - fewest + 1, TAIL), quantile(most + 1, harmful - most, 1 - TAIL)
    )
