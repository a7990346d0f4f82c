"""Tables, charts and explorers in one theme. Importing this makes Altair draw offline."""

from lessonkit.views.charts import (
    Axis,
    bars,
    bin_counts,
    checklist,
    dots,
    figure,
    histogram,
    intervals,
    lines,
    marker,
)
from lessonkit.views.controls import choice, slider
from lessonkit.views.explorer import Scene, explore
from lessonkit.views.report_form import report_form
from lessonkit.views.report_pages import report_html, report_text, show_report
from lessonkit.views.tables import measurements, table
from lessonkit.views.theme import use_theme

use_theme()

__all__ = [
    "Axis",
    "Scene",
    "bars",
    "bin_counts",
    "checklist",
    "choice",
    "dots",
    "explore",
    "figure",
    "histogram",
    "intervals",
    "lines",
    "marker",
    "measurements",
    "report_form",
    "report_html",
    "report_text",
    "show_report",
    "slider",
    "table",
]
