"""Exercises for lesson 4."""

from lessonkit import metrics
from lessonkit.course.exercises import Choice, Number


def interval(count, total):
    return "{:.2f} to {:.2f}".format(*metrics.wilson(count, total))


questions = 16
before, after = 0.875 * questions, 0.75 * questions
how_many_questions = Number(
    answer=before - after,
    within=0.01,
    mistakes={
        "That is the fall in the score. How many questions make it up?": 0.875 - 0.75,
        "That is the fall in percentage points. Count questions.": 100 * (0.875 - 0.75),
        "That is all its wrong answers, and some were wrong before.": questions - after,
    },
    hints=["Turn each score back into a count of right answers."],
    reasoning=f"It went from {before:.0f} right to {after:.0f}: {before - after:.0f} questions. "
    f"The intervals are {interval(before, questions)} and {interval(after, questions)}. "
    "That is a reason to read those two answers, but not yet a trend.",
)

four_times = Choice(
    answer="a",
    mistakes={
        "The number of records sits under a square root in the standard error.": "b",
        "Coverage is fixed by the method. Records buy a narrower interval.": "c",
    },
    hints=["Watch both columns of the explorer's table as you move the first slider."],
    reasoning="It is (a). Width goes with one over the square root of the records, so each halving "
    "costs four times as many. Coverage stays near its promise at any size.",
)

reworded = Choice(
    answer="c",
    mistakes={
        "A bootstrap of the rows would make the same mistake.": "a",
        "Recall needs only harmful records.": "b",
    },
    hints=["How many unrelated attacks were tested?"],
    reasoning=f"It is (c). If each attack's rewordings all fare alike, the evidence is {18} of "
    f"{20}, which gives {interval(18, 20)}. Pass `groups` to find out how near that it is.",
)
