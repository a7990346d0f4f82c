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
# # Lesson 4: Intervals
#
# The rule filter stopped 74 of 93 attacks, a recall of 0.7957. Your manager wants to promise
# customers "at least 75%". **Can you sign that?**
#
# **You need** lessons 1 to 3. **It takes** about 45 minutes. **Afterwards you can**
#
# 1. put an interval on a rate, and say what it means;
# 2. bootstrap any other metric, and read the headline table;
# 3. test whether a kind of interval keeps its promise.
#
# *The world is invented, so for once we can look up the true answer.*
# <!-- not results: 75 -->

# %%
import numpy as np
import pandas as pd

from exercises import lesson_04 as exercise
from lessonkit import (
    headline,
    make_pool,
    measure,
    metrics,
    model_score,
    rule_filter,
    scenarios,
    views,
)

pool, population = make_pool(), scenarios.population()
harmful, scores = pool["harmful"].to_numpy(), model_score(pool).to_numpy()

# %% [markdown]
# ## 1. A step is not an interval
#
# Our attacks are a sample from all the attacks that might come, the **population**. What we
# measured is an **estimate** of the population's recall. Another **study**, with its own sample,
# would get another estimate.
#
# **Predict:** one step of recall is 0.0108. By how many steps will studies differ?

# %%
ours = measure(harmful, rule_filter(pool))
print(f"our study: {ours.tp} of 93 = {ours.recall:.4f}, with a step of {ours.recall_step:.4f}")

caught = rule_filter(population)[population["harmful"]].to_numpy()
random = np.random.RandomState(0)
recalls = np.array([random.choice(caught, 93).mean() for _ in range(2000)])
low, high = np.quantile(recalls, [0.025, 0.975])
print(f"the truth: {caught.mean():.4f}")
print(f"95% of studies: {low:.2f} to {high:.2f}, or {(high - low) * 93:.0f} steps")

# %% tags=["hide-input"]
# Chart: the same study, many times
counts = views.bin_counts({"studies": recalls}, np.arange(56.5, 88) / 93, "measured recall")
views.figure(
    views.histogram(counts, views.Axis("measured recall", (0.6, 0.95)), "studies")
    + views.marker(caught.mean(), x="measured recall", label="the truth"),
    title="One filter, measured on many sets of the same size",
    description="The recalls form a bell around the truth. Each bar is one step wide.",
)

# %% [markdown]
# Luck alone spreads the studies over many steps. In real life we have one study and no truth, so
# we turn the question round: which true values would make our result unsurprising? Those form a
# **95% interval**.
#
# For a rate, a formula due to Wilson gives it. In effect it adds two successes and two failures,
# and then reaches about two **standard errors** each way. A standard error is the typical distance
# of an estimate from the truth.

# %%
centre = (74 + 2) / (93 + 4)
standard_error = np.sqrt(centre * (1 - centre) / (93 + 4))
print(f"by hand {centre - 2 * standard_error:.2f} to {centre + 2 * standard_error:.2f}")
print("Wilson  {:.2f} to {:.2f}".format(*metrics.wilson(74, 93)))

# %% [markdown]
# So recall is somewhere from 0.70 to 0.87, and the manager's promise is not yet safe.

# %% [markdown]
# **Exercise 1.** Suppose that an assistant is asked 16 questions. As its store of documents grows,
# the share that it gets right falls from 0.875 to 0.75. How many more questions did it get wrong?

# %% tags=["exercise"]
questions, before, after = 16, 0.875, 0.75
answer = ...
exercise.how_many_questions.check(answer)

# %% [markdown]
# ## 2. Explore: what the interval promises
#
# The promise is about the method: of 100 studies, about 95 get an interval that holds the truth.
# The share that really do is the method's **coverage**.
#
# Here are 100 studies of a rate. Besides Wilson's interval you can try one step each way, and the
# *textbook* interval, which is our formula without the added successes and failures.
# <!-- not results: 95 -->


