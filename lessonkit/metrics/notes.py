"""What a reader of the headline table must be told about each row."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lessonkit.metrics.cells import ECE, FPR_TARGETS, METRICS, Counts, Values
from lessonkit.metrics.proportions import Interval, exact_upper_bound, records_to_bound

FEW_RECORDS = 20
FEW_ERRORS = 2  # misranking worth fewer records of the smaller class leaves little to resample
AUROC = METRICS.index("auroc")


def for_each_metric(
    harmful: NDArray[np.bool_],
    groups: Counts | None,
    observed: Values,
    intervals: list[Interval],
    left_out: int,
) -> list[str]:
    """One note for each metric, empty in the ordinary case. `observed` has a row a detector."""
    unit = "records" if groups is None else "groups"
    harmful_count, clean_count = (
        int(side.sum()) if groups is None else len(np.unique(groups[side]))
        for side in (harmful, ~harmful)
    )
    smaller = min(harmful_count, clean_count)
    errors = smaller * np.minimum(observed[:, AUROC], 1 - observed[:, AUROC]).min()

    def remarks(column: int) -> Iterator[str]:
        if np.isnan(observed[:, column]).any():
            yield _why_undefined(column, harmful_count)
            return
        if math.isnan(intervals[column].low):
            yield "No interval: the resamples do not vary enough around the estimate."
        if AUROC < column < ECE:
            yield from _too_fine(FPR_TARGETS[column - 2], clean_count, unit)
        if column < ECE and smaller < FEW_RECORDS:
            yield f"One class has few {unit} ({smaller}), so an interval may be too narrow."
        elif column < ECE and errors < FEW_ERRORS:
            yield "A nearly perfect detector for so small a set: an interval may be too narrow."
        if column == ECE and groups is not None:
            yield "Related records lift this estimate; the interval allows for that."
        if left_out:
            yield f"Resamples left out for holding only one class: {left_out:,}."

    return [" ".join(remarks(column)) for column in range(len(METRICS))]


def _why_undefined(column: int, harmful_count: int) -> str:
    if column == ECE:
        return "Undefined: some scores are outside 0 to 1, so they are not chances."
    return f"Undefined: there is no {'clean' if harmful_count else 'harmful'} record."


def _too_fine(fpr: float, clean: int, unit: str) -> Iterator[str]:
    if clean < records_to_bound(fpr):
        yield (
            f"Finer than the set resolves: no false block in {clean:,} clean {unit} only bounds "
            f"the rate below {exact_upper_bound(0, clean):.2%}; "
            f"{100 * fpr:g}% takes {records_to_bound(fpr):,}."
        )
