"""Time the fast path beside a plain eager float32 loop, in one run, at the paper's sizes.

    python benchmarks/gpu_speed.py                 # needs a card with 24 GB
    python benchmarks/gpu_speed.py --small         # any machine: checks the script, not the speed
    python benchmarks/gpu_speed.py --profile DIR   # also writes Chrome traces of the fast path

Features and ALBERT's weights are random, so nothing is downloaded.
"""

import argparse
import copy
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cosine_similarity, normalize
from torch.utils.data import DataLoader, TensorDataset
from transformers import AlbertConfig, AutoModel

from imagenet_wiki.benchmarks.devices import Compute, choose_compute
from imagenet_wiki.benchmarks.encoders import transformer
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models import cada_vae, find_model, resolve_settings, simple
from imagenet_wiki.benchmarks.models.base import Task


@dataclass(frozen=True)
class Sizes:
    images: int = 1_281_167
    classes: int = 1000
    image_dimensions: int = 2048
    text_dimensions: int = 300
    articles: int = 200
    albert_width: int = 4096  # xxlarge
    albert_layers: int = 12
    seeds: int = 5


SMALL = Sizes(128, 40, 64, 16, articles=4, albert_width=64, albert_layers=2, seeds=2)


def seconds(work: Callable[[], Any], compute: Compute) -> tuple[float, Any]:
    wait = torch.cuda.synchronize if compute.device.type == "cuda" else lambda: None
    wait()
    start = time.perf_counter()
    result = work()
    wait()
    return time.perf_counter() - start, result


