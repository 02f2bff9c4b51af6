"""Build the store, then the site. `make render` runs this from the root of a checkout."""

import argparse
import shutil
import sys
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from platform import python_version

import pandas as pd

from semprobe.cli import reporting_errors
from semprobe.errors import SemprobeError, UnreachableError
from semprobe.project import Project
from semprobe.published import read_published
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.models import MODELS
from semprobe.scoring.recorded import RecordedScores
from semprobe.store.database import write_store
from semprobe.store.recorded import (
    RecordedResults,
    as_recorded,
    drifted,
    read_results,
    write_results,
)
from semprobe.studies.beyond import study as beyond
from semprobe.studies.generics.added import read_added
from semprobe.studies.generics.study import GENERICS
from semprobe.studies.study import Tables
from semprobe.studies.telicity import design
from semprobe.studies.telicity.study import TELICITY
from semprobe.tasks.book_scores import BookScores
from semprobe.tasks.own_items import own_tables
from semprobe.tasks.render import quarto_version, render_site, site_address
from semprobe.upstream import obtain

STUDIES = (TELICITY, GENERICS)

_PACKAGES = (
    *("semprobe", "torch", "transformers", "tokenizers", "numpy", "scipy", "statsmodels"),
    *("pandas", "duckdb", "altair", "vl-convert-python"),
)


def build_store(project: Project, sources: Path | None, *, fresh: bool, record: bool) -> None:
    """Build from the sources and models where they can be reached, else from recorded results."""
    strict = fresh or record
    # A fresh build has a cache of its own, so that it too can resume after a kill.
    cache = ScoreCache(project.fresh_cache if fresh else None)
    scores = BookScores(None if fresh else RecordedScores(project.scores), cache)
    subjects = _subjects(project)
    folders = trials = further = None
    models_reached = True

    try:
        folders = [[obtain(source, sources) for source in study.sources] for study in STUDIES]
    except UnreachableError as error:
        _go_without(error, "no source was read", strict=strict)
    own = own_tables(project, scores)  # no page can do without these
    try:
        if folders:
            _say("Reading the sources and scoring what is not recorded")
            read = [s.collect(project, f, scores) for s, f in zip(STUDIES, folders, strict=True)]
            trials, further = read, beyond.collect(project, read, scores)
        _say("Rescoring a sample on the small models")
        for rechecked in (*(study.rechecked for study in STUDIES), beyond.RECHECKED):
            for key, kind in rechecked.items():
                scores.recheck(MODELS[key], kind)
    except UnreachableError as error:
        _go_without(error, "the recorded scores are used without a check", strict=strict)
        models_reached = False
    summary = scores.summary()
    _report_scores(summary, suggest_recording=not strict)

    packages = _package_versions()
    if trials and further:
        _say("Running the analyses")
        computed = _merged(s.analyse(each) for s, each in zip(STUDIES, trials, strict=True))
        computed = {**computed, **beyond.analyse(further, computed)}
        results = {name: as_recorded(table) for name, table in computed.items()}
        if record:
            scores.record(RecordedScores(project.scores))
            write_results(project.results, RecordedResults(results, packages))
        recorded = _results_to_compare(project)
    else:
        _say("NOTE: building every page from the recorded results")
        recorded = read_results(project.results)
        results = recorded.tables
    # A model that the user has added is news, not drift.
    added = subjects.loc[subjects["added"], "subject"]
    drift = drifted(results, recorded.tables, ignoring=set(added))
    if drift:
        _say(f"NOTE: these differ from data/results: {', '.join(drift)}")

    state = {
        "fresh": fresh,
        "sources_reached": folders is not None,
        "models_reached": models_reached,
        "analysed": trials is not None,
        "drifted": drift,
    }
    write_store(
        project.store,
        {
            "subjects": subjects,
            **_merged(study.design_tables() for study in STUDIES),
            **_merged(each.tables() for each in trials or ()),
            **results,
            **own,
            **_merged(study.claim_tables(results) for study in STUDIES),
            **beyond.tables(project, results),
            "reproduction": _reproduction(project, results),
            "build": pd.DataFrame([state]),
            "build_sources": pd.DataFrame(
                [(s.repository, s.commit) for study in STUDIES for s in study.sources],
                columns=["repository", "commit"],
            ),
            "build_scores": summary,
            "build_packages": pd.DataFrame(
                [(name, ours, recorded.packages.get(name)) for name, ours in packages.items()],
                columns=["package", "version", "recorded_with"],
            ),
        },
    )
    if fresh:
        shutil.rmtree(project.fresh_cache)


def _merged(parts: Iterable[Tables]) -> Tables:
    return {name: table for part in parts for name, table in part.items()}


def _go_without(error: UnreachableError, consequence: str, *, strict: bool) -> None:
    if strict:
        raise UnreachableError(f"{error}; FRESH=1 and `make record` cannot do without it")
    _say(f"NOTE: {error}, so {consequence}")


def _results_to_compare(project: Project) -> RecordedResults:
    """A build that has computed its own results can do without the recorded ones."""
    try:
        return read_results(project.results)
    except SemprobeError as error:
        _say(f"NOTE: {error}")
        return RecordedResults({}, {})


def _report_scores(summary: pd.DataFrame, *, suggest_recording: bool) -> None:
    if summary.empty:
        return
    totals = summary[["recorded", "cached", "computed", "rechecked"]].sum()
    _say("Scores: " + ", ".join(f"{count:,} {origin}" for origin, count in totals.items()))
    if suggest_recording and totals["cached"] + totals["computed"]:
        _say("`make record` writes new scores to data/scores")


def _subjects(project: Project) -> pd.DataFrame:
    models = [*MODELS.values(), *(added.model for added in read_added(project.added))]
    return pd.DataFrame(
        [
            (design.HUMAN, "People", None, None, False),
            *((m.key, m.label, m.name, m.revision, m.key not in MODELS) for m in models),
        ],
        columns=["subject", "label", "repository", "revision", "added"],
    ).reset_index(names="position")


def _reproduction(project: Project, results: Tables) -> pd.DataFrame:
    by_paper = {study.paper: study for study in STUDIES}
    return pd.DataFrame(
        by_paper[figure.paper].reproduce(figure, results)
        for figure in read_published(project.published)
    ).reset_index(names="position")


def _package_versions() -> dict[str, str]:
    programs = {"Python": python_version(), "Quarto": quarto_version()}
    return programs | {package: version(package) for package in _PACKAGES}


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, help="a folder of checkouts; default: download")
    parser.add_argument("--fresh", action="store_true", help="use no recorded or cached score")
    parser.add_argument("--record", action="store_true", help="write data/, and render nothing")
    parser.add_argument("--site-url", help="where the site will be, for citations")
    arguments = parser.parse_args()
    project, address = Project(Path.cwd()), site_address(arguments.site_url)
    sources = arguments.sources and arguments.sources.expanduser()
    build_store(project, sources, fresh=arguments.fresh, record=arguments.record)
    if not arguments.record:
        render_site(project, address)
        _say("The site is in _site/; `make serve` shows it")


if __name__ == "__main__":
    sys.exit(reporting_errors(main))
