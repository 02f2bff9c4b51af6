"""This part, as a build sees it. It has no paper, and starts from the trials of both studies."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from semprobe.project import Project
from semprobe.scoring.models import MODELS
from semprobe.scoring.rating import OpeningMethod
from semprobe.studies.beyond.analysis import analyse
from semprobe.studies.beyond.claims import claim_table
from semprobe.studies.beyond.design import design_tables
from semprobe.studies.beyond.items import read_new_items
from semprobe.studies.beyond.trials import Trials, collect_trials
from semprobe.studies.generics.trials import read_scale_checks
from semprobe.studies.study import Scores, Tables

__all__ = ["RECHECKED", "analyse", "collect", "tables"]

# Its options and ratings are in the samples that the two studies score again.
RECHECKED = {"smollm2-135m": OpeningMethod}
_MAGNITUDES = {"M": 10**6, "B": 10**9}


def collect(project: Project, studies: Sequence[Any], score: Scores) -> Trials:
    telicity, generics = studies
    new = read_new_items(project)
    return collect_trials(telicity, generics, new, read_scale_checks(project), score)


def tables(project: Project, results: Tables) -> Tables:
    """What every build has, beside the recorded results."""
    facts = pd.read_csv(project.model_facts)
    facts = facts[facts["subject"].isin(MODELS)]
    sizes = [round(float(size[:-1]) * _MAGNITUDES[size[-1]]) for size in facts["parameters"]]
    return {
        **design_tables(),
        **read_new_items(project).tables(),
        "beyond_sizes": facts[["subject"]].assign(parameters=sizes),
        "beyond_claims": claim_table(results["beyond_specifications"]),
    }
