import csv
import io
import json
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openpyxl
import pandas as pd
import pytest
import transformers

import semprobe
from semprobe.cli import main
from semprobe.readers.items import clozes_by_row
from semprobe.readers.tables import read_table
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.families.checkpoint import Checkpoint
from semprobe.scoring.families.masked import MaskedModel
from semprobe.scoring.models import resolve
from semprobe.scoring.options import FILLED
from semprobe.scoring.scorer import Scorer
from semprobe.text import Cloze, digest_of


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
        "revision",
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
        ("Bo ___ sat ___.", "", "2 blanks.*semprobe pairs"),
        ("Bo sat ___ a day.", "for|∅", "masked model.*semprobe pairs"),
        ("Bo sat ___ a day.", "for", "two or more"),
        ("Bo sat ___ a day.", "for||in", "none empty.*write ∅"),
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


def test_a_model_of_neither_kind_is_refused(small_model, tmp_path):
    transformers.AutoTokenizer.from_pretrained(small_model).save_pretrained(tmp_path)
    transformers.T5Config().save_pretrained(tmp_path)
    with pytest.raises(semprobe.SemprobeError, match="neither a masked nor a causal"):
        choose(str(tmp_path), "Ana ran ___ an hour.")


def test_a_word_that_touches_the_blank_gets_a_note(small_chat_model):
    with pytest.warns(semprobe.SemprobeWarning, match=r"^row 2 .*no space \(and in 1 more"):
        choose(small_chat_model, "3 ___.", "3 ___2", "3 2___.", options="0|1")


def notes(capfd):
    lines = capfd.readouterr().err.splitlines()
    return [line.removeprefix("semprobe: note: ") for line in lines if "semprobe: note" in line]


@pytest.mark.parametrize(
    ("sentence", "without"),
    [
        ("Mia thinks ___ it will rain.", "Mia thinks it will rain."),
        ("___ Dogs bark.", "Dogs bark."),
        ("Mia woke ___.", "Mia woke."),
        ("Mia woke ___, and ran.", "Mia woke, and ran."),
        ("Mia woke ___ .", "Mia woke ."),
        ("Mia woke ___", "Mia woke"),
        ('Bo said "___ dogs bark".', 'Bo said "dogs bark".'),
        ("Bo ran (and woke ___) today.", "Bo ran (and woke) today."),
        ("Bo ran—___ dogs bark.", "Bo ran—dogs bark."),
        ("They walk___ home.", "They walk home."),
        ("The dogs'___ bone fell.", "The dogs' bone fell."),
        ("Bo is ___happy.", "Bo is happy."),
        ("It costs ___$5.", "It costs $5."),
        ("我吃___饭。", "我吃饭。"),
    ],
)
def test_the_empty_option_leaves_the_spacing_that_a_writer_would(sentence, without):
    assert Cloze.parse(sentence, "∅").filled == without


def test_the_empty_option_scores_the_sentence_without_its_blank(small_chat_model):
    model = resolve(small_chat_model)
    as_a_letter = {digest_of("3___2.", "∅"): 1.0}
    ScoreCache().write(model, FILLED.name, as_a_letter)
    with pytest.warns(semprobe.SemprobeWarning, match="'1' has 1 more than '∅'"):
        scores = choose(small_chat_model, "3___2.", "3___.", options=["1|∅", "2|0"])
    assert scores["option"][1] == "∅"
    assert scores["logprob"][1] == pytest.approx(scores["logprob"][2], abs=1e-4)
    with pytest.raises(semprobe.SemprobeError, match=r"^row 1 .*leaves no text"):
        choose(small_chat_model, "___", options="1.|∅")


def test_a_letter_that_looks_like_the_empty_option_gets_a_note():
    with pytest.warns(semprobe.SemprobeWarning, match=r"^row 1 .*looks like the empty one, ∅"):
        clozes_by_row(pd.DataFrame({"sentence": ["Bo thinks ___ it rains."]}), ["that", "Ø"])


def test_options_of_unequal_length_get_one_note_even_from_the_cache(
    small_model, tmp_path, capfd, monkeypatch
):
    cells = ["for|in", "day|days", "for|in an hours", "in a|for an", "on|on a"]
    pd.DataFrame({"sentence": "Bo sat ___.", "options": cells}).to_csv(tmp_path / "items.csv")
    for _ in range(2):
        assert main(["choose", str(tmp_path / "items.csv"), "--model", small_model]) == 0
        assert notes(capfd) == [
            "row 3 ('Bo sat ___.'): the options differ in tokens, which favours the shorter: "
            "'in an hours' has 3 more than 'for' (and in 2 more rows: 2, 5)"
        ]
        monkeypatch.setattr(Scorer, "checkpoint", None)


