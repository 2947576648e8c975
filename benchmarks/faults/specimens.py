"""Every reader, with small sound files for it."""

import gzip
import io
import json
import zipfile
from pathlib import Path

from core.formats import native, pairs, registry
from core.formats.entries import Notes
from core.lexicon import reading
from core.progress import silent
from core.spans import Polarity
from core.translation.translators import Translator
from risros import backups, exporting, importing, projects, sources

_INPUTS = Path(__file__).parents[2] / "tests/inputs"
_REVIEWS = [
    {
        "text": "The room 😀 was great. The bed was awful.",
        "hotel": "Inn",
        "date": "2026-01-15",
        "rating": 4,
        "reviewed": True,
        "targets": [
            {"start": 4, "end": 8, "polarity": "positive"},
            {"start": 26, "end": 29, "polarity": "negative"},
        ],
    },
    {"text": "Vi kom på mandag, og dro på fredag.", "reviewed": True, "targets": []},
]


def _reviews(path: Path) -> None:
    """What is read must also be fit to store and to write again."""
    for _, review in registry.read(path, Notes()):
        assert all(0 <= t.start < t.end <= len(review.text) for t in review.targets)
        json.dumps(native.predicted(review), ensure_ascii=False, allow_nan=False).encode()


def _translations(path: Path) -> None:
    assert len(Translator(str(path))(["Good bed.", "Bad food, again."], silent)) == 2


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def readers(scratch: Path) -> dict:
    (path := scratch / "specimen.jsonl").write_text("\n".join(map(json.dumps, _REVIEWS)))
    project = importing.import_file(path, "specimen").project

    def files(*names: str) -> dict[str, bytes]:
        """Each is a format to export, or one of the tests' inputs."""
        found = {name: (_INPUTS / name).read_bytes() for name in names if "." in name}
        for name in (name for name in names if name not in found):
            exporting.export(project, name, out := io.BytesIO())
            found[name + registry.WRITERS[name].suffix] = out.getvalue()
        return found

    tables = files("excel-norwegian.csv", "play-console.csv", "qualtrics.csv", "scripts.txt")
    hashed = {
        "tags.txt": b"Good room.####Good=O room=T-POS .=O\nBad bed####Bad=O bed=T-NEG\n",
        "triples.txt": b"Good room.####[['room', 'rooms general', 'positive']]\nHi.####[]\n",
    }
    lists = {
        "scores.txt": b"; A list\ngood\t2.1\nnot bad\t1\nawful\t-3\n",
        "nrc.txt": b"good\tpositive\t1\ngood\tjoy\t1\nbad\tnegative\t1\n",
        "wide.csv": b"word,positive,negative\ngood,1,0\nbad,0,1\n",
        "plain.txt": b"good\nfine\n",
    }
    graded = {
        "bare.txt": b"1\tBad room.\n1\tBad bed.\n5\tGood room.\n5\tGood bed.\n",
        "table.csv": b"text,label\nThe room was bad.,no\nThe bed was good.,yes\n",
    }
    translations = {
        "lines.txt": b"Buena cama.\nMala comida, otra vez.\n",
        "both.tsv": b"Good bed.\tBuena cama.\nBad food, again.\tMala comida, otra vez.\n",
        "both.csv": b'es,en\nBuena cama.,Good bed.\n"Mala comida, otra vez.","Bad food, again."\n',
    }
    packed = {
        "all.zip": _zipped(tables),
        "one.csv.gz": gzip.compress(tables["qualtrics.csv"], mtime=0),
    }

    def words(path: Path) -> None:
        reading.read(path, Notes(), Polarity.POSITIVE)
        pairs.word_pairs(path)

    def restored(path: Path) -> None:
        projects.delete(backups.restore(path, "restored"))

    backups.backup(project, backup := io.BytesIO())
    return {
        "tables": (_reviews, tables),
        "json": (_reviews, files("jsonl", "amazon.jsonl")),
        "setfit": (_reviews, files("setfit")),
        "norec": (_reviews, files("norec")),
        "label-studio": (_reviews, files("label-studio", "label-studio.json")),
        "doccano": (_reviews, files("doccano", "doccano-emoji.jsonl")),
        "prodigy": (_reviews, files("prodigy", "prodigy.jsonl")),
        "semeval": (_reviews, files("semeval14", "semeval16", "semeval16.xml")),
        "conll": (_reviews, files("conll", "conll-spaces")),
        "hashed": (_reviews, hashed),
        "binary": (_reviews, files("xlsx", "parquet", "spacy") | packed),
        "word-lists": (words, lists),
        "label-and-text": (sources.examples, graded),
        "translations": (_translations, translations),
        "backups": (restored, {"backup": backup.getvalue()}),
    }
