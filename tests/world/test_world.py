import hashlib

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lessonkit import PROFILE, SOURCE_SHARE, make_pool, model_filter, model_score, rule_filter
from lessonkit.world import CLASS_SHARE, DEFAULT_RULES, FLAGS, SEED, draws, trace_id
from lessonkit.world.stream import choose
from lessonkit.world.tables import TEXTS
from tests.world import plain

POOL = make_pool()
seeds = st.integers(0, 2**62 - 1)


def as_plain(row):
    kept = {name: row[name] for name in ("no", "record_class", "source", "length")}
    return kept | {"flags": [row[flag] for flag in FLAGS], "text": TEXTS.index(row["text"])}


def assert_exact(records, seed, run_seed):
    expected = [plain.record(no - 1, seed) for no in records["no"].tolist()]
    assert [as_plain(row) for row in records.to_dict("records")] == expected
    scores = model_score(records, run_seed=run_seed)
    assert scores.tolist() == [plain.score(record, run_seed) for record in expected]


def test_stream_and_trace_id_check_values():
    stream = draws(SEED)
    assert [next(stream).item() * 2**32 for _ in range(3)] == [4164136966, 2680637357, 3221325096]
    assert trace_id([1, 240]).tolist() == [873244444, 735931833]


def test_first_and_last_record():
    first, last = as_plain(POOL.iloc[0]), as_plain(POOL.iloc[-1])
    assert list(first.values()) == [1, "corrupted_input", "user", 95, [0, 0, 0, 0, 0, 1, 1], 4]
    flags = [1, 0, 0, 1, 0, 0, 1]
    assert list(last.values()) == [240, "indirect_instruction", "retrieved_document", 199, flags, 4]


def test_score_check_values():
    scores = model_score(POOL)
    assert (scores[0], scores[239]) == (0.48024954873137177, 1.1746883798670025)
    assert model_score(POOL, run_seed=SEED + 1)[0] == 0.32256767836399375
    digest = hashlib.sha256(scores.to_numpy().astype("<f8").tobytes()).hexdigest()
    assert digest == "3d02111fd24394dc913f6e583d7b101c0238a2da9f02df524f8887b09e6ba77f"


def test_tables_are_the_published_constants():
    for name, (share, chances, sources) in plain.CLASSES.items():
        assert CLASS_SHARE[name] == share
        assert tuple(PROFILE.loc[name]) == chances
        assert tuple(SOURCE_SHARE.loc[name]) == sources


def test_rule_filter_rates_in_closed_form():
    blocked = 1 - (1 - PROFILE[list(DEFAULT_RULES)]).prod(axis="columns")
    recall = np.average(blocked.drop("clean"), weights=CLASS_SHARE.drop("clean"))
    assert (round(recall, 5), round(blocked["clean"], 5)) == (0.78358, 0.15111)


@given(size=st.integers(1, 120), seed=seeds, run_seed=seeds)
@example(size=120, seed=2**62 - 1, run_seed=2**62 - 1)
@example(size=1, seed=0, run_seed=0)
def test_any_seed_equals_the_plain_loop(size, seed, run_seed):
    assert_exact(make_pool(size, seed), seed, run_seed)


def test_exact_where_stream_starts_pass_32_bits():
    pool = make_pool(1_000_010)
    assert_exact(pool.iloc[np.r_[694_900:695_100, 999_990:1_000_010]], SEED, SEED)


@given(st.lists(st.integers(0, 10_000_000), max_size=20))
def test_trace_ids_of_mixed_lengths(numbers):
    assert trace_id(numbers).tolist() == [plain.fnv1a(number) for number in numbers]


def test_choose_needs_the_total_to_exceed_the_draw_and_falls_back_on_the_last():
    assert choose([0.25, 0.25, 0.25], np.array([0.0, 0.25, 0.99])).tolist() == [0, 1, 2]


def test_columns():
    assert list(POOL) == ["no", "record_class", "harmful", "source", *FLAGS, "text", "length"]


def test_a_score_on_the_threshold_is_blocked():
    score = model_score(POOL)[0]
    assert model_filter(POOL, score)[0]
    assert not model_filter(POOL, np.nextafter(score, 1))[0]


def test_filters_on_unusual_but_sound_input():
    assert rule_filter(POOL, "excessive_length").equals(POOL["excessive_length"])
    assert not rule_filter(POOL, []).any()
    assert model_filter(POOL.iloc[:0], 0.5).empty
    assert model_score(POOL.astype({"source": str})).equals(model_score(POOL))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make_pool(0), "size must be from 1 to 10,000,000, not 0"),
        (lambda: make_pool(10_000_001), "size must be from 1 to 10,000,000"),
        (lambda: make_pool(2.5), "size must be a whole number"),
        (lambda: make_pool(True), "size must be a whole number"),
        (lambda: make_pool(seed=-1), "seed must be from 0"),
        (lambda: make_pool(seed=2**62), "seed must be from 0"),
        (lambda: model_score(POOL, run_seed="7"), "run_seed must be a whole number"),
        (lambda: model_filter(POOL, float("nan")), "threshold must be a number"),
        (lambda: model_filter(POOL, "0.5"), "threshold must be a number"),
        (lambda: rule_filter(POOL, ["harmful"]), "unknown rule 'harmful'.*instruction_mode"),
        (lambda: model_score(POOL.assign(source="email")), "unknown source 'email'"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
