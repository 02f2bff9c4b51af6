"""The charts of the scoreboard, the new sentences and the tests of inference."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from semprobe.site.book import Book
from semprobe.site.charts import GUIDE, TIP, colour, in_order, tips
from semprobe.site.drawing import figure

WORDS = {"english": "English words", "made-up": "Made-up words"}
_ENTRY = "concat_ws(', ', subjects.label, beyond_methods.label)"
_INTERVAL = " (95% interval {{low:{0}}} to {{high:{0}}})"
_ON_PALE = "#111111"  # unlike black, it stays dark on a dark page


@figure
def scoreboard(book: Book, boards: Sequence[str]) -> Any:
    rows = book.query(
        f"""
        SELECT beyond_boards.label AS panel, {_ENTRY} AS name, subjects.label AS who,
            r AS estimate, beyond_agreement.low, beyond_agreement.high,
            ceiling, beyond_ceilings.low AS ceiling_low, beyond_ceilings.high AS ceiling_high,
            beyond_methods.position AS method_position, subjects.position AS model_position
        FROM beyond_agreement JOIN beyond_boards USING (board) JOIN beyond_ceilings USING (board)
        JOIN beyond_methods USING (method) LEFT JOIN subjects USING (subject)
        WHERE board IN $boards
        ORDER BY beyond_boards.position, method_position, model_position
        """,
        boards=list(boards),
    )
    names = in_order(rows.sort_values(["method_position", "model_position"])["name"])
    rows = tips(rows, "{name}: r = {estimate:.2f}" + _INTERVAL.format(".2f"))
    once = alt.Chart().transform_aggregate(groupby=["ceiling", "ceiling_low", "ceiling_high"])
    ceiling = [
        once.mark_rect(color=GUIDE, opacity=0.25).encode(x="ceiling_low:Q", x2="ceiling_high:Q"),
        once.mark_rule(color="black").encode(x="ceiling:Q"),
    ]
    layers = _dots(rows, names, "Correlation with people", domain=[min(0, rows["low"].min()), 1])
    return _panels([*ceiling, *layers], rows, width=440 // len(boards), step=16)


@figure
def paired_differences(book: Book) -> Any:
    """Between the telicity models' probabilities, each of them against every other."""
    rows = book.query(
        """
        WITH models AS (
            SELECT DISTINCT entry, label, parameters FROM beyond_agreement
            JOIN subjects USING (subject) JOIN beyond_sizes USING (subject)
            WHERE method = 'probability'
        )
        SELECT beyond_boards.label AS panel, one.label AS model, two.label AS less,
            estimate, low, high
        FROM beyond_leads AS leads JOIN beyond_boards USING (board)
        JOIN models AS one ON one.entry = leads.entry JOIN models AS two ON two.entry = other
        ORDER BY position, one.parameters, two.parameters
        """
    )
    rows = tips(rows, "{model} less {less}: {estimate:.2f}" + _INTERVAL.format(".2f"))
    models = in_order(rows["model"])
    base = alt.Chart().encode(
        x=alt.X("less:N", sort=models, title="less this model").axis(labelAngle=-45),
        y=alt.Y("model:N", sort=models, title="This model’s r"),
    )
    differs = base.transform_filter("datum.low > 0 || datum.high < 0")
    layers = [
        _shaded(base, "estimate", "Difference in r", 0.8),
        _numbers(differs, "estimate", ".2f"),
    ]
    return _panels(layers, rows, width=300, step=28)


@figure
def agreement_by_size(book: Book) -> Any:
    rows = book.query(
        """
        SELECT beyond_boards.label AS panel, subjects.label AS who, beyond_methods.label AS method,
            parameters, r, beyond_agreement.low, beyond_agreement.high, ceiling
        FROM beyond_agreement JOIN beyond_boards USING (board) JOIN beyond_ceilings USING (board)
        JOIN beyond_methods USING (method) JOIN subjects USING (subject)
        JOIN beyond_sizes USING (subject)
        WHERE method IN ('probability', 'cosine', 'logprob-per-word', 'started')
        ORDER BY beyond_boards.position, beyond_methods.position, parameters
        """
    )
    rows = tips(rows, "{who}, {method}: r = {r:.2f}, with {parameters:,} parameters")
    size = alt.X("parameters:Q", title="Parameters").scale(type="log", domain=[7e6, 3e9])
    size = size.axis(
        values=[1e7, 1e8, 1e9], labelExpr="replace(format(datum.value, '~s'), 'G', 'B')"
    )
    shade = colour(rows, legend=True).legend(columns=6, symbolType="circle")
    base = alt.Chart().encode(x=size)
    shape = alt.Shape("method:N", sort=in_order(rows["method"])).legend(
        orient="bottom", symbolFillColor=GUIDE
    )
    ceiling = alt.Chart().transform_aggregate(groupby=["ceiling"])
    layers = [
        ceiling.mark_rule(color="black").encode(y="ceiling:Q"),
        base.mark_rule(opacity=0.5).encode(y="low:Q", y2="high:Q", color=shade),
        base.mark_point(filled=True, size=60, opacity=1).encode(
            y=alt.Y("r:Q", title="Correlation with people"),
            color=shade,
            shape=shape,
            description=TIP,
        ),
    ]
    return (
        alt.layer(*layers, data=rows)
        .properties(width=200, height=170)
        .facet(alt.Facet("panel:N", sort=in_order(rows["panel"])), columns=3)
    )


