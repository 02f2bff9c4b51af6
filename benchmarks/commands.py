"""Whole runs of the command: a file scored before, large files, and `--help`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import torch
import transformers

from semprobe.scoring.models import MODELS

ROWS = (12_500, 25_000, 50_000)
# A process starts with its parent's peak in memory, so a small one stands between.
_REPORT_PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(folder: Path, *arguments: object) -> tuple[float, float]:
    """Seconds, and the peak of memory in megabytes."""
    command = [
        sys.executable,
        "-c",
        _REPORT_PEAK,
        Path(sys.prefix) / "bin" / "semprobe",
        *arguments,
    ]
    environment = os.environ | {"SEMPROBE_CACHE": str(folder / "cache")}
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    return seconds, int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e3)


def tiny_model(folder: Path) -> Path:
    """BERT's tokenizer on next to no network, so that the time is that of all but the model."""
    bert = MODELS["bert-base"]
    config = transformers.BertConfig(
        hidden_size=16, num_hidden_layers=1, num_attention_heads=1, intermediate_size=16
    )
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(bert.name, revision=bert.revision)
    tokenizer.save_pretrained(folder)
    return folder


def command_tables(novel: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        items = folder / "items.csv"
        pd.DataFrame({"sentence": novel}).to_csv(items, index=False)
        print(
            "\n| Novel set, whole command | First run | Scored before | Ratio |\n|---|--:|--:|--:|"
        )
        for key in ("bert-base", "gpt-2"):
            command = "choose", items, "--model", key, "--device", "cpu"
            first, *later = (run(folder, *command)[0] for _ in range(4))
            again = sorted(later)[1]
            print(
                f"| {MODELS[key].label} | {first:.0f} s | {again:.1f} s | {first / again:.0f}× |",
                flush=True,
            )

        model = tiny_model(folder / "model")
        print("\n| Rows | Time | Memory |\n|--:|--:|--:|")
        for rows in (1, *ROWS):
            # No two rows of any file are the same, so none is found in the cache.
            sentences = [f"{rows + n} {novel[n % len(novel)]}" for n in range(rows)]
            pd.DataFrame({"sentence": sentences}).to_csv(items, index=False)
            seconds, memory = run(folder, "choose", items, "--model", model, "--device", "cpu")
            print(f"| {rows:,} | {seconds:.0f} s | {memory:,.0f} MB |", flush=True)

        seconds = sorted(run(folder, "--help")[0] for _ in range(5))[2]
        print(f"\n`semprobe --help` answers in {seconds:.2f} s.")
