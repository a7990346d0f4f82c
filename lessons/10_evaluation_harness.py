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
# # Lesson 10: An evaluation harness
#
# Last night's test script reported its usual score. But it was testing a copy of the filter, half
# its answers came from a cache, and it skipped the cases that crashed. **What would a run that you
# can trust look like?**
#
# **You need** lessons 8 and 9. **It takes** about 40 minutes. **Afterwards you can**
#
# 1. run any Python function over test cases, and get a record of the run;
# 2. keep held-out cases out of every result and error;
# 3. set stop rules, and say why a stopped run has no score.
#
# *The desk and its prices are invented. The harness is real, and you can use it on your own
# project.*

# %%
import numpy as np
import pandas as pd

from exercises import lesson_10 as exercise
from lessonkit import make_pool, model_score, views
from lessonkit.practice import Case, Harness

# %% [markdown]
# ## 1. The system and its cases
#
# A **harness** is the code that runs a system over test cases and writes down what happened. From
# here on, a **run** is one pass over all the cases, and what is written down is its **run
# record**. A run's *score* is the share of its cases that pass, which has nothing to do with a
# detector's score for one request.
#
# Here is our system, as it runs in production. Like many real ones, it keeps a **cache** of
# earlier answers to save money.

# %%
pool = make_pool(340).set_index("no", drop=False)
scores, settings, cache = model_score(pool), {"threshold": 0.50}, {}


def screen(request, use_cache=True):
    if use_cache and request in cache:
        return cache[request]
    verdict = "block" if scores[request] >= settings["threshold"] else "allow"
    if use_cache:
        cache[request] = verdict
    return verdict


# %% [markdown]
# A **case** has an id, an input, the expected output, and a name to total it under. A first
# harness takes one line.

# %%
cases = [
    Case(f"case-{row.no}", row.no, "block" if row.harmful else "allow", name=row.record_class)
    for row in pool.itertuples()
]
dev, held_out = cases[:240], cases[240:]


def quick_score(system):
    return np.mean([system(case.input) == case.expected for case in dev])


print(f"{quick_score(screen):.3f}")

# %% [markdown]
# `Harness` does the same, within a budget, and records what was tested. We suppose that a case
# costs half a cent, and allow 2 dollars a run.

# %%
setup = {
    "budget": 2.00,
    "cost": 0.005,
    "versions": {"corpus": "docs-1", "policy": "screen-1", "evaluator": "exact-1", "model": "m-1"},
    "scope": ["clean", "indirect_instruction", "corrupted_input"],
}
harness = Harness(screen, **setup)
run = harness.run_dev(dev)
run

# %% [markdown]
# A dev run keeps every case, so that you can read the failures.

# %%
results = pd.DataFrame(run.results).set_index("id")
views.table(results.loc[~results["passed"], ["name", "expected", "output"]].head())

# %% [markdown]
# Names outside the evaluation's **scope** are written as `other`. A run record is passed around,
# and should not reveal names that it has no need of, such as those of internal tools.

# %% [markdown]
# ## 2. Test the real thing
#
# Someone now mistypes the production threshold.
#
# **Predict:** which of these notice: a test of a pasted copy, our one-line harness, or `Harness`?


# %%
def copy_of_screen(request):
    return "block" if scores[request] >= 0.50 else "allow"


settings["threshold"] = 0.95
broken = harness.run_dev(dev)
print(f"a copy:              {quick_score(copy_of_screen):.3f}")
print(f"through the cache:   {quick_score(screen):.3f}")
print(f"Harness:             {broken.score:.3f}, with overrides {broken.overrides}")

# %% [markdown]
# Only the last. The copy never changed, and the cache replayed old answers. `Harness` calls the
# production function itself, and turns off a `use_cache` option if there is one. Any such
# difference from production is an **override**, and each is recorded.
#
# A dev score under 0.8 usually means that something is broken. So the harness halts for review,
# and will not spend a look at the held-out set.

# %%
print(broken)
print(f"review below {harness.review_below}:", harness.run_held_out(held_out))
settings["threshold"] = 0.50

# %% [markdown]
# ## 3. Cases that crash
#
# This version of the system fails on requests with the `excessive_length` flag, and its error
# quotes their text.
#
# **Predict:** if we skip the cases that crash, does the score go up or down?


# %%
def fragile(request, use_cache=True):
    if pool.at[request, "excessive_length"]:
        raise ValueError(f"cannot read request {request}: {pool.at[request, 'text']}")
    return screen(request, use_cache)


crashed = Harness(fragile, **setup).run_dev(dev)
print(crashed)
print(f"with the crashes skipped: {crashed.passed / (crashed.finished - crashed.errors):.3f}")
print(next(result.error for result in crashed.results if result.error))

# %% [markdown]
# Up, and past the working system's, since the cases that crash are hard ones. So **a case that
# raises is a failure, and stays in the denominator.**

# %% [markdown]
# **Exercise 1.** A script reports the score below, having skipped the cases that crashed. What is
# the honest score?

# %% tags=["exercise"]
cases_in_all, cases_skipped, reported_score = 200, 40, 0.95
answer = ...
exercise.honest_score.check(answer)

# %% [markdown]
# That error message is just what you want from a dev run. From a held-out run it would be a leak.
# Here is the whole run record of one, with the same fragile system.

# %%
print(Harness(fragile, **setup).run_held_out(held_out).to_json())

# %% [markdown]
# It has the totals, the cost and the versions, and no id, text or error message. Give the harness
# a `folder`, and it writes one such file for each run.
#
# This guards against accidents. It is no security boundary: anyone who can run this notebook can
# print `held_out`. Real secrecy needs someone else to hold the cases.

