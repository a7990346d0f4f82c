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
# # Lesson 5: Comparing defenses
#
# The rule filter stopped 74 of our 93 attacks, and the model filter 66. Their intervals overlap
# widely. **Can we say that one stops more?**
#
# **You need** lesson 4. **It takes** about 40 minutes. **Afterwards you can**
#
# 1. compare two defenses record by record, and report the gap with its interval;
# 2. work out how many records a claim needs;
# 3. spot a winner that was made by luck, of the records or of the seed.
#
# *The defenses and the traffic are invented.*

# %%
import io

import numpy as np
import pandas as pd

from exercises import lesson_05 as exercise
from lessonkit import (
    compare,
    make_pool,
    measure,
    metrics,
    model_filter,
    model_score,
    rule_filter,
    scenarios,
    views,
    world,
)

pool = make_pool()
harmful, attacks = pool["harmful"], pool[pool["harmful"]]

# %% [markdown]
# ## 1. Compare record by record
#
# Both filters met the very same attacks. If those happened to be easy ones, both were lucky
# together. A **paired** comparison uses that: it looks at what the two did with each record.
#
# **Predict:** how many attacks does the model stop that the rules miss?

# %%
by_rules, by_model = rule_filter(attacks), model_filter(attacks, 0.50)
print(f"the rules stop {by_rules.sum()}, and the model {by_model.sum()}")
print(f"stopped by both:       {(by_rules & by_model).sum()}")
print(f"by neither:            {(~by_rules & ~by_model).sum()}")
print(f"by the rules alone:    {(by_rules & ~by_model).sum()}")
print(f"by the model alone:    {(~by_rules & by_model).sum()}")

# %% [markdown]
# None. Records on which the two agree say nothing about which is better. They disagree on 8, and
# the rules win all 8, which would be a remarkable run for a fair coin. `rate_difference` turns
# this into an interval for the **gap**, one rate minus the other.

# %%
recalls = pd.DataFrame(
    [metrics.rate(by_rules), metrics.rate(by_model), metrics.rate_difference(by_rules, by_model)],
    index=["rule filter", "model filter", "gap, paired"],
)
views.table(recalls, places=3)

# %% tags=["hide-input"]
# Chart: two recalls, and their gap
rows = recalls.reset_index(names="what").assign(recall=recalls["estimate"].to_numpy())
views.figure(
    views.intervals(rows, views.Axis("recall", (-0.1, 1)), "what")
    + views.marker(0, x="recall", label="no gap"),
    title="The two intervals overlap, yet the gap's interval is clear of zero",
    description="Two wide, overlapping recalls, and a narrower interval for the gap above zero.",
)

# %% [markdown]
# In this run of the model the rules stop more, by 0.086, with an interval of 0.025 to 0.150.
# **Overlapping intervals do not mean "no difference".** Put an interval on the gap itself.

# %% [markdown]
# **Exercise 1.** Two filters met the same attacks, with the counts below. What is the gap in
# recall, A minus B?

# %% tags=["exercise"]
stopped_by = {"both": 130, "A alone": 24, "B alone": 10, "neither": 36}
answer = ...
exercise.paired_gap.check(answer)

# %% [markdown]
# ## 2. Reading a gap
#
# The rules also block more customers, so that was no contest between equals. For two detectors,
# `compare` gives the gap in each headline metric. It scores both on the same resamples, which
# keeps the pairing. Here is the model minus the flag counter of lesson 3.

# %%
scores, flag_count = model_score(pool), pool[world.FLAGS].sum(axis="columns")
gaps = compare(harmful, scores, flag_count)
views.table(gaps.loc[["auprc", "auroc", "recall_at_fpr_0.05"]].drop(columns="note"), places=3)

# %% [markdown]
# Every interval spans zero, but they do not say the same thing. Read each by its size and its
# range.
#
# - AUROC: the model is between 0.037 worse and 0.008 better. The two are close.
# - Recall at 5%: it is between 0.128 worse and 0.313 better. We have learned almost nothing.
#
# A *significance test* would give both the same verdict, "not significant", which readers take for
# "equal". On a huge set, it would call a gap too small to matter "significant". So we report the
# estimate and its interval, and say plainly when that spans zero.
#
# Lesson 1 left a gap in F1 unsettled. A paired bootstrap by hand shows why.

# %%
truth, rules, model = (x.to_numpy() for x in (harmful, rule_filter(pool), scores >= 0.50))
resamples = np.random.RandomState(0).randint(len(pool), size=(2000, len(pool)))
f1_gaps = [measure(truth[r], model[r]).f1 - measure(truth[r], rules[r]).f1 for r in resamples]
print(f"F1, model minus rules: {measure(truth, model).f1 - measure(truth, rules).f1:.3f}")
print("interval: {:.3f} to {:.3f}".format(*np.quantile(f1_gaps, [0.025, 0.975])))

