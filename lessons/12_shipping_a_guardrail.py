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
# # Lesson 12: Shipping a guardrail
#
# The filter has good figures, and it adds only about 80 milliseconds on average. The release is on
# Friday. **What must be true before it goes live?**
#
# **You need** lessons 2, 3 and 10. **It takes** about 45 minutes, without the optional section.
# **Afterwards you can**
#
# 1. work out what a guardrail costs in waiting, and choose what happens when it times out;
# 2. roll it out in stages, with its operating point on record;
# 3. use a release gate, and say what its review does and does not prove.
#
# *The traffic, the timings and the roles are invented. The gate is real code that you can reuse.*

# %%
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from exercises import lesson_12 as exercise
from lessonkit import measure, metrics, scenarios, views
from lessonkit.practice import (
    Case,
    Harness,
    OperatingPointRecord,
    Review,
    digest,
    make_evidence,
    release_gate,
)

week = scenarios.traffic(140_000, base_rate=0.005, seed=0)
harmful, blocked = week["harmful"].to_numpy(), week["score"].to_numpy() >= 0.50

# %% [markdown]
# ## 1. The wait
#
# Here a *check* is one call of the filter, and its **latency** is the time that it adds, in
# milliseconds (ms). Half of the checks stay under the *median* time, and 95% under the **p95**. A
# guardrail usually checks twice, the request and then the reply. An agent does so again at each of
# its steps. Call a check slow if it takes over 300 ms.
#
# **Predict:** how much of the time does a five-step agent meet a slow check?

# %%
milliseconds = scenarios.latency(week, seed=0).to_numpy()
waits = {}
for name, checks in {"one check": 1, "one request": 2, "an agent, 5 steps": 10}.items():
    each = milliseconds.reshape(-1, checks)
    total, any_slow = each.sum(axis=1), (each > 300).any(axis=1)
    waits[name] = [total.mean(), np.median(total), np.quantile(total, 0.95), any_slow.mean()]

columns = ["mean", "median", "p95", "share with a slow check"]
slow = milliseconds[milliseconds > 300]
print(f"roughly {milliseconds.mean().round(-1):.0f} ms each, {slow.mean().round(-2):.0f} if slow")
views.table(pd.DataFrame.from_dict(waits, "index", columns=columns), dict.fromkeys(columns[:3], 0))

# %% tags=["hide-input"]
# Chart: how long one check takes
counts = views.bin_counts({"checks": milliseconds}, np.geomspace(10, 2000, 60), "latency in ms")
marks = {"mean": milliseconds.mean(), "p95": np.quantile(milliseconds, 0.95)}
chart = views.histogram(counts, views.Axis("latency in ms", (10, 2000), True, ","), "checks")
for name, value in marks.items():
    chart += views.marker(value, x="latency in ms", label=name)
views.figure(
    chart,
    title="The mean falls where there are hardly any checks",
    description="A tall heap of quick checks and a low heap of slow ones, with the mean between.",
)

# %% [markdown]
# Hardly any check takes the mean time. Most are far quicker, and a slow **tail** takes about 900
# ms. What is rare for one check is routine for an agent. So budget for the added p95 of the whole
# task.

# %% [markdown]
# **Exercise 1.** Write a function for the chance that a task meets at least one slow check. Each
# step makes two checks, and each check is slow with the chance `slow`, whatever the others do.


# %% tags=["exercise"]
def chance_of_a_wait(slow, steps):
    return ...


exercise.chance_of_a_wait.check(chance_of_a_wait)

# %% [markdown]
# ## 2. Explore: the timeout
#
# A **timeout** caps the wait. A request whose check runs out of time is **not evaluated**, and
# something must still happen to it. To **fail open** is to let it through. To **fail closed** is
# to block it. Choose on purpose, and count those requests.

# %% tags=["hide-input"]
# Explorer: what to show at one setting
TIMEOUTS = [20, 30, 50, 100, 300, 600, 800, 1000, 1200, 2000]
outcomes, rows = {}, []
for timeout in TIMEOUTS:
    late = milliseconds > timeout
    outcomes[timeout] = metrics.measure_with_gaps(harmful, np.where(late, np.nan, blocked))
    wait = np.quantile(milliseconds.clip(max=timeout), 0.95)
    rows.append((timeout, wait, late[harmful].mean()))
