"""The systems on a real CUDA or MPS device. These need only `core`'s dependencies:

python -m pytest --noconftest tests/gpu
"""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from core.progress import silent
from core.scoring import score
from core.systems import choice
from core.systems.base import Material
from core.systems.choice import System
from core.systems.pretraining import pretrain
from core.tagger.adapter import Adapter
from core.tagger.backbone import load_backbone
from core.tagger.checkpoint import fetch
from core.tagger.device import Device, select_device
from core.tagger.predict import AdapterTagger
from tests import tiny

pytestmark = pytest.mark.skipif(select_device().name == "cpu", reason="no GPU")

TEST_EXAMPLES = tiny.examples(150, seed=1)
TEXTS = [example.text for example in TEST_EXAMPLES]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def starter(encoder, tmp_path_factory):
    return tiny.save_starter(encoder, tmp_path_factory.mktemp("starter"))


def compute_f1(tagger):
    return score([example.targets for example in TEST_EXAMPLES], tagger.targets(TEXTS)).f1


def test_gpu_predictions_match_the_cpu(encoder, starter):
    adapter = Adapter.load(starter / "adapter.safetensors")
    gpu_tagger, cpu_tagger = (
        AdapterTagger(load_backbone(fetch(str(encoder)), device), adapter)
        for device in (select_device(), Device())
    )
    assert score(cpu_tagger.targets(TEXTS), gpu_tagger.targets(TEXTS)).f1 > 0.98
    assert compute_f1(gpu_tagger) > 0.9


@pytest.mark.parametrize(
    "specification",
    [
        "{starter}",
        "full encoder={encoder} epochs=6 learning_rate=0.003",
        "bilstm-crf vectors={encoder} epochs=8 hidden=32 learning_rate=0.02 dropout=0.1",
    ],
)
def test_system_trains_saves_and_loads(specification, encoder, starter, tmp_path):
    system = System.parse(specification.format(encoder=encoder, starter=starter))
    system.train(Material(tiny.examples(300)), silent).adapter.save(tmp_path / "model")
    assert compute_f1(choice.load(Adapter.load(tmp_path / "model"), silent)) > 0.9


def test_retraining_with_anchors_lexicon_and_new_labels(starter):
    examples = [
        replace(example, label="long" if len(example.text) > 30 else "short")
        for example in tiny.examples(120)
        if all(target.polarity == "positive" for target in example.targets)
    ]
    lexicon = {"great": "positive", "awful": "negative"}
    material = Material(examples, ("long", "short"), (), lexicon, lambda count: TEXTS[:count])
    predictions = System(str(starter)).train(material, silent).predict(TEXTS)
    assert {prediction.label for prediction in predictions} == {"long", "short"}


def test_pretraining_keeps_the_starter_usable(starter, tmp_path):
    pretrain(str(starter), TEXTS, 1, tmp_path, silent)
    assert compute_f1(choice.load(Adapter.load(tmp_path / "adapter.safetensors"), silent)) > 0.8


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA")
def test_card_without_kernels_falls_back_to_the_cpu():
    # Ignoring the compiled kernels and forbidding new ones leaves none, as on an unsupported card.
    environment = os.environ | {"CUDA_FORCE_PTX_JIT": "1", "CUDA_DISABLE_PTX_JIT": "1"}
    code = "from core.tagger.device import select_device; print(select_device().name)"
    result = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=120
    )
    assert result.stdout == "cpu\n" and result.stderr.startswith("Risros is using the CPU")
