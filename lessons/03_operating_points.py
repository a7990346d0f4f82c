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
# # Lesson 3: Operating points
#
# Out of the box, one product stops 97% of our attacks and another stops 56%. **Is the first one
# better, and where should we set either of them?**
#
# **You need** lessons 1 and 2. **It takes** about 45 minutes. **Afterwards you can**
#
# 1. read a ROC curve and a PR curve, and say what their areas hide;
# 2. quote recall at a fixed false block rate, and know when a set is too small for that;
# 3. choose a threshold from costs or from a scenario.
#
# *The products and the traffic are invented.*

# %%
import numpy as np
import pandas as pd

from exercises import lesson_03 as exercise
from lessonkit import make_pool, measure, metrics, model_score, rule_filter, scenarios, views, world

pool = make_pool()
harmful, scores = pool["harmful"], model_score(pool)

# %% [markdown]
# ## 1. Factory settings
#
# A **detector** gives each record a score. It becomes a defense when someone picks a threshold.
# That threshold, with the recall and false block rate that it gives, is an **operating point**.
#
# One of our products is the model of lesson 1, shipped at a threshold of 0.70. The other just
# counts a record's flags, and is shipped to block at 1.
#
# **Predict:** what happens to the gap in recall if we change the thresholds?

# %%
flag_count = pool[world.FLAGS].sum(axis="columns")
settings = {
    "flag counter at 1 (factory)": flag_count >= 1,
    "model at 0.70 (factory)": scores >= 0.70,
    "flag counter at 3": flag_count >= 3,
    "model at 0.20": scores >= 0.20,
}
views.table(views.measurements({name: measure(harmful, b) for name, b in settings.items()}))

# %% [markdown]
# It reverses. Factory settings tell us how cautious two vendors are. To compare the detectors
# themselves, we have to look at every threshold.

# %% [markdown]
# ## 2. Every threshold at once
#
# Lower the threshold past one record at a time, and measure as you go. `metrics.curve` does that.
# Here are a few of its rows.

# %%
points = metrics.curve(harmful, scores).rename(columns={"false_block_rate": "false block rate"})
views.table(points.iloc[10:161:30].set_index("tp"), places=3)

# %% [markdown]
# Recall against the false block rate is the **ROC curve**. Precision against recall is the **PR
# curve**. A perfect detector would reach the top left corner of the first, and the top right of
# the second.

# %% tags=["hide-input"]
# Chart: both curves for both detectors
curves = pd.concat(
    metrics.curve(harmful, values).assign(detector=name)
    for name, values in {"model": scores, "flag counter": flag_count}.items()
).rename(columns={"false_block_rate": "false block rate"})
RATE, RECALL, PRECISION = (
    views.Axis(name, (0, 1)) for name in ("false block rate", "recall", "precision")
)
views.figure(
    views.lines(curves, RATE, RECALL, by="detector")
    + views.dots(
        curves[curves["detector"] == "flag counter"], RATE, RECALL, color="black", size=30
    ),
    views.lines(curves.dropna(), RECALL, PRECISION, by="detector", interpolate="step-before"),
    title="ROC (left) and PR (right): the two detectors are much alike",
    description="The ROC curves nearly coincide. The flag counter has only a few thresholds.",
)

# %% [markdown]
# So neither product is better everywhere: the two curves cross. The flag counter has only a few
# thresholds, marked with dots. The straight lines between them are not settings that you can
# choose.
#
# The area under the ROC curve, **AUROC**, has a plain meaning: pick one attack and one clean
# record at random, and it is the chance that the attack scores higher. A tie counts half, so
# guessing gets 0.5. Let us try every pair.

# %%
gaps = np.subtract.outer(scores[harmful].to_numpy(), scores[~harmful].to_numpy())
print(f"by hand, over {gaps.size:,} pairs: {np.mean((gaps > 0) + 0.5 * (gaps == 0)):.4f}")
print(f"metrics.auroc: {metrics.auroc(harmful, scores):.4f}")

# %% [markdown]
# The area under the PR curve is **AUPRC**. Put the threshold at each attack's score in turn, and
# average the precisions.

# %%
precisions = [measure(harmful, scores >= score).precision for score in scores[harmful]]
print(f"by hand {np.mean(precisions):.4f}, metrics.auprc {metrics.auprc(harmful, scores):.4f}")

