"""Small seeded simulations for the later lessons. All of it is invented, so its truth is known."""

from lessonkit.scenarios.requests import population, traffic

__all__ = [
    "population",
    "traffic",
]
