"""`kill -9` of the real server or its worker, at random points of their work.

python -m benchmarks.faults.kills 200

Imports and retraining are asked for over HTTP, and saves and activations in Chromium. The model is
the tests' tiny one.
"""

import atexit
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from urllib.request import Request, urlopen

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.common import RISROS, SCRATCH, heading, row
from core import starters
from core.projects import JobState, Preferences
from core.tagger.adapter import Adapter
from db.database import Database
from db.migrating import REVISION
from risros import home, importing, models, projects, tokens
from tests import helpers, tiny
from tests.browser import steps
from tests.browser.serving import Server, settings

STORED = Path(helpers.__file__).parent / "db/stored"
REVIEWS = 5_000
COLUMNS = ("Kills", "Cut short", "Acknowledged", "Lost", "Half-done", "Damaged", "Jobs not resumed")


def until(condition):
    return helpers.eventually(condition, pause=lambda _: time.sleep(0.005))


class Victim:
    """Each method kills once, and counts what came of it."""

    def __init__(self, browser) -> None:
        starter = tiny.save_starter(tiny.save_encoder(SCRATCH / "encoder"), SCRATCH / "starter")
        os.environ |= settings(home.folder(), starter, SCRATCH / "encoder")
        self.browser, self.server, self.rng = browser, Server(dict(os.environ)), random.Random(0)
        (SCRATCH / "answers").write_text("".join(f"The bed {n} was hard.\n" for n in range(5_000)))
        (SCRATCH / "model").write_text(helpers.jsonl(tiny.examples(300, 1)))
        for name in ("answers", "model"):
            project = importing.import_file(SCRATCH / name, name).project
            projects.prefer(project, Preferences(learn_as_you_go=False))
        projects.start_job(project, "train")
        helpers.work()
        self.token = tokens.create("kills", None, True)

    def ask(self, route: str, body: bytes = b"") -> None:
        headers = {"Authorization": f"Bearer {self.token}"}
        urlopen(Request(f"{self.server.url}/api/{route}", body, headers)).close()

    def kill_within(self, seconds: float) -> threading.Timer:
        (timer := threading.Timer(self.rng.uniform(0, seconds), self.kill)).start()
        return timer

    def kill(self) -> None:
        if not self.server.process.is_running():
            return
        workers = self.server.process.children()
        self.server.kill()
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.kill()

    def page(self):
        """With nothing kept from the last one, so that no answer is sent again."""
        for context in self.browser.contexts:
            context.close()
        self.server.start()
        return self.browser.new_page(base_url=self.server.url)

    def importing(self) -> dict:
        lines = "".join(f"The room {n} was fine.\n" for n in range(REVIEWS)).encode()
        self.server.start()
        self.ask("import?project=sent-first&name=a.txt", lines)
        timer, said = self.kill_within(1), {"sent-first"}
        with suppress(OSError, HTTPException):
            for turn in count():
                self.ask(f"import?project=sent-{turn}&name=a.txt", lines)
                said.add(f"sent-{turn}")
        timer.join()
        found = {p.name: p for p in projects.every() if p.name.startswith("sent")}
        half = sum(projects.summary(project).reviews != REVIEWS for project in found.values())
        for project in found.values():
            projects.delete(project)
        return {
            "Cut short": f"sent-{turn}" not in found,
            "Acknowledged": len(said),
            "Lost": len(said - found.keys()),
            "Half-done": half,
        }

    def saving(self) -> dict:
        before = projects.summary(project := projects.named("answers")).reviewed
        editor = steps.annotate(page := self.page(), project)
        timer, given, said = self.kill_within(1), 0, 0
        while timer.is_alive() and editor.is_visible():
            page.keyboard.press("Enter")
            given += 1
            while timer.is_alive() and said < given:
                said += page.locator(".saved:visible").all_inner_texts() == ["All saved"]
        timer.join()
        kept = projects.summary(project).reviewed - before
        return {"Cut short": said < given, "Acknowledged": said, "Lost": max(said - kept, 0)}

    def retraining(self) -> dict:
        """Here the worker is killed, and the server must start another that finishes the job."""
        if not self.server.process.is_running():
            self.server.start()
        before = models.versions(project := projects.named("model"))
        self.ask("train?project=model")
        until(lambda: projects.current_jobs(project)["train"].message == "Training")
        time.sleep(self.rng.uniform(0, 0.8))
        for worker in self.server.process.children():
            worker.kill()
        cut = any(job.open for job in projects.current_jobs(project).values())
        self.check_active()
        until(lambda: not any(job.open for job in projects.current_jobs(project).values()))
        lost = len(models.versions(project)) <= len(before)
        return {"Cut short": cut, "Acknowledged": 1, "Lost": lost}

    def activating(self) -> dict:
        self.kill()
        old = projects.named("model")
        (page := self.page()).goto("/train?project=model")
        (button := page.get_by_role("button", name="Use this version").first).wait_for()
        wanted = max(v.number for v in models.versions(old) if v.number != old.version)
        button.click()
        self.kill_within(0.25).join()
        said = not page.locator(f".st-key-activate-{wanted}").count()
        now = projects.named("model").version
        helpers.work()
        counts = projects.summary(projects.named("model"))
        return {
            "Cut short": not said,
            "Acknowledged": said,
            "Lost": said and now != wanted,
            "Half-done": now not in (old.version, wanted) or counts.older > 0,
        }

    def migrating(self) -> dict:
        shutil.rmtree(folder := SCRATCH / "old", ignore_errors=True)
        form = self.rng.choice(sorted(p.name for p in STORED.glob("0*") if p.name < REVISION))
        shutil.copytree(STORED / form, folder)
        with closing(sqlite3.connect(file := folder / "risros.db")) as raw:
            raw.executescript((folder / "risros.sql").read_text("utf-8"))
        command = [*RISROS, "serve", "--port", str(self.server.port)]
        environment = os.environ | {"RISROS_HOME": str(folder)}
        with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as server:
            until(lambda: any(folder.glob(f"risros.db.{form}.*")))
            time.sleep(self.rng.uniform(0, 0.3))
            server.kill()
        with closing(sqlite3.connect(file)) as raw:
            [(left,)] = raw.execute("SELECT version_num FROM alembic_version")
        with (database := Database(file)).read() as db:
            kept = db.exec_driver_sql("SELECT count(*) FROM annotations").scalar()
        database.engine.dispose()
        return {
            "Cut short": left != REVISION,
            "Lost": kept < 2,
            "Half-done": left not in (form, REVISION),
            "Damaged": is_damaged(database),
        }

    def check_active(self) -> None:
        Adapter.load(starters.adapter_file(models.model_of(projects.named("model"))))

    def afterwards(self) -> dict:
        self.check_active()
        jobs = projects.current_jobs(projects.named("model")).values()
        return {
            "Kills": 1,
            "Damaged": is_damaged(home.database()),
            "Jobs not resumed": sum(job.state is not JobState.DONE for job in jobs),
        }


def is_damaged(database: Database) -> bool:
    with database.read() as db:
        return db.exec_driver_sql("PRAGMA quick_check").scalar() != "ok"


def main(kills: int) -> None:
    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        victim = Victim(driver.chromium.launch(executable_path=shutil.which("chromium")))
        work = ("importing", "saving", "retraining", "activating", "migrating")
        atexit.register(victim.kill)
        heading("Killed while", *COLUMNS)
        for name in work:
            total = Counter()
            for _ in range(kills // len(work)):
                total.update(getattr(victim, name)())
                total.update(victim.afterwards())
            row(name, *(int(total[column]) for column in COLUMNS))


if __name__ == "__main__":
    main(int(sys.argv[1]))
