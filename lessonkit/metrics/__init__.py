"""Statistics on plain arrays. Truth comes first and prediction second; undefined is NaN."""

from lessonkit.metrics.confusion import Measurement, measure

__all__ = ["Measurement", "measure"]
