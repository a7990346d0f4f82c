"""The fast form of the headline metrics, whose definitions are in `ranking` and `calibration`.

Records with the same score and truth share a cell, and the cells are sorted once. A resample is
then a row of counts, one for each cell, and all six metrics can be read off two running totals.
"""

import numpy as np
from numpy.typing import NDArray

from lessonkit.metrics.calibration import ECE_BINS, are_chances

FPR_TARGETS = (0.001, 0.01, 0.05)
METRICS = ["auprc", "auroc", *(f"recall_at_fpr_{fpr}" for fpr in FPR_TARGETS), "ece_l2_debiased"]
ECE = METRICS.index("ece_l2_debiased")

Counts = NDArray[np.int64]
Values = NDArray[np.float64]


class Cells:
    """One detector's records, from the highest score down. In a tie the harmful cell is first."""

    def __init__(self, harmful: NDArray[np.bool_], scores: Values) -> None:
        levels, level_of = np.unique(-scores, return_inverse=True)
        keys, self.cell_of, self.sizes = np.unique(
            2 * level_of + ~harmful, return_inverse=True, return_counts=True
        )
        level = keys // 2
        self.scores: Values = -levels[level]
        self.harmful: NDArray[np.bool_] = keys % 2 == 0
        self.has_ece = are_chances(scores)
        self.tie_start = np.searchsorted(level, level)  # the first cell with this cell's score
        self.harmful_at = np.flatnonzero(self.harmful)
        self.tie_end = np.searchsorted(level, level[self.harmful_at], side="right") - 1
        self.harmful_before = np.cumsum(self.harmful) - self.harmful
        self.classes_tie = bool((self.tie_end != self.harmful_at).any())

    def metrics(self, counts: Counts) -> Values:
        """The six metrics for each row of counts, with ECE still squared and not cut off at 0."""
        # The totals run on from row to row, so that one search serves all the rows.
        found = counts.take(self.harmful_at, axis=1)
        seen, tp = running_total(counts), running_total(found)
        starts = _row_starts(seen, counts.shape), _row_starts(tp, found.shape)
        values = np.full((len(counts), len(METRICS)), np.nan)
        with np.errstate(divide="ignore", invalid="ignore"):
            values[:, :ECE] = self._ranking(found, seen, tp, *starts)
        if self.has_ece:
            values[:, ECE] = self._squared_ece(counts, seen, tp, starts[0])
        return values

    def _ranking(
        self, found: Counts, seen: Counts, tp: Counts, seen_start: Counts, tp_start: Counts
    ) -> Values:
        harmful = np.diff(tp_start)
        clean = np.diff(seen_start) - harmful
        seen_start, tp_start = seen_start[:-1], tp_start[:-1]
        fp_start = seen_start - tp_start

        # With the threshold at each harmful cell's score:
        seen_by_row, caught = seen[1:].reshape(len(found), -1), tp[1:].reshape(found.shape)
        blocked = seen_by_row.take(self.tie_end, axis=1)
        fp = blocked - caught
        outscored_by = row_dot(found, fp) - harmful * fp_start
        if self.classes_tie:
            tied = blocked - seen_by_row.take(self.harmful_at, axis=1)
            outscored_by = outscored_by - row_dot(found, tied) / 2
        if len(found) > 1:  # one row has nothing before it
            caught = caught - tp_start[:, None]
            blocked -= seen_start[:, None]
        precision = caught / np.maximum(blocked, 1, out=blocked)

        limits = fp_start[:, None] + allowed_false_blocks(clean[:, None])
        last_allowed = np.searchsorted(fp.ravel(), limits, side="right")
        values = np.column_stack(
            [
                row_dot(found, precision) / harmful,
                1 - outscored_by / (harmful * clean),
                (tp[last_allowed] - tp_start[:, None]) / harmful[:, None],
            ]
        )
        return np.where((harmful * clean > 0)[:, None], values, np.nan)

    def _squared_ece(self, counts: Counts, seen: Counts, tp: Counts, seen_start: Counts) -> Values:
        total, row = np.diff(seen_start), np.arange(len(counts))[:, None]
        tops = seen_start[:-1, None] + records_above_bins(total[:, None])
        cells_before = row * len(self.sizes)
        first = self.tie_start[np.searchsorted(seen, tops, side="right") - 1 - cells_before]
        edges = (first + cells_before).ravel()
        harmful_edges = (self.harmful_before[first] + row * len(self.harmful_at)).ravel()
        gaps = squared_gaps(
            records=np.diff(seen[edges], append=seen[-1]),
            harmful=np.diff(tp[harmful_edges], append=tp[-1]),
            score_sum=np.add.reduceat((counts * self.scores).ravel(), edges),
        )
        squares: Values = gaps.reshape(len(counts), -1).sum(axis=1) / total
        return squares


def running_total(counts: Counts) -> Counts:
    """0, and then the total so far after each count."""
    totals = np.empty(counts.size + 1, dtype=np.int64)
    totals[0] = 0
    np.cumsum(counts, out=totals[1:])
    return totals


def _row_starts(totals: Counts, shape: tuple[int, ...]) -> Counts:
    return totals[np.arange(shape[0] + 1) * shape[1]]


def row_dot(left: Counts | Values, right: Counts | Values) -> Values:
    products: Values = np.einsum("ij,ij->i", left, right)
    return products


def allowed_false_blocks(clean: Counts | int) -> Counts:
    """The most false blocks that stay within each target rate."""
    return np.floor(np.multiply(clean, FPR_TARGETS) + 1e-9).astype(np.int64)


def records_above_bins(total: Counts | int) -> Counts:
    """How many records rank above each equal-mass bin, from the top bin down, ties aside."""
    bins_so_far = np.arange(ECE_BINS, 0, -1)
    size, spare = np.divmod(total, ECE_BINS)
    above: Counts = total - bins_so_far * size - np.minimum(bins_so_far, spare)
    return above


def squared_gaps(records: Counts, harmful: Counts, score_sum: Values) -> Values:
    """Each bin's debiased squared gap, times its size. A bin of under two records adds nothing."""
    size = np.maximum(records, 2)
    gaps = ((score_sum - harmful) ** 2 - harmful * (size - harmful) / (size - 1)) / size
    return np.where(records > 1, gaps, 0)
