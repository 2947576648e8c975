"""A description of corpora: counts, target lengths and vocabulary growth."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath
from statistics import fmean

import numpy as np
import pandas as pd

from core.experiments import charts
from core.experiments.bench import Bench, Results
from core.spans import Example, Polarity, apart
from core.words import forms

LONGEST = 10
"""Targets of this many words or more are counted together."""


def describe(bench: Bench) -> Results:
    sources = list(dict.fromkeys(bench.experiment.train))
    corpora = {n: bench.joined([s]) for n, s in zip(short_names(sources), sources, strict=True)}
    growth = {name: _growth(examples) for name, examples in corpora.items()}
    counts = {name: _counts(examples, growth[name]) for name, examples in corpora.items()}
    measures = dict.fromkeys(measure for found in counts.values() for measure in found)
    table = pd.DataFrame(
        {"Measure": measure} | {name: found.get(measure, "0") for name, found in counts.items()}
        for measure in measures
    )
    tallies = {n: Counter(min(w, LONGEST) for w in _lengths(es)) for n, es in corpora.items()}
    lengths = pd.DataFrame(
        {"Words": f"{length}{'+' * (length == LONGEST)}"}
        | {n: t[length] for n, t in tallies.items()}
        for length in range(1, LONGEST + 1)
    )
    (first, one), *others = corpora.items()
    for name, other in others:
        bench.note(f"{len(other) - len(apart(other, one)):,} sentences of {name} are in {first}.")
    curves = pd.concat(points.assign(Corpus=name) for name, points in growth.items())
    tables = {"Counts": table, "Targets by length": lengths}
    return Results(tables, charts.description(lengths, curves), bench.notes)


def _tokens(text: str) -> list[str]:
    """What white space parts, as corpora count. A script without spaces goes by character."""
    parts = text.split()
    return parts if len(text) <= 12 * len(parts) or text.isascii() else forms(text)


def _lengths(examples: Sequence[Example]) -> list[int]:
    return [len(_tokens(e.text[t.start : t.end])) for e in examples for t in e.targets]


def _counts(examples: Sequence[Example], growth: pd.DataFrame) -> dict[str, str]:
    polarities = Counter(target.polarity for example in examples for target in example.targets)
    labels = Counter(example.label for example in examples if example.label)
    last = growth.iloc[-1]
    whole = {
        "Sentences": len(examples),
        "Words": int(last["Words"]),
        "Unique words": int(last["Unique"]),
        "Targets": polarities.total(),
        **{f"Targets, {polarity}": polarities[polarity] for polarity in Polarity},
        **{f"Sentences labelled {label}": labels[label] for label in sorted(labels)},
    }
    return {name: f"{count:,}" for name, count in whole.items()} | {
        "Mean target length": f"{fmean(_lengths(examples) or [0]):.1f}",
        "Heaps' K": f"{last['K']:.2f}",
        "Heaps' β": f"{last['β']:.3f}",
    }


def _growth(examples: Sequence[Example]) -> pd.DataFrame:
    """Unique words against words read, with Heaps' law, unique = K × words ^ β, fitted."""
    tokens = pd.Series([token for example in examples for token in _tokens(example.text)])
    unique = (~tokens.duplicated()).cumsum().to_numpy()
    read = np.unique(np.linspace(len(unique) / 50, len(unique), 50).round().clip(1).astype(int))
    power, scale = (
        np.polyfit(np.log(read), np.log(unique[read - 1]), 1) if len(read) > 1 else (1, 0)
    )
    fit = {"K": np.exp(scale), "β": power, "Fitted": np.exp(scale) * read**power}
    return pd.DataFrame({"Words": read, "Unique": unique[read - 1], **fit})


def short_names(sources: Sequence[str]) -> list[str]:
    """Without the folders that all start with, or the file name that all end with."""
    paths = [PurePath(source).parts for source in sources]
    shared_parts = takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))
    start = min(len(list(shared_parts)), min(map(len, paths)) - 1)
    drop_name = len({path[-1] for path in paths}) == 1 and min(map(len, paths)) > start + 1
    return ["/".join(path[start : len(path) - drop_name]) for path in paths]
