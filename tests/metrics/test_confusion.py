import math

import pandas as pd
import pytest

from lessonkit import measure


def test_counts_and_rates():
    result = measure([1] * 3 + [0] * 7, [1, 1, 0, 1, 1, 1, 0, 0, 0, 0])
    assert (result.tp, result.fp, result.fn, result.tn) == (2, 3, 1, 4)
    assert (result.precision, result.recall, result.false_block_rate) == (2 / 5, 2 / 3, 3 / 7)
    assert (result.f1, result.recall_step, result.false_block_step) == (1 / 2, 1 / 3, 1 / 7)


def test_an_empty_denominator_is_nan():
    no_clean = measure([1, 1, 1, 1], [1, 1, 1, 0])
    assert no_clean.recall == 0.75
    assert math.isnan(no_clean.false_block_rate)
    assert math.isnan(measure([1, 0], [0, 0]).precision)
    assert math.isnan(measure([], []).f1)


@pytest.mark.parametrize(
    ("harmful", "blocked", "message"),
    [
        ([1, 0], [1], "harmful has 2, blocked has 1"),
        (["attack", "benign"], [1, 0], "harmful must hold True/False or 1/0, but holds 'attack'"),
        ([1, 0], [0.7, 0.2], "blocked must hold .* 0.7"),
        ([1, None], [1, 0], "harmful has a missing value at position 1"),
        ([1, 0], pd.array([True, None]), "blocked has a missing value"),
        ([[1, 0]], [[1, 0]], "one value per record"),
        (pd.Series([1, 0]), pd.Series([1, 0], index=[1, 0]), "different indexes"),
    ],
)
def test_bad_input_is_refused(harmful, blocked, message):
    with pytest.raises(ValueError, match=message):
        measure(harmful, blocked)
