"""Finding a model in the Hugging Face cache, and downloading the files that the cache lacks."""

import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from core.progress import Progress
from core.tagger.hub_errors import get_probe_timeout, wrap_hub_errors

CONFIG = "config.json"
WEIGHTS = "model.safetensors"

PINNED_REVISIONS = {
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
"""The commit of each default model, used wherever a saved model names no other."""

_SMALL_FILE_PATTERNS = [
    CONFIG,
    "generation_config.json",
    "tokenizer*.json",
    "vocab.*",
    "merges.txt",
    "*.spm",
    "s*.model",
]
_VOCABULARY_FILE_SETS = [
    {"tokenizer.json"},
    {"vocab.txt"},
    {"vocab.json", "merges.txt"},
    {"vocab.json", "source.spm", "target.spm"},
    {"sentencepiece.bpe.model"},
    {"spiece.model"},
    {"spm.model"},
]
_MAX_RESTART_COUNT = 3
_MAX_SOCKET_TIMEOUT_SECONDS = 86_400
_MAX_CHUNK_BYTES = 1 << 20
_CLIENT_LOCK = threading.Lock()


def get_snapshot(name: str, revision: str | None, progress: Progress | None) -> Path:
    """Return the cache directory with model `name` at `revision`, downloading what is missing.

    A complete snapshot needs no network. `progress` gets the downloaded fraction of the weights,
    which never decreases, and may raise to cancel. Failures are raised as `UserError`.
    """
    revision = revision or PINNED_REVISIONS.get(name)
    with wrap_hub_errors(name, revision):
        directory = _find_complete_snapshot(name, revision)
        _remove_orphaned_downloads(name)
        if directory:
            return directory
        with _configure_client():
            return _download_snapshot(name, revision, progress or (lambda _: None))


def _find_complete_snapshot(name: str, revision: str | None) -> Path | None:
    """Other programs share the cache, and may have downloaded any subset of the files."""
    from huggingface_hub import errors, get_cached_repo_tree, try_to_load_from_cache

    weights_path = try_to_load_from_cache(name, WEIGHTS, revision=revision)
    if not isinstance(weights_path, str):
        return None
    directory = Path(weights_path).parent
    cached_files = {path.name for path in directory.iterdir() if path.is_file()}
    if any(cached_files >= {CONFIG, "tokenizer_config.json", *s} for s in _VOCABULARY_FILE_SETS):
        return directory
    try:  # A model with another set of files is complete if the hub lists nothing more.
        listed_files = {file.path for file in get_cached_repo_tree(name, revision=directory.name)}
    except errors.CachedRepoTreeNotFoundError:
        return None
    lacks_file = any(
        fnmatch(path, pattern) and not (directory / path).is_file()
        for path in listed_files
        for pattern in _SMALL_FILE_PATTERNS
    )
    return None if lacks_file else directory


def _remove_orphaned_downloads(name: str) -> None:
    """Delete the partial files of killed processes. A live download holds its blob's lock."""
    from filelock import FileLock
    from huggingface_hub import constants
    from huggingface_hub.file_download import repo_folder_name

    cache_directory = Path(constants.HF_HUB_CACHE)
    repository = repo_folder_name(repo_id=name, repo_type="model")
    for path in cache_directory.glob(f"{repository}/blobs/*.incomplete"):
        lock_path = cache_directory / ".locks" / repository / f"{path.name.split('.')[0]}.lock"
        with suppress(OSError), FileLock(lock_path, blocking=False):
            path.unlink()


@contextmanager
def _configure_client() -> Iterator[None]:
    """Override the client's global settings for one download. It has no parameters for them."""
    from huggingface_hub import constants
    from huggingface_hub.utils import logging

    with _CLIENT_LOCK:
        overrides = {
            # Xet ignores an exception in the progress callback, so it cannot be cancelled.
            "HF_HUB_DISABLE_XET": True,
            # Far larger values raise OverflowError in the HTTP client.
            "HF_HUB_ETAG_TIMEOUT": min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_SOCKET_TIMEOUT_SECONDS),
            # Progress waits for a whole chunk, and a dropped connection loses the current one.
            "DOWNLOAD_CHUNK_SIZE": min(constants.DOWNLOAD_CHUNK_SIZE, _MAX_CHUNK_BYTES),
        }
        originals = {setting: getattr(constants, setting) for setting in overrides}
        verbosity = logging.get_verbosity()
        vars(constants).update(overrides)
        logging.set_verbosity_error()  # A warning for each retry would hide the final error.
        try:
            yield
        finally:
            vars(constants).update(originals)
            logging.set_verbosity(verbosity)


def _download_snapshot(name: str, revision: str | None, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    _probe_hub(name, revision)
    progress(0.0)
    silent_bar, weights_bar = map(_create_progress_class, (lambda _: None, progress))
    directory = Path(
        snapshot_download(
            name, revision=revision, allow_patterns=_SMALL_FILE_PATTERNS, tqdm_class=silent_bar
        )
    )
    with _exit_on_termination():
        hf_hub_download(name, WEIGHTS, revision=directory.name, tqdm_class=weights_bar)
    progress(1.0)
    return directory


def _probe_hub(name: str, revision: str | None) -> None:
    """Request the config's metadata once, with a deadline that includes name resolution.

    The download functions retry for minutes, and list a repository with no timeout.
    """
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

    url, timeout = hf_hub_url(name, CONFIG, revision=revision), get_probe_timeout()
    commit_hash: Future[str | None] = Future()

    def request_metadata() -> None:
        try:
            commit_hash.set_result(get_hf_file_metadata(url, timeout=timeout + 1).commit_hash)
        except Exception as error:
            commit_hash.set_exception(error)

    # An executor's thread would be joined at exit, and so delay the error.
    threading.Thread(target=request_metadata, daemon=True).start()
    if not commit_hash.result(timeout):
        raise errors.FileMetadataError("The response has no commit hash.")


@contextmanager
def _exit_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`, on which the client deletes its partial file."""
    signals = [
        number
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP")
        and signal.getsignal(number) is signal.SIG_DFL
        and threading.current_thread() is threading.main_thread()
    ]
    for number in signals:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in signals:
            signal.signal(number, signal.SIG_DFL)


def _create_progress_class(progress: Progress) -> Any:
    """Return a `tqdm` class that prints nothing, and passes its greatest fraction to `progress`."""
    from tqdm import tqdm

    max_fraction, restart_count = 0.0, 0

    class ProgressAdapter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float = 1) -> None:
            nonlocal max_fraction, restart_count
            self.n += n
            # The client would restart forever where a proxy both cuts it off and ignores Range.
            if n < 0 and (restart_count := restart_count + 1) > _MAX_RESTART_COUNT:
                raise ConnectionAbortedError("the transfer is cut off and cannot be resumed")
            if self.total:
                max_fraction = max(max_fraction, min(self.n / self.total, 0.999))
                progress(max_fraction)

    # The default lock is a named semaphore, which Python reports as leaked after SIGTERM.
    ProgressAdapter.set_lock(threading.RLock())
    return ProgressAdapter
