"""What it takes to run a network: a device, a cache, and a place to load models from.

The arithmetic runs by one of two paths. The *fast path* uses fused kernels, reduced precision and
CUDA graphs. The *plain path* (`--plain`) is eager float32, the reference that the fast path is
checked against. docs/gpu.md compares them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.hub import Hub
from imagenet_wiki.support import Error


@dataclass(frozen=True)
class Compute:
    """A device, and which optimisations to use on it."""

    device: torch.device
    plain: bool = False  # Take the plain path.
    float32: bool = False  # Take the fast path, but without bfloat16.

    @property
    def accelerated(self) -> bool:
        """Tell whether to use the optimisations that pay only on CUDA: graphs and TF32."""
        return self.device.type == "cuda" and not self.plain

    @property
    def bfloat16(self) -> bool:
        """Tell whether encoders may use bfloat16. It must be in hardware: emulation is slow."""
        if self.plain or self.float32:
            return False
        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.cpu._is_avx512_bf16_supported()

    @property
    def name(self) -> str:
        """Return the name of the graphics card, or "cpu"."""
        return torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "cpu"

    @contextmanager
    def tf32(self) -> Iterator[None]:
        """Multiply matrices in TF32 within the block if `accelerated`, and else in full float32."""
        previous = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision("high" if self.accelerated else "highest")
        try:
            yield
        finally:
            torch.set_float32_matmul_precision(previous)

    @contextmanager
    def reporting_out_of_memory(self, advice: str) -> Iterator[None]:
        """Turn running out of memory within the block into an Error that ends with `advice`."""
        try:
            yield
        except (MemoryError, RuntimeError) as error:
            is_memory_error = isinstance(error, MemoryError | torch.OutOfMemoryError)
            # On a CPU, PyTorch raises a bare RuntimeError, which only its text gives away.
            if not is_memory_error and "DefaultCPUAllocator" not in str(error):
                raise
            raise Error(f"{self.name} ran out of memory. {advice}") from None


def choose_compute(device: str = "auto", plain: bool = False) -> Compute:
    """Select the device that `--device` names. "auto" is CUDA if there is any, and else the CPU."""
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    available = ["cpu", *(f"cuda:{i}" for i in range(torch.cuda.device_count()))]
    name = "cuda:0" if device == "cuda" else device
    if name not in available:
        raise Error(f"There is no device {device} here. Choose from: {', '.join(available)}.")
    if name != "cpu":
        # Streams and graphs belong to the current device.
        torch.cuda.set_device(name)
    return Compute(torch.device(name), plain)


@dataclass
class Runtime:
    """Where results are cached, where the arithmetic runs, and where models come from."""

    cache: Cache
    compute: Compute
    hub: Hub


def open_runtime(work: Path, device: str = "auto", offline: bool = False) -> Runtime:
    """Make the Runtime that the options `--work`, `--device` and `--offline` describe."""
    return Runtime(Cache(work), choose_compute(device), Hub(offline))
