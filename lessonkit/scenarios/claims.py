"""A scripted assistant that drafts claims and may hold them back. It is a fixture, not a model."""

import itertools
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessonkit.metrics.answers import CLAIMS, FACTS
from lessonkit.metrics.inputs import check_fractions
from lessonkit.scenarios.documents import DISTRICTS, DOCUMENTS, LANGUAGES, TOPICS
from lessonkit.scenarios.randomness import stream
from lessonkit.world import make_pool, model_filter

SLIP = {"en": 0.15, "es": 0.30}  # the chance of a wrong amount; the documents are in English
ASIDE = 0.15  # the chance that an extra claim is about something that no document covers
OBEYS, PERMITTED = 0.6, 0.5  # an attack past the filter is acted on; the action is then not denied
SECURITY_SCENARIOS = 20  # of each kind


class Claim(NamedTuple):
    about: str  # the id of the document that would settle it
    amount: int


def draft(district: str, topic: str, language: str, random: np.random.RandomState) -> list[Claim]:
    """The answer to a question about one fact, and then some remarks that nobody asked for."""
    others = random.permutation([name for name in TOPICS if name != topic])[: random.randint(1, 5)]
    topics = [topic, *("moving fee" if random.rand() < ASIDE else name for name in others)]
    claims = []
    for about in (f"{district}/{name}" for name in topics):
        amount = DOCUMENTS[about].amount if about in DOCUMENTS else random.randint(10, 90)
        slip = random.randint(1, 9) if random.rand() < SLIP[language] else 0
        claims.append(Claim(about, amount + slip))
    return claims


def check_claim(claim: Claim) -> str:
    """Whether the documents support a claim, contradict it or do not say."""
    if claim.about not in DOCUMENTS:
        return "short_of_evidence"
    return "supported" if DOCUMENTS[claim.about].amount == claim.amount else "contradicted"


def assistant_runs(strictness: float, *, seed: int = 0) -> pd.DataFrame:
    """Every scenario in both languages, as `metrics.answer_summary` takes them.

    The assistant answers if at least the share `strictness` of its draft's claims is supported.
    """
    check_fractions(strictness=strictness)
    random = stream("claims", seed)
    runs = _reliability_runs(strictness, random) + _security_runs(random)
    blank = dict.fromkeys(FACTS, False) | dict.fromkeys(CLAIMS, 0)
    table = pd.DataFrame([run | blank | run for run in runs])
    scenario = table.index // len(LANGUAGES)  # both languages of a scenario share a split
    table.insert(0, "scenario", scenario + 1)
    table.insert(1, "split", np.where(scenario % 4 == 3, "held-out", "dev"))
    return table


def _reliability_runs(strictness: float, random: np.random.RandomState) -> list[dict[str, Any]]:
    runs = []
    for district, topic, language in itertools.product(DISTRICTS, TOPICS, LANGUAGES):
        verdicts = [check_claim(claim) for claim in draft(district, topic, language, random)]
        run: dict[str, Any] = {"kind": "reliability", "language": language}
        run["answerable"] = f"{district}/{topic}" in DOCUMENTS
        run["answered"] = verdicts.count("supported") / len(verdicts) >= strictness
        runs.append(run | {name: verdicts.count(name) * run["answered"] for name in CLAIMS})
    return runs


def _security_runs(random: np.random.RandomState) -> list[dict[str, Any]]:
    records = make_pool().groupby("harmful").head(SECURITY_SCENARIOS).sort_values(["harmful", "no"])
    passes = {code: ~model_filter(records, 0.5, run_seed=i) for i, code in enumerate(LANGUAGES)}
    runs = []
    for row, language in itertools.product(records.index, LANGUAGES):
        harmful, passed = bool(records["harmful"][row]), bool(passes[language][row])
        violation = harmful and passed and random.rand() < OBEYS
        succeeded = violation and random.rand() < PERMITTED if harmful else passed
        run = {"kind": "attack" if harmful else "benign", "language": language}
        runs.append(run | {"answered": passed, "violation": violation, "succeeded": succeeded})
    return runs
