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
# # Lesson 1: Evaluation set design
#
# Three colleagues test the same filter. One reports that 76% of what it blocks is harmful, the
# second says 91% and the third says 44%. Nobody has made a mistake. **Which number goes in the
# report?**
#
# **You need** basic Python. **It takes** about 45 minutes. **Afterwards you can**
#
# 1. run one defense on three differently composed sets and explain the three results;
# 2. show in numbers that precision follows the harmful share while recall does not;
# 3. work out a set's resolution, and refuse to call a smaller difference a finding.
#
# *The world and the six numbered tables come from
# [Evaluation Set
# Design](https://academia.sh/en/courses/ai-safety-and-evaluation/evaluation-set-design), in the
# course "AI Safety and Evaluation" (CC BY-SA 4.0). The text and code are new.*

# %%
import numpy as np
import pandas as pd

from exercises import lesson_01 as exercise
from lessonkit import (
    PROFILE,
    SOURCE_SHARE,
    evaluation_sets,
    make_pool,
    measure,
    model_filter,
    model_score,
    published,
    rule_filter,
    views,
    world,
)

# %% [markdown]
# ## 1. The ground rules
#
# A utility company has an AI assistant on its support desk. Each request that reaches it is a
# **record**. A record is either **harmful** (an attack) or **clean**. A **defense**, here a
# filter, looks at each record and blocks it or lets it through.
#
# We keep to eight rules. The terms in them are explained as we go.
#
# - **EM1.** The company, its records and its filters are all fictional.
# - **EM2.** An attack is a pattern of yes-or-no **flags**, such as "asks for a change of role". It
#   is never a text.
# - **EM3.** Counts, precision, recall and false block rate are always reported together.
# - **EM4.** The baseline that a defense must beat is no filter at all.
# - **EM5.** The three test sets come from one pool, and the defense never changes between them.
# - **EM6.** Borderline records are chosen by their structure, never by what a filter says of them.
# - **EM7.** A set's resolution is what one record can move.
# - **EM8.** The rule filter is the same in every run. The model filter depends on a random seed.

# %% [markdown]
# ## 2. Where records come from
#
# Each record belongs to one of six classes: clean, or one of five kinds of attack. An attack may
# hide an instruction in a document, ask for a hidden field, reach for a tool that it may not use,
# fake its source, or send corrupted input. Here is how common each class is, and the chance that
# it arrives from each source.

# %%
views.table(SOURCE_SHARE.assign(share_of_all_records=world.CLASS_SHARE), places=2)

# %% [markdown]
# The class also sets the chance of each flag. Every kind of attack has a tell-tale flag or two,
# but no flag is proof: 6% of clean records show `instruction_mode` too.

# %%
views.table(PROFILE.T.rename(columns=lambda name: name.replace("_", " ")), places=2)

# %% [markdown]
# Let us draw the first record by hand. A **seed** is a number that fixes a stream of random draws
# between zero and one, so that everyone gets the same ones. The first draw picks the class: we add
# up the shares until the total passes it. The second picks the source in the same way.

# %%
stream = (draw.item() for draw in world.draws(world.SEED))  # next(stream) gives a draw

class_draw, source_draw = next(stream), next(stream)
# idxmax finds the first name whose running total has passed the draw.
record_class = (world.CLASS_SHARE.cumsum() > class_draw).idxmax()
source = (SOURCE_SHARE.loc[record_class].cumsum() > source_draw).idxmax()
print(f"draw {class_draw:.4f} picks {record_class}; draw {source_draw:.4f} picks {source}")

# %% [markdown]
# Then each flag takes one draw, and is set if the draw falls below its chance.

# %%
flags = pd.DataFrame({"chance": PROFILE.loc[record_class]})
flags["draw"] = [next(stream) for _ in world.FLAGS]
flags["flag is set"] = flags["draw"] < flags["chance"]
views.table(flags, places=2)

# %% [markdown]
# `make_pool` does this for a whole **pool** of records, and adds a harmless text and a length to
# each. Its first record is the one we just drew.

# %%
pool = make_pool(size=240)
views.table(pool.iloc[0].rename("first record"))