def test_words_are_counted_where_the_cache_has_no_count_of_tokens(small_model):
    row = [Cloze.parse("Bo sat ___.", option) for option in ("on", "on a day")]
    passed = {digest_of(*(cloze.digest for cloze in row)): True}
    ScoreCache().write(resolve(small_model), f"{FILLED.name}-checked", passed)
    with pytest.warns(semprobe.SemprobeWarning, match="differ in words.*has 2 more than 'on'"):
        choose(small_model, "Bo sat ___.", options="on|on a day")


def test_the_note_on_length_names_the_model_that_it_is_for(small_model, small_chat_model):
    with pytest.warns(semprobe.SemprobeWarning) as caught:
        choose([small_model, small_chat_model], "3 ___.", options="1|22")
    (note,) = caught
    assert f"differ in tokens for {small_chat_model}," in str(note.message)


def test_a_blank_that_ends_the_text_gets_one_note(small_model):
    with pytest.warns(semprobe.SemprobeWarning) as caught:
        choose(
            small_model,
            *["Bo sat ___.", "Bo sat ___", "Bo ran ___ ", "Ana ran ___"],
            options=["", "on.|in.", "", ""],
        )
    (note,) = caught
    assert re.match(r"row 3 .*expects punctuation.*longer word.*1 more row: 4", str(note.message))


@pytest.mark.parametrize("name", ["examples/objects.csv", "data/examples.csv"])
def test_the_examples_get_no_note(checkout, small_model, name):
    items = read_table(checkout.root / name, "sentence")
    with warnings.catch_warnings(action="error", category=semprobe.SemprobeWarning):
        assert len(semprobe.choose(items, model=small_model)) == 2 * len(items)


def top_of(cell):
    return [(text, float(p)) for text, p in re.findall(r"(.+?) \(([\d.]+)\)(?:, |$)", cell)]


def test_top_lists_what_fill_mask_does_and_is_cached(small_model, capfd, monkeypatch):
    expected = transformers.pipeline("fill-mask", small_model)("Ana ran [MASK] a day.", top_k=100)
    command = ["choose", "Ana ran ___ a day.", "--options", "on an|in", "--top", "100"]
    for _ in range(2):
        assert main([*command, "--model", small_model]) == 0
        scores = pd.read_csv(io.StringIO(capfd.readouterr().out))
        assert list(scores)[-3:] == ["chosen", "top", "revision"]
        (cell,) = set(scores["top"])
        texts, probabilities = zip(*top_of(cell), strict=True)
        assert list(texts) == [each["token_str"] for each in expected]
        assert probabilities == pytest.approx([each["score"] for each in expected], abs=0.005)
        assert probabilities[-1] > 0
        monkeypatch.setattr(Scorer, "checkpoint", None)


@pytest.mark.filterwarnings("ignore::semprobe.SemprobeWarning")
def test_a_causal_models_top_comes_from_the_text_before_the_blank(from_hub):
    tokenizer = from_hub("gpt-2").checkpoint.tokenizer
    sentences = ["___ dogs bark.", "Ana waited ___ a day.", "Ana waited ___", "He was jogg___ on."]
    items = pd.DataFrame({"sentence": sentences})
    scores = semprobe.choose(items, model="gpt-2", options=["∅", "for"], top=2)
    first, middle, last, glued = map(top_of, scores["top"][::2])
    assert [text for text, _ in first] == [r"'\n'", "The"]
    assert (middle[0][0], glued[0][0]) == ("for", "##led")
    assert middle == last
    # With the blank last, the option's token is all that parts the two sentences.
    assert len(tokenizer(" for")["input_ids"]) == 1
    step = scores["logprob"][5] - scores["logprob"][4]
    assert last[0][1] == pytest.approx(math.exp(step), abs=0.005)


@pytest.mark.parametrize("top", [0, 101, 1.5, "3", True])
def test_a_top_outside_the_limit_is_refused(top):
    with pytest.raises(semprobe.SemprobeError, match="from 1 to 100"):
        semprobe.choose(pd.DataFrame({"sentence": ["Bo ___."]}), model="no such model", top=top)


def test_a_column_may_be_called_top_unless_that_is_asked_for(small_model):
    items = pd.DataFrame({"sentence": ["Bo sat ___."], "top": ["mine"]})
    assert set(semprobe.choose(items, model=small_model)["top"]) == {"mine"}
    with pytest.raises(semprobe.SemprobeError, match="column 'top'"):
        semprobe.choose(items, model=small_model, top=3)


def test_several_models_follow_each_other(small_model, small_chat_model):
    row = {"options": ["1|2"]}
    both = choose([small_model, small_chat_model], "3 ___ 3", **row)
    alone = [choose(model, "3 ___ 3", **row) for model in (small_model, small_chat_model)]
    pd.testing.assert_frame_equal(both, pd.concat(alone, ignore_index=True))
    assert list(both["model"]) == [small_model] * 2 + [small_chat_model] * 2


def test_a_row_that_a_later_model_refuses_stops_the_first_from_scoring(
    small_model, small_chat_model, monkeypatch
):
    monkeypatch.setattr(Checkpoint, "network", None)
    with pytest.raises(semprobe.SemprobeError, match=r"^row 2 .*the same to this model"):
        choose([small_model, small_chat_model], "3 ___", "3 ___", options=["1|2", "on|in"])


