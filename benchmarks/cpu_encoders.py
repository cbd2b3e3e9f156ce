"""Measure what bfloat16 gains for text encoders on this processor, as a ratio of CPU time.

    python benchmarks/cpu_encoders.py imagenet-wiki/    # any exported dataset

The same texts go through the fast path in float32 and in bfloat16, by turns, on one thread.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from imagenet_wiki.benchmarks.data.dataset import load_dataset
from imagenet_wiki.benchmarks.encoders import transformer
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.runtime import Compute, choose_compute

MODELS = ["albert/albert-base-v2", "sentence-transformers/all-mpnet-base-v2"]
TEXT_SOURCES = ("article", "abstract", "names+gloss", "names")
# Only this much of each text is encoded, which keeps the script short.
MAX_TOKENS = 1000


def timed_encoding(
    model: Any, texts: list[list[transformer.Window]], compute: Compute
) -> tuple[float, torch.Tensor]:
    """Encode each text's windows. Return the CPU seconds that it took, and each text's vector."""
    start = time.process_time()
    outputs = transformer.encode_windows(model, texts, compute)
    seconds = time.process_time() - start
    return seconds, torch.from_numpy(np.stack([output[:, 0].mean(0) for output in outputs]))


def compare(model_name: str, groups: list[list[str]], bfloat16: Compute) -> str:
    """Encode each group of texts in both precisions, and return the model's row of the table."""
    hub = Hub()
    model = transformer.load_encoder(model_name, bfloat16, hub)
    tokenizer = hub.load_tokenizer(model_name)
    float32 = replace(bfloat16, float32=True)

    def split(texts: list[str]) -> list[list[transformer.Window]]:
        return list(transformer.split_texts(tokenizer, model, texts, MAX_TOKENS).values())

    # One text warms both paths up, and is not counted.
    for compute in (float32, bfloat16):
        timed_encoding(model, split(groups[0][:1]), compute)

    float32_seconds = 0.0
    bfloat16_seconds = 0.0
    window_count = 0
    cosines = []
    for texts in map(split, groups):
        seconds, exact = timed_encoding(model, texts, float32)
        float32_seconds += seconds
        seconds, rounded = timed_encoding(model, texts, bfloat16)
        bfloat16_seconds += seconds
        window_count += sum(map(len, texts))
        cosines.append(torch.cosine_similarity(exact, rounded))
    gain = float32_seconds / bfloat16_seconds
    return f"| {model_name} | {window_count} | {gain:.1f}× | {torch.cat(cosines).min():.5f} |"


def main() -> None:
    """Print a row for each model, measured on classes from all through the dataset."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--model", action="append", help="in place of ALBERT-base and MPNet")
    parser.add_argument("--classes", type=int, default=24)
    options = parser.parse_args()
    torch.set_num_threads(1)
    compute = choose_compute("cpu")
    if not compute.bfloat16:
        parser.error("this processor has no bfloat16, so encoders run in float32.")

    rows = [row for row in load_dataset(options.dataset).classes if row.articles]
    step = max(1, len(rows) // options.classes)
    rows = rows[::step][: options.classes]
    groups = [
        [row.texts(source)[0] for row in rows if row.texts(source)] for source in TEXT_SOURCES
    ]
    print("| encoder | windows | gain | lowest cosine |\n" + "|---" * 4 + "|")
    for model_name in options.model or MODELS:
        print(compare(model_name, groups, compute), flush=True)


if __name__ == "__main__":
    main()
