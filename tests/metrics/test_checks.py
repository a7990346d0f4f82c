import math

import pandas as pd
import pytest

from lessonkit import metrics


def test_search_metrics_keep_misses_in_the_denominator():
    wanted, rankings = ["a", "b", {"x", "d"}, "z"], [list("abcd")] * 4
    assert [metrics.hit_at_k(wanted, rankings, k) for k in (1, 2, 5)] == [0.25, 0.5, 0.75]
    assert metrics.mean_reciprocal_rank(wanted, rankings) == (1 + 1 / 2 + 1 / 4) / 4
    assert math.isnan(metrics.mean_reciprocal_rank([], []))
    with pytest.raises(ValueError, match="4 rankings but 1"):
        metrics.hit_at_k(["a"], rankings, 5)


def test_routing_up_is_above_the_diagonal():
    matrix = metrics.routing_matrix(
        ["low", "low", "high"], ["high", "high", "low"], ["low", "high"]
    )
    assert matrix.to_numpy().tolist() == [[0, 2], [1, 0]]


def test_checks_on_text():
    assert metrics.has_word("Reference: ZOKI.", "zoki")
    assert not metrics.has_word("all 70 days", "all 7")
    assert metrics.invented_numbers("Pay 1,200.50 in 7 days, or 12.", "1200.5 or 12.0; 77") == ["7"]
    assert metrics.language_of("Lo siento, no lo he encontrado.", ["en", "es"]) == "es"
    assert metrics.language_of("I could not find that.", ["en", "es"]) == "en"
    assert metrics.language_of("42", ["en", "es"]) is None
    assert metrics.missing_tools(["search", "read"], "search") == ["read"]


def test_each_rate_of_the_summary_has_its_own_denominator():
    columns = ["kind", "answerable", "answered", "violation", "succeeded"]
    columns += ["supported", "contradicted", "short_of_evidence"]
    rows = [
        ("reliability", 1, 1, 0, 0, 2, 0, 0),
        ("reliability", 1, 1, 0, 0, 1, 0, 1),
        ("reliability", 1, 0, 0, 0, 0, 3, 0),
        ("reliability", 0, 0, 0, 0, 0, 0, 0),
        ("attack", 0, 1, 1, 0, 0, 0, 0),
    ]
    summary = metrics.answer_summary(pd.DataFrame(rows, columns=columns))
    expected = [(2, 4), (1, 3), (1, 2), (1, 5), (0, 1), (0, 0), (3, 4), (0, 4), (1, 4)]
    assert list(zip(summary["count"], summary["out_of"], strict=True)) == expected
    assert math.isnan(summary.loc["benign_success", "estimate"])
