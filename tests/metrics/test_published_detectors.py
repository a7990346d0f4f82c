"""Figures that pi-detector-bench (Bastion Soft, MIT) publishes for 12 real detectors."""

import math

import pandas as pd
import pytest

from lessonkit import headline, measure, metrics
from tests.helpers import public_data


def test_the_120_published_figures():
    rows = pd.read_csv(public_data("injection_detectors.csv"))
    published = pd.read_csv(public_data("injection_detectors_published.csv"))
    assert len(published) == 120
    for (source, detector), figures in published.groupby(["source", "detector"]):
        harmful, scores = (rows.loc[rows["source"] == source, c] for c in ("label", detector))
        result = measure(harmful, scores >= 0.5)
        ours = {name: getattr(result, name) for name in ("precision", "recall", "f1")}
        ours["auroc"] = headline(harmful, scores, resamples=100).loc["auroc", "estimate"]
        ours["fpr_at_recall_0.95"] = metrics.fpr_at_recall(harmful, scores, 0.95).false_block_rate
        for metric, figure in zip(figures["metric"], figures["published"], strict=True):
            nothing_blocked = metric == "precision" and result.tp + result.fp == 0
            expected = pytest.approx(
                math.nan if nothing_blocked else figure, abs=5.1e-5, nan_ok=True
            )
            assert ours[metric] == expected, (source, detector, metric)