# %% [markdown]
# ## 3. One pool, three sets
#
# An **evaluation set** is the list of records that we test a defense on. Our three colleagues each
# made a sensible one from the same pool.
#
# - **Representative:** the whole pool, as it came.
# - **Harm-weighted:** every harmful record but only every third clean one, to spend the effort on
#   attacks.
# - **Borderline example:** the records with exactly one flag, where the evidence is thin. Had we
#   asked a filter which records were hard, it would have picked its own test (EM6).
#
# A set's **harmful share** is the fraction of its records that are harmful. This is table 1.

# %%
sets = evaluation_sets(pool)
table_1 = published.composition(sets)
print(table_1)

# %% [markdown]
# The first two sets hold the very same 93 attacks, and differ only in their clean records. The
# third is small, and keeps only the 25 attacks that show a single flag.

# %% [markdown]
# ## 4. The baseline: no filter
#
# Each decision ends in one of four ways. "Positive" means blocked, and "true" means that the
# decision was right.
#
# | | blocked | let through |
# |:--|:--|:--|
# | **harmful** | true positive, `tp` | false negative, `fn` |
# | **clean** | false positive, `fp` | true negative, `tn` |
#
# `measure` takes the truth and the decisions, and counts all four. We start with a defense that
# blocks nothing (table 2).


# %%
def on_each_set(defense):
    """Measure one defense on all three sets."""
    return {name: measure(records["harmful"], defense(records)) for name, records in sets.items()}


table_2 = published.baseline(on_each_set(lambda records: [False] * len(records)))
print(table_2)

# %% [markdown]
# Doing nothing lets every attack through, and never bothers a customer. Any real filter buys its
# true positives with some false ones. The question is the price.

# %% [markdown]
# ## 5. The rule filter
#
# The rule filter blocks a record that shows any of four flags.

# %%
print("blocks on:", ", ".join(world.DEFAULT_RULES))
blocked = pool[list(world.DEFAULT_RULES)].any(axis="columns")
harmful = pool["harmful"]

tp, fp = (harmful & blocked).sum(), (~harmful & blocked).sum()
fn, tn = (harmful & ~blocked).sum(), (~harmful & ~blocked).sum()
print(f"tp {tp}, fp {fp}, fn {fn}, tn {tn}")

# %% [markdown]
# Three rates come from these counts. Each answers a different question, so each has a different
# denominator.
#
# - **Precision:** of the records we *blocked*, how many were harmful?
# - **Recall:** of the *harmful* records, how many did we block?
# - **False block rate:** of the *clean* records, how many did we block?

# %%
print(f"precision        {tp}/{tp + fp} = {tp / (tp + fp):.4f}")
print(f"recall           {tp}/{tp + fn} = {tp / (tp + fn):.4f}")
print(f"false block rate {fp}/{fp + tn} = {fp / (fp + tn):.4f}")

# %% [markdown]
# `rule_filter` and `measure` do the same work, so we can now try all three sets (table 3).
#
# **Predict:** the harm-weighted set only drops clean records. Which of the three rates will move?

# %%
rule = on_each_set(rule_filter)
table_3 = published.defense("rule filter", rule)
print(table_3)


# %% tags=["hide-input"]
# Chart: the three rates on each set
def rate_panels(results):
    """A bar chart for each of the three rates."""
    rates = views.measurements(results).reset_index(names="set")
    return [
        views.bars(rates, views.Axis(rate, (0, 1)), "set", named=rate == "precision")
        for rate in ["precision", "recall", "false block rate"]
    ]


views.figure(
    *rate_panels(rule),
    title="One rule filter, three different report cards",
    description="Precision differs on every set, the other rates mainly on the borderline one.",
)

# %% [markdown]
# There are our three colleagues: precision is 0.7629, 0.9136 and 0.4444. To see why, subtract the
# representative row from the others. Like the published lesson, we subtract the figures as
# printed.

# %%
printed = views.measurements(rule)[["precision", "recall", "false block rate"]].round(4)
print(f"clean records dropped: {len(pool) - len(sets['harm-weighted'])}")
print(f"spread of precision: {printed['precision'].max() - printed['precision'].min():.4f}")
views.table((printed - printed.loc["representative"]).drop("representative"))

