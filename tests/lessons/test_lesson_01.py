import pytest

from tests.lessons.code import lesson_code


@pytest.mark.parametrize(("share", "name"), [(0.3875, "representative"), (0.6549, "harm-weighted")])
def test_the_explorer_stops_on_the_published_sets(share, name):
    lesson = lesson_code("01")
    chosen = lesson.queue.iloc[: lesson.set_size(share)]
    assert sorted(chosen["no"]) == sorted(lesson.sets[name]["no"])
    expected = {"rule filter": lesson.rule[name], "model filter": lesson.model[name]}
    assert lesson.both_filters(share, 0.50) == expected


@pytest.mark.parametrize("threshold", [0.1, 0.5, 1.1])
def test_precision_never_falls_and_recall_holds_as_the_share_rises(threshold):
    lesson = lesson_code("01")
    assert lesson.set_size(lesson.SHARES[0]) == 9300 <= len(lesson.queue)
    for name in ("rule filter", "model filter"):
        results = [lesson.both_filters(share, threshold)[name] for share in lesson.SHARES]
        precisions = [result.precision for result in results]
        assert precisions == sorted(precisions)
        assert len({result.recall for result in results}) == 1
