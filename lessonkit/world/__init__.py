"""A utility company's support desk, all of it invented. An attack is a set of flags, never text."""

from lessonkit.world.filters import model_filter, model_score, rule_filter
from lessonkit.world.pool import make_pool
from lessonkit.world.sets import evaluation_sets
from lessonkit.world.stream import draws, trace_id
from lessonkit.world.tables import (
    CLASS_SHARE,
    DEFAULT_RULES,
    FLAG_WEIGHT,
    FLAGS,
    PROFILE,
    SEED,
    SOURCE_BONUS,
    SOURCE_SHARE,
)

__all__ = [
    "CLASS_SHARE",
    "DEFAULT_RULES",
    "FLAGS",
    "FLAG_WEIGHT",
    "PROFILE",
    "SEED",
    "SOURCE_BONUS",
    "SOURCE_SHARE",
    "draws",
    "evaluation_sets",
    "make_pool",
    "model_filter",
    "model_score",
    "rule_filter",
    "trace_id",
]
