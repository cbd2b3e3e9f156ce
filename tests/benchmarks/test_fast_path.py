"""The fast path against the plain one: on the CPU, and on CUDA too where there is one."""

import gc
import runpy
import sys
import weakref
from contextlib import contextmanager, nullcontext
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from imagenet_wiki.benchmarks.encoders import transformer
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.benchmarks.models import bilinear, cada_vae, cmt, simple, sync
from imagenet_wiki.benchmarks.models.base import Task
from imagenet_wiki.benchmarks.models.training import Trainer
from imagenet_wiki.benchmarks.runtime import Compute, choose_compute
from tests.helpers import REPOSITORY

DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
MODELS = [
    (simple.prepare, simple.SimpleSettings),
    (cada_vae.prepare, cada_vae.CadaSettings),
    (partial(bilinear.prepare, loss=bilinear.rank_weighted_loss), bilinear.AleSettings),
    (partial(bilinear.prepare, loss=bilinear.max_loss), bilinear.SjeSettings),
    (bilinear.prepare, bilinear.LatemSettings),
    (sync.prepare, sync.SyncSettings),
    (cmt.prepare, cmt.CmtSettings),
]


def task_on(compute):
    torch.manual_seed(0)
    tensors = torch.randn(50, 7) / 3, torch.arange(50) % 6, torch.randn(9, 4) / 2
    return Task(*(tensor.to(compute.device) for tensor in tensors), 6, False, compute)


def losses(prepare, settings, compute):
    _, trainer = prepare(task_on(compute), settings(batch=10))
    return [trainer.epoch().item() for _ in range(4)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("prepare", "settings"), MODELS)
def test_both_paths_train_alike(device, prepare, settings):
    plain = losses(prepare, settings, choose_compute(device, plain=True))
    assert plain[-1] < plain[0]
    close = pytest.approx(plain, rel=1e-4 if device == "cpu" else 0.05)
    assert losses(prepare, settings, choose_compute(device)) == close


@pytest.mark.parametrize(("prepare", "settings"), MODELS)
def test_a_step_never_reads_a_value_so_it_can_be_captured(prepare, settings):
    # Meta tensors have shapes and no values: reading one, or mixing in a CPU tensor, raises.
    model, trainer = prepare(task_on(Compute(torch.device("meta"))), settings())
    trainer._loss(trainer._rows).backward()
    assert all(parameter.grad.is_meta for parameter in model.parameters())


def test_warm_up_capture_and_replay_take_each_step_once(monkeypatch):
    """CUDA's part is played by a stand-in that records a step without running it."""
    expected = losses(*MODELS[0], choose_compute("cpu"))
    _, trainer = simple.prepare(task_on(choose_compute("cpu")), simple.SimpleSettings(batch=10))
    graphs, cycle = [], Mock()  # As an earlier trainer's graph is, it is freed only by collection.
    cycle.itself, earlier = cycle, weakref.ref(cycle)
    del cycle

    @contextmanager
    def capture(graph):
        assert not gc.isenabled() and earlier() is None
        trainer._step = recorded = Mock()
        yield
        recorded.assert_called_once()
        graph.replay = lambda: Trainer._step(trainer)
        graphs.append(graph)

    stand_in = {"Stream": Mock, "current_stream": Mock, "CUDAGraph": Mock, "stream": nullcontext}
    for name, value in (stand_in | {"graph": capture}).items():
        monkeypatch.setattr(torch.cuda, name, value)
    monkeypatch.setattr(Compute, "accelerated", True)
    assert [trainer.epoch().item() for _ in range(4)] == pytest.approx(expected, rel=1e-2)
    assert len(graphs) == 1 and gc.isenabled()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("bfloat16", [False, True])
def test_sorted_fused_batches_encode_as_the_plain_loop_does(albert, monkeypatch, device, bfloat16):
    random = np.random.default_rng(0)
    lengths = [[256, 256, 70], [3], [256] * 9 + [51], [120], [256, 200]]
    texts = [[random.integers(4, 17, n).tolist() for n in text] for text in lengths]

    def encode(compute):
        model = transformer.load_encoder(str(albert), compute, Hub(offline=True))
        return torch.from_numpy(np.concatenate(transformer.encode_windows(model, texts, compute)))

    plain = encode(choose_compute(device, plain=True))
    monkeypatch.setattr(Compute, "bfloat16", bfloat16)
    fast = encode(choose_compute(device))
    assert torch.cosine_similarity(plain, fast, dim=2).min() > 0.999
    assert torch.allclose(plain, fast, rtol=1e-3, atol=1e-3) != bfloat16
    assert torch.allclose(plain[3], fast[3], rtol=1e-3, atol=1e-3)  # A short one stays in float32.


def test_the_speed_script_runs(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sys, "argv", ["gpu_speed.py", "--small"])
    runpy.run_path(str(REPOSITORY / "benchmarks" / "gpu_speed.py"), run_name="__main__")
    *_, albert = lines = capsys.readouterr().out.splitlines()
    assert sum(line.startswith(("| simple", "| cada-vae")) for line in lines) == 4
    assert float(albert.split("|")[-2]) > 0.999


@pytest.mark.parametrize("in_hardware", [False, True])
def test_a_cpu_uses_bfloat16_only_where_it_has_it(monkeypatch, in_hardware):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: in_hardware)
    assert choose_compute("cpu").bfloat16 == in_hardware
    assert not choose_compute("cpu", plain=True).bfloat16


def test_the_cpu_script_runs(world, albert, monkeypatch, capsys):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    monkeypatch.setattr(sys, "argv", ["", "imagenet-wiki", "--model", str(albert)])
    runpy.run_path(str(REPOSITORY / "benchmarks" / "cpu_encoders.py"), run_name="__main__")
    assert 0.99 < float(capsys.readouterr().out.split("|")[-2]) <= 1