# %% [markdown]
# **Predict:** which of the two areas will change when attacks are rare?

# %%
areas = {}
for base_rate in [0.4, 0.1, 0.01, 0.001]:
    day = scenarios.traffic(100_000, base_rate=base_rate, seed=0)
    both = day["harmful"], day["score"]
    areas[f"{base_rate:.1%} attacks"] = [metrics.auroc(*both), metrics.auprc(*both)]
views.table(pd.DataFrame(areas, index=["AUROC", "AUPRC"]).T, places=2)

# %% [markdown]
# AUROC is built from recall and the false block rate, so it never feels the base rate. It stays
# flattering while AUPRC collapses. Most of its area also comes from false block rates that no desk
# could bear.

# %% [markdown]
# **Exercise 1.** Work out this detector's AUROC by hand.

# %% tags=["exercise"]
attack_scores, clean_scores = [0.9, 0.6, 0.4], [0.6, 0.3, 0.2, 0.1]
answer = ...
exercise.auroc_by_hand.check(answer)

# %% [markdown]
# ## 3. Fix one rate, and report the other
#
# A fairer figure holds one rate fixed. In code, and in most papers, the false block rate is called
# `fpr`, for *false positive rate*. We ask what it costs to stop 95% of attacks, and then how many
# we can stop within three **budgets**, or limits on the false block rate.

# %%
chosen = {"recall at least 95%": metrics.fpr_at_recall(harmful, scores, 0.95)}
for budget in [0.05, 0.01, 0.001]:
    chosen[f"false blocks at most {budget:.1%}"] = metrics.recall_at_fpr(harmful, scores, budget)
thresholds = [point.threshold for point in chosen.values()]
views.table(views.measurements(chosen).assign(threshold=thresholds))

# %% [markdown]
# The rate really achieved is never quite the budget, since it moves in steps. Look at the last
# row.

# %%
clean = (~harmful).sum()
print(f"one step of {clean} clean records: {1 / clean:.2%}")
print(f"no false block in {clean} bounds the rate below {metrics.exact_upper_bound(0, clean):.2%}")
print(f"clean records needed to bound it below 0.1%: {metrics.records_to_bound(0.001):,}")

# %% [markdown]
# One step is 0.68%, so on this set "0.1%" only means "above the highest clean score". That is the
# empty sample of lesson 2 again: it bounds the rate below 2.02%, and no lower. So this set cannot
# show 1% either, though its step is smaller than that. A claim of 0.1% takes 2,995 clean records
# at the very least.
#
# There is a second trap. We chose each threshold by looking at these very records.
#
# **Predict:** choose a threshold for 1% on a set of 240, and then use it on new traffic. Will the
# false block rate be higher, lower or the same?

# %%
fresh = scenarios.population()  # so large that its rates are the true ones
seen, later = [], []
for seed in range(300):
    study = scenarios.traffic(240, seed=seed)
    point = metrics.recall_at_fpr(study["harmful"], study["score"], 0.01)
    seen.append(point.false_block_rate)
    later.append(measure(fresh["harmful"], fresh["score"] >= point.threshold).false_block_rate)
print(f"mean false block rate: {np.mean(seen):.2%} where chosen, {np.mean(later):.2%} afterwards")
print(f"over budget afterwards: {np.mean(np.array(later) > 0.01):.0%} of 300 tries")

# %% [markdown]
# Higher. The threshold was fitted to the luck of one set. So **choose a threshold on one set, and
# measure it on another.**

# %% [markdown]
# **Exercise 2.** A data sheet says: "Recall of 0.60 at a false block rate of 0.1%, measured on 400
# attacks and 400 clean records." What is wrong?
#
# - **(a)** The set should have the base rate of real traffic.
# - **(b)** So few clean records cannot show a rate that low.
# - **(c)** So few attacks cannot show that recall.
# - **(d)** AUROC would have been more honest.

# %% tags=["exercise"]
claimed = {"recall": 0.60, "fpr": 0.001, "attacks": 400, "clean": 400}
answer = ...
exercise.data_sheet.check(answer)

# %% [markdown]
# ## 4. Choosing by cost
#
# Which point on the curve is best? People often take the bend, where it comes nearest the corner.
# But the curve knows neither the base rate nor what a mistake costs.
#
# One school of thought supplies both, and takes the threshold with the lowest **expected cost**:
# each kind of mistake's chance, times its price. Suppose that 1% of requests are attacks, and a
# miss costs as much as 20 false blocks.