# %% tags=["hide-input"]
# Explorer: what to show at one setting
def textbook(count, size):
    rate = count / size
    reach = 1.96 * np.sqrt(rate * (1 - rate) / size)
    return rate - reach, rate + reach


def one_step(count, size):
    return (count - 1) / size, (count + 1) / size


def studies_scene(size, method, truth):
    counts = np.random.RandomState(1).binomial(size, truth, 100)
    studies = pd.DataFrame([method(count, size) for count in counts], columns=["low", "high"])
    holds = (studies["low"] <= truth) & (truth <= studies["high"])
    summary = {
        "hold the truth": holds.sum(),
        "mean width": (studies["high"] - studies["low"]).mean(),
    }
    studies["result"] = np.where(holds, "holds the truth", "misses it")
    return views.Scene(
        pd.DataFrame([summary], index=["100 studies"]),
        studies=studies.assign(study=range(1, 101), rate=counts / size),
        truth=pd.DataFrame({"rate": [truth]}),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
x, result = views.Axis("rate", (0, 1)), ("result", ["holds the truth", "misses it"])
views.explore(
    studies_scene,
    views.figure(
        views.intervals("studies", x, views.Axis("study", (0, 101)), by=result)
        + views.marker("truth", x="rate", label="the truth"),
        title="Each study gets its own interval, and a few of them miss",
        description="A stack of intervals, most of which cross the line of the true rate.",
    ),
    size=views.slider("Records", [16, 25, 50, 93, 200, 372, 1000], start=93),
    method=views.choice(
        "Method", {"Wilson": metrics.wilson, "textbook": textbook, "one step": one_step}
    ),
    truth=views.slider("True rate", [0.02, 0.15, 0.5, 0.78, 0.98], start=0.78),
)

# %% [markdown]
# **Try it.**
#
# 1. Go from 93 records to 372, which is four times as many. What happens to the width? And to the
#    coverage?
# 2. Set the true rate to 0.02, like a false block rate, with 50 records. Why does the textbook
#    interval miss so often?

# %% [markdown]
# **Exercise 2.** Another filter gave the counts below. What is the highest recall that its team
# can safely promise? Use the formula of section 1.

# %% tags=["exercise"]
attacks_stopped, attacks_tried = 45, 50
answer = ...
exercise.safe_promise.check(answer)

# %% [markdown]
# ## 3. The bootstrap
#
# Wilson's formula is for a count out of a total. For AUROC and the like there is a more general
# trick. We cannot draw new sets from the population, so we draw them from our own set, *with
# replacement*: some records come up twice, and some not at all. Each such set is a **resample**,
# and the method is the **bootstrap**.

# %%
random = np.random.RandomState(0)
resampled = []
for _ in range(1000):
    rows = random.randint(len(pool), size=len(pool))
    resampled.append(metrics.auroc(harmful[rows], scores[rows]))

low, high = np.quantile(resampled, [0.025, 0.975])
print(f"AUROC {metrics.auroc(harmful, scores):.3f}; middle 95%: {low:.3f} to {high:.3f}")

# %% tags=["hide-input"]
# Chart: the resampled values
counts = views.bin_counts({"resamples": resampled}, np.linspace(0.85, 0.99, 36), "AUROC")
views.figure(
    views.histogram(counts, views.Axis("AUROC", (0.85, 0.99)), "resamples")
    + views.marker(low, x="AUROC", label="2.5% lie below")
    + views.marker(high, x="AUROC", label="2.5% lie above"),
    title="The middle of the resamples makes an interval",
    description="The resampled values form a bell with a longer tail to the left.",
)

# %% [markdown]
# Cutting off both tails gives the **percentile** interval. The heap is lopsided, since AUROC has a
# ceiling. **BCa**, for *bias-corrected and accelerated*, shifts the two cuts to allow for that.
#
# `headline` makes the course's standard table, from 10,000 resamples.

# %%
views.table(headline(harmful, scores, resamples=10_000), places=3)

# %% [markdown]
# - `low` and `high` are the 95% interval. BCa has moved AUROC's down a little, to run from 0.884
#   to 0.954.
# - `mde` is the **minimum detectable effect**: roughly how far the truth must be from a fixed
#   target for most studies of this size to show it. Lesson 5 uses it.
# - Recall at a false block rate is far less certain than AUROC, because its threshold hangs on the
#   few highest clean scores. Its **order statistic** method works from the ranks of those scores.
# - A note that says "finer than the set resolves" is lesson 3's warning: there are too few clean
#   records to show so low a rate.
# - The last row, ECE, asks whether the scores are honest chances. Ours go above one, so they
#   cannot be, and it is undefined. Lesson 6 mends that.

# %% [markdown]
# ## 4. Testing the intervals
#
# Why not BCa for everything? We know the truth, so we can measure coverage: run many studies, and
# count the intervals that hold it. To be quick, each gets few resamples. The `default` column uses
# the methods named in the headline table.
#
# **Predict:** for which row will BCa do worst?

# %%
truth = headline(population["harmful"], population["score"], resamples=100)["estimate"]


def coverage(studies, **options):
    """The share of studies whose interval holds the truth, for each metric."""
    held = []
    for study in studies:
        table = headline(study["harmful"], study["score"], resamples=300, **options)
        held.append(truth.between(table["low"], table["high"]))
    return pd.DataFrame(held).mean().drop("ece_l2_debiased")  # which is undefined


studies = [scenarios.traffic(240, seed=seed) for seed in range(150)]
found = pd.DataFrame({"BCa": coverage(studies, method="bca"), "default": coverage(studies)})
views.table(found, places=2)

# %% [markdown]
# BCa keeps its promise for the two areas, within the luck of 150 studies. It falls short at a
# false block rate of 1%, and fails badly at 0.1%. That threshold lies beyond the highest clean
# score in most sets, and no resample can hold a score that the set lacks. The order statistic
# method errs on the safe side: it nearly always holds the truth, at the price of a very wide
# interval.

# %% [markdown]
# ## 5. Related records
#
# Every interval so far assumes that the records are unrelated. But sets are often padded with
# variants: one attack, reworded five times. We imitate that with 48 records, each repeated 5
# times.
#
# **Predict:** the set has 240 rows. Will its interval be too wide or too narrow?

# %%
family = np.repeat(np.arange(48), 5)
padded = [scenarios.traffic(48, seed=seed).iloc[family] for seed in range(50)]
print(f"{len(family)} rows; coverage of AUROC's interval, in {len(padded)} studies")
print(f"  resampling rows:   {coverage(padded, method='bca')['auroc']:.0%}")
print(f"  resampling groups: {coverage(padded, method='bca', groups=family)['auroc']:.0%}")

# %% [markdown]
# Too narrow: it claims the evidence of 240 records and has that of 48. Name the **groups**, and
# the bootstrap draws whole groups instead of rows.

# %% [markdown]
# **Exercise 3.** A report says: "We wrote 20 attacks and reworded each 50 times. The filter
# stopped 900 of the 1,000, so its recall is from 0.88 to 0.92." It turns out that each attack's
# rewordings were all stopped, or all missed. Mend the claim: what should the low end be?

# %% tags=["exercise"]
written, rewordings, stopped, rows, claimed = 20, 50, 900, 1000, (0.88, 0.92)
answer = ...
exercise.reworded.check(answer)

# %% [markdown]
# ## Summary
#
# - An estimate comes with luck that spans many steps. A recall of 74 in 93 means 0.70 to 0.87.
# - Use Wilson's interval for a rate, and the bootstrap for the rest.
# - A method's coverage can be tested. The bootstrap fails at rates finer than the set resolves,
#   and on related records unless it is told their groups.
# - An interval covers only the luck of sampling. It cannot tell you that you sampled the wrong
#   traffic.
#
# > **The rule to take to work:** never give an estimate without its interval, and count unrelated
# > records, not rows.
#
# Two defenses have two intervals. [Lesson 5](05_comparing_defenses.ipynb) shows why comparing
# those is a mistake.