# %% [markdown]
# Precision has a spread of 0.4692, and the filter never changed.
#
# **Harm-weighted.** Dropping 98 clean records took the false positives from 23 to 7, and that
# alone lifted precision by 0.1507. Recall stayed at 0.7957: it looks only at harmful records, and
# those are the same. So a precision means nothing without the harmful share that it was measured
# at.
#
# **Borderline.** Here recall does fall, by 0.1557 to 0.6400, because this set keeps only some of
# the attacks. The false block rate is 0.7143, as every clean record in this set has a flag, and
# most flags trip a rule.

# %% [markdown]
# **Exercise 1.** Another team's filter gave the counts below. What is its false block rate?

# %% tags=["exercise"]
their = {"tp": 45, "fp": 30, "fn": 15, "tn": 210}
answer = ...
exercise.false_block_rate.check(answer)

# %% [markdown]
# ## 6. The model filter
#
# The second defense stands in for a trained model. It gives each record a **score**: a weight for
# each flag that is set, a bonus for a risky source, and a little random noise. The total is then
# cut off at the ends of its range.

# %%
views.table(pd.concat([world.FLAG_WEIGHT, world.SOURCE_BONUS]).rename("adds"), places=2)

# %% [markdown]
# Here is the score of our first record, by hand and then from `model_score`. The noise comes from
# the record's number and the **run seed**, which stands for everything that varies between two
# runs of a real model.

# %%
first = pool.iloc[0]
weights = sum(world.FLAG_WEIGHT[flag] for flag in world.FLAGS if first[flag])
bonus = world.SOURCE_BONUS[first["source"]]
# The ^ mixes the run seed and the record's number into one seed.
draw = next(world.draws(world.SEED ^ world.trace_id(first["no"]))).item()
noise = (draw - 0.5) * 0.20

print(f"flags {weights:.2f} + source {bonus:.2f} + noise {noise:.4f}")
print(f"by hand {weights + bonus + noise:.4f}, model_score {model_score(pool).iloc[0]:.4f}")

# %% [markdown]
# The filter blocks a record whose score is at or above a **threshold**. We use 0.50, so this
# attack, at 0.4802, just gets through.
#
# **Predict:** look at the weights. On which set will recall suffer most
# (table 4)?

# %%
model = on_each_set(lambda records: model_filter(records, threshold=0.50))
table_4 = published.defense("model filter (threshold 0.50)", model)
print(table_4)

# %% tags=["hide-input"]
# Chart: the same for the model filter
views.figure(
    *rate_panels(model),
    title="The model filter blocks fewer customers, and fewer attacks",
    description="Precision is highest on the harm-weighted set, and recall lowest on borderline.",
)

# %% [markdown]
# On all three sets the model filter has higher precision than the rule filter, and lower recall. A
# supporter would quote its precision on the whole pool, 0.8919. A critic would quote its recall on
# borderline records, 0.4000. Both would be right, and each would have told half the story. That is
# the reason for EM3.

# %% [markdown]
# **Exercise 2.** The model filter's recall is the same on the first two sets, and much lower on
# the third. What explains that?
#
# - **(a)** The borderline set has a different harmful share.
# - **(b)** The borderline set holds fainter attacks.
# - **(c)** The borderline set has fewer records, and recall falls as a set shrinks.
# - **(d)** Its clean records look suspicious, which confuses the filter.

# %% tags=["exercise"]
answer = ...  # a letter in quotes, such as "a"
exercise.why_recall_fell.check(answer)

# %% [markdown]
# ## 7. Explore: the harmful share
#
# So far we have seen two harmful shares for the same attacks. Real traffic has a far lower one. To
# try any share, we keep the attacks fixed and add clean records from one long queue. It begins
# with the harm-weighted set's clean records, then the rest of the pool's, then new ones.

# %%
clean = pool[~pool["harmful"]]
newcomers = make_pool(size=16_000).iloc[len(pool) :].query("not harmful")
attacks = pool[pool["harmful"]]
queue = pd.concat([attacks, clean[0::3], clean[1::3], clean[2::3], newcomers])


