import platform

import pytest
import torch
from torch.nn.utils import clip_grad

from core.errors import UserError
from core.progress import silent
from core.systems import fitting
from core.tagger.device import Device, select_device
from risros import device_notice

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nMore advice."


@pytest.fixture(autouse=True)
def simulate_machine(monkeypatch):
    """Gives a function that sets the GPU, the error of its first kernel, and the CPU's features."""
    create_ones = torch.ones

    def simulate_machine(gpu=None, error=None, features=("avx2",), machine="x86_64"):
        def run_kernel(*shape, device):
            if error:
                raise RuntimeError(error)
            return create_ones(*shape)

        monkeypatch.setattr(torch, "ones", run_kernel)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu == "cuda")
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: gpu == "mps")
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(features, True))
        monkeypatch.setattr(platform, "machine", lambda: machine)
        select_device.cache_clear()

    for name in ("RISROS_DEVICE", "ONEDNN_MAX_CPU_ISA", "DNNL_MAX_CPU_ISA"):
        monkeypatch.delenv(name, raising=False)
    yield simulate_machine
    select_device.cache_clear()


@pytest.mark.parametrize("gpu", ["cuda", "mps"])
def test_working_gpu_is_selected_unless_overridden(simulate_machine, monkeypatch, gpu):
    for setting, expected in (("", gpu), ("auto", gpu), (gpu, gpu), (" CPU ", "cpu")):
        monkeypatch.setenv("RISROS_DEVICE", setting)
        simulate_machine(gpu)
        assert (select_device().name, select_device().fallback_notice) == (expected, None)


def test_unsupported_gpu_falls_back_with_one_warning(simulate_machine, caplog):
    simulate_machine("cuda", NO_KERNEL)
    assert select_device().name == "cpu" and select_device().int8
    [message] = caplog.messages
    assert "using the CPU" in message and "no kernel image" in message and "\n" not in message


def test_worker_records_and_clears_the_fallback_notice(simulate_machine):
    simulate_machine("cuda", "CUDA error: out of memory")
    device_notice.record_fallback_notice()
    assert "no free memory" in device_notice.read_fallback_notice()
    simulate_machine("cuda")
    device_notice.record_fallback_notice()
    assert device_notice.read_fallback_notice() is None


@pytest.mark.parametrize(
    ("setting", "gpu", "cause"),
    [
        ("cuda", "cuda", "no kernel image"),
        ("cuda", None, "finds no such device"),
        ("mps", "cuda", "finds no such device"),
        ("cuda:1", "cuda", "expected one of auto, cpu, cuda, mps"),
    ],
)
def test_unusable_override_is_an_error(simulate_machine, monkeypatch, setting, gpu, cause):
    monkeypatch.setenv("RISROS_DEVICE", setting)
    simulate_machine(gpu, NO_KERNEL)
    with pytest.raises(UserError, match=cause):
        select_device()


@pytest.mark.parametrize(
    ("machine", "features", "isa_limit", "expected"),
    [
        ("x86_64", ["avx"], "", Device()),
        ("AMD64", ["avx2"], "", Device(int8=True)),
        ("x86_64", ["avx2", "avx512_bf16"], "", Device(dtype=torch.bfloat16, int8=True)),
        ("x86_64", ["avx2", "avx512_bf16"], "AVX2", Device(int8=True)),
        ("x86_64", ["avx2", "avx512_bf16"], "avx", Device()),
        ("x86_64", ["avx2"], "SSE41", Device()),
        ("arm64", [], "", Device()),
    ],
)
def test_cpu_precision(simulate_machine, monkeypatch, machine, features, isa_limit, expected):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", isa_limit)
    simulate_machine(features=features, machine=machine)
    assert select_device() == expected


def test_fit_works_without_foreach_kernels(monkeypatch):
    """torch has none for MPS."""
    monkeypatch.setattr(clip_grad, "_device_has_foreach_support", lambda *_: False)
    monkeypatch.setattr(clip_grad, "_has_foreach_support", lambda *_: False)
    network = torch.nn.Linear(1, 1)
    initial_bias = network.bias.item()
    fitting.fit(network, [([1], lambda _: network.bias.sum())], fitting.Schedule(), 0, silent)
    assert network.bias.item() < initial_bias
