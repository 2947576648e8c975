"""The manual's commands run as written, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from core import starters
from risros import APP, cli
from tests import tiny
from tests.helpers import jsonl, leave_out

PAGES = sorted([*APP.glob("*.md"), *APP.glob("docs/*.md")])
NEED_PUBLIC_DATA = ("benchmarks.md", "replications.md")
ONLY_PARSED = {"serve", "--ray", "google-t5/t5-small"}
"""They need a provider, a cluster or a download, and have tests of their own."""


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", "")
    for line in re.findall(r"^(?:\w+=\$\()?risros (.*?)\)?$", lines, re.M):
        command, _, output = line.partition(" > ")
        yield shlex.split(command, comments=True), "".join(output.split()[:1])


@pytest.fixture
def desk(tmp_path, monkeypatch, risros, starter, encoder):
    """The files and projects that the manual takes for granted, with a tiny model as `xlm-r`."""
    monkeypatch.chdir(tmp_path)
    found = starters.adapter_file
    monkeypatch.setattr(
        starters, "adapter_file", lambda m: found(str(starter) if m == "xlm-r" else m)
    )
    monkeypatch.setitem(starters.ENCODERS, "xlm-r", str(encoder))
    Path("reviews.csv").write_text("id,review\n1,The room was awful.\n2,The bed was great.\n")
    Path("labels.jsonl").write_text(jsonl(tiny.examples(15)))
    Path("restaurants.conll").write_text("Good O\nsoup B-positive\n\nBad O\ntea B-negative\n")
    for file in ("labels.jsonl", "reviews.csv"):
        risros("import", file, "-p", "hotels")
    Path("norwegian.txt").write_text(risros("translate", "hotels", "--texts"))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(commands(page)) and page.name not in NEED_PUBLIC_DATA],
    ids=lambda page: page.name,
)
def test_the_commands_work(page, desk, risros):
    for arguments, output in commands(page):
        if "apertium:eng-spa" in arguments and not shutil.which("apertium"):
            leave_out("the manual's Apertium command")
        if ONLY_PARSED.isdisjoint(arguments):
            printed = risros(*arguments)
            assert printed or not output
        else:
            get_command(cli.app).commands[arguments[0]].make_context("risros", arguments[1:])


def test_every_command_and_option_is_documented():
    manual = (APP / "docs/command-line.md").read_text("utf-8")
    for name, command in get_command(cli.app).commands.items():
        assert f"risros {name}" in manual
        for option in (p.opts[0] for p in command.params if p.opts[0].startswith("--")):
            assert option in manual, f"risros {name} {option}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
