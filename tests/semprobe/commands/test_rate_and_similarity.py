"""`semprobe similarity` and `semprobe rate`, on a user's own table."""

import io

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from scipy.spatial.distance import cosine

import semprobe
from semprobe.cli import main
from semprobe.scoring.families.encoder import Encoder
from semprobe.scoring.inputs import Prompt
from semprobe.scoring.models import resolve
from semprobe.scoring.rating import EXACT_RATING
from semprobe.scoring.scorer import Scorer

PAIRS = pd.DataFrame({"Subject ": ["ana", "bo", "ana"], "property": ["ran 3", "sat", "sat a day"]})
CORPUS = [f"bo sat {number} {'hour' if number % 3 else 'day a day'}" for number in range(40)]


@pytest.mark.parametrize(("layer", "k"), [(-1, 7), (0, 0), (1, 15)])
def test_the_cosine_is_that_of_a_plain_computation(small_model, layer, k):
    tokenizer = transformers.AutoTokenizer.from_pretrained(small_model)
    network = transformers.AutoModel.from_pretrained(small_model)

    @torch.no_grad()
    def vector(text):
        output = network(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        return output.hidden_states[layer][0, 1:-1].mean(0).double().numpy()

    corpus = np.array([vector(text) for text in CORPUS])
    rest = np.linalg.svd(corpus - corpus.mean(0)).Vh[k:]
    expected = [
        1 - cosine(*(rest @ (vector(text) - corpus.mean(0)) for text in pair))
        for pair in PAIRS.to_numpy()
    ]
    found = semprobe.similarity(PAIRS, model=small_model, corpus=CORPUS, layer=layer, k=k)
    assert list(found.columns) == [*PAIRS.columns, "model", "layer", "k", "cosine", "revision"]
    assert list(found["cosine"]) == pytest.approx(expected, abs=1e-3)
    assert set(found["layer"]) == {abs(layer)}


@pytest.mark.parametrize(
    ("own", "ours"),
    [
        ([], "revision"),
        (["Revision "], "model_revision"),
        (["revision", "model_revision"], "model_model_revision"),
    ],
)
def test_the_last_column_is_the_revision_and_the_inputs_own_is_kept(small_model, own, ours):
    items = PAIRS.assign(**dict.fromkeys(own, "second draft"))
    found = semprobe.similarity(items, model=small_model, corpus=CORPUS)
    pd.testing.assert_frame_equal(found[items.columns], items)
    assert found.columns[-1] == ours
    assert list(found[ours]) == [resolve(small_model).revision] * len(items)


def test_new_pairs_do_not_embed_the_corpus_again(small_model, monkeypatch):
    whole = semprobe.similarity(PAIRS, model=small_model, corpus=CORPUS, cache=False)
    semprobe.similarity(PAIRS[:2], model=small_model, corpus=CORPUS)
    embed, counts = Encoder.embed, []
    monkeypatch.setattr(
        Encoder, "embed", lambda e, texts, *how: counts.append(len(texts)) or embed(e, texts, *how)
    )
    resumed = semprobe.similarity(PAIRS, model=small_model, corpus=CORPUS)
    assert counts == [2]
    assert list(resumed["cosine"]) == pytest.approx(list(whole["cosine"]), abs=1e-3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"items": PAIRS.replace("sat", "")}, "row 2 has no property"),
        ({"items": PAIRS.replace("sat", "sat " * 40)}, "row 2 .*at most 32"),
        ({"items": PAIRS.replace("sat", "zorp")}, "row 2 .*no tokens for 'zorp'"),
        ({"corpus": CORPUS[:4] * 9}, "4 different sentences"),
        ({"corpus": [*CORPUS, "bo " * 40]}, "in the corpus .*at most 32"),
        ({"corpus": CORPUS * 300}, "over the limit"),
        ({"layer": 2}, "layers 0 to 1"),
        ({"k": 16}, "from 0 to 15"),
    ],
)
def test_bad_input_to_similarity_is_named(small_model, changes, cause):
    with pytest.raises(semprobe.SemprobeError, match=cause):
        semprobe.similarity(**{"items": PAIRS, "model": small_model, "corpus": CORPUS} | changes)


def test_without_the_books_corpus_the_command_asks_for_the_users(
    small_model, dead_url, tmp_path, monkeypatch, capfd
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEMPROBE_SOURCES_URL", dead_url)
    PAIRS.to_csv("pairs.csv", index=False)
    assert main(["similarity", "pairs.csv", "--model", small_model]) == 1
    assert "--corpus" in capfd.readouterr().err
    (tmp_path / "own.txt").write_text("\ufeff" + "\r\n\r\n".join(CORPUS))
    assert main(["similarity", "pairs.csv", "--model", small_model, "--corpus", "own.txt"]) == 0
    expected = semprobe.similarity(PAIRS, model=small_model, corpus=CORPUS, cache=False)
    written = pd.read_csv(io.StringIO(capfd.readouterr().out))
    assert list(written["cosine"]) == pytest.approx(list(expected["cosine"]), abs=1e-3)


def test_a_rating_is_the_mean_of_the_replies_that_are_ratings(small_chat_model):
    items = pd.DataFrame({"sentence": ["01 2", " 3"]}, index=[9, 4])
    with pytest.warns(semprobe.SemprobeWarning, match="are no rating"):
        found = semprobe.rate(items, model=small_chat_model, instruction="2?")
    prompts = [Prompt("2? 01 2"), Prompt("2? 3")]
    shares = np.exp(Scorer(resolve(small_chat_model), cache=None).score(prompts, EXACT_RATING))
    assert list(found["sentence"]) == ["01 2", " 3"]
    assert list(found["revision"]) == [resolve(small_chat_model).revision] * 2
    assert list(found["other"]) == pytest.approx(1 - shares.sum(axis=1), abs=1e-3)
    assert list(found["rating"]) == pytest.approx(shares @ range(-3, 4) / shares.sum(1), abs=1e-3)


@pytest.mark.parametrize(
    ("text", "cause"), [("ana <end> ran", "own markers"), ("ana " * 2000, "at most 1024")]
)
def test_a_sentence_that_the_model_would_misread_is_named(small_chat_model, text, cause):
    with pytest.raises(semprobe.SemprobeError, match=f"^row 2 .*{cause}"):
        semprobe.rate(pd.DataFrame({"sentence": ["ana ran", text]}), model=small_chat_model)


def test_a_blank_gets_a_note(small_chat_model):
    with pytest.warns(semprobe.SemprobeWarning, match="^row 1 .*blank is scored as text"):
        semprobe.rate(pd.DataFrame({"sentence": ["1 ___ 2"]}), model=small_chat_model)


def test_a_model_that_takes_no_instructions_is_refused(small_model):
    with pytest.raises(semprobe.SemprobeError, match="no chat template"):
        semprobe.rate(pd.DataFrame({"sentence": ["ana ran"]}), model=small_model)
