"""How often the principled property scores higher, in the new pairs and the paper's.

See plans/_new.md.
"""

import numpy as np
import pandas as pd

from semprobe.stats import draws
from semprobe.studies.beyond.design import SEED
from semprobe.studies.beyond.entries import named, reproduced_entries
from semprobe.studies.beyond.trials import Trials, planned_for_new_generics
from semprobe.studies.generics.scores import type_gaps
from semprobe.studies.study import Tables


def ordered_pairs(trials: Trials, results: Tables) -> pd.DataFrame:
    new = trials.new.generics
    new = pd.DataFrame({"item": new.index, "type": new["condition"], "pair": new["item"]})
    old = reproduced_entries(results, "by_virtue") | planned_for_new_generics(trials.statements)
    rows = []
    for key, scores in trials.new_generics.items():
        gaps = {"new": type_gaps(scores, new)}
        if key in old:
            gaps["paper"] = type_gaps(old[key], results["generics_items"])
        for items, gap in gaps.items():
            found = draws.interval(draws.of_mean((np.sign(gap) + 1) / 2, seed=SEED))
            rows.append({"items": items} | named(*key) | {"n": len(gap)} | found)
    return pd.DataFrame(rows).rename(columns={"estimate": "ordered"})
