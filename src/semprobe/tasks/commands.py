"""From each command's arguments to its function, and from its result to a file.

Each imports its own task, so that none waits for another's libraries.
"""

import os
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from semprobe.readers.tables import read_table, read_text
from semprobe.scoring.cloze import BLANK, tidy
from semprobe.tasks.output import check_destination, write_table
from semprobe.tasks.rows import required_column

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def choose(arguments: Namespace) -> None:
    from semprobe.tasks.choose import choose

    if _is_sentence(arguments.file):
        items, inputs = pd.DataFrame({"sentence": [arguments.file]}), []
    else:
        items, inputs = read_table(Path(arguments.file), "sentence"), [Path(arguments.file)]
    check_destination(arguments.out, inputs)
    scores = choose(
        items,
        options=_options(arguments),
        show_tokens=arguments.show_tokens,
        **_model_settings(arguments),
    )
    write_table(scores, arguments.out)


def similarity(arguments: Namespace) -> None:
    from semprobe.tasks.similarity import book_corpus, similarity

    items, own = read_table(arguments.file, "property"), arguments.corpus
    check_destination(arguments.out, filter(None, [arguments.file, own]))
    if own is None:
        corpus = book_corpus(arguments.sources)
    elif own.suffix.lower() in _TABLE_SUFFIXES:
        corpus = required_column(read_table(own, "sentence"), "sentence")
    else:
        corpus = read_text(own).splitlines()
    settings = _given(arguments, "layer", "k") | _model_settings(arguments)
    write_table(similarity(items, corpus=corpus, **settings), arguments.out)


def rate(arguments: Namespace) -> None:
    from semprobe.tasks.rate import rate

    items = read_table(arguments.file, "sentence")
    check_destination(arguments.out, [arguments.file])
    names = "instruction", "reply_start", "endpoint", "samples", "max_tokens", "replies"
    write_table(
        rate(items, **_given(arguments, *names), **_model_settings(arguments)), arguments.out
    )


def compare(arguments: Namespace) -> None:
    from semprobe.readers.responses import read_response_file
    from semprobe.tasks.compare import compare

    items = read_table(arguments.file, "sentence")
    # A report is passed on, so it names a file's folder only where it must.
    files = {path.resolve(): path for path in arguments.responses}.values()
    names_differ = len({path.name for path in files}) == len(files)
    responses = {p.name if names_differ else str(p): read_response_file(p) for p in files}
    out = arguments.out or Path(f"{arguments.file.stem}-report.html")
    check_destination(out, [arguments.file, *arguments.responses])
    compare(
        items,
        responses=responses,
        options=_options(arguments),
        control=arguments.control,
        out=out,
        **_model_settings(arguments),
    )
    print(f"The report is in {out}", file=sys.stderr)


def survey(arguments: Namespace) -> None:
    from semprobe.tasks.survey.experiment import count_checks, write_survey
    from semprobe.tasks.survey.lists import make_lists

    items = read_table(arguments.file, "sentence")
    consent = read_text(arguments.consent) if arguments.consent else ""
    lists = make_lists(items, options=_options(arguments), control=arguments.control)
    out = arguments.out or Path(f"{arguments.file.stem}-survey")
    write_survey(lists, out, consent=consent, post=arguments.post)
    count = lists["list"].nunique()
    length = len(lists) // count
    print(
        f"Lists: {count}. In each, items: {length:,}; attention checks: {count_checks(length)}.\n"
        f"The survey starts at {out / 'index.html'}",
        file=sys.stderr,
    )


def add_model(arguments: Namespace) -> None:
    from semprobe.project import Project
    from semprobe.scoring.endpoint import Endpoint
    from semprobe.tasks.add_model import add_model
    from semprobe.upstream import sources_or_default

    endpoint = None
    if arguments.endpoint is not None:
        endpoint = Endpoint.as_typed(arguments.endpoint, arguments.model, arguments.max_tokens)
    add_model(
        Project(Path.cwd()),
        arguments.model,
        name=arguments.name,
        endpoint=endpoint,
        samples=arguments.samples,
        sources=sources_or_default(arguments.sources),
    )


def _is_sentence(argument: str) -> bool:
    """A misspelt my__items.csv has a blank too, and is still reported as a missing file."""
    # `Path.exists` raises for a text that is too long to be a name.
    is_file = os.path.exists(argument) or re.search(r"\.[A-Za-z]{3,4}$", argument)  # noqa: PTH110
    return not is_file and (BLANK in tidy(argument) or " " in argument)


def _options(arguments: Namespace) -> list[str]:
    """With a | between them, as in a cell, options may hold commas."""
    options: str = arguments.options
    return options.split("|" if "|" in options else ",")


def _model_settings(arguments: Namespace) -> dict[str, Any]:
    return _given(arguments, "model", "device", "cache") | {"progress": True}


def _given(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
