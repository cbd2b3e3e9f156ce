"""Time the fast path beside a plain eager float32 loop, in one run, at the paper's sizes.

    python benchmarks/gpu_speed.py                 # needs a card with 24 GB
    python benchmarks/gpu_speed.py --small         # any machine: checks the script, not the speed
    python benchmarks/gpu_speed.py --profile DIR   # also writes Chrome traces of the fast path

The fast path uses CUDA graphs, fused kernels and reduced precision, and `--plain` none of them.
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

from imagenet_wiki.benchmarks.encoders import transformer
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models import cada_vae, find_model, resolve_settings, simple
from imagenet_wiki.benchmarks.models.base import Task
from imagenet_wiki.benchmarks.runtime import Compute, choose_compute

# The standard deviation of an image's noise, where its class's centre has about 1 in a dimension.
NOISE = 8
# Noise is added to this many images at a time, so that it needs little memory of its own.
NOISE_BLOCK_ROWS = 65536
WARM_UP_BATCHES = 20
# Articles' lengths are drawn log-normally, like the real ones: this median, and a long tail.
MEDIAN_ARTICLE_TOKENS = 2500
ARTICLE_LENGTH_SIGMA = 0.9


@dataclass(frozen=True)
class Sizes:
    """The size of the made-up data. The defaults are those of ILSVRC, GloVe and ALBERT-xxlarge."""

    images: int = 1_281_167
    classes: int = 1000
    image_dimensions: int = 2048
    text_dimensions: int = 300
    articles: int = 200
    albert_width: int = 4096
    albert_layers: int = 12
    seeds: int = 5


SMALL = Sizes(128, 40, 64, 16, articles=4, albert_width=64, albert_layers=2, seeds=2)


def timed(work: Callable[[], Any], compute: Compute) -> tuple[float, Any]:
    """Return the seconds that `work` takes, including what it queues on a GPU, and its result."""
    wait = torch.cuda.synchronize if compute.device.type == "cuda" else lambda: None
    wait()
    start = time.perf_counter()
    result = work()
    wait()
    return time.perf_counter() - start, result


def write_trace(work: Callable[[], Any], path: Path) -> None:
    """Run `work` under PyTorch's profiler, and write a Chrome trace to `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with torch.profiler.profile() as profiler:
        work()
    profiler.export_chrome_trace(str(path))


def random_task(
    sizes: Sizes, image_count: int, seen_count: int, compute: Compute
) -> tuple[Task, Callable]:
    """Make a task whose images are a noisy linear map of their class's text.

    Also return a function that draws more images, one for each label that it is given.
    """
    torch.manual_seed(0)
    texts = normalize(torch.randn(sizes.classes, sizes.text_dimensions)).to(compute.device)
    centres = texts @ torch.randn(sizes.text_dimensions, sizes.image_dimensions).to(compute.device)

    def draw_images(labels: torch.Tensor) -> torch.Tensor:
        images = centres[labels]
        for block in images.split(NOISE_BLOCK_ROWS):
            block.add_(torch.randn_like(block), alpha=NOISE)
            block.div_(NOISE * sizes.image_dimensions**0.5)
        return images

    labels = torch.arange(image_count, device=compute.device) % seen_count
    return Task(draw_images(labels), labels, texts, seen_count, False, compute), draw_images


def loader_epoch(name: str, model: Any, task: Task, data: TensorDataset, settings: Any) -> None:
    """Train for one epoch as tutorials do: batches come from the CPU, and each loss is read."""
    optimiser = torch.optim.Adam(model.parameters(), settings.rate, amsgrad=name == "cada-vae")
    for batch in DataLoader(data, settings.batch, shuffle=True):
        images, labels = (tensor.to(task.compute.device) for tensor in batch)
        optimiser.zero_grad()
        if name == "simple":
            loss = model.loss(images, labels, task.texts)
        else:
            loss = model.loss(images, task.texts[labels])
        loss.backward()
        optimiser.step()
        loss.item()


def time_epoch(prepare: Callable, task: Task, settings: Any, trace_path: Path | None) -> float:
    """Return the seconds of a new model's first epoch, including the capture of any CUDA graph.

    Another model is first trained on a few batches, as a warm-up. That is what is traced.
    """
    few = slice(WARM_UP_BATCHES * settings.batch)
    _, warm_up = prepare(replace(task, images=task.images[few], labels=task.labels[few]), settings)
    warm_up.epoch()
    if trace_path:
        write_trace(warm_up.epoch, trace_path)
    _, trainer = prepare(task, settings)
    seconds, _ = timed(trainer.epoch, task.compute)
    return seconds


