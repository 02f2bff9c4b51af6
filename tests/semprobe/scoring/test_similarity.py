import numpy as np
import pytest
import torch
import transformers
from scipy.spatial.distance import cosine

from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.families.encoder import Encoder
from semprobe.scoring.models import resolve
from semprobe.scoring.scorer import Scorer
from semprobe.scoring.similarity import (
    MAX_K,
    CosineGridMethod,
    CosineMethod,
    Pair,
    cosines_without_top,
    top_axes,
)

TEXTS = ["kettles", "boil water quickly", "have lids", "A long sentence, with a comma in it."]


@pytest.mark.parametrize(("key", "ends"), [("roberta-base", 1), ("gpt-2", 0)])
def test_a_vector_is_pooled_over_the_texts_own_tokens(from_hub, key, ends):
    encoder = Encoder(from_hub(key).checkpoint)
    encoder.load()
    vectors = encoder.embed(encoder.tokenise(TEXTS, TEXTS), ["mean", "max", "last"])
    model = resolve(key)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name, revision=model.revision)
    network = transformers.AutoModel.from_pretrained(model.name, revision=model.revision)
    assert vectors.shape == (3 * 13, len(TEXTS), 768)
    for text, ours in zip(TEXTS, vectors[12::13].swapaxes(0, 1), strict=True):
        with torch.no_grad():
            states = network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0]
        own = states[ends : len(states) - ends].numpy()
        assert ours == pytest.approx(np.array([own.mean(0), own.max(0), own[-1]]), abs=1e-3)


def test_taking_out_k_components_leaves_the_cosine_in_the_others():
    draw = np.random.default_rng(0)
    corpus = draw.normal(size=(300, 40)) @ draw.normal(size=(40, 40)) + 5
    firsts, seconds = draw.normal(size=(2, 3, 40))
    ours = cosines_without_top(firsts, seconds, top_axes(corpus))
    mean = corpus.mean(axis=0)
    components = np.linalg.svd(corpus - mean).Vh
    for k in range(MAX_K + 1):
        rest = zip(
            (firsts - mean) @ components[k:].T, (seconds - mean) @ components[k:].T, strict=True
        )
        assert ours[:, k] == pytest.approx([1 - cosine(*pair) for pair in rest])


def test_another_corpus_does_not_get_the_first_ones_cosines(small_model):
    scorer = Scorer(resolve(small_model), cache=ScoreCache())
    pairs = [Pair("ana", "ran 3")]
    corpus = [f"bo sat {number}" for number in range(60)]
    first = scorer.score(pairs, CosineMethod(corpus))
    assert scorer.score(pairs, CosineMethod(corpus[::-1])) == first
    assert scorer.computed == 1
    assert scorer.score(pairs, CosineMethod(corpus[1:])) != first


def test_the_grid_has_the_layers_and_ks_that_it_names(from_hub):
    scorer, pairs = from_hub("distilbert"), [Pair(*TEXTS[:2])]
    corpus = [f"{text} {number}" for text in TEXTS[:3] for number in range(8)]
    (every,) = np.reshape(scorer.score(pairs, CosineMethod(corpus)), (1, 7, MAX_K + 1))
    (cosines,) = scorer.score(pairs, CosineGridMethod(corpus))
    grid = dict(zip(CosineGridMethod.GRID, cosines, strict=True))
    for name, layer in {"input": 0, "middle": 3, "next-to-last": 5, "last": 6}.items():
        for k in CosineGridMethod.KS:
            assert grid["mean", name, k] == pytest.approx(every[layer, k], abs=1e-3)
    assert len({grid[pooling, "last", 0] for pooling in CosineGridMethod.POOLINGS}) == 3
