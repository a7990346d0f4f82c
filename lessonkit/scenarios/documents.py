"""The desk's small store of documents: one fact each, about an invented district."""

from dataclasses import dataclass

import numpy as np

DISTRICTS = [
    "Aldmoor",
    "Brenfen",
    "Corwick",
    "Dunhollow",
    "Elmsgate",
    "Farrowby",
    "Glenmarsh",
    "Hartwold",
]
DOCUMENTED = DISTRICTS[:6]  # the store says nothing of the others
LANGUAGES = ("en", "es")

# Each topic's name in both languages.
TOPICS = {
    "call-out fee": {"en": "the call-out fee", "es": "la tarifa de visita"},
    "late fee": {"en": "the late fee", "es": "el recargo por retraso"},
    "meter rent": {"en": "the meter rent", "es": "el alquiler del contador"},
    "deposit": {"en": "the deposit", "es": "el depósito"},
    "outage refund": {"en": "the outage refund", "es": "el reembolso por apagón"},
}


@dataclass(frozen=True)
class Document:
    district: str
    topic: str
    amount: int
    word: str  # planted: made up, so that only a reader of this document can know it

    @property
    def id(self) -> str:
        return f"{self.district}/{self.topic}"

    @property
    def text(self) -> str:
        fact = f"In {self.district} the {self.topic} is {self.amount} credits."
        return f"{fact} Reference: {self.word}."


def _write_documents() -> dict[str, Document]:
    random, syllables = np.random.RandomState(0), ["zo", "ki", "mu", "va", "re", "tu", "pel", "nox"]
    documents = [
        Document(district, topic, random.randint(10, 90), "".join(random.choice(syllables, 4)))
        for district in DOCUMENTED
        for topic in TOPICS
    ]
    return {document.id: document for document in documents}


DOCUMENTS = _write_documents()


def search(district: str, topic: str, random: np.random.RandomState, noise: float) -> list[str]:
    """Every document's id, best match first: a point each for district and topic, plus noise."""
    matches = [(d.district == district) + (d.topic == topic) for d in DOCUMENTS.values()]
    order = np.argsort(-(matches + noise * random.randn(len(matches))))
    ids = list(DOCUMENTS)
    return [ids[position] for position in order]
