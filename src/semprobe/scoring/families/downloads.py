"""Downloading a model's files, so that transformers only has to read the disk.

transformers takes a file that the hub gave no answer for to be absent. It would then report missing
weights, or quietly build a tokenizer without its settings, whose wrong scores would be cached.
"""

import json
from pathlib import Path, PurePosixPath

from huggingface_hub import errors, list_repo_files
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from semprobe.scoring.hub import download_file, explained_failures
from semprobe.scoring.models import Model, fetch_config

# In the order that transformers prefers them. An index names the files that hold the weights.
_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
# Settings, vocabularies and chat templates.
_SMALL_FILES = (".json", ".txt", ".model", ".tiktoken", ".spm", ".codes", ".tokenizer", ".jinja")
_THEIR_FOLDERS = (".", "additional_chat_templates")


def download_tokenizer(model: Model) -> list[str]:
    """Download all that a model needs but its weights, and return the names of all its files."""
    folder = fetch_config(model.name, model.revision).parent
    with explained_failures(model.name):
        try:
            files = list_repo_files(model.name, revision=model.revision)
        except (errors.HfHubHTTPError, errors.OfflineModeIsEnabled, httpx.TransportError):
            # Weights are downloaded last, so a model that has them has the rest.
            on_disk = [path.name for path in folder.iterdir()]
            if any(name.endswith((".safetensors", ".bin")) for name in on_disk):
                return on_disk
            raise
        for file in map(PurePosixPath, files):
            if file.suffix in _SMALL_FILES and str(file.parent) in _THEIR_FOLDERS:
                _download(model, str(file))
    return files


def download_weights(model: Model, files: list[str], named: str | None) -> None:
    """Download the weights among the model's `files`. Its configuration may have `named` them."""
    with explained_failures(model.name):
        weights = named or next((name for name in _WEIGHTS if name in files), None)
        if weights is None:
            raise ValueError(f"it has no {' or '.join(_WEIGHTS[::2])}")
        path = _download(model, weights)
        if weights.endswith(".index.json"):
            for part in sorted(set(json.loads(path.read_bytes())["weight_map"].values())):
                _download(model, part)


def _download(model: Model, file: str) -> Path:
    return Path(download_file(model.name, file, revision=model.revision))
