"""Running bulk prediction and the Lab's runs on a Ray cluster, by the functions used locally."""

import logging
import os
import pickle
import platform
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from core import starters
from core.errors import UserError
from core.progress import silent
from core.spans import Prediction

if TYPE_CHECKING:
    from core.experiments.runs import Outcome, Run
    from core.experiments.spec import Data

Predict = Callable[[str, list[str]], list[Prediction]]
"""Takes a model and sentences."""


@contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    """None, with no address, means this process. Printing goes to stderr, for Ray warns by it."""
    if address is None:
        yield None
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray.data
    except ImportError:
        raise UserError(_describe_missing_ray()) from None
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except ray.exceptions.AuthenticationError as error:
        raise UserError(
            f"Cannot authenticate to the Ray cluster at {address}: this machine's token is missing "
            "or is not the cluster's. Copy ~/.ray/auth_token from the head node, or set "
            "RAY_AUTH_TOKEN. RAY_AUTH_MODE must be the same as on the head node."
        ) from error
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise UserError(
            f"Cannot join a Ray cluster at {address}. Check that it runs, with the same versions "
            "of Ray and Python, and that this machine is one of its nodes."
        ) from error
    try:
        with redirect_stdout(sys.stderr):
            yield Cluster(ray)
    except ray.exceptions.RayError as error:
        raise UserError(
            f"The Ray cluster failed ({type(error).__name__}). Check that every node has this "
            "Risros and 2 GB of memory for each core, then run the command again."
        ) from error
    finally:
        ray.shutdown()


def _describe_missing_ray() -> str:
    if sys.version_info[:2] == (3, 14):
        return "--ray needs Ray: pip install 'ray[data]'"
    return (
        f"--ray needs Python 3.14, since Ray has no build for Python {platform.python_version()}. "
        'Install Risros on Python 3.14 with: pip install ".[ray]"'
    )


class Cluster:
    """Ray runs a task again if its worker dies."""

    def __init__(self, ray: Any) -> None:
        self._ray = ray
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)

    def predicted(
        self, predict: Predict, adapter: bytes, chunks: Iterator[list[str]]
    ) -> Iterator[list[Prediction]]:
        """In order. Only so many chunks are on their way at once, which keeps memory flat."""
        model = self._ray.put(adapter)
        at_once = 8 * int(self._ray.cluster_resources().get("CPU", 1))
        for window in batched(chunks, at_once, strict=False):
            rows = [{"at": at, "texts": pickle.dumps(texts)} for at, texts in enumerate(window)]
            data = self._ray.data.from_items(rows, override_num_blocks=len(rows))
            done = data.map(_predict_row, fn_args=(pickle.dumps(predict), [model])).take_all()
            yield from (_result(row["found"]) for row in sorted(done, key=lambda row: row["at"]))

    def performer(self, planned: Sequence[Run], data: Data) -> Callable[[Run], Outcome]:
        """Start these runs now. What it returns waits for any run, starting it if need be."""
        task, shared = self._ray.remote(_perform), self._ray.put(pickle.dumps(data))

        def start(run: Run) -> Any:
            return task.remote(pickle.dumps(run), shared)

        started = {run.key: start(run) for run in planned}
        return lambda run: _result(self._ray.get(started.pop(run.key, None) or start(run)))


# Arguments travel pickled, since `core` can be imported only once `risros` has been.
def _predict_row(row: dict[str, Any], predict: bytes, adapter: Iterable[Any]) -> dict[str, Any]:
    model = _model_folder(*adapter).name
    return {
        "at": row["at"],
        "found": _tried(pickle.loads(predict), model, pickle.loads(row["texts"])),
    }


@lru_cache(maxsize=1)
def _model_folder(adapter: Any) -> TemporaryDirectory[str]:
    import ray

    folder = TemporaryDirectory(prefix="risros-")
    Path(folder.name, starters.ADAPTER).write_bytes(ray.get(adapter))
    return folder


def _perform(run: bytes, data: bytes) -> bytes:
    from core.experiments.runs import perform

    with TemporaryDirectory(prefix="risros-") as scratch:
        return _tried(perform, pickle.loads(run), pickle.loads(data), Path(scratch), silent)


def _tried(function: Callable[..., object], *arguments: object) -> bytes:
    try:
        return pickle.dumps(function(*arguments))
    except UserError as error:
        return pickle.dumps(UserError(f"On a node of the cluster: {error}"))


def _result(sent: bytes) -> Any:
    if isinstance(found := pickle.loads(sent), UserError):
        raise found
    return found
