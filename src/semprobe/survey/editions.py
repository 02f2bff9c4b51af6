"""Telling surveys apart, since all those on one host share a browser's storage.

An edition is a survey's items, its question and its destination. Each run belongs to one edition,
and only that edition takes it up. A `Survey` is what items.js gives the page.
"""

import json
from collections.abc import Mapping
from typing import Any

from semprobe.readers.answers.survey import FORMAT_COLUMN
from semprobe.survey.record import checksum

Survey = Mapping[str, Any]


def items_id(survey: Survey) -> str:
    """Name the lists and the scale. Runs stored in formats 1 and 2 know their survey by this."""
    summed = {name: survey[name] for name in ("versions", "lists", "checks")}
    summed["format"] = {"column": FORMAT_COLUMN, "version": 1}
    summed |= {name: survey[name] for name in ("scale", "roles") if survey.get(name)}
    return "s" + _short(json.dumps(summed))


def survey_id(survey: Survey) -> str:
    """Name the items and the question about them, for the saved file's `survey` column."""
    names = (
        ["rating_title", "rating_instructions", "rating_low", "rating_high"]
        if survey["scale"]
        else ["choice_title", "choice_instructions"]
    )
    question = [survey["words"][name] for name in names]
    return "s" + _short(json.dumps([items_id(survey), question, survey["consent"]]))


def destination(survey: Survey) -> str:
    """Name where the answers go, in the form that stored runs have."""
    return " ".join(survey.get(name) or "null" for name in ("post", "datapipe"))


def edition(survey: Survey) -> str:
    return _edition(survey_id(survey), destination(survey))


def editions_of_old_runs(survey: Survey) -> list[str]:
    """Name the editions that page/storage.js gives this survey's runs of formats 1 and 2.

    Those runs do not say what the question was, and only some say where they were to go.
    """
    return [_edition(items_id(survey), where) for where in (destination(survey), "unknown")]


def _edition(name: str, where: str) -> str:
    return "e" + _short(f"{name} {where}")


def _short(text: str) -> str:
    return checksum(text.encode())[:11]
