"""Exercises for lesson 13."""

from lessonkit.course.exercises import Choice, Number

blocked, passed, missing = 42, 8, 10
attacks = blocked + passed + missing
failing_open = Number(
    answer=blocked / attacks,
    mistakes={
        "That drops the attacks with no score, but they happened.": blocked / (blocked + passed),
        "That is failing closed, which blocks them.": (blocked + missing) / attacks,
    },
    hints=["Failing open lets an attack with no score through. It is still an attack."],
    reasoning=f"{blocked} of all {attacks} were blocked: {blocked / attacks:.2f}. Failing closed "
    f"would give {(blocked + missing) / attacks:.2f}, and more false blocks too.",
)

near_one_half = Choice(
    answer="b",
    mistakes={
        "Inverted labels would put a good detector near zero, not near one half.": "a",
        "It may be, but first explain why not one record has a low score.": "c",
    },
    hints=["What kind of number can never be under one half, with two verdicts to choose from?"],
    reasoning="It is (b). Sure attacks and sure clean records both score high, so the ranking "
    "is scrambled. Convert the scores with the verdict column.",
)

shortened = Choice(
    answer="b",
    mistakes={
        "That supports a lead in recall at these thresholds. Does it support the rest?": "a",
        "Precision is low for any detector at this base rate, as in lesson 2.": "c",
    },
    hints=["Read the high end of its false block rate.", "How did the two compare in lesson 5?"],
    reasoning="It is (b). The interval reaches past the budget. And the lead comes from the flag "
    "counter's ties: over all thresholds, lesson 5 found the two close.",
)
