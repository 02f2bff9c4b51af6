"""Instruction models, chat or seq2seq: how probable is each of a few set replies?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import torch
import transformers

from semprobe.errors import SemprobeError
from semprobe.scoring.method import UnscorableError
from semprobe.scoring.networks.causal import CausalModel, shared_prefix
from semprobe.scoring.networks.loading import Checkpoint, Ids
from semprobe.scoring.rating import Prompt


@dataclass(frozen=True, order=True)
class Exchange:
    source: Ids  # the encoder's input; empty for a chat model
    given: Ids  # what the model continues: a chat model's prompt, and any start of a reply
    replies: tuple[Ids, ...]


def encode_exchange(checkpoint: Checkpoint, prompt: Prompt, replies: Sequence[str]) -> Exchange:
    """Tokens come from the whole text, so each reply is spelt as it would be in training."""
    tokenizer = checkpoint.tokenizer
    if any(token in prompt.text + prompt.start for token in tokenizer.all_special_tokens):
        raise UnscorableError(prompt, "the text holds one of the model's own markers")
    source: Ids = ()
    if checkpoint.config.is_encoder_decoder:
        source, opening = tuple(tokenizer(prompt.text, verbose=False)["input_ids"]), ""
    elif tokenizer.chat_template:
        opening = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt.text}], tokenize=False, add_generation_prompt=True
        )
    else:
        raise SemprobeError(
            f"{checkpoint.name} cannot be prompted: it has no chat template and is not a seq2seq "
            "model; use an instruction model such as HuggingFaceTB/SmolLM2-135M-Instruct"
        )
    texts = [opening + f"{prompt.start} {reply}".strip() for reply in ("", *replies)]
    encoded = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
    checkpoint.check_length(prompt, max(source, *encoded, key=len))
    shared = shared_prefix(encoded)
    return Exchange(source, shared, tuple(tuple(ids[len(shared) :]) for ids in encoded[1:]))


class InstructedModel:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._tokenizer, self._hardware = checkpoint.tokenizer, checkpoint.hardware
        self._chat = None
        if checkpoint.config.is_encoder_decoder:
            self._network = checkpoint.network(transformers.AutoModelForSeq2SeqLM, "write replies")
        else:
            self._chat = CausalModel(checkpoint)
            self._network = self._chat.network
        self._line_ends = self._find_line_ends()

    def score(self, exchanges: Sequence[Exchange], *, alone: bool) -> list[list[float]]:
        """The log-probability of each reply: `alone` on its line, or as the opening of any."""
        # Every prefix of a reply is a step at which the model could have gone another way.
        steps = [
            (exchange, reply[:length])
            for exchange in exchanges
            for reply in exchange.replies
            for length in range(len(reply) + alone)
        ]
        after = self._predict(list(dict.fromkeys(steps)))
        return [
            [
                sum(after[exchange, reply[:at]][token].item() for at, token in enumerate(reply))
                + (after[exchange, reply][self._line_ends].logsumexp(0).item() if alone else 0)
                for reply in exchange.replies
            ]
            for exchange in exchanges
        ]

    def _predict(
        self, steps: list[tuple[Exchange, Ids]]
    ) -> dict[tuple[Exchange, Ids], torch.Tensor]:
        if self._chat:
            rows = self._chat.predict([exchange.given + written for exchange, written in steps])
            return dict(zip(steps, rows, strict=True))
        after: dict[tuple[Exchange, Ids], torch.Tensor] = {}
        for exchange in dict.fromkeys(exchange for exchange, _ in steps):
            for reply, rows in zip(exchange.replies, self._decode(exchange), strict=True):
                after |= {(exchange, reply[:at]): rows[at] for at in range(len(reply) + 1)}
        return after

    def _decode(self, exchange: Exchange) -> torch.Tensor:
        """Reply × step × vocabulary. Padding comes last, where no real token can see it."""
        first = self._network.generation_config.decoder_start_token_id
        written = [torch.tensor((first, *exchange.given, *reply)) for reply in exchange.replies]
        padded = torch.nn.utils.rnn.pad_sequence(written, batch_first=True)
        with self._hardware.computing():
            source = self._hardware.tensor([exchange.source])
            states = self._network.get_encoder()(source).last_hidden_state
            logits: torch.Tensor = self._network(
                encoder_outputs=(states.expand(len(written), -1, -1),),
                decoder_input_ids=self._hardware.tensor(padded),
                use_cache=False,
            ).logits
        return logits[:, len(exchange.given) :].log_softmax(-1).cpu()

    def _find_line_ends(self) -> torch.Tensor:
        """The tokens that end the reply, and those that start a new line."""
        texts = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        ends = {token for token, text in enumerate(texts) if re.match(r"[ \t\r]*\n", text)}
        for stops in (self._network.generation_config.eos_token_id, self._tokenizer.eos_token_id):
            ends.update(stops if isinstance(stops, list) else [stops])
        return torch.tensor(sorted(ends - {None}))
