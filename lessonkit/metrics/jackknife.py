"""Each headline metric with one record left out, for every cell at once. BCa needs these."""

import numpy as np

from lessonkit.metrics.cells import (
    ECE,
    METRICS,
    Cells,
    Counts,
    Values,
    allowed_false_blocks,
    records_above_bins,
    running_total,
    squared_gaps,
)


def leave_one_out(cells: Cells) -> Values:
    """One row for each cell and one column for each metric. NaN where a class would be gone."""
    values = np.full((len(cells.sizes), len(METRICS)), np.nan)
    found, passed = cells.sizes * cells.harmful, cells.sizes * ~cells.harmful
    if found.any() and passed.any():
        with np.errstate(divide="ignore", invalid="ignore"):
            values[:, 0] = _auprc(cells, found)
            values[:, 1] = _auroc(cells, found, passed)
            values[:, 2:ECE] = _recalls(cells, found, passed)
        values[np.where(cells.harmful, found.sum(), passed.sum()) == 1, :ECE] = np.nan
    if cells.has_ece and cells.sizes.sum() > 1:
        values[:, ECE] = _squared_ece(cells, found)
    return values


def _auprc(cells: Cells, found: Counts) -> Values:
    """Leaving a record out changes the precision at its own score and at every lower one."""
    at = cells.harmful_at
    size, tp, blocked = found[at], found[at].cumsum(), cells.sizes.cumsum()[cells.tie_end]
    fewer = np.maximum(blocked - 1, 1)

    def from_here_down(terms: Values) -> Values:
        return np.append(terms[::-1].cumsum()[::-1], 0)

    unchanged = np.append(0, (size * tp / blocked).cumsum())
    without_clean = unchanged + from_here_down(size * tp / fewer)
    without_harmful = unchanged + from_here_down(size * (tp - 1) / fewer)
    values: Values = without_clean[cells.harmful_before[cells.tie_start]] / tp[-1]
    values[at] = (without_harmful[:-1] - (tp - 1) / fewer) / (tp[-1] - 1)
    return values


def _auroc(cells: Cells, found: Counts, passed: Counts) -> Values:
    """Leaving a record out takes away the pairs that it is part of."""
    harmful, clean = found.sum(), passed.sum()
    harmful_above = (found.cumsum() + running_total(found)[cells.tie_start]) / 2
    fp = passed.cumsum()
    pairs_won = harmful_above
    pairs_won[cells.harmful_at] = clean - (fp[cells.harmful_at] + fp[cells.tie_end]) / 2
    pairs_left = (harmful - cells.harmful) * (clean - ~cells.harmful)
    values: Values = (found @ pairs_won - pairs_won) / pairs_left
    return values


def _recalls(cells: Cells, found: Counts, passed: Counts) -> Values:
    """The threshold stops just above the first clean record that there is no room for."""
    fp, cell = passed.cumsum(), np.arange(len(found))[:, None]

    def cut(allowed: Counts) -> Counts:
        first_too_many = np.searchsorted(fp, allowed, side="right")
        return cells.tie_start.take(first_too_many, mode="clip")

    tp, harmful = running_total(found), found.sum()
    usual, fewer = cut(allowed_false_blocks(fp[-1])), allowed_false_blocks(fp[-1] - 1)
    without_harmful = (tp[usual] - (cell < usual)) / (harmful - 1)
    makes_room = cells.tie_start[:, None] <= cut(fewer)
    without_clean = np.where(makes_room, tp[cut(fewer + 1)], tp[cut(fewer)]) / harmful
    values: Values = np.where(cells.harmful[:, None], without_harmful, without_clean)
    return values


def _squared_ece(cells: Cells, found: Counts) -> Values:
    """Leaving a record out moves the bin edges below it, so there are only a few binnings."""
    seen, tp = running_total(cells.sizes), running_total(found)
    score_sum = np.append(0, (cells.sizes * cells.scores).cumsum())
    tops = records_above_bins(int(seen[-1]) - 1)
    edges_above = np.searchsorted(tops, seen[:-1])
    values = np.empty(len(found))
    for unmoved in np.unique(edges_above):
        ranks = tops + (np.arange(len(tops)) >= unmoved)
        first = cells.tie_start[np.searchsorted(seen, ranks, side="right") - 1]
        edges = np.concatenate([[0], first[1:], [len(found)]])
        records, harmful, scores = (np.diff(total[edges]) for total in (seen, tp, score_sum))
        gaps = squared_gaps(records, harmful, scores)
        left_out = np.flatnonzero(edges_above == unmoved)
        home = np.searchsorted(edges, left_out, side="right") - 1
        without = squared_gaps(
            records[home] - 1,
            harmful[home] - cells.harmful[left_out],
            scores[home] - cells.scores[left_out],
        )
        values[left_out] = (gaps.sum() - gaps[home] + without) / (seen[-1] - 1)
    return values
