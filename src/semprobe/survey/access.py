"""Which of a browser's runs a survey's pages may use, and the key to the researcher's page."""

import json
import secrets
from dataclasses import replace
from pathlib import Path

from semprobe.survey.editions import Survey, edition, editions_of_old_runs
from semprobe.survey.record import Record, checksum

_KEY_SIGNS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another


def new_key() -> str:
    """Draw a key that can be typed, but not found from its checksum: it has 79 random bits."""
    return "-".join("".join(secrets.choice(_KEY_SIGNS) for _ in range(4)) for _ in range(4))


def upgrade_record(record: Record, folder: Path) -> Record:
    """Add what a record of format 1 lacks, from the survey that is still in the folder."""
    if record.format != 1:
        return record
    script = folder / "items.js"
    text = script.read_bytes() if script.is_file() else b""
    if checksum(text) != record.files.get(script.name):
        return Record(files=record.files)
    survey = json.loads(text.removeprefix(b"const SURVEY = ").removesuffix(b";\n"))
    return Record(
        files=record.files,
        editions=editions_of_old_runs(survey),
        upgraded=edition(survey) if "words" in survey else "",  # the first version had no words
    )


def admit(record: Record, survey: Survey, key: str) -> Record:
    """Add a survey and a key to the folder's record. Its earlier ones stay."""
    editions = {*record.editions, edition(survey), *editions_of_old_runs(survey)}
    keys = [*record.keys, checksum(key.replace("-", "").encode())]
    return replace(record, editions=sorted(editions), keys=keys)


def access_for_page(record: Record, survey: Survey) -> dict[str, list[str]]:
    """Say which editions' runs a participant may carry on with, and which the keys show."""
    resumed = [edition(survey)]
    # An old run does not say what it asked. The folder does, if it held this very survey.
    if record.upgraded == edition(survey):
        resumed += editions_of_old_runs(survey)
    return {"resumed": resumed, "shown": record.editions, "keys": record.keys}