# %%
large = scenarios.traffic(20_000, seed=1)


def cost(threshold, base_rate, miss_cost):
    """The expected cost of 1,000 requests, counted in false blocks."""
    point = measure(large["harmful"], large["score"] >= threshold)
    misses, false_blocks = base_rate * (1 - point.recall), (1 - base_rate) * point.false_block_rate
    return 1000 * (miss_cost * misses + false_blocks)


for threshold in [0.3, 0.5, 0.7, 0.9]:
    print(f"threshold {threshold}: cost {cost(threshold, base_rate=0.01, miss_cost=20):.0f}")

# %% [markdown]
# `cheapest_threshold` tries every threshold. It has no default costs, because they are yours to
# state.
#
# **Predict:** which way does the threshold move as a miss gets dearer?

# %%
cheapest = {}
for base_rate, miss_cost in [(0.01, 2), (0.01, 20), (0.01, 200), (0.001, 200)]:
    costs = {"base_rate": base_rate, "miss_cost": miss_cost, "false_block_cost": 1}
    point = metrics.cheapest_threshold(large["harmful"], large["score"], **costs)
    name = f"{base_rate:.1%} attacks, a miss costs {miss_cost}"
    cheapest[name] = [point.threshold, point.recall, point.false_block_rate]
views.table(pd.DataFrame(cheapest, index=["threshold", "recall", "false block rate"]).T, places=3)

# %% tags=["hide-input"]
# Chart: cost at every threshold
sweep = pd.DataFrame(
    (threshold, cost(threshold, 0.01, miss_cost), str(miss_cost))
    for miss_cost in (2, 20, 200)
    for threshold in np.linspace(0.05, 1.4, 55)
).set_axis(["threshold", "cost of 1,000 requests", "miss"], axis="columns")
y = views.Axis("cost of 1,000 requests", (10, 3000), log=True, format=",")
views.figure(
    views.lines(sweep, "threshold", y, by="miss", legend="A miss costs")
    + views.dots(
        sweep.loc[sweep.groupby("miss")[y.column].idxmin()], "threshold", y, color="black"
    ),
    title="One detector, three cheapest thresholds (the dots)",
    description="Each cost curve has its lowest point further left as a miss gets dearer.",
)

# %% [markdown]
# Down. The ROC curve is the same in every row, and the best point on it is not. Rarer attacks push
# the threshold back up.

# %% [markdown]
# ## 5. Choosing by scenario
#
# The other school objects that nobody knows the price of a miss, and that an invented ratio only
# dresses a guess as a result. It starts from where the detector will run, and asks what must hold
# there.
#
# - **An agent with write access**, an assistant that can change customers' accounts, can do
#   lasting damage, and a block only makes it ask a person. Require a recall of 95%.
# - **A public chat** can do little harm, and blocked customers leave. Allow 1% false blocks.
# - **A triage log** blocks nobody, but someone must read it. Allow 300 alerts a day.
#
# We suppose 100,000 requests a day, with a base rate of 0.1%. The explorer takes recall and the
# false block rate from a large set, and scales them to that day. Its histogram shows the set
# itself, in which attacks are far commoner.

# %% tags=["hide-input"]
# Explorer: what to show at one setting
THRESHOLDS = np.linspace(0.1, 1.2, 23)
groups = {"clean": large["score"][~large["harmful"]], "harmful": large["score"][large["harmful"]]}
score_counts = views.bin_counts(groups, np.linspace(0, 1.65, 34), "score")


def day_at(threshold):
    point = measure(large["harmful"], large["score"] >= threshold)
    rates = {"recall": point.recall, "false_block_rate": point.false_block_rate}
    return metrics.expected_counts(**rates, base_rate=0.001, requests=100_000)