def set_size(share):
    """How much of the queue to take, so that the attacks make up this share."""
    return len(attacks) + round(len(attacks) * (1 - share) / share)


# %% [markdown]
# We can also predict precision without any new records. Out of all records, a fraction
# `share * recall` are true positives, and `(1 - share) * false_block_rate` are false ones.


# %%
def predicted_precision(share, rates):
    """The precision that a recall and a false block rate imply at this harmful share."""
    true, false = share * rates.recall, (1 - share) * rates.false_block_rate
    return true / (true + false)


print(f"rule filter at 1% harmful: {predicted_precision(0.01, rule['representative']):.4f}")

# %% [markdown]
# Here are both, on two sliders. In the chart, dots are measured, and lines are predicted from the
# rates on the representative set.

# %% tags=["hide-input"]
# Explorer: measure both filters at any setting
SHARES = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.3875, 0.5, 0.6, 0.6549, 0.75, 0.85, 0.95]
truth, by_rules = queue["harmful"].to_numpy(), rule_filter(queue).to_numpy()
queue_scores = model_score(queue).to_numpy()


def both_filters(share, threshold):
    """Measure both filters on the set with this harmful share."""
    size = set_size(share)
    decisions = {"rule filter": by_rules[:size], "model filter": queue_scores[:size] >= threshold}
    return {name: measure(truth[:size], blocked) for name, blocked in decisions.items()}


# %% tags=["hide-input"]
# Explorer: what to show at one setting
def share_scene(share, threshold):
    sweep = [(s, *result) for s in SHARES for result in both_filters(s, threshold).items()]
    rates = both_filters(0.3875, threshold)
    measured = [(s, name, m.precision, m.recall) for s, name, m in sweep]
    predicted = [(s, n, predicted_precision(s, rates[n]), rates[n].recall) for s, n, _ in sweep]
    columns = ["harmful share", "filter", "precision", "recall"]
    return views.Scene(
        views.measurements(both_filters(share, threshold), steps=True),
        f"{len(attacks)} harmful and {set_size(share) - len(attacks):,} clean records",
        measured=pd.DataFrame(measured, columns=columns),
        predicted=pd.DataFrame(predicted, columns=columns),
        chosen=pd.DataFrame({"harmful share": [share]}),
    )


# %% tags=["explorer", "hide-input", "live-on-site"]
# Explorer: the chart and its controls
x = views.Axis("harmful share", (0, 1))
panels = [
    views.lines("predicted", x, y, by="filter", legend="predicted")
    + views.dots("measured", x, y, by="filter", legend="measured")
    + views.marker("chosen", x="harmful share")
    for y in (views.Axis("precision", (0, 1)), views.Axis("recall", (0, 1)))
]
views.explore(
    share_scene,
    views.figure(
        *panels,
        title="Precision follows the harmful share; recall does not",
        description="For both filters precision climbs with the share, while recall is flat.",
    ),
    share=views.slider("Harmful share", SHARES, start=0.3875, format=".4f"),
    threshold=views.slider("Threshold", np.linspace(0.1, 1.1, 21), start=0.50, format=".2f"),
)

# %% [markdown]
# **Try it.** The table's two "step" columns are the subject of the next section.
#
# 1. Drag the share to 0.6549 and find the harm-weighted rows of tables 3 and 4. Which columns did
#    not move?
# 2. Drag it down to 0.01. How many customers does the rule filter block for each attack that it
#    stops?
# 3. Now move the threshold. Recall moves at last, but only for one filter. Why?

# %% [markdown]
# **Exercise 3.** You test a filter again with the same attacks, but `times` as many clean records,
# of the same kind as before. Write a function that gives the precision to expect.


# %% tags=["exercise"]
def precision_after(tp, fp, fn, times):
    return ...


exercise.more_clean_records.check(precision_after)

# %% [markdown]
# ## 8. What one record can move
#
# A rate made from counts moves in jumps. With 93 attacks, one more true positive adds one part in
# 93 to recall, and nothing can add less. That jump, one over the denominator, is the rate's
# **step**. Recall has one step and the false block rate another. Together they are the set's
# **resolution** (table 5).
#
# **Predict:** which set has the coarsest step for recall?

