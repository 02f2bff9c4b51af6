"""The chart of each score's correlation with people, on the two telicity tests."""

from typing import Any

import altair as alt

from eventsandkinds.site.book import Book
from eventsandkinds.site.drawing import figure
from eventsandkinds.site.layers import ENTRY, INTERVAL, dots, panels
from semprobe.report.charts import GUIDE, in_order, tips


@figure
def scoreboard(book: Book) -> Any:
    rows = book.query(
        f"""
        SELECT beyond_boards.label AS panel, {ENTRY} AS name, subjects.label AS who,
            estimate, rows.low, rows.high,
            ceiling, beyond_ceilings.low AS ceiling_low, beyond_ceilings.high AS ceiling_high,
            beyond_methods.position AS method_position, subjects.position AS model_position
        FROM agreement_correlations AS rows JOIN beyond_boards USING (board)
        JOIN beyond_ceilings USING (board) JOIN beyond_methods USING (method)
        LEFT JOIN subjects USING (subject)
        WHERE board IN ('english', 'novel') AND part = 'all'
        ORDER BY beyond_boards.position, method_position, model_position
        """
    )
    names = in_order(rows.sort_values(["method_position", "model_position"])["name"])
    rows = tips(rows, "{name}: r = {estimate:.2f}" + INTERVAL.format(".2f"))
    once = alt.Chart().transform_aggregate(groupby=["ceiling", "ceiling_low", "ceiling_high"])
    ceiling = [
        once.mark_rect(color=GUIDE, opacity=0.25).encode(x="ceiling_low:Q", x2="ceiling_high:Q"),
        once.mark_rule(color="black").encode(x="ceiling:Q"),
    ]
    layers = dots(rows, names, "Correlation with people", domain=[min(0, rows["low"].min()), 1])
    return panels([*ceiling, *layers], rows, width=202, step=16)
