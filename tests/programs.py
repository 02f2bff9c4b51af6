"""Made-up answers, written as Qualtrics, jsPsych and PCIbex write them."""

import csv
import io
import json

STATUS, ID = ("Status", "Response Type", "status"), ("ResponseId", "Response ID", "_recordId")
BUTTON = {"trial_type": "html-button-response", "rt": 512}
IBEX = "Results reception time,MD5 hash,Controller name,Item number,Element number,Type,Group"
_PENN = "PennElementType,PennElementName,Parameter,Value,EventTime"


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def export(design, *respondents, columns=(), typeset=str, **dialect):
    """Qualtrics' three headings, with any other columns before the sentences in a loop."""
    loop = enumerate(map(typeset, design.items["sentence"]), start=1)
    asked = [(f"{n}_Q3", f"{text} - Which fits best?", f"{n}_QID3") for n, text in loop]
    names, questions, ids = zip(*columns, *asked, strict=True)
    ids = [f'{{"ImportId":"{each}"}}' for each in ids]
    return as_csv([names, questions, ids, *respondents], **dialect)


def run_of(*trials, **everywhere):
    trials = [{"trial_type": "preload"}, BUTTON | {"stimulus": "Ready?", "response": 0}, *trials]
    return [trial | {"trial_index": at} | everywhere for at, trial in enumerate(trials)]


def jspsych_csv(trials):
    """As `.csv()` writes it."""
    keys = list(dict.fromkeys(key for trial in trials for key in trial))
    cells = [[trial.get(key, "") for key in keys] for trial in trials]
    rows = [[cell if isinstance(cell, str) else json.dumps(cell) for cell in row] for row in cells]
    return as_csv([keys, *rows], quoting=csv.QUOTE_ALL)


def _comments(names, start=1):
    return "".join(f"# {at}. {name}.\n" for at, name in enumerate(names.split(","), start))


def submission(received, *trials, name="undefined", clock=None):
    """Each trial is its sentence, and its lines' cells from PennElementType to Value."""
    text = "#\n# Results on Monday\n# USER AGENT: A (b, c)\n#\n"
    text += "# Columns below this comment are as follows:\n"
    text += _comments(f"{IBEX},{_PENN},Comments")
    start, end = (f"PennController,0,_Trial_,{value}" for value in ("Start", "End"))
    for at, (sentence, *lines) in enumerate([(None, "Key,go,PressedKey,F"), *trials]):
        text += _comments("ID,group,sentence,Comments", start=13) if at == 1 else ""
        logged = f"{name},A,{sentence.replace(',', '%2C')}," if at else ""
        for line in (start, *lines, end):
            time = "Never" if line.endswith("NA") else clock or received
            text += f"{received},abc,PennController,{at},0,trial,NULL,{line},{time},{logged}NULL\n"
    return text