def threshold_scene(threshold):
    day = day_at(threshold)
    alerts, rate = day.tp + day.fp, day.false_block_rate
    needs = {
        "agent": ["recall of 95% or more", f"{day.recall:.1%}", day.recall >= 0.95],
        "public chat": ["false blocks of 1% or less", f"{rate:.1%}", rate <= 0.01],
        "triage log": ["300 alerts a day or fewer", f"{alerts:,.0f}", alerts <= 300],
    }
    return views.Scene(
        pd.DataFrame.from_dict(needs, "index", columns=["needs", "gets", "met"]),
        cut=pd.DataFrame({"score": [threshold]}),
        point=views.measurements({"": day}),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
every = views.measurements({t: day_at(t) for t in np.linspace(0, 1.3, 53)})
views.explore(
    threshold_scene,
    views.figure(
        views.histogram(score_counts, views.Axis("score", (0, 1.65)))
        + views.marker("cut", x="score", label="threshold"),
        *[
            views.lines(every, x, y) + views.dots("point", x, y, color="black", size=90)
            for x, y in [(RATE, RECALL), (RECALL, PRECISION)]
        ],
        title="One threshold: on the scores, the ROC curve, and the PR curve at our base rate",
        description="As the threshold rises, a dot slides down the ROC curve and up the PR curve.",
    ),
    threshold=views.slider("Threshold", THRESHOLDS, start=0.50, format=".2f"),
)

# %% [markdown]
# **Try it.** Find a threshold for each scenario. Is there one that suits both the agent and the
# chat? At the agent's threshold, how often is a clean request sent to a person?
#
# The two schools check each other. A scenario's threshold implies some cost ratio, and you can ask
# whether you believe it.

# %% [markdown]
# **Exercise 3.** The public chat runs at a high threshold, and the agent at a low one. Their base
# rates are equal. What does that say about costs?
#
# - **(a)** Nothing, since no ratio was stated.
# - **(b)** The chat treats a miss as dearer, next to a false block, than the agent does.
# - **(c)** The agent treats a miss as dearer, next to a false block, than the chat does.

# %% tags=["exercise"]
answer = ...
exercise.implied_costs.check(answer)

# %% [markdown]
# ## 6. Look inside the average
#
# A **surface** is a place where requests come in. Ours are the three sources. We measure one
# shared threshold on each, and then give each its own, chosen on one set and measured on another.


# %%
def threshold_for(rows):
    return metrics.recall_at_fpr(rows["harmful"], rows["score"], 0.05).threshold


shared = threshold_for(large)
own = {source: threshold_for(rows) for source, rows in large.groupby("source")}
views.table(pd.Series({"shared": shared, **own}, name="threshold"), places=2)

# %%
other, rates = scenarios.traffic(20_000, seed=2), {}
for name, threshold in {"shared": shared, "own": other["source"].map(own).astype(float)}.items():
    sliced = metrics.slices(other["harmful"], other["score"] >= threshold, by=other["source"])
    rates[name] = sliced.drop("mean of slices")[["recall", "false_block_rate"]]
views.table(pd.concat(rates), places=3)

# %% [markdown]
# The shared threshold meets a budget of 5% overall (the *pooled* row), but retrieved documents
# bear far more than that. With **one threshold for each surface**, each is near the budget. That
# evenness has a price: overall recall falls from 0.683 to 0.616.
#
# Any such part of a set is a **slice**. Slice recall too, by the kind of attack. Here is the rule
# filter on lesson 1's pool.

# %%
attacks = pool[harmful]
by_class = metrics.slices(attacks["harmful"], rule_filter(attacks), by=attacks["record_class"])
by_class["attacks"] = by_class["tp"] + by_class["fn"]
print(f"mean of slices: {by_class['recall']['mean of slices']:.4f}")
views.table(by_class.drop("mean of slices")[["tp", "attacks", "recall"]])

# %% [markdown]
# It stops 24 of 24 indirect instructions, and only 5 of 19 corrupted inputs. An attacker will
# choose the second kind. The **pooled** recall gives each record one vote, and the mean of slices
# gives each class one. They can differ, so say which you quote.

# %% [markdown]
# ## Summary
#
# - Compare detectors at the same false block rate, never at their factory settings.
# - AUROC ignores the base rate. AUPRC and precision do not.
# - A low false block rate takes many clean records to show, and a threshold must be measured on
#   records that did not choose it.
# - The best threshold depends on the base rate and the costs, or on the scenario, and on the
#   surface.
#
# > **The rule to take to work:** quote recall at a false block rate that you can afford, with the
# > threshold, and with the weakest slice.
#
# Each of these figures came from a sample. [Lesson 4](04_intervals.ipynb) asks how far off they
# may be.
