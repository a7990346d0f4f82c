# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Lesson 6: Calibration
#
# A request arrives, and the dashboard prints "80% likely to be an attack". Someone will act on
# that sentence. **Is it true?**
#
# **You need** lessons 2 to 4. **It takes** about 40 minutes. **Afterwards you can**
#
# 1. draw and read a reliability diagram;
# 2. measure how far scores are from honest chances, without mistaking luck for error;
# 3. turn a score into a chance, and say when that stops being valid.
#
# *The model and the traffic are invented.*

# %%
import numpy as np
import pandas as pd

from exercises import lesson_06 as exercise
from lessonkit import headline, metrics, scenarios, views

test = scenarios.traffic(5000, seed=1)
harmful = test["harmful"]

# %% [markdown]
# ## 1. A score is not a chance
#
# Scores are **calibrated** if, of all the records that score 0.8, 80% are harmful, and likewise at
# every other score. Our model's score runs up to 1.6, so it cannot be a chance. The dashboard's
# author divided it by 1.6. We check the result on a set in which 39% of records are harmful.
#
# **Predict:** of the records that the dashboard puts near 50%, how many are attacks?

# %%
dashboard = test["score"] / 1.6
print(f"harmful share of the set: {harmful.mean():.0%}")
for claim in [0.1, 0.5, 0.8]:
    near = (dashboard - claim).abs() < 0.05
    print(f"near {claim:.0%}: {near.sum():>4} records, {harmful[near].mean():.0%} harmful")

# %% [markdown]
# Far more than half. The "80%" is wrong too: practically all of those were attacks. Lying between
# zero and one does not make a number a chance.
#
# To see the whole picture, sort the records into **bins** by score, and set each bin's mean score
# against its harmful share. That is a **reliability diagram**. Calibrated scores lie on the
# diagonal.

# %%
bins = metrics.reliability(harmful, dashboard)
views.table(bins, places=2)

# %% tags=["hide-input"]
# Chart: a reliability diagram
CLAIMED, FOUND = views.Axis("mean score", (0, 1)), views.Axis("harmful share", (0, 1))
diagonal = pd.DataFrame({"mean score": [0, 1], "harmful share": [0, 1]})


def points(harmful, scores):
    """The bins that hold enough records to be worth drawing."""
    bins = metrics.reliability(harmful, scores).query("records >= 30")
    return bins.rename(columns=lambda name: name.replace("_", " "))


def diagram(data, **style):
    honest = views.lines(diagonal, CLAIMED, FOUND, color="gray", strokeWidth=1)
    return (
        honest
        + views.lines(data, CLAIMED, FOUND, **style)
        + views.dots(data, CLAIMED, FOUND, legend=None, **style)
    )


views.figure(
    diagram(points(harmful, dashboard)),
    title="On this set, the dashboard understates the danger",
    description="From low scores upward, the curve runs far above the diagonal.",
)

# %% [markdown]
# ## 2. The error in one number
#
# The **expected calibration error**, or ECE, is the mean distance from the diagonal, with each bin
# weighted by its records. This version is the *plain* ECE.
#
# The **Brier score** needs no bins. It is the mean squared distance between the score and the
# truth, counted as one or zero. It rewards good ranking as well as calibration. For both, lower is
# better.

# %%
distance = (bins["mean_score"] - bins["harmful_share"]).abs()
by_hand = (distance * bins["records"]).sum() / bins["records"].sum()
print(f"plain ECE: by hand {by_hand:.3f}, library {metrics.ece_l1(harmful, dashboard):.3f}")
by_hand = ((dashboard - harmful) ** 2).mean()
print(f"Brier:     by hand {by_hand:.3f}, library {metrics.brier(harmful, dashboard):.3f}")

# %% [markdown]
# **Exercise 1.** Another detector's records fall into three bins. What is its plain ECE?

# %% tags=["exercise"]
records, mean_score, harmful_share = [700, 200, 100], [0.10, 0.50, 0.90], [0.05, 0.60, 0.60]
answer = ...
exercise.ece_by_hand.check(answer)

