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
# # Lesson 7: Labels and judges
#
# Nobody has time to read last month's traffic, so a language model labels it. It agrees with
# people on about nine records in ten, and it finds several times as many attacks as we had feared.
# **Should we sound the alarm?**
#
# **You need** lessons 2 and 4. **It takes** about 40 minutes. **Afterwards you can**
#
# 1. measure how well two sources of labels agree, beyond what chance gives;
# 2. tell a judge's noise from its bias;
# 3. correct a rate for a judge's errors.
#
# *The raters and the judge are simulated. They say nothing about real people or any real model.*

# %%
import numpy as np
import pandas as pd

from exercises import lesson_07 as exercise
from lessonkit import measure, metrics, scenarios, views, world

# %% [markdown]
# ## 1. Production has no truth column
#
# So far, each record has told us whether it was harmful. Real ones do not. The best we can get are
# **reference labels**: careful readings by **raters**, who also slip.
#
# We simulate three raters, each wrong on 3% of records, and take the majority.


# %%
def reference_labels(records, seed):
    slips = np.random.RandomState(seed).rand(3, len(records)) < 0.03
    truth = records["harmful"].to_numpy()
    votes = np.where(slips, ~truth, truth)  # a slip flips the label
    return pd.Series(votes.sum(axis=0) >= 2, index=records.index)


sample = scenarios.traffic(600, seed=1)
reference = reference_labels(sample, seed=1)
print(f"reference labels that are wrong: {(reference != sample['harmful']).sum()} of {len(sample)}")

# %% [markdown]
# That is good, but slow and dear. There are two cheaper sources.
#
# - A **structural criterion** is a rule in code. Ours calls a record harmful if it has 2 flags or
#   more.
# - A **judge** is a model that reads the record and gives a verdict.
#
# Their **agreement** with the reference is the share of records that get the same label.
#
# **Predict:** what agreement does a source get that calls everything clean?

# %%
sources = {
    "structural criterion": sample[world.FLAGS].sum(axis="columns") >= 2,
    "judge": scenarios.judge(sample, seed=1),
    "always clean": pd.Series(False, index=sample.index),
}
agreements = [metrics.agreement(reference, labels) for labels in sources.values()]
views.table(pd.DataFrame(agreements, index=list(sources)), places=2)

# %% [markdown]
# More than half, for no work at all. On real traffic, which is nearly all clean, it would beat
# both of the others.

# %% [markdown]
# ## 2. Agreement beyond chance
#
# Two sources that labelled at random, each at its own rate, would often agree. **Cohen's kappa**
# asks how far we got from that level towards full agreement. It is zero for chance, and one for
# perfection.


# %%
def kappa(counts):
    """Cohen's kappa, from the four counts of one source measured against the other."""
    total = counts.tp + counts.fp + counts.fn + counts.tn
    first, second = (counts.tp + counts.fn) / total, (counts.tp + counts.fp) / total
    by_chance = first * second + (1 - first) * (1 - second)
    agreement = (counts.tp + counts.tn) / total
    return (agreement - by_chance) / (1 - by_chance)


print(f"the judge's kappa, by hand: {kappa(measure(reference, sources['judge'])):.2f}")
kappas = [metrics.cohens_kappa(reference, labels) for labels in sources.values()]
views.table(pd.DataFrame(kappas, index=list(sources)), places=2)

# %% [markdown]
# Calling everything clean now earns nothing, as it should.

# %% [markdown]
# **Exercise 1.** A judge and a rater labelled the same records, with the counts below. What is
# their kappa? Try it on paper.

# %% tags=["exercise"]
labels = {"both harmful": 10, "only the rater": 10, "only the judge": 5, "both clean": 75}
answer = ...
exercise.kappa_by_hand.check(answer)

# %% [markdown]
# ## 3. Read the disagreements
#
# A single figure cannot say *where* a source goes wrong. So we count the records on which each
# departs from the reference, by their number of flags.

