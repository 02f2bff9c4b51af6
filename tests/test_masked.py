import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from semprobe.scoring.cloze import Cloze, UnscorableError
from semprobe.scoring.models import MODELS
from semprobe.scoring.tokens import tokenise_filled
from semprobe.studies.telicity.spacing import LOST_SPACE

SENTENCES = [
    "Ana ran ___ an hour.",
    "Bo sat ___ a day.",
    "___ an hour, Ana ran.",
    "Ana ordered a ___.",
    "After a long and rather dull morning, Bo finally zorped the whole thing ___ two weeks.",
]
OPTIONS = ["for", "in", "pizza", "in less than", "throughoutish"]


@pytest.fixture(scope="module", params=["bert-base", "roberta-base"])
def key(request):
    return request.param


@pytest.fixture(scope="module")
def model(base_models, key):
    return base_models[key]


@pytest.fixture(scope="module")
def plain(model, key):
    """One sentence and one mask at a time, with the option found by counting tokens."""
    network = transformers.AutoModelForMaskedLM.from_pretrained(
        MODELS[key].name, revision=MODELS[key].revision
    ).eval()

    def score(cloze):
        ids = model.tokenizer(cloze.filled).input_ids
        start = 1 + len(model.tokenizer.tokenize(cloze.before.rstrip()))
        stop = 1 + len(model.tokenizer.tokenize(cloze.before + cloze.option))
        total = 0.0
        for at in range(start, stop):
            masked = ids[:at] + [model.tokenizer.mask_token_id] * (stop - at) + ids[stop:]
            with torch.no_grad():
                total += network(torch.tensor([masked])).logits[0, at].log_softmax(-1)[ids[at]]
        return float(total)

    return score


def pieces(model, tokens):
    return model.tokenizer.convert_ids_to_tokens(list(tokens.ids))


@settings(max_examples=6)
@given(st.lists(st.tuples(st.sampled_from(SENTENCES), st.sampled_from(OPTIONS)), min_size=4))
def test_any_batch_gives_the_scores_of_a_plain_computation(model, plain, pairs):
    clozes = [Cloze.parse(*pair) for pair in pairs]
    scores = {}
    for batch in model.score_tokens([tokenise_filled(model.tokenizer, c) for c in clozes]):
        scores |= batch
    assert [scores[i] for i in range(len(clozes))] == pytest.approx(
        [plain(cloze) for cloze in clozes], abs=1e-3
    )


def test_roberta_scores_the_token_with_its_leading_space(base_models):
    roberta = base_models["roberta-base"]
    tokens = tokenise_filled(roberta.tokenizer, Cloze.parse("Ana ordered a ___.", "pizza"))
    assert pieces(roberta, tokens)[tokens.start : tokens.stop] == ["Ġpizza"]


def test_a_space_with_a_token_of_its_own_belongs_to_the_option(base_models):
    roberta = base_models["roberta-base"]
    tokens = tokenise_filled(roberta.tokenizer, Cloze.parse("Ana wrote ___ twice.", "ɣ"))
    assert pieces(roberta, tokens)[tokens.start] == "Ġ"
    assert roberta.tokenizer.decode(list(tokens.ids[tokens.start : tokens.stop])) == " ɣ"


def test_the_lost_space_changes_only_the_word_after_the_blank(base_models):
    roberta = base_models["roberta-base"]
    cloze = Cloze.parse("Bo ran ___ two days.", "for")
    usual = pieces(roberta, tokenise_filled(roberta.tokenizer, cloze))
    lost = pieces(roberta, LOST_SPACE.tokenise(roberta.tokenizer, cloze))
    assert usual == ["<s>", "Bo", "Ġran", "Ġfor", "Ġtwo", "Ġdays", ".", "</s>"]
    assert lost == ["<s>", "Bo", "Ġran", "Ġfor", "two", "Ġdays", ".", "</s>"]


def test_a_typed_special_token_stays_text(model):
    separator = model.tokenizer.sep_token
    tokens = tokenise_filled(model.tokenizer, Cloze.parse(f"Bo typed {separator} ___ it.", "in"))
    assert pieces(model, tokens).count(separator) == 1


def test_a_blank_inside_a_token_is_refused(model):
    with pytest.raises(UnscorableError, match="walked"):
        tokenise_filled(model.tokenizer, Cloze.parse("Ana walk___ home.", "ed"))


@pytest.mark.parametrize(
    "sentence",
    ["Ana  ran\u00a0____  an hour. ", "Ana ran [MASK] an hour.", "Ana ran <mask> an hour."],
)
def test_spacing_and_the_spelling_of_the_blank_do_not_matter(sentence):
    assert Cloze.parse(sentence, " for") == Cloze.parse("Ana ran ___ an hour.", "for")
