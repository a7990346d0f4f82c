"""Tools for your own project: a harness, a release gate and a report on a results file."""

from lessonkit.practice.files import ReportError
from lessonkit.practice.gate import Review, digest, make_evidence, release_gate
from lessonkit.practice.harness import Case, Harness
from lessonkit.practice.operating_point import OperatingPointRecord
from lessonkit.practice.reporting import Report, report
from lessonkit.practice.runs import Run

__all__ = [
    "Case",
    "Harness",
    "OperatingPointRecord",
    "Report",
    "ReportError",
    "Review",
    "Run",
    "digest",
    "make_evidence",
    "release_gate",
    "report",
]
