"""Choosing where the tagger runs, and at what precision."""

import logging
import os
import platform
import warnings
from dataclasses import dataclass, replace
from functools import cache

import torch

from core.errors import UserError

_DEVICE_NAMES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class Device:
    name: str = "cpu"
    dtype: torch.dtype = torch.float32
    int8: bool = False
    """Whether prediction multiplies in 8-bit integers."""
    batch: int = 512
    """Pieces in a prediction batch."""
    fallback_notice: str | None = None
    """For the user: why this is the CPU although the machine has a GPU."""


@cache
def select_device() -> Device:
    """Return the device in `RISROS_DEVICE`, or else the first usable of CUDA, MPS and the CPU.

    Each gets the fastest precision that keeps accuracy. Raise `UserError` if `RISROS_DEVICE` is
    invalid or names a device that does not work.
    """
    name = os.environ.get("RISROS_DEVICE", "").strip().lower() or "auto"
    if name not in _DEVICE_NAMES:
        raise UserError(
            f"Invalid RISROS_DEVICE={name}: expected one of {', '.join(_DEVICE_NAMES)}. "
            "To choose among CUDA cards, set CUDA_VISIBLE_DEVICES."
        )
    gpu_names = [gpu for gpu in ("cuda", "mps") if name in (gpu, "auto") and _is_available(gpu)]
    if not gpu_names:
        if name in ("auto", "cpu"):
            return _configure_cpu()
        raise UserError(
            f"RISROS_DEVICE={name}, but torch {torch.__version__} finds no such device. "
            "Check the driver and the torch build, or unset RISROS_DEVICE."
        )
    if (failure := _probe_gpu(gpu_names[0])) is None:
        return _configure_gpu(gpu_names[0])
    if name != "auto":
        raise UserError(f"RISROS_DEVICE={name}, but {failure}, or unset RISROS_DEVICE.")
    notice = f"Risros is using the CPU, because {failure}, or set RISROS_DEVICE=cpu to hide this."
    logging.getLogger(__name__).warning(notice)
    return replace(_configure_cpu(), fallback_notice=notice)


def is_out_of_memory(error: RuntimeError) -> bool:
    """MPS raises a plain `RuntimeError` where CUDA raises `OutOfMemoryError`."""
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)


def _is_available(gpu_name: str) -> bool:
    return bool((torch.cuda if gpu_name == "cuda" else torch.backends.mps).is_available())


def _probe_gpu(gpu_name: str) -> str | None:
    """Run a matrix product on the GPU. Return the cause and the cure if that fails.

    torch calls a card available even if this build has no kernels for its architecture.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = torch.ones(8, 8, device=gpu_name)
            (matrix @ matrix).sum().item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        if is_out_of_memory(error):
            return f"the GPU has no free memory ({cause}). Stop the programs that use it"
        return (
            f"torch {torch.__version__} cannot run on this GPU ({cause}). "
            "Install a build that supports it from pytorch.org"
        )
    return None


def _configure_gpu(gpu_name: str) -> Device:
    if gpu_name == "mps":
        return Device("mps", batch=4_096)
    has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return Device("cuda", torch.bfloat16 if has_bfloat16 else torch.float32, batch=32_768)


def _configure_cpu() -> Device:
    """Below AVX2, oneDNN's int8 and bfloat16 products are far slower than float32."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    if not (is_x86 and torch.backends.mkldnn.is_available()):
        return Device()
    capabilities = torch.cpu.get_capabilities()
    isa_limit = os.environ.get("ONEDNN_MAX_CPU_ISA") or os.environ.get("DNNL_MAX_CPU_ISA", "")
    isa_limit = isa_limit.upper()
    has_avx2 = bool(capabilities.get("avx2")) and isa_limit not in ("SSE41", "AVX")
    has_bfloat16 = has_avx2 and capabilities.get("avx512_bf16") and isa_limit[:4] != "AVX2"
    return Device("cpu", torch.bfloat16 if has_bfloat16 else torch.float32, int8=has_avx2)
