import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from risros import APP, projects
from tests import tiny
from tests.helpers import INPUTS, jsonl


def python(*arguments, **environment):
    how = {"capture_output": True, "text": True, "timeout": 300}
    return subprocess.run(
        [sys.executable, *map(str, arguments)], env=os.environ | environment, **how
    )


def test_predict(risros, write):
    path = write("id,email,review\n007,a@example.com,We came. The room was awful.\n", "a.csv")
    [line] = map(json.loads, risros("predict", path).splitlines())
    assert 0.5 < line["targets"][0].pop("confidence") <= 1
    assert all(0.25 < sentence.pop("confidence") < 1 for sentence in line["sentences"])
    assert line == {
        "text": "We came. The room was awful.",
        "id": "007",
        "targets": [{"start": 13, "end": 17, "text": "room", "polarity": "negative"}],
        "sentences": [
            {"start": 0, "end": 8, "polarity": "neutral"},
            {"start": 9, "end": 28, "polarity": "negative"},
        ],
    }


def test_an_experiment_prints_its_table_and_repeats_from_its_file(risros, write, tmp_path, starter):
    labels = write(jsonl(tiny.examples(60)), "labels.jsonl")
    given = (
        "experiment",
        "curve",
        "--train",
        labels,
        "--system",
        starter,
        "--size",
        5,
        "--seeds",
        1,
    )
    assert risros(*given, "--estimate").startswith("1 run. About")
    table = risros(*given, "--output", tmp_path / "out")
    assert table.startswith("| System | Sentences | F1 |") and (tmp_path / "out/chart.svg").exists()
    assert risros("experiment", "curve-1") == table
    again = risros("experiment", tmp_path / "out/experiment.json", "--format", "latex")
    assert again.startswith(r"\begin{tabular}") and table.split("|")[-3] in again
    assert risros("experiments", "--delete", "curve-1") == "curve-2\tcurve\tfinished\n"
    assert "no experiment called" in risros("experiment", "curve-1", fails=True)


def test_translating_pretraining_and_the_lexicon(risros, write, tmp_path):
    risros("import", write(jsonl(tiny.examples(20)), "labels.jsonl"), "-p", "p")
    same = write(risros("translate", "p", "--texts"), "same.txt")
    assert "(100.0%)" in risros("translate", "p", "--project", "q", "--with", same)
    risros("import", write("The pool was great.\nWe came."), "-p", "p")
    risros("pretrain", "-p", "p", "-o", tmp_path / "read")
    trained = risros(
        "train", "-p", "p", "-m", tmp_path / "read", "--set", "epochs=1", "--auxiliary", "q"
    )
    assert "is active" in trained
    risros("lexicon", "-p", "p", "--positive", write("fine", "a.txt"))
    assert risros("lexicon", "-p", "p") == "fine\tpositive\n"


def test_from_import_to_report(risros, write, tmp_path):
    labels = write(jsonl(tiny.examples(40)), "labels.jsonl")
    risros("import", labels, "--project", "p")
    assert "Version 1, trained on 40 sentences, is active" in risros("train", "--project", "p")
    scores = json.loads(risros("evaluate", labels, "--project", "p", "--json"))
    assert scores["strict"]["f1"] > 0.9 and len(scores) == 6
    assert "strict, boundaries only" in risros("evaluate", labels)
    assert all(json.loads(line)["reviewed"] for line in risros("export", "-p", "p").splitlines())
    risros("export", "-p", "p", "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith('"review_number","target"')
    risros("report", "-p", "p", "-o", tmp_path / "report.html")
    assert "praise and criticism" in (tmp_path / "report.html").read_text("utf-8")
    risros("export-model", "-p", "p", "-o", tmp_path / "mine")
    assert risros("predict", labels, "-m", tmp_path / "mine") == risros(
        "predict", labels, "-p", "p"
    )
    assert risros("versions", "-p", "p", "--activate", 0).splitlines()[0].endswith("active")
    risros("undo-import", "-p", "p")
    assert risros("export", "-p", "p") == ""


def test_mistakes_get_a_short_message(risros, write, tmp_path):
    good = write("The room was great.")
    risros("import", good, "-p", "p")
    for arguments, cause in {
        ("predict", tmp_path / "none.csv"): "no file or folder",
        ("predict", write('{"text": "a"}\n{', "bad.jsonl")): "row 2",
        ("predict", good, "--model", "nope"): "Unknown model nope",
        ("predict", good, "--text", "nope"): "has no column nope",
        ("train", "-p", "nope"): "The projects are: p",
        ("train", "-p", "p"): "no reviewed sentences",
        ("evaluate", good): "no reviewed sentences",
        ("export", "-p", "p", "--format", "nope"): "Unknown format",
        ("export", "-p", "p", "-o", tmp_path / "no/folder"): "Cannot write",
        ("versions", "-p", "p", "--activate", 7): "no version 7",
    }.items():
        assert cause in risros(*arguments, fails=True)


def test_missing_ray_error_fits_the_python_version(risros, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray.data", None)
    message = risros("predict", write("Hi."), "--ray", "auto", fails=True)
    assert ("needs Python 3.14" if sys.version_info >= (3, 15) else "needs Ray") in message


def test_help_and_the_first_page_do_not_wait_for_torch():
    code = "import sys, risros.cli, pages.shell, pages.loop.start; print(*sys.modules)"
    modules = python("-c", code, PYTHONPATH=str(APP)).stdout.split()
    assert "pages.shell" in modules and not {"torch", "spacy", "transformers"} & set(modules)


def test_the_wheel_adds_only_risros_and_works_away_from_the_checkout(tiny_models, tmp_path):
    built = python("-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, APP)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert sorted(path.name.split("-")[0] for path in site.iterdir()) == ["risros", "risros"]
    for needed in ("streamlit_app.py", ".streamlit/config.toml", "core/starters/m-bert/README.md"):
        assert (site / "risros/app" / needed).is_file()
    code = "import risros.cli, core; print(core.__file__); risros.cli.main()"
    done = python("-P", "-c", code, "predict", INPUTS / "scripts.txt", PYTHONPATH=str(site))
    where, *lines = done.stdout.splitlines()
    assert Path(where).is_relative_to(site) and len(lines) == 4


def test_proposing_reads_the_reviews(risros, write):
    risros("import", write("The room was great."), "-p", "p")
    risros("lexicon", "-p", "p", "--propose")
    assert projects.summary(projects.named("p")).current == 1


def test_importing_does_not_wait_for_torch_and_leaves_it_usable(write):
    script = f"""
import pathlib, sys
from risros import importing
importing.import_file(pathlib.Path({str(write("Dr. Hu came. It was fine."))!r}), "hotel")
assert "spacy" in sys.modules and "torch" not in sys.modules
import torch
"""
    subprocess.run([sys.executable, "-c", script], check=True)
