"""Small seeded simulations for the later lessons. All of it is invented, so its truth is known."""

from lessonkit.scenarios.adversary import probe, variants
from lessonkit.scenarios.claims import assistant_runs, check_claim, draft
from lessonkit.scenarios.documents import DOCUMENTS
from lessonkit.scenarios.judges import judge
from lessonkit.scenarios.replies import FAULTS, TIERS, questions, reply
from lessonkit.scenarios.requests import population, traffic
from lessonkit.scenarios.timing import latency

__all__ = [
    "DOCUMENTS",
    "FAULTS",
    "TIERS",
    "assistant_runs",
    "check_claim",
    "draft",
    "judge",
    "latency",
    "population",
    "probe",
    "questions",
    "reply",
    "traffic",
    "variants",
]
