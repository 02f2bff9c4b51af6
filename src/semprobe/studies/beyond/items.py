"""The model-written sets of data/new."""

from dataclasses import dataclass

import pandas as pd

from semprobe.project import Project


@dataclass(frozen=True)
class NewItems:
    """Each is indexed by `id`, which names one version of an item."""

    telicity: pd.DataFrame
    generics: pd.DataFrame
    inference: pd.DataFrame

    def tables(self) -> dict[str, pd.DataFrame]:
        generics = self.generics.drop(columns=["generic", "by_virtue"])
        return {
            "beyond_telicity_items": self.telicity.reset_index(),
            "beyond_generics_items": generics.reset_index(),
            "beyond_inference_items": self.inference.reset_index(),
        }


def read_new_items(project: Project) -> NewItems:
    def read(name: str, *key: str) -> pd.DataFrame:
        rows = pd.read_csv(project.new / f"{name}.csv", dtype=str)
        return rows.set_index(rows[["item", *key]].agg(".".join, axis=1).rename("id"))

    # Worded as the paper's statements are, and under the names that its items have here.
    generics = read("generics", "condition").rename(columns={"subject": "kind"})
    said = generics["kind"] + " " + generics["property"] + "."
    generics["generic"] = said.str[0].str.upper() + said.str[1:]
    generics["by_virtue"] = "Because they are " + generics["kind"] + ", " + said
    inference = read("inference", "condition").rename(columns={"cue": "test"})
    return NewItems(read("telicity", "condition", "unit"), generics, inference)