def test_options_that_are_the_same_are_refused_though_each_is_cached(small_model):
    choose(small_model, *["Bo sat ___ a day."] * 2, options=["For|in", "for|in"])
    with pytest.raises(semprobe.SemprobeError, match=r"^row 2 .*'For' and 'for' are the same"):
        choose(small_model, *["Bo sat ___ a day."] * 2, options=["for|in", "For|for"])


def test_a_sentence_can_be_given_directly_and_its_tokens_shown(small_model, capfd):
    command = ["--model", small_model, "--options", "for|, in", "--show-tokens"]
    assert main(["choose", "Ana ran __ 2 hours.", *command]) == 0
    output = capfd.readouterr()
    assert list(pd.read_csv(io.StringIO(output.out))["option"]) == ["for", ", in"]
    assert "row 1: [CLS] ana ran [MASK] [MASK] 2 hour ##s . [SEP]  ->  , in\n" in output.err
    assert main(["choose", "my __ items.csv", *command]) == 1
    assert "No such file" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("device", "cause"), [("gpu", "must be auto"), ("cuda:99", "it has.* cpu")]
)
def test_a_device_that_is_not_there_is_named(small_model, device, cause):
    with pytest.raises(semprobe.SemprobeError, match=cause):
        semprobe.choose(pd.DataFrame({"sentence": ["Bo ___"]}), model=small_model, device=device)


def test_text_stays_text_in_an_xlsx_output(small_model, tmp_path):
    notes = ["=1+1", "{=A1}", "007", "NA", "https://example.org", "a\x0bb"]
    items, out = tmp_path / "items.csv", tmp_path / "out.XLSX"
    pd.DataFrame({"=A2": notes, "sentence": "Bo sat ___"}).to_csv(items, index=False)
    assert main(["choose", str(items), "--model", small_model, "--out", str(out)]) == 0
    assert list(read_table(out, "sentence")["=A2"][::2]) == notes
    sheet = openpyxl.load_workbook(out).active
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    assert [cell.data_type for cell in sheet[2][-4:]] == ["n", "n", "b", "s"]


def test_help_and_a_file_scored_before_load_no_model(small_model, tmp_path):
    (tmp_path / "items.csv").write_text("sentence\nAna ran ___ an hour.\n")
    command = ["choose", str(tmp_path / "items.csv"), "--model", small_model]
    assert main(command) == 0
    for arguments, unused in ((command, "transformers"), (["--help"], "numpy")):
        program = f"from semprobe.cli import main; raise SystemExit(main({arguments!r}))"
        run = subprocess.run(
            [sys.executable, "-X", "importtime", "-c", program], capture_output=True, text=True
        )
        imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
        assert run.returncode == 0
        assert imported & {"argparse", "torch", unused} == {"argparse"}


@pytest.fixture
def ctrl_c_is_heard():
    """A shell's background job starts with SIGINT ignored, and Python leaves it so."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c_is_heard")
def test_ctrl_c_leaves_no_output_and_keeps_the_batches_so_far(small_model, tmp_path, monkeypatch):
    items, out = tmp_path / "items.csv", tmp_path / "out" / "scores.csv"
    items.write_text("sentence\nAna ___\nAna ran ___\nAna ran ___ .\n")
    command = ["choose", str(items), "--model", small_model, "--out", str(out)]
    predict, lengths = MaskedModel._score_piece, []

    def interrupted(model, piece):
        lengths.append(len(next(iter(piece[0].values())).ids))
        if lengths == [4, 5]:
            signal.raise_signal(signal.SIGINT)
        return predict(model, piece)

    monkeypatch.setattr("torch.get_num_threads", lambda: 1)
    monkeypatch.setattr(MaskedModel, "_score_piece", interrupted)
    assert main(command) == 130
    assert not out.exists()
    assert main(command) == 0
    assert lengths == [4, 5, 5, 6]
    assert list(out.parent.iterdir()) == [out]


def test_a_kernel_that_a_models_config_names_is_not_fetched(small_model, tmp_path):
    folder = shutil.copytree(small_model, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    config["attn_implementation"] = "kernels-community/made-up"
    (folder / "config.json").write_text(json.dumps(config))
    network = Checkpoint(resolve(str(folder))).network(transformers.AutoModel, "encode text")
    assert network.config._attn_implementation == "sdpa"


def test_code_in_a_model_folder_is_never_run(tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda *_: "y")  # should transformers ask
    (tmp_path / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}'
    )
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(semprobe.SemprobeError, match=r"cannot load .*custom code"):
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
    # The hub's library sleeps between its retries.
    program = "import time, semprobe.cli; time.sleep = lambda _: None; exit(semprobe.cli.main())"
    command = [sys.executable, "-c", program, "choose", "items.csv", "--model", "some/modle"]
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
