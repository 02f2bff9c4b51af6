"""An entry is one way to score items: a model with a method, or a baseline with no model."""

import pandas as pd

from semprobe.studies.generics.design import SIMILARITY
from semprobe.studies.study import Tables

# Scores by item, under their subject and method.
Entries = dict[tuple[str | None, str], pd.Series]


def named(subject: str | None, method: str) -> dict[str, str | None]:
    """The columns by which a result table knows an entry."""
    entry = method if subject is None else f"{subject}/{method}"
    return {"entry": entry, "subject": subject, "method": method}


def reproduced_entries(results: Tables, statement: str) -> Entries:
    """The cosines and ratings of the generics reproduction."""
    rows = results["generics_scores"]
    rows = rows[(rows["subject"] != "human") & rows["question"].isin([statement, SIMILARITY])]
    return {
        (str(subject), str(measure)): own.set_index("item")["score"]
        for (subject, measure), own in rows.groupby(["subject", "measure"])
    }