def trace(work: Callable[[], Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with torch.profiler.profile() as profiler:
        work()
    profiler.export_chrome_trace(str(path))


def random_task(sizes: Sizes, images: int, seen: int, compute: Compute) -> tuple[Task, Callable]:
    """Images that are a noisy linear map of their class's text, and a way to draw more."""
    torch.manual_seed(0)
    texts = normalize(torch.randn(sizes.classes, sizes.text_dimensions)).to(compute.device)
    centres = texts @ torch.randn(sizes.text_dimensions, sizes.image_dimensions).to(compute.device)

    def draw(labels: torch.Tensor) -> torch.Tensor:
        drawn = centres[labels]
        for block in drawn.split(65536):
            block.add_(torch.randn_like(block), alpha=8).div_(8 * sizes.image_dimensions**0.5)
        return drawn

    labels = torch.arange(images, device=compute.device) % seen
    return Task(draw(labels), labels, texts, seen, False, compute), draw


def loader_epoch(name: str, model: Any, task: Task, host: TensorDataset, settings: Any) -> None:
    """The loop as tutorials write it: batches come from the host, and each loss is read."""
    optimiser = torch.optim.Adam(model.parameters(), settings.rate, amsgrad=name == "cada-vae")
    for batch in DataLoader(host, settings.batch, shuffle=True):
        images, labels = (tensor.to(task.compute.device) for tensor in batch)
        optimiser.zero_grad()
        if name == "simple":
            loss = model.loss(images, labels, task.texts)
        else:
            loss = model.loss(images, task.texts[labels])
        loss.backward()
        optimiser.step()
        loss.item()


def time_training(sizes: Sizes, fast: Compute, profile: Path | None) -> None:
    task, _ = random_task(sizes, sizes.images, sizes.classes, fast)
    plain = replace(task, compute=replace(fast, plain=True))
    host = TensorDataset(task.images.cpu(), task.labels.cpu())
    print("| one epoch | DataLoader loop | --plain | fast | against the loop | against --plain |")
    print("|---" * 6 + "|")
    for name, module in [("simple", simple), ("cada-vae", cada_vae)]:
        settings = resolve_settings(Experiment(model=name, preset="paper"))
        few = slice(20 * settings.batch)
        times = []
        for whole in (plain, task):
            start = replace(whole, images=whole.images[few], labels=whole.labels[few])
            warm = module.prepare(start, settings)[1]
            warm.epoch()
            if profile and whole is task:
                trace(warm.epoch, profile / f"{name}.json")
            model, trainer = module.prepare(whole, settings)
            times.append(seconds(trainer.epoch, fast)[0])  # The fast one includes its capture.
        model = module.prepare(plain, settings)[0]
        loop, _ = seconds(partial(loader_epoch, name, model, task, host, settings), fast)
        print(
            f"| {name} | {loop:.2f} s | {times[0]:.2f} s | {times[1]:.2f} s "
            f"| {loop / times[1]:.1f}× | {times[0] / times[1]:.1f}× |"
        )


def compare_accuracy(sizes: Sizes, fast: Compute) -> None:
    seen = 3 * sizes.classes // 4
    task, draw = random_task(sizes, 10 * seen, seen, fast)
    labels = torch.arange(seen, sizes.classes, device=fast.device).repeat(20)
    images = draw(labels)
    print("\n| top-5 on unseen classes | --plain | fast |\n|---|---|---|")
    for name in ("simple", "cada-vae"):
        settings, cells = resolve_settings(Experiment(model=name)), []
        for compute in (replace(fast, plain=True), fast):
            scores = []
            for seed in range(sizes.seeds):
                torch.manual_seed(seed)
                best = (
                    find_model(name).fit(replace(task, compute=compute), settings)(images).topk(5)
                )
                scores.append(100 * (best.indices + seen == labels[:, None]).any(1).float().mean())
            deviation, mean = torch.std_mean(torch.stack(scores))
            cells.append(f"{mean:.1f} ± {deviation:.1f}")
        print(f"| {name} | {cells[0]} | {cells[1]} |")


def time_encoder(sizes: Sizes, fast: Compute, profile: Path | None) -> None:
    config = AlbertConfig(
        hidden_size=sizes.albert_width,
        intermediate_size=4 * sizes.albert_width,
        num_attention_heads=sizes.albert_width // 64,
        num_hidden_layers=sizes.albert_layers,
    )
    eager = AutoModel.from_config(copy.copy(config), attn_implementation="eager")
    fused = AutoModel.from_config(copy.copy(config), attn_implementation="sdpa")
    fused.load_state_dict(eager.state_dict())
    transformer.fuse_activations(fused)
    # Lengths like those of the classes' articles: a median of 2,500 tokens, and a long tail.
    random, size, overlap = np.random.default_rng(0), transformer.WINDOW, transformer.OVERLAP
    articles = []
    for length in random.lognormal(np.log(2500), 0.9, sizes.articles).astype(int):
        ids = random.integers(5, config.vocab_size, length).tolist()
        starts = range(0, max(length - overlap, 1), size - overlap)
        articles.append([ids[start : start + size] for start in starts])
    times, vectors = [], []
    for model, compute in [(eager, replace(fast, plain=True)), (fused, fast)]:
        encode = partial(transformer.encode_windows, model.eval().to(fast.device), compute=compute)
        encode(articles[:2])
        taken, pooled = seconds(partial(encode, articles), fast)
        times.append(taken)
        vectors.append(torch.from_numpy(np.stack([windows[:, 0].mean(0) for windows in pooled])))
    if profile:
        trace(partial(encode, articles[:20]), profile / "albert.json")
    print("\n| encoder | windows | --plain | fast | ratio | lowest cosine |\n" + "|---" * 6 + "|")
    print(
        f"| ALBERT, width {sizes.albert_width} | {sum(map(len, articles))} | {times[0]:.2f} s "
        f"| {times[1]:.2f} s | {times[0] / times[1]:.1f}× "
        f"| {cosine_similarity(*vectors).min():.5f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--small", action="store_true", help="toy sizes")
    parser.add_argument("--profile", type=Path, metavar="DIR")
    options = parser.parse_args()
    fast, sizes = choose_compute(), SMALL if options.small else Sizes()
    if not fast.accelerated and not options.small:
        parser.error("there is no CUDA device, and these sizes would take days. Try --small.")
    print(f"{fast.name}, torch {torch.__version__}, {sizes.images:,} images\n")
    time_training(sizes, fast, options.profile)
    compare_accuracy(sizes, fast)
    time_encoder(sizes, fast, options.profile)


if __name__ == "__main__":
    main()