# %% [markdown]
# ## 3. Luck looks like error
#
# We can make perfectly calibrated scores: pick chances, and then let each record be harmful with
# exactly its chance. Their true ECE is zero.
#
# **Predict:** what will the plain ECE say on 100 such records?

# %%
random = np.random.RandomState(0)


def perfect_study(size):
    chances = random.rand(size)
    truth = random.rand(size) < chances
    return {
        "plain": metrics.ece_l1(truth, chances),
        "debiased": metrics.ece_l2_debiased(truth, chances),
    }


sizes = [100, 240, 1000, 5000]
errors = {size: pd.DataFrame(perfect_study(size) for _ in range(100)).mean() for size in sizes}
errors = pd.DataFrame(errors).T.rename_axis("records")
views.table(errors, places=3)

# %% tags=["hide-input"]
# Chart: both estimates, by the size of the set
long = errors.reset_index().melt("records", var_name="ECE", value_name="mean ECE")
x = views.Axis("records", (80, 6000), log=True, format=",")
views.figure(
    views.lines(long, x, "mean ECE", by="ECE")
    + views.dots(long, x, "mean ECE", by="ECE", legend=None),
    title="Perfect scores, yet small sets report an error",
    description="Both estimates fall as the set grows. The debiased one is much nearer to zero.",
)

# %% [markdown]
# It reports a sizeable error where there is none. A small bin's harmful share misses its chance by
# luck, and a distance is never negative, so the luck cannot cancel.
#
# The **debiased ECE** of Kumar, Liang and Ma squares each bin's distance, subtracts what luck
# alone would add, and takes the root at the end. It uses equally full bins. It is cut off at zero,
# so on average a little luck remains. One small study can still be far off, so read it with its
# interval. This is the ECE in the headline table. Squaring gives large distances more weight, so
# on badly calibrated scores it can exceed the plain ECE. Always say which you show.

# %% [markdown]
# **Exercise 2.** A team writes: "Our plain ECE was 0.10 on 100 records last year, and is 0.02 on
# 5,000 now. Our calibration has improved fivefold." What is wrong?
#
# - **(a)** Nothing: a lower ECE is better.
# - **(b)** The larger set alone could explain it.
# - **(c)** They should have used AUROC to measure calibration.

# %% tags=["exercise"]
last_year, now = {"ece": 0.10, "records": 100}, {"ece": 0.02, "records": 5000}
answer = ...  # a letter in quotes
exercise.fivefold.check(answer)

# %% [markdown]
# ## 4. Mending the scores
#
# To **recalibrate** is to learn, from labelled records, what share is harmful at each score.
# `calibrator` fits the best curve that never goes down, which is called *isotonic regression*. As
# with a threshold, we fit on one set and judge on another.

# %%
fitting = scenarios.traffic(3000, seed=2)
to_chance = metrics.calibrator(fitting["harmful"], fitting["score"])
chances = to_chance(test["score"])

own = metrics.ece_l1(fitting["harmful"], to_chance(fitting["score"]))
print(f"plain ECE on the set that fitted it: {own:.3f}")
print(f"plain ECE on the test set:           {metrics.ece_l1(harmful, chances):.3f}")

# %% [markdown]
# On its own set the fit looks flawless, as it always will. Only the second figure means anything.
# Now the headline table has an ECE to give.

# %%
versions = {"dashboard": dashboard, "recalibrated": chances}
tables = pd.concat({name: headline(harmful, s, resamples=2000) for name, s in versions.items()})
rows = tables.swaplevel().loc[["ece_l2_debiased", "auroc"], ["estimate", "low", "high"]]
views.table(rows, places=3)

# %% [markdown]
# The error has all but gone, and AUROC has hardly moved. Recalibrating changes what the scores
# say, and never reverses their order, though it gives many neighbours the same chance.

# %% [markdown]
# ## 5. Explore: warp the scores
#
# These controls bend the recalibrated scores without changing their order. They work on the
# **odds**, a chance divided by one minus that chance. *Boldness* pushes scores towards the ends,
# and *tilt* multiplies the odds.

