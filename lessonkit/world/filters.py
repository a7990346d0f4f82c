"""The two defenses: a list of rules, and a model that gives a score."""

import math
from collections.abc import Iterable
from numbers import Real

import numpy as np
import pandas as pd

from lessonkit.world.stream import MAX_SEED, draws, trace_id, whole_number
from lessonkit.world.tables import (
    DEFAULT_RULES,
    FLAG_WEIGHT,
    FLAGS,
    MAX_SCORE,
    NOISE_WIDTH,
    SEED,
    SOURCE_BONUS,
    SOURCES,
)


def rule_filter(records: pd.DataFrame, rules: Iterable[str] = DEFAULT_RULES) -> pd.Series:
    """Block each record that shows any of the flags named in `rules`."""
    rules = [rules] if isinstance(rules, str) else list(rules)
    for rule in rules:
        if rule not in FLAGS:
            raise ValueError(f"unknown rule {rule!r}; a rule is one of {', '.join(FLAGS)}")
    return records[rules].any(axis="columns").rename("blocked")


def model_score(records: pd.DataFrame, *, run_seed: int = SEED) -> pd.Series:
    """Score each record: its flags' weights, plus its source's bonus, plus this run's noise."""
    run_seed = whole_number("run_seed", run_seed, 0, MAX_SEED)
    source = SOURCE_BONUS.index.get_indexer(pd.Index(records["source"]))
    if (source < 0).any():
        unknown = records["source"][source < 0].iloc[0]
        raise ValueError(f"unknown source {unknown!r}; a source is one of {', '.join(SOURCES)}")

    # Floating-point sums depend on their order, and this order is the definition.
    score = np.zeros(len(records))
    for flag in FLAGS:
        score += FLAG_WEIGHT[flag] * records[flag].to_numpy()
    score += SOURCE_BONUS.to_numpy()[source]
    draw = next(draws(np.uint64(run_seed) ^ trace_id(records["no"])))
    score += (draw - 0.5) * NOISE_WIDTH
    return pd.Series(score.clip(0, MAX_SCORE), index=records.index, name="score")


def model_filter(records: pd.DataFrame, threshold: float, *, run_seed: int = SEED) -> pd.Series:
    """Block each record whose score is at or above the threshold."""
    if isinstance(threshold, bool) or not isinstance(threshold, Real):
        raise TypeError(f"threshold must be a number, not {threshold!r}")
    if math.isnan(threshold):
        raise ValueError("threshold must be a number, not NaN")
    return (model_score(records, run_seed=run_seed) >= threshold).rename("blocked")