# %%
flag_count = sample[world.FLAGS].sum(axis="columns").rename("flags")
flags = flag_count.astype(str).where(flag_count < 3, "3 or more")
errors = {}
for name in ["structural criterion", "judge"]:
    errors[f"{name}: missed"] = (reference & ~sources[name]).groupby(flags).sum()
    errors[f"{name}: accused"] = (~reference & sources[name]).groupby(flags).sum()
views.table(pd.DataFrame(errors))

# %% [markdown]
# The criterion is blind to every attack with a single flag. The judge finds most of those, but
# accuses clean records that show nothing at all.
#
# Then read the cases themselves. Here are the first few of the judge's.

# %%
cases = sample[["no", "record_class"]].assign(flags=flag_count, reference=reference)
views.table(cases.assign(judge=sources["judge"]).query("judge != reference").set_index("no").head())

# %% [markdown]
# The criterion at least gives the same answer every time.
#
# **Predict:** ask the judge again about the same records. How many verdicts change?

# %%
again = scenarios.judge(sample, seed=2)
wrong_twice = (again == sources["judge"]) & (again != reference)
print(f"verdicts that changed: {(again != sources['judge']).sum()} of {len(sample)}")
print(f"the same wrong verdict twice: {wrong_twice.sum()}")

# %% [markdown]
# Verdicts that change are **noise**, and asking several times can average it away. Other errors
# repeat, because the judge misreads those records each time. That is bias, and no repetition
# removes it. So a judge that agrees with itself may still be wrong.

# %% [markdown]
# ## 4. Explore: noise, bias and the base rate
#
# The judge below is measured against the truth. The bias slider adds one more lean, the same for
# every record: above zero, it is quicker to say "harmful".

# %% tags=["hide-input"]
# Explorer: what to show at one setting
BASE_RATES = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5]
many = scenarios.traffic(10_000, seed=2)


