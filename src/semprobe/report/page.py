"""The comparison as one HTML file, which needs no script and no other file."""

from importlib.metadata import version

import jinja2

from semprobe.readers.design import is_aligned
from semprobe.report import cautions, figures, lme4, tables, words
from semprobe.report.answer import answer, sentence_by_sentence
from semprobe.report.charts import palette_for
from semprobe.report.comparison import Comparison
from semprobe.report.files import File, as_csv
from semprobe.stats.bootstrap import RESAMPLES
from semprobe.stats.measures import COLUMNS, PEOPLE


def report(study: Comparison) -> str:
    palette = palette_for(list(study.answers))
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("semprobe.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    pages.filters.update(thousands=words.count, counted=words.counted)
    sections = [
        {
            "name": cue.name,
            "answer": list(answer(cue)),
            "has_people": PEOPLE in cue.answers,
            "unlike_options": cue.items["pair"].nunique() > 1 and not is_aligned(cue.items),
            "figures": list(figures.cue_figures(cue, palette)),
            "tables": list(tables.cue_tables(cue)),
            "fits": cautions.fits(cue),
            "meanings": cautions.meanings(cue),
        }
        for cue in study.cues
    ]
    people = None
    if study.participants:
        script = lme4.script(study)
        people = {
            "lines": list(sentence_by_sentence(study)),
            "figure": figures.against_people(study, palette) if study.models else None,
            "table": tables.agreement(study) if study.models else None,
            "answers": len(study.answers[PEOPLE]),
            "trials": as_csv("trials", lme4.trials(study)),
            "script": script,
            "script_file": File("fit.R", "application/octet-stream", script.encode()),
        }
    return pages.get_template("report.html").render(
        study=study,
        design=study.design,
        cues=sections,
        people=people,
        sentences=tables.sentences(study),
        results=as_csv("results", study.results[COLUMNS]),
        version=version("semprobe"),
        resamples=RESAMPLES,
    )
