"""What all charts share: colours, type, and drawing to SVG at build time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import altair as alt
import pandas as pd
import vl_convert

# From the colour-blind-safe sets of Okabe and Ito, and of Tol. People are black.
COLOURS = {
    "People": "#000000",
    "BERT-base": "#E69F00",
    "BERT-large": "#D55E00",
    "RoBERTa-base": "#56B4E9",
    "RoBERTa-large": "#0072B2",
    "ALBERT": "#CC79A7",
    "DistilBERT": "#999933",
    "GPT": "#44AA99",
    "GPT-2": "#117733",
    "Flan-T5-base": "#882255",
    "SmolLM2-135M": "#AA4499",
    "SmolLM2-1.7B": "#332288",
}
GUIDE = "#777777"

_STYLE = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": "#dddddd"},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#eeeeee",
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
    },
    "header": {"labelFontSize": 13, "labelFontWeight": "bold", "title": None},
    "legend": {"labelFontSize": 12, "orient": "top", "title": None, "symbolOpacity": 1},
}


@dataclass(frozen=True)
class Drawing:
    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


def draw(chart: Any) -> Drawing:
    """As SVG, which needs no script in the reader's browser."""
    with alt.data_transformers.disable_max_rows():
        return Drawing(vl_convert.vegalite_to_svg(chart.to_dict() | {"config": _STYLE}))


def palette_for(names: Sequence[str]) -> dict[str, str]:
    """The book's colours, and for other models those of the book's that are not among them."""
    spare = cycle([c for name, c in COLOURS.items() if name not in ("People", *names)] or [GUIDE])
    return {name: COLOURS.get(name) or next(spare) for name in names}


def colour(rows: pd.DataFrame, *, legend: bool, palette: Mapping[str, str] = COLOURS) -> alt.Color:
    """By the `who` column, with a legend that lists only those who are in `rows`."""
    names = set(rows["who"].dropna())
    shown = {name: value for name, value in palette.items() if name in names}
    shown |= dict.fromkeys(sorted(names - set(palette)), GUIDE)  # models added to the book
    channel = alt.Color("who:N").scale(domain=list(shown), range=list(shown.values()))
    return channel if legend else channel.legend(None)


def in_order(column: pd.Series) -> list[str]:
    return list(column.unique())