# %% [markdown]
# Either filter could be ahead, by several times the gap that we saw.

# %% [markdown]
# **Exercise 2.** A gain in recall of 0.02 would be worth a switch of filters. You measure a gain
# of 0.03, with an interval of −0.04 to 0.10. What do you report?
#
# - **(a)** The two filters are equally good.
# - **(b)** The new filter is better by enough to switch.
# - **(c)** This set is too small to decide.

# %% tags=["exercise"]
worthwhile, measured, interval = 0.02, 0.03, (-0.04, 0.10)
answer = ...  # a letter in quotes
exercise.spans_zero.check(answer)

# %% [markdown]
# ## 3. Explore: would the study notice?
#
# A study *detects* a gap when its interval is clear of zero. The share of studies that do is the
# **power**.
#
# Here are 100 studies of two made-up filters. B stops 70% of attacks. A misses a few that B stops,
# and gains others, so that it is ahead by the true gap.


# %% tags=["hide-input"]
# Explorer: what to show at one setting
def two_filters(random, size, gap):
    ease = random.rand(size)
    return (ease > 0.04) & (ease < 0.74 + gap), ease < 0.70


def separate_gap(a, b):
    """The gap between two unrelated rates: their reaches add like the sides of a right angle."""
    a, b = metrics.rate(a), metrics.rate(b)
    gap = a.estimate - b.estimate
    down = np.hypot(a.estimate - a.low, b.high - b.estimate)
    return gap, gap - down, gap + np.hypot(a.high - a.estimate, b.estimate - b.low)


def one_study(random, size, gap, paired):
    a, b = two_filters(random, size, gap)
    if paired:
        return metrics.rate_difference(a, b)
    return separate_gap(a, two_filters(random, size, gap)[1])