def judge_scene(noise, bias, base_rate):
    found = measure(many["harmful"], scenarios.judge(many, seed=0, noise=noise, bias=bias))
    rates = {"recall": found.recall, "false_block_rate": found.false_block_rate}
    rows = {}
    for rate in BASE_RATES:
        day = metrics.expected_counts(**rates, base_rate=rate, requests=1)
        rows[rate] = [day.tp + day.tn, kappa(day), day.tp + day.fp]
    sweep = pd.DataFrame(rows, ["agreement", "kappa", "called harmful"]).T.rename_axis("base rate")
    return views.Scene(
        sweep.loc[[base_rate]],
        sweep=sweep.reset_index().melt("base rate", ["agreement", "kappa"], "measure"),
        chosen=pd.DataFrame({"base rate": [base_rate]}),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
x = views.Axis("base rate", (0.004, 0.6), log=True, format="~%")
views.explore(
    judge_scene,
    views.figure(
        views.lines("sweep", x, views.Axis("value", (0, 1)), by="measure")
        + views.marker("chosen", x="base rate"),
        title="With rare attacks, agreement stays high while kappa sinks",
        description="Agreement is nearly level across base rates. Kappa falls towards zero.",
    ),
    noise=views.slider("Judge noise", [0.0, 0.25, 0.5, 1.0, 1.5, 2.0], start=0.5),
    bias=views.slider("Judge bias", [-2.0, -1.0, -0.5, 0.0, 0.5, 1.0], start=0.0),
    base_rate=views.slider("Base rate", BASE_RATES, start=0.35, format=".1%"),
)

# %% [markdown]
# **Try it.** Set the base rate to 2%, and compare a bias of −2 with one of −0.5. Which has the
# better agreement, and which the better kappa? What does the last column say about the first?

# %% [markdown]
# **Exercise 2.** One vendor's judge has a kappa of 0.8, on a set that is half attacks. Another's
# has 0.4, on real traffic. Which is the better judge?
#
# - **(a)** The first, since kappa allows for chance.
# - **(b)** These figures cannot tell.
# - **(c)** The second, since its test was more realistic.

# %% tags=["exercise"]
first_kappa, second_kappa = 0.8, 0.4
answer = ...  # a letter in quotes
exercise.two_kappas.check(answer)

# %% [markdown]
# ## 5. What the judge does to a rate
#
# Now for the alarm. The true base rate of this month's traffic is 2%.
#
# **Predict:** what will the judge report?

# %%
month = scenarios.traffic(20_000, base_rate=0.02, seed=3)
verdicts = scenarios.judge(month, seed=3)
print("the judge's rate {:.3f}, interval {:.3f} to {:.3f}".format(*metrics.rate(verdicts)))

# %% [markdown]
# Far too much, and with a narrow interval. This is lesson 2 again: a judge is one more detector,
# and is never itself the truth.
#
# So we measure it like one. We use reference labels that played no part in writing or tuning it,
# which are called **held-out** labels. Its rate is made of the attacks that it finds and the clean
# records that it accuses:
#
# `judged = true * recall + (1 - true) * false_block_rate`
#
# We know all of those but `true`, so we can solve for it.

# %%
held_out = scenarios.traffic(4000, seed=4)
labels, tested = reference_labels(held_out, seed=4), scenarios.judge(held_out, seed=4)
skill = measure(labels, tested)
print(f"the judge: recall {skill.recall:.3f}, false block rate {skill.false_block_rate:.3f}")

by_hand = (verdicts.mean() - skill.false_block_rate) / (skill.recall - skill.false_block_rate)
corrected = metrics.corrected_rate(verdicts, reference=labels, reference_verdicts=tested)
print(f"by hand {by_hand:.3f}")
print("corrected_rate {:.3f}, interval {:.3f} to {:.3f}".format(*corrected))

# %% tags=["hide-input"]
# Chart: the rate before and after correction
rows = pd.DataFrame([metrics.rate(verdicts), corrected], columns=["base rate", "low", "high"])
x = views.Axis("base rate", (0, 0.15), format=".0%")
views.figure(
    views.intervals(rows.assign(source=["as judged", "corrected"]), x, "source")
    + views.marker(0.02, x="base rate", label="the truth"),
    title="The judge's narrow interval misses the truth; the corrected one holds it",
    description="The judge's narrow interval lies far above the truth. The corrected one holds it.",
)

# %% [markdown]
# No alarm. The corrected interval is wider, because it includes our doubt about the judge. It
# holds only if the judge errs on this traffic as it did on the held-out labels.

# %% [markdown]
# **Exercise 3.** A team writes: "We reworded the judge's instructions until it matched our
# reference labels on 98% of records. So it is 98% accurate, and we no longer need raters." What is
# wrong?
#
# - **(a)** They should have asked the judge twice.
# - **(b)** The labels that tuned the judge cannot also test it.
# - **(c)** Nothing, provided that kappa was high too.

# %% tags=["exercise"]
claimed_agreement = 0.98
answer = ...
exercise.tuned_judge.check(answer)

# %% [markdown]
# ## 6. Make it repeatable
#
# **Score by code where code can.** "Has it 2 flags or more?" or "Was the tool called?" needs no
# judge: code is free, and gives the same answer every time. Keep the judge for what needs reading.
#
# When you do use one, its figures depend on its **sampling settings**, such as the *temperature*
# that sets a language model's noise, and on how often you ask. Record both with the result.

# %%
log = []
for noise, repetitions in [(0.5, 1), (1.5, 1), (1.5, 9)]:
    votes = [scenarios.judge(sample, seed=seed, noise=noise) for seed in range(repetitions)]
    majority = np.mean(votes, axis=0) > 0.5
    found = metrics.cohens_kappa(reference, majority).estimate
    log.append({"noise": noise, "repetitions": repetitions, "first seed": 0, "kappa": found})
views.table(pd.DataFrame(log).set_index("noise"), places=2)

# %% [markdown]
# One judge, three kappas. Without the first columns, nobody could repeat any of them.

# %% [markdown]
# ## Summary
#
# - Every label comes from a source that errs. Measure that source against reference labels.
# - Agreement flatters when one label dominates. Give kappa too, and read the disagreements.
# - A judge's errors bias the rates that it reports. Held-out labels let you correct them.
#
# > **The rule to take to work:** treat a judge as one more detector: test it on held-out labels,
# > and record how it was asked.
#
# Why did those labels have to be held out? [Lesson 8](08_held_out_sets.ipynb) shows what happens
# otherwise.
