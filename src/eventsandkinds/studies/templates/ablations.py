"""The paper's ablation for resultatives, with each phrase left out in turn."""

from typing import Any

import pandas as pd

from eventsandkinds.analysis.ablation import SEPARATION_PRIOR_SD, ablate
from eventsandkinds.studies.telicity.design import UNITS
from eventsandkinds.studies.templates.answers import Answers
from eventsandkinds.studies.templates.design import PHRASES
from semprobe.stats.contrasts import sliding_contrasts
from semprobe.stats.separation import is_separated


def ablation_table(answers: Answers) -> pd.DataFrame:
    rerun = answers.models_novel.query("version == 'rerun'")
    choices = pd.concat([answers.people_novel, rerun.assign(group=rerun["verb"].astype(str))])
    return pd.DataFrame(
        {"subject": subject, "version": version} | row
        for (subject, version), own in choices.groupby(["subject", "version"])
        for row in leaving_each_out(own)
    )


def leaving_each_out(choices: pd.DataFrame) -> list[dict[str, Any]]:
    seen = {phrase.contrast: phrase.second for phrase in PHRASES if phrase.seen}
    rows = []
    for left_out in ("none", *seen):
        kept = [
            PHRASES[0].first,
            *(template for name, template in seen.items() if name != left_out),
        ]
        own = choices[choices["template"].isin(kept)].reset_index(drop=True)
        rows.append({"left_out": left_out} | _ablated(own))
    return rows


def _ablated(rows: pd.DataFrame) -> dict[str, Any]:
    condition = (rows["template"] == PHRASES[0].first).map({True: "base", False: "result"})
    factors = {
        "unit": sliding_contrasts(rows["unit"], UNITS),
        "cue": sliding_contrasts(condition, ["base", "result"]),
    }
    separated = is_separated(rows["chose_for"], pd.concat(factors.values(), axis=1))
    prior_sd = SEPARATION_PRIOR_SD if separated else None
    fit = ablate(rows["chose_for"], factors, rows["group"], prior_sd=prior_sd)
    cue, unit = fit.tests["cue"], fit.tests["unit"]
    return {
        "chose_in": int((~rows["chose_for"]).sum()),
        "cue_chisq": cue.chisq,
        "cue_p": cue.p,
        "unit_chisq": unit.chisq,
        "unit_p": unit.p,
        "separated": separated,
        "warning": fit.warning,
    }