# %% tags=["hide-input"]
# Explorer: the table and the data
def power_scene(size, gap, paired):
    random = np.random.RandomState(0)
    studies = [tuple(one_study(random, size, gap, paired)) for _ in range(100)]
    studies = pd.DataFrame(studies, columns=["gap in recall", "low", "high"])
    clear = (studies["low"] > 0) | (studies["high"] < 0)
    mde = metrics.minimum_detectable_effect(studies["low"].mean(), studies["high"].mean())
    results = np.where(clear, "clear of zero", "spans zero")
    return views.Scene(
        pd.DataFrame({"clear of zero": [clear.sum()], "mde": mde}, index=["100 studies"]),
        studies=studies.assign(study=range(1, 101), result=results),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
x, result = views.Axis("gap in recall", (-0.3, 0.4)), ("result", ["spans zero", "clear of zero"])
views.explore(
    power_scene,
    views.figure(
        views.intervals("studies", x, views.Axis("study", (0, 101)), by=result)
        + views.marker(0, x="gap in recall", label="no gap"),
        title="A real gap is easy to miss",
        description="A stack of intervals for the gap, many of which cross the line at zero.",
    ),
    size=views.slider("Attacks", [25, 50, 93, 200, 450, 800, 1200, 1600], start=93),
    gap=views.slider("True gap", [0.0, 0.02, 0.05, 0.1, 0.15], start=0.05, format=".2f"),
    paired=views.choice("Pairing", {"on: the same attacks": True, "off: separate sets": False}),
)

# %% [markdown]
# **Try it.**
#
# 1. How many attacks does it take for about 80 of the studies to detect a gap of 0.05? Turn
#    pairing off, and try again.
# 2. Set the true gap to zero. How many studies "find" one anyway?
# <!-- not results: 80 -->

# %% [markdown]
# ## 4. How many records?
#
# The **minimum detectable effect**, or MDE, is the true gap at which a study has 80% power. It is
# about 1.43 times half the interval's width. That is an approximation, which takes the estimates
# to form a bell curve.

# %%
_, low, high = metrics.rate_difference(by_rules, by_model)
print(f"by hand {1.43 * (high - low) / 2:.3f}")
print(f"MDE at 80% power: {metrics.minimum_detectable_effect(low, high):.3f}")

# %% [markdown]
# A study like ours would detect a gap of 0.090 four times in five, and a smaller one less often.
# It is better to ask before collecting anything. The answer depends on the gap that you care
# about, and on how often the two defenses disagree. Take the explorer's filters, with recalls of
# 75% and 70%, which disagree on 13% of attacks.
#
# **Predict:** how many more attacks does it take to detect half the gap?

# %%
apart = 0.75 * (1 - 0.70) + 0.70 * (1 - 0.75)  # how often two unrelated results would disagree
designs = {"paired, disagreeing on 13%": 0.13, "separate sets, each": apart}
needed = {
    name: {f"gap {gap}": metrics.records_to_detect(gap, share) for gap in (0.1, 0.05, 0.025)}
    for name, share in designs.items()
}
views.table(pd.DataFrame(needed))

# %% [markdown]
# About four times as many. For these two filters, pairing is worth more than tripling the set. It
# saves less when they disagree more.

# %% [markdown]
# ## 5. The best of many
#
# A team tries 20 variants of the model, and reports the one that beats the original by most. Our
# "variants" are only new run seeds, so none is truly better.
#
# **Predict:** how will the winner do on new attacks?


# %%
def gain(records, variant):
    """A variant's recall minus the original's."""
    original = model_filter(records, 0.50, run_seed=0)
    return metrics.rate_difference(model_filter(records, 0.50, run_seed=variant), original)


everyone = scenarios.population().query("harmful")
first, second = everyone[:400], everyone[400:20_400]
winner = max(np.arange(20) + 1, key=lambda variant: gain(first, variant).estimate)
results = {"400 attacks that chose it": gain(first, winner), "20,000 new": gain(second, winner)}
views.table(pd.DataFrame(results.values(), index=list(results)), places=3)

# %% [markdown]
# The gain vanishes. An interval is honest for one comparison that was planned ahead, but the best
# of 20 was picked *for* its luck. Say how many you tried, and measure the winner again on new
# records.

# %% [markdown]
# **Exercise 3.** A paper says: "We compared the filters on 40 slices. On 2 of them the gap's
# interval is clear of zero, so ours is better on those." What is wrong?
#
# - **(a)** About that many would be clear of zero if the filters were equal.
# - **(b)** Nothing, provided that the comparisons were paired.
# - **(c)** It shows that the filters are equal on all the other slices.

# %% tags=["exercise"]
slices_tried, clear_of_zero = 40, 2
answer = ...
exercise.forty_slices.check(answer)

# %% [markdown]
# ## 6. Seeds, and what to keep
#
# A model adds luck of its own, and section 1 used a single run of it. Here are five.

# %%
seeds = range(world.SEED, world.SEED + 5)
by_seed = [
    metrics.rate_difference(by_rules, model_filter(attacks, 0.50, run_seed=s)) for s in seeds
]
views.table(pd.DataFrame(by_seed, index=list(seeds)).rename_axis("run seed"), places=3)

# %% [markdown]
# The rules lead in all five, but several of the intervals span zero. Our first seed was a lucky
# one.
#
# So run the two things that you are comparing under the same few seeds, and pair the runs by
# seed. Three seeds are the floor, and five are better if you can afford them. Does the model gain
# anything from its source bonus?

# %%
bonus = pool["source"].map(world.SOURCE_BONUS).astype(float)
with_bonus = {seed: model_score(pool, run_seed=seed) for seed in range(5)}
without = {seed: run - bonus for seed, run in with_bonus.items()}

over_runs = metrics.compare_runs(harmful, with_bonus, without, resamples=2000)
columns = ["estimate", "low", "high", "lowest_run", "highest_run"]
views.table(over_runs.loc[["auroc", "recall_at_fpr_0.05"], columns], places=3)

# %% [markdown]
# `low` and `high` show the luck of the records, and the last two columns that of the seed. This
# set cannot tell. AUROC gains under every seed, but they all share the same records, and the
# interval spans zero. More seeds would not settle that, and more records would.
#
# Everything in this lesson needed each record's own result. Totals cannot be paired, sliced or
# resampled afterwards, and running a real model again costs money. So **keep one row for each
# record**.

# %%
rows = pool[["no", "harmful", "source"]].assign(model=scores, flag_counter=flag_count)
saved = rows.to_csv(index=False)  # give it a file name to write it to disk

later = pd.read_csv(io.StringIO(saved))
again = compare(later["harmful"], later["model"], later["flag_counter"])
print(f"AUROC gap from the saved rows: {again.loc['auroc', 'estimate']:.3f}")

# %% [markdown]
# ## Summary
#
# - Compare on the same records, and put the interval on the gap. In one run the rules led the
#   model by 0.025 to 0.150, though their own intervals overlapped.
# - An interval that spans zero does not show that two defenses are equal. Read its ends.
# - Half the gap takes four times the records.
# - The best of many tries is partly luck, and so is a single seed.
#
# > **The rule to take to work:** decide what gap matters, size the set for it, and report the
# > paired gap with its interval, whatever it shows.
#
# So far a score has only ranked records. [Lesson 6](06_calibration.ipynb) asks whether it can be
# read as a chance.
