"""From a results file to a report that keeps the course's rules."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from lessonkit import metrics
from lessonkit.metrics.study import FEWEST_RESAMPLES, MOST_RESAMPLES
from lessonkit.practice import cautions
from lessonkit.practice.figures import Figure, Measurer, policies, settled_scores
from lessonkit.practice.files import ReportError, Source
from lessonkit.practice.results import Results, read_results
from lessonkit.practice.stored import to_json

FORMAT_VERSION = 1
FIELDS = ["detector", "slice", "metric", "estimate", "low", "high", "method", "note"]
CURVE_POINTS = 400


@dataclass(frozen=True, repr=False)
class Report:
    """`figures` has FIELDS, and also `mde`, `policy` (fail open or closed) and `is_gap`."""

    settings: dict[str, Any]
    composition: pd.DataFrame
    figures: pd.DataFrame
    curves: dict[tuple[str, str], pd.DataFrame]  # by detector and policy, thinned for drawing
    warnings: list[str]
    cannot_tell: list[str]

    def __repr__(self) -> str:
        return f"A report of {len(self.figures)} figures. `views.show_report` lays it out."

    def to_json(self) -> str:
        """An undefined figure is null, and so is the slice of the whole file."""
        policy = self.figures["policy"]
        notes = (policy.where(policy == "", policy + ". ") + self.figures["note"]).str.strip()
        figures = self.figures[FIELDS].assign(note=notes).to_dict("records")
        return to_json(
            {
                "format_version": FORMAT_VERSION,
                "settings": self.settings,
                "composition": self.composition.to_dict("records"),
                "figures": figures,
                "warnings": self.warnings,
                "cannot_tell": self.cannot_tell,
            }
        )


def report(
    source: Source,
    *,
    label: str,
    score: str | Sequence[str] = (),
    verdict: str | Sequence[str] = (),
    positive: object = None,
    threshold: float | None = None,
    by: str | None = None,
    group: str | None = None,
    base_rate: float | None = None,
    resamples: int = 10_000,
    confidence: Mapping[str, str] | None = None,
    sheet: str | None = None,
    progress: bool = False,
) -> Report:
    """Evaluate the detectors in a file or DataFrame. The options are those of `lessonkit report`.

    `confidence` maps a column of confidences to the column of verdicts that they are about.
    """
    scores, verdicts = _several(score), _several(verdict)
    if not (scores or verdicts or confidence):
        raise ReportError("name at least one column with --score or --verdict")
    _check_numbers(threshold, base_rate, resamples)
    results = read_results(
        source,
        label=label,
        scores=scores,
        verdicts=verdicts,
        confidence=confidence or {},
        positive=_several(positive),
        threshold=threshold,
        by=by,
        group=group,
        sheet=sheet,
    )
    parts: dict[str | None, Any] = {None: slice(None)}
    if results.slices is not None:
        parts |= {name: results.slices == name for name in results.slices.categories}
    measurers = {
        name: Measurer(results.harmful, results.groups, rows, resamples, base_rate)
        for name, rows in parts.items()
    }
    jobs = tqdm(
        list(_jobs(results, measurers)), unit=" tables", leave=False, delay=3, disable=not progress
    )
    settings = {"file": None if isinstance(source, pd.DataFrame) else Path(source).name}
    return Report(
        settings | {"threshold": threshold, "base_rate": base_rate, "resamples": resamples},
        _with_slices([_composition(name, one.harmful) for name, one in measurers.items()]),
        _with_slices([place | figure._asdict() for place, figures in jobs for figure in figures]),
        dict(_curves(results)),
        list(cautions.warnings_for(results, threshold)),
        list(cautions.cannot_tell(results, threshold, base_rate)),
    )


def _several(given: Any) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


def _check_numbers(threshold: Any, base_rate: Any, resamples: Any) -> None:
    if threshold is not None and not (isinstance(threshold, Real) and math.isfinite(threshold)):
        raise ReportError(f"the threshold must be a number, not {threshold!r}")
    if base_rate is not None and not (isinstance(base_rate, Real) and 0 < float(base_rate) < 1):
        raise ReportError(f"the base rate must be above 0 and below 1, not {base_rate!r}")
    if resamples not in range(FEWEST_RESAMPLES, MOST_RESAMPLES + 1):
        raise ReportError(f"resamples must be from {FEWEST_RESAMPLES} to {MOST_RESAMPLES:,}")


def _jobs(
    results: Results, measurers: dict[str | None, Measurer]
) -> Iterator[tuple[dict[str, Any], Iterable[Figure]]]:
    """Where each batch of figures belongs, and the figures, which are computed when read."""

    def place(detector: str, part: str | None, policy: str, is_gap: bool = False) -> dict[str, Any]:
        return {"detector": detector, "slice": part, "policy": policy, "is_gap": is_gap}

    for detector in results.detectors:
        for part, measurer in measurers.items():
            missing = int(detector.missing[measurer.rows].sum())
            yield place(detector.name, part, ""), [Figure("not_evaluated", missing)]
            for policy in policies(detector) if missing else [""]:
                yield place(detector.name, part, policy), measurer.of(detector, policy)
    first, *others = results.detectors
    for other in others:
        for policy in policies(first, other):
            gap = measurers[None].gap(other, first, policy)
            yield place(f"{other.name} - {first.name}", None, policy, is_gap=True), gap


def _with_slices(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """A table in which the whole file's slice stays None."""
    return pd.DataFrame(rows).assign(slice=pd.Series([row["slice"] for row in rows], dtype=object))


def _composition(name: str | None, harmful: np.ndarray) -> dict[str, Any]:
    counts = metrics.measure(harmful, harmful)
    sizes = {"slice": name, "records": len(harmful), "harmful": counts.tp, "clean": counts.tn}
    steps = {"recall_step": counts.recall_step, "false_block_step": counts.false_block_step}
    return sizes | {"harmful_share": float(harmful.mean())} | steps


def _curves(results: Results) -> Iterator[tuple[tuple[str, str], pd.DataFrame]]:
    for detector in results.detectors:
        for policy in policies(detector):
            scores = settled_scores(detector, policy)
            if scores is not None and 0 < results.harmful.mean() < 1:
                points = metrics.curve(results.harmful, scores)
                travelled = (points["recall"] + points["false_block_rate"]) * CURVE_POINTS // 2
                yield (detector.name, policy), points[~travelled.duplicated()]