def time_training(sizes: Sizes, fast: Compute, profile: Path | None) -> None:
    """Print the time of an epoch of the paper's two models, by three ways of training."""
    task, _ = random_task(sizes, sizes.images, sizes.classes, fast)
    plain_task = replace(task, compute=replace(fast, plain=True))
    data_on_cpu = TensorDataset(task.images.cpu(), task.labels.cpu())
    print("| one epoch | DataLoader loop | --plain | fast | against the loop | against --plain |")
    print("|---" * 6 + "|")
    for name, prepare in [("simple", simple.prepare), ("cada-vae", cada_vae.prepare)]:
        settings = resolve_settings(Experiment(model=name, preset="paper"))
        trace_path = profile / f"{name}.json" if profile else None
        plain_seconds = time_epoch(prepare, plain_task, settings, None)
        fast_seconds = time_epoch(prepare, task, settings, trace_path)
        model, _ = prepare(plain_task, settings)
        loop_seconds, _ = timed(
            partial(loader_epoch, name, model, task, data_on_cpu, settings), fast
        )
        print(
            f"| {name} | {loop_seconds:.2f} s | {plain_seconds:.2f} s | {fast_seconds:.2f} s "
            f"| {loop_seconds / fast_seconds:.1f}× | {plain_seconds / fast_seconds:.1f}× |"
        )


def compare_accuracy(sizes: Sizes, fast: Compute) -> None:
    """Print each model's top-5 on a quarter of the classes, unseen, by both paths."""
    seen_count = 3 * sizes.classes // 4
    task, draw_images = random_task(sizes, 10 * seen_count, seen_count, fast)
    labels = torch.arange(seen_count, sizes.classes, device=fast.device).repeat(20)
    images = draw_images(labels)

    def top5_over_seeds(name: str, compute: Compute) -> str:
        settings = resolve_settings(Experiment(model=name))
        accuracies = []
        for seed in range(sizes.seeds):
            torch.manual_seed(seed)
            scorer = find_model(name).fit(replace(task, compute=compute), settings)
            best_labels = scorer(images).topk(5).indices + seen_count
            accuracies.append(100 * (best_labels == labels[:, None]).any(1).float().mean())
        deviation, mean = torch.std_mean(torch.stack(accuracies))
        return f"{mean:.1f} ± {deviation:.1f}"

    print("\n| top-5 on unseen classes | --plain | fast |\n|---|---|---|")
    plain = replace(fast, plain=True)
    for name in ("simple", "cada-vae"):
        print(f"| {name} | {top5_over_seeds(name, plain)} | {top5_over_seeds(name, fast)} |")


def random_articles(count: int, vocabulary_size: int) -> list[list[transformer.Window]]:
    """Return articles of random tokens and of realistic lengths, each cut into its windows."""
    random = np.random.default_rng(0)
    lengths = random.lognormal(np.log(MEDIAN_ARTICLE_TOKENS), ARTICLE_LENGTH_SIGMA, count)
    size = transformer.WINDOW_TOKENS
    overlap = transformer.OVERLAP_TOKENS
    articles = []
    for length in lengths.astype(int):
        # The first five ids are ALBERT's special tokens.
        ids = random.integers(5, vocabulary_size, length).tolist()
        starts = range(0, max(length - overlap, 1), size - overlap)
        articles.append([ids[start : start + size] for start in starts])
    return articles


def time_encoder(sizes: Sizes, fast: Compute, profile: Path | None) -> None:
    """Print how fast ALBERT encodes articles by both paths, and how well their vectors agree."""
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
    articles = random_articles(sizes.articles, config.vocab_size)

    def time_model(model: Any, compute: Compute) -> tuple[float, torch.Tensor]:
        """Return the seconds that all the articles take after a warm-up, and their vectors."""
        encode = partial(transformer.encode_windows, model.eval().to(fast.device), compute=compute)
        encode(articles[:2])
        seconds, outputs = timed(partial(encode, articles), compute)
        return seconds, torch.from_numpy(np.stack([output[:, 0].mean(0) for output in outputs]))

    plain_seconds, plain_vectors = time_model(eager, replace(fast, plain=True))
    fast_seconds, fast_vectors = time_model(fused, fast)
    if profile:
        encode_some = partial(transformer.encode_windows, fused, articles[:20], fast)
        write_trace(encode_some, profile / "albert.json")
    print("\n| encoder | windows | --plain | fast | ratio | lowest cosine |\n" + "|---" * 6 + "|")
    print(
        f"| ALBERT, width {sizes.albert_width} | {sum(map(len, articles))} | {plain_seconds:.2f} s "
        f"| {fast_seconds:.2f} s | {plain_seconds / fast_seconds:.1f}× "
        f"| {cosine_similarity(plain_vectors, fast_vectors).min():.5f} |"
    )


def main() -> None:
    """Print three tables: the speed of training, its accuracy, and the speed of encoding."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--small", action="store_true", help="toy sizes")
    parser.add_argument("--profile", type=Path, metavar="DIR")
    options = parser.parse_args()
    fast = choose_compute()
    sizes = SMALL if options.small else Sizes()
    if not fast.accelerated and not options.small:
        parser.error("there is no CUDA device, and these sizes would take days. Try --small.")
    print(f"{fast.name}, torch {torch.__version__}, {sizes.images:,} images\n")
    time_training(sizes, fast, options.profile)
    compare_accuracy(sizes, fast)
    time_encoder(sizes, fast, options.profile)


if __name__ == "__main__":
    main()
