"""The first download, against a hub on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from huggingface_hub import constants, file_download, hf_hub_download

from core import starters
from core.errors import UserError
from core.insights import meaning
from core.progress import silent
from core.systems.base import Material
from core.systems.choice import System
from core.tagger.adapter import Adapter
from core.tagger.checkpoint import DOWNLOADING, checkpoint_of, fetch
from core.tagger.hub import PINNED_REVISIONS
from tests import tiny
from tests.helpers import eventually
from tests.hub import COMMIT, MODEL, WEIGHTS, serve_hub


@pytest.fixture
def set_endpoint(monkeypatch):
    def set_endpoint(url):
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    return set_endpoint


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(path := tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(path))
    return path


@pytest.fixture(autouse=True)
def hub(encoder, cache_directory, set_endpoint, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 60)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 50_000)
    monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda seconds: None))
    with serve_hub(encoder) as server:
        set_endpoint(server.url)
        yield server


@pytest.fixture
def predict_command(starter, tmp_path, write):
    """`risros predict` with a model whose encoder is on the hub."""
    adapter = Adapter.load(starter / "adapter.safetensors")
    setup = replace(adapter.setup, encoder=MODEL, revision=COMMIT)
    replace(adapter, setup=setup).save(model_path := tmp_path / "model.safetensors")
    reviews_path = write("The room was awful.")
    return [sys.executable, "-m", "risros", "predict", reviews_path, "--model", model_path]


def run_command(command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)


def list_partial_files(cache_directory):
    return list(cache_directory.rglob("*.incomplete"))


def read_snapshot(checkpoint):
    return {path.name: path.read_bytes() for path in checkpoint.folder.iterdir()}


@contextmanager
def pause_download(hub, cache_directory):
    """Yield another process that is halfway through downloading the weights."""
    hub.is_transfer_open.clear()
    code = f"from core.tagger.checkpoint import fetch; fetch({MODEL!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        try:
            eventually(lambda: hub.request_paths.count(f"/{MODEL}/resolve/{COMMIT}/{WEIGHTS}") == 2)
            assert list_partial_files(cache_directory)
            assert not psutil.Process(process.pid).children()  # No tracker of named semaphores.
            yield process
        finally:
            hub.is_transfer_open.set()


@pytest.mark.parametrize("revision", [None, COMMIT])
@pytest.mark.parametrize("unpublished_file", [None, "tokenizer_config.json"])
def test_second_fetch_makes_no_request(hub, revision, unpublished_file):
    hub.files.pop(unpublished_file, None)
    checkpoint = fetch(MODEL, revision)
    assert checkpoint.revision == COMMIT and read_snapshot(checkpoint) == hub.files
    hub.request_paths.clear()
    assert fetch(MODEL, revision) == checkpoint and not hub.request_paths


def test_cache_filled_by_another_program_needs_no_request(hub):
    for file_name in hub.files:
        hf_hub_download(MODEL, file_name)
    hub.request_paths.clear()
    assert fetch(MODEL).revision == COMMIT and not hub.request_paths


@pytest.mark.parametrize("file_name", ["config.json", "tokenizer.json", "tokenizer_config.json"])
def test_missing_file_is_downloaded_without_the_weights(hub, file_name):
    (fetch(MODEL).folder / file_name).unlink()
    hub.request_paths.clear()
    assert read_snapshot(fetch(MODEL)) == hub.files
    assert not any(path.endswith(WEIGHTS) for path in hub.request_paths)


def test_predict_completes_a_cache_without_tokenizer(hub, predict_command):
    for file_name in ("config.json", WEIGHTS):  # All that AutoModel downloads.
        hf_hub_download(MODEL, file_name)
    hub.error_response = (503, {})
    result = run_command(predict_command)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: Could not download") and result.stderr.count("\n") == 1

    hub.error_response = None
    result = run_command(predict_command)
    assert '"text":"room","polarity":"negative"' in result.stdout
    assert result.stderr.splitlines() == [f"{DOWNLOADING}…", "Loading the model…", "Predicting…"]


def test_default_models_are_pinned():
    assert PINNED_REVISIONS.keys() == {*starters.ENCODERS.values(), meaning.ENCODER}


@pytest.mark.parametrize("name", ["bilstm-crf", "stl", "mtl", "full"])
def test_system_trains_offline_after_the_first_run(hub, monkeypatch, name):
    for alias in starters.ENCODERS:
        monkeypatch.setitem(starters.ENCODERS, alias, MODEL)
    monkeypatch.setitem(PINNED_REVISIONS, MODEL, COMMIT)
    fetch(MODEL, COMMIT)  # As a starter does, which leaves no ref for main in the cache.
    hub.request_paths.clear()
    examples = [replace(e, label=e.implied_label() or "none") for e in tiny.examples(20)]
    lexicon = {"great": "positive", "awful": "negative"} if name == "mtl" else None
    material = Material(examples, ("positive", "negative", "none"), lexicon=lexicon)
    model = System(name, {"epochs": "1"}).train(material, silent)
    assert len(model.predict(["The room was great."])) == 1 and not hub.request_paths


@pytest.mark.parametrize("supports_range", [True, False])
def test_cut_off_download_recovers_with_monotonic_progress(hub, supports_range):
    hub.cutoff_count, hub.supports_range = 2, supports_range
    reports = []
    checkpoint = checkpoint_of(MODEL, None, lambda *report: reports.append(report))
    assert read_snapshot(checkpoint) == hub.files and reports.pop() == ("Loading the model", 0)
    stages, fractions = zip(*reports, strict=True)
    assert set(stages) == {DOWNLOADING} and len(set(fractions)) > 5
    assert list(fractions) == sorted(fractions)


@pytest.mark.parametrize(
    ("supports_range", "cause"), [(True, "peer closed connection"), (False, "cannot be resumed")]
)
def test_repeatedly_cut_off_download_fails_cleanly(hub, cache_directory, supports_range, cause):
    hub.cutoff_count, hub.supports_range = 1_000, supports_range
    with pytest.raises(UserError, match=cause):
        fetch(MODEL)
    assert not list_partial_files(cache_directory)


def test_stalled_download_times_out(hub, cache_directory, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.3)
    hub.is_transfer_open.clear()
    with pytest.raises(UserError, match="transfer timed out"):
        fetch(MODEL)
    assert not list_partial_files(cache_directory)


def test_cancellation_propagates_and_leaves_no_partial_file(hub, cache_directory, monkeypatch):
    hub.offers_xet = True
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)

    class CancelledError(Exception):
        pass

    def cancel_halfway(fraction):
        if fraction > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        fetch(MODEL, None, cancel_halfway)
    assert not list_partial_files(cache_directory) and not constants.HF_HUB_DISABLE_XET


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_terminated_download_leaves_no_partial_file(hub, cache_directory, signal_name):
    with pause_download(hub, cache_directory) as process:
        process.send_signal(signal.Signals[signal_name])
        assert process.wait(60) != 0
    assert not list_partial_files(cache_directory)


def test_next_fetch_removes_a_killed_download(hub, cache_directory):
    with pause_download(hub, cache_directory) as process:
        process.kill()
        process.wait()
    assert list_partial_files(cache_directory)
    assert read_snapshot(fetch(MODEL)) == hub.files and not list_partial_files(cache_directory)


def test_concurrent_fetch_keeps_a_live_download(hub, cache_directory):
    with pause_download(hub, cache_directory) as process:
        checkpoint = fetch(MODEL, None, lambda _: hub.is_transfer_open.set())
    assert process.returncode == 0 and read_snapshot(checkpoint) == hub.files


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (401, {"X-Error-Code": "GatedRepo"}, "is gated. Accept its terms"),
        (403, {"X-Error-Code": "GatedRepo"}, "is gated. Accept its terms"),
        (401, {"X-Error-Code": "RepoNotFound"}, "Unknown model test/encoder"),
        (404, {"X-Error-Code": "RevisionNotFound"}, "has no revision main"),
        (401, {"X-Error-Message": "Invalid credentials in Authorization header"}, "token may be"),
        (403, {}, "HTTP 403 Forbidden"),
        (429, {}, "HTTP 429 Too Many Requests"),
        (503, {}, "HTTP 503 Service Unavailable"),
        (200, {}, "network sign-in page"),
    ],
)
def test_error_response_is_explained_without_retries(hub, status, headers, cause):
    hub.error_response = (status, headers)
    with pytest.raises(UserError, match=cause):
        fetch(MODEL)
    assert len(hub.request_paths) == 1


@pytest.mark.parametrize(
    ("is_listening", "cause"), [(False, "cannot be reached.*refused"), (True, "within 1 s")]
)
def test_absent_hub_is_explained(set_endpoint, monkeypatch, is_listening, cause):
    monkeypatch.setenv("RISROS_HUB_TIMEOUT", "1" if is_listening else "60")
    with socket.socket() as silent_socket:
        silent_socket.bind(("127.0.0.1", 0))
        if is_listening:
            silent_socket.listen()
        set_endpoint(f"http://user:secret@127.0.0.1:{silent_socket.getsockname()[1]}")
        with pytest.raises(UserError, match=cause) as caught:
            fetch(MODEL)
    assert "secret" not in str(caught.value)


def test_tls_failure_is_explained(hub, set_endpoint):
    set_endpoint(hub.url.replace("http:", "https:"))
    with pytest.raises(UserError, match="TLS failed"):
        fetch(MODEL)


def test_local_causes_are_explained(hub, cache_directory, monkeypatch):
    with pytest.raises(UserError, match="Unknown model not a name"):
        fetch("not a name")
    with monkeypatch.context() as patch, pytest.raises(UserError, match="Unset HF_HUB_OFFLINE"):
        patch.setattr(constants, "HF_HUB_OFFLINE", True)
        fetch(MODEL)
    with monkeypatch.context() as patch, pytest.raises(UserError, match="Invalid RISROS_HUB_TIME"):
        patch.setenv("RISROS_HUB_TIMEOUT", "soon")
        fetch(MODEL)
    shutil.rmtree(cache_directory, ignore_errors=True)
    cache_directory.touch()
    with pytest.raises(UserError, match="cannot write to the cache"):
        fetch(MODEL)


def test_model_without_safetensors_is_refused(hub):
    hub.files["pytorch_model.bin"] = hub.files.pop(WEIGHTS)
    with pytest.raises(UserError, match=f"has no {WEIGHTS}.*never pickles"):
        fetch(MODEL)
    assert not any(path.endswith(".bin") for path in hub.request_paths)


def test_oversized_inherited_timeout_is_clamped(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    assert read_snapshot(fetch(MODEL)) == hub.files
