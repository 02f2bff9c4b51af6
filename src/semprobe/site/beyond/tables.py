"""The tables of the chapters that go beyond the papers."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from semprobe.site.beyond.figures import WORDS
from semprobe.site.beyond.lookups import BeyondBook
from semprobe.site.markup import Markup, bold, first_of_run, over, table
from semprobe.site.words import count, decimal, percent, points
from semprobe.studies.beyond.design import BOARDS


def _with_interval(value: float, row: Any, form: Callable[[float], str] = decimal) -> Markup:
    return over(form(value), f"{form(row.low)} to {form(row.high)}")


def ceilings(book: BeyondBook) -> Markup:
    rows = pd.DataFrame(
        {
            "Board": label,
            "Items": count(each.n),
            "People for each": decimal(each.answers_per_item, 1),
            "Reliability": decimal(each.reliability),
            "Ceiling": _with_interval(each.ceiling, each),
        }
        for board, label in BOARDS.items()
        for each in [book.ceiling(board)]
    )
    return table(rows, numeric=rows.columns[1:])


def leaders(book: BeyondBook) -> Markup:
    rows = []
    for board, label in BOARDS.items():
        best, baseline = book.best(board), book.best(board, baseline=True)
        lead = book.leads(board, best.entry).loc[baseline.entry]
        rows.append(
            {
                "Board": label,
                "Ceiling": decimal(book.ceiling(board).ceiling),
                "Best model": over(decimal(best.r), best.name),
                "Best baseline": over(decimal(baseline.r), baseline.name),
                "Lead": _with_interval(lead["estimate"], lead),
            }
        )
    return table(pd.DataFrame(rows), numeric=["Ceiling", "Lead"])


def by_size(book: BeyondBook) -> Markup:
    rows = book.by_size().reset_index()
    shown = pd.DataFrame(
        {"Method": label, "Models": count(own["models"].max())}
        | dict(zip(own["board"].map(BOARDS), own["rho"].map(decimal), strict=True))
        for label, own in rows.groupby("label", sort=False)
    )
    shown = shown[["Method", "Models", *BOARDS.values()]]
    return table(shown, numeric=shown.columns[1:])


def by_controls(book: BeyondBook) -> Markup:
    """The share of specifications in which each kind of score predicts type."""
    names = {
        "people-type": "People’s ratings",
        "cosine-type": "Cosines",
        "logprob-type": "Log-probabilities",
        "prompt-type": "Small models’ ratings",
    }
    shown = book.predicts_type().loc[list(names)].map(percent).rename(index=names)
    shown = shown.rename(columns=str.capitalize)
    return table(shown.rename_axis("Score").reset_index(), numeric=shown.columns)


def claims(book: BeyondBook, study: str) -> Markup:
    rows = book.query("FROM beyond_claims WHERE study = $study ORDER BY position", study=study)
    shown = pd.DataFrame(
        {
            "Claim": rows["statement"] + rows["ours"].map({True: " (Our question.)", False: ""}),
            "Tried": rows["specifications"].map(count),
            "Support": rows["supporting"].map(percent),
            "Contradict": rows["contradicting"].map(percent),
            "Verdict": rows["verdict"].map(bold),
        }
    )
    return table(shown, numeric=["Tried", "Support", "Contradict"])


def effect_sizes(book: BeyondBook) -> Markup:
    """Each cell has the cue's value and then the time unit's."""
    rows = book.effect_sizes()
    cue, unit = (rows.xs(factor, level="factor") for factor in ("cue", "unit"))

    def both(column: str, form: Callable[[float], str]) -> pd.Series:
        return cue[column].map(form) + " / " + unit[column].map(form)

    shown = pd.DataFrame(
        {
            "Cue": first_of_run(cue["cue_label"]),
            "Who": cue["label"] + cue["warning"].notna().map({True: " ‡", False: ""}),
            "χ²": both("chisq", count),
            "χ² − 2 df": both("aic", lambda value: decimal(value, 0)),
            "Deviance": both("deviance_share", percent),
            "Log-odds": both("log_odds", lambda value: decimal(value, 1)),
            "Points": both("share", points),
        }
    )
    return table(shown, numeric=shown.columns[2:])


def wordings(book: BeyondBook) -> Markup:
    rows = book.wordings().reset_index()
    shown = pd.DataFrame(
        {
            "Model": first_of_run(rows["label"]),
            "Wording": rows["wording"],
            "No rating": rows["other"].map(percent),
            "Right side": rows["right_side"].map(percent),
            "True over false": rows["ordered"].map(percent),
            "r with people": rows["r"].map(decimal),
        }
    )
    return table(shown, numeric=shown.columns[2:])


def examples(book: BeyondBook) -> Markup:
    """The first pair of each cue, in hours."""
    rows = book.query(
        """
        SELECT label AS "Cue", max(sentence) FILTER (predicted = 'for') AS "Predicted: for",
            max(sentence) FILTER (predicted = 'in') AS "Predicted: in"
        FROM beyond_telicity_items JOIN telicity_cues USING (cue)
        WHERE unit = 'hour' AND item LIKE '%-01' GROUP BY label, position, words
        ORDER BY words, position
        """
    )
    return table(rows)


def over_templates(book: BeyondBook) -> Markup:
    rows = book.query(
        """
        SELECT words, subjects.label AS who, telicity_cues.label AS cue, estimate, low, high
        FROM beyond_effects JOIN subjects USING (subject) JOIN telicity_cues USING (cue)
        WHERE quantity = 'cue-over-templates' AND measure = 'probabilities'
        ORDER BY words, subjects.position, telicity_cues.position
        """
    )
    shown = pd.DataFrame(
        {"Words": WORDS[str(words)], "Model": who}
        | {
            row["cue"]: over(
                (bold if row["low"] > 0 else str)(points(row["estimate"])),
                f"{points(row['low'])} to {points(row['high'])}",
            )
            for _, row in own.iterrows()
        }
        for (words, who), own in rows.groupby(["words", "who"], sort=False)
    )
    return table(shown.assign(Words=first_of_run(shown["Words"])), numeric=shown.columns[2:])


def both_right(book: BeyondBook) -> Markup:
    tests = book.query("FROM beyond_tests ORDER BY position")
    columns = {"Model and format": book.inference("control")["name"]}
    for test, label in zip(tests["test"], tests["label"], strict=True):
        rows = book.inference(test)
        shares = rows["both_right"].map(percent)
        columns[label] = shares.astype(object).where(~rows["draws"], shares.map(bold))
    return table(pd.DataFrame(columns), numeric=list(tests["label"]))


def biases(book: BeyondBook) -> Markup:
    rows = book.biases()
    names = {
        "bias": "Share for yes, or A",
        "uncontrolled": "Right, with the bias",
        "accuracy": "Right, bias cancelled",
        "answered": "Reply opens with an answer",
    }
    shown = rows[list(names)].map(percent).rename(columns=names)
    shown.insert(0, "Model and format", rows["name"])
    return table(shown, numeric=list(names.values()))
