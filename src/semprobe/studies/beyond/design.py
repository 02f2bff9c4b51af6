"""Who is scored and how, and the names that the result tables use."""

import pandas as pd

from semprobe.studies.telicity import design as telicity

SEED = 2026
CHOOSING_KEYS = (*telicity.MODEL_KEYS, *telicity.CAUSAL_KEYS)
SCOREBOARD_KEYS = (*CHOOSING_KEYS, "albert", "distilbert")  # the last two, for their size
MAIN_COSINE = ("mean", "last", 7)  # pooling, layer and k

BOARDS = {
    "english": "English sentences",
    "novel": "Made-up words",
    "generic": "Bare generics",
    "by_virtue": "“Because” items",
    "pairs": "“Because” pairs",
}
METHODS = {
    "probability": "probability",
    "choice": "choice",
    "released": "released probability",
    "time-phrase": "time phrase alone",
    "cosine": "cosine",
    "logprob": "log-probability",
    "logprob-per-word": "log-probability per word",
    "bare-per-word": "bare log-probability per word",
    "lift": "“because” less bare",
    "lift-per-word": "“because” less bare, per word",
    "prompted": "the paper’s prompt",
    "started": "reply started",
    "question": "prompt as a question",
    "statement-first": "statement first",
    "reversed": "scale reversed",
    "true-or-false": "true or false",
    "blank": "blank",
    "yes-no": "yes or no",
    "a-b": "A or B",
}
# In place of a subject, in the entries that use no model.
BASELINES = {
    "unit": "Length of the time unit",
    "words": "Words in the sentence",
    "letters": "Letters in the property",
    "frequency": "Word frequency",
    "spelling": "Shared spelling",
}
TESTS = {
    "control": "Control",
    "finished": "Finished",
    "duration": "Duration",
    "progressive": "Progressive",
    "counting": "Counting",
}


def design_tables() -> dict[str, pd.DataFrame]:
    named = {"board": BOARDS, "method": METHODS | BASELINES, "test": TESTS}
    return {
        f"beyond_{key}s": pd.DataFrame(labels.items(), columns=[key, "label"]).reset_index(
            names="position"
        )
        for key, labels in named.items()
    }
