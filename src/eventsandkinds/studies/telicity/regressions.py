"""The soft ranking and the ablation: mixed logistic fits to the novel-word choices."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from eventsandkinds.analysis.ablation import SEPARATION_PRIOR_SD, ablate
from eventsandkinds.analysis.mixed import MixedFit, deviance_gap_se
from eventsandkinds.studies.telicity import design
from semprobe.stats.contrasts import sliding_contrasts
from semprobe.stats.separation import is_separated

# The authors do not give their prior's width, and it can decide a verdict.
PRIOR_SDS = (1.0, SEPARATION_PRIOR_SD, 5.0, 10.0)

_Fitted = tuple[dict[str, Any], pd.DataFrame]


def regression_tables(choices: pd.DataFrame) -> dict[str, pd.DataFrame]:
    novel = choices[choices["test"] == "novel"]
    fits, coefficients = [], []
    cells = pd.concat([novel, novel.assign(cue=design.UNIT_ALONE)], ignore_index=True)
    for (subject, version, cue), rows in cells.groupby(["subject", "version", "cue"]):
        judged = version in design.MAIN_VERSIONS and subject not in design.CAUSAL_KEYS
        for fit, terms in _fits(rows, str(cue), vary_prior=judged):
            key = {"subject": subject, "version": version, "cue": cue, "prior": fit["prior"]}
            fits.append(key | fit)
            coefficients.append(terms.assign(**key)[[*key, *terms]])
    return {"telicity_fits": pd.DataFrame(fits), "telicity_coefficients": pd.concat(coefficients)}


def coded_factors(rows: pd.DataFrame, cue: str) -> dict[str, pd.DataFrame]:
    """The columns of `unit` and, unless the unit is fitted alone, of `cue`."""
    factors = {"unit": sliding_contrasts(rows["unit"], design.UNITS)}
    if levels := [condition.name for condition in design.NOVEL if condition.cue == cue]:
        # The authors code context as ±0.5, and every other factor in whole numbers.
        scale = 0.5 if cue == "context" else 1.0
        factors["cue"] = sliding_contrasts(rows["condition"], levels) * scale
    return factors


def _fits(rows: pd.DataFrame, cue: str, *, vary_prior: bool) -> Iterator[_Fitted]:
    factors = coded_factors(rows, cue)
    predictors = pd.concat(factors.values(), axis=1)
    to_log_odds = predictors.max() - predictors.min()
    separated = is_separated(rows["chose_for"], predictors)
    main = SEPARATION_PRIOR_SD if separated else None
    for prior_sd in dict.fromkeys([main, *(PRIOR_SDS if separated or vary_prior else ())]):
        # The time unit alone is not ablated.
        fit = ablate(
            rows["chose_for"], factors, rows["group"], prior_sd=prior_sd, drop="cue" in factors
        )
        full = fit.full
        summary = {
            "prior": "flat" if prior_sd is None else f"{prior_sd:g}",
            "is_main": prior_sd == main,
            "separated": separated,
            "n": len(rows),
            "group_sd": full.group_sd,
            "loglik": full.loglik,
            "warning": fit.warning,
        }
        for name, test in fit.tests.items():
            summary |= {f"{name}_chisq": test.chisq, f"{name}_df": test.df, f"{name}_p": test.p}
        summary |= _effects(full, factors, to_log_odds)
        if fit.reduced:
            summary["chisq_lead_se"] = deviance_gap_se(*fit.reduced.values())
        terms = full.coefficients.assign(log_odds=full.coefficients["estimate"] * to_log_odds)
        yield summary, terms.reset_index()


def _effects(
    fit: MixedFit, factors: dict[str, pd.DataFrame], to_log_odds: pd.Series
) -> dict[str, float]:
    """In log-odds of "for": years less seconds, and the first condition less the last."""
    signed = to_log_odds.where(to_log_odds.index.isin(factors["unit"]), -to_log_odds)
    effects = {}
    for name, columns in factors.items():
        effects[f"{name}_effect"], effects[f"{name}_effect_se"] = fit.weighted_sum(
            signed[columns.columns]
        )
    if "cue" in factors:
        effects["difference_se"] = fit.weighted_sum(to_log_odds)[1]
    return effects
