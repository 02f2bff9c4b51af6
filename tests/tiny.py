"""Real tokenizers of several kinds with small vocabularies, each with a tiny, random network."""

import string
import tempfile
from functools import cache
from pathlib import Path

import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel
from tokenizers.processors import TemplateProcessing

_FOLDERS = tempfile.TemporaryDirectory()
_SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}


def kind_of(key):
    return "masked" if "bert" in key else "causal"


@cache
def tiny(key):
    """The folder of `bert`, `roberta`, `gpt2`, `sentencepiece` or `no-offsets`.

    With `two-starts-` before one of the first three, its tokenizer puts two tokens before a text.
    """
    base = key.removeprefix("two-starts-")
    tokenizer = _tokenizer(base) if key == base else _with_two_starts(_tokenizer(base))
    config = transformers.AutoConfig.for_model(
        "llama" if base in ("sentencepiece", "no-offsets") else base,
        vocab_size=len(tokenizer),
        intermediate_size=16,
        initializer_range=0.5,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        **_SIZES,
    )
    folder = Path(_FOLDERS.name) / key
    torch.manual_seed(0)
    auto = getattr(transformers, f"AutoModelFor{kind_of(key).title()}LM")
    auto.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def _tokenizer(key):
    if key == "no-offsets":
        return transformers.ByT5Tokenizer(extra_ids=0, bos_token="<pad>")
    if key == "bert":
        letters = [*string.ascii_lowercase, *"5½"]
        special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
        pieces = [*special, *letters, *(f"##{each}" for each in letters), *"'.,!()—東京", "bo"]
        return transformers.BertTokenizer(vocab=_numbered(pieces))
    if key == "sentencepiece":
        pieces = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *"▁ranBo"]
        return transformers.LlamaTokenizer(**_merging(pieces, "▁"), add_bos_token=True)
    every_byte = sorted(ByteLevel.alphabet())
    if key == "gpt2":
        return transformers.GPT2Tokenizer(**_merging([*every_byte, "<|endoftext|>"], "Ġ"))
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    return transformers.RobertaTokenizer(**_merging([*special, *every_byte], "Ġ"))


def _with_two_starts(tokenizer):
    """As GLM-4's, which puts [gMASK] and <sop> before a text."""
    starts, ends = ["[gMASK]", "<sop>"], [tokenizer.sep_token] if tokenizer.sep_token else []
    tokenizer.add_tokens(starts, special_tokens=True)
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
        single=[*starts, "$A", *ends],
        special_tokens=[(each, tokenizer.convert_tokens_to_ids(each)) for each in starts + ends],
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer.backend_tokenizer, **tokenizer.special_tokens_map
    )


def _merging(pieces, space):
    """After a space, Bo and ran are one token. Before most other words, the space stays apart."""
    merges = [(space, "r"), ("a", "n"), (f"{space}r", "an"), (space, "B"), (f"{space}B", "o")]
    return {"vocab": _numbered([*pieces, *map("".join, merges)]), "merges": merges}


def _numbered(pieces):
    return {piece: number for number, piece in enumerate(pieces)}
