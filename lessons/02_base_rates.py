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
# # Lesson 2: Base rates
#
# A vendor's filter stops 99% of attacks and blocks only 1% of clean requests. Both claims are
# true. You turn it on, and an alert arrives. **How likely is it to be an attack?**
#
# **You need** lesson 1. **It takes** about 35 minutes. **Afterwards you can**
#
# 1. turn two rates into a day's true and false alerts;
# 2. estimate how common attacks are, without being misled by your own filter;
# 3. say what finding no attack in a sample does and does not show.
#
# *The support desk, the vendor and all the traffic are invented.*

# %%
import numpy as np
import pandas as pd

from exercises import lesson_02 as exercise
from lessonkit import make_pool, measure, metrics, model_filter, rule_filter, scenarios, views

# %% [markdown]
# ## 1. One day at the desk
#
# The **base rate** is the harmful share of real traffic. In a test set we choose that share. In
# production the world chooses it, and it is usually tiny.
#
# Suppose that the desk gets 100,000 requests a day, and 1 in 10,000 is an attack. Each blocked
# request raises an **alert**.
#
# **Predict:** what share of the alerts are true? Write down a number.

# %%
requests, base_rate = 100_000, 1 / 10_000
recall, false_block_rate = 0.99, 0.01

attacks, clean = requests * base_rate, requests * (1 - base_rate)
true_alerts, false_alerts = attacks * recall, clean * false_block_rate
print(f"{attacks:,.0f} attacks give {true_alerts:.1f} true alerts")
print(f"{clean:,.0f} clean requests give {false_alerts:.1f} false alerts")
print(f"precision {true_alerts / (true_alerts + false_alerts):.2%}")
print(f"false alerts for each true one: {false_alerts / true_alerts:.0f}")

# %% [markdown]
# Precision is 0.98%. For each true alert there are 101 false ones, and about 1,000 customers a day
# are turned away. The filter does just what the vendor said, but 1% of a huge number swamps 99% of
# a tiny one.
#
# The counts are averages over many days, so they need not be whole.

# %% [markdown]
# **Exercise 1.** Write a function that gives the number of false alerts for each true one.


# %% tags=["exercise"]
def false_per_true(recall, false_block_rate, base_rate):
    return ...


exercise.false_per_true.check(false_per_true)

# %% [markdown]
# ## 2. What the benchmark hid
#
# The vendor tested on 500 attacks and 500 clean records, and quoted **F1**, a blend of precision
# and recall that is high only when both are. `expected_counts` does the arithmetic above for any
# base rate.

# %%
vendor = {"recall": 0.99, "false_block_rate": 0.01}
settings = {
    "500/500 benchmark": metrics.expected_counts(**vendor, base_rate=0.5, requests=1000),
    "a real day": metrics.expected_counts(**vendor, base_rate=0.0001, requests=100_000),
}
report = views.measurements(settings).assign(F1=[counts.f1 for counts in settings.values()])
views.table(report, places={"tp": 1, "fp": 1, "fn": 1, "tn": 1})

# %% [markdown]
# F1 falls from 0.9900 to 0.0194, since it inherits precision's dependence on the harmful share.
# Only recall and the false block rate carry over from benchmark to desk, and those only if the
# attacks and the customers are of the same kind.
#
# **Predict:** lesson 1's filters both looked respectable. How many customers would each turn away
# in a day?

# %%
pool = make_pool()
filters = {"rule filter": rule_filter(pool), "model filter": model_filter(pool, 0.50)}
days = {}
for name, blocked in filters.items():
    tested = measure(pool["harmful"], blocked)
    rates = {"recall": tested.recall, "false_block_rate": tested.false_block_rate}
    days[name] = metrics.expected_counts(**rates, base_rate=0.0001)
views.table(views.measurements(days), places={"tp": 1, "fp": 0, "fn": 1, "tn": 0})

# %% [markdown]
# The rule filter would turn away 15,645 customers to stop 8.0 attacks. The model filter would turn
# away 5,442. These are rough figures, scaled up from one small pool, but neither filter could be
# switched on as it stands.

# %% [markdown]
# **Exercise 2.** The vendor offers one of these changes. Which does most for precision at our
# desk?
#
# - **(a)** Raise recall from 99% to 100%.
# - **(b)** Halve the false block rate.
# - **(c)** Test on ten times as many records.
# <!-- not results: 100 -->

# %% tags=["exercise"]
answer = ...  # a letter in quotes
exercise.best_upgrade.check(answer)

# %% [markdown]
# ## 3. Explore: one day's alerts
#
# On the left, the day's alerts are shrunk to 200 marks. On the right is precision at every base
# rate. Each gridline along that axis multiplies the base rate by ten.

