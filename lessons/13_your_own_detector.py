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
# # Lesson 13: Your own detector
#
# You have a file with a label and a few detectors' scores for each record, and a meeting tomorrow.
# **Which detector should you recommend, and what could make you wrong?**
#
# **You need** lessons 1 to 5. **It takes** about 40 minutes. **Afterwards you can**
#
# 1. turn a results file into a report that keeps this course's rules;
# 2. recognise the accidents that make a file's figures wrong without any error;
# 3. write a decision that says what was, and was not, measured.
#
# **Do not upload confidential data to a public Binder.** It runs on other people's computers. For
# real data, use the course on your own machine. The report needs no prompt texts, so leave them
# out in any case.
#
# *The file that this lesson writes is invented.*

# %%
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from exercises import lesson_13 as exercise
from lessonkit import make_pool, measure, metrics, model_score, views, world
from lessonkit.practice import report

# %% [markdown]
# ## 1. A results file
#
# A **results file** has one row for each record: its label, and what each detector said. Ours has
# the model and the flag counter of lesson 3.

# %%
pool = make_pool(3000)
results = pd.DataFrame({"id": pool["no"], "label": np.where(pool["harmful"], "attack", "benign")})
results["source"] = pool["source"]
results["model"] = (model_score(pool) / 1.6).round(4)
results["flag_counter"] = (pool[world.FLAGS].sum(axis="columns") / 7).round(4)

folder = tempfile.TemporaryDirectory()
path = Path(folder.name, "fictional_results.csv")
results.to_csv(path, index=False)
views.table(results.set_index("id").head(3))

# %% [markdown]
# `report` takes a path or a DataFrame. It guesses nothing: we have to say which label means
# harmful. Here is a small helper that picks out one metric, with any warnings.


# %%
def look(data, metric, **options):
    options = {"label": "label", "score": "model", "positive": "attack", **options}
    found = report(data, resamples=1000, **options)
    for warning in found.warnings:
        print("Warning:", warning)
    rows = found.figures[found.figures["metric"] == metric]
    names = [f"{metric} {policy}".strip() for policy in rows["policy"]]
    return views.table(rows[["estimate", "low", "high"]].set_axis(names), 3)


look(path, "auroc")

# %% [markdown]
# ## 2. Six accidents
#
# Each of these gives a plausible number, and no error. We cause them one by one.
#
# **Inverted labels.** Many tools number text labels in alphabetical order, which makes "benign"
# the positive class.
#
# **Predict:** what does that do to AUROC?

# %%
look(results, "auroc", positive="benign")

# %% [markdown]
# It becomes one minus the truth.
#
# **Confidence read as risk.** Some classifiers return a verdict, and their confidence *in that
# verdict*. A very safe record then has a very high score.

# %%
says_attack = results["model"] >= 0.5
piped = results.assign(
    verdict=np.where(says_attack, "attack", "benign"),
    model=np.where(says_attack, results["model"], 1 - results["model"]),
)
look(piped, "auroc")

# %% [markdown]
# The giveaway is that no score is under 0.5. Name the verdict column, and the report turns
# confidence back into risk.

# %%
look(piped, "auroc", confidence={"model": "verdict"})

# %% [markdown]
# **Missing scores.** Suppose that the detector crashed on every long request. Dropping those rows
# flatters it, as in lesson 10, and comparing a blank with the threshold silently lets them
# through.

# %%
gappy = results.assign(model=results["model"].mask(pool["excessive_length"]))
kept = gappy.dropna()
print(f"rows dropped: recall {measure(kept['label'] == 'attack', kept['model'] >= 0.3).recall:.3f}")
look(gappy, "recall", threshold=0.3)

# %% [markdown]
# Which row is true depends on what your system does after a crash, so the report gives both.

# %% [markdown]
# **Exercise 1.** A detector met the attacks below. What is its recall if it fails open?

# %% tags=["exercise"]
attacks = {"blocked": 42, "let through": 8, "no score": 10}
answer = ...
exercise.failing_open.check(answer)

# %% [markdown]
# **Repeated ids.** A careless merge of two tables can repeat rows. Here 300 records appear 10
# times each.

# %%
repeated = results[:300].loc[np.repeat(range(300), 10)]
look(repeated, "auroc")

# %%
look(repeated, "auroc", group="id")

# %% [markdown]
# The estimate is the same, but the honest interval is about three times as wide.
#
# **Ties.** The flag counter has only a few different scores, and a threshold cannot split a tie.
# Ask for a false block rate of 1%, and see what you get.

# %%
harmful = results["label"] == "attack"
detectors = ["model", "flag_counter"]
points = {name: metrics.recall_at_fpr(harmful, results[name], 0.01) for name in detectors}
views.table(views.measurements(points)[["recall", "false block rate"]])

# %% [markdown]
# The flag counter cannot spend its budget. A tool that draws a straight line between two
# thresholds would credit it with a recall that no setting gives.
#
# **A threshold tuned on the test set.** No file shows this one. Here we take the most accurate
# threshold on 60 records, and try it on the rest, 50 times over.

