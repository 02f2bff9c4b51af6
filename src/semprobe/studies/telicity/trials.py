"""From the authors' files and our own scores to the trial tables of the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from semprobe.scoring.cloze import Cloze
from semprobe.scoring.models import MODELS, Model
from semprobe.scoring.tokens import FILLED, Method
from semprobe.studies.telicity import design, released
from semprobe.studies.telicity.materials import NO_NOUN, Materials, read_materials, with_stem
from semprobe.studies.telicity.people import People, read_people
from semprobe.studies.telicity.spacing import LOST_SPACE
from semprobe.studies.telicity.stems import stem_by_rule

Score = Callable[[Model, Sequence[Cloze], Method], list[float]]

# The large models rescore the released sentences for every 19th verb: all would take an hour.
_LARGE_MODEL_VERB_STEP = 19


@dataclass(frozen=True)
class Trials:
    people: People
    materials: Materials
    item_scores: pd.DataFrame
    novel_scores: pd.DataFrame

    def tables(self) -> dict[str, pd.DataFrame]:
        verbs = pd.DataFrame({"past": self.materials.verbs})
        return {
            "telicity_templates": templates(self.materials),
            "telicity_verbs": verbs.assign(
                verb=verbs.index + 1,
                stem=verbs["past"].map(self.materials.stem),
                stem_by_rule=verbs["past"].map(stem_by_rule),
                attested=verbs["past"].isin(self.materials.attested_stems),
            ),
            "telicity_items": self.people.items,
            "telicity_participants": self.people.participants,
            "telicity_responses": self.people.responses,
            "telicity_item_scores": self.item_scores,
            "telicity_novel_scores": self.novel_scores,
        }


def templates(materials: Materials) -> pd.DataFrame:
    conditions = pd.DataFrame(
        [(template, c.cue, c.name) for c in design.NOVEL for template in c.templates],
        columns=["template", "cue", "condition"],
    )
    texts = pd.DataFrame(
        {"released_text": materials.released_templates, "seen_text": materials.seen_templates}
    )
    return texts.reset_index(names="template").merge(conditions, how="left")


def collect_trials(folder: Path, score: Score) -> Trials:
    people = read_people(folder)
    materials = read_materials(folder, people.items)
    english = {key: released.read_english_scores(folder, key) for key in design.MODEL_KEYS}
    novel = {key: released.read_novel_scores(folder, key, materials) for key in design.MODEL_KEYS}
    item_scores, novel_scores = [], []
    for key in design.MODEL_KEYS:
        item_scores.append(_item_versions(key, english[key], people.items, score))
        novel_scores.append(_novel_versions(key, novel[key], materials, score))
    return Trials(
        people,
        materials,
        pd.concat(item_scores, ignore_index=True),
        pd.concat(novel_scores, ignore_index=True),
    )


def _item_versions(
    key: str, as_released: pd.DataFrame, items: pd.DataFrame, score: Score
) -> pd.DataFrame:
    return pd.concat(
        [
            as_released.assign(version="released"),
            _scored(key, "rescored", as_released, score),
            _scored(key, "spaced", as_released, score),
            _scored(key, "rerun", items[["item", "sentence"]], score),
        ]
    )


def _novel_versions(
    key: str, as_released: pd.DataFrame, materials: Materials, score: Score
) -> pd.DataFrame:
    def worded(cells: pd.DataFrame, texts: dict[int, str]) -> pd.DataFrame:
        rows = cells[["template", "verb", "noun", "unit"]].itertuples(index=False)
        return cells.assign(
            sentence=[materials.sentence(texts[template], *words) for template, *words in rows]
        )

    listed = as_released[
        as_released["template"].isin(materials.seen_templates)
        & as_released["unit"].isin(design.UNITS)
        & (as_released["verb"] <= len(materials.verbs))
    ]
    real_nouns = [NO_NOUN, *(i for i, noun in enumerate(materials.nouns, start=1) if noun)]
    real = listed[listed["noun"].isin(real_nouns)]
    versions = [as_released.assign(version="released")]
    same_input = worded(real, materials.released_templates)
    if key in design.BASE_MODEL_KEYS:
        stemmed = {i: with_stem(text) for i, text in materials.released_templates.items()}
        versions += [
            listed.assign(version="listed-verbs"),
            real.assign(version="real-nouns"),
            _scored(key, "stem", worded(real, stemmed), score),
        ]
    else:
        same_input = same_input[same_input["verb"] % _LARGE_MODEL_VERB_STEP == 1]
    return pd.concat(
        [
            *versions,
            _scored(key, "rescored", same_input, score),
            _scored(key, "spaced", same_input, score),
            _scored(key, "rerun", worded(real, materials.seen_templates), score),
        ]
    )


def _scored(key: str, version: str, rows: pd.DataFrame, score: Score) -> pd.DataFrame:
    # BERT's tokens do not record spaces, so it has none to lose.
    method = LOST_SPACE if version == "rescored" and key.startswith("roberta") else FILLED
    clozes = [Cloze.parse(text, option) for text in rows["sentence"] for option in design.OPTIONS]
    p_for, p_in = np.exp(score(MODELS[key], clozes, method)).reshape(-1, 2).T
    return rows.assign(subject=key, version=version, p_for=p_for, p_in=p_in)
