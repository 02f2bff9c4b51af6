import numpy as np
import pytest
import torch
import transformers
from scipy.spatial.distance import cosine

from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.models import resolve
from semprobe.scoring.networks.encoder import Encoder, encode_passages
from semprobe.scoring.scorer import Scorer
from semprobe.scoring.similarity import MAX_K, CosineMethod, Pair, cosines_without_top, top_axes

TEXTS = ["kettles", "boil water quickly", "have lids", "A long sentence, with a comma in it."]


@pytest.mark.parametrize(("key", "ends"), [("roberta-base", 1), ("gpt-2", 0)])
def test_a_vector_is_the_mean_over_the_texts_own_tokens(from_hub, key, ends):
    checkpoint = from_hub(key).checkpoint
    vectors = Encoder(checkpoint).embed(encode_passages(checkpoint, TEXTS, TEXTS))
    model = resolve(key)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name, revision=model.revision)
    network = transformers.AutoModel.from_pretrained(model.name, revision=model.revision)
    assert vectors.shape == (13, len(TEXTS), 768)
    for text, ours in zip(TEXTS, vectors[-1], strict=True):
        with torch.no_grad():
            states = network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0]
        assert ours == pytest.approx(states[ends : len(states) - ends].mean(0).numpy(), abs=1e-3)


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
