"""The steps that write what the studies gave: to the store, and to the record in data/."""

import sys
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from platform import python_version
from typing import Any

import pandas as pd

from eventsandkinds.build.quarto import quarto_version
from eventsandkinds.build.work import Unreached, Work, load
from eventsandkinds.entries import BASELINES, METHODS
from eventsandkinds.project import Project, study_folders
from eventsandkinds.published import read_published
from eventsandkinds.scores import merged, record
from eventsandkinds.store.added import read_added
from eventsandkinds.store.database import labelled, tables_in, write_store
from eventsandkinds.store.results import (
    RecordedResults,
    as_recorded,
    drifted,
    read_results,
    write_results,
)
from eventsandkinds.store.scores import RecordedScores
from eventsandkinds.study import Study, Tables, find_studies
from semprobe.errors import SemprobeError
from semprobe.scoring.models import MODELS

_PACKAGES = (
    *("semprobe", "torch", "transformers", "tokenizers", "numpy", "scipy", "statsmodels"),
    *("pandas", "duckdb", "altair", "vl-convert-python"),
)


def record_studies(work: Work, names: list[str], *, keep_others: bool) -> None:
    project = work.project
    ledgers = merged(load(work.ledgers(name)) for name in names)
    record(ledgers, RecordedScores(project.scores), keep_others=keep_others)
    results = RecordedResults(_as_recorded(load(work.results(n)) for n in names), _versions())
    write_results(project.results, results, keep_others=keep_others)


def fill_store(work: Work, rechecked: list[str], *, fresh: bool, recording: bool) -> None:
    """A study that could not be analysed has its recorded results. `work.notes` says so."""
    project, studies, notes = work.project, find_studies(), []
    sources, gaps = load(work.sources), [load(work.gaps(key)) for key in rechecked]
    analysed = {name: load(work.results(name)) for name in studies}
    lacking = {name: each for name, each in analysed.items() if isinstance(each, Unreached)}
    computed = _as_recorded(each for name, each in analysed.items() if name not in lacking)
    try:
        recorded = read_results(project.results)
    except SemprobeError as error:
        if lacking:
            raise
        recorded = RecordedResults({}, {})  # a build that has its own results can do without
        notes.append(str(error))
    results = computed | _stand_ins(lacking, recorded.tables)

    subjects = _subjects(project, studies.values())
    # A model that the user has added is news, not drift.
    added = set(subjects.loc[subjects["added"], "subject"])
    drift = drifted(computed, recorded.tables, ignoring=added)
    unchecked = [each for each in gaps if isinstance(each, Unreached)]
    sources_reached = not isinstance(sources, Unreached)
    state = {
        "fresh": fresh,
        "sources_reached": sources_reached,
        "models_reached": not unchecked and all(each == sources for each in lacking.values()),
        "analysed": not lacking,
        "drifted": drift,
    }
    scores = _scores(load(work.counts), _joined(e for e in gaps if e not in unchecked))
    tables = {
        "subjects": subjects,
        "beyond_methods": labelled("method", METHODS | BASELINES),
        **_joined(
            s.trial_tables(load(work.trials(n))) for n, s in studies.items() if n not in lacking
        ),
        **results,
        **_joined(study.tables(project, results) for study in studies.values()),
        "reproduction": _reproduction(project, studies.values(), results),
        "build": pd.DataFrame([state]),
        "build_sources": pd.DataFrame(
            {s.repository: s.commit for study in studies.values() for s in study.sources}.items(),
            columns=["repository", "commit"],
        ),
        "build_scores": scores,
        "build_packages": pd.DataFrame(
            [(name, ours, recorded.packages.get(name)) for name, ours in _versions().items()],
            columns=["package", "version", "recorded_with"],
        ),
    }
    folders = study_folders()
    write_store(project.store, [folders[name] / "schema.sql" for name in studies], tables)

    for why in dict.fromkeys(lacking.values()):
        names = ", ".join(name for name, each in lacking.items() if each == why)
        notes.append(f"{why.reason}, so these studies have their recorded results: {names}")
    if unchecked:
        notes.append(f"{unchecked[0].reason}, so the recorded scores are used without a check")
    if drift:
        notes.append(f"these differ from data/results: {', '.join(drift)}")
    totals = scores[["recorded", "cached", "computed", "rechecked"]].sum()
    if totals["cached"] + totals["computed"] and not (fresh or recording):
        notes.append("`make record` writes new scores to data/scores")
    lines = ["Scores: " + ", ".join(f"{count:,} {origin}" for origin, count in totals.items())]
    lines += [f"NOTE: {note}" for note in notes]
    work.notes.write_text("\n".join(lines) + "\n", encoding="utf-8")


def show_notes(work: Work) -> None:
    """In every build, also one that finds the store up to date."""
    print(work.notes.read_text(encoding="utf-8"), end="", file=sys.stderr, flush=True)


def _joined(parts: Iterable[Mapping[Any, Any]]) -> dict[Any, Any]:
    return {key: value for part in parts for key, value in part.items()}


def _as_recorded(results: Iterable[Tables]) -> dict[str, pd.DataFrame]:
    return {name: as_recorded(table) for name, table in _joined(results).items()}


def _stand_ins(lacking: Mapping[str, Unreached], recorded: Tables) -> dict[str, pd.DataFrame]:
    found: dict[str, pd.DataFrame] = {}
    for name, why in lacking.items():
        own = [t for t in tables_in(study_folders()[name] / "schema.sql") if t in recorded]
        if not own:
            raise SemprobeError(f"{why.reason}, and the study {name} has no recorded results")
        found |= {table: recorded[table] for table in own}
    return found


def _scores(counts: Mapping[Any, dict[str, int]], gaps: Mapping[Any, list[float]]) -> pd.DataFrame:
    return pd.DataFrame(
        {"subject": model.key, "method": method}
        | own
        | {"rechecked": len(found), "largest_gap": max(found, default=None)}
        for (model, method), own in counts.items()
        for found in [gaps.get((model, method), [])]
    )


def _subjects(project: Project, studies: Iterable[Study]) -> pd.DataFrame:
    ours = list(dict.fromkeys([*MODELS.values(), *(m for study in studies for m in study.models)]))
    models = [*ours, *(added.model for added in read_added(project.added))]
    return pd.DataFrame(
        [
            ("human", "People", None, None, False),
            *((m.key, m.label, m.name, m.revision, m not in ours) for m in models),
        ],
        columns=["subject", "label", "repository", "revision", "added"],
    ).reset_index(names="position")


def _reproduction(project: Project, studies: Iterable[Study], results: Tables) -> pd.DataFrame:
    by_paper = _joined(study.reproduces for study in studies)
    return pd.DataFrame(
        by_paper[figure.paper](figure, results) for figure in read_published(project.published)
    ).reset_index(names="position")


def _versions() -> dict[str, str]:
    programs = {"Python": python_version(), "Quarto": quarto_version()}
    return programs | {package: version(package) for package in _PACKAGES}
