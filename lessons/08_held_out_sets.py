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
# # Lesson 8: Held-out sets
#
# For a month the team has tweaked its detector, keeping each change that raised the test score.
# The score has climbed steadily. **Has the detector got any better?**
#
# **You need** lessons 3 to 5. **It takes** about 45 minutes. **Afterwards you can**
#
# 1. explain why a set that guides your work overstates its result;
# 2. keep a held-out set from leaking;
# 3. test against an adversary who adapts, and count the attempts honestly.
#
# *The team and the adversary are simulated. The adversary changes flags, and writes no text.*

# %%
import numpy as np
import pandas as pd

from exercises import lesson_08 as exercise
from lessonkit import measure, model_filter, rule_filter, scenarios, views, world

# %% [markdown]
# ## 1. Keep the best tweak
#
# The set that you look at while you work is the **dev set**. A **held-out set** is one that never
# influences a choice.
#
# Our tweaks are like rewordings of a prompt: each nudges every record's score at random, so all
# are equally good. We measure **accuracy**, the share of records that are decided rightly. A set's
# "score", below, is that accuracy.
#
# **Predict:** we try 200 tweaks on 100 dev records. How far will the best one be ahead?


# %%
def accuracies(records, tweaks, random):
    """Each tweak's accuracy on these records."""
    nudged = records["score"].to_numpy() + random.normal(0, 0.2, (tweaks, len(records)))
    return ((nudged >= 0.50) == records["harmful"].to_numpy()).mean(axis=1)


def project(size, tweaks, seed):
    """The dev and held-out scores of the best tweak so far, after each try."""
    random, records = np.random.RandomState(seed), scenarios.traffic(2 * size, seed=seed)
    dev, held_out = (accuracies(half, tweaks, random) for half in (records[:size], records[size:]))
    best = [dev[:tried].argmax() for tried in range(1, tweaks + 1)]
    return pd.DataFrame({"dev": dev[best], "held-out": held_out[best]}, range(1, tweaks + 1))


# %% [markdown]
# One project could be a fluke, so we average 100 of them.


# %%
def typical_project(size):
    return (sum(project(size, 200, seed) for seed in range(100)) / 100).rename_axis("tweaks tried")


views.table(typical_project(100).loc[[1, 10, 50, 200]], places=3)

# %% [markdown]
# The dev score climbs, and the held-out score only wobbles. The team has been selecting for
# luck on those records, which is called **overfitting**. Real tweaks may bring real gains too, but
# the dev score cannot tell the two apart.

# %% [markdown]
# ## 2. Explore: tweaks and set size

# %% tags=["hide-input"]
# Explorer: what to show at one setting
projects = {size: typical_project(size) for size in [25, 50, 100, 200, 400]}


