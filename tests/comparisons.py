"""Simulated studies as the report takes them, with made-up scores in place of a model's.

To record again what R makes of the report's trials and script (see lme4/fit.R for an R):
    PYTHONPATH=src:benchmarks .venv/bin/python tests/comparisons.py DIR/bin/Rscript
"""

import hashlib
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd
from scipy.special import expit
from simulation import Study

from semprobe.readers.design import read_design
from semprobe.report import lme4
from semprobe.report.comparison import Comparison
from semprobe.report.files import as_csv
from semprobe.scoring.models import Model
from semprobe.stats.measures import measures

LME4 = Path(__file__).parent / "lme4"
_VERSION = ["cue", "item", "condition", "control"]


def comparison(people, items=lambda rows: rows, **models):
    """`people` are simulated rows, perhaps with a `cue`. A model is a function of the items."""
    people = people.astype({"condition": str, "control": str}).assign(cue=people.get("cue", ""))
    versions = people.drop_duplicates(_VERSION).sort_values(
        _VERSION[:1] + _VERSION[2:], kind="stable"
    )
    versions = versions[[*_VERSION, "group"]].reset_index(drop=True)
    scale = (1, 7) if "rating" in people else None
    table = versions.assign(
        sentence=[f"Ana ran {n} {'' if scale else '___'} a day." for n in versions.index]
    )
    table = table if table["cue"].any() else table.drop(columns="cue")
    design = read_design(items(table), ["for", "in"], "control", scale)
    answered = people.merge(versions[_VERSION].reset_index(names="row"))
    answers = {"People": answered.filter(["participant", "row", "chose_first", "rating"])}
    for name, scoring in models.items():
        score = pd.Series(scoring(versions), dtype=float)
        own = {"chose_first": score >= 0, "share": expit(score), "log_odds": score}
        own = {"logprob": score - 40, "tokens": 8} if scale else own
        answers[name] = pd.DataFrame(own).reset_index(names="row")
    return compared(design, {who: r.join(design.items, on="row") for who, r in answers.items()})


def compared(design, answers):
    models = {who: Model(f"made-up/{who}", "0" * 40) for who in answers if who != "People"}
    results = measures(design.items, design.control, answers)
    return Comparison(design, answers, results, models)


@cache
def for_r(task):
    """A cue for each kind of fit that the script can hold."""
    plain = Study(people=12, items=12, rated=task == "ratings", condition=1, slope_sd=1)
    alike = replace(plain, item_sd=0, participant_sd=0, slope_sd=0)
    uneven = replace(plain, people=16, in_first=5, first_sd=2, item_sd=0.7, participant_sd=0.7)
    cues = {
        "crossed": replace(plain, people=16, items=16, crossed=True).rows(0),
        "three levels": replace(plain, levels=3).rows(0),
        "groups": replace(plain, within=False).rows(0).assign(group=lambda rows: rows["item"] // 3),
        "ordinary": alike.rows(1).assign(participant=0, item=0, group=0),
        "steep": replace(alike, people=16, slope_sd=2).rows(2),
        "uneven": replace(uneven, between="people").rows(0),
        "uneven items": replace(uneven, between="items", crossed=plain.rated, items=16).rows(0),
    }
    if task == "choices":
        cues["separated"] = replace(alike, levels=3, condition=12).rows(0)
    rows = pd.concat(cues, names=["cue", None]).reset_index("cue")
    # Names that `read.csv` would take for one number, or for a null, and levels out of order.
    names = {0: "70", 1: "070", 2: "NA", 3: '="a",\nb'}
    return comparison(rows, lambda items: items.replace({"item": names, "condition": {"a": "ž"}}))


def exported(task):
    study = for_r(task)
    return as_csv("trials", lme4.trials(study)).content, lme4.script(study)


def heading(task):
    """What a recording is of."""
    trials, script = exported(task)
    return f"{script}# trials.csv: {hashlib.sha256(trials).hexdigest()}\n"


def record(task, rscript):
    trials, script = exported(task)
    run = (
        'options(width = 200); source("fit.R"); cat("lme4", format(packageVersion("lme4")), "\\n")'
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "trials.csv").write_bytes(trials)
        Path(folder, "fit.R").write_text(script)
        printed = subprocess.check_output([rscript, "-e", run], cwd=folder, text=True)
    (LME4 / f"report-{task}.txt").write_text(heading(task) + printed)


if __name__ == "__main__":
    for each in ("choices", "ratings"):
        record(each, sys.argv[1])
