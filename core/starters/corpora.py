"""The public corpora that starters learn from, and how they are mixed."""

import random
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from core.errors import UserError
from core.formats import conll, hashed, norec
from core.formats.entries import Entry, Notes, labelled_sentence
from core.formats.labels import Labels
from core.formats.options import Options
from core.formats.source import Source
from core.spans import Example
from core.words import essence

M_ABSA_LANGUAGES = ("en", "ar", "da", "de", "es", "fr", "sv", "zh")
# Fewer for the domains whose labels are noisier.
_M_ABSA_DRAWS = {"food": 3, "hotel": 3, "laptop": 3, "restaurant": 3, "phone": 1, "sight": 2}


@dataclass(frozen=True)
class Corpus:
    name: str
    domain: str
    languages: tuple[str, ...]
    """More than one means line-by-line translations of the first."""
    files: str
    read: Callable[[Source, Notes, Options], Iterator[Entry]]
    draws: int = 1
    """How many times an epoch each sentence is seen, each time in a language drawn anew."""
    opinions: str | None = None
    """Files of the same sentences with all their opinions, where `files` has only the targets."""


def _read_grades(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    """SST-5's sentences, spaced as people write, with five grades folded into three."""
    for number, line in source.numbered_lines():
        grade, _, text = line.partition("\t")
        text = re.sub(r" (?=n't|'(s|re|ve|ll|d|m)\b)|\\", "", re.sub("``|''", '"', text))
        label = ("negative", "negative", "neutral", "positive", "positive")[int(grade)]
        yield labelled_sentence(number, text, [], label)


CORPORA = (
    Corpus("semeval14", "restaurant", ("en",), "semeval14/restaurants/{split}.txt", hashed.read, 2),
    Corpus("semeval14", "laptop", ("en",), "semeval14/laptops/{split}.txt", hashed.read),
    Corpus("opener", "hotel", ("en",), "opener/en/{split}.json", norec.read),
    Corpus("opener", "hotel", ("es",), "opener/es/{split}.json", norec.read),
    Corpus("multibooked", "hotel", ("ca",), "multibooked/ca/{split}.json", norec.read),
    Corpus(
        "norec",
        "culture",
        ("no",),
        "norec-tsa/{split}.conll",
        conll.read,
        opinions="norec-fine/{split}.json",
    ),
    Corpus("sst5", "film", ("en",), "sst5/{split}.txt", _read_grades),
    *(
        Corpus(
            "m-absa",
            domain,
            M_ABSA_LANGUAGES,
            f"m-absa/{domain}/{{language}}/{{split}}.txt",
            hashed.read,
            draws,
        )
        for domain, draws in _M_ABSA_DRAWS.items()
    ),
)

# The hotel corpora and some translations put the article inside the target. Most leave it out.
_ARTICLE = re.compile(
    r"(?:the|an?|our|my|el|l[ao]s?|els|les?|un[ae]?|der|die|das)\s+(?=\w)|l\s?['’]\s?(?=\w)", re.I
)

Translations = dict[str, Example]
"""One sentence, by language."""


def sentences(
    data: Path, corpus: Corpus, split: str, without: Collection[str] = ()
) -> list[Translations]:
    """A split's soundly labelled sentences. Those of `train` are in no corpus's other splits."""
    by_language = {
        language: _read(data, corpus, language, split)
        for language in corpus.languages
        if language not in without
    }
    rows = [
        {language: found[row] for language, found in by_language.items() if row in found}
        for row in sorted(set().union(*by_language.values()))
    ]
    if split != "train":
        return rows
    held_out = _held_out(data)
    return [row for row in rows if held_out.isdisjoint(essence(e.text) for e in row.values())]


def chosen(without: Collection[str]) -> list[Corpus]:
    """The corpora that remain when these corpora, domains and languages are left out."""
    known = {word for c in CORPORA for word in (c.name, c.domain, *c.languages)}
    if unknown := set(without) - known:
        raise UserError(f"Cannot leave out {unknown.pop()}. Use {', '.join(sorted(known))}.")
    return [
        corpus
        for corpus in CORPORA
        if not {corpus.name, corpus.domain} & set(without) and set(corpus.languages) - set(without)
    ]


def mixture(
    data: Path,
    split: str,
    without: Collection[str],
    epochs: int,
    seed: int,
    twice: Collection[str] = (),
) -> list[Example]:
    """Every epoch's sentences, those of some corpora twice. Translations take turns."""
    rng = random.Random(seed)
    examples = []
    for corpus in chosen(without):
        for row in sentences(data, corpus, split, without):
            versions = rng.sample(list(row.values()), len(row))
            draws = corpus.draws * epochs * (1 + (corpus.name in twice)) if split == "train" else 1
            examples += [versions[turn % len(versions)] for turn in range(draws)]
    return examples


def _entries(data: Path, corpus: Corpus, language: str, split: str) -> Iterator[Entry]:
    path = data / corpus.files.format(language=language, split=split)
    if not path.is_file():
        raise UserError(f"{path} is missing. The data folder must hold every corpus not left out.")
    return corpus.read(Source(path, path.name), Notes(), Options())


def _read(data: Path, corpus: Corpus, language: str, split: str) -> dict[int, Example]:
    labels = Labels({}, Notes())
    unlabelled = _unlabelled(data / corpus.files.format(language=language, split=split))
    complete = {}
    if corpus.opinions:
        full = replace(corpus, files=corpus.opinions, read=norec.read)
        complete = {essence(e.text): e.labellings[0] for e in _entries(data, full, language, split)}
    examples = {}
    for entry in _entries(data, corpus, language, split):
        targets = labels.targets(entry.text, entry.labellings[0].spans, entry.row)
        if targets is None or entry.row in unlabelled:
            continue
        if split == "train" and corpus.name not in ("semeval14", "norec"):
            targets = tuple(
                replace(t, start=article.end())
                if (article := _ARTICLE.match(entry.text, t.start, t.end))
                else t
                for t in targets
            )
        example = Example(entry.text, targets, tagged=corpus.name != "sst5")
        label = complete.get(essence(entry.text), entry.labellings[0]).label
        examples[entry.row] = replace(example, label=label or example.implied_label())
    return examples


def _unlabelled(path: Path) -> set[int]:
    """M-ABSA has `[]` for many sentences with plain opinions, so that it cannot mean "none"."""
    lines = Source(path, path.name).numbered_lines() if path.suffix == ".txt" else ()
    return {number for number, line in lines if line.endswith("####[]")}


@cache
def _held_out(data: Path) -> set[str]:
    return {
        essence(entry.text)
        for corpus in CORPORA
        for language in corpus.languages
        for split in ("dev", "test")
        if (data / corpus.files.format(language=language, split=split)).is_file()
        for entry in _entries(data, corpus, language, split)
    }
