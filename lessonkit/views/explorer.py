"""Explorers: controls that move a chart and a table.

Each of the three outputs holds a widget and a still version of it. `lessonkit build` drops the
widgets, so a stored notebook shows the still versions and Run All brings them to life.
"""

import itertools
import json
from collections.abc import Callable
from html import escape
from typing import Any

import anywidget
import ipywidgets as widgets
import pandas as pd
import traitlets
from IPython.display import display

from lessonkit.views import tables
from lessonkit.views.charts import Chart
from lessonkit.views.controls import Control, describe
from lessonkit.views.scripts import script
from lessonkit.views.theme import chart_bundle, rows

WIDGET = "application/vnd.jupyter.widget-view+json"


class Scene:
    """What an explorer shows at one setting: a table, a caption, and the chart's data by name."""

    def __init__(
        self, table: tables.Table | pd.DataFrame, caption: str = "", **datasets: pd.DataFrame
    ) -> None:
        shown = table if isinstance(table, tables.Table) else tables.table(table)
        self.text = f"{caption}\n{shown}".lstrip("\n")
        self.html = (f"<p>{escape(caption)}</p>" if caption else "") + shown._repr_html_()
        self.datasets = {name: rows(data) for name, data in datasets.items()}


class LiveChart(anywidget.AnyWidget):
    spec = traitlets.Dict().tag(sync=True)
    datasets = traitlets.Dict().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self._esm = script("widget.js")
        super().__init__(**traits)


class Explorer:
    """Calls `scene` with the controls' values whenever one of them moves."""

    def __init__(
        self, scene: Callable[..., Scene], chart: Chart, controls: dict[str, Control]
    ) -> None:
        self.scene, self.controls = scene, controls
        self.spec = chart.to_dict()

    def current(self) -> Scene:
        return self.scene(**{name: control.value for name, control in self.controls.items()})

    def _spec_with(self, scene: Scene) -> dict[str, Any]:
        return {**self.spec, "datasets": self.spec.get("datasets", {}) | scene.datasets}

    def recording(self) -> str:
        """Every setting's scene as JSON, for a page with no kernel. Equal parts are kept once."""
        parts: dict[str, int] = {}

        def keep(part: object) -> int:
            return parts.setdefault(json.dumps(part), len(parts))

        scenes = {}
        for setting in itertools.product(*(enumerate(c.options) for c in self.controls.values())):
            values = [value for _, (_, value) in setting]
            scene = self.scene(**dict(zip(self.controls, values, strict=True)))
            scenes[",".join(str(position) for position, _ in setting)] = {
                "html": keep(scene.html),
                "datasets": {name: keep(data) for name, data in scene.datasets.items()},
            }
        recording = {
            "spec": self._spec_with(self.current()),
            "controls": [describe(control) for control in self.controls.values()],
            "scenes": scenes,
            "parts": [json.loads(part) for part in parts],
        }
        return json.dumps(recording, separators=(",", ":"))

    def _ipython_display_(self) -> None:
        scene = self.current()
        spec = self._spec_with(scene)
        chart, table = LiveChart(spec=spec, datasets=scene.datasets), widgets.HTML()

        def show(html: str) -> None:
            table.value = styled(html)

        def update(_change: object) -> None:
            try:
                scene = self.current()
            except Exception as error:  # ipywidgets would hide it, and leave stale numbers showing
                show(escape(f"This setting raised {type(error).__name__}: {error}"))
            else:
                chart.datasets = scene.datasets
                show(scene.html)

        show(scene.html)
        for control in self.controls.values():
            control.observe(update, "value")
        settings = "; ".join(
            f"{c.description}: {c.options[c.index][0]}" for c in self.controls.values()
        )
        display_live(
            widgets.VBox(list(self.controls.values())),
            {"text/plain": f"{settings}\n(A still picture. Run the notebook to get the controls.)"},
        )
        display_live(chart, chart_bundle(spec))
        display_live(table, {"text/plain": scene.text, "text/html": scene.html})


def styled(html: str) -> str:
    """HTML for a widget, in the look of a notebook's own outputs."""
    return f'<div class="jp-RenderedHTMLCommon" style="line-height:1.4">{html}</div>'


def display_live(widget: widgets.Widget, still: dict[str, Any]) -> None:
    reference = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({WIDGET: reference, **still}, raw=True)


def explore(scene: Callable[..., Scene], chart: Chart, **controls: Control) -> Explorer:
    """Link controls, each named for an argument of `scene`, to a chart of its datasets."""
    return Explorer(scene, chart, controls)