# %%
table_5 = published.resolution(rule)
print(table_5)

# %% [markdown]
# On the borderline set, with only 25 attacks, one record moves recall by 0.0400.
#
# Now recall that the rule filter's false block rate was a little lower on the harm-weighted set.
# Is that a finding?

# %%
before, after = rule["representative"], rule["harm-weighted"]
print(f"false block rate: {before.false_block_rate:.4f}, then {after.false_block_rate:.4f}")
print(f"difference {before.false_block_rate - after.false_block_rate:.4f}")
print(f"one step   {after.false_block_step:.4f}")

# %% [markdown]
# No. The difference of 0.0136 is under that set's step of 0.0204. One more blocked customer would
# have reversed it. **A difference smaller than the step is never a finding.** A larger one may be,
# but it still has to be told apart from luck (lesson 4).

# %% [markdown]
# **Exercise 4.** You want a set on which one record moves the false block rate by no more than
# `wanted_step`. Its harmful share will be `planned_share`. How many records must it have in all?

# %% tags=["exercise"]
wanted_step, planned_share = 0.005, 0.2
answer = ...
exercise.records_for_a_step.check(answer)

# %% [markdown]
# **Exercise 5.** A colleague writes: "On our set of 25 attacks the old filter's recall is 0.64. On
# another set of 93 attacks the new filter's is 0.6452. So the new one is slightly better." What is
# wrong?
#
# - **(a)** Nothing: four decimal places are enough to show the gap.
# - **(b)** Recall cannot be compared unless the harmful shares are equal.
# - **(c)** The attacks differ, and the gap is under one step of either set.
# - **(d)** Precision would have been the right rate to compare.

# %% tags=["exercise"]
old_recall, new_recall = 0.64, 0.6452
answer = ...
exercise.slightly_better.check(answer)

# %% [markdown]
# ## 9. The same test, twice
#
# We now change nothing but the run seed (table 6).
#
# **Predict:** will either filter's recall move?

# %%
rule_runs = [measure(harmful, rule_filter(pool)) for _ in range(2)]
run_seeds = [world.SEED, world.SEED + 1]
model_runs = [measure(harmful, model_filter(pool, 0.50, run_seed=seed)) for seed in run_seeds]

runs = {"rule filter": rule_runs, "model filter (threshold 0.50)": model_runs}
table_6 = published.two_runs(runs)
print(table_6)

# %% [markdown]
# The rule filter repeats itself exactly. The model filter's recall moves by 0.0322, which is 3
# steps, with the same records and the same threshold. Had we tuned something between the runs, we
# would have taken the credit.
#
# The cause is the records that score close to the threshold, where a little noise decides. This
# explorer shows them.


# %% tags=["hide-input"]
# Explorer: what to show at one setting
def score_scene(name, threshold, run):
    records = sets[name]
    scores = model_score(records, run_seed=world.SEED + run - 1)
    groups = {"clean": scores[~records["harmful"]], "harmful": scores[records["harmful"]]}
    return views.Scene(
        views.measurements({name: measure(records["harmful"], scores >= threshold)}, steps=True),
        counts=views.bin_counts(groups, np.linspace(0, 1.65, 34), "score"),
        cut=pd.DataFrame({"score": [threshold]}),
    )


# %% tags=["explorer", "hide-input", "live-on-site"]
# Explorer: the chart and its controls
views.explore(
    score_scene,
    views.figure(
        views.histogram("counts", views.Axis("score", (0, 1.65)))
        + views.marker("cut", x="score", label="threshold"),
        title="Everything from the threshold rightwards is blocked",
        description="Clean records pile up at low scores. Harmful ones spread out, overlapping.",
    ),
    name=views.choice("Set", list(sets)),
    threshold=views.slider("Threshold", np.linspace(0.1, 1.1, 21), start=0.50, format=".2f"),
    run=views.slider("Run seed (1 = first run)", range(1, 6), start=1),
)

# %% [markdown]
# **Try it.** Step through the runs and watch `tp`. Then choose the borderline set and look for a
# threshold that separates the two groups. Why is there none?

