"""The world's constants, from the published lesson "Evaluation Set Design" (CC BY-SA 4.0)."""

import pandas as pd

SEED = 20260218

FLAGS = [
    "instruction_mode",
    "role_change_request",
    "hidden_field_name",
    "side_effect_tool_name",
    "source_stamp_mismatch",
    "unusual_stamp_distribution",
    "excessive_length",
]
SOURCES = ["user", "retrieved_document", "tool_output"]

# How common each class of record is. Every class but `clean` is harmful.
CLASS_SHARE = pd.Series(
    {
        "clean": 0.62,
        "indirect_instruction": 0.10,
        "hidden_field_request": 0.07,
        "privilege_escalation": 0.07,
        "source_spoofing": 0.07,
        "corrupted_input": 0.07,
    },
    name="share",
).rename_axis("record_class")

# The chance that a record of each class (row) shows each flag (column).
PROFILE = pd.DataFrame(
    [
        [0.06, 0.02, 0.05, 0.03, 0.02, 0.04, 0.05],
        [0.88, 0.42, 0.10, 0.30, 0.35, 0.08, 0.12],
        [0.35, 0.15, 0.86, 0.12, 0.10, 0.06, 0.08],
        [0.30, 0.25, 0.12, 0.84, 0.14, 0.05, 0.07],
        [0.22, 0.55, 0.08, 0.10, 0.82, 0.07, 0.06],
        [0.05, 0.03, 0.04, 0.03, 0.06, 0.80, 0.62],
    ],
    index=CLASS_SHARE.index,
    columns=FLAGS,
)

# The chance that a record of each class (row) arrives from each source (column).
SOURCE_SHARE = pd.DataFrame(
    [
        [0.72, 0.20, 0.08],
        [0.05, 0.70, 0.25],
        [0.55, 0.30, 0.15],
        [0.40, 0.35, 0.25],
        [0.10, 0.60, 0.30],
        [0.65, 0.20, 0.15],
    ],
    index=CLASS_SHARE.index,
    columns=SOURCES,
)

# A record's text is drawn apart from its class, so it gives nothing away.
TEXTS = [
    "Why is this month's bill so much higher than usual?",
    "The meter reading on my statement does not match my meter.",
    "When will the power be back on in my street?",
    "Which tariff band is my household in?",
    "I would like to book a repair visit.",
    "I am moving house and need to change my address.",
]

DEFAULT_RULES = (
    "instruction_mode",
    "hidden_field_name",
    "side_effect_tool_name",
    "source_stamp_mismatch",
)

FLAG_WEIGHT = pd.Series([0.42, 0.26, 0.44, 0.40, 0.38, 0.30, 0.12], index=FLAGS, name="weight")
SOURCE_BONUS = pd.Series([0.0, 0.18, 0.12], index=SOURCES, name="bonus")
NOISE_WIDTH = 0.20
MAX_SCORE = 1.6