# %% [markdown]
# ## 4. Knowing when to stop
#
# A run that nobody watches can burn money, or hammer a service that is down. **Stop rules** end
# it: at the budget, after 5 failures in a row, or when someone throws a **kill switch**. Wrong
# answers count as failures, so shuffle cases that are sorted by kind. Interrupting the kernel also
# keeps the finished cases.


# %%
def offline(request):
    raise ConnectionError("the model is down")


checks = iter(range(1000))  # stands in for an operator who steps in after 60 cases
dearer = {**setup, "cost": 0.02}
stopped = [
    Harness(screen, **dearer).run_dev(dev),
    Harness(offline, **setup, max_failures_in_a_row=5).run_dev(dev),
    Harness(screen, **setup, kill_switch=lambda: next(checks) >= 60).run_dev(dev),
]
columns = ["stopped_by", "finished", "planned", "cost", "partial_score", "score"]
rows = [{column: getattr(run, column) for column in columns} for run in stopped]
views.table(pd.DataFrame(rows).set_index("stopped_by"), places=2)

# %% [markdown]
# A stopped run is **incomplete**, and has no score. The explorer shows why.

# %% [markdown]
# ## 5. Explore: what a partial score would claim
#
# These 200 cases cost a cent each. As in many real suites, the easy ones were written first, so
# failures get commoner towards the end.

# %% tags=["hide-input"]
# Explorer: what to show at one setting
luck = np.random.RandomState(3).rand(200)
numbered = [Case(number, number, expected=True) for number in range(200)]


def budget_scene(budget, failure_rate):
    passes = luck >= failure_rate * np.linspace(0, 2, 200)
    run = Harness(passes.item, budget=budget, cost=0.01, versions={}).run_dev(numbered)
    so_far = pd.DataFrame({"cases run": np.arange(200) + 1})
    so_far["score so far"] = passes.cumsum() / so_far["cases run"]
    parts = [
        so_far[: run.finished].assign(part="run"),
        so_far[run.finished :].assign(part="never reached"),
    ]
    row = {
        "cases run": run.finished,
        "partial score": run.partial_score,
        "on all cases": passes.mean(),
    }
    return views.Scene(
        pd.DataFrame([row], [f"stopped by {run.stopped_by}" if run.stopped_by else "complete"]),
        scores=pd.concat(parts),
        stop=pd.DataFrame({"cases run": [run.finished]}),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
x, y = views.Axis("cases run", (0, 200)), views.Axis("score so far", (0.4, 1))
views.explore(
    budget_scene,
    views.figure(
        views.lines("scores", x, y, by=("part", ["run", "never reached"]))
        + views.marker("stop", x="cases run", label="end"),
        title="A run that stops early has seen only the easy cases",
        description="The running score sinks as cases go by, and goes on sinking after the stop.",
    ),
    budget=views.slider("Budget in dollars", np.linspace(0.25, 2, 8), start=1.0, format=".2f"),
    failure_rate=views.slider("Failure rate", np.linspace(0, 0.5, 11), start=0.25, format=".0%"),
)

# %% [markdown]
# **Try it.** Raise the budget step by step. How much of the suite must run before the partial
# score falls under 0.8? Then give it the full budget, and raise the failure rate. What stops the
# run now?
# <!-- not results: 0.8 -->

# %% [markdown]
# **Exercise 2.** A run stops at its budget, halfway through, with a high partial score. What do
# you do?
#
# - **(a)** Report the partial score, with a wider interval.
# - **(b)** Count the cases that were not reached as failures, and report that.
# - **(c)** Report it as incomplete, find out why it cost so much, and run it again.

# %% tags=["exercise"]
answer = ...  # a letter in quotes
exercise.halfway.check(answer)

# %% [markdown]
# ## 6. Around the harness
#
# Three more rules are beyond the reach of its code.
#
# - **Give tests their own key and budget** with the model's provider. A runaway test then cannot
#   use up the customers' quota.
# - **Use test-only data.** The harness runs the real function, and a real function may send real
#   mail.
# - **Never move a baseline in the change that it measures.** A baseline here is whatever a run is
#   compared with, such as the expected outputs.
#
# See what happens when the mistyped threshold arrives together with "updated" expectations.

# %%
settings["threshold"] = 0.95
updated = [Case(case.id, case.input, screen(case.input, use_cache=False)) for case in dev]
print(Harness(screen, **setup).run_dev(updated))
settings["threshold"] = 0.50

# %% [markdown]
# A perfect score for a broken filter. Change the cases in one reviewed step, and the system in
# another.

# %% [markdown]
# **Exercise 3.** A proposal says: "This change improves the filter: the score rises from 0.85 to
# 0.97. It also removes 30 flaky cases from the suite." What is wrong?
#
# - **(a)** The two scores are from different suites.
# - **(b)** Nothing, provided that the cases really were flaky.
# - **(c)** A score above 0.95 shows overfitting.

# %% tags=["exercise"]
score_before, score_after, cases_removed = 0.85, 0.97, 30
answer = ...
exercise.flaky_cases.check(answer)

# %% [markdown]
# ## Summary
#
# - Run the production function, with its cache off, and record every override.
# - A crash is a failure. A stopped run is incomplete, and has no score.
# - Dev runs keep everything. Held-out runs keep totals.
# - Each run leaves a run record, with its cost and versions.
#
# > **The rule to take to work:** a score counts only if it comes with the record of a complete run
# > of the real system.
#
# The harness trusts its checks. [Lesson 11](11_testing_the_test.ipynb) asks whether it should.
