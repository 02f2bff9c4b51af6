"""The soft ranking and the ablation: mixed logistic fits to the novel-word choices."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from semprobe.stats.contrasts import sliding_contrasts
from semprobe.stats.mixed import MixedFit, fit_mixed_logistic, is_separated, likelihood_ratio
from semprobe.studies.telicity import design

SEPARATION_PRIOR_SD = 2.5
# The authors do not give their prior's width, and it can decide a verdict.
PRIOR_SDS = (1.0, SEPARATION_PRIOR_SD, 5.0, 10.0)

_Fitted = tuple[dict[str, Any], pd.DataFrame]


def regression_tables(choices: pd.DataFrame) -> dict[str, pd.DataFrame]:
    novel = choices[choices["test"] == "novel"]
    fits, coefficients = [], []
    cells = pd.concat([novel, novel.assign(cue=design.UNIT_ALONE)], ignore_index=True)
    for (subject, version, cue), rows in cells.groupby(["subject", "version", "cue"]):
        for fit, terms in _fits(rows, str(cue), vary_prior=version in design.MAIN_VERSIONS):
            key = {"subject": subject, "version": version, "cue": cue, "prior": fit["prior"]}
            fits.append(key | fit)
            coefficients.append(terms.assign(**key)[[*key, *terms]])
    return {"telicity_fits": pd.DataFrame(fits), "telicity_coefficients": pd.concat(coefficients)}


def _fits(rows: pd.DataFrame, cue: str, *, vary_prior: bool) -> Iterator[_Fitted]:
    levels = [condition.name for condition in design.NOVEL if condition.cue == cue]
    # The authors code context as ±0.5, and every other factor in whole numbers.
    scale = 0.5 if cue == "context" else 1.0
    factors = {"unit": sliding_contrasts(rows["unit"], design.UNITS)}
    to_log_odds = dict.fromkeys(factors["unit"], float(len(design.UNITS)))
    if levels:
        factors["cue"] = sliding_contrasts(rows["condition"], levels) * scale
        to_log_odds |= dict.fromkeys(factors["cue"], len(levels) * scale)
    predictors = pd.concat(factors.values(), axis=1)
    separated = is_separated(rows["chose_for"], predictors)
    main = SEPARATION_PRIOR_SD if separated else None
    for prior_sd in dict.fromkeys([main, *(PRIOR_SDS if separated or vary_prior else ())]):
        full = _fit(rows, predictors, prior_sd)
        summary = {
            "prior": "flat" if prior_sd is None else f"{prior_sd:g}",
            "is_main": prior_sd == main,
            "separated": separated,
            "n": len(rows),
            "group_sd": full.group_sd,
            "loglik": full.loglik,
            "warning": full.warning,
        }
        for name, columns in factors.items() if levels else ():
            reduced = _fit(rows, predictors.drop(columns=columns.columns), prior_sd)
            test = likelihood_ratio(full, reduced)
            summary |= {f"{name}_chisq": test.chisq, f"{name}_df": test.df, f"{name}_p": test.p}
            summary["warning"] = summary["warning"] or reduced.warning
        terms = full.coefficients.assign(
            log_odds=full.coefficients["estimate"] * pd.Series(to_log_odds)
        )
        yield summary, terms.reset_index()


def _fit(rows: pd.DataFrame, predictors: pd.DataFrame, prior_sd: float | None) -> MixedFit:
    return fit_mixed_logistic(rows["chose_for"], predictors, rows["group"], prior_sd=prior_sd)
