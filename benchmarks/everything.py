"""Each feature through each interface that has it, with peak memory, at several sizes.

python -m benchmarks.everything DATA 100 10000 100000

A page is timed in Chromium, from the click until it is drawn. Its memory, and a request's, is the
server's without the worker.
"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from urllib.request import Request, urlopen

from benchmarks.app import URL, running, until
from benchmarks.common import RISROS, SCRATCH, heading, many_reviews, predict_copies, row, timed
from core.formats.entries import Notes
from core.formats.registry import read
from core.projects import Preferences
from risros import importing, projects, tokens, topics
from risros.worker import Worker
from tests.browser.steps import choose, click, download, link_to

FOUND = defaultdict(list)
FORMATS = ("jsonl", "csv", "parquet", "xlsx")


def note(feature: str, interface: str, figures: tuple[float, float]) -> None:
    FOUND[feature, interface].append(figures)
    print(f"{feature}, {interface}: {figures[0]:.1f} s", file=sys.stderr)


def rest() -> None:
    """Cancel the work in the background, so that it slows nothing else."""
    for project in projects.every():
        for kind in ("predict", "index"):
            projects.cancel_job(project, kind)


def commands(data: Path, file: Path, name: str) -> None:
    def command(feature: str, *arguments: object) -> None:
        note(feature, "command", timed(*RISROS, *arguments))

    command("Import", "import", file, "-p", name)
    importing.import_file(data / "norec-thesis/train-100.conll", name)
    projects.prefer(project := projects.named(name), Preferences(learn_as_you_go=False))
    predict_copies(project)
    topics.group(project)
    while Worker(lab=True).step():
        pass
    for form in FORMATS:
        command(f"Export, {form}", "export", "-p", name, "-f", form)
    command("Report", "report", "-p", name, "-o", SCRATCH / "report.html")
    command("Import a lexicon", "lexicon", "-p", name, "--add", data / "lexicons/hu-liu")
    command("Describe in the Lab", "experiment", "describe", "--train", name)
    command("Back up", "backup", "-p", name, "-o", SCRATCH / "backup")
    command("Restore", "restore", SCRATCH / "backup", "-p", f"{name} restored")
    rest()
    command("Predict 100 reviews", "predict", many_reviews(data, 100), "-p", name)


class Served:
    def __init__(self, page, memory: list[float], name: str) -> None:
        self.page, self.memory, self.name = page, memory, name
        self.token = tokens.create(name, None, True)

    def time(self, feature: str, interface: str, work, *arguments) -> None:
        began, first = time.perf_counter(), len(self.memory) - 1
        work(*arguments)
        note(feature, interface, (time.perf_counter() - began, max(self.memory[first:])))

    def ask(self, route: str, body: bytes | None = None) -> None:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with urlopen(Request(f"{URL}/api/{route}", body, headers)) as answer:
            while answer.read(1 << 20):
                pass

    def drawn(self, sign: str) -> None:
        self.page.locator(sign).first.wait_for()
        self.page.locator('[data-test-script-state="notRunning"]').wait_for()

    def visit(self, title: str, sign: str | None = None) -> None:
        link_to(self.page, title).click()
        self.drawn(f'h1:has-text("{title}")')
        self.drawn(sign or "h1")

    def pick(self, view: str, sign: str) -> None:
        self.page.get_by_role("radio", name=view).click()
        self.drawn(f"text={sign}")

    def search(self) -> None:
        self.page.get_by_placeholder("Search the reviews").fill("armrest")
        self.page.keyboard.press("Enter")
        self.drawn(".sentence.dim")

    def export(self) -> None:
        click(self.page, "Prepare")
        self.page.get_by_role("link", name="Download").nth(1).wait_for()
        download(self.page, "Download")

    def load(self, file: Path) -> None:
        self.page.locator("input[type=file]").set_input_files(file)
        self.drawn("text=Into the project")

    def import_(self) -> None:
        click(self.page, "Import")
        self.page.get_by_text("Targets appear in Browse").wait_for()

    def delete(self) -> None:
        self.page.get_by_role("link", name="Start").click()
        click(self.page, "Delete")
        click(self.page, "Delete for good")
        self.page.get_by_role("dialog").wait_for(state="detached")

    def retrained(self, start, *arguments) -> None:
        before = projects.current_jobs(project := projects.named(self.name)).get("train")
        start(*arguments)
        until(
            lambda: (job := projects.current_jobs(project).get("train")) != before and not job.open
        )
        rest()

    def pages(self) -> None:
        page = self.page
        page.goto(f"/?project={self.name}")
        self.drawn("text=Projects")
        self.time("Browse", "page", self.visit, "Browse", "article")
        self.time("Search", "page", self.search)
        click(page, "Clear filters")
        self.time("Annotate", "page", self.visit, "Annotate", "[role=application]")
        self.time("Train", "page", self.visit, "Train", "text=Versions")
        self.time("Insights", "page", self.visit, "Insights", ".vega-embed")
        views = {"Why": "most mark", "Sentences": "as a whole", "Trends": "net sentiment where"}
        views |= {"Compare": "Grey cells", "What costs stars": "not show cause"}
        for view, sign in views.items():
            self.time(f"Insights, {view}", "page", self.pick, view, sign)
        click(page, "Report")
        self.time("Report", "page", lambda: (click(page, "HTML page"), download(page, "Download")))
        page.keyboard.press("Escape")
        for title in ("Topics", "Agreement", "Lexicon", "Lab", "Settings", "Export"):
            self.time(title, "page", self.visit, title)
        choose(page, "Format", "Risros JSON Lines")
        self.time("Export, jsonl", "page", self.export)

    def the_rest(self, data: Path, file: Path) -> None:
        page, name = self.page, self.name
        texts = [review.text for _, review in read(many_reviews(data, 100), Notes())]
        self.ask(f"predict?project={name}", b'{"texts": ["Warm it up."]}')
        body = json.dumps({"texts": texts}).encode()
        self.time("Predict 100 reviews", "HTTP", self.ask, f"predict?project={name}", body)
        self.time("Export, jsonl", "HTTP", self.ask, f"export?project={name}")
        self.time("Retrain", "HTTP", self.retrained, self.ask, f"train?project={name}", b"")
        self.visit("Train", "text=Versions")
        self.time("Retrain", "page", self.retrained, click, page, "Retrain")
        note("Retrain", "command", timed(*RISROS, "train", "-p", name))
        rest()
        self.time(
            "Import", "HTTP", self.ask, f"import?project={name}-sent&name=a.csv", file.read_bytes()
        )
        rest()
        self.visit("Load")
        self.time("Preview a file", "page", self.load, file)
        page.get_by_role("textbox", name="Into the project").fill(f"{name} loaded")
        self.time("Import", "page", self.import_)
        rest()
        self.time("Delete", "page", self.delete)


def main(data: Path, sizes: list[int]) -> None:
    try:
        for size in sizes:
            commands(data, file := many_reviews(data, size), name := f"p{size}")
            with running(lambda server: server.memory_info().rss / 2**20) as (page, memory):
                (served := Served(page, memory, name)).pages()
                served.the_rest(data, file)
    finally:
        heading("Feature", "Through", *(f"{size:,}: s, MB" for size in sizes))
        for (feature, interface), found in sorted(FOUND.items()):
            row(feature, interface, *(f"{seconds:.1f}, {mb:,.0f}" for seconds, mb in found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])))
