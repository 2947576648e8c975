"""How long an experiment will take, learnt from this machine's runs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from core.experiments.runs import Run
from risros import home
from risros.files import replacing


@dataclass(frozen=True)
class Estimate:
    runs: int
    finished: int
    seconds: float

    def __str__(self) -> str:
        done = f", {self.finished:,} of them finished" * bool(self.finished)
        left, units = max(self.seconds, 1), (("hour", 3600), ("minute", 60), ("second", 1))
        unit, size = next((u for u in units if left >= 1.5 * u[1]), units[-1])
        time_left = f"{round(left / size)} {unit}{'s' * (round(left / size) != 1)}"
        return f"{self.runs:,} run{'s' * (self.runs != 1)}{done}. About {time_left} to go."


def estimate(planned: int, left: Sequence[Run]) -> Estimate:
    paces = _paces()
    seconds = sum(run.seconds * paces.get(run.system.module.__name__, 1) for run in left)
    return Estimate(planned, planned - len(left), seconds)


def _paces() -> dict[str, float]:
    """For each kind of system, how much longer than reckoned its runs take on this machine."""
    file = home.experiments() / "paces.json"
    return dict(json.loads(file.read_bytes())) if file.exists() else {}


def learn_pace(run: Run, seconds: float) -> None:
    paces, kind = _paces(), run.system.module.__name__
    trust = seconds / (seconds + 60)  # A short run is mostly loading, and says little.
    paces[kind] = paces.get(kind, 1) ** (1 - trust) * (seconds / run.seconds) ** trust
    with replacing(home.experiments() / "paces.json") as out:
        out.write(json.dumps(paces).encode())
