import json
import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from risros import experiments, projects
from tests import cluster, tiny
from tests.helpers import eventually, exported, jsonl, work


@pytest.fixture(scope="module")
def two_nodes():
    with cluster.running() as found:
        yield found


@pytest.fixture
def risros(two_nodes):
    def run(*arguments, ray=True, kill=None):
        """A command's output. The first worker seen at a task called `kill` is killed."""
        address, beside = two_nodes
        command = [
            *beside,
            sys.executable,
            "-m",
            "risros",
            *map(str, arguments),
            *["--ray", address] * ray,
        ]
        how = {"env": os.environ | cluster.SETTINGS, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **how) as process:
            if kill:
                eventually(lambda: process.poll() is not None or killed(kill), 120)
                assert process.poll() is None
            output = process.communicate(timeout=300)[0]
        assert process.returncode == 0
        return output

    return run


def killed(task):
    for worker in psutil.Process(os.getpid()).children(recursive=True):
        with suppress(psutil.Error):
            if (title := " ".join(worker.cmdline())).startswith("ray::") and task in title:
                worker.kill()
                return True


def test_predictions_are_the_local_ones_though_a_worker_dies(risros, tiny_models, write):
    file = write("\n".join(example.text for example in tiny.examples(7_000)))
    found = risros("predict", file, kill="_predict_row")
    assert found == risros("predict", file, ray=False)
    assert sum(len(json.loads(line)["targets"]) for line in found.splitlines()) > 1_000


@pytest.mark.parametrize("token", [None, "wrong"])
def test_authentication_error_names_the_token(two_nodes, tiny_models, write, tmp_path, token):
    address, command_prefix = two_nodes
    environment = os.environ | cluster.SETTINGS | {"HOME": str(tmp_path), "RAY_AUTH_TOKEN": token}
    result = subprocess.run(
        [
            *command_prefix,
            sys.executable,
            "-m",
            "risros",
            "predict",
            write("Hi."),
            "--ray",
            address,
        ],
        env={name: value for name, value in environment.items() if value is not None},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 1 and not result.stdout
    assert "Cannot authenticate" in result.stderr and "~/.ray/auth_token" in result.stderr


def test_a_report_stores_the_local_predictions(risros, load, tmp_path):
    text = "\n".join(example.text for example in tiny.examples(40))
    remote, local = (load(text, project=name) for name in ("remote", "local"))
    risros("report", "-p", "remote", "-o", tmp_path / "r.html")
    assert projects.summary(remote).current == projects.summary(remote).sentences
    work()
    assert exported(remote) == exported(local)


def test_the_lab_s_runs_are_the_local_ones_though_a_worker_dies(risros, starter, write):
    file = write(jsonl(tiny.examples(60)), "a.jsonl")
    plan = ("experiment", "compare", "--train", file, "--system", starter, "--seeds", 2)
    risros(*plan, "--name", "remote", kill="_perform")
    risros(*plan, "--name", "local", ray=False)
    remote, local = (experiments.results(n).tables["Scores"] for n in ("remote", "local"))
    assert remote.drop(columns="Seconds").equals(local.drop(columns="Seconds"))
    assert local["F1"][0] > 50