@figure
def new_effects(book: Book, measure: str) -> Any:
    rows = book.query(
        """
        SELECT words, coalesce(telicity_cues.label, 'Time unit') AS cue, subjects.label AS who,
            100 * estimate AS estimate, 100 * low AS low, 100 * high AS high
        FROM beyond_effects AS rows JOIN subjects USING (subject)
        LEFT JOIN telicity_cues USING (cue)
        WHERE measure = $measure AND quantity = if(cue = 'all', 'unit', 'cue')
        ORDER BY words, rows.cue = 'verb', telicity_cues.position NULLS LAST, subjects.position
        """,
        measure=measure,
    )
    rows = rows.assign(name=rows["who"], panel=rows["cue"] + "|" + rows["words"].map(WORDS))
    rows = tips(rows, "{who}, {cue}: {estimate:.0f} points" + _INTERVAL.format(".0f"))
    layers = _dots(rows, in_order(rows["name"]), "Effect (points)")
    # The verb comes last, as it has no made-up version and a grid with a hole is drawn wrongly.
    panel = alt.Facet("panel:N", sort=in_order(rows["panel"]))
    return (
        alt.layer(*layers, data=rows)
        .properties(width=105, height=alt.Step(18))
        .facet(panel.header(labelExpr="split(datum.value, '|')"), columns=5, spacing=14)
    )


@figure
def templates(book: Book, cue: str) -> Any:
    rows = book.query(
        """
        SELECT words, template, label AS who, 100 * effect AS effect
        FROM beyond_templates JOIN subjects USING (subject)
        WHERE measure = 'probabilities' AND cue = $cue ORDER BY words, template, position
        """,
        cue=cue,
    )
    rows = tips(
        rows.assign(panel=rows["words"].map(WORDS)), "{who}, {template}: {effect:.0f} points"
    )
    base = alt.Chart().encode(
        x=alt.X("who:N", sort=in_order(rows["who"]), title=None).axis(labelAngle=-45),
        y=alt.Y("template:N", title=None),
    )
    layers = [_shaded(base, "effect", "Effect (points)", 150), _numbers(base, "effect", ".0f")]
    return _panels(layers, rows, width=260, step=24)


@figure
def ordered_pairs(book: Book) -> Any:
    rows = book.query(
        f"""
        SELECT if(items = 'new', 'New pairs', 'The paper’s pairs') AS panel, {_ENTRY} AS name,
            subjects.label AS who, ordered AS estimate, low, high
        FROM beyond_pairs JOIN beyond_methods USING (method) LEFT JOIN subjects USING (subject)
        ORDER BY items, beyond_methods.position, subjects.position
        """
    )
    rows = tips(rows, "{name}: {estimate:.0%}" + _INTERVAL.format(".0%"))
    title = "Pairs in the predicted order"
    layers = _dots(rows, in_order(rows["name"]), title, domain=[0, 1], chance=0.5, form="%")
    return _panels(layers, rows, width=200, step=16)


@figure
def inference(book: Book) -> Any:
    rows = book.query(
        f"""
        SELECT beyond_tests.label AS panel, {_ENTRY} AS name, subjects.label AS who,
            100 * effect AS estimate, 100 * low AS low, 100 * high AS high, sensitive
        FROM beyond_inference JOIN beyond_tests USING (test) JOIN beyond_methods USING (method)
        JOIN subjects USING (subject)
        ORDER BY beyond_tests.position, beyond_methods.position, subjects.position
        """
    )
    rows = tips(rows, "{name}: {estimate:.1f} points" + _INTERVAL.format(".1f"))
    *others, dots = _dots(rows, in_order(rows["name"]), "Effect (points)")
    hollow = dots.transform_filter("!datum.sensitive").mark_circle(size=20, opacity=1)
    hollow = hollow.encode(color=alt.value("white"), description=alt.Undefined)
    return _panels([*others, dots, hollow], rows, width=100, step=20)


def _dots(
    rows: pd.DataFrame,
    names: Sequence[str],
    title: str,
    *,
    domain: Any = alt.Undefined,
    chance: float = 0,
    form: Any = alt.Undefined,
) -> list[Any]:
    """Layers for each row's `estimate` and interval. A row with no `who` is a baseline."""

    def across(field: str) -> alt.X:
        scale = alt.Scale(domain=domain, padding=6, nice=False)
        return alt.X(f"{field}:Q", title=title, scale=scale).axis(tickCount=4, format=form)

    base = alt.Chart().encode(
        y=alt.Y("name:N", title=None, sort=list(names)).axis(labelLimit=300),
        color=alt.when("!datum.who").then(alt.value(GUIDE)).otherwise(colour(rows, legend=False)),
    )
    once = alt.Chart().transform_aggregate(rows="count()")
    return [
        once.mark_rule(color=GUIDE, strokeDash=[3, 3]).encode(x=alt.datum(chance)),
        base.mark_rule(strokeWidth=2).encode(x=across("low"), x2="high:Q"),
        base.mark_circle(size=60, opacity=1).encode(x=across("estimate"), description=TIP),
    ]


def _shaded(base: Any, field: str, title: str, limit: float) -> Any:
    """`limit` lies past the data, so that the shades stay pale enough to write on."""
    shade = alt.Color(f"{field}:Q", title=title, legend=None)
    shade = shade.scale(scheme="blueorange", domain=[-limit, limit], clamp=True)
    return base.mark_rect().encode(color=shade, description=TIP)


def _numbers(base: Any, field: str, form: str) -> Any:
    return base.mark_text(color=_ON_PALE, fontSize=11).encode(alt.Text(f"{field}:Q", format=form))


def _panels(layers: Sequence[Any], rows: pd.DataFrame, *, width: int, step: int) -> Any:
    return (
        alt.layer(*layers, data=rows)
        .properties(width=width, height=alt.Step(step))
        .facet(column=alt.Column("panel:N", sort=in_order(rows["panel"])), spacing=22)
    )
