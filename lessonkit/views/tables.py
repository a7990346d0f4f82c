"""Tables that show every row, to a fixed number of places, with "undefined" for NaN."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from lessonkit.metrics import Measurement


@dataclass(frozen=True)
class Table:
    """Cells of text. The first row and the first column are headings."""

    cells: list[list[str]]
    is_text: list[bool]  # text columns are set to the left, numbers to the right

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.cells, strict=True)]
        layouts = [f"{'<' if t else '>'}{w}" for t, w in zip(self.is_text, widths, strict=True)]
        return "\n".join("  ".join(map(format, row, layouts)).rstrip() for row in self.cells)

    def _repr_html_(self) -> str:
        head, *body = self.cells
        rows = "\n".join(self._row(row, "td") for row in body)
        # The two "ignore" classes stop dollar signs from being typeset as mathematics.
        return (
            '<table class="dataframe tex2jax_ignore mathjax_ignore">\n'
            f"<thead>{self._row(head, 'th')}</thead>\n<tbody>\n{rows}\n</tbody></table>"
        )

    def _row(self, row: list[str], tag: str) -> str:
        html = ""
        for position, (text, is_text) in enumerate(zip(row, self.is_text, strict=True)):
            name = "td" if not text else tag if position else "th"
            align = "left" if is_text else "right"
            html += f'<{name} style="text-align:{align}">{escape(text)}</{name}>'
        return f"<tr>{html}</tr>"


def cell_text(value: Any, places: int) -> str:
    if pd.isna(value):
        return "undefined"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if pd.api.types.is_integer(value):
        return f"{value:,}"
    return f"{value:z,.{places}f}" if pd.api.types.is_float(value) else str(value)


def table(data: pd.DataFrame | pd.Series, places: int | Mapping[str, int] = 4) -> Table:
    """Show data with its index as the first column. `places` may be given column by column."""
    frame = data.to_frame(data.name or "value") if isinstance(data, pd.Series) else data
    labels = [", ".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in frame.index]
    columns = [[", ".join(str(name) for name in frame.index.names if name), *labels]]
    is_text = [True]
    for name, values in frame.items():
        digits = places if isinstance(places, int) else places.get(str(name), 4)
        columns.append([str(name), *(cell_text(value, digits) for value in values)])
        is_text.append(all(isinstance(value, str) for value in values))
    return Table([list(row) for row in zip(*columns, strict=True)], is_text)


def measurements(results: Mapping[str, Measurement], *, steps: bool = False) -> pd.DataFrame:
    """One row of counts and rates for each named measurement, and its steps if asked for."""
    fields = ["tp", "fp", "fn", "tn", "precision", "recall", "false_block_rate"]
    fields += ["recall_step", "false_block_step"] if steps else []
    return pd.DataFrame(
        [[getattr(result, field) for field in fields] for result in results.values()],
        index=list(results),
        columns=[field.replace("_", " ") for field in fields],
    )