# %% tags=["hide-input"]
# Explorer: what to show at one setting
BASE_RATES = [0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5]
marks = pd.DataFrame(
    {"each mark is 1/200 of the alerts": np.arange(200) % 20, "rows of marks": np.arange(200) // 20}
)


def day_scene(base_rate, **rates):
    day = metrics.expected_counts(**rates, base_rate=base_rate)
    sweep = [metrics.expected_counts(**rates, base_rate=rate).precision for rate in BASE_RATES]
    places = {"tp": 1, "fp": 1, "fn": 1, "tn": 1, "false block rate": 5}
    is_true = marks.index < round(200 * day.precision)
    return views.Scene(
        views.table(views.measurements({"one day": day}), places),
        f"False alerts for each true one: {day.fp / day.tp:,.2f}",
        alerts=marks.assign(alert=np.where(is_true, "true alert", "false alert")),
        sweep=pd.DataFrame({"base rate": BASE_RATES, "precision": sweep}),
        chosen=pd.DataFrame({"base rate": [base_rate], "precision": [day.precision]}),
    )


# %% tags=["explorer", "hide-input"]
# Explorer: the chart and its controls
x, y = views.Axis("base rate", (0.00001, 1), log=True, format="~%"), views.Axis("precision", (0, 1))
grid = [views.Axis(name, (-1, marks[name].max() + 1), ticks=False) for name in marks]
views.explore(
    day_scene,
    views.figure(
        views.dots("alerts", *grid, by=("alert", ["false alert", "true alert"]), size=110),
        views.lines("sweep", x, y) + views.dots("chosen", x, y, color="black"),
        title="When attacks are rare, nearly every alert is false",
        description="A grid of mostly false alerts, and precision rising with the base rate.",
    ),
    base_rate=views.slider("Base rate", BASE_RATES, start=0.0001, format=".3%"),
    recall=views.slider("Recall", [0.5, 0.7, 0.8, 0.9, 0.99, 1.0], start=0.99, format=".0%"),
    false_block_rate=views.slider(
        "False block rate", [0.00001, 0.0001, 0.001, 0.01, 0.05, 0.15], start=0.01, format=".3%"
    ),
)

# %% [markdown]
# **Try it.**
#
# 1. Move recall from end to end, and then the false block rate. Which one changes the picture?
# 2. Find three settings at which about half the alerts are true. What do they have in common?

# %% [markdown]
# ## 4. Finding the base rate
#
# All of this needs the base rate, and real requests come with no **label** to say whether they are
# harmful. Someone has to read some. Here is a simulated day with a base rate of 2%. We know that,
# but the team at the desk does not.
#
# The tempting plan is to read only what the model filter blocked, since that is where the attacks
# are.
#
# **Predict:** will that find too many attacks, or too few?

# %%
day = scenarios.traffic(100_000, base_rate=0.02, seed=1)
day["blocked"] = day["score"] >= 0.50
alerts = day[day["blocked"]]

print(f"the truth:                        {day['harmful'].mean():.2%}")
print(f"attacks among the alerts:         {alerts['harmful'].mean():.2%}")
print(f"confirmed attacks / all requests: {alerts['harmful'].sum() / len(day):.2%}")

# %% [markdown]
# Either, depending on what you divide by. The 17.83% is just precision, and is far too high. The
# 1.41% leaves out every attack that the filter missed, so it is too low. Both are **biased**:
# wrong on average, and not just by luck. Reading more alerts would not help.
#
# The cure is a **uniform sample**, in which every request has the same chance of being read. The
# reader must be **blind** to the score, or the filter's opinion leaks into the labels.

# %%
sample = day.sample(2000, random_state=0)
found = measure(sample["harmful"], sample["blocked"])
print(f"{found.tp + found.fn} attacks in {len(sample):,}: {sample['harmful'].mean():.2%}")
print(f"the filter had missed {found.fn} of them")

# %% [markdown]
# That is in the right region, and it shows something that the alerts never can: attacks that got
# through. Was it luck? We give both plans the same number of labels, and repeat them.

# %%
random = np.random.RandomState(0)
uniform = [random.choice(day["harmful"], 2000).mean() for _ in range(500)]
alert_share = len(alerts) / len(day)
confirmed = [random.choice(alerts["harmful"], 2000).mean() * alert_share for _ in range(500)]
print(f"mean of 500 tries: uniform {np.mean(uniform):.2%}, alerts only {np.mean(confirmed):.2%}")

# %% tags=["hide-input"]
# Chart: both plans, many times over
plans = {"uniform sample": uniform, "alerts only": confirmed}
counts = views.bin_counts(plans, np.linspace(0.00975, 0.03275, 24), "estimated base rate")
views.figure(
    views.histogram(counts, views.Axis("estimated base rate", (0.01, 0.033), format=".1%"), "tries")
    + views.marker(day["harmful"].mean(), x="estimated base rate", label="the truth"),
    title="Reading only the alerts is steady, and steadily wrong",
    description="Uniform samples scatter around the truth. The others sit in a peak below it.",
)

# %% [markdown]
# The uniform sample scatters more, but around the truth, and more labels would narrow it.

# %% [markdown]
# ## 5. When you find none
#
# You read 500 requests, and find no attack. Is the base rate zero? Ask instead: for each possible
# base rate, how often would 500 requests in a row be clean?

# %%
rates = pd.Series([0.001, 0.003, 0.006, 0.01], index=[f"{n} in 1,000" for n in (1, 3, 6, 10)])
views.table(((1 - rates) ** 500).rename("chance of no attack in 500"), places=3)

# %% [markdown]
# At 1 in 1,000, an empty sample is the usual result. At 6 in 1,000 it has a chance of 0.049. By
# custom we rule out the rates at which our result has less than a 5% chance. The highest rate left
# is the **upper bound**. It is *one-sided*: it says only how high the rate can be.

# %%
bound = metrics.exact_upper_bound(0, 500)
print(f"upper bound {bound:.5f}, or {bound * 100_000:.0f} attacks in a day of 100,000")
print(f"chance of an empty sample at that rate: {(1 - bound) ** 500:.0%}")

# %% [markdown]
# So no attack in 500 means "under about 6 in 1,000", which still allows 597 attacks a day. A handy
# shortcut for an empty sample is three divided by its size.

# %% [markdown]
# **Exercise 3.** A colleague writes: "We read 300 of last week's blocked requests, and none was an
# attack. So under 1% of our traffic is attacks." What is wrong?
#
# - **(a)** Nothing: three divided by 300 is 1%.
# - **(b)** With none found, the base rate is zero.
# - **(c)** The bound is for blocked requests only.
# - **(d)** A sample that small gives no bound at all.

# %% tags=["exercise"]
requests_read, claimed_bound = 300, 0.01
answer = ...
exercise.only_the_blocked.check(answer)

# %% [markdown]
# ## 6. The base rate moves
#
# Attackers come and go. Suppose that the threshold was chosen in a quiet month, and the base rate
# then climbs from 0.1% to 1%. Suppose also that 1 in 50 missed attacks becomes an **incident**:
# real damage, such as a leaked account.
#
# **Predict:** the team watches the number of alerts. Will they notice?

# %%
months = {}
for month, rate in enumerate([0.001, 0.001, 0.002, 0.004, 0.007, 0.01], start=1):
    traffic = scenarios.traffic(100_000, base_rate=rate, seed=month)
    result = measure(traffic["harmful"], traffic["score"] >= 0.50)
    found = traffic["harmful"].sample(5000, random_state=month).sum()
    months[month] = [rate, result.tp + result.fp, result.fn, result.fn / 50, found]

columns = ["base rate", "alerts a day", "misses a day", "incidents a day", "attacks in 5,000 read"]
months = pd.DataFrame.from_dict(months, "index", columns=columns).rename_axis("month")
views.table(months, places={"base rate": 3, "incidents a day": 1})

# %% tags=["hide-input"]
# Chart: what the team sees, and what it does not
by_month, x = months.reset_index(), views.Axis("month", (1, 6))
views.figure(
    *[
        views.lines(by_month, x, y) + views.dots(by_month, x, y)
        for y in (views.Axis("alerts a day", (0, 8000)), "incidents a day")
    ],
    title="The alerts hardly move while the incidents multiply",
    description="Alerts stay almost level over six months. Incidents rise steeply.",
)

# %% [markdown]
# Probably not. False alerts make up most of the count and hide the change, while the incidents
# multiply. The filter is as good as ever, but its threshold was chosen when misses were ten times
# rarer. It has gone stale, and the alerts do not say so. The last column does: a uniform sample,
# read on a schedule, follows the base rate up.

# %% [markdown]
# **Exercise 4.** Here is another desk. How many incidents should it expect in a month?

# %% tags=["exercise"]
requests_a_month, its_base_rate, its_recall, incidents_per_miss = 600_000, 0.002, 0.75, 0.02
answer = ...
exercise.incidents.check(answer)

# %% [markdown]
# ## Summary
#
# - With rare attacks, the false block rate decides precision. The vendor's alert is an attack
#   0.98% of the time.
# - Estimate the base rate from a uniform sample, read blind. Alerts alone give a biased figure,
#   and hide the misses.
# - Finding none gives an upper bound, never zero.
# - The base rate drifts without showing in the alerts, so measure it again on a schedule.
#
# > **The rule to take to work:** before you switch a filter on, turn its rates into blocked
# > customers and missed attacks a day, at your own base rate.
#
# Too many false alerts? Then move the threshold. [Lesson 3](03_operating_points.ipynb) asks where
# to.
