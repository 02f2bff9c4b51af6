"""The tutorial's comparison, from the recorded scores. A test holds it to the command's."""

import pandas as pd

from eventsandkinds.studies.tutorial.design import MODEL, OPTIONS
from eventsandkinds.study import Given, Needed, Study, Tables
from semprobe.commands.model_answers import choices_of
from semprobe.readers.answers.formats import read_response_file
from semprobe.readers.answers.matcher import match_people
from semprobe.readers.design import Design, read_design
from semprobe.readers.tables import read_table
from semprobe.report.comparison import Comparison
from semprobe.scoring.models import MODELS
from semprobe.scoring.options import FILLED
from semprobe.stats.measures import PEOPLE, measures

Trials = tuple[Design, dict[str, pd.DataFrame]]


def _collect(given: Given) -> Trials:
    folder, model = given.project.tutorial, MODELS[MODEL]
    design = read_design(read_table(folder / "items.csv", "sentence"), OPTIONS, None)
    files = {path.name: read_response_file(path) for path in sorted(folder.glob("answers/*.csv"))}
    logprobs = given.score(model, [cloze for row in design.clozes for cloze in row], FILLED)
    answers = {
        PEOPLE: match_people(design, files).choices,
        str(model.label): choices_of(logprobs).reset_index(names="row"),
    }
    return design, {who: rows.join(design.items, on="row") for who, rows in answers.items()}


def _analyse(trials: Trials, _needed: Needed) -> Tables:
    design, answers = trials
    results = measures(design.items, None, answers)
    (cue,) = Comparison(design, answers, results).cues
    means = cue.means.rename(columns={"condition": "term"}).assign(measure="mean")
    shown = pd.concat([means, results[results["measure"] == "ranking"]])
    return {"tutorial_results": shown[["who", "measure", "term", "estimate", "low", "high"]]}


STUDY = Study(collect=_collect, analyse=_analyse)