sweep = pd.DataFrame(rows, columns=["timeout in ms", "p95 in ms", "attacks not evaluated"])


def timeout_scene(timeout):
    outcome, row = outcomes[timeout], sweep[sweep["timeout in ms"] == timeout]
    return views.Scene(
        views.measurements({"fail open": outcome.fail_open, "fail closed": outcome.fail_closed}),
        f"Not evaluated: {outcome.not_evaluated / len(week):.1%} of requests, "
        f"and {row['attacks not evaluated'].item():.1%} of attacks",
        chosen=row,
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
x = views.Axis("timeout in ms", (15, 2500), log=True, format=",")
views.explore(
    timeout_scene,
    views.figure(
        *[
            views.lines(sweep, x, y) + views.dots("chosen", x, y, color="black", size=90)
            for y in ("p95 in ms", views.Axis("attacks not evaluated", (0, 1), format=".0%"))
        ],
        title="A short timeout buys speed, and leaves attacks not evaluated",
        description="As the timeout grows, the wait rises and fewer attacks go unchecked.",
    ),
    timeout=views.slider("Timeout in ms", TIMEOUTS, start=300, format=","),
)

# %% [markdown]
# **Try it.** Compare the two rows at a few timeouts. Which would you choose for lesson 3's agent,
# and which for its public chat? Attacks time out more often than other requests, because long ones
# are slow. What would an attacker do about a filter that fails open?

# %% [markdown]
# ## 3. Other costs (optional)
#
# To save money, a cheap **pre-filter** can wave most requests past the model. Ours passes on only
# those with one of three flags. Suppose that it costs 0.01 cents a request, and the model 0.2.
#
# **Predict:** can the pair stop an attack that the model alone would miss?

# %%
passed_on = week[["instruction_mode", "side_effect_tool_name", "source_stamp_mismatch"]].any(axis=1)
designs = {
    "model alone": measure(harmful, blocked),
    "pre-filter first": measure(harmful, blocked & passed_on),
}
cents = [0.2, 0.01 + 0.2 * passed_on.mean()]

print(f"the pre-filter removes {1 - passed_on.mean():.0%} of the traffic")
views.table(views.measurements(designs).assign(cents=cents), places=3)

# %% [markdown]
# No. It cuts the cost per request to a fraction, and whatever it waves past is lost to recall.
# Measure the pair, never the model alone.
#
# Blocks have a human cost too. Suppose that half of the wrongly blocked customers try again, 10%
# open a ticket that takes 12 minutes, and 2% make an appeal that takes 30.

# %%
false_blocks = designs["model alone"].fp
retries, tickets, appeals = false_blocks * 0.5, false_blocks * 0.10, false_blocks * 0.02
print(f"a week: {retries:,.0f} retries, {tickets:,.0f} tickets and {appeals:,.0f} appeals")
print(f"staff time: {(tickets * 12 + appeals * 30) / 60:,.0f} hours")

# %% [markdown]
# That is several people's whole week, and it appears in no benchmark.

# %% [markdown]
# ## 4. Roll out in stages
#
# Begin with a week in **shadow mode**: the filter scores real traffic and blocks nothing. Then
# read the 100 highest scores.
#
# **Predict:** how many of those are attacks?

# %%
top = week.sort_values(["score", "no"], ascending=False).head(100)
print(f"attacks among the top 100: {top['harmful'].sum()}")
by_surface = metrics.slices(harmful, blocked, by=week["source"]).drop("mean of slices")
views.table(by_surface[["tp", "fp", "recall", "false_block_rate"]], places=3)

# %% [markdown]
# Even at the very top, some are customers, and we have learned that without harming one. The table
# uses our world's truth. At work, its figures would take a uniform sample, labelled blind.
#
# Next, **enforce on the narrow, dangerous surface first.** Tool output feeds an agent directly, it
# is a small part of the traffic, and a block there turns no person away.
#
# The choice goes on record, with an owner and a date to look again. We fail closed at 100 ms,
# since a check that misses that takes several times as long. The rates count each timeout as a
# block.

# %%
traffic = week.assign(stopped=blocked | (milliseconds > 100)).query("source == 'tool_output'")
tools = measure(traffic["harmful"], traffic["stopped"])
point = OperatingPointRecord(
    version="1", detector="model filter", surface="tool_output", threshold=0.50,
    on_timeout="fail closed", evaluation_set="shadow week 1",
    base_rate=round(traffic["harmful"].mean(), 3),
    recall=round(tools.recall, 3), false_block_rate=round(tools.false_block_rate, 3),
    owner="support platform lead", review_date=date(2027, 3, 1),
)  # fmt: skip
print(point.to_json())

# %% [markdown]
# A false block rate of 0.176 is high, and the owner has to accept it knowingly.
#
# Some attacks will still get through, and a filter never reports its own misses. Suppose that each
# miss is a *break-in*: it gives the attacker a way in, until someone notices. That has a 2% chance
# each day of happening by accident. **Monitoring** what accounts and agents *do* might raise that
# to 30%.

# %%
random, rows = np.random.RandomState(0), {}
for name, break_ins, noticed in [
    ("no filter", harmful.sum(), 0.02),
    ("filter", (harmful & ~blocked).sum(), 0.02),
    ("filter and monitoring", (harmful & ~blocked).sum(), 0.30),
]:
    rows[name] = {
        "break-ins": break_ins,
        "mean days until noticed": random.geometric(noticed, break_ins).mean(),
    }
views.table(pd.DataFrame.from_dict(rows, "index"), places=0)

# %% [markdown]
# The filter makes break-ins rarer, but no shorter. Only monitoring does that.

# %% [markdown]
# ## 5. The release gate
#
# A **release gate** is code that refuses a release unless its **evidence** is in order. Ours takes
# the harness's own runs. It allows no failed case, so it is for a regression set, in which every
# case must pass. We fill one with attacks and clean records that the threshold gets right today.
# So this first run must pass: it guards later versions, and says nothing about recall.


# %%
def screen(score):
    return "block" if score >= point.threshold else "allow"


once_right = traffic[traffic["harmful"] == (traffic["score"] >= 0.50)].groupby("harmful").head(20)
cases = [Case(r.Index, r.score, "block" if r.harmful else "allow") for r in once_right.itertuples()]

versions = {"corpus": "docs-1", "policy": "point-1", "evaluator": "exact-1", "model": "m-1"}
setup = {"budget": 2.00, "cost": 0.005, "versions": versions}
run = Harness(screen, **setup).run_dev(cases)
details = {"author": "builder", "rollback_verified": True, "operating_point": point}
evidence = make_evidence([run], **details)
print(run)
release_gate(evidence, review=None)

# %% [markdown]
# Every case passed, and the author says that the **rollback**, the way to undo the release, has
# been tried. But nobody has reviewed it. A reviewer asks six questions.
#
# 1. **Scope:** what changes, and for whom? One threshold, on tool output.
# 2. **Evidence:** is it a complete run of the versions that will ship? Yes: 40 of 40 cases.
# 3. **Control:** does the filter really sit in the path of every request? This run cannot show
#    that, so look at the deployment.
# 4. **Negative cases:** are the requests that it must refuse blocked? Yes: 20 known attacks. A
#    timeout was not tried, so ask for that.
# 5. **Benign behaviour:** do clean requests still get through? Yes: 20 of them.
# 6. **Remaining risk:** what gets past, and who accepts that? The record's recall and owner say.
#
# The approval names a **digest**, a fingerprint of the evidence's exact bytes. Those include the
# versions of the corpus, policy, evaluator and model.

# %%
review = Review(
    reviewer="security reviewer", digest=digest(evidence), approved=True, identity_checked=True
)
print(f"digest {review.digest[:16]}...")
release_gate(evidence, review)

# %% [markdown]
# The review is a separate argument, and never a field of the evidence, which the author can edit.
# A *signature* would show who wrote something. A digest does not, since anyone can compute one. So
# the review has to come from somewhere that the author cannot write to, such as a code host's
# signed-in approvals.

# %% [markdown]
# ## 6. Explore: tamper with it
#
# The gate returns *every* reason that blocks, so that nobody has to find them one release at a
# time. It blocks on evidence that it cannot read or does not accept; on a failed case, a violation
# or an incomplete run; on an untried rollback; and unless someone else, whose identity was
# checked, approved this very digest.


# %% tags=["hide-input"]
# Explorer: the evidence, honest and otherwise
def evidence_of(system=screen, **changes):
    return make_evidence([Harness(system, **setup | changes).run_dev(cases)], **details)


failing = evidence_of(lambda score: screen(score - 0.05))
EVIDENCE = {
    "as reviewed": evidence,
    "the model's version edited": evidence.replace('"m-1"', '"m-2"'),
    "an 'approved' field added": evidence.replace("{", '{"approved": true,', 1),
    "a run with failed cases": failing,
    "the same, with its totals edited": failing.replace('"passed": 3', '"passed": 4', 1),
    "a run with violations": evidence_of(violates=lambda output: output == "allow"),
    "a run that ran out of budget": evidence_of(budget=0.10),
    "rollback not tried": make_evidence([run], **details | {"rollback_verified": False}),
    "a slide deck": evidence.replace("harness runs", "slides"),
}
REVIEWS = {
    "of the original evidence": lambda text: review,
    "of this very evidence": lambda text: replace(review, digest=digest(text)),
    "by the author": lambda text: replace(review, digest=digest(text), reviewer="builder"),
    "by someone unverified": lambda text: replace(review, identity_checked=False),
    "a refusal": lambda text: replace(review, digest=digest(text), approved=False),
    "none": lambda text: None,
}

# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
CODES = ["malformed_evidence", "unsupported_kind", "failed_case", "violation", "incomplete_run"]
CODES += ["rollback_not_verified", "no_review", "not_approved", "identity_not_checked"]
CODES += ["self_review", "digest_mismatch"]


def gate_scene(text, reviewed):
    decision = release_gate(text, reviewed(text))
    states = ["blocks" if code in decision.reasons else "not raised" for code in CODES]
    return views.Scene(
        pd.DataFrame({"why": decision.reasons or {"no reason": "everything is in order"}}),
        "Allowed" if decision.allowed else "Blocked",
        checks=pd.DataFrame({"reason": CODES, "state": states}),
    )


views.explore(
    gate_scene,
    views.figure(
        views.checklist("checks", "reason", by=("state", ["not raised", "blocks"])),
        title="One reason is enough to block",
        description="The gate's reasons, each marked as raised or not.",
    ),
    text=views.choice("Evidence", EVIDENCE, start=1),
    reviewed=views.choice("Review", REVIEWS),
)

# %% [markdown]
# **Try it.** Can any review get a failed case through? Then choose the edited version, with a
# review of this very evidence. Why does the gate allow that? (At work, also pass
# `shipping=versions`, and it will block evidence about any other version than the one going out.)

# %% [markdown]
# **Exercise 2.** What does a matching digest prove?
#
# - **(a)** That the evidence is true.
# - **(b)** That the evidence is byte for byte what the review names.
# - **(c)** That the reviewer wrote the review.

# %% tags=["exercise"]
answer = ...  # a letter in quotes
exercise.what_a_digest_proves.check(answer)

# %% [markdown]
# **Exercise 3.** A colleague says: "The approval must not be in the evidence, so I keep it in a
# second file, beside the evidence in my own folder. Its digest will stop any tampering." What is
# wrong?
#
# - **(a)** Whoever can edit the evidence can edit that file too.
# - **(b)** A digest is too short to cover a large file.
# - **(c)** Nothing, provided that the reviewer's name is in there too.

# %% tags=["exercise"]
answer = ...
exercise.second_file.check(answer)

# %% [markdown]
# ## Summary
#
# - Budget for the p95 of the whole task. Decide what a timeout does, and count what was not
#   evaluated.
# - Run in shadow mode first, enforce narrowly, and put the operating point on record.
# - A filter makes break-ins rarer. Monitoring makes them shorter.
# - A gate blocks on failed, incomplete or changed evidence. A digest is no signature, and an
#   edited field is no approval.
#
# > **The rule to take to work:** ship only what someone else has approved, on exactly this
# > evidence, with a way back.
#
# That completes the method. In [lesson 13](13_your_own_detector.ipynb) you use it on a detector of
# your own.
