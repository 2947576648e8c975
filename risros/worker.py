"""The worker process: runs the queued jobs, so that pages never wait for a model."""

import logging
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress

import psutil
from filelock import FileLock

from core.errors import UserError
from core.projects import Job, JobState
from core.tagger.checkpoint import DOWNLOADING
from db import jobs
from risros import device_notice, home
from risros.files import disk_errors
from risros.projects import erase_hidden
from risros.tasks import TASKS, Steps

MOST_ATTEMPTS = 3
_ENDED = "The job has no more steps."


class Cancelled(Exception):
    pass


class Worker:
    """The Lab's long jobs have a worker of their own, so that they hold up no retraining."""

    def __init__(self, lab: bool = False) -> None:
        self._lab = lab
        self._started: dict[int, Steps] = {}
        self._messages: dict[int, str] = {}

    def step(self) -> bool:
        """Take the most urgent job a step further. False if there is none."""
        with home.read() as db:
            waiting = jobs.unfinished(db, lab=self._lab)
        self._started = {j.id: self._started[j.id] for j in waiting if j.id in self._started}
        if not waiting:
            return False
        job = min(waiting, key=lambda j: (list(TASKS).index(j.kind), j.id if self._lab else -j.id))
        try:
            if job.id not in self._started:
                self._start(job)
            with disk_errors():
                message = next(self._started[job.id], _ENDED)
            if message is _ENDED:
                _update(
                    job, state=JobState.DONE, progress=1, message=self._messages.pop(job.id, "")
                )
            else:
                self._messages[job.id] = message or ""
                _update(job, attempts=0)
        except Cancelled:
            pass
        except UserError as error:
            _update(job, state=JobState.FAILED, message=str(error))
        except Exception as error:
            # Where it failed, but not the error's own words, which may quote a review.
            name, place = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            logging.error("The %s job failed with %s:\n%s", job.kind, name, place)
            cause = f"Something went wrong: {name}. The server's log has the details."
            _update(job, state=JobState.FAILED, message=cause)
        return True

    def _start(self, job: Job) -> None:
        """A job found running was a dead worker's. Restarting it loses nothing that was saved."""
        if job.attempts >= MOST_ATTEMPTS:
            raise UserError("The worker stopped three times during this job. Free some memory.")
        stage = "Starting" if self._lab else "Loading the model"
        _update(job, state=JobState.RUNNING, attempts=job.attempts + 1, message=stage)
        last = ("", 0.0)

        def report(stage: str, done: float) -> None:
            nonlocal last
            if stage != last[0] or done >= 1 or time.monotonic() - last[1] > 0.3:
                last = (stage, time.monotonic())
                # A download, or an experiment that gets further each time, did not stop the worker.
                resets_attempts = stage == DOWNLOADING or (self._lab and job.progress < done < 1)
                onward = {"attempts": 1} if resets_attempts else {}
                is_open = _update(job, message=stage, progress=done, **onward)
                if not (is_open or (stage == DOWNLOADING and self._hand_over_download(job, done))):
                    raise Cancelled

        self._started[job.id] = TASKS[job.kind](job, report)

    def _hand_over_download(self, job: Job, fraction: float) -> bool:
        """Show the download's progress on the job that replaced `job`. Return False if none did.

        Stopping would discard the partial file, which the replacement would download again.
        """
        with home.read() as db:
            open_jobs = jobs.unfinished(db, lab=self._lab)
        return any(
            _update(other, state=JobState.RUNNING, message=DOWNLOADING, progress=fraction)
            for other in open_jobs
            if (other.project_id, other.kind) == (job.project_id, job.kind)
        )


def _update(job: Job, **values: object) -> bool:
    with home.write() as db:
        return jobs.update(db, job, **values)


def _leave_with(server: int) -> None:
    """End when the server does, even if it is killed."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(server).wait()
    os.kill(os.getpid(), signal.SIGTERM)  # A download handles it by deleting its partial file.


def main(server: int, lab: bool) -> None:
    """The Lab's worker ends when it has nothing to do, which gives back its memory."""
    threading.Thread(target=_leave_with, args=(server,), daemon=True).start()
    with (
        suppress(KeyboardInterrupt),
        FileLock(home.folder() / f"{'lab' if lab else 'worker'}.lock"),
    ):
        if hasattr(os, "nice"):
            os.nice(10 if lab else 5)  # Pages come first.
        erase_hidden()
        if not lab:
            import core.systems.adapted  # noqa: F401  (Seconds that no job should wait for.)

            device_notice.record_fallback_notice()
        worker = Worker(lab)
        while (busy := worker.step()) or not lab:
            time.sleep(0 if busy else 0.1)


if __name__ == "__main__":
    main(int(sys.argv[1]), "lab" in sys.argv)