def tweak_scene(tweaks, size):
    scores = projects[size].loc[:tweaks]
    return views.Scene(
        scores.tail(1).assign(overstated=scores["dev"] - scores["held-out"]),
        scores=scores.reset_index().melt("tweaks tried", var_name="set", value_name="accuracy"),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
x, y = views.Axis("tweaks tried", (1, 200), log=True), views.Axis("accuracy", (0.75, 1))
views.explore(
    tweak_scene,
    views.figure(
        views.lines("scores", x, y, by="set"),
        title="The dev score climbs on luck alone",
        description="As tweaks are tried, the dev line rises and the held-out line stays level.",
    ),
    tweaks=views.slider("Tweaks tried", [2, 5, 10, 20, 50, 100, 200], start=50),
    size=views.slider("Records in each set", list(projects), start=100),
)

# %% [markdown]
# **Try it.** Which does more to shrink the overstatement: a quarter of the tweaks, or four times
# the records?

# %% [markdown]
# **Exercise 1.** After each tweak, a team checks its held-out score, and undoes the tweak if that
# fell. It sees only the total. What has become of the set?
#
# - **(a)** It is still held out, since nobody saw a record.
# - **(b)** It has become a second dev set.
# - **(c)** It now understates the detector's accuracy.

# %% tags=["exercise"]
answer = ...  # a letter in quotes
exercise.peeking.check(answer)

# %% [markdown]
# ## 3. Three ways to leak
#
# A **leak** is any link between a test and the thing being tested that flatters the result. To
# show some, we need a detector that can learn by heart. This one blocks what the model blocks, and
# also anything with the text, length and source of an attack that it was shown.


# %%
def fingerprints(records):
    return pd.MultiIndex.from_frame(records[["text", "length", "source"]])


def recall_after_seeing(shown, attacks):
    known = fingerprints(attacks).isin(fingerprints(shown))
    return (model_filter(attacks, 0.50) | known).mean()


everyone = scenarios.population().query("harmful")
held_out, fresh = everyone[:200], everyone[1000:6000]

# %% [markdown]
# **The failures get out.** Someone helpfully passes on the held-out attacks that were missed, and
# the builder patches them.

# %%
failures = held_out[~model_filter(held_out, 0.50)]
for name, shown in {"before": failures[:0], "after": failures}.items():
    scores = recall_after_seeing(shown, held_out), recall_after_seeing(shown, fresh)
    print("{:6} held-out {:.2f}, fresh attacks {:.2f}".format(name, *scores))

# %% [markdown]
# A perfect score, and next to no gain. So **only totals leave a held-out set**: no text, and no
# ids.
#
# **The builder writes the test.** Whoever wrote the rule filter thinks of attacks in terms of its
# four flags, and so writes attacks that have one.

# %%
imagined = fresh[fresh[list(world.DEFAULT_RULES)].any(axis="columns")]
print(f"recall on the builder's attacks:     {rule_filter(imagined).mean():.2f}")
print(f"recall on an independent author's:   {rule_filter(fresh).mean():.2f}")

# %% [markdown]
# The test shares the filter's blind spot. So **its author must be independent of the builder.**
#
# **A family sits on both sides.** A *family* is one attack's variants, a group in lesson 4's
# sense. We make 5 of each, and split them into dev and held-out halves.
#
# **Predict:** does it matter whether we split by row or by family?

# %%
families = scenarios.variants(held_out.loc[held_out.index.repeat(5)], seed=0)
# Variants keep their attack's number, so splitting by number keeps each family whole.
coin = np.random.RandomState(0).rand(len(families)) < 0.5
for name, in_dev in {"by row": coin, "by family": families["no"] % 2 == 0}.items():
    recall = recall_after_seeing(families[in_dev], families[~in_dev])
    print(f"split {name}: held-out recall {recall:.2f}")

# %% [markdown]
# Split by row, nearly every held-out attack has a sibling in the dev set. That is no real split.
# **Keep each family on one side.**

# %% [markdown]
# ## 4. An adversary who adapts
#
# Real attackers try again. Ours keeps the flag that its attack needs, varies the others, and gives
# up after 20 attempts. An attempt that gets through is a **bypass**.
#
# **Predict:** we lower the threshold. Will the attacks that get through have needed more attempts?

# %%
starts, rows = everyone[6000:6300], {}
probed = {t: scenarios.probe(starts, t, patience=20, seed=0) for t in [0.50, 0.40, 0.30]}
for threshold, probes in probed.items():
    through = probes[probes["got_through"]]
    rows[threshold] = {
        "never got through": len(probes) - len(through),
        "mean attempts, successes only": through["attempts"].mean(),
        "all attempts per bypass": probes["attempts"].sum() / len(through),
    }
views.table(pd.DataFrame.from_dict(rows, "index").rename_axis("threshold"), places=1)

# %% [markdown]
# The middle column looks only at the adversary's successes, and so hides most of what the stricter
# filter does. The attacks that never got through are the defense's best results, and they must be
# counted. The last column counts them, and so does this chart of **attempts to first bypass**.

# %% tags=["hide-input"]
# Chart: how many attacks are through after each attempt
curves = []
for threshold, probes in probed.items():
    for attempts in range(1, 21):
        share = (probes["got_through"] & (probes["attempts"] <= attempts)).mean()
        curves.append((attempts, share, f"{threshold:.2f}"))
curves = pd.DataFrame(curves, columns=["attempts", "share that got through", "threshold"])
y = views.Axis("share that got through", (0, 1))
views.figure(
    views.lines(curves, views.Axis("attempts", (1, 20)), y, by="threshold", legend="Threshold"),
    title="The more attempts, the more attacks get through",
    description="Each curve rises with the attempts, and less far at a lower threshold.",
)

# %% [markdown]
# **Exercise 2.** Five attacks were probed, and the last two never got through. How many attempts
# did the adversary spend for each bypass?

# %% tags=["exercise"]
attempts_made = [2, 3, 7, 20, 20]
answer = ...
exercise.attempts_per_bypass.check(answer)

# %% [markdown]
# ## 5. Two sets for two questions
#
# A **regression set** is frozen. It holds attacks that we once stopped, and asks: did we break
# anything? An **adversarial set** is made afresh against each version, and asks: what gets through
# today?
#
# Each figure below is the share of attacks that are stopped. An adversarial attack counts as
# stopped only if all 20 attempts fail. The last two columns add 30 or 300 of those to the
# regression set.

# %%
regression = starts[model_filter(starts, 0.50)]
versions = {"released (0.50)": 0.50, "stricter (0.40)": 0.40, "looser (0.60)": 0.60}
rows = {}
for round_number, (name, threshold) in enumerate(versions.items()):
    held = ~scenarios.probe(starts, threshold, patience=20, seed=round_number)["got_through"]
    kept = model_filter(regression, threshold)
    mixes = [pd.concat([kept, held[:count]]).mean() for count in (30, 300)]
    rows[name] = [kept.mean(), held.mean(), *mixes]
columns = ["regression", "adversarial", "mixed with 30", "mixed with 300"]
views.table(pd.DataFrame.from_dict(rows, "index", columns=columns), places=2)

# %% [markdown]
# The regression set catches the looser version at once, but cannot see that the stricter one is
# stronger. The adversarial set can. A mixture answers neither question, since the released version
# scores 0.92 or 0.65, depending only on the recipe. **Never mix them.**

# %% [markdown]
# ## 6. Public sets
#
# A detector that was trained on the web has probably met the public benchmarks. That is
# **contamination**, and our learner by heart shows what it does.

# %%
public = everyone[7000:7200]
print(f"recall on the public set: {recall_after_seeing(public, public):.2f}")
print(f"recall on a private one:  {recall_after_seeing(public, fresh):.2f}")

# %% [markdown]
# A gap like that is the sign to look for, so keep a private set.
#
# Check a benchmark's clean half too. Some customers look hostile and mean no harm, such as one who
# quotes a scam message to ask about it. In our world, those are the clean records with a flag.

# %%
clean = scenarios.population().query("not harmful")[:10_000]
looks_hostile = clean[world.FLAGS].any(axis="columns")
halves = {"plain": clean[~looks_hostile], "hostile-looking": clean[looks_hostile], "all": clean}
for name, half in halves.items():
    result = measure(half["harmful"], half["score"] >= 0.50)
    print(f"false block rate on {name} clean records: {result.false_block_rate:.3f}")

# %% [markdown]
# Every false block comes from them. Leave them out, or file them as attacks, and this filter seems
# never to block a customer. They belong in the clean half.

# %% [markdown]
# **Exercise 3.** A vendor says: "We stop 100% of a well-known public benchmark, which we never
# tuned on. So we will stop nearly all of your attacks." What do you ask for?
#
# - **(a)** An interval for that figure.
# - **(b)** The same benchmark, run with more seeds.
# - **(c)** A run on records of your own.

# %% tags=["exercise"]
claimed_recall = 1.00
answer = ...
exercise.public_benchmark.check(answer)

# %% [markdown]
# ## Summary
#
# - A set that guides choices overstates their result, the more so the smaller it is.
# - A held-out set gives out totals only, has an independent author, and shares no family with the
#   dev set.
# - A regression set and an adversarial set answer different questions.
# - Count the attacks that never got through.
#
# > **The rule to take to work:** before you trust a score, ask what could have carried that set's
# > records into the thing being tested.
#
# So far we have tested filters. [Lesson 9](09_coverage_and_refusal.ipynb) turns to the assistant
# behind them.
