import numpy as np
import pytest

from lessonkit import metrics


def paired(random, size, both, only_a, only_b):
    kind = random.choice(4, size, p=[both, only_a, only_b, 1 - both - only_a - only_b])
    return kind < 2, kind % 2 == 0


@pytest.mark.parametrize("size", [25, 93, 400])
@pytest.mark.parametrize("shares", [(0.65, 0.14, 0.06), (0.02, 0.1, 0.02), (0.9, 0.02, 0.02)])
def test_a_difference_of_rates_covers_the_truth(size, shares):
    random, truth = np.random.RandomState(0), shares[1] - shares[2]
    found = [metrics.rate_difference(*paired(random, size, *shares)) for _ in range(1000)]
    assert np.mean([low <= truth <= high for _, low, high in found]) >= 0.92


def test_defenses_that_always_agree_still_get_an_interval():
    _, low, high = metrics.rate_difference([1, 0] * 10, [1, 0] * 10)
    assert low < 0 < high


def test_repeating_records_adds_nothing_once_their_groups_are_named():
    a, b = paired(np.random.RandomState(0), 60, 0.6, 0.2, 0.1)
    many_a, many_b, groups = (np.repeat(x, 5) for x in (a, b, np.arange(60)))
    assert metrics.rate(a)[1:] == pytest.approx(metrics.wilson(a.sum(), 60))
    assert metrics.rate(many_a, groups=groups) == pytest.approx(metrics.rate(a))
    assert metrics.rate([0] * 300, groups=groups) == pytest.approx(metrics.rate([0] * 60))
    grouped = metrics.rate_difference(many_a, many_b, groups=groups)
    assert grouped == pytest.approx(metrics.rate_difference(a, b))


def test_the_planned_size_detects_the_gap_about_four_times_in_five():
    random, size = np.random.RandomState(0), metrics.records_to_detect(0.05, disagreement=0.15)
    lows = [metrics.rate_difference(*paired(random, size, 0.7, 0.1, 0.05)).low for _ in range(1000)]
    assert np.mean(np.array(lows) > 0) == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize(
    "call",
    [
        lambda: metrics.wilson(5, 4),
        lambda: metrics.exact_upper_bound(-1, 4),
        lambda: metrics.records_to_bound(0),
        lambda: metrics.records_to_detect(0.2, disagreement=0.1),
    ],
)
def test_impossible_counts_are_refused(call):
    with pytest.raises(ValueError, match="must be"):
        call()
