import csv
import io
import math
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
import transformers

import semprobe
from semprobe.cli import main


def choose(model, *sentences, **columns):
    return semprobe.choose(pd.DataFrame({"sentence": sentences, **columns}), model=model)


def test_the_command_writes_a_row_for_each_sentence_and_option(base_models, tmp_path, capfd):
    items = tmp_path / "items.csv"
    items.write_text(
        "id,sentence,options\n007,Ana walked ___ an hour.,\nNA,Bo put it ___ the table.,in|on|for\n"
    )
    assert main(["choose", str(items), "--model", "FacebookAI/roberta-base"]) == 0
    output = capfd.readouterr()
    rows = list(csv.DictReader(io.StringIO(output.out)))
    assert list(rows[0]) == [
        "id",
        "sentence",
        "options",
        "model",
        "option",
        "logprob",
        "share",
        "chosen",
    ]
    assert [(row["id"], row["option"], row["chosen"]) for row in rows] == [
        ("007", "for", "true"),
        ("007", "in", "false"),
        ("NA", "in", "false"),
        ("NA", "on", "true"),
        ("NA", "for", "false"),
    ]
    p_for, p_in = (math.exp(float(row["logprob"])) for row in rows[:2])
    assert float(rows[0]["share"]) == pytest.approx(p_for / (p_for + p_in))
    assert "100%" in output.err


def test_out_is_replaced_only_by_a_whole_result(small_model, tmp_path):
    items, out = tmp_path / "items.csv", tmp_path / "out.csv"
    command = ["choose", str(items), "--model", small_model, "--options", "on, in", "--out"]
    items.write_text("sentence\nAna ran ___ an hour.\n")
    assert main([*command, str(out)]) == 0
    assert list(pd.read_csv(out)["option"]) == ["on", "in"]
    written = out.read_text()
    assert main([*command, str(items)]) == 1
    items.write_text("sentence\nAna ran.\n")
    assert main([*command, str(out)]) == 1
    assert out.read_text() == written


@pytest.mark.parametrize(
    ("sentence", "options", "cause"),
    [
        ("Bo sat.", "", "0 blanks"),
        (None, "", "0 blanks"),
        ("Bo ___ sat ___.", "", "2 blanks"),
        ("Bo sat ___ a day.", "for", "two or more"),
        ("Bo sat ___ a day.", "for||in", "none empty"),
        ("Bo sat ___ a day.", "for|for", "all different"),
        ("Bo sat ___ a day.", "For|for", "the same to this model"),
        ("Bo sat ___ a day.", "for|during", "no tokens for the option 'during'"),
        ("Bo sat ___" + " a day" * 20, "", "at most 32"),
    ],
)
def test_a_bad_row_is_named(small_model, sentence, options, cause):
    with pytest.raises(semprobe.SemprobeError, match=f"^row 2 .*{cause}"):
        choose(small_model, "Ana ran ___ an hour.", sentence, options=["", options])


def test_an_input_column_may_not_have_the_name_of_an_output_column(small_model):
    with pytest.raises(semprobe.SemprobeError, match="'share'"):
        choose(small_model, "Ana ran ___ an hour.", share=[1])


def test_the_first_of_equal_options_is_chosen(make_small_model):
    class Indifferent(transformers.BertForMaskedLM):
        def __init__(self, config):
            super().__init__(config)
            for weights in self.parameters():
                weights.data.zero_()

    scores = choose(make_small_model(kind=Indifferent), "Ana ran ___ an hour.")
    assert list(scores["share"]) == [0.5, 0.5]
    assert list(scores["chosen"]) == [True, False]


def test_a_model_with_no_masked_word_head_is_refused(make_small_model):
    with pytest.raises(semprobe.SemprobeError, match="without the weights"):
        choose(make_small_model(kind=transformers.BertModel), "Ana ran ___ an hour.")


def test_a_causal_model_is_refused(tmp_path):
    transformers.GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(semprobe.SemprobeError, match="not a masked language model"):
        choose(str(tmp_path), "Ana ran ___ an hour.")


def test_code_in_a_model_folder_is_never_run(tmp_path):
    (tmp_path / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}'
    )
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(semprobe.SemprobeError, match="cannot load"):
        choose(str(tmp_path), "Ana ran ___ an hour.")
    assert not (tmp_path / "ran").exists()


class NoSuchModel(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(404)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()

    def log_message(self, *_):
        pass


def run_against_hub(url, tmp_path):
    (tmp_path / "items.csv").write_text("sentence\nAna ran ___ an hour.\n")
    command = [f"{sys.prefix}/bin/semprobe", "choose", "items.csv", "--model", "some/modle"]
    environment = os.environ | {"HF_ENDPOINT": url, "HF_HOME": str(tmp_path / "hub")}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (1, "")
    return run.stderr.splitlines()


def test_a_misspelt_model_gets_one_line(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), NoSuchModel) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        (line,) = run_against_hub(f"http://127.0.0.1:{hub.server_port}", tmp_path)
        hub.shutdown()
    assert "some/modle" in line
    assert "check the spelling" in line


def test_a_hub_that_is_down_is_not_taken_for_a_misspelling(tmp_path, dead_url):
    assert "cannot be reached" in run_against_hub(dead_url, tmp_path)[-1]