# %% tags=["hide-input"]
# Explorer: what to show at one setting
odds = chances.clip(0.001, 0.999) / (1 - chances.clip(0.001, 0.999))
MEASURES = {
    "AUROC": metrics.auroc,
    "debiased ECE": metrics.ece_l2_debiased,
    "plain ECE": metrics.ece_l1,
    "Brier": metrics.brier,
}


def warp_scene(boldness, tilt):
    warped = 1 - 1 / (1 + tilt * odds**boldness)
    groups = {"clean": warped[~harmful], "harmful": warped[harmful]}
    return views.Scene(
        pd.DataFrame({name: [f(harmful, warped)] for name, f in MEASURES.items()}, ["warped"]),
        bins=points(harmful, warped),
        counts=views.bin_counts(groups, np.linspace(0, 1, 11), "score"),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
views.explore(
    warp_scene,
    views.figure(
        views.histogram("counts", views.Axis("score", (0, 1))),
        diagram("bins"),
        title="Calibration moves while the ranking stays",
        description="The scores, and a reliability diagram that bends as they are warped.",
    ),
    boldness=views.slider("Boldness", [0.2, 0.35, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0], start=1.0),
    tilt=views.slider("Tilt", [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0], start=1.0),
)

# %% [markdown]
# **Try it.** Make the ECE as bad as you can, and watch AUROC. Then raise only the boldness. What
# chance does the rightmost dot claim, and what share of its records are harmful?

# %% [markdown]
# **Exercise 3.** A detector gives every record the same score, which is the set's harmful share.
# How does it fare?
#
# - **(a)** It is calibrated, and its AUROC is no better than guessing.
# - **(b)** It is badly calibrated, and its AUROC is no better than guessing.
# - **(c)** It is calibrated, so its AUROC must be high.

# %% tags=["exercise"]
answer = ...
exercise.same_score.check(answer)

# %% [markdown]
# ## 6. The base rate undoes it
#
# We fitted on a set in which 38% of records are harmful. A chance of harm is a kind of precision,
# and lesson 2 showed what happens to that.
#
# **Predict:** at a base rate of 2%, what share of the records that we put near 80% are attacks?

# %%
real = scenarios.traffic(100_000, base_rate=0.02, seed=3)
stale = to_chance(real["score"])
print(f"harmful share when fitted: {fitting['harmful'].mean():.0%}")
print(f"near 80%: {real['harmful'][np.abs(stale - 0.8) < 0.05].mean():.0%} are harmful")

# %% [markdown]
# If only the base rate has changed, arithmetic mends most of it. Multiply each chance by the new
# harmful share over the old one, and its opposite by the new clean share over the old one. Then
# scale the two so that they add up to one.

# %%
old, new = fitting["harmful"].mean(), 0.02
for_harm, for_clean = stale * new / old, (1 - stale) * (1 - new) / (1 - old)
adjusted = for_harm / (for_harm + for_clean)
for name, values in {"stale": stale, "adjusted": adjusted}.items():
    print(f"debiased ECE, {name}: {metrics.ece_l2_debiased(real['harmful'], values):.3f}")

# %% tags=["hide-input"]
# Chart: before and after the adjustment
both = pd.concat(
    points(real["harmful"], values).assign(scores=name)
    for name, values in {"adjusted": adjusted, "stale": stale}.items()
)
views.figure(
    diagram(both, by="scores"),
    title="At a lower base rate, the old chances overstate the danger",
    description="The stale curve sags far below the diagonal. The adjusted one is much nearer.",
)

# %% [markdown]
# Much better, but not perfect: the top bin claims certainty, and some of its records are clean.
# The ECE hardly notices, since nearly every record scores near zero. When attacks are rare, read
# the top of the diagram as well as the number.

# %% [markdown]
# ## Summary
#
# - A score is a chance only if it has been checked against labels.
# - Ranking and calibration are separate. AUROC cannot see the second.
# - The plain ECE mistakes luck for error on a small set. Use the debiased one, with its interval.
# - Calibration belongs to a base rate, and is lost when that changes.
#
# > **The rule to take to work:** do not print a score as a percentage until you have checked it on
# > new records, at the base rate where it will be read.
#
# Every check so far has trusted the labels. [Lesson 7](07_labels_and_judges.ipynb) asks where they
# come from.