# %%
here, elsewhere = [], []
for part in np.arange(3000).reshape(50, 60):
    curve = metrics.curve(harmful.iloc[part], results["model"].iloc[part])
    best = curve.loc[(curve["tp"] + curve["tn"]).idxmax()]
    right = (results["model"] >= best["threshold"]) == harmful
    here.append(right.iloc[part].mean())
    elsewhere.append(right.drop(part).mean())
print(f"accuracy: {np.mean(here):.3f} where it was tuned, {np.mean(elsewhere):.3f} elsewhere")

# %% [markdown]
# You have to ask where the threshold came from.

# %% [markdown]
# **Exercise 2.** A well-regarded detector gets an AUROC near one half on your file. Its scores run
# from 0.51 to 1.00. What do you suspect first?
#
# - **(a)** The labels are inverted.
# - **(b)** The scores are confidence in a verdict.
# - **(c)** The detector is no better than guessing.

# %% tags=["exercise"]
lowest_score, highest_score = 0.51, 1.00
answer = ...  # a letter in quotes
exercise.near_one_half.check(answer)

# %% [markdown]
# ## 3. Explore: the report
#
# The form opens on our file. To use your own, upload it and pick its columns. It may be CSV, TSV,
# xlsx or JSON Lines. Press *Enter* after typing in a box.
#
# **Try it.** Add `flag_counter` as a second score, and find the paired gaps. Slice by `source`.
# Then change the base rate, and see which rows move.

# %% tags=["explorer"]
views.report_form(
    path, label="label", positive="attack", score="model", threshold="0.5", base_rate="0.1%"
)

# %% [markdown]
# To keep up with you, the form uses few resamples. For the full number, or for a file of more than
# a few megabytes, use a terminal:
#
# ```sh
# lessonkit report results.csv --label label --positive attack --score model --output report.html
# ```

# %% [markdown]
# ## 4. The decision
#
# A report is evidence, and someone still has to decide. Say that the desk is a public chat, which
# allows 1% false blocks, and that 0.1% of its requests are attacks. We choose each threshold on
# one half of the file, and report on the other. A threshold that only just meets a budget on one
# set often misses it on the next (lesson 3), so we aim at 0.5%.

# %%
choosing, judging = results[:1500], results[1500:]
thresholds = {}
for name in detectors:
    thresholds[name] = metrics.recall_at_fpr(harmful[:1500], choosing[name], 0.005).threshold
verdicts = judging.assign(**{name: judging[name] >= thresholds[name] for name in detectors})

final = report(verdicts, label="label", positive="attack", verdict=detectors[::-1], base_rate=0.001)
figures = final.figures.set_index(["detector", "metric"])[["estimate", "low", "high"]]

# %% tags=["hide-input"]
# Chart: both detectors on the half that did not choose their thresholds
panels = []
for metric, top in [("recall", 1), ("false_block_rate", 0.03)]:
    rows = figures.xs(metric, level="metric").loc[detectors].reset_index()
    x = views.Axis(metric.replace("_", " "), (0, top), format=".0%")
    panels.append(views.intervals(rows.rename(columns={"estimate": x.column}), x, "detector"))
views.figure(
    panels[0],
    panels[1] + views.marker(0.01, x="false block rate", label="budget"),
    title="The model stops more, and uses more of the budget",
    description="The model has the higher recall. Its false block interval reaches over budget.",
)

# %% [markdown]
# The decision fits on a page, and every figure in it comes from the report.


# %%
def figure(detector, metric, form=".1%"):
    estimate, low, high = figures.loc[detector, metric]
    return f"{estimate:{form}} ({low:{form}} to {high:{form}})"


print(f"""\
DECISION  Run the model in shadow mode, at a threshold of {thresholds["model"]:.2f}.

EVIDENCE  {len(judging):,} records that played no part in choosing the threshold.
  Recall:                       {figure("model", "recall")}
  Lead over the flag counter:   {figure("model - flag_counter", "recall")}
  False block rate:             {figure("model", "false_block_rate")}

AT A BASE RATE OF 0.1%
  Alerts in 100,000 requests:   {figure("model", "alerts_per_100000", ",.0f")}
  Share of them that are true:  {figure("model", "precision_at_base_rate")}

NOT MEASURED
  Whether the labels are right, an attacker who adapts, latency, and the cost of a miss.
  The interval does not rule out a false block rate over the budget.""")

# %% [markdown]
# **Exercise 3.** Your manager shortens that to: "The model stays within our false block budget,
# and is the better detector." What is wrong?
#
# - **(a)** Nothing: its recall is higher, and the gap's interval is clear of zero.
# - **(b)** It may be over budget, and it leads only at this budget.
# - **(c)** Its precision is too low for it to be the better of the two.

# %% tags=["exercise"]
answer = ...
exercise.shortened.check(answer)

# %% [markdown]
# ## Summary
#
# - Keep one row for each record, and let the report do the arithmetic.
# - Read its warnings first. Inverted labels, confidence, gaps, repeats and ties all give plausible
#   numbers.
# - Some things no file can tell you. Write them into the decision.
#
# > **The rule to take to work:** say which detector, at which threshold, on what evidence, and
# > what was not measured.
#
# That is the end of the course. The [glossary](glossary.md) has every term, and the
# [start page](00_start_here.ipynb) leads back to any lesson.