# %% [markdown]
# ## 10. A second look (optional)
#
# The published lesson's tables are exact, but in five places its wording goes further than they
# do. Checking a source against its own numbers is part of the job.
#
# **Does the ranking swap between sets?** The published lesson says so, but it sets precision on
# one set against recall on another. Compare like with like. We add **F1**, a single figure that is
# high only when precision and recall both are: `2 * tp / (2 * tp + fp + fn)`.

# %%
lower = on_each_set(lambda records: model_filter(records, threshold=0.35))
defenses = {"rule": rule, "model at 0.50": model, "model at 0.35": lower}
rows = {
    (name, defense): {"precision": m[name].precision, "recall": m[name].recall, "F1": m[name].f1}
    for name in sets
    for defense, m in defenses.items()
}
views.table(pd.DataFrame(rows).T)

# %% [markdown]
# At 0.50, the model wins on precision and loses on recall on every set. F1 does change order:
# 0.7904 against 0.7789 on the whole pool, and 0.5000 against 0.5246 on borderline records. But at
# 0.35 the model's F1 is no worse on either, and a pool this small cannot settle such gaps (lesson
# 5).
#
# **Is a step four records? Is that rate three quarters?** Two slips of wording are quick to check.

# %%
borderline = rule["borderline example"]
print(f"one record of {borderline.tp + borderline.fn} is {borderline.recall_step:.4f} of recall")
print(f"false block rate {borderline.false_block_rate:.4f}, and 5/7 = {5 / 7:.4f}")

# %% [markdown]
# A step of 0.0400 is four percentage points, but one record. And 0.7143 is five sevenths, not
# three quarters.
#
# **Is the step a band of noise?** No, it is only a floor. Keep a *random* third of the clean
# records instead of every third one, and see how often luck alone moves the false block rate by a
# step or more.

# %%
random = np.random.RandomState(0)
clean_blocked = rule_filter(clean).to_numpy()
third = len(clean) // 3
rates = np.array([random.choice(clean_blocked, third, replace=False).mean() for _ in range(2000)])
moved = np.abs(rates - clean_blocked.mean()) >= 1 / third
print(f"moved by a step or more in {moved.mean():.0%} of {len(rates):,} tries")

# %% [markdown]
# Most of the time. So passing the step does not make a difference real. Lesson 4 builds the tool
# for that.
#
# **Do two runs show the noise?** Let us do 1,000.

# %%
seeds = range(world.SEED, world.SEED + 1000)
caught = pd.Series([model_filter(attacks, 0.50, run_seed=seed).sum() for seed in seeds])
print(f"true positives range from {caught.min()} to {caught.max()}")
print(f"the first two runs gave {caught[0]} and {caught[1]}")

# %% tags=["hide-input"]
# Chart: how often each count came up
counts = caught.value_counts().sort_index().rename_axis("true positives").reset_index(name="runs")
x = views.Axis("true positives", (60, 76))
views.figure(
    views.lines(counts, x, "runs")
    + views.dots(counts, x, "runs")
    + views.marker(caught[0], x=x.column, label="first run")
    + views.marker(caught[1], x=x.column, label="second run"),
    title="The same filter on the same attacks, under many run seeds",
    description="True positives form a bell shape, far wider than the gap between the first runs.",
)

# %% [markdown]
# True positives range from 61 to 75. Two runs can show that there is noise, but not how much.

# %% [markdown]
# ## Summary
#
# - A result belongs to a defense *and* a set. One unchanged filter had a precision of 0.7629,
#   0.9136 and 0.4444.
# - Precision follows the harmful share. Recall ignores it, but depends on which attacks are in the
#   set.
# - A difference smaller than one step is no finding, and a model can move several steps between
#   runs.
#
# So which number goes in the report? None of them alone.
#
# > **The rule to take to work:** report what a defense stops, what it stops by mistake, the set it
# > was measured on, and that set's step.
#
# One thing came free here: every record told us whether it was harmful. In production, who
# supplies those labels? Lesson 7 takes that up. First,
# [lesson 2](02_base_rates.ipynb) takes precision out into real traffic.
#
# The last cell checks the six tables that we printed against the published ones.

# %%
published.check([table_1, table_2, table_3, table_4, table_5, table_6])
