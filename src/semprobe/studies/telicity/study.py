"""The telicity study, as a build sees it."""

from semprobe.scoring.options import OptionMethod
from semprobe.studies.study import Study
from semprobe.studies.telicity import design
from semprobe.studies.telicity.analysis import analyse
from semprobe.studies.telicity.claims import claim_tables
from semprobe.studies.telicity.reproduction import reproduce
from semprobe.studies.telicity.source import SOURCE
from semprobe.studies.telicity.trials import collect_trials

TELICITY = Study(
    paper="zhao2021",
    sources=(SOURCE,),
    rechecked=dict.fromkeys([*design.BASE_MODEL_KEYS, "smollm2-135m"], OptionMethod),
    design_tables=design.design_tables,
    collect=lambda _project, folders, score: collect_trials(folders[0], score),
    analyse=analyse,
    claim_tables=claim_tables,
    reproduce=reproduce,
)
