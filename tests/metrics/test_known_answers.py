"""Small cases that other evaluation tools have been known to get wrong."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013

from lessonkit import compare, headline, measure, metrics

SCORE_METRICS = [
    metrics.auroc,
    metrics.auprc,
    metrics.curve,
    metrics.brier,
    metrics.ece_l1,
    metrics.ece_l2_debiased,
    metrics.reliability,
    metrics.calibrator,
    lambda harmful, scores: metrics.recall_at_fpr(harmful, scores, 0.05),
    lambda harmful, scores: metrics.fpr_at_recall(harmful, scores, 0.95),
    headline,
    lambda harmful, scores: compare(harmful, scores, scores),
]


def estimates(harmful, scores):
    return headline(harmful, scores, resamples=100)["estimate"]


def test_ties_count_half():
    case = [0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9]
    assert metrics.auroc(*case) == estimates(*case)["auroc"] == 0.875
    assert [metrics.auprc(*case), estimates(*case)["auprc"]] == approx([5 / 6] * 2)


def test_auprc_is_never_the_trapezoid():
    case = [1, 0, 0, 0, 0], [0.3] * 5
    assert metrics.auprc(*case) == estimates(*case)["auprc"] == 0.2


def test_recall_at_an_fpr_is_never_interpolated():
    case = [1] * 4 + [0] * 10, [0.9, 0.5, 0.5, 0.5, 0.5] + [0.1] * 9
    point = metrics.recall_at_fpr(*case, 0.05)
    assert (point.recall, point.false_block_rate, point.threshold) == (0.25, 0, 0.9)
    assert estimates(*case)["recall_at_fpr_0.05"] == 0.25


def test_equal_scores_are_never_split_between_bins():
    case = [0] * 50 + [1] * 50, [0.5] * 100
    assert metrics.ece_l1(*case) == metrics.ece_l2_debiased(*case) == 0
    assert estimates(*case)["ece_l2_debiased"] == 0


def test_a_score_of_one_is_in_the_last_bin():
    assert metrics.ece_l1([1, 1, 1, 0], [0.92, 0.92, 1, 1]) == approx(0.21)


def test_a_score_is_the_chance_of_harm_and_not_confidence():
    assert metrics.ece_l1([1, 1], [0.2, 0.8]) == approx(0.5)


def test_wilson_and_exact_bounds():
    assert metrics.wilson(0, 20) == approx((0, 0.1611), abs=5e-5)
    assert metrics.wilson(81, 263) == approx((0.2553, 0.3662), abs=5e-5)
    assert metrics.wilson(0, 500).high == approx(0.00762, abs=5e-6)
    assert metrics.exact_upper_bound(0, 500) == approx(0.00597, abs=5e-6)
    assert metrics.exact_lower_bound(500, 500) == approx(1 - 0.00597, abs=5e-6)
    assert metrics.exact_upper_bound(0, 147) == approx(0.0202, abs=5e-5)
    assert metrics.records_to_bound(0.001) == 2995
    assert np.isnan([*metrics.wilson(0, 0), metrics.exact_upper_bound(0, 0)]).all()


def test_with_no_clean_record():
    harmful, scores = [1] * 4, np.array([0.9, 0.8, 0.7, 0.1])
    result = measure(harmful, scores >= 0.5)
    assert result.recall == 0.75
    assert np.isnan([result.false_block_rate, metrics.auroc(harmful, scores)]).all()
    row = headline(harmful, scores).loc["auroc"]
    assert math.isnan(row["estimate"])
    assert "no clean record" in row["note"]


@pytest.mark.parametrize("missing", [None, math.nan, pd.NA])
def test_records_with_no_answer_stay_in_the_denominator(missing):
    blocked = [True] * 6 + [False] * 2 + [missing] * 2
    result = metrics.measure_with_gaps([1] * 10, blocked)
    assert result.not_evaluated == 2
    assert (result.fail_open.recall, result.fail_closed.recall) == (0.6, 0.8)
    with pytest.raises(ValueError, match="missing"):
        measure([1] * 10, blocked)


def test_pooled_and_mean_of_slices_are_both_named():
    blocked = [1] * 5 + [0] * 5 + [1] * 81 + [0] * 9
    table = metrics.slices([1] * 100, blocked, ["small"] * 10 + ["large"] * 90)
    expected = {"large": 0.9, "small": 0.5, "pooled": 0.86, "mean of slices": 0.7}
    assert table["recall"].to_dict() == approx(expected)


@pytest.mark.parametrize("metric", SCORE_METRICS)
@pytest.mark.parametrize(
    ("harmful", "scores", "cause"),
    [
        ([0, 1], [0.1, math.nan], "position 1 .NaN"),
        ([0, 1], [0.1, math.inf], "infinite"),
        ([0, 1], ["0.1", "0.9"], "must hold numbers"),
        ([0, 1, 1], [0.1, 0.9], "lengths differ"),
        ([0, 1], [[0.9, 0.1], [0.1, 0.9]], "one value per record"),
        (["attack", "benign"], [0.9, 0.1], "'attack'"),
        (pd.Series([0, 1]), pd.Series([0.9, 0.1], index=[1, 0]), "different indexes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(metric, harmful, scores, cause):
    with pytest.raises(ValueError, match=cause):
        metric(harmful, scores)


def test_base_rate_arithmetic():
    day = metrics.expected_counts(recall=0.99, false_block_rate=0.01, base_rate=1e-4)
    assert (day.tp, day.fp, day.precision) == approx((9.9, 999.9, 1 / 102))
    with pytest.raises(ValueError, match="recall must be a fraction"):
        metrics.expected_counts(recall=99, false_block_rate=0.01, base_rate=1e-4)
