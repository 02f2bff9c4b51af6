"""Do conditions move models, and as they move people?"""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.files import replacing
from semprobe.scoring.options import share_of_first
from semprobe.scoring.scorer import Scorer
from semprobe.tasks.choose import score_options
from semprobe.tasks.comparison.design import read_design
from semprobe.tasks.comparison.measures import PEOPLE, measures
from semprobe.tasks.comparison.people import match_people
from semprobe.tasks.rows import make_scorers


def compare(
    items: pd.DataFrame,
    *,
    model: str | Sequence[str],
    responses: pd.DataFrame | Mapping[str, pd.DataFrame] | None = None,
    options: Sequence[str] = ("for", "in"),
    control: str | None = None,
    out: str | os.PathLike[str] | None = None,
    device: str = "auto",
    cache: bool = True,
    progress: bool = False,
) -> pd.DataFrame:
    """Test how each `condition` moves the choice between two options, for models and people.

    `responses` is a tidy table, a Qualtrics export or a survey's saved file, or several by name.
    `control` names a second factor; the default is `unit`, if there is such a column. The result
    has a row for each estimate of the strict measure, the soft ranking, the ablation and agreement
    with people. With `out`, they are also written there as one HTML report.
    """
    design = read_design(items, options, control)
    tables = {"responses": responses} if isinstance(responses, pd.DataFrame) else responses
    choices, shares, notes = [], pd.DataFrame(index=design.items.index), []
    if tables:
        people = match_people(design.items, tables)
        answers = people.choices.join(design.items, on="row")
        choices.append(answers.assign(who=PEOPLE, group=answers["participant"]))
        shares[PEOPLE] = answers.groupby("row")["chose_first"].mean()
        notes = people.notes
    for note in notes:
        warnings.warn(note, SemprobeWarning, stacklevel=2)

    scorers = _by_label(make_scorers(model, device=device, cache=cache, progress=progress))
    for label, logprobs in score_options(scorers, design.clozes).items():
        shares[label] = share_of_first(logprobs)
        choices.append(design.items.assign(who=label, chose_first=shares[label] >= 0.5))
    everyone = pd.concat(choices, ignore_index=True)
    results = measures(design, everyone, shares)

    if out is not None:
        from semprobe.tasks.comparison.report import report  # the charts are slow to import

        models = {label: scorer.model for label, scorer in scorers.items()}
        page = report(design, everyone, shares, results, models, notes)
        with replacing(Path(out).expanduser()) as draft:
            draft.write_text(page, encoding="utf-8")
    return results


def _by_label(scorers: dict[str, Scorer]) -> dict[str, Scorer]:
    """The book's label, else the last part of the name where that tells the models apart."""
    short = [scorer.model.label or Path(scorer.model.name).name for scorer in scorers.values()]
    labels = [
        label if short.count(label) == 1 else name
        for label, name in zip(short, scorers, strict=True)
    ]
    if PEOPLE in labels:
        raise SemprobeError(f"a model cannot be called {PEOPLE}; rename its folder")
    return dict(zip(labels, scorers.values(), strict=True))
